package prompted

import (
	"iter"
	"slices"
	"strings"
)

// The labels that templates put before a colon at the start of a line.
var (
	questionLabels = []string{"query", "question", "user query", "user question", "the original query is as follows", "the original question is as follows"}
	contextLabels  = []string{"context", "new context"}
	answerLabels   = []string{"answer", "helpful answer", "new answer", "refined answer"}
	draftLabels    = []string{"original answer", "existing answer"}
)

// longestLabel bounds the search for a label's colon.
const longestLabel = 40

// lines yields each line's offset and its text, line break included.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		offset := 0
		for line := range strings.Lines(text) {
			if !yield(offset, line) {
				return
			}
			offset += len(line)
		}
	}
}

// labelEnd returns the offset after a line's label, or zero if it has none of those given.
func labelEnd(line string, labels []string) int {
	name, _, ok := strings.Cut(line[:min(len(line), longestLabel)], ":")
	if !ok || !slices.Contains(labels, strings.ToLower(strings.TrimLeft(name, "# \t"))) {
		return 0
	}
	return len(name) + 1
}

// A label is the span of one in a text. The zero value means that there is none.
type label struct{ start, end int }

func (l label) found() bool { return l.end > 0 }

func findLabel(text string, labels []string) (first, last label) {
	for offset, line := range lines(text) {
		if end := labelEnd(line, labels); end > 0 {
			last = label{offset, offset + end}
			if !first.found() {
				first = last
			}
		}
	}
	return first, last
}

// cutLast splits trimmed text at the last separator. Without one, all of it is last.
func cutLast(text, separator string) (rest, last string) {
	text = strings.TrimSpace(text)
	i := strings.LastIndex(text, separator)
	return text[:max(i, 0)], strings.TrimSpace(text[max(i, 0):])
}

// withoutCue drops the empty "Answer:" that ends a template.
func withoutCue(text string) string {
	rest, line := cutLast(text, "\n")
	if labelEnd(line, answerLabels) == len(line) {
		text = rest
	}
	return strings.TrimSpace(text)
}

func isFence(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 3 && strings.Trim(line, "-") == ""
}

func mentions(text string, words ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func mentionsContext(text string) bool {
	return mentions(text, "context", "sources", "documents", "passages", "excerpts", "search results")
}

// showsExample reports whether text ends by announcing an example.
func showsExample(text string) bool {
	_, line := cutLast(text, "\n")
	line = strings.ToLower(strings.Trim(line, "#*:,(` "))
	return slices.ContainsFunc([]string{"example", "examples", "e.g.", "example format"}, func(end string) bool {
		return strings.HasSuffix(line, end)
	})
}
