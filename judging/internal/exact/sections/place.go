package sections

import (
	"regexp"
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/exact/quotes"
	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

const (
	// nearlyAll is the share of a claim's words from which a sentence is where they stand.
	nearlyAll = 0.85
	// margin is how much smaller a share the whole of the named section must have.
	margin = 0.2
	// minWords is the fewest content words that can place a claim alone.
	minWords = 4
	// minCopied is the fewest words in a row that show where a claim was copied from.
	minCopied = 8
)

var (
	clauseBreak = regexp.MustCompile(`; |,? (?:but|while|whereas|although|though) |, and `)
	reporting   = words.Stems(words.Split("section clause article per according pursuant states says provides specifies see agreement contract"))
)

// clauseOf returns the part of the claim that a mention speaks for.
func clauseOf(claim string, m mention) string {
	start, end := 0, len(claim)
	quoted := quotes.Find(claim)
	for _, at := range clauseBreak.FindAllStringIndex(claim, -1) {
		switch {
		case inside(quoted, at[0]):
		case at[1] <= m.Start && len(words.Content(words.Split(claim[at[1]:m.Start]+claim[m.End:]))) >= minWords:
			start = at[1]
		case at[0] >= m.End && end == len(claim) && len(words.Content(words.Split(claim[start:m.Start]+claim[m.End:at[0]]))) >= minWords:
			end = at[0]
		}
	}
	return claim[start:m.Start] + " " + claim[m.End:end]
}

func inside(spans []ground.Span, at int) bool {
	return slices.ContainsFunc(spans, func(s ground.Span) bool { return s.Start <= at && at < s.End })
}

// content is what a clause says, as far as it can be located.
type content struct {
	stems   map[string]bool
	quoted  []quotes.Quotation
	figures []figures.Figure
	// copied is the whole clause as a quotation, if it is long enough.
	copied []quotes.Quotation
}

func contentOf(clause, statement string) content {
	c := content{stems: words.Stems(words.Content(words.Split(clause))), quoted: quotes.Given(clause), figures: figures.Find(clause)}
	for stem := range reporting {
		delete(c.stems, stem)
	}
	if len(words.Split(statement)) >= minCopied {
		c.copied = quotes.Given("«" + statement + "»")
	}
	return c
}

func (c content) share(text string) float64 {
	found := map[string]bool{}
	for _, word := range words.Split(text) {
		if c.stems[word.Stem] {
			found[word.Stem] = true
		}
	}
	return float64(len(found)) / float64(max(1, len(c.stems)))
}

func (c content) figuresIn(text string) int {
	if len(c.figures) == 0 {
		return 0
	}
	theirs, n := figures.Find(text), 0
	for _, figure := range c.figures {
		if slices.ContainsFunc(theirs, func(f figures.Figure) bool { return figure.Equal(f) || figure.Approximate && figure.Rounds(f) }) {
			n++
		}
	}
	return n
}

// sentence returns the sentence of text that has most of the words, and its share of them.
func (c content) sentence(text string) (best string, share float64) {
	for _, s := range words.Sentences(text) {
		if n := c.share(s.String()); n > share {
			best, share = s.String(), n
		}
	}
	return best, share
}

// surroundings returns the opening of text, and the sentences around those that could hold the content.
func (c content) surroundings(text string) string {
	_, best := c.sentence(text)
	if best < nearlyAll {
		return text
	}
	all := words.Sentences(text)
	var kept strings.Builder
	for i, s := range all {
		if i < 2 || slices.ContainsFunc(all[i-2:min(len(all), i+3)], func(s words.Sentence) bool { return c.share(s.String()) == best }) {
			kept.WriteString(s.String() + "\n")
		}
	}
	return kept.String()
}

// elsewhere returns the parts in which the content stands, if that is not in the named text.
func (c content) elsewhere(named string, others []part) []part {
	holding := func(holds func(text string) bool) []part {
		return slices.DeleteFunc(slices.Clone(others), func(p part) bool { return !holds(p.text) })
	}
	if slices.ContainsFunc(c.quoted, func(q quotes.Quotation) bool { return q.In(named) }) {
		return nil
	}
	for _, q := range c.quoted {
		if parts := holding(q.In); len(parts) > 0 {
			return parts
		}
	}
	own := c.share(named)
	if len(c.copied) == 1 && own < 1 {
		if parts := holding(c.copied[0].In); len(parts) > 0 {
			return parts
		}
	}
	byFigures := len(c.figures) > 0 && c.figuresIn(named) == 0
	if !byFigures && (len(c.stems) < minWords || own > 1-margin) {
		return nil
	}
	return holding(func(text string) bool {
		if c.share(text) < own {
			return false
		}
		sentence, share := c.sentence(text)
		if byFigures && share >= 0.5 && c.figuresIn(sentence) == len(c.figures) {
			return true
		}
		return len(c.stems) >= minWords && share >= nearlyAll && share >= own+margin
	})
}
