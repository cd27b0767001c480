package figures

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token's class is one of these, or else the sign that it is.
const (
	edge    rune = -iota // before the first token, or after the last
	digits               // a run of 0 to 9
	letters              // a run of letters
)

// gap is the widest space before a token.
type gap uint8

const (
	glued gap = iota
	thin      // a no-break or thin space
	spaced
	newLine
)

type token struct {
	start, end int
	class      rune
	gap        gap
	// lower is set if the token is known to be its own lower case.
	lower bool
}

// tokenize drops spaces, Markdown emphasis, invisible characters, URLs, and
// HTML tags that have attributes.
func tokenize(tokens []token, text string) []token {
	tokens = slices.Grow(tokens, len(text)/4)
	before := newLine
	for at := 0; at < len(text); {
		class, end, lower := letters, at+1, true
		switch c := text[at]; {
		case c == ' ':
			at, before = end, max(before, spaced)
			continue
		case isLetter(c):
			for end = at; end < len(text) && text[end]-'a' < 26; {
				end++
			}
			if end < len(text) && text[end] >= 'A' {
				end, lower = endOfWord(text, end), false
			}
		case isDigit(c):
			for class = digits; end < len(text) && isDigit(text[end]); {
				end++
			}
		default:
			var space gap
			if class, end, space = readOther(text, at); class == edge {
				at, before = end, max(before, space)
				continue
			}
			lower = c < utf8.RuneSelf
		}
		tokens = append(tokens, token{at, end, class, before, lower})
		at, before = end, glued
	}
	return tokens
}

// readOther reads what is not an ASCII letter, digit or space. What is to be
// dropped has the class edge.
func readOther(text string, at int) (class rune, end int, space gap) {
	r, size := utf8.DecodeRuneInString(text[at:])
	end = at + size
	switch r {
	case '\n', '\r', '\u2028', '\u2029':
		return edge, end, newLine
	case '\u00a0', '\u2007', '\u2009', '\u202f':
		return edge, end, thin
	case '*', '`', '\u00ad', '\u200b', '\u200c', '\u200d', '\u2060', '\ufeff':
		return edge, end, glued
	case '_':
		if at == 0 || end == len(text) || !isAlphanumeric(text[at-1]) || !isAlphanumeric(text[end]) {
			return edge, end, glued
		}
	case '\\':
		if end < len(text) && strings.IndexByte("nrt", text[end]) >= 0 {
			return edge, end + 1, newLine
		}
		return edge, end, glued
	case ':':
		if strings.HasPrefix(text[end:], "//") {
			if n := strings.IndexAny(text[end:], " \t\r\n\")>"); n >= 0 {
				return edge, end + n, spaced
			}
			return edge, len(text), spaced
		}
	case '<':
		if n := strings.IndexAny(text[end:], "<>\n"); n > 0 && text[end+n] == '>' && isLetter(text[end]) && strings.Contains(text[end:end+n], `="`) {
			return edge, end + n + 1, glued
		}
	case '‐', '‑', '‒', '–', '−':
		r = '-'
	case '’':
		r = '\''
	case '⁄':
		r = '/'
	case 'º':
		r = '°'
	}
	switch {
	case unicode.IsSpace(r):
		return edge, end, spaced
	case unicode.IsLetter(r):
		return letters, endOfWord(text, end), glued
	}
	return r, end, glued
}

func endOfWord(text string, at int) int {
	for at < len(text) {
		if isLetter(text[at]) {
			at++
			continue
		}
		if text[at] < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if !unicode.IsLetter(r) {
			break
		}
		at += size
	}
	return at
}

func isLetter(c byte) bool       { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool        { return c-'0' < 10 }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }

// scanner reads figures from tokens. Its methods take the index of a token,
// which may be out of range; those that read return the index of the next one.
type scanner struct {
	text    string
	tokens  []token
	found   []Figure
	lastEnd int // the token after the last figure
	listEnd int // the token that closes the JSON array being read
}

var beyond = token{gap: newLine, lower: true}

// at returns a token that must not be changed.
func (s *scanner) at(i int) *token {
	if uint(i) >= uint(len(s.tokens)) {
		return &beyond
	}
	return &s.tokens[i]
}

func (s *scanner) raw(i int) string {
	t := s.at(i)
	return s.text[t.start:t.end]
}

// word returns the token in lower case.
func (s *scanner) word(i int) string {
	t := s.at(i)
	if t.lower {
		return s.text[t.start:t.end]
	}
	return strings.ToLower(s.text[t.start:t.end])
}

func (s *scanner) is(i int, class rune) bool { return s.at(i).class == class }

// joined reports whether the token is of the class, with no space before it.
func (s *scanner) joined(i int, class rune) bool { return s.is(i, class) && s.at(i).gap == glued }

// linked reports whether the sign and then digits stand at i, with no spaces.
func (s *scanner) linked(i int, sign rune) bool { return s.joined(i, sign) && s.joined(i+1, digits) }

func (s *scanner) capital(i int) bool { return s.is(i, letters) && s.raw(i)[0]-'A' < 26 }

// over steps over a sign that is joined to the token before it.
func (s *scanner) over(i int, sign rune) int {
	if s.joined(i, sign) {
		return i + 1
	}
	return i
}

// integer returns the value of a token of shortest to longest digits, or -1.
func (s *scanner) integer(i, shortest, longest int) (n int) {
	text := s.raw(i)
	if !s.is(i, digits) || len(text) < shortest || len(text) > longest {
		return -1
	}
	for _, c := range []byte(text) {
		n = n*10 + int(c-'0')
	}
	return n
}
