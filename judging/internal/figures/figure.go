// Package figures finds the numbers, amounts, periods, dates and times in
// English text, and compares them by value and unit.
package figures

import (
	"math"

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

// Figure is one quantity. Each end of a range is a figure of its own.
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
}

// Comparable reports whether a and b are the same kind of thing.
func (a Figure) Comparable(b Figure) bool { return a.Kind == b.Kind }

// Equal reports whether a and b agree.
func (a Figure) Equal(b Figure) bool {
	return a.Comparable(b) && a.Unit == b.Unit && a.Value == b.Value
}

// Rounds reports whether a is an honest rounding of b.
func (a Figure) Rounds(b Figure) bool {
	return a.Comparable(b) && a.Unit == b.Unit && a.Value == math.Round(b.Value)
}
