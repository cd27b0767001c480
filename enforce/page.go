package enforce

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"plumbline/ground"
)

// page lays out the parts that stay, and closes the holes that the others leave.
type page struct {
	text  []byte
	runes int
	// gap is the space after the last words. It is written only when more
	// words follow, since a removal may change it.
	gap      []byte
	afterCut bool // something was removed since the last words
	inCode   bool // the last words are code, whose line break is its own
	row      row
	// orphans are the items under a removed one, which move up to take its place.
	orphans struct{ under, shift int }
}

// row is the state of the line being laid out.
type row struct {
	hasWords bool
	bullet   string // of a removed first sentence, for the next one to take
	// open says which pairs the original has open here; owed, which of those
	// were opened by a removed sentence and are not yet written.
	open, owed [len(pairs)]bool
}

// pairs are marks that may open in one sentence and close in another.
var pairs = [...][2]string{{"**", "**"}, {"*", "*"}, {"_", "_"}, {`"`, `"`}, {"“", "”"}}

func (g *page) put(text string) {
	g.text = append(g.text, text...)
	g.runes += utf8.RuneCountInString(text)
}

func (g *page) closeGap() {
	g.put(string(g.gap))
	g.gap = g.gap[:0]
}

func (g *page) replaceFrom(start int, text string) {
	*g = page{text: g.text[:start], runes: utf8.RuneCount(g.text[:start])}
	g.put(text)
}

func (g *page) write(p part) {
	switch {
	case p.Kind == ground.Thinking:
		g.closeGap()
		g.put(p.Raw)
		g.row, g.afterCut = row{}, false
	case p.blank():
		if !g.afterCut || len(g.text) > 0 && bytes.Count(g.gap, []byte("\n")) < 2 {
			g.gap = append(g.gap, p.Raw...)
		}
	case p.removed || p.Block == ground.InRule && g.afterCut && len(g.text) == 0:
		g.skip(p)
	default:
		g.keep(p)
	}
	if strings.ContainsAny(p.Raw[p.Body.End:], "\r\n") {
		g.row = row{}
	}
}

func (g *page) keep(p part) {
	body := p.Raw[p.Body.Start:p.Body.End]
	g.closeGap()
	g.put(g.outdent(g.row.bullet+p.Raw[:p.Body.Start], p.Depth))
	start := g.runes
	for i, pair := range pairs {
		if g.row.owed[i] {
			g.put(pair[0])
		}
		g.row.open[i] = g.row.open[i] != g.row.toggles(i, body)
	}
	g.put(body)
	if p.claim != nil {
		p.claim.Start, p.claim.End = &start, new(g.runes)
	}
	g.gap, g.afterCut = append(g.gap, p.Raw[p.Body.End:]...), false
	g.inCode = p.Block == ground.InCode
	g.row = row{hasWords: true, open: g.row.open}
}

// outdent returns the opening of a line at its new depth.
func (g *page) outdent(opening string, depth int) string {
	o := &g.orphans
	if o.under == 0 || depth <= o.under {
		o.under, o.shift = 0, 0
		return opening
	}
	indent := len(opening) - len(strings.TrimLeft(opening, " \t"))
	if o.shift == 0 {
		o.shift = depth - o.under
	}
	return opening[min(o.shift, indent):]
}

func (g *page) skip(p part) {
	g.afterCut = true
	if p.Block == ground.InList && !g.row.hasWords && (g.orphans.under == 0 || p.Depth <= g.orphans.under) {
		g.orphans.under, g.orphans.shift = p.Depth, 0
	}
	for i := len(pairs) - 1; i >= 0; i-- {
		if !g.row.toggles(i, p.Raw[p.Body.Start:p.Body.End]) {
			continue
		}
		if g.row.open[i] && !g.row.owed[i] {
			g.put(pairs[i][1])
		}
		g.row.open[i] = !g.row.open[i]
		g.row.owed[i] = g.row.open[i]
	}
	switch trail := p.Raw[p.Body.End:]; {
	case len(g.text) == 0:
		g.gap = g.gap[:0]
		fallthrough
	case !g.row.hasWords:
		g.row.bullet += p.Raw[:p.Body.Start]
	case strings.ContainsAny(trail, "\r\n"):
		g.gap = append(g.gap[:0], strings.TrimLeft(trail, " \t")...)
	}
}

// toggles reports whether a sentence opens or closes pair i for the sentences after it.
func (r *row) toggles(i int, body string) bool {
	opening, closing := pairs[i][0], pairs[i][1]
	switch {
	case opening != closing:
		surplus := strings.Count(body, opening) - strings.Count(body, closing)
		return r.open[i] && surplus < 0 || !r.open[i] && surplus > 0
	case opening == "**":
		return strings.Count(body, opening)%2 == 1
	}
	// Alone, these are also inches, products and parts of names.
	body = strings.ReplaceAll(body, "**", "")
	return strings.Count(body, opening)%2 == 1 && (r.open[i] || strings.HasPrefix(body, opening))
}

func (g *page) finish() {
	if !g.afterCut {
		g.closeGap()
	} else if g.inCode {
		g.put(string(g.gap[:bytes.IndexByte(g.gap, '\n')+1]))
	}
}
