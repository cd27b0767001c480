package figures

import (
	"strings"
	"time"

	"plumbline/judging/internal/words"
)

// The places of the year and the month in a date's value.
const (
	yearPlace  = 10000
	monthPlace = 100
)

var months = func() *words.Table[int] {
	numbers := map[string]int{"sept": int(time.September)}
	for m := time.January; m <= time.December; m++ {
		name := strings.ToLower(m.String())
		numbers[name], numbers[name[:3]] = int(m), int(m)
	}
	return words.NewTable(numbers)
}()

var beforeMonths = words.List("in since until during by from before after of through early late every each next last")

func date(year, month, day int) Figure {
	return Figure{Kind: Date, Value: float64(year*yearPlace + month*monthPlace + day)}
}

func dateParts(value float64) [3]int {
	n := int(value)
	return [3]int{n / yearPlace, n % yearPlace / monthPlace, n % monthPlace}
}

// compareDates reports whether two dates give any part in common, and agree in all that they do.
func compareDates(a, b float64) (shared, agree bool) {
	others := dateParts(b)
	for i, part := range dateParts(a) {
		if part != 0 && others[i] != 0 {
			if shared = true; part != others[i] {
				return true, false
			}
		}
	}
	return shared, true
}

// dates reads a date, or a range whose ends share a month or a year.
func (s *scanner) dates(i int) int {
	if s.is(i, digits) && !s.mayBeDate(i) {
		return i
	}
	if f, next := s.numericDate(i); next > i {
		return s.add(f, i, next)
	}
	from, middle := s.namedDate(i)
	if middle == i {
		// "3–5 March"
		day, end := s.day(i)
		if second := s.connector(i, end); end > i && second > 0 && s.month(second) == 0 {
			if to, next := s.namedDate(second); next > second && day < dateParts(to.Value)[2] {
				p := dateParts(to.Value)
				return s.addRange(date(p[0], p[1], day), to, i, end, second, next)
			}
		}
		return i
	}
	p := dateParts(from.Value)
	if second := s.connector(i, middle); second > 0 && p[0] == 0 {
		if to, next := s.namedDate(second); next > second {
			if q := dateParts(to.Value); q[1] >= p[1] {
				from = date(q[0], p[1], p[2])
			}
			return s.addRange(from, to, i, middle, second, next)
		}
		// "March 3–5, 2026"
		if day, end := s.day(second); end > second && p[2] > 0 && day > p[2] && s.unitAt(end).unit == nil {
			year, next := s.year(end)
			return s.addRange(date(year, p[1], p[2]), date(year, p[1], day), i, middle, second, next)
		}
	}
	return s.add(from, i, middle)
}

// mayBeDate rules out most digits: a date has a joined sign after them, or a month soon after.
func (s *scanner) mayBeDate(i int) bool {
	const reach = 12 // the tokens of "twenty-first of" and a range's other end
	for at := i + 1; at <= i+reach; at++ {
		if s.is(at, letters) && months.MayHave(s.raw(at)) {
			return true
		}
	}
	return s.at(i+1).gap == glued && s.joined(i+2, digits)
}

// numericDate reads 2026-03-03, 3.3.2026, 01/02/24 and 03/2026.
func (s *scanner) numericDate(i int) (Figure, int) {
	sign := s.at(i + 1).class
	if !s.is(i, digits) || sign != '-' && sign != '/' && sign != '.' || !s.linked(i+1, sign) || s.labelled(i) {
		return Figure{}, i
	}
	first, second := s.integer(i, 1, 2), s.integer(i+2, 1, 2)
	if !s.linked(i+3, sign) {
		if year := s.integer(i+2, 4, 4); sign == '/' && isDate(first, 1) && year >= 1900 && year <= 2100 {
			return date(year, first, 0), i + 3
		}
		if year := s.integer(i, 4, 4); sign == '-' && year >= 1900 && year <= 2100 && s.integer(i+2, 2, 2) <= year%100 && isDate(s.integer(i+2, 2, 2), 1) {
			return date(year, second, 0), i + 3
		}
		return Figure{}, i
	}
	if year, day := s.integer(i, 4, 4), s.integer(i+4, 1, 2); year >= 1000 && isDate(second, day) {
		return date(year, second, day), i + 5
	}
	year := s.integer(i+4, 4, 4)
	if short := s.integer(i+4, 2, 2); short >= 0 && sign == '/' {
		year = 1969 + (short+31)%100 // as package time does
	}
	switch {
	case year < 1000 || s.linked(i+5, sign):
	case isDate(first, second):
		f := date(year, first, second)
		if isDate(second, first) {
			f.other = date(year, second, first).Value
		}
		return f, i + 5
	case isDate(second, first):
		return date(year, second, first), i + 5
	}
	return Figure{}, i
}

func isDate(month, day int) bool { return month >= 1 && month <= 12 && day >= 1 && day <= 31 }

// namedDate reads "3rd of March 2026", "March 3, 2026", "March 2026" and "in March".
func (s *scanner) namedDate(i int) (Figure, int) {
	if day, at := s.day(i); at > i {
		if at = s.over(at, '-'); s.word(at) == "of" {
			at++
		}
		if month := s.month(at); month > 0 && s.at(at).gap != newLine {
			year, next := s.year(at + 1)
			return date(year, month, day), next
		}
	}
	month := s.month(i)
	if month == 0 {
		return Figure{}, i
	}
	at := i + 1
	if len(s.raw(i)) <= 4 && month != int(time.May) {
		at = s.over(at, '.')
	}
	if s.word(at) == "the" {
		at++
	}
	if day, end := s.day(at); end > at && s.at(at).gap != newLine && s.unitAt(end).unit == nil {
		year, next := s.year(end)
		return date(year, month, day), next
	}
	if year, next := s.year(i + 1); year > 0 || beforeMonths.Get(s.word(i-1)) && !s.capital(i+1) {
		return date(year, month, 0), next
	}
	return Figure{}, i
}

// month returns the number of the month at i, or 0. "may" and "march" are verbs.
func (s *scanner) month(i int) int {
	if !s.is(i, letters) {
		return 0
	}
	word := s.word(i)
	if !s.capital(i) && (len(word) == 3 || word == "march") {
		return 0
	}
	return months.Get(word)
}

func (s *scanner) day(i int) (day, next int) {
	if s.is(i, letters) {
		if value, next, ordinal := s.belowHundred(i); ordinal && value <= 31 {
			return int(value), next
		}
		return 0, i
	}
	if day = s.integer(i, 1, 2); !isDate(1, day) || s.linked(i+1, ':') {
		return 0, i
	}
	f, next := s.numeral(i)
	if s.linked(i+1, ',') && s.integer(i+2, 4, 4) > 0 || f.Value == float64(day) && f.step == 1 {
		return day, next
	}
	return 0, i
}

// year reads the year that may end a date.
func (s *scanner) year(i int) (year, next int) {
	at := i
	if len(s.raw(i-1)) == 3 && s.is(i-1, letters) {
		at = s.over(at, '.')
	}
	if at = s.over(s.over(at, ','), '-'); s.word(at) == "of" {
		at++
	}
	if year = s.integer(at, 4, 4); year < 1000 || year > 2200 || s.unitAt(at+1).unit != nil {
		return 0, i
	}
	return year, at + 1
}
