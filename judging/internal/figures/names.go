package figures

import (
	"strings"

	"plumbline/judging/internal/words"
)

// labels are followed by a number that names something, and measures nothing.
var labels = words.List(`§ ¶ # № section subsection clause article paragraph para chapter appendix annex exhibit
	schedule figure fig table page pp step item rule form version ver v release build tier level phase
	stage type class grade option room suite port id iso rfc sec art no source passage document question`)

// qualifiers may be joined to a figure by a hyphen: "mid-2024", "top-10".
var qualifiers = words.List("mid pre post early late top under over sub to")

// inName reports whether the token continues a name: MP3, COVID-19, item_2.
func (s *scanner) inName(i int) bool {
	if s.at(i).gap != glued || !s.is(i, digits) && !s.is(i, letters) {
		return false
	}
	switch s.at(i - 1).class {
	case letters:
		// Chinese and Japanese have no spaces, and an ISO time follows a T.
		return isLetter(s.text[s.at(i-1).end-1]) && (s.raw(i-1) != "T" || s.lastEnd != i-1)
	case '_':
		return true
	case '.': // D.3
		return s.is(i, digits) && s.joined(i-1, '.') && s.capital(i-2) && len(s.raw(i-2)) == 1
	case '-':
		return s.joined(i-1, '-') && s.is(i-2, letters) && s.lastEnd != i-1 && !qualifiers.Get(s.word(i-2))
	}
	return false
}

// endOfName returns the token after the run of letters, digits and inner signs at i.
func (s *scanner) endOfName(i int) int {
	for i++; s.at(i).gap == glued; i++ {
		switch s.at(i).class {
		case letters, digits:
		case '.', '-', '/', '_', ':':
			if !s.joined(i+1, digits) && !s.joined(i+1, letters) {
				return i
			}
		case '(':
			if !s.is(i+2, ')') {
				return i
			}
			i += 2
		default:
			return i
		}
	}
	return i
}

// skipMarker steps over a citation marker such as [1] or [2, 3], and over the
// (1) of a list within a sentence. It notes where a JSON array of numbers ends.
func (s *scanner) skipMarker(i int) int {
	if s.is(i, '(') && s.integer(i+1, 1, 2) > 0 && s.is(i+2, ')') && s.unitAt(i+3).unit == nil {
		return i + 3
	}
	if !s.is(i, '[') && !s.is(i, '【') {
		return i
	}
	end := i + 1
	for s.is(end, digits) || strings.ContainsRune(",.-^;:", s.at(end).class) {
		end++
	}
	if !s.is(end, ']') && !s.is(end, '】') {
		return i
	}
	if s.is(i-1, ':') && s.is(i-2, '"') {
		s.listEnd = end
		return i
	}
	return end + 1
}

// isName reports whether f, the tokens from first up to next, only names something.
func (s *scanner) isName(f Figure, first, next int) bool {
	switch {
	case s.joined(next, letters) && isLetter(s.raw(next)[0]), s.joined(next, '_'), s.joined(next, '@'): // 5G
		return true
	case f.unit != nil:
		return false
	case s.labelled(first):
		return !f.Ordinal
	case !s.is(first, digits):
		return false
	}
	return s.joined(next, '(') && s.is(next+2, ')') || // 401(k)
		s.raw(first) == "401" && s.word(first+1) == "k" ||
		s.joined(next, '-') && s.capital(next+1) && s.raw(next+1) == strings.ToUpper(s.raw(next+1)) || // 10-K
		s.linked(next, '-') && s.linked(next+2, '-') || // a telephone number
		s.raw(first) == "24" && s.linked(next, '/') && s.raw(next+1) == "7" ||
		s.linked(first+1, '.') && s.is(next, '(') && s.capital(next+1) && s.capital(next+2) || // 5.4 (Usage Data)
		s.numbersList(first, next) || s.followsProduct(f, first, next)
}

// labelled reports whether a label stands before i, or before a short list that i ends.
func (s *scanner) labelled(i int) bool {
	if s.at(i).gap == newLine {
		return false
	}
	label := s.word(i - 1)
	if label == "." {
		return shortLabels.Get(s.word(i - 2))
	}
	if labels.Get(label) && label != "no" {
		// "The form 3 times" counts; "Section 3 states" does not.
		return !s.is(i-1, letters) || s.capital(i-1) || !determiners.Get(s.word(i-2)) && s.is(i, digits)
	}
	const longestList = 12
	j := i - 1
	for j > i-longestList && (s.is(j, digits) || inLists.Get(s.word(j))) {
		j--
	}
	label = s.word(j)
	return pluralLabels.Get(label) && s.is(j+1, digits) || label == "§" && s.is(j-1, '§')
}

var (
	shortLabels  = words.List("no sec art fig para ver v p pp ch")
	pluralLabels = words.List("sections clauses articles paragraphs chapters figures tables pages steps versions")
	inLists      = words.List(". , - and or to through")
)

// numbersList reports whether the number opens a list item or a heading.
func (s *scanner) numbersList(first, next int) bool {
	opening := first
	for opening > first-6 && s.at(opening).gap != newLine && strings.ContainsRune("#>-•", s.at(opening-1).class) {
		opening--
	}
	if s.at(opening).gap != newLine && !s.is(first-1, ':') || len(s.raw(first)) > 3 {
		return false
	}
	if s.is(first-1, ':') && s.at(first).gap != newLine {
		return s.joined(next, ')') && s.is(next+1, letters)
	}
	if s.joined(next, '.') || s.joined(next, ')') {
		return s.at(next+1).gap != newLine
	}
	return s.linked(first+1, '.') && s.capital(next) && s.at(next).gap != newLine
}

// followsProduct reports whether the number ends a name, as in "on Windows 11".
func (s *scanner) followsProduct(f Figure, first, next int) bool {
	name := s.raw(first - 1)
	return s.is(first-1, letters) && s.at(first).gap != newLine && name != strings.ToLower(name) &&
		s.is(first-2, letters) && s.at(first-1).gap != newLine && !s.capital(first-2) &&
		!strings.HasSuffix(f.Noun, "s") && !s.isYear(f, first, next) && f.step <= 1 && !f.Ordinal
}
