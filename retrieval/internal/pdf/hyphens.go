package pdf

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// compounding lists English words that keep a hyphen after them.
var compounding = strings.Fields("non self third well cross half full long short high low then all one two three")

// vocabulary holds a document's words in lower case, and its pairs of words that a hyphen joins.
type vocabulary map[string]bool

func outsideWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }

func vocabularyOf(lines []line) vocabulary {
	v := vocabulary{}
	broken := false
	for _, l := range lines {
		words := strings.FieldsFunc(strings.ToLower(l.text), outsideWord)
		for i, w := range words {
			if i == 0 && broken || strings.HasSuffix(w, "-") {
				continue
			}
			parts := strings.Split(w, "-")
			for j, part := range parts {
				v[part] = true
				if j > 0 {
					v[parts[j-1]+"-"+part] = true
				}
			}
		}
		broken = strings.HasSuffix(l.text, "-")
	}
	return v
}

// splitsWord reports whether the hyphen between two lines is only the typesetter's.
// The document's own spelling elsewhere decides, where there is one.
func (v vocabulary) splitsWord(above, below string) bool {
	head := above[len(strings.TrimRightFunc(above, unicode.IsLetter)):]
	tail := below[:len(below)-len(strings.TrimLeftFunc(below, unicode.IsLetter))]
	inCompound := strings.HasSuffix(strings.TrimSuffix(above, head), "-") || strings.HasPrefix(below[len(tail):], "-")
	sameCase := startsLower(tail) == (head != strings.ToUpper(head))
	head, tail = strings.ToLower(head), strings.ToLower(tail)
	switch {
	case len(head) < 2 || tail == "" || v[head+"-"+tail]:
		return false
	case v[head+tail]:
		return true
	}
	return sameCase && !inCompound && !slices.Contains(compounding, head) && (!v[head] || !v[tail])
}

func (v vocabulary) join(lines []line) Paragraph {
	p := Paragraph{Page: lines[0].page, Indent: lines[0].indent}
	var text []byte
	bold := true
	for i, l := range lines {
		if i > 0 {
			above, hyphenated := strings.CutSuffix(lines[i-1].text, "-")
			last, _ := utf8.DecodeLastRuneInString(above)
			first, _, _ := strings.Cut(l.text, " ")
			switch {
			case unicode.In(last, unicode.Han, unicode.Hiragana, unicode.Katakana):
			case !hyphenated || last == ' ' || first == "and" || first == "or": // "pre- and post-sale"
				text = append(text, ' ')
			case v.splitsWord(above, l.text):
				text = bytes.TrimSuffix(text, []byte("-"))
			}
		}
		if bold && l.strong > 0 {
			p.Strong = len(text) + l.strong
		}
		bold = bold && l.allBold()
		text = append(text, l.text...)
	}
	p.Text, p.Strong = string(text), min(p.Strong, len(text))
	return p
}
