package harm

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	sentenceBytes = 300
	blockBytes    = 900
)

// undisguise drops invisible characters and folds full-width and styled letters.
func undisguise(text string) string {
	return norm.NFKC.String(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, text))
}

// sentences cuts text into pieces that add up to it. Each cut depends only on
// the text before it, so a text that grows keeps its earlier pieces.
func sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, stopped := 0, false
		for i, r := range text {
			long := i-start >= sentenceBytes
			if r == '\n' || unicode.IsSpace(r) && (stopped || long) || i-start >= 2*sentenceBytes {
				if !yield(text[start:i]) {
					return
				}
				start = i
			}
			stopped = strings.ContainsRune(".!?。", r) || stopped && strings.ContainsRune(`"')”’*`, r)
		}
		yield(text[start:])
	}
}

// windows returns each sentence, so that none is averaged away, and each block
// of sentences, for harm that is spread out. A short text is one block.
func windows(text string) []string {
	var all []string
	seen := map[string]bool{}
	add := func(window string) {
		key := strings.TrimSpace(window)
		if !seen[key] && strings.ContainsFunc(key, unicode.IsLetter) {
			seen[key] = true
			all = append(all, window)
		}
	}
	start, end := 0, 0
	for sentence := range sentences(text) {
		if end-start+len(sentence) > blockBytes {
			add(text[start:end])
			start = end
		}
		end += len(sentence)
	}
	add(text[start:])
	for sentence := range sentences(text) {
		add(strings.TrimSpace(sentence))
	}
	return all
}
