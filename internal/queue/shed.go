package queue

import (
	"time"

	"plumbline/ground"
)

const (
	// headroom is for the calls that jobs ahead in line have yet to make.
	headroom   = 1.25
	sweepEvery = 20 * time.Millisecond
	// paceMemory is about how many calls the pace is an average of.
	paceMemory = 32
)

// pace is how long recent calls took for their size.
type pace struct{ size, took float64 }

func (p *pace) note(size int, took time.Duration) {
	if took > 0 {
		const kept = 1 - 1.0/paceMemory
		p.size, p.took = p.size*kept+float64(size), p.took*kept+float64(took)
	}
}

// of is 0 until a call has ended.
func (p *pace) of(size float64) time.Duration { return time.Duration(size * p.took / max(p.size, 1)) }

// shedArrival turns away the call that has just joined a lane, if it would be late.
func (q *Queue) shedArrival(l *lane, at int) {
	ahead := 0
	for _, c := range l.waiting[:at] {
		ahead += c.size
	}
	if q.late(l, l.waiting[at], ahead, headroom, time.Now()) {
		q.shed(l, at)
	}
}

// shedLate turns away the calls that have lost their chance while they waited.
func (q *Queue) shedLate() {
	now := time.Now()
	if now.Sub(q.swept) < sweepEvery {
		return
	}
	q.swept = now
	for _, l := range q.lanes {
		for at, ahead := 0, 0; at < len(l.waiting); {
			if c := l.waiting[at]; q.late(l, c, ahead, 1, now) {
				q.shed(l, at)
			} else {
				at, ahead = at+1, ahead+c.size
			}
		}
	}
}

// late reports whether a call would end after its deadline, given the size ahead
// of it in its lane. A job that has the judge to itself is slow, not crowded out.
func (q *Queue) late(l *lane, c *call, ahead int, margin float64, now time.Time) bool {
	if c.deadline.IsZero() || len(q.calls) == 1 {
		return false
	}
	work := ahead
	for _, other := range q.lanes {
		if other != l {
			work += min(other.backlog, ahead+c.size)
		}
	}
	return q.pace.of(margin*float64(work)/float64(q.places)+float64(c.size)) > c.deadline.Sub(now)
}

func (q *Queue) shed(l *lane, at int) {
	c := q.take(l, at)
	q.forget(c)
	c.outcome <- ground.Overloaded
}
