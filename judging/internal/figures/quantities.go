package figures

import (
	"math"
	"strings"

	"plumbline/judging/internal/words"
)

// amount is a figure being read.
type amount struct {
	Figure
	scale float64 // the "million" of "5 million", or 1
	next  int
}

// quantities reads a number with its unit, or a range of two.
func (s *scanner) quantities(i int) int {
	a, ok := s.amount(i)
	if !ok {
		return i
	}
	if s.isName(a.Figure, i, a.next) {
		return s.endOfName(a.next - 1)
	}
	if second := s.connector(i, a.next); second > 0 {
		if b, ok := s.amount(second); ok && !s.isName(b.Figure, second, b.next) && s.share(&a, &b, i, second) {
			return s.addRange(s.settle(a, i), s.settle(b, second), i, a.next, second, b.next)
		}
	}
	if s.word(a.next) == "or" { // "two or three days" share a unit, and are no range
		if b, ok := s.amount(a.next + 1); ok && a.unit == nil && a.Value < b.Value && !s.isYear(a.Figure, i, a.next) {
			a.unit, a.Noun = b.unit, b.Noun
		}
	}
	if s.isIdiom(a.Figure, i, a.next) {
		return a.next
	}
	a = s.withRemainder(a, i)
	return s.add(s.settle(a, i), i, a.next)
}

// amount reads a sign, currency, number, scale and unit, of which only the number must be there.
func (s *scanner) amount(i int) (a amount, ok bool) {
	at := i
	if s.is(i, '-') && s.at(i+1).gap == glued && !s.is(i+1, letters) {
		at++
	}
	negative := at > i
	currency, at := s.currencyAt(at)
	if currency != nil && s.linked(at, '-') {
		at, negative = at+1, true
	}
	if s.is(at, letters) && currency == nil {
		a.Figure, a.next = s.spelled(at)
	} else {
		a.Figure, a.next = s.numeral(at)
	}
	if a.next == at {
		return a, false
	}
	if negative {
		a.Value, a.other = -a.Value, -a.other
	}
	a.unit, a.scale = currency, 1
	if a.step > 1 && s.is(at, letters) {
		a.scale = a.step
	}
	if !a.Ordinal {
		s.readScale(&a)
		s.readRepeat(&a)
		s.readUnit(&a)
	}
	if a.unit == nil {
		a.Noun = s.noun(a.next)
	}
	return a, true
}

// letterScales are joined to their number. Without a currency, "5m" is a length.
var letterScales = map[string]float64{"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}

func (s *scanner) readScale(a *amount) {
	at := s.over(a.next, '-')
	scale := scales.Get(s.word(at))
	if scale == 0 && s.joined(a.next, letters) {
		if letter := s.raw(at); a.unit != nil || letter == "k" && s.raw(at-1) != "401" || letter == "K" || letter == "M" || letter == "B" {
			scale = letterScales[s.word(at)]
		}
	}
	if scale > 0 {
		a.Figure, a.scale, a.next = a.times(scale), scale, at+1
		a.fraction = false
	}
}

// readRepeat steps over the brackets of "fourteen (14)" and "ten percent (10%)".
func (s *scanner) readRepeat(a *amount) {
	if !s.is(a.next, '(') {
		return
	}
	currency, at := s.currencyAt(a.next + 1)
	again, end := s.numeral(at)
	if end == at {
		again, end = s.cardinal(at)
	}
	if found := s.unitAt(end); a.unit != nil && found.unit != nil && found.unit.name == a.unit.name {
		end = found.next
	}
	if end > at && s.is(end, ')') && again.Value == a.Value && (currency == nil || a.unit != nil && currency.system == a.unit.system) {
		a.next = end + 1
	}
}

func (s *scanner) readUnit(a *amount) {
	at := a.next
	if a.fraction && s.word(at) == "of" && (s.word(at+1) == "a" || s.word(at+1) == "an") {
		at += 2
	}
	if s.is(at, ')') && s.is(at-2, '(') { // "fourteen (15) days"
		at++
	}
	found := s.unitAt(at)
	switch {
	case found.unit == nil, a.unit != nil && (found.unit.kind != Money || found.unit == cent):
		return
	case s.raw(at) == "s" && math.Mod(a.Value, 10) == 0 && (a.Value >= 1000 || determiners.Get(s.word(at-2))): // the 1990s
		return
	case found.unit == cent || found.unit == penny:
		a.Figure = a.times(0.01)
	case a.unit != nil && len(a.unit.or) == 0: // a code settles which dollar is meant, but cannot overrule "€"
		found.unit = a.unit
	}
	a.unit, a.next, a.fraction = found.unit, found.next, false
	if part, next := s.andAPart(a.next); next > a.next && s.unitAt(next).unit == nil {
		a.Value, a.next = a.Value+part, next
	}
	s.readRepeat(a)
}

// withRemainder adds the smaller part of "1 hour 30 minutes" or "5 dollars and 20 cents".
func (s *scanner) withRemainder(a amount, first int) amount {
	at := a.next
	if s.word(at) == "and" {
		at++
	}
	if a.unit == nil || a.unit.kind == Percent || s.at(at).gap == newLine || s.is(at, '-') || s.word(first-1) == "between" {
		return a
	}
	b, ok := s.amount(at)
	if !ok || b.unit == nil || b.unit.system != a.unit.system && (b.unit != cent || a.unit.kind != Money) {
		return a
	}
	// "30 days and 2 hours" could be two periods, but "1 year and 18 months" must be.
	ratio := b.unit.factor / a.unit.factor
	if part := b.Value * ratio; part < 1 && (ratio < 1 && (at == a.next || a.unit.kind == Duration) || b.unit == cent || b.unit == penny) {
		a.Value, a.step, a.next = a.Value+part, b.step*ratio, b.next
	}
	return a
}

// share gives each end of a range what only the other states, and reports whether they are one.
func (s *scanner) share(a, b *amount, first, second int) bool {
	if s.isYear(a.Figure, first, a.next) && b.Value < a.Value {
		end := a.Value - math.Mod(a.Value, 100) + b.Value
		if b.unit != nil || !s.joined(a.next, '-') || s.integer(second, 2, 2) < 0 || end <= a.Value {
			return false
		}
		b.Figure = Figure{Kind: Date, Value: end * yearPlace} // 2019–20
		return true
	}
	if a.Ordinal != b.Ordinal || a.unit != nil && b.unit != nil && a.unit.kind != b.unit.kind ||
		a.unit != nil && b.unit == nil && (a.unit.kind != Money || b.Noun != "" && !s.joined(a.next, '-') || s.isYear(b.Figure, second, b.next) && b.Value > 10*a.Value) {
		return false
	}
	if a.scale == 1 && a.Value < b.Value/b.scale && (a.unit == nil || a.unit.kind == Money) {
		a.Figure = a.times(b.scale)
	}
	switch {
	case a.unit == nil && (b.unit == cent || b.unit == penny):
		a.Figure = a.times(0.01)
		fallthrough
	case a.unit == nil:
		a.unit, a.Noun = b.unit, b.Noun
	case b.unit == nil:
		b.unit, b.Noun = a.unit, ""
	}
	return true
}

// settle turns a number that looks like a year into a date.
func (s *scanner) settle(a amount, first int) Figure {
	if s.isYear(a.Figure, first, a.next) {
		return Figure{Kind: Date, Value: a.Value * yearPlace}
	}
	return a.Figure
}

var beforeYears = words.List("in since until during by from before after the year")

func (s *scanner) isYear(f Figure, first, next int) bool {
	if f.Kind != Number || f.unit != nil || next != first+1 || s.integer(first, 4, 4) < 1000 || f.Value > 2100 {
		return false
	}
	return beforeYears.Get(s.word(first-1)) && (f.Value >= 1900 || f.Noun == "") || f.Value >= 1800 && !isPlural(f.Noun)
}

var notNouns = words.List(`a about above after again ago all also an and another any are as at be because been before being below
	between both but by can cannot could did do does during each either else for from had has have he her here his how i if in
	into is it its less may might more most must needs new no nor not of off on once only onto or other our out over per plus
	shall she should since so such than that the their them then there these they this those through thus to too under unless
	until up upon us versus via vs was we were what when where whereas which while who whose will with within without would yet you your`)

// noun returns what the number before i counts: the first plural among the next
// three words, or else the next word.
func (s *scanner) noun(i int) (first string) {
	if word := s.word(i); word == "new" || word == "other" || fillers.Get(word) {
		i++
	}
	for range 3 {
		i = s.over(i, '-')
		word := s.word(i)
		if !s.is(i, letters) || s.at(i).gap == newLine || notNouns.Get(word) || cardinals.Get(word) > 0 || len(word) < 2 {
			break
		}
		if isPlural(word) {
			return word
		}
		if first == "" {
			first = word
		}
		i++
	}
	return first
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") ||
		word == "people" || word == "children" || word == "men" || word == "women" || word == "staff"
}
