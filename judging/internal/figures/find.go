package figures

import (
	"iter"
	"strings"
	"sync"

	"plumbline/ground"
	"plumbline/judging/internal/words"
)

// Find returns the figures of text, in order and without overlap. List
// numbering, citation markers, names, section identifiers, versions and the
// pronoun "one" are not figures. It takes linear time.
func Find(text string) []Figure {
	spare := spareTokens.Get().(*[usualTokens]token)
	defer spareTokens.Put(spare)
	s := scanner{text: text, tokens: tokenize(spare[:0], text), lastEnd: -1}
	for i := 0; i < len(s.tokens); {
		if s.mayOpen(i) {
			i = s.read(i)
		} else {
			i++
		}
	}
	return s.found
}

// These are enough for most sentences.
const usualTokens, usualFigures = 256, 2

var spareTokens = sync.Pool{New: func() any { return new([usualTokens]token) }}

// openers are the words that a figure can begin with.
var openers = func() *words.Table[bool] {
	all := words.Set("a an half noon midday midnight")
	for _, table := range []iter.Seq[string]{cardinals.Keys, ordinals.Keys, months.Keys, prefixes.Keys} {
		for word := range table {
			if word = strings.TrimSuffix(word, "$"); word != "" {
				all[word] = true
			}
		}
	}
	return words.NewTable(all)
}()

func (s *scanner) mayOpen(i int) bool {
	switch t := &s.tokens[i]; t.class {
	case letters:
		if s.text[t.start:t.end] == "a" { // common, and seldom a figure
			_, next := s.article(i)
			return next > i
		}
		return openers.MayHave(s.text[t.start:t.end]) && openers.Get(s.word(i))
	case ',':
		return false
	case '.', '-':
		return t.gap != glued || s.is(i-1, ':') || s.is(i-1, '(') || i < s.listEnd
	}
	return true
}

// read takes the figures that begin at i, if any do, and always advances.
func (s *scanner) read(i int) int {
	if next := s.skipMarker(i); next > i {
		return next
	}
	if !s.inName(i) {
		if next := s.dates(i); next > i {
			return next
		}
		if next := s.times(i); next > i {
			return next
		}
		if next := s.quantities(i); next > i {
			return next
		}
	}
	if s.is(i, digits) {
		return s.endOfName(i)
	}
	return i + 1
}

var approximators = words.List("about around roughly approximately approx nearly almost circa some estimated ~ ≈ ∼")

// add records f as the tokens from first up to next, and returns next.
func (s *scanner) add(f Figure, first, next int) int {
	f.Span = ground.Span{Start: s.at(first).start, End: s.at(next - 1).end}
	f.Text = s.text[f.Start:f.End]
	if f.unit != nil {
		f.Kind, f.Unit = f.unit.kind, f.unit.name
	}
	before := s.word(first - 1)
	f.Approximate = approximators.Get(before) || before == "." && s.word(first-2) == "approx" ||
		before == "to" && s.word(first-2) == "close" || s.word(next) == "or" && s.word(next+1) == "so" ||
		f.Bound == To && s.found[len(s.found)-1].Approximate
	if s.found == nil {
		s.found = make([]Figure, 0, usualFigures)
	}
	s.found, s.lastEnd = append(s.found, f), next
	return next
}

// addRange records two figures, the second of which begins at second.
func (s *scanner) addRange(from, to Figure, first, middle, second, next int) int {
	from.Bound, to.Bound = From, To
	s.add(from, first, middle)
	return s.add(to, second, next)
}

// connector returns where the second end of a range begins, or 0, if the first
// end is the tokens from first up to i.
func (s *scanner) connector(first, i int) int {
	if s.at(i).gap == newLine {
		return 0
	}
	switch word := s.word(i); {
	case s.is(i, '-') && s.word(i+1) == "to": // "5- to 10-day", "5-to-10"
		return s.over(i+2, '-')
	case s.is(i, '-'), word == "to", word == "through", word == "until", word == "till",
		word == "and" && strings.EqualFold(s.raw(first-1), "between"):
		return i + 1
	}
	return 0
}
