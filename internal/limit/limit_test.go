package limit

import (
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"plumbline/internal/fake"
	"plumbline/internal/testenv"
)

func replica(t *testing.T, server *testenv.RedisServer, lease time.Duration) *Limiter {
	client := redis.NewClient(&redis.Options{Addr: server.Addr()})
	l := &Limiter{local: &Tally{}, shared: newLink(client, slog.New(slog.DiscardHandler), lease)}
	t.Cleanup(func() {
		l.Close()
		_ = client.Close()
	})
	return l
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: " + what)
		}
	}
}

func admitted(t *testing.T, l *Limiter, rules ...Rule) (release func()) {
	t.Helper()
	release, refused := l.Take(rules)
	if refused != nil {
		t.Fatalf("refused: %+v", refused)
	}
	return release
}

func refusedBy(t *testing.T, l *Limiter, want Rule, rules ...Rule) time.Duration {
	t.Helper()
	_, refused := l.Take(rules)
	if refused == nil || refused.Rule != want {
		t.Fatalf("got refusal %+v, want one by %+v", refused, want)
	}
	return refused.Wait
}

func TestARefusalUsesUpNothing(t *testing.T) {
	test := func(t *testing.T, a, b *Limiter) {
		rate, once := Rule{Rate, "key", 2}, Rule{Concurrent, "agent", 1}
		release := admitted(t, a, rate, once)
		for range 3 {
			refusedBy(t, b, once, rate, once)
		}
		release()
		second := admitted(t, b, rate, once)
		release()
		refusedBy(t, a, once, once)
		if wait := refusedBy(t, a, rate, once, rate); wait <= Window/2 || wait > Window {
			t.Errorf("told to wait %s", wait)
		}
		second()
		refusedBy(t, a, rate, once, rate)
		admitted(t, a, once)
	}
	t.Run("local", func(t *testing.T) {
		l := New(&Tally{}, nil, nil)
		test(t, l, l)
	})
	t.Run("shared", func(t *testing.T) {
		server := testenv.Redis(t)
		test(t, replica(t, server, leaseFor), replica(t, server, leaseFor))
	})
}

func TestTheWindowSlidesAndForgets(t *testing.T) {
	var tally Tally
	start := time.Now()
	tally.record([]Rule{{Rate, "gone", 1}}, start)
	for _, c := range []struct{ at, wait time.Duration }{{0, 0}, {40, 0}, {50, 10}, {60, 0}, {61, 39}, {100, 0}} {
		var wait time.Duration
		if _, refused := tally.take([]Rule{{Rate, "key", 2}}, start.Add(c.at*time.Second)); refused != nil {
			wait = refused.Wait / time.Second
		}
		if wait != c.wait {
			t.Errorf("at second %d: wait %d, want %d", c.at, wait, c.wait)
		}
	}
	if len(tally.expiries) != 1 {
		t.Errorf("an idle subject is kept: %v", tally.expiries)
	}
}

func TestLeasesLastAsLongAsTheirReplica(t *testing.T) {
	const lease = time.Second
	server, once := testenv.Redis(t), Rule{Concurrent, "key", 1}
	dying, other := replica(t, server, lease), replica(t, server, lease)
	admitted(t, dying, once)
	if _, err := dying.Await(t.Context(), "judge", 1); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*lease/2)
	defer cancel()
	if _, err := other.Await(ctx, "judge", 1); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a held slot was given away: %v", err)
	}
	refusedBy(t, other, once, once)
	dying.Close()
	ctx, cancel = context.WithTimeout(t.Context(), 20*lease)
	defer cancel()
	if _, err := other.Await(ctx, "judge", 1); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the lease expires", func() bool {
		_, refused := other.Take([]Rule{once})
		return refused == nil
	})
}

func TestSlotsGoInTheOrderAsked(t *testing.T) {
	server := testenv.Redis(t)
	busy, other := replica(t, server, leaseFor), replica(t, server, leaseFor)
	release, _ := busy.Await(t.Context(), "judge", 1)
	var served atomic.Bool
	go func() {
		if release, err := other.Await(t.Context(), "judge", 1); err == nil {
			served.Store(true)
			release()
		}
	}()
	eventually(t, "the other queues", func() bool { return busy.shared.client.ZCard(t.Context(), prefix+"queue:judge").Val() == 2 })
	release()
	if _, err := busy.Await(t.Context(), "judge", 1); err != nil || !served.Load() {
		t.Errorf("the busy replica jumped the queue (%v)", err)
	}
}

func TestAnOutageFallsBackAndRecovers(t *testing.T) {
	server, rate, once := testenv.Redis(t), Rule{Rate, "key", 2}, Rule{Concurrent, "key", 1}
	a, b := replica(t, server, 2*time.Second), replica(t, server, 2*time.Second)
	admitted(t, a, rate)
	server.Kill()
	admitted(t, a, rate, once)
	refusedBy(t, a, rate, rate)
	if _, err := ask(a.shared, func(context.Context) (int, error) { return 0, nil }); !errors.Is(err, errDown) {
		t.Errorf("requests still go to a Redis that is down: %v", err)
	}
	if _, err := a.Await(t.Context(), "judge", 1); err != nil || a.Recall("name") != nil {
		t.Errorf("a judge is held up: %v", err)
	}
	server.Restart()
	eventually(t, "the lease taken in the outage is shared", func() bool {
		release, refused := b.Take([]Rule{once})
		if refused == nil {
			release()
		}
		return refused != nil
	})
}

func TestAReplyThatDoesNotFitIsAnOutage(t *testing.T) {
	for _, reply := range []string{"*0\r\n", "*1\r\n:1\r\n", "*2\r\n:2\r\n:0\r\n", "*2\r\n:-1\r\n:0\r\n"} {
		server := fake.NewRedis(map[string]string{"evalsha": reply})
		client := redis.NewClient(&redis.Options{Addr: server.Addr().String()})
		l, rule := New(&Tally{}, client, slog.New(slog.DiscardHandler)), Rule{Rate, "key", 1}
		admitted(t, l, rule)
		refusedBy(t, l, rule, rule)
		l.Close()
		_, _ = client.Close(), server.Close()
	}
}

func TestSpendingCountsEachChargeOnceAndRenews(t *testing.T) {
	var spending Spending
	now := time.Date(2026, 12, 31, 23, 30, 0, 0, time.UTC)
	recorded := map[time.Time]int64{now.AddDate(0, -2, 0): 1000, now.AddDate(0, 0, -9): 50}
	want := func(cost int64) {
		t.Helper()
		err := spending.Refresh(t.Context(), func(_ context.Context, from, to time.Time) (map[string]int64, error) {
			sum := map[string]int64{}
			for at, cost := range recorded {
				if !at.Before(from) && at.Before(to) {
					sum["key"] += cost
				}
			}
			return sum, nil
		}, now)
		if got := spending.Spent("key", now); err != nil || got != cost {
			t.Errorf("spent %d (%v), want %d", got, err, cost)
		}
	}
	want(50)
	spending.Charge("key", 7, now)
	want(57)
	recorded[now] = 7
	want(57)
	recorded[now] += 3
	want(60)
	now = now.Add(UntilNextMonth(now) - 1)
	want(60)
	now = now.Add(1)
	want(0)
}

func TestClient(t *testing.T) {
	trusted := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for _, c := range [][3]string{
		{"192.0.2.1", "198.51.100.1", "192.0.2.1"},
		{"10.0.0.1", "", "10.0.0.1"},
		{"::ffff:10.0.0.1", "198.51.100.1, 192.0.2.1,10.0.0.2", "192.0.2.1"},
		{"10.0.0.1", "192.0.2.1:4711", "192.0.2.1"},
		{"10.0.0.1", "10.0.0.3, 10.0.0.2", "10.0.0.3"},
		{"10.0.0.1", "192.0.2.1, unknown", "10.0.0.1"},
		{"10.0.0.1", "[2001:db8:0:1::9]:443", "2001:db8:0:1::/64"},
		{"2001:db8:0:1:a:b:c:d", "", "2001:db8:0:1::/64"},
	} {
		if got := Client(netip.MustParseAddr(c[0]), c[1], trusted); got != c[2] {
			t.Errorf("%s for %q: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
