package pdf

import (
	"math"
	"slices"
	"sort"
)

// gutter is a strip of white at x that parts rows[from:to] into two columns of prose.
type gutter struct {
	x               float64
	from, to, score int
}

// columns cuts rows into runs that are each read from top to bottom, in reading order.
func columns(rows []row, depth int) [][]row {
	const maxDepth = 6
	var g gutter
	if depth < maxDepth {
		g = findGutter(rows)
	}
	if g.score == 0 {
		return [][]row{rows}
	}
	var left, right []word
	for _, r := range rows[g.from:g.to] {
		at, _ := r.split(g.x)
		left, right = append(left, r[:at]...), append(right, r[at:]...)
	}
	depth++
	return slices.Concat(columns(rows[:g.from], depth), columns(rowsOf(left), depth),
		columns(rowsOf(right), depth), columns(rows[g.to:], depth))
}

// split counts the words left of x, and reports whether the row is open there.
func (r row) split(x float64) (at int, open bool) {
	at = sort.Search(len(r), func(i int) bool { return r[i].left >= x })
	return at, at == 0 || r[at-1].right < x-0.7*r[at-1].size
}

func extent(rows []row) (left, right float64) {
	left, right = math.Inf(1), math.Inf(-1)
	for _, r := range rows {
		left, right = min(left, r[0].left), max(right, r[len(r)-1].right)
	}
	return left, right
}

func findGutter(rows []row) gutter {
	const steps = 400
	var best gutter
	left, right := extent(rows)
	for step := steps / 5; step < steps*4/5; step++ {
		x := left + (right-left)*float64(step)/steps
		for from := 0; from < len(rows); from++ {
			to := from
			for ; to < len(rows); to++ {
				if _, open := rows[to].split(x); !open {
					break
				}
			}
			if score := proseLines(rows[from:to], x-left, x, right-x); score > best.score {
				best = gutter{x, from, to, score}
			}
			from = to
		}
	}
	return best
}

// proseLines counts the lines that fill their side of x. It is zero unless both
// sides are mostly such lines, as the cells of a table are not.
func proseLines(rows []row, leftWidth, x, rightWidth float64) int {
	const minLines, minWords = 2, 4
	var all, full [2]int
	widths := [2]float64{leftWidth, rightWidth}
	for _, r := range rows {
		at, _ := r.split(x)
		for side, part := range [2]row{r[:at], r[at:]} {
			if len(part) == 0 {
				continue
			}
			all[side]++
			if len(part) >= minWords && part[len(part)-1].right-part[0].left > 0.65*widths[side] {
				full[side]++
			}
		}
	}
	if min(full[0], full[1]) < minLines || full[0] < 2*minLines || 2*full[0] < all[0] || 2*full[1] < all[1] {
		return 0
	}
	return full[0] + full[1]
}
