// Package hedges finds claims that state flatly what their source only hedges.
package hedges

import (
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

// Check returns a finding for each modal, frequency or bound hedge that governs
// the claim's statement in the cited passages and has no equivalent in the
// claim, unless a cited sentence says it flatly. The claim is plain English
// prose without markers, and found has its figures. Concurrent use is safe.
func Check(claim string, found []figures.Figure, cited []ground.Passage) []ground.Finding {
	var (
		read     statement
		glance   = glance{text: claim, figures: found}
		findings []ground.Finding
	)
	for i := range cited {
		for _, s := range sourceOf(cited[i].Text).hedged {
			if !glance.touches(s) {
				continue
			}
			if read.sentence == nil {
				read = readClaim(claim, found)
			}
			share := read.shareIn(s)
			for _, h := range s.hedges {
				flat, dropped := read.drops(s, h, share)
				if !dropped || slices.ContainsFunc(findings, func(f ground.Finding) bool { return f.Claim == flat }) ||
					saidFlatly(read, s, h, share, cited) || words.Foreign(claim) {
					continue
				}
				findings = append(findings, ground.Finding{
					Kind: ground.HedgeDropped, Claim: flat, Source: s.text[h.Start:h.End], Evidence: s.text, N: cited[i].N,
				})
			}
		}
	}
	return findings
}

// The share of a claim's content words that a sentence must hold to be the same
// statement. A figure in common is half the proof already.
const sameStatement, sameFigure = 0.65, 0.5

// shareIn returns the share of the claim's content words that s holds.
func (c statement) shareIn(s *sentence) float64 {
	held := 0
	for _, stem := range c.stems {
		if s.holds(stem) {
			held++
		}
	}
	return float64(held) / float64(max(1, len(c.stems)))
}

// drops reports whether the claim makes the statement that h governs in s without it, and in which words.
func (c statement) drops(s *sentence, h hedge, share float64) (flat string, dropped bool) {
	if h.kind == bound {
		if share < sameFigure {
			return "", false
		}
		return c.dropsBound(h)
	}
	if flat := c.dropsFromFigure(s, h, share); flat != "" {
		return flat, true
	}
	if share < sameStatement || len(c.stems) < 2 {
		return "", false
	}
	at := c.place(s, h)
	if at < 0 || h.kind == modal && (at == 0 || c.words[at-1].Text == "to") || c.softens(at, s, h) || c.supposes(at) || c.negated(at) != s.negated(h.governed) || !c.sameClause(at, s, h) {
		return "", false
	}
	from := at
	for from > 0 && auxiliaries[c.words[from-1].Text] {
		from--
	}
	return c.text[c.words[from].Start:c.words[at].End], true
}

// place returns where the claim has the word that h governs, or -1. Of several
// places, it is the one with the most neighbours in common with the source.
func (c statement) place(s *sentence, h hedge) int {
	best, most := -1, -1
	for at, w := range c.words {
		if w.Stem != h.stem {
			continue
		}
		common := 0
		if c.neighbour(at, 1) == s.neighbour(h.governed, 1) {
			common++
		}
		if c.neighbour(at, -1) == s.neighbour(h.first, -1) {
			common++
		}
		if common > most || common == most && c.has(softeners, at-2, at) {
			best, most = at, common
		}
	}
	return best
}

var conditions = words.Set("if case event when where whenever unless whether")

// supposes reports whether the word stands in a condition, which asserts nothing.
func (c statement) supposes(at int) bool {
	from := c.wordAt(strings.LastIndexAny(c.text[:c.words[at].Start], ",;:") + 1)
	return c.has(conditions, min(from, at), at)
}

// softens reports whether the claim hedges the word at all. A hedge that is
// copied from another part of the source's sentence does not stand in for h.
func (c statement) softens(at int, s *sentence, h hedge) bool {
	const reach = 3
	flat := at > 0 && auxiliaries[c.words[at-1].Text]
	for i, w := range c.words {
		if !softeners[w.Text] {
			continue
		}
		// "May delete and corrupt" hedges both verbs.
		if i < at && (at-i <= reach || !flat) || !s.repeats(c, i, h) {
			return true
		}
	}
	return false
}

// dropsFromFigure returns the figure that the source gives as usual and the
// claim, in other words, as certain: "usually arrives within five days".
func (c statement) dropsFromFigure(s *sentence, h hedge, share float64) string {
	const reach = 4
	if h.kind != frequency || share < sameFigure || c.holds(h.stem) || c.has(softeners, 0, len(c.words)) || c.has(limits, 0, len(c.words)) {
		return ""
	}
	for _, usual := range s.figures() {
		if at := s.wordAt(usual.Start); at > h.first && at <= h.governed+reach && usual.Kind == figures.Duration {
			if i := slices.IndexFunc(c.figures(), usual.Equal); i >= 0 && !c.figures()[i].Approximate && c.figures()[i].Bound == 0 {
				return c.figures()[i].Text
			}
		}
	}
	return ""
}

// sameClause reports whether the claim uses the governed word as the source
// does: after the same subject, or before the same words.
func (c statement) sameClause(at int, s *sentence, h hedge) bool {
	if at > 0 && nominal[c.words[at-1].Text] {
		return false
	}
	const reach = 5
	before, object := c.neighbour(at, -1), s.neighbour(h.governed, 1)
	sameObject := object == c.neighbour(at, 1) ||
		slices.ContainsFunc(c.words[at:min(len(c.words), at+reach)], func(w words.Word) bool { return w.Stem == object })
	subject := before != "" && slices.ContainsFunc(s.words[:h.first], func(w words.Word) bool { return w.Stem == before })
	return subject || sameObject && (at > 0 || s.neighbour(h.first, -1) == "")
}

func (c statement) dropsBound(h hedge) (flat string, dropped bool) {
	for _, f := range c.figures() {
		if f.Kind != h.figure.Kind || !f.Equal(h.figure) {
			continue
		}
		if f.Approximate || f.Bound != h.figure.Bound || c.bounded(f, h) {
			return "", false
		}
		flat = f.Text
	}
	return flat, flat != ""
}

// bounded reports whether the claim limits the figure in any words of its own.
func (c statement) bounded(f figures.Figure, h hedge) bool {
	at, end := c.wordAt(f.Start), c.wordAt(f.End)
	return c.has(limits, 0, len(c.words)) || c.has(nearLimits, at-3, at) || c.has(afterLimits, end, end+3) ||
		f.End < len(c.text) && c.text[f.End] == '+' || h.figure.Approximate && c.has(softeners, 0, len(c.words)) ||
		h.floor && c.has(needs, 0, at) && !h.needed
}

// saidFlatly reports whether a cited sentence gives the claim's statement with no such hedge.
func saidFlatly(c statement, hedged *sentence, h hedge, share float64, cited []ground.Passage) bool {
	for i := range cited {
		for _, s := range sourceOf(cited[i].Text).all() {
			if own := c.shareIn(s); own >= min(share, sameStatement) && s.states(hedged, h) && (own >= share || h.kind == bound || own > sameStatement) {
				return true
			}
		}
	}
	return false
}
