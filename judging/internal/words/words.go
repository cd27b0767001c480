// Package words reads English text the way the checks compare it: as stemmed
// words, and as sentences free of Markdown and JSON syntax. Everything here
// takes time linear in its input and is safe for concurrent use.
package words

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"

	"plumbline/ground"
)

// maxStemmed is the length in bytes past which a word is a code, not English.
const maxStemmed = 40

// Word is one word or number.
type Word struct {
	// Span is its place in the text. Both halves of "don't" share one.
	ground.Span
	// Text is lower case, without accents or possessive.
	Text string
	// Stem is equal for forms of one word, and for "5,000.00" and "5000" or "two" and "2".
	Stem    string
	Capital bool

	negation, stop bool
}

// Number reports whether the word is a figure, in digits or spelled out.
func (w Word) Number() bool { return isDigit(w.Stem[0]) }

// Negation reports whether the word negates what follows it.
func (w Word) Negation() bool { return w.negation }

// Stop reports whether the word is grammar rather than content.
func (w Word) Stop() bool { return w.stop }

// Split returns the words of text in order. "Cannot" and "can't" give "can"
// and "not"; "20kg" gives "20" and "kg"; each ideograph is a word.
func Split(text string) []Word {
	const usualBytes = 5
	return slices.AppendSeq(make([]Word, 0, len(text)/usualBytes+1), All(text))
}

// All yields the words that Split returns.
func All(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for at, end := 0, 0; at < len(text); at = end {
			switch c := text[at]; {
			case isDigit(c):
				end = numberEnd(text, at)
				if !yield(Word{Span: ground.Span{Start: at, End: end}, Text: text[at:end], Stem: value(text[at:end])}) {
					return
				}
				end += ordinalSuffix(text[end:])
				continue
			case isLetter(c):
				end = lettersEnd(text, at)
			case c < utf8.RuneSelf:
				end = at + 1
				continue
			default:
				r, size := utf8.DecodeRuneInString(text[at:])
				if end = at + size; !unicode.IsLetter(r) {
					continue
				}
				if !isIdeograph(r) {
					end = lettersEnd(text, at)
				}
			}
			for _, word := range wordsOf(text[at:end]) {
				if word.Start, word.End = at, end; !yield(word) {
					return
				}
			}
		}
	}
}

// Content returns the words that are not stop words.
func Content(all []Word) []Word {
	content := make([]Word, 0, len(all))
	for _, word := range all {
		if !word.Stop() {
			content = append(content, word)
		}
	}
	return content
}

// Stems returns the set of the words' stems.
func Stems(all []Word) map[string]bool {
	stems := make(map[string]bool, len(all))
	for _, word := range all {
		stems[word.Stem] = true
	}
	return stems
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }

func isIdeograph(r rune) bool {
	return r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

func numberEnd(text string, at int) int {
	digits := func(from int) int {
		n := 0
		for from+n < len(text) && isDigit(text[from+n]) {
			n++
		}
		return n
	}
	at += digits(at)
	for at < len(text) {
		n := digits(at + 1)
		if (text[at] != '.' || n == 0) && (text[at] != ',' || n != 3) {
			break
		}
		at += 1 + n
	}
	return at
}

func ordinalSuffix(rest string) int {
	if len(rest) >= 2 && ordinals[rest[:2]] && lettersEnd(rest, 0) == 2 {
		return 2
	}
	return 0
}

// value drops the separators and zeros that do not change a number.
func value(number string) string {
	number = strings.ReplaceAll(number, ",", "")
	if strings.Count(number, ".") == 1 {
		number = strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
	}
	for len(number) > 1 && number[0] == '0' && number[1] != '.' {
		number = number[1:]
	}
	return number
}

func lettersEnd(text string, at int) int {
	for {
		for at < len(text) && isLetter(text[at]) {
			at++
		}
		if at == len(text) || text[at] < utf8.RuneSelf && text[at] != '\'' {
			break
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == '\'' || r == '’' {
			r, _ = utf8.DecodeRuneInString(text[at+size:])
		}
		if isIdeograph(r) || !unicode.IsLetter(r) && !unicode.IsMark(r) {
			break
		}
		at += size
	}
	return at
}

func fold(word string) string {
	if isASCII(word) {
		return strings.ToLower(word)
	}
	folded := strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case 0x300 <= r && r <= 0x36F:
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(word))
	if folded == "" {
		return word
	}
	return folded
}

func isASCII(text string) bool {
	for _, c := range []byte(text) {
		if c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// expand undoes contractions, keeping only the parts that carry meaning.
func expand(word string) []string {
	if verb, ok := irregularNegatives[word]; ok {
		return []string{verb, "not"}
	}
	if verb, ok := strings.CutSuffix(word, "n't"); ok && verb != "" {
		return []string{verb, "not"}
	}
	if base, ending, ok := strings.Cut(word, "'"); ok && base != "" && clitics[ending] {
		return []string{base}
	}
	return []string{word}
}

func stem(word string) string {
	if same, ok := irregularStems[word]; ok {
		return same
	}
	if len(word) <= 2 || len(word) > maxStemmed || stopWords[word] {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	if env.Current() == "" {
		return word
	}
	return env.Current()
}
