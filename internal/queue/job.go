package queue

import (
	"context"
	"sync/atomic"
	"time"
)

// Job is one check of one request. All the calls that it makes share its place in line.
type Job struct {
	Agent string
	// Urgent jobs go before the agent's others: they are cheap, and hold up or guard an answer.
	Urgent bool
	// Patience is how long a call may take if its context has no deadline. It must be positive.
	Patience time.Duration

	number uint64
}

type jobKey struct{}

var jobs atomic.Uint64

// WithJob makes the calls under ctx part of a new job. Calls that belong to no
// job, such as those of indexing, take turns as one more agent, and are never shed.
func WithJob(ctx context.Context, job Job) context.Context {
	job.number = jobs.Add(1)
	return context.WithValue(ctx, jobKey{}, &job)
}

// Ticket is a call's claim to a place. It outlives the context that it came from.
type Ticket struct {
	job *Job
	// deadline is zero for a call that is never shed.
	deadline time.Time
}

// TicketOf returns the ticket for a call that is made now.
func TicketOf(ctx context.Context) Ticket {
	job, ok := ctx.Value(jobKey{}).(*Job)
	if !ok {
		return Ticket{job: &Job{Agent: "\x00", number: jobs.Add(1)}}
	}
	deadline, ok := ctx.Deadline()
	if !ok {
		deadline = time.Now().Add(job.Patience)
	}
	return Ticket{job, deadline}
}

// before finishes old jobs first: under overload, turns would leave all of them half done.
func (j *Job) before(other *Job) bool {
	if j.Urgent != other.Urgent {
		return j.Urgent
	}
	return j.number < other.number
}
