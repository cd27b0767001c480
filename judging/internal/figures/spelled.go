package figures

import (
	"strings"

	"plumbline/judging/internal/words"
)

var (
	cardinals = counting(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
		fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety`)
	ordinals = counting(`zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
		thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth
		fiftieth sixtieth seventieth eightieth ninetieth`)
	scales = words.NewTable(map[string]float64{
		"dozen": 12, "hundred": 100, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "mn": 1e6, "mln": 1e6,
		"crore": 1e7, "billion": 1e9, "bn": 1e9, "trillion": 1e12, "tn": 1e12,
	})
	parts = map[string]float64{"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}

	determiners = words.List("the a an this that these those no any each every which its their his her your our my another")
	// beforePeriods tell "within a week" from the rate in "$5 a week".
	beforePeriods = words.List("within for after than about around roughly nearly almost in to take takes took last lasts least most over under")
)

// counting numbers words from 0 to 20, and then by tens.
func counting(names string) *words.Table[float64] {
	values := map[string]float64{}
	for i, word := range strings.Fields(names) {
		values[word] = float64(max(i, (i-18)*10))
	}
	return words.NewTable(values)
}

// spelled reads a number in words. It returns i if there is none.
func (s *scanner) spelled(i int) (Figure, int) {
	switch s.word(i) {
	case "half":
		return s.half(i)
	case "a", "an":
		return s.article(i)
	}
	f, next := s.cardinal(i)
	if next == i || f.Ordinal {
		return f, next
	}
	return s.withFraction(f, next)
}

func (s *scanner) half(i int) (Figure, int) {
	f := Figure{Value: 0.5, step: 0.1, fraction: true}
	switch after := s.word(i + 1); {
	case ordinals.Get(s.word(i-1)) > 0 || s.word(i-1) == "other":
	case after == "a" || after == "an":
		return f, i + 2
	case after == "of" || after == "the" || s.unitAt(i+1).unit != nil:
		return f, i + 1
	}
	return Figure{}, i
}

// article reads the "a" of "a hundred", "a third of" and "within a week".
func (s *scanner) article(i int) (Figure, int) {
	one, after := Figure{Value: 1, step: 1}, s.word(i+1)
	switch {
	case scales.Get(after) > 0:
		return s.cardinal(i)
	case parts[after] > 0 && s.word(i+2) == "of":
		return s.withFraction(one, i+1)
	case len(after) > 2 && after != "second" && beforePeriods.Get(s.word(i-1)):
		if u := s.unitAt(i + 1).unit; u != nil && u.kind == Duration {
			return one, i + 1
		}
	}
	return Figure{}, i
}

// withFraction reads what follows the "two" of "two thirds" or "two and a half".
func (s *scanner) withFraction(f Figure, i int) (Figure, int) {
	if part, next := s.andAPart(i); next > i {
		return Figure{Value: f.Value + part, step: 0.1}, next
	}
	at := s.over(i, '-')
	name, plural := strings.CutSuffix(s.word(at), "s")
	if below := parts[name]; f.Value < below && plural == (f.Value > 1) && !strings.HasPrefix(s.word(s.over(at+1, '-')), "part") {
		return Figure{Value: f.Value / below, step: 0.1, fraction: true}, at + 1
	}
	return f, i
}

func (s *scanner) andAPart(i int) (float64, int) {
	if s.word(i) == "and" && s.word(i+1) == "a" && (s.word(i+2) == "half" || s.word(i+2) == "quarter") {
		return 1 / parts[s.word(i+2)], i + 3
	}
	return 0, i
}

// cardinal reads "two thousand three hundred and five", and "twenty-first".
func (s *scanner) cardinal(i int) (Figure, int) {
	var total float64
	group, next, ordinal := s.belowHundred(i)
	if s.word(i) == "a" {
		group, next = 1, i+1
	}
	step, ceiling := 1.0, 1e15
	for next > i && !ordinal {
		at := s.over(next, '-')
		scale := scales.Get(s.word(at))
		if scale == 0 || scale >= ceiling || scale <= 100 && group >= 100 || group == 0 {
			break
		}
		group, step, next = group*scale, scale, at+1
		if scale > 100 {
			total, group, ceiling = total+group, 0, scale
		}
		if at = next; s.word(at) == "and" && s.word(i-1) != "between" {
			at++
		}
		if rest, end, last := s.belowHundred(at); end > at && scales.Get(s.word(end)) < ceiling && s.word(end) != "second" {
			group, step, next, ordinal = group+rest, 1, end, last
		}
	}
	return Figure{Value: total + group, step: step, Ordinal: ordinal}, next
}

func (s *scanner) belowHundred(i int) (value float64, next int, ordinal bool) {
	word := s.word(i)
	value, ok := cardinals.Lookup(word)
	if !ok {
		if value = ordinals.Get(word); value > 0 {
			return value, i + 1, true
		}
		return 0, i, false
	}
	if at := s.over(i+1, '-'); value >= 20 {
		if ones := cardinals.Get(s.word(at)); ones > 0 && ones < 10 {
			return value + ones, at + 1, false
		}
		// "A thirty-second delay" is a period.
		if ones := ordinals.Get(s.word(at)); ones > 0 && ones < 10 && (ones != 2 || s.word(i-1) == "the") {
			return value + ones, at + 1, true
		}
	}
	return value, i + 1, false
}

// isIdiom reports whether a lone word with no unit counts nothing: "no one",
// "one of", "one-time", "First,", "third party".
func (s *scanner) isIdiom(f Figure, first, next int) bool {
	if next != first+1 || f.unit != nil || !s.is(first, letters) {
		return false
	}
	before := s.word(first - 1)
	if f.Ordinal {
		return !determiners.Get(before) || before == "a" || f.Noun == "" && f.Value < 3 ||
			s.joined(next, '-') || strings.HasPrefix(f.Noun, "part") || f.Noun == "half"
	}
	return f.Value == 1 && (f.Noun == "" || determiners.Get(before) || s.joined(next, '-') || s.capital(first) && strings.HasSuffix(f.Noun, "s"))
}
