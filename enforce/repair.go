package enforce

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"plumbline/ground"
)

// shortForm is an abbreviation whose dot also ends the sentence.
var shortForm = regexp.MustCompile(`(?:^|[ (])(?:(?:\pL\.)+\pL|Ph\.D|etc|Inc|Ltd|Co|Corp|Jr|Sr|al)$`)

// withMark returns a sentence that cites source n.
func withMark(sentence string, block ground.Block, n int) string {
	mark := "[" + strconv.Itoa(n) + "]"
	end := len(sentence)
	if block == ground.InTableRow && strings.HasSuffix(sentence, "|") && !strings.HasSuffix(sentence, `\|`) {
		end = len(strings.TrimRightFunc(sentence[:end-1], unicode.IsSpace))
	}
	words := strings.TrimRight(sentence[:end], ".!?:;,。！？：।؟")
	switch stop := sentence[len(words):end]; {
	case block == ground.InQuote, strings.HasPrefix(stop, ".."), stop == "." && shortForm.MatchString(words):
		words = sentence[:end] // the stop belongs to the quotation or the word
	case strings.ContainsAny(stop, "。！？："):
		return words + mark + sentence[len(words):]
	}
	rest := sentence[len(words):]
	if strings.HasPrefix(rest, "|") && strings.HasPrefix(sentence, "| ") {
		rest = " " + rest
	}
	return strings.TrimRightFunc(words, unicode.IsSpace) + " " + mark + rest
}

// repair makes a claim's verdict that of its suggestion.
func repair(claim *ground.Claim) {
	written := *claim.Suggestion
	written.Removed = false
	claim.Citations = append(claim.Citations, written)
	claim.Repaired, claim.Verdict, claim.Support = true, ground.Supported, written.Support
}
