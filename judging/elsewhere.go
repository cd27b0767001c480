package judging

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/judging/internal/exact/hedges"
	"plumbline/judging/internal/figures"
	"plumbline/judging/internal/words"
)

// worthAsking is the share of a claim's words that a passage which it does not
// cite must have, before a pair is spent on it.
const worthAsking = 0.6

var firstPerson = regexp.MustCompile(`\b(?:[Ii]|[Mm]y|[Ww]e|[Oo]ur)\b`)

// Testimony returns what users have said about their own case as a declared
// source. It has no number, and no text if they have only asked questions.
func Testimony(userWords string) ground.Passage {
	var said []string
	for _, sentence := range words.Sentences(userWords) {
		if firstPerson.MatchString(sentence.Text) && !strings.HasSuffix(sentence.Text, "?") {
			said = append(said, sentence.Text)
		}
	}
	return ground.Passage{Role: ground.Evidence, Document: "user", Provenance: ground.Declared, Text: strings.Join(said, "\n\n")}
}

var secondPerson = strings.NewReplacer(
	" you were ", " I was ", " You were ", " I was ", " you are ", " I am ", " You are ", " I am ",
	" your ", " my ", " Your ", " My ", " you ", " I ", " You ", " I ")

// hearUser judges an unmarked claim against the user's own words. Attributed,
// it is supported; stated as fact, it is found out.
func (q *inquiry) hearUser(ctx context.Context, claim *ground.Claim) {
	said := q.testimony
	if said.Text == "" || len(q.segment.Markers) > 0 || claim.Verdict == ground.Supported || claim.Verdict == ground.Unchecked {
		return
	}
	attributed := q.attributes(said)
	statement := strings.TrimSpace(secondPerson.Replace(" " + withoutFrames(q.segment.Statement, []ground.Passage{said})))
	if !attributed && claim.Verdict == ground.Uncited || overlap(contentOf(statement), said) < worthAsking {
		return
	}
	if len(numbersAndQuotes("", statement, figures.Find(statement), said)) > 0 {
		return
	}
	switch p := q.ask(ctx, statement, said)(); {
	case p.supports() && attributed:
		settle(claim, p.Support, nil)
		claim.Citations, claim.Findings = []ground.Citation{p.citation(0)}, []ground.Finding{}
	case p.supports():
		claim.Findings = append(claim.Findings, q.provenanceFinding(said))
	}
}

// suggest looks for another source that supports an uncited or wrongly cited claim.
func (q *inquiry) suggest(ctx context.Context, claim *ground.Claim) {
	failed := claim.Verdict == ground.Uncited || claim.Verdict == ground.NotSupported
	// A wrong section would stay wrong beside a right marker.
	if !failed || q.pooled || len(q.sections.Findings) > 0 {
		return
	}
	var best []ground.Passage
	content, most := contentOf(q.statement), worthAsking
	for _, source := range q.firm(q.brief.Sources) {
		if source.Role == ground.Conflicting || slices.ContainsFunc(q.evidence, func(p ground.Passage) bool { return p.N == source.N }) {
			continue
		}
		share := overlap(content, source)
		if share < most || share == most && best != nil {
			continue
		}
		if only := []ground.Passage{source}; len(q.exact(only))+len(hedges.Check(q.segment.Statement, q.figures, only)) == 0 {
			best, most = only, share
		}
	}
	if best == nil {
		return
	}
	if p := q.ask(ctx, withoutFrames(q.statement, best), best...)(); p.supports() {
		claim.Suggestion = new(p.citation(best[0].N))
	}
}

func contentOf(statement string) []string {
	stems := make([]string, 0, strings.Count(statement, " ")+1)
	for word := range words.All(statement) {
		if !word.Stop() {
			stems = append(stems, word.Stem)
		}
	}
	return stems
}

// overlap returns the share of the content that stands in the passage or its labels.
func overlap(content []string, p ground.Passage) float64 {
	text, labels, found := words.PassageStems(p.Text), words.PassageStems(p.Title+"\n"+p.Heading), 0
	for _, stem := range content {
		if text[stem] || labels[stem] {
			found++
		}
	}
	return float64(found) / float64(max(len(content), 1))
}
