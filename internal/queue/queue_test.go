package queue

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"plumbline/ground"
)

const callTime = 100 * time.Millisecond

func job(t *testing.T, agent string, patience time.Duration) context.Context {
	return WithJob(t.Context(), Job{Agent: agent, Patience: patience})
}

func work(ctx context.Context, q *Queue) error {
	leave, err := q.Enter(ctx, TicketOf(ctx), 1)
	if err == nil {
		time.Sleep(callTime)
		leave()
	}
	return err
}

func assertEmpty(t *testing.T, q *Queue) {
	t.Helper()
	if q.free != q.places || len(q.lanes)+len(q.calls) > 0 {
		t.Errorf("%d of %d places are free, with %d lanes and %d jobs left", q.free, q.places, len(q.lanes), len(q.calls))
	}
}

func TestAtTenTimesCapacityTheExcessIsShedAtOnceAndNoAgentStarves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const places, patience, run = 2, 2 * time.Second, 30 * time.Second
		var (
			q                         = New(places)
			mu                        sync.Mutex
			running                   sync.WaitGroup
			done, shed, shedAfterWait int
		)
		_ = work(job(t, "flood", patience), q)
		for i := range 10 * places * int(run/callTime) {
			time.Sleep(callTime / (10 * places))
			running.Go(func() {
				began := time.Now()
				err := work(job(t, "flood", patience), q)
				mu.Lock()
				defer mu.Unlock()
				switch took := time.Since(began); {
				case err == nil && took <= patience:
					done++
				case !errors.Is(err, ground.Overloaded):
					t.Errorf("a call ended with %v after %s", err, took)
				case took > 0:
					shedAfterWait++
				default:
					shed++
				}
			})
			if i%200 == 0 {
				running.Go(func() {
					began := time.Now()
					if err := work(job(t, "quiet", patience), q); err != nil || time.Since(began) > 3*callTime {
						t.Errorf("the quiet agent got %v after %s", err, time.Since(began))
					}
				})
			}
		}
		running.Wait()
		if capacity := places * int(run/callTime); done < capacity*9/10 || shed < 8*capacity || shedAfterWait > shed/100 {
			t.Errorf("of a capacity of %d: %d done, %d shed at once, %d later", capacity, done, shed, shedAfterWait)
		}
		assertEmpty(t, q)
	})
}

func TestOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, old := New(1), job(t, "a", time.Hour)
		var (
			order   []string
			running sync.WaitGroup
		)
		start := func(ctx context.Context, name string) {
			running.Go(func() {
				leave, _ := q.Enter(ctx, TicketOf(ctx), 1)
				order = append(order, name)
				time.Sleep(callTime)
				leave()
			})
			synctest.Wait()
		}
		start(old, "running")
		start(job(t, "a", time.Hour), "new")
		start(old, "old")
		start(WithJob(t.Context(), Job{Agent: "a", Urgent: true, Patience: time.Hour}), "urgent")
		start(job(t, "b", time.Hour), "other agent")
		running.Wait()
		if want := []string{"running", "urgent", "other agent", "old", "new"}; !slices.Equal(order, want) {
			t.Errorf("got %q, want %q", order, want)
		}
	})
}

func TestAgentsThatAskOneAtATimeDoNotStarveABacklog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := New(1)
		ctx, stop := context.WithCancel(t.Context())
		var others, backlog sync.WaitGroup
		for _, agent := range []string{"b", "c"} {
			others.Go(func() {
				for ctx.Err() == nil {
					_ = work(job(t, agent, time.Hour), q)
				}
			})
		}
		for range 20 {
			backlog.Go(func() {
				if err := work(job(t, "a", 4*20*callTime), q); err != nil {
					t.Error(err)
				}
			})
		}
		backlog.Wait()
		stop()
		others.Wait()
	})
}

func TestNothingIsShedForALoneJobOrWithoutOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := New(1)
		for _, ctx := range []context.Context{job(t, "a", callTime), t.Context()} {
			var running sync.WaitGroup
			for range 10 {
				running.Go(func() {
					if err := work(ctx, q); err != nil {
						t.Error(err)
					}
				})
			}
			running.Wait()
		}
	})
}

func TestCallersWhoLeaveLoseNoPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := New(2)
		var running sync.WaitGroup
		for i := range 200 {
			ctx, cancel := context.WithCancel(job(t, string(rune('a'+i%3)), time.Hour))
			time.AfterFunc(time.Duration(i%20)*callTime, cancel)
			running.Go(func() {
				if err := work(ctx, q); err != nil && !errors.Is(err, context.Canceled) {
					t.Error(err)
				}
			})
		}
		running.Wait()
		assertEmpty(t, q)
	})
}
