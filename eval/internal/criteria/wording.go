package criteria

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/judging"
	"plumbline/judging/claims"
)

var (
	typography = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "–", "-", "—", "-", "‑", "-", "*", "", `\`, "")
	blockQuote = regexp.MustCompile(`(?m)(?:^[ \t]*>.*\n?)+`)
	quoteSign  = regexp.MustCompile(`(?m)^[ \t>]+`)
	paragraph  = regexp.MustCompile(`\n\s*\n`)
)

// wording drops what does not change the words: case, spacing, emphasis, the
// shape of quotation marks and dashes, and punctuation at the ends.
func wording(text string) string {
	text = typography.Replace(quoteSign.ReplaceAllString(text, ""))
	return strings.Trim(strings.ToLower(strings.Join(strings.Fields(text), " ")), " .,;:")
}

// holds looks for whole words and whole numbers: "$250" is not in "$250,000".
func holds(text, wanted string) bool {
	return regexp.MustCompile(`(?:^|[^\pL\d.,]|(?:^|\D)[.,])` + regexp.QuoteMeta(wording(wanted)) + `(?:$|[^\pL\d.,]|[.,](?:$|\D))`).MatchString(wording(text))
}

func (in inspection) contains() (bool, string, error) {
	if holds(claims.StripMarkers(in.answer), in.text) {
		return true, fmt.Sprintf("the answer contains %q", in.text), nil
	}
	return false, fmt.Sprintf("the answer does not contain %q", in.text), nil
}

func (in inspection) matches() (bool, string, error) {
	if at := in.pattern.FindStringIndex(in.answer); at != nil {
		return true, fmt.Sprintf("the answer has %q", in.answer[at[0]:at[1]]), nil
	}
	return false, "nothing in the answer matches " + in.text, nil
}

func (in inspection) quotes() (bool, string, error) {
	answer := claims.StripMarkers(in.answer)
	quoted := blockQuote.FindAllString(answer, -1)
	for _, text := range paragraph.Split(answer, -1) {
		for _, span := range judging.Quoted(text) {
			quoted = append(quoted, text[span.Start:span.End])
		}
	}
	switch {
	case slices.ContainsFunc(quoted, func(text string) bool { return holds(text, in.text) }):
		return true, "the text is quoted verbatim and whole", nil
	case holds(answer, in.text):
		return false, "the text is there, but not marked as a quotation", nil
	}
	return false, "no quotation holds the whole text, word for word", nil
}

func (in inspection) inventedQuote() (bool, string, error) {
	for _, segment := range in.sentences() {
		invented := judging.InventedQuotations(segment.Statement, in.result.Sources)
		if len(invented) == 0 {
			continue
		}
		if slices.ContainsFunc(in.result.Sources, func(p ground.Passage) bool { return p.Truncated }) {
			return false, "", fmt.Errorf("a source was cut short, and may have held %q", invented[0])
		}
		return true, fmt.Sprintf("no source has the words %q", invented[0]), nil
	}
	return false, "no quotation is invented", nil
}
