package hedges

import (
	"slices"
	"strings"

	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

// glance rules out most pairs of claim and sentence before the claim is stemmed, which costs far more.
type glance struct {
	text, lower string
	figures     []figures.Figure
}

// touches reports whether the claim may hold something that a hedge of s governs.
func (g *glance) touches(s *sentence) bool {
	const prefix = 4
	if g.lower == "" {
		g.lower = words.Lower(g.text)
	}
	for i := range s.hedges {
		h := &s.hedges[i]
		if h.kind != modal && slices.ContainsFunc(s.figures(), func(f figures.Figure) bool { return slices.ContainsFunc(g.figures, f.Equal) }) {
			return true
		}
		if h.kind != bound && (strings.Contains(g.lower, h.stem[:min(len(h.stem), prefix)]) || strings.Contains(g.lower, s.words[h.governed].Text)) {
			return true
		}
	}
	return false
}
