package figures

import (
	"math"
	"time"
)

// In returns a's value in the unit of b, if it can be put so. Months convert to days roughly.
func (a Figure) In(b Figure) (float64, bool) { return a.in(b) }

// Spans reports whether the period a is the time between two dates or two times
// of day, to within the last unit that they or it give.
func (a Figure) Spans(from, to Figure) bool {
	if a.unit == nil || !a.unit.elapsed() || from.Kind != to.Kind || from.Value == to.Value {
		return false
	}
	seconds := a.Value * a.unit.factor
	if from.Kind == Time {
		gap := math.Abs(from.Value-to.Value) * 60
		return same(gap, seconds) || same(day-gap, seconds)
	}
	if from.Kind != Date || a.unit.factor < day {
		return false
	}
	p, q := dateParts(from.Value), dateParts(to.Value)
	for i := range p {
		if p[i] == 0 || q[i] == 0 {
			p[i], q[i] = 1, 1
		}
	}
	moment := func(p [3]int) int64 { return time.Date(p[0], time.Month(p[1]), p[2], 0, 0, 0, 0, time.UTC).Unix() }
	gap := math.Abs(float64(moment(p) - moment(q)))
	return gap > 0 && math.Abs(gap-seconds) <= max(day, a.unit.factor*0.95)
}
