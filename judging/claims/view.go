package claims

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLookahead bounds, in bytes, how far one decision reads ahead. It keeps
// time linear when a decision is tried again after every delta.
const maxLookahead = 400

// end is what a view reads past its text or its limit.
const end rune = -1

// view reads ahead in text that may be unfinished. A decision that touched
// the unfinished end is starved: it must be thrown away and made again later.
type view struct {
	text    string
	limit   int
	final   bool
	starved bool
}

func wholeView(text string) view { return view{text: text, limit: len(text), final: true} }

func (v *view) peek(i int) (rune, int) {
	switch {
	case i >= v.limit:
		return end, 0
	case i < len(v.text) && v.text[i] < utf8.RuneSelf:
		return rune(v.text[i]), 1
	case !v.final && !utf8.FullRuneInString(v.text[min(i, len(v.text)):]):
		v.starved = true
		return end, 0
	case i >= len(v.text):
		return end, 0
	}
	return utf8.DecodeRuneInString(v.text[i:])
}

func (v *view) at(i int) rune {
	r, _ := v.peek(i)
	return r
}

// skip returns the first position from i whose rune does not match.
func (v *view) skip(i int, match func(rune) bool) int {
	for {
		r, size := v.peek(i)
		if r == end || !match(r) {
			return i
		}
		i += size
	}
}

func (v *view) skipAny(i int, set string) int {
	return v.skip(i, func(r rune) bool { return strings.ContainsRune(set, r) })
}

// has reports whether the lower-case ASCII word stands at i, in any case.
func (v *view) has(i int, word string) bool {
	for k := range len(word) {
		r := v.at(i + k)
		if 'A' <= r && r <= 'Z' {
			r += 'a' - 'A'
		}
		if r != rune(word[k]) {
			return false
		}
	}
	return true
}

// word returns the letters at i, in lower case, and where they stop.
func (v *view) word(i int) (string, int) {
	stop := v.skip(i, unicode.IsLetter)
	return strings.ToLower(v.text[i:stop]), stop
}

// pastBreak returns the position after the line break at i, or i if there is none.
func (v *view) pastBreak(i int) int {
	if v.at(i) == '\r' {
		i++
	}
	if v.at(i) == '\n' {
		i++
	}
	return i
}

func (v *view) endsLine(i int) bool {
	r := v.at(i)
	return r == end || isBreak(r)
}

func isBreak(r rune) bool { return r == '\n' || r == '\r' }
func isDigit(r rune) bool { return '0' <= r && r <= '9' }
func isWhite(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }
func isSpace(r rune) bool { return isWhite(r) && !isBreak(r) }
func isAlnum(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// lastWord returns the letters, digits and runes of also that end text: at
// most the last 40 bytes, which is more than any word we look for.
func lastWord(text, also string) string {
	text = text[max(0, len(text)-40):]
	return text[len(strings.TrimRightFunc(text, func(r rune) bool { return isAlnum(r) || strings.ContainsRune(also, r) })):]
}
