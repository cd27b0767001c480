package figures

import (
	"strconv"
	"strings"

	"plumbline/ground"
)

// Find returns the whole numbers of text, in order.
func Find(text string) (found []Figure) {
	at := 0
	for word := range strings.SplitSeq(text, " ") {
		if n, err := strconv.Atoi(word); err == nil {
			found = append(found, Figure{Span: ground.Span{Start: at, End: at + len(word)}, Text: word, Value: float64(n)})
		}
		at += len(word) + 1
	}
	return found
}
