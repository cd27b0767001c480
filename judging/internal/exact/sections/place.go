package sections

import (
	"slices"
	"sort"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/exact/quotes"
	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
	"plumbline/judging/internal/words/pattern"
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
	clauseBreak = pattern.MustCompile(`; |,? (?:but|while|whereas|although|though) |, and `)
	reporting   = words.Stems(words.Split("section clause article per according pursuant states says provides specifies see agreement contract"))
)

// clauseOf returns the part of the claim that a mention speaks for.
func clauseOf(claim string, quoted []ground.Span, m mention) string {
	start, end := 0, len(claim)
	breaks := slices.DeleteFunc(clauseBreak.FindAllStringIndex(claim, -1), func(at []int) bool { return inside(quoted, at[0]) })
	// Words left only shrink as the start moves on, and grow with the end, so each can be found by halving.
	first := func(holds func(at []int) bool) int {
		return sort.Search(len(breaks), func(i int) bool { return holds(breaks[i]) })
	}
	if i := first(func(at []int) bool { return at[1] > m.Start || !placeable(claim[at[1]:m.Start], claim[m.End:]) }); i > 0 {
		start = breaks[i-1][1]
	}
	if i := first(func(at []int) bool { return at[0] >= m.End && placeable(claim[start:m.Start], claim[m.End:at[0]]) }); i < len(breaks) {
		end = breaks[i][0]
	}
	return claim[start:m.Start] + " " + claim[m.End:end]
}

// placeable reports whether the text around a mention has enough content words.
func placeable(before, after string) bool {
	found := 0
	for word := range words.All(before + after) {
		if !word.Stop() {
			if found++; found == minWords {
				return true
			}
		}
	}
	return false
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
	copied func() []quotes.Quotation
}

func contentOf(clause string, copied func() []quotes.Quotation) content {
	c := content{stems: map[string]bool{}, quoted: quotes.Given(clause), figures: figures.Find(clause), copied: copied}
	for word := range words.All(clause) {
		if !word.Stop() {
			c.stems[word.Stem] = true
		}
	}
	for stem := range reporting {
		delete(c.stems, stem)
	}
	return c
}

func asQuotation(statement string) []quotes.Quotation {
	if len(words.Split(statement)) < minCopied {
		return nil
	}
	return quotes.Given("«" + statement + "»")
}

func (c content) share(text string) float64 {
	found := map[string]bool{}
	for word := range words.All(text) {
		if c.stems[word.Stem] {
			found[word.Stem] = true
		}
	}
	return float64(len(found)) / float64(max(1, len(c.stems)))
}

// shareOfPart is share for a text that other claims will ask about too.
func (c content) shareOfPart(text string) float64 {
	stems, found := words.PassageStems(text), 0
	for stem := range c.stems {
		if stems[stem] {
			found++
		}
	}
	return float64(found) / float64(max(1, len(c.stems)))
}

var recentFigures = words.NewRecent(figures.Find)

func (c content) figuresAmong(theirs []figures.Figure) (n int) {
	for _, figure := range c.figures {
		if slices.ContainsFunc(theirs, func(f figures.Figure) bool { return figure.Equal(f) || figure.Approximate && figure.Rounds(f) }) {
			n++
		}
	}
	return n
}

// sentence returns the sentence of text that has most of the words, and its share of them.
func (c content) sentence(text string) (best string, share float64) {
	for _, s := range words.PassageSentences(text) {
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
	all := words.PassageSentences(text)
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
		var parts []part
		for _, p := range others {
			if holds(p.text) {
				parts = append(parts, p)
			}
		}
		return parts
	}
	if slices.ContainsFunc(c.quoted, func(q quotes.Quotation) bool { return q.In(named) }) {
		return nil
	}
	for _, q := range c.quoted {
		if parts := holding(q.In); len(parts) > 0 {
			return parts
		}
	}
	own := c.shareOfPart(named)
	if own < 1 && len(c.copied()) == 1 {
		if parts := holding(c.copied()[0].In); len(parts) > 0 {
			return parts
		}
	}
	byFigures := len(c.figures) > 0 && c.figuresAmong(recentFigures.Get(named, len(named))) == 0
	if !byFigures && (len(c.stems) < minWords || own > 1-margin) {
		return nil
	}
	return holding(func(text string) bool {
		if c.shareOfPart(text) < own {
			return false
		}
		sentence, share := c.sentence(text)
		if byFigures && share >= 0.5 && c.figuresAmong(figures.Find(sentence)) == len(c.figures) {
			return true
		}
		return len(c.stems) >= minWords && share >= nearlyAll && share >= own+margin
	})
}
