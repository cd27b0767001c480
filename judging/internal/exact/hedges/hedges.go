// Package hedges finds claims that state flatly what their source only hedges.
package hedges

import (
	"slices"

	"plumbline/ground"
	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

// Check returns a finding for each modal, frequency or bound hedge that governs
// the claim's statement in the cited passages and has no equivalent in the
// claim, unless a cited sentence says it flatly. The claim is plain English
// prose without markers. Concurrent use is safe.
func Check(claim string, cited []ground.Passage) []ground.Finding {
	var (
		read     *sentence
		findings []ground.Finding
	)
	for i := range cited {
		for _, s := range sourceOf(cited[i].Text).hedged {
			if read == nil {
				read = readSentence(claim)
			}
			share := read.shareIn(s)
			for _, h := range s.hedges {
				flat, dropped := read.drops(s, h, share)
				if !dropped || slices.ContainsFunc(findings, func(f ground.Finding) bool { return f.Claim == flat }) ||
					saidFlatly(read, h, share, cited) || words.Foreign(claim) {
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
const sameStatement, sameFigure = 0.75, 0.5

// shareIn returns the share of the claim's content words that s holds.
func (c *sentence) shareIn(s *sentence) float64 {
	held := 0
	for _, stem := range c.stems {
		if s.holds(stem) {
			held++
		}
	}
	return float64(held) / float64(max(1, len(c.stems)))
}

// drops reports whether the claim makes the statement that h governs in s without it, and in which words.
func (c *sentence) drops(s *sentence, h hedge, share float64) (flat string, dropped bool) {
	if h.kind == bound {
		if share < sameFigure {
			return "", false
		}
		return c.dropsBound(h)
	}
	if share < sameStatement || len(c.stems) < 2 {
		return "", false
	}
	at := slices.IndexFunc(c.words, func(w words.Word) bool { return w.Stem == s.words[h.governed].Stem })
	if at < 0 || c.has(softeners, 0, len(c.words)) || c.negated(at) != s.negated(h.governed) || !c.sameClause(at, s, h) {
		return "", false
	}
	from := at
	for from > 0 && auxiliaries[c.words[from-1].Text] {
		from--
	}
	return c.text[c.words[from].Start:c.words[at].End], true
}

// sameClause reports whether the claim uses the governed word as the source
// does: after the same subject, or before the same words.
func (c *sentence) sameClause(at int, s *sentence, h hedge) bool {
	if at > 0 && nominal[c.words[at-1].Text] {
		return false
	}
	before, after := c.neighbour(at, -1), c.neighbour(at, 1)
	subject := before != "" && slices.ContainsFunc(s.words[:h.first], func(w words.Word) bool { return w.Stem == before })
	return subject || after == s.neighbour(h.governed, 1) && (before != "" || s.neighbour(h.first, -1) == "" || at > 0)
}

func (c *sentence) dropsBound(h hedge) (flat string, dropped bool) {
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
func (c *sentence) bounded(f figures.Figure, h hedge) bool {
	at, end := c.wordAt(f.Start), c.wordAt(f.End)
	return c.has(limits, 0, len(c.words)) || c.has(nearLimits, at-3, at) || c.has(afterLimits, end, end+3) ||
		f.End < len(c.text) && c.text[f.End] == '+' || h.figure.Approximate && c.has(softeners, 0, len(c.words)) ||
		h.floor && c.has(needs, 0, at) && !h.needed
}

// saidFlatly reports whether a cited sentence gives the claim's statement with no such hedge.
func saidFlatly(claim *sentence, h hedge, share float64, cited []ground.Passage) bool {
	for i := range cited {
		for _, s := range sourceOf(cited[i].Text).all() {
			if own := claim.shareIn(s); own >= min(share, sameStatement) && s.states(h) && (own >= share || h.kind == bound || own > sameStatement) {
				return true
			}
		}
	}
	return false
}

// states reports whether s holds what h governs, somewhere free of hedges.
func (s *sentence) states(h hedge) bool {
	if h.kind == bound {
		return slices.ContainsFunc(s.figures(), func(f figures.Figure) bool {
			return f.Equal(h.figure) && !slices.ContainsFunc(s.hedges, func(own hedge) bool { return own.figure.Span == f.Span })
		})
	}
	for at, w := range s.words {
		if w.Stem == h.stem && !s.has(softeners, at-4, at) && (at == 0 || !nominal[s.words[at-1].Text]) &&
			!slices.ContainsFunc(s.hedges, func(own hedge) bool { return own.kind != bound && own.governed == at }) {
			return true
		}
	}
	return false
}
