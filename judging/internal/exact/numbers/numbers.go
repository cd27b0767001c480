// Package numbers compares the figures in a claim with those in its sources.
//
// A finding removes a citation with no judge asked, so whatever may be honestly
// derived, or cannot be tied to one thing in the source, gives none.
package numbers

import (
	"slices"

	"plumbline/ground"
	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

// maxFigures is how many figures of one claim are checked; the judge reads the rest.
const maxFigures = 64

// Check returns a finding for each figure of claim that the cited passages,
// taken together, do not give or give for something else. The claim is plain
// prose without markers, found has its figures, and question holds the user's words. Concurrent use is safe.
func Check(question, claim string, found []figures.Figure, cited []ground.Passage) []ground.Finding {
	if len(found) == 0 || len(cited) == 0 {
		return nil
	}
	sources := sourcesOf(cited)
	if !slices.ContainsFunc(found, func(f figures.Figure) bool { return !uncontested(f, sources) }) {
		return nil
	}
	c := compare(question, claim, found[:min(len(found), maxFigures)], sources)
	defer spare.Put(c)
	var findings []ground.Finding
	for i := range c.claim.mentions {
		f := &c.claim.mentions[i]
		rival, wrong := c.examine(f)
		if !wrong || !c.legible(f, rival) {
			continue
		}
		finding := ground.Finding{Kind: ground.NumberMismatch, Claim: f.Text}
		if rival != nil {
			finding.Source, finding.Evidence, finding.N = rival.Text, rival.in.text, rival.from.n
		}
		if !slices.Contains(findings, finding) {
			findings = append(findings, finding)
		}
	}
	return findings
}

// uncontested reports whether the passages give f and nothing to mistake it
// for, in which case the claim's words need not be read.
func uncontested(f figures.Figure, sources []cited) (given bool) {
	for _, s := range sources {
		for _, m := range s.mentions {
			if f.Equal(m.Figure) && (f.Kind != figures.Date || f.Value == m.Value) {
				given = true
			} else if m.Kind == f.Kind || m.Value == f.Value || min(m.Kind, f.Kind) == figures.Number {
				return false
			}
		}
	}
	return given
}

// examine reports whether f is wrong, and what the source gives in its place, if anything.
func (c *comparison) examine(f *mention) (rival *candidate, wrong bool) {
	field := c.candidates(f)
	if copied := field.copied; copied != nil && copied.frame.length > field.equalFrame {
		return copied, !f.Approximate || !f.Rounds(copied.Figure)
	}
	if len(field.equal) > 0 {
		rival = c.owner(f, field)
		return rival, rival != nil && !c.excused(f, rival, field)
	}
	if len(field.rivals) > 0 {
		rival = c.likeliest(f, field.rivals)
	}
	return rival, c.missing(f, rival, field) && !c.excused(f, rival, field)
}

// missing reports whether a figure that no source gives is one that they had to give.
func (c *comparison) missing(f *mention, rival *candidate, field *field) bool {
	if rival != nil && sameValue(f, rival.mention) && f.Kind == rival.Kind && f.Kind < figures.Date {
		return true // only the unit differs
	}
	if field.reworded || c.loose(f) && (rival == nil || f.Unit == "") {
		return false
	}
	share := 0.0
	if rival != nil {
		share = c.share(rival.words, c.about(f))
	}
	switch f.Kind {
	case figures.Number:
		return c.miscounted(f, rival, share) && (!rival.field() || !field.tied())
	case figures.Date:
		return rival != nil && !relative(rival.in) && (share >= most || !field.coarser && (share >= some || len(field.rivals) == 1 && (share > 0 || rival.frame.length > 0 && c.count() <= brief)))
	case figures.Time:
		return rival != nil && inDigits(f)
	case figures.Duration, figures.Measure:
		return rival != nil && (share > 0 || len(field.rivals) <= 2) && (inDigits(f) || f.Value > 1 || share >= some) || inDigits(f) && c.count() <= brief
	case figures.Money, figures.Percent:
	}
	return true
}

var (
	pointers = words.Set("this last next")
	periods  = words.Set("year month week season")
	days     = words.Set("today yesterday tomorrow ago")
)

// relative reports whether a sentence dates something from when it was written.
func relative(s *sentence) bool { return s.has(days) || s.has(pointers) && s.has(periods) }

// Shares of a claim's words that a sentence may hold.
const some, most = 0.4, 0.6

// brief is the most sentences that a source can have for its silence on a period or measure to count.
const brief = 12

var enumerators = words.Set("there following these listed lists mentioned mentions main key include includes")

// miscounted reports whether a bare number clashes with the source's count of
// the same thing. Any other may be the writer's own count of listed items.
func (c *comparison) miscounted(f *mention, rival *candidate, share float64) bool {
	const listed = 12
	switch {
	case rival == nil:
		return false
	case f.Value == 1 && !inDigits(f), f.Ordinal, rival.Value == 1 && !inDigits(rival.mention):
		return f.Noun != "" && rival.Noun != "" && share >= most
	case !f.Comparable(rival.Figure): // two ages or head counts
		return share >= some || c.count() <= brief
	case f.Noun != "" && rival.Noun != "":
		return share >= some || f.Value > listed || c.count() <= brief && !c.claim.has(enumerators)
	case rival.field():
		return share >= some && rival.at > 0 && c.wordsIn(rival.in.tokens[rival.at-1:rival.at]) != 0
	}
	return share >= most && (inDigits(f) || rival.frame.length > 0)
}

// legible reports whether the clash can be trusted. Outside English, units,
// scales and denials cannot be read, so it must be a plain clash of digits.
func (c *comparison) legible(f *mention, rival *candidate) bool {
	if !words.Foreign(c.claim.text) && !slices.ContainsFunc(c.cited, func(s cited) bool { return s.foreign() }) {
		return true
	}
	if rival == nil || !inDigits(f) || !inDigits(rival.mention) || f.Kind >= figures.Date || f.Kind != rival.Kind || f.Unit != rival.Unit ||
		f.Kind == figures.Number && (f.Noun == "" || f.Noun != rival.Noun) ||
		slices.ContainsFunc(c.claim.mentions, func(m mention) bool { return m.at != f.at && m.Comparable(f.Figure) }) {
		return false
	}
	for _, s := range c.cited {
		if slices.ContainsFunc(s.mentions, func(m *mention) bool { return digits(m.Text) == digits(f.Text) }) {
			return false
		}
	}
	return !c.loose(f) && !c.computed(f, c.operands(f, nil), true)
}
