package claims

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"plumbline/judging/internal/words"
)

const (
	// maxDigits keeps years and amounts from being read as source numbers.
	maxDigits = 3
	// maxSources is the most that one mark cites; a wider range is not a citation.
	maxSources = 100
	// maxMark is the longest mark, in bytes.
	maxMark = 160
)

var (
	sourceNouns = words.Set("source sources passage passages document documents doc docs excerpt excerpts context ref reference references citation")
	locators    = words.Set("p pp page pages para paragraph sec section line lines ch chapter art article clause")
	arrayNames  = words.Set("arr array args argv list lst items vec buf nums matrix row col str dict tuple foo")
)

func closerOf(opener rune) rune {
	switch opener {
	case '[':
		return ']'
	case '［':
		return '］'
	case '【':
		return '】'
	case '(':
		return ')'
	case '（':
		return '）'
	}
	return end
}

// markAt reads a bracketed citation at i. If there is none, stop is i.
func (v *view) markAt(i int) (sources []int, stop int) {
	opener, size := v.peek(i)
	if opener == '\\' && v.at(i+1) == '[' {
		if sources, stop = v.markAt(i + 1); sources == nil {
			return nil, i
		}
		return sources, stop
	}
	closer := closerOf(opener)
	if closer == end {
		return nil, i
	}
	if digit := v.at(i + size); opener == '[' && '1' <= digit && digit <= '9' && v.at(i+2) == ']' && v.at(i+3) != '(' {
		return []int{int(digit - '0')}, i + len("[1]") // by far the commonest form
	}
	start := v.skipAny(i+size, "^ ")
	if opener == '[' && v.at(start) == '[' && v.at(start+1) != '[' {
		if sources, stop = v.markAt(start); stop > start && v.at(stop) == ']' && v.at(stop+1) != '(' {
			return sources, stop + 1
		}
		return nil, i
	}
	if v.has(start, "see ") {
		start += len("see ")
	}
	// A bare number in round brackets is a list's or a contract's: "fourteen (14) days".
	if noun, _ := v.word(start); !sourceNouns[noun] && (closer == ')' || closer == '）' || !unicode.IsDigit(v.at(start))) {
		return nil, i
	}
	stop = start
	for r, width := v.peek(stop); r != closer; r, width = v.peek(stop) {
		if stop += width; r == end || isBreak(r) || r == opener || stop-i > maxMark {
			return nil, i
		}
	}
	inside := wholeView(strings.TrimSuffix(v.text[start:stop], `\`))
	stop += len(string(closer))
	if sources = inside.citedSources(); sources == nil || opener == '[' && v.isLinkTarget(stop) {
		return nil, i
	}
	return sources, stop
}

// isLinkTarget reports the "(url)" of a Markdown link.
func (v *view) isLinkTarget(i int) bool {
	if v.at(i) != '(' {
		return false
	}
	noun, stop := v.word(i + 1)
	return !sourceNouns[noun] || !isSpace(v.at(stop))
}

// pastMarks skips a run of marks, such as "[1], [2]".
func (v *view) pastMarks(i int) int {
	for next := i; ; next = v.skip(i, func(r rune) bool { return isSpace(r) || r == ',' || r == ';' }) {
		_, stop := v.markAt(next)
		if stop == next {
			return i
		}
		i = stop
	}
}

// citedSources reads all that stands between a mark's brackets: numbers, and
// perhaps a place in the source.
func (v *view) citedSources() []int {
	var sources []int
	for i := 0; ; i++ {
		more, stop := v.numbersAt(i)
		if more == nil {
			return nil
		}
		sources = append(sources, more...)
		i = v.skipAny(stop, ",; ]")
		place, _ := v.word(i)
		if v.at(i) != end && !locators[place] && !strings.ContainsRune("†§¶:", v.at(i)) {
			return nil
		}
		if i = v.skip(i, func(r rune) bool { return r != ';' }); v.at(i) == end {
			return distinct(sources)
		}
	}
}

// numbersAt reads "2", "1, 2", "1–3" or "Passages 1 and 2".
func (v *view) numbersAt(i int) (sources []int, stop int) {
	for stop = i; ; {
		first, after := v.numberAt(v.pastNoun(v.skip(i, isSpace)))
		if first == 0 {
			return sources, stop
		}
		last := first
		if dash := v.skip(after, isSpace); strings.ContainsRune("-–—‑", v.at(dash)) {
			if n, past := v.numberAt(v.skipAny(dash, "-–—‑ ")); n > first {
				last, after = n, past
			}
		}
		if len(sources)+last-first >= maxSources {
			return nil, i
		}
		for n := first; n <= last; n++ {
			sources = append(sources, n)
		}
		stop, i = after, v.skip(after, func(r rune) bool { return isSpace(r) || strings.ContainsRune(",;，、&^][", r) })
		if v.has(i, "and ") {
			i += len("and ")
		}
		if strings.TrimFunc(v.text[stop:i], isSpace) == "" {
			return sources, stop
		}
	}
}

func (v *view) pastNoun(i int) int {
	noun, stop := v.word(i)
	if !sourceNouns[noun] {
		return i
	}
	if stop = v.skip(stop, isSpace); v.has(stop, "id ") {
		stop += len("id ")
	}
	return v.skipAny(stop, ":#[ ")
}

// numberAt reads a source's number, or returns 0.
func (v *view) numberAt(i int) (n, stop int) {
	stop = v.skip(i, func(r rune) bool { return isDigit(r) || '０' <= r && r <= '９' })
	digits := strings.Map(func(r rune) rune {
		if r >= '０' {
			return r - '０' + '0'
		}
		return r
	}, v.text[i:stop])
	if digits == "" || len(digits) > maxDigits || digits[0] == '0' || unicode.IsLetter(v.at(stop)) ||
		v.at(stop) == '%' || v.at(stop) == '.' && isDigit(v.at(stop+1)) {
		return 0, i
	}
	n, _ = strconv.Atoi(digits) // at most three ASCII digits
	return n, stop
}

func distinct(sources []int) []int {
	var once []int
	for _, n := range sources {
		if !slices.Contains(once, n) {
			once = append(once, n)
		}
	}
	return once
}
