package store

import (
	"cmp"
	"fmt"
	"time"
)

// Spans of time, in seconds.
const (
	minute int64 = 60
	hour         = 60 * minute
	day          = 24 * hour
)

// period is [from, to) in Unix seconds.
type period struct{ from, to int64 }

// periodOf covers each whole span that overlaps [from, to) and is still kept.
func periodOf(from, to time.Time, span int64, keep time.Duration) period {
	if !from.Before(to) {
		return period{}
	}
	last := max(to.Add(-time.Nanosecond).Unix(), 0)
	return period{floor(max(from.Unix(), horizon(keep).Unix()), span), floor(last, span) + span}
}

// horizon is the oldest moment that is still kept.
func horizon(keep time.Duration) time.Time {
	if keep <= 0 {
		return time.Unix(0, 0)
	}
	return time.Now().Add(-keep)
}

func floor(seconds, span int64) int64 { return seconds - seconds%span }

func stepSeconds(step time.Duration) (int64, error) {
	if step <= 0 || step%time.Minute != 0 {
		return 0, fmt.Errorf("the step, %s, is not a whole number of minutes", step)
	}
	return int64(step / time.Second), nil
}

// stamp is when a change was made, in Unix milliseconds.
func stamp(change Change) int64 { return cmp.Or(change.At, time.Now()).UnixMilli() }
