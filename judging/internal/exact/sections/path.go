package sections

import (
	"slices"
	"strconv"
	"strings"
)

// path is an identifier by level: "9.4(b)" is 9, 4, b. It is empty for no section.
type path []string

var romans = strings.Fields("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi xxii xxiii xxiv xxv xxvi xxvii xxviii xxix xxx")

// parse is small enough to inline, so most paths never reach the heap.
func parse(id string) path { return appendSteps(make(path, 0, usualLevels), id) }

const usualLevels = 3

func appendSteps(p path, id string) path {
	for rest := strings.ToLower(id); rest != ""; {
		size := 1
		for size < len(rest) && classOf(rest[size]) == classOf(rest[0]) {
			size++
		}
		step := rest[:size]
		if rest = rest[size:]; step[0] == '0' {
			if n, err := strconv.Atoi(step); err == nil {
				step = strconv.Itoa(n)
			}
		}
		if classOf(step[0]) != '.' {
			p = append(p, step)
		}
	}
	if len(p) == 2 && p[1] == "0" {
		return p[:1]
	}
	return p
}

// classOf returns one byte for all digits, one for all small letters, and a dot for the rest.
func classOf(b byte) byte {
	switch {
	case isDigit(b):
		return '0'
	case 'a' <= b && b <= 'z':
		return 'a'
	}
	return '.'
}

// within reports whether p is other, or lies inside it. Article IV is Article 4.
func (p path) within(other path) bool {
	if len(other) == 0 || len(p) < len(other) {
		return false
	}
	return (p[0] == other[0] || arabic(p[0]) == arabic(other[0])) && slices.Equal(p[1:len(other)], other[1:])
}

// under is within, but also takes "Section 3" for B.3, whose heading shows only the 3.
func (p path) under(ref path) bool {
	return p.within(ref) || len(p) > 1 && !isDigit(p[0][0]) && isDigit(ref[0][0]) && p[1:].within(ref)
}

func (p path) related(ref path) bool { return p.under(ref) || ref.within(p) }

func arabic(step string) string {
	if isDigit(step[0]) {
		return step
	}
	if i := slices.Index(romans, step); i >= 0 {
		return strconv.Itoa(i + 1)
	}
	return step
}

// between reports whether p lies in a range, its ends included.
func (p path) between(ends [2]path) bool {
	order := func(a, b string) int {
		if len(a) != len(b) {
			return len(a) - len(b)
		}
		return strings.Compare(a, b)
	}
	return len(p) > 0 && slices.CompareFunc(p, ends[0], order) >= 0 && slices.CompareFunc(p, ends[1], order) <= 0
}
