package main

import (
	"cmp"
	"fmt"
	"html"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

const notRun = "not run (not installed)"

// row is one measure, as it is reported.
type row struct {
	measure string
	// value is Plumbline's, in unit.
	value float64
	unit  string
	// beside says what it was compared with.
	beside string
	// target is "" for a measure that has none. share is the value over what
	// the target allows, or negative if that needs a peer that was not run.
	target string
	share  float64
}

// atMost gives the row a target in its own unit.
func (r row) atMost(limit float64) row {
	r.target, r.share = fmt.Sprintf("≤ %g %s", limit, r.unit), r.value/limit
	return r
}

// against adds another's figure, which is 0 if it was not run.
func (r row) against(name string, theirs float64) row {
	figure := notRun
	if theirs != 0 {
		figure = amount(theirs, r.unit)
	}
	r.beside = strings.TrimPrefix(r.beside+"; "+name+" "+figure, "; ")
	return r
}

// within is against, with a target that is a multiple of the other's figure.
func (r row) within(times float64, name string, theirs float64) row {
	r = r.against(name, theirs)
	r.target, r.share = fmt.Sprintf("≤ %g ×", times), -1
	if theirs != 0 {
		r.beside, r.share = fmt.Sprintf("**%.2f ×** %s", r.value/theirs, r.beside), r.value/theirs/times
	}
	return r
}

func (r row) outcome() string {
	switch {
	case r.target == "":
		return "–"
	case r.share < 0:
		return r.target + ": not compared"
	case r.share <= 1:
		return r.target + ": met"
	default:
		return r.target + ": missed"
	}
}

// amount keeps three figures or so.
func amount(value float64, unit string) string {
	decimals := 0
	if value < 10 {
		decimals = 2
	} else if value < 100 {
		decimals = 1
	}
	return strconv.FormatFloat(value, 'f', decimals, 64) + " " + unit
}

func printRows(w io.Writer, rows []row) {
	fmt.Fprintln(w, "| Measure | Plumbline | Beside it | Target |\n|---|---|---|---|")
	for _, r := range rows {
		fmt.Fprintf(w, "| %s | %s | %s | %s |\n", r.measure, amount(r.value, r.unit), cmp.Or(r.beside, "–"), r.outcome())
	}
}

// chart draws each measure as a share of what its target allows.
func chart(rows []row) []byte {
	const left, full, line, top = 400, 260, 24, 36
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.target == "" || r.share < 0 })
	bottom := top + line*len(rows)
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 %d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="%d" y="20" text-anchor="middle">target</text>
<path d="M%[2]d 28V%d" stroke="#555" stroke-dasharray="4 3"/>
`, bottom+12, left+full, bottom)
	for i, r := range rows {
		y, width, colour := top+i*line, full*min(r.share, 1.3), "#2b6cb0"
		if r.share > 1 {
			colour = "#c05621"
		}
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%.0f" height="16" fill="%s"/><text x="790" y="%[2]d" text-anchor="end">%.0[8]f%%</text>`+"\n",
			left-10, y+13, html.EscapeString(r.measure), left, y, width, colour, 100*r.share)
	}
	return append(svg, "</svg>\n"...)
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
