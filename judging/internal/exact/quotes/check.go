package quotes

import (
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/words"
)

var recentlyPlain, recentlyFolded = words.NewRecent(plain), words.NewRecent(fold)

// Given returns the quotations that the claim gives, or may give, as a source's words.
func Given(claim string) []Quotation {
	var found []Quotation
	for _, g := range read(claim) {
		if g.use != mention {
			found = append(found, g.Quotation)
		}
	}
	return found
}

// Check returns a finding for each quotation that the cited passages do not
// hold. With no passage, there is none.
func Check(question, claim string, cited []ground.Passage) []ground.Finding {
	open := slices.DeleteFunc(read(claim), func(g given) bool { return g.use == mention })
	if len(open) == 0 || len(cited) == 0 {
		return nil
	}
	texts := make([]string, len(cited))
	for i, passage := range cited {
		texts[i] = recentlyPlain.Get(passage.Text, len(passage.Text))
	}
	for source := range readings(cited, texts) {
		if open = slices.DeleteFunc(open, func(g given) bool { return g.standsIn(source) }); len(open) == 0 {
			return nil
		}
	}
	var findings []ground.Finding
	for _, g := range open {
		if !documented.MatchString(g.lead) && g.echoes(question) {
			continue
		}
		if finding, ok := g.finding(cited, texts); ok {
			findings = append(findings, finding)
		}
	}
	return findings
}

// readings yields the texts in which a quotation may stand. It can run from
// one passage into the next, which may have been cited first, or quote a heading.
func readings(cited []ground.Passage, texts []string) func(func(folded) bool) {
	return func(yield func(folded) bool) {
		if joined := strings.Join(texts, " "); !yield(recentlyFolded.Get(joined, len(joined))) {
			return
		}
		var backwards, headed []string
		for i, passage := range slices.Backward(cited) {
			backwards = append(backwards, texts[i])
			if labels := passage.Title + " " + passage.Section + " " + passage.Heading; len(labels) > 2 {
				headed = append(headed, plain(labels), texts[i])
			}
		}
		if len(cited) == 1 || yield(fold(strings.Join(backwards, " "))) {
			yield(fold(strings.Join(headed, " ")))
		}
	}
}

// echoes reports whether the quotation is the user's own words, however they were typed.
func (q Quotation) echoes(question string) bool {
	loosely := func(text string, spans []ground.Span) string {
		return " " + strings.Join(lowered(text, spans), " ") + " "
	}
	return strings.Contains(loosely(question, split(question)), loosely(q.text, q.words)) || q.In(question)
}

func (g given) finding(cited []ground.Passage, texts []string) (ground.Finding, bool) {
	finding := ground.Finding{Kind: ground.QuoteNotFound, Claim: g.raw}
	var best wording
	var n int
	for i, text := range texts {
		if w := g.nearest(text); w.shared > best.shared {
			best, n = w, cited[i].N
		}
	}
	if 2*best.shared >= len(g.words) && g.sharesContent(best) > 0 {
		finding.Source, finding.Evidence, finding.N = best.String(), best.sentence(), n
	}
	nearMiss := 3*best.shared >= 2*len(g.words) && g.sharesContent(best) >= min(2, len(g.words)/3)
	if len(g.words) <= shortWords {
		// A few words are often a label, so only a word changed between two others counts.
		ours, theirs := lowered(g.text, g.words), lowered(best.String(), split(best.String()))
		nearMiss = g.sharesContent(best) == 2 && len(theirs) == len(ours) && ours[0] == theirs[0] && ours[len(ours)-1] == theirs[len(ours)-1] && !slices.Equal(ours, theirs)
	}
	return finding, g.use == verbatim || nearMiss
}

func (q Quotation) sharesContent(w wording) int {
	theirs, shared := words.Stems(words.Split(w.String())), 0
	for stem := range words.Stems(words.Content(words.Split(q.text))) {
		if theirs[stem] {
			shared++
		}
	}
	return shared
}
