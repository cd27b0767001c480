package cut

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longWord is the number of bytes after which a run without spaces counts as
// another word. It gives a size to Chinese and Japanese, and to encoded data.
const longWord = 16

var abbreviation = regexp.MustCompile(`^\(?(?:\pL|(?:\pL\.)+\pL|[\d.]{1,6}|(?i:mr|mrs|ms|dr|prof|inc|ltd|co|corp|no|nos|sec|art|fig|vs|st|al|cf))\.$`)

// word is a range of bytes.
type word struct{ start, end int }

func eachWord(text string, yield func(word)) {
	start := -1
	for i, r := range text {
		space := unicode.IsSpace(r)
		if start >= 0 && (space || i-start >= longWord && r >= 0x2E80 || i-start >= 4*longWord) {
			yield(word{start, i})
			start = -1
		}
		if start < 0 && !space {
			start = i
		}
		if r == '。' {
			yield(word{start, i + utf8.RuneLen(r)})
			start = -1
		}
	}
	if start >= 0 {
		yield(word{start, len(text)})
	}
}

func words(text string) []word {
	var all []word
	eachWord(text, func(w word) { all = append(all, w) })
	return all
}

func size(text string) int {
	n := 0
	eachWord(text, func(word) { n++ })
	return n
}

// The places to cut, from worst to best.
const (
	insideComment = iota
	betweenWords
	afterComma
	afterClause
	afterSentence
)

// seam rates the gap between two words.
func seam(text string, before, after word) int {
	left := strings.TrimRight(text[before.start:before.end], `"'”’)`)
	last, _ := utf8.DecodeLastRuneInString(left)
	next, _ := utf8.DecodeRuneInString(text[after.start:])
	switch {
	case strings.ContainsRune(".!?。", last) && !unicode.IsLower(next) && !abbreviation.MatchString(left):
		return afterSentence
	case last == ';' || strings.Contains(text[before.end:after.start], "\n"):
		return afterClause
	case last == ',':
		return afterComma
	}
	return betweenWords
}

// split cuts text into parts of at most limit words, at the best seams near even shares.
func split(text string, limit int) []string {
	var parts []string
	all := words(text)
	for len(all) > limit {
		target := evenShare(len(all), limit)
		best, bestScore := limit, -limit
		commented := false
		for n := 1; n <= limit; n++ {
			w := text[all[n-1].start:all[n-1].end]
			commented = (commented || strings.Contains(w, "<!--")) && !strings.Contains(w, "-->")
			quality := insideComment
			if !commented {
				quality = seam(text, all[n-1], all[n])
			}
			score := quality*2*limit - max(n-target, target-n)
			if min(n, len(all)-n) >= minSize/2 && score > bestScore {
				best, bestScore = n, score
			}
		}
		parts = append(parts, text[all[0].start:all[best-1].end])
		all = all[best:]
	}
	if len(all) > 0 {
		parts = append(parts, text[all[0].start:])
	}
	return parts
}

func lastSentence(text string) string {
	all := words(text)
	for i := len(all) - 1; i > 0; i-- {
		if seam(text, all[i-1], all[i]) == afterSentence {
			return text[all[i].start:]
		}
	}
	return text
}

// tail returns the last limit words of text, and marks the cut.
func tail(text string, limit int) string {
	if all := words(text); len(all) > limit {
		return "… " + text[all[len(all)-limit+1].start:]
	}
	return text
}
