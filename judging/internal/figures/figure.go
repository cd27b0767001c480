// Package figures finds the numbers, amounts, periods, dates and times in
// English text, and compares them by value and unit.
package figures

import (
	"math"
	"slices"
	"strings"

	"plumbline/ground"
)

// Kind says what a figure measures.
type Kind int

// The kinds of figure.
const (
	Number Kind = iota
	Money
	Percent
	Duration
	Measure
	Date
	Time
)

// Bound says which end of a range a figure is.
type Bound int

// The ends of a range, as written. The zero Bound is a figure on its own.
const (
	From Bound = iota + 1
	To
)

// Figure is one quantity. Each end of a range is a figure of its own, with the
// unit that the two share. Only figures that Find returned can be compared.
type Figure struct {
	ground.Span
	Text string
	Kind Kind
	// Value is the amount in Unit; for a Time, minutes after midnight; for a
	// Date, YYYYMMDD with zeros for the parts that are not given.
	Value float64
	// Unit is a currency code, "%", or a singular unit: "business day", "km".
	Unit string
	// Noun is what a bare number counts, in lower case, if that is plain.
	Noun string
	// Approximate is set after "about", "roughly", "~" and the like.
	Approximate bool
	// Ordinal is set for "third" and "3rd".
	Ordinal bool
	Bound   Bound

	unit     *unit   // nil for a Number, Date or Time
	other    float64 // a second reading of the value, or zero
	step     float64 // the worth of the last digit written
	fraction bool
}

// Equal reports whether a and b agree under some reading of each. It is
// symmetric but not transitive: a partial date agrees with every date within
// it, and a number with neither unit nor noun, as in a JSON record, with that
// value in any unit.
func (a Figure) Equal(b Figure) bool {
	return a.equals(b) || a.other != 0 && a.reread().equals(b) ||
		b.other != 0 && (a.equals(b.reread()) || a.other != 0 && a.reread().equals(b.reread()))
}

func (a Figure) reread() Figure {
	a.Value = a.other
	return a
}

func (a Figure) equals(b Figure) bool {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.unit != nil && b.unit != nil:
		if a.unit.system == b.unit.system {
			return same(a.Value*a.unit.factor, b.Value*b.unit.factor)
		}
		return same(a.Value, b.Value) && (slices.Contains(a.unit.or, b.Unit) || slices.Contains(b.unit.or, a.Unit))
	case a.Kind == Date && b.Kind == Date:
		shared, agree := compareDates(a.Value, b.Value)
		return shared && agree
	case a.Kind == b.Kind:
		return same(a.Value, b.Value)
	case a.Kind != Number || a.Ordinal || b.Kind == Time:
		return false
	case b.Kind == Date: // "2000" may be a year or a count
		return a.Value*yearPlace == b.Value
	case a.Noun != "" && !a.fraction:
		return false
	}
	return same(a.Value, b.Value) || b.Unit == "%" && a.Value < 1 && same(a.Value*100, b.Value)
}

// Comparable reports whether a and b are the same kind of thing, so that they
// disagree unless they are Equal: two periods, two sums in any currency, two
// lengths, two dates that give a part in common, two counts unless their nouns differ.
func (a Figure) Comparable(b Figure) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == Date:
		shared, _ := compareDates(a.Value, b.Value)
		return shared
	case a.Kind == Number:
		return a.Ordinal == b.Ordinal && (a.Noun == "" || b.Noun == "" || singular(a.Noun) == singular(b.Noun))
	case a.Kind == Measure && a.unit != nil && b.unit != nil:
		return a.unit.dimension == b.unit.dimension
	}
	return true
}

// Rounds reports whether a is an honest rounding of b: equal to it, or the
// nearest at the precision that a is written to and within a quarter of it, or
// the nearest round number and within a tenth. Dates and times are not rounded.
func (a Figure) Rounds(b Figure) bool {
	if a.Equal(b) {
		return true
	}
	exact, ok := b.in(a)
	if !ok {
		return false
	}
	off := math.Abs(a.Value-exact) * (1 - tolerance)
	return off <= min(a.step/2, math.Abs(exact)/4) || off <= min(grain(a.Value, a.step)/2, math.Abs(exact)/10)
}

// in returns a's value in the unit of b.
func (a Figure) in(b Figure) (float64, bool) {
	switch {
	case a.Kind >= Date || b.Kind >= Date || a.Ordinal || b.Ordinal:
		return 0, false
	case a.unit != nil && b.unit != nil:
		return a.Value * a.unit.factor / b.unit.factor, a.unit.system == b.unit.system || a.unit.elapsed() && b.unit.elapsed()
	case a.fraction && b.Unit == "%":
		return a.Value * 100, true
	case b.fraction && a.Unit == "%":
		return a.Value / 100, true
	}
	return a.Value, a.Kind == b.Kind || a.Kind == Number && a.Noun == "" || b.Kind == Number && b.Noun == ""
}

// grain returns the largest of step, 5 steps, 10 steps, 50 steps... that divides value.
func grain(value, step float64) float64 {
	steps := math.Abs(math.Round(value / step))
	for steps > 0 && math.Mod(steps, 10) == 0 {
		steps, step = steps/10, step*10
	}
	if math.Mod(steps, 5) == 0 {
		return step * 5
	}
	return step
}

// tolerance absorbs the error of floating point, and no more.
const tolerance = 1e-14

func same(a, b float64) bool { return math.Abs(a-b) <= tolerance*math.Abs(a+b)/2 }

// singular is a key that a noun shares with its regular plural.
func singular(noun string) string {
	return strings.TrimRight(noun, "seiy")
}
