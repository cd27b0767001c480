package figures

import (
	"math"
	"strconv"
	"strings"
)

// maxDigits is as many as a float64 holds. A longer run is an identifier.
const maxDigits = 15

var vulgar = map[rune]float64{'½': 1. / 2, '⅓': 1. / 3, '⅔': 2. / 3, '¼': 1. / 4, '¾': 3. / 4, '⅛': 1. / 8}

// numeral reads a number in digits. It returns i if there is none.
func (s *scanner) numeral(i int) (Figure, int) {
	if part, next := s.slashed(i); next > i {
		return Figure{Value: part, step: 0.1, fraction: true}, next
	}
	f, next := s.decimal(i)
	if next == i {
		return f, i
	}
	if part, end := s.slashed(next); end > next && f.step == 1 && s.at(next).gap != newLine {
		return Figure{Value: f.Value + part, step: 0.1}, end
	}
	if s.joined(next, letters) {
		switch s.word(next) {
		case "st", "nd", "rd", "th":
			f.Ordinal = true
			return f, next + 1
		case "e":
			return s.exponent(f, next)
		}
	}
	return f, next
}

func (s *scanner) exponent(f Figure, i int) (Figure, int) {
	at := s.over(s.over(i+1, '-'), '+')
	power := s.integer(at, 1, 2)
	if power < 0 || !s.joined(at, digits) {
		return f, i
	}
	if s.is(i+1, '-') {
		power = -power
	}
	return f.times(math.Pow10(power)), at + 1
}

// slashed reads a proper fraction such as 3/4 or ¾.
func (s *scanner) slashed(i int) (float64, int) {
	if part, ok := vulgar[s.at(i).class]; ok {
		return part, i + 1
	}
	if s.linked(i+1, '/') && !s.linked(i+3, '/') && s.raw(i)[0] != '0' {
		if above, below := s.integer(i, 1, 2), s.integer(i+2, 1, 2); above > 0 && above < below && (below <= 10 || below == 16 || below == 32) {
			return float64(above) / float64(below), i + 3
		}
	}
	return 0, i
}

// decimal reads digits with their separators, English or European.
func (s *scanner) decimal(i int) (Figure, int) {
	if s.is(i, '.') && s.joined(i+1, digits) && !s.linked(i+2, '.') {
		return number("0", s.raw(i+1), i, i+2)
	}
	whole := s.raw(i)
	if !s.is(i, digits) || len(whole) > 2 && whole[0] == '0' {
		return Figure{}, i
	}
	next, separator := i+1, edge
	for len(s.raw(i)) <= 3 && whole != "0" && len(whole) <= maxDigits && i >= s.listEnd {
		sign, group := s.group(next)
		if group == 0 || separator != edge && sign != separator {
			break
		}
		whole, next, separator = whole+s.raw(group), group+1, sign
	}
	point := s.at(next).class
	switch {
	case point == '.' && s.linked(next, '.') && (separator == '.' || s.linked(next+2, '.')): // a version or an address
		return Figure{}, i
	case point == '.' && s.linked(next, '.'),
		point == ',' && s.linked(next, ',') && separator != ',' && i >= s.listEnd && !s.linked(next+2, ',') &&
			!s.linked(i-1, ',') && (separator != edge || len(s.raw(next+1)) <= 2 || whole == "0"):
		return number(whole, s.raw(next+1), i, next+2)
	case separator == '.' && next == i+3:
		f, end := number(s.raw(i), s.raw(i+2), i, next)
		f.other = math.Round(f.Value * 1000)
		return f, end
	}
	return number(whole, "", i, next)
}

// group finds a separator of thousands at i, and returns it and the token of its digits, or 0.
func (s *scanner) group(i int) (sign rune, at int) {
	t := s.at(i)
	switch t.class {
	case ',', '.', '\'':
		size := len(s.raw(i + 1))
		lakh := t.class == ',' && size == 2 && s.linked(i+2, ',') &&
			(len(s.raw(i+3)) == 3 || s.linked(i+4, ',') && len(s.raw(i+5)) == 3)
		if s.linked(i, t.class) && (size == 3 || lakh) {
			return t.class, i + 1
		}
	case digits:
		// A plain space also parts two numbers, so it needs some other sign.
		if len(s.raw(i)) == 3 && (t.gap == thin || t.gap == spaced && s.groupedBySpace(i)) {
			return ' ', i
		}
	}
	return edge, 0
}

func (s *scanner) groupedBySpace(i int) bool {
	after := s.unitAt(i + 1).unit
	return s.raw(i)[0] == '0' || s.raw(i+1) == "000" || s.linked(i+1, ',') || after != nil && after.kind == Money
}

// number returns next with the figure, or first if there are too many digits.
func number(whole, decimals string, first, next int) (Figure, int) {
	decimals = decimals[:min(len(decimals), 2*maxDigits)]
	if n, err := strconv.Atoi(whole); err == nil && decimals == "" && len(whole) <= maxDigits {
		return Figure{Value: float64(n), step: 1}, next
	}
	value, err := strconv.ParseFloat(strings.TrimSuffix(whole+"."+decimals, "."), 64)
	if err != nil || len(whole) > maxDigits {
		return Figure{}, first
	}
	return Figure{Value: value, step: math.Pow10(-len(decimals))}, next
}

func (a Figure) times(factor float64) Figure {
	a.Value, a.other, a.step = a.Value*factor, a.other*factor, a.step*factor
	return a
}
