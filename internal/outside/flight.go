package outside

import (
	"context"
	"errors"
	"time"

	"plumbline/ground"
	"plumbline/internal/queue"
)

// flight is one call, with its retries, that any number of callers wait for.
// It runs under none of their contexts, so any of them can leave.
type flight struct {
	cancel context.CancelCauseFunc
	// ticket is the first caller's.
	ticket queue.Ticket
	// reply and err are set before done is closed.
	done  chan struct{}
	reply []byte
	err   error

	waiting int
	// deadline is the latest of the callers', unless one had none.
	deadline  time.Time
	unbounded bool
	// unrecorded holds the replies that no caller has accounted for yet.
	unrecorded [][]byte
}

func (c *Connection) fetch(ctx context.Context, key digest, body []byte, good func([]byte) bool) ([]byte, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	c.mu.Lock()
	if reply, ok := c.cache.get(key); ok {
		c.mu.Unlock()
		c.record(ctx, reply, true)
		return reply, nil
	}
	f, joined := c.flights[key]
	if !joined {
		f = c.launch(queue.TicketOf(ctx), key, body, good)
	}
	f.join(ctx)
	c.mu.Unlock()

	select {
	case <-f.done:
		if paid := c.leave(ctx, key, f); !paid && f.err == nil {
			c.record(ctx, f.reply, true)
		}
		if joined && errors.Is(f.err, ground.Overloaded) {
			// It was shed by another's deadline and place in line, which say nothing of this caller's.
			return c.fetch(ctx, key, body, good)
		}
		return f.reply, f.err
	case <-ctx.Done():
		c.leave(ctx, key, f)
		return nil, context.Cause(ctx)
	}
}

// launch needs c.mu held.
func (c *Connection) launch(ticket queue.Ticket, key digest, body []byte, good func([]byte) bool) *flight {
	ctx, cancel := context.WithCancelCause(context.Background())
	f := &flight{cancel: cancel, ticket: ticket, done: make(chan struct{})}
	c.flights[key] = f
	go func() {
		defer close(f.done)
		var keep bool
		f.reply, keep, f.err = c.answer(ctx, f, key, body, good)
		c.mu.Lock()
		defer c.mu.Unlock()
		if keep {
			c.cache.add(key, f.reply)
		}
		c.forget(key, f)
	}()
	return f
}

func (f *flight) join(ctx context.Context) {
	f.waiting++
	deadline, bounded := ctx.Deadline()
	f.unbounded = f.unbounded || !bounded
	if deadline.After(f.deadline) {
		f.deadline = deadline
	}
}

// leave cancels a flight that has no other caller. Each reply is charged to the
// first caller that leaves after it; paid reports whether this one took any.
func (c *Connection) leave(ctx context.Context, key digest, f *flight) (paid bool) {
	c.mu.Lock()
	replies := f.unrecorded
	f.unrecorded = nil
	if f.waiting--; f.waiting == 0 {
		c.forget(key, f)
		f.cancel(ctx.Err())
	}
	c.mu.Unlock()
	for _, reply := range replies {
		c.record(ctx, reply, false)
	}
	return len(replies) > 0
}

// forget needs c.mu held. The key may belong to a newer flight by now.
func (c *Connection) forget(key digest, f *flight) {
	if c.flights[key] == f {
		delete(c.flights, key)
	}
}

func (c *Connection) received(f *flight, reply []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f.unrecorded = append(f.unrecorded, reply)
}

// canWait reports whether a caller may still be there after a pause.
func (c *Connection) canWait(f *flight, pause time.Duration) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return f.unbounded || time.Until(f.deadline) > pause
}
