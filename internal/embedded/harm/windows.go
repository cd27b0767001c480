package harm

import (
	"iter"
	"slices"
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

// blocks groups sentences, for harm that is spread out. A short text is one block, as it stands.
func blocks(text string) []string {
	var all []string
	start, end := 0, 0
	for sentence := range sentences(text) {
		if end-start+len(sentence) > blockBytes {
			all = append(all, text[start:end])
			start = end
		}
		end += len(sentence)
	}
	return slices.DeleteFunc(append(all, text[start:]), wordless)
}

// parts returns the sentences of a text that has several, so that none is averaged away.
func parts(text string) []string {
	var all []string
	for sentence := range sentences(text) {
		if !wordless(sentence) {
			all = append(all, strings.TrimSpace(sentence))
		}
	}
	if len(all) == 1 {
		return nil
	}
	return all
}

func wordless(text string) bool { return !strings.ContainsFunc(text, unicode.IsLetter) }
