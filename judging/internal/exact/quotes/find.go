// Package quotes checks that what a claim gives as a quotation stands in the
// sources that it cites. It is safe for concurrent use, and takes time linear
// in the sources.
package quotes

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"plumbline/ground"
)

// closers holds the marks that can close each opening mark.
var closers = map[rune]string{
	'"': `"”`, '“': `”"`, '„': `“”"`, '«': "»", '「': "」", '\'': `'’`, '‘': `’'`,
}

// maxQuotations bounds the opening marks that are tried in one claim.
const maxQuotations = 64

// Find returns the text between each outermost pair of quotation marks, the
// marks left out. Apostrophes, inch marks and marks within code open nothing.
func Find(claim string) []ground.Span {
	var found []ground.Span
	for at, tried := 0, 0; at < len(claim) && tried < maxQuotations; {
		if c := claim[at]; c-'a' < 26 || c == ' ' {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(claim[at:])
		start := at + size
		if r == '`' {
			start += strings.IndexByte(claim[start:], '`') + 1
		} else if (r >= utf8.RuneSelf || r == '"' || r == '\'') && closers[r] != "" && opens(claim[:at], r, claim[start:]) {
			tried++
			if end, next := closing(claim, start, r); end > start {
				found = append(found, ground.Span{Start: start, End: end})
				start = next
			}
		}
		at = start
	}
	return found
}

func opens(before string, mark rune, after string) bool {
	if mark == '«' || mark == '「' {
		return true
	}
	last, next := lastRune(before), firstRune(after)
	if alphanumeric(last) || unicode.IsSpace(next) && mark != '“' || strings.ContainsRune(".!?)]=%", last) {
		return false
	}
	if !single(mark) {
		return true
	}
	word := after[:len(after)-len(strings.TrimLeftFunc(after, alphanumeric))]
	year := unicode.IsDigit(next) && len(strings.TrimSuffix(word, "s")) == 2
	return !year && !elisions[strings.ToLower(word)]
}

var elisions = map[string]bool{"n": true, "s": true, "em": true, "til": true, "tis": true, "twas": true, "cause": true}

// closing returns where the quotation that starts at start ends, and where its
// closing mark does; zeros if it is never closed.
func closing(claim string, start int, opener rune) (end, next int) {
	depth := 0
	for i, r := range claim[start:] {
		at := start + i
		after := at + utf8.RuneLen(r)
		inner := r == opener || r == '“' && opener == '"' || r == '"' && opener == '“'
		if !inner && !strings.ContainsRune(closers[opener], r) {
			continue
		}
		last, following := lastRune(claim[:at]), firstRune(claim[after:])
		switch {
		case inner && (r == '“' && opener != '„' || r == '«' || (at == start || last == '(' || unicode.IsSpace(last)) && alphanumeric(following)):
			depth++
		case !strings.ContainsRune(closers[opener], r), single(r) && alphanumeric(following):
		case depth > 0:
			depth--
		default:
			return at, after
		}
	}
	return 0, 0
}

func single(mark rune) bool { return mark == '\'' || mark == '‘' || mark == '’' }

func alphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// firstRune and lastRune read the edge of a text as a space.
func firstRune(text string) rune {
	if text == "" {
		return ' '
	}
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	if text == "" {
		return ' '
	}
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}
