package words

import (
	"bytes"
	"html"
	"strings"
	"unicode"
)

// hidden stands in for each byte of markup, so that offsets into masked text
// are offsets into the original.
const hidden = 0

// maxMarkup bounds the search for the end of a tag or link, in bytes.
const maxMarkup = 500

var (
	inlineTags = Set("a b i u em strong span code sup sub mark small img font ins")
	blockTags  = Set("p br div li ul ol tr table thead tbody h1 h2 h3 h4 h5 h6 blockquote details summary")
	cellTags   = Set("td th")
)

// Plain returns text on one line, without emphasis, link targets or HTML tags.
func Plain(text string) string { return unmask(mask(text)) }

func unmask(masked string) string {
	if tidy(masked) {
		return masked
	}
	text := html.UnescapeString(strings.ReplaceAll(masked, "\x00", ""))
	return strings.Join(strings.Fields(strings.ToValidUTF8(text, " ")), " ")
}

// tidy reports whether text is ASCII words with single spaces between them, and no entity.
func tidy(text string) bool {
	last := byte(' ')
	for _, c := range []byte(text) {
		if c < ' ' || c > unicode.MaxASCII || c == '&' || c == ' ' && last == ' ' {
			return false
		}
		last = c
	}
	return last != ' '
}

// mask hides inline markup, and characters that take no space.
func mask(text string) string {
	if isASCII(text) && !strings.ContainsAny(text, "\r]<\\`*_") {
		return text
	}
	out := []byte(invisible.Replace(text))
	bracket := -1
	for at := 0; at < len(out); at++ {
		switch out[at] {
		case '[':
			bracket = at
		case ']':
			if end := linkEnd(out, at); end > 0 && bracket >= 0 {
				out[bracket] = hidden
				clear(out[at:end])
			}
			bracket = -1
		case '<':
			maskTag(out[at:min(at+maxMarkup, len(out))])
		case '\\':
			if at+1 < len(out) && bytes.IndexByte([]byte("*_[]().$#-"), out[at+1]) >= 0 {
				out[at] = hidden
				at++
			}
		case '`':
			out[at] = hidden
		case '*', '_':
			if isEmphasis(text, at) {
				out[at] = hidden
			}
		}
	}
	return string(out)
}

var invisible = strings.NewReplacer("\uFEFF", "\x00\x00\x00", "\u200B", "\x00\x00\x00", "\u00AD", "\x00\x00",
	"\u00A0", " \x00", "\u202F", " \x00\x00", "\r\n", "\x00\n", "\r", "\n")

func linkEnd(text []byte, bracket int) int {
	target := text[bracket+1 : min(bracket+maxMarkup, len(text))]
	if len(target) == 0 || target[0] != '(' {
		return 0
	}
	if end := bytes.IndexAny(target, ")\n"); end > 0 && target[end] == ')' {
		return bracket + end + 2
	}
	return 0
}

func maskTag(text []byte) {
	end := bytes.IndexByte(text, '>')
	if end < 0 {
		return
	}
	name := bytes.TrimPrefix(text[1:end], []byte("/"))
	if cut := bytes.IndexAny(name, " /\n"); cut >= 0 {
		name = name[:cut]
	}
	switch tag := string(name); {
	case inlineTags[tag] || strings.HasPrefix(tag, "!--"):
		clear(text[:end+1])
	case cellTags[tag] || tag == "br":
		clear(text[:end+1])
		text[end] = ' '
	case blockTags[tag]:
		clear(text[:end+1])
		text[end] = '\n'
	}
}

// isEmphasis tells a Markdown mark from a bullet, "2*3" and "snake_case".
func isEmphasis(text string, at int) bool {
	before, after := ' ', ' '
	if at > 0 {
		before = rune(text[at-1])
	}
	if at+1 < len(text) {
		after = rune(text[at+1])
	}
	alphanumeric := func(r rune) bool { return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	blank := func(r rune) bool { return r <= ' ' }
	return (!blank(before) || !blank(after)) && (!alphanumeric(before) || !alphanumeric(after))
}
