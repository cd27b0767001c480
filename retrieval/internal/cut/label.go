package cut

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

const identifier = `[A-Z]\d{1,2}-\d{1,3}|(?:\d{1,3}[A-Z]?|[IVX]{2,6}|[A-Z])(?:\.\d{1,3}[A-Z]?){0,6}`

var (
	labelPattern = regexp.MustCompile(`^(?:(§|(?i:section|clause|article|part|chapter|schedule|appendix|annex|exhibit|addendum)) ?)?(` +
		identifier + `)([.):]| [-–—])?(?: |$)`)
	clausePattern = regexp.MustCompile(`^\(?([a-z]|[ivx]{2,5})[.)] `)
	reference     = regexp.MustCompile(`(?:§§? ?|\b(?i:section|clause|article)s? )(` + identifier + `)\b`)
	titleEnd      = regexp.MustCompile(`[.:](?: |$)`)
)

// label is what looks like a section number at the start of a block.
type label struct {
	// word is "section", "article", "appendix" and so on, in lower case, or empty.
	word string
	id   string
	// closed is set when a full stop, bracket, colon or dash follows the number.
	closed bool
	rest   string
}

func parseLabel(text string) label {
	match := labelPattern.FindStringSubmatch(text[:min(len(text), 64)])
	if match == nil {
		return label{}
	}
	return label{word: strings.ToLower(match[1]), id: match[2], closed: match[3] != "", rest: text[len(match[0]):]}
}

// compound reports whether the identifier names its parent too: "16.1", "A1-2".
func (l label) compound() bool { return strings.ContainsAny(l.id, ".-") }

func (l label) lettered() bool { return !l.compound() && !unicode.IsDigit(rune(l.id[0])) }

// division reports whether the word is part of the identifier, as in "Appendix 1".
func (l label) division() bool {
	return l.word != "" && l.word != "§" && l.word != "section" && l.word != "clause" && l.word != "article"
}

// opensSentence tells "2.5 Fees are due" from "2.5 million people".
func (l label) opensSentence() bool {
	for _, r := range l.rest {
		return !unicode.IsLower(r)
	}
	return true
}

// relatives returns the identifiers that would stand next to id in a numbered document.
func relatives(id string) []string {
	ids := []string{id + ".1"}
	cut := strings.LastIndexAny(id, ".-") + 1
	if cut > 0 {
		ids = append(ids, id[:cut-1])
	}
	if n, err := strconv.Atoi(id[cut:]); err == nil {
		ids = append(ids, id[:cut]+strconv.Itoa(n-1), id[:cut]+strconv.Itoa(n+1))
	}
	return ids
}

// runInTitle returns the title that opens a clause: "General Cap" in
// "General Cap. Each party...". A title is short, and its long words are capitalised.
func runInTitle(text string) string {
	const maxBytes, longestMinorWord = 100, 4
	if at := titleEnd.FindStringIndex(text[:min(len(text), maxBytes+2)]); at != nil {
		text = text[:at[0]]
	}
	if len(text) > maxBytes {
		return ""
	}
	for i, word := range strings.Fields(text) {
		if unicode.IsLower([]rune(word)[0]) && (i == 0 || len(word) > longestMinorWord) {
			return ""
		}
	}
	return text
}

// References returns the identifiers that text names: "9.4" for "see Section 9.4".
func References(text string) []string {
	var ids []string
	for _, match := range reference.FindAllStringSubmatch(text, -1) {
		ids = append(ids, match[1])
	}
	return ids
}
