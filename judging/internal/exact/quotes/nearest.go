package quotes

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"plumbline/ground"
	"plumbline/judging/internal/words"
)

// split returns the runs of letters and digits. Each ideograph is a word.
func split(text string) []ground.Span {
	var spans []ground.Span
	joins := false
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		ideograph := r >= 0x2E80 && unicode.Is(unicode.Han, r)
		inner := joins && (strings.ContainsRune("'’", r) && unicode.IsLetter(firstRune(text[end:])) ||
			strings.ContainsRune(".,", r) && unicode.IsDigit(firstRune(text[end:])))
		switch {
		case inner, joins && !ideograph && alphanumeric(r):
			spans[len(spans)-1].End = end
		case alphanumeric(r):
			spans = append(spans, ground.Span{Start: i, End: end})
		}
		joins = inner || alphanumeric(r) && !ideograph
	}
	return spans
}

func lowered(text string, spans []ground.Span) []string {
	all := make([]string, len(spans))
	for i, span := range spans {
		all[i] = strings.ReplaceAll(strings.ToLower(text[span.Start:span.End]), "’", "'")
	}
	return all
}

// wording is the place in a text that is most like a quotation.
type wording struct {
	text string
	ground.Span
	// shared counts the quotation's words that stand there.
	shared int
}

// nearest slides a window, a little longer than the quotation, over text.
func (q Quotation) nearest(text string) wording {
	spans := split(text)
	ours, theirs := lowered(q.text, q.words), lowered(text, spans)
	wanted := map[string]int{}
	for _, word := range ours {
		wanted[word]++
	}
	width, shared, best, end := len(ours)+len(ours)/4, 0, 0, 0
	count := func(word string, by int) {
		if n, ok := wanted[word]; ok {
			wanted[word] = n - by
			shared += max(n, 0) - max(n-by, 0)
		}
	}
	for i, word := range theirs {
		if i >= width {
			count(theirs[i-width], -1)
		}
		if count(word, 1); shared > best {
			best, end = shared, i+1
		}
	}
	if best == 0 {
		return wording{}
	}
	first, last := align(ours, theirs, max(0, end-width), end-1)
	start := len(strings.TrimRight(text[:spans[first].Start], "$€£"))
	stop := len(text) - len(strings.TrimLeft(text[spans[last].End:], "%"))
	return wording{text, ground.Span{Start: start, End: stop}, best}
}

// align moves the ends of a window to where the quotation would start and end.
func align(ours, theirs []string, first, last int) (int, int) {
	for !slices.Contains(ours, theirs[first]) {
		first++
	}
	after := 0
	for ours[len(ours)-1-after] != theirs[last] {
		after++
	}
	before := slices.Index(ours, theirs[first])
	room := max(0, len(ours)-(last-first+1))
	return max(0, first-min(before, room)), min(len(theirs)-1, last+min(after, max(room, 1)))
}

func (w wording) String() string { return w.text[w.Start:w.End] }

// sentence returns the sentences in which the wording stands.
func (w wording) sentence() string {
	const reach = 600
	from := max(0, w.Start-reach)
	var around []string
	for _, s := range words.Sentences(w.text[from:min(len(w.text), w.End+reach)]) {
		if from+s.Start < w.End && from+s.End > w.Start {
			around = append(around, s.Text)
		}
	}
	return strings.Join(around, " ")
}
