// Package queue shares a judge's places fairly between agents, and turns away
// at once the work that would miss its deadline.
package queue

import (
	"context"
	"slices"
	"sort"
	"sync"
	"time"
)

// Queue bounds the calls that run at once. It is safe for concurrent use.
type Queue struct {
	places int

	mu   sync.Mutex
	free int
	// lanes holds the agents that have calls waiting.
	lanes map[string]*lane
	// clock is the size that the last lane to be served had been given.
	clock int
	// calls counts those of each job that wait or run.
	calls map[*Job]int
	pace  pace
	swept time.Time
}

// lane is one agent's waiting calls, in order.
type lane struct {
	waiting []*call
	// backlog is their size; served, that of the calls let in, on the queue's clock.
	backlog, served int
}

type call struct {
	Ticket
	size int
	// outcome gets nil when the call has a place, or else why it has been shed.
	outcome chan error
}

// New returns a queue with so many places, at least one.
func New(places int) *Queue {
	return &Queue{places: places, free: places, lanes: map[string]*lane{}, calls: map[*Job]int{}}
}

// Enter waits for a place, which the caller gives back by calling leave once.
// size is positive, and in proportion to how long the call will take. The error
// is ground.Overloaded, or that of ctx.
func (q *Queue) Enter(ctx context.Context, ticket Ticket, size int) (leave func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c := &call{ticket, size, make(chan error, 1)}
	q.join(c)
	select {
	case err = <-c.outcome:
	case <-ctx.Done():
		if !q.withdraw(c) && <-c.outcome == nil {
			q.leave(c, 0)
		}
		err = ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	began := time.Now()
	return func() {
		if ctx.Err() != nil { // A call that was cut short says nothing of the pace.
			q.leave(c, 0)
			return
		}
		q.leave(c, time.Since(began))
	}, nil
}

func (q *Queue) join(c *call) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.calls[c.job]++
	if q.free > 0 {
		q.free--
		c.outcome <- nil
		return
	}
	l := q.lanes[c.job.Agent]
	if l == nil {
		l = &lane{served: q.clock}
		q.lanes[c.job.Agent] = l
	}
	at := sort.Search(len(l.waiting), func(i int) bool { return c.job.before(l.waiting[i].job) })
	l.waiting, l.backlog = slices.Insert(l.waiting, at, c), l.backlog+c.size
	q.shedArrival(l, at)
}

// withdraw reports whether the call was still waiting.
func (q *Queue) withdraw(c *call) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	l := q.lanes[c.job.Agent]
	if l == nil {
		return false
	}
	at := slices.Index(l.waiting, c)
	if at >= 0 {
		q.forget(q.take(l, at))
	}
	return at >= 0
}

// leave gives the place to the agent that has had the least. took is 0 if unknown.
func (q *Queue) leave(c *call, took time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pace.note(c.size, took)
	q.forget(c)
	q.shedLate()
	var next *lane
	for _, l := range q.lanes {
		if next == nil || l.served < next.served || l.served == next.served && l.waiting[0].job.before(next.waiting[0].job) {
			next = l
		}
	}
	if next == nil {
		q.free++
		return
	}
	admitted := q.take(next, 0)
	q.clock, next.served = next.served, next.served+admitted.size
	if len(next.waiting) == 0 {
		// Or agents that come back with one call at a time would always be first.
		q.clock += (admitted.size + len(q.lanes)) / (len(q.lanes) + 1)
	}
	admitted.outcome <- nil
}

func (q *Queue) take(l *lane, at int) *call {
	c := l.waiting[at]
	l.waiting, l.backlog = slices.Delete(l.waiting, at, at+1), l.backlog-c.size
	if len(l.waiting) == 0 {
		delete(q.lanes, c.job.Agent)
	}
	return c
}

func (q *Queue) forget(c *call) {
	if q.calls[c.job]--; q.calls[c.job] == 0 {
		delete(q.calls, c.job)
	}
}
