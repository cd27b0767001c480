package pdf

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var leader = regexp.MustCompile(`\s?(?:\. ?){5,}\s?`)

// row is the words that share a baseline, from left to right, whatever their column.
type row []word

type page struct {
	rows []row
	// asides run in another direction than the body: stamps, watermarks, labels.
	asides []row
	// pictured is the share of the page that images cover; it is measured only where words are few.
	pictured float64
	// garbled is set if the glyphs map to no letters.
	garbled bool
}

func newPage(words []word) page {
	byAngle := map[int][]word{}
	unmapped, body := 0, 0
	for _, w := range words {
		byAngle[w.angle] = append(byAngle[w.angle], w)
		if len(byAngle[w.angle]) > len(byAngle[body]) {
			body = w.angle
		}
		if strings.ContainsFunc(w.text, isUnmapped) {
			unmapped++
		}
	}
	if 2*unmapped > len(words) {
		return page{garbled: true}
	}
	p := page{rows: rowsOf(byAngle[body])}
	delete(byAngle, body)
	for _, angle := range slices.Sorted(maps.Keys(byAngle)) {
		p.asides = append(p.asides, rowsOf(byAngle[angle])...)
	}
	p.rows, p.asides = slices.DeleteFunc(p.rows, row.isOrnament), slices.DeleteFunc(p.asides, row.isOrnament)
	return p
}

// isOrnament recognises the stray letters of text set on a curve, as on a seal.
func (r row) isOrnament() bool {
	return len(r) <= 2 && !slices.ContainsFunc(r, func(w word) bool { return !w.tilted || len(w.text) > 3 || w.size > 7 })
}

func isUnmapped(r rune) bool { return r == unicode.ReplacementChar || unicode.Is(unicode.Co, r) }

func rowsOf(words []word) []row {
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.y, b.y) })
	var rows []row
	var base word
	for _, w := range words {
		if len(rows) == 0 || w.y-base.y > 0.55*min(max(w.size, base.size), 1.6*min(w.size, base.size)) {
			rows, base = append(rows, nil), w
		} else if w.size > base.size {
			base = w
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], w)
	}
	for _, r := range rows {
		slices.SortStableFunc(r, func(a, b word) int { return cmp.Compare(a.left, b.left) })
	}
	return rows
}

// line is one row of one column, as text.
type line struct {
	text                 string
	strong, page         int
	left, right, y, size float64
	// edge is the right edge of the column; lead is the width of the first word.
	edge, lead float64
	// indent is where left would be if the line stood in the first column.
	indent float64
	// top is set for a column's first line; tabular, for one with wide gaps.
	top, tabular bool
}

// lines returns the text of a page in reading order.
func (p page) lines(number int) []line {
	var lines []line
	pageLeft, _ := extent(p.rows)
	for _, column := range append(columns(p.rows, 0), p.asides) {
		left, edge := extent(column)
		for i, r := range column {
			l := r.line()
			l.page, l.edge, l.top = number, edge, i == 0
			l.indent = l.left - left + pageLeft
			lines = append(lines, l)
		}
	}
	return lines
}

func (r row) line() line {
	const cellGap = 2.5 // in ems
	base := r.typical()
	l := line{left: r[0].left, right: r[len(r)-1].right, y: base.y, size: base.size, lead: r[0].right - r[0].left}
	var text strings.Builder
	bold := true
	for i, w := range r {
		if i > 0 {
			switch gap := (w.left - r[i-1].right) / base.size; {
			case gap > cellGap && (i > 2 || marker.FindString(text.String()+" ") != text.String()+" "):
				text.WriteByte('\t')
				l.tabular = true
			case gap < 0.15 && w.size < 0.85*base.size && w.y < base.y-base.size/5 && unicode.IsDigit(rune(w.text[0])):
				text.WriteByte('^') // or "$25" with footnote 1 would read "$251"
			case gap >= 0.15 || w.spaced:
				text.WriteByte(' ')
			}
		}
		text.WriteString(norm.NFC.String(w.text))
		if bold = bold && w.bold; bold {
			l.strong = text.Len()
		}
	}
	l.text = text.String()
	// An entry in a table of contents must not pass for the section that it names.
	if at := leader.FindStringIndex(l.text); at != nil && at[0] > 0 {
		l.text, l.strong, l.tabular = l.text[:at[0]]+"\t"+l.text[at[1]:], 0, true
		l.text = strings.TrimSuffix(l.text, "\t")
	}
	return l
}

// typical returns a word in the size that most of the row has.
func (r row) typical() word {
	sizes := map[float64]int{}
	for _, w := range r {
		sizes[w.size] += len(w.text)
	}
	size := commonest(sizes)
	return r[max(0, slices.IndexFunc(r, func(w word) bool { return w.size == size }))]
}
