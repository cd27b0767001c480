package quotes

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"plumbline/ground"
	"plumbline/judging/internal/words"
	"plumbline/judging/internal/words/pattern"
)

var (
	escape = pattern.MustCompile(`\\+[nrt]|(?:\\u[0-9a-fA-F]{4})+`)
	// omission matches an ellipsis or a bracketed alteration.
	omission  = pattern.MustCompile(`\(?\.(?: ?\.){2,}\)?|\[[^\[\]]*\]`)
	footnote  = pattern.MustCompile(`\[\d{1,3}\]`)
	blockMark = strings.NewReplacer("\n> >", "\n", "\n>", "\n", "\n+ ", "\n", "~~", "")
)

// ignored are quotation marks, and what Markdown and JSON add to a text.
const ignored = "\"'‘’‚‛“”„‟«»‹›「」′″*_`\\#|•"

// plain returns text as a reader sees it, on one line.
func plain(text string) string {
	text = escape.ReplaceAllStringFunc(text, func(code string) string {
		decoded := " "
		if code[1] == 'u' {
			_ = json.Unmarshal([]byte(`"`+code+`"`), &decoded) // the pattern admits only valid escapes
		}
		return decoded
	})
	return norm.NFKC.String(footnote.ReplaceAllString(words.Plain(blockMark.Replace(text)), ""))
}

// folded is a text with the key by which it is compared.
type folded struct {
	text string
	// key is text in lower case, without space, quotation marks or dashes.
	key string
	// at maps each byte of key to its character in text.
	at []int32
}

func fold(text string) folded {
	key, at := make([]byte, 0, len(text)), make([]int32, 0, len(text))
	for i, r := range text {
		if !alphanumeric(r) {
			if unicode.Is(unicode.Pd, r) || r == '−' {
				minus := !alphanumeric(lastRune(text[:i])) && unicode.IsDigit(firstRune(text[i+utf8.RuneLen(r):]))
				if r = '-'; !minus {
					continue
				}
			}
			if unicode.IsSpace(r) || strings.ContainsRune(ignored, r) {
				continue
			}
		}
		for key = utf8.AppendRune(key, unicode.ToLower(r)); len(at) < len(key); {
			at = append(at, int32(i))
		}
	}
	return folded{text, string(key), at}
}

// piece is a run of a quotation between omissions.
type piece struct {
	folded
	// openStart and openEnd are set where a bracket cuts a word: "[t]he".
	openStart, openEnd bool
}

// Quotation is a quoted text, ready to be looked for.
type Quotation struct {
	text   string
	words  []ground.Span
	pieces []piece
}

func parse(quoted string) Quotation {
	q := Quotation{text: plain(footnote.ReplaceAllString(quoted, "[ ]"))}
	q.words = split(omission.ReplaceAllStringFunc(q.text, func(gap string) string { return strings.Repeat(" ", len(gap)) }))
	from := 0
	for _, gap := range append(omission.FindAllStringIndex(q.text, -1), []int{len(q.text), len(q.text)}) {
		run := q.text[from:gap[0]]
		p := piece{
			folded:    fold(strings.TrimRight(strings.TrimLeft(run, ",;:. "), ",;:.!?。 "+ignored)),
			openStart: lastRune(q.text[:from]) == ']' && alphanumeric(firstRune(run)),
			openEnd:   firstRune(q.text[gap[0]:]) == '[' && alphanumeric(lastRune(run)),
		}
		if p.key != "" {
			q.pieces = append(q.pieces, p)
		}
		from = gap[1]
	}
	return q
}

// In reports whether text holds the quotation.
func (q Quotation) In(text string) bool { return q.standsIn(fold(plain(text))) }

func (q Quotation) standsIn(source folded) bool {
	at := 0
	for _, p := range q.pieces {
		if at = p.endIn(source, at, len(q.words) > shortWords); at < 0 {
			return false
		}
	}
	return true
}

// endIn returns where in the source's key the piece next ends, or -1.
func (p piece) endIn(source folded, from int, cased bool) int {
	for {
		i := strings.Index(source.key[from:], p.key)
		if i < 0 {
			return -1
		}
		first, end := from+i, from+i+len(p.key)
		last := int(source.at[end-1])
		_, size := utf8.DecodeRuneInString(source.text[last:])
		if (p.openStart || boundary(source.text, int(source.at[first]))) &&
			(p.openEnd || boundary(source.text, last+size)) && (!cased || p.sameCase(source, first)) {
			return end
		}
		from = first + 1
	}
}

// boundary reports whether at lies outside any word or number, such as "5,000".
func boundary(text string, at int) bool {
	before, after := lastRune(text[:at]), firstRune(text[at:])
	switch {
	case unicode.IsDigit(before) && (after == ',' || after == '.'):
		return !unicode.IsDigit(firstRune(text[at+1:]))
	case unicode.IsDigit(after) && (before == ',' || before == '.'):
		return !unicode.IsDigit(lastRune(text[:at-1]))
	case unicode.IsDigit(before):
		return !unicode.IsDigit(after)
	}
	// Extracted text runs words together at a capital or a footnote's number.
	return !hasCase(before) || !hasCase(after) || unicode.IsLower(before) && unicode.IsUpper(after)
}

func hasCase(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) }

// sameCase compares all but the first letter. Whole words in capitals are emphasis.
func (p piece) sameCase(source folded, first int) bool {
	opening := strings.IndexFunc(p.key, unicode.IsLetter)
	for i := range p.key {
		ours, theirs := int(p.at[i]), int(source.at[first+i])
		a, b := firstRune(p.text[ours:]), firstRune(source.text[theirs:])
		if i > opening && unicode.IsUpper(a) != unicode.IsUpper(b) && !inCapitals(p.text, ours) && !inCapitals(source.text, theirs) {
			return false
		}
	}
	return true
}

// inCapitals reports whether the letter at this place is one of several capitals.
func inCapitals(text string, at int) bool {
	r, size := utf8.DecodeRuneInString(text[at:])
	next := firstRune(text[at+size:])
	return unicode.IsUpper(r) && (unicode.IsUpper(lastRune(text[:at])) || !unicode.IsLower(next))
}
