package pdf

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	bullet   = regexp.MustCompile(`^(?:[•◦▪■●○‣\x{F000}-\x{F0FF}] ?|[-–*] )`)
	marker   = regexp.MustCompile(`^(?:[-–*•◦▪■●○‣\x{F000}-\x{F0FF}]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,5})[.)]|\d{1,3}(?:\.\d{1,3})+\.?|(?:§|(?i:section|article|clause|chapter|part|schedule|appendix|annex|exhibit)) ?\d[\d.]*:?) `)
	citing   = regexp.MustCompile(`(?i)(?:\b(?:section|clause|article|paragraph)s?|§)$`)
	finished = regexp.MustCompile(`(?:[.:;!?。]["”’)]?|; (?:and|or))$`)
)

// style is what is usual in a document: the size of its type, and the distance between its lines in ems.
type style struct{ size, leading float64 }

func styleOf(lines []line) style {
	sizes, leadings := map[float64]int{}, map[float64]int{}
	for i, l := range lines {
		sizes[math.Round(l.size*2)/2] += len(l.text)
		if i > 0 && !l.top && !finished.MatchString(lines[i-1].text) && sameSize(l, lines[i-1]) && lines[i-1].wrapsBefore(l) {
			leadings[math.Round((l.y-lines[i-1].y)/l.size*20)/20] += len(lines[i-1].text)
		}
	}
	return style{commonest(sizes), cmp.Or(commonest(leadings), 1.2)}
}

func commonest(counts map[float64]int) (best float64) {
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		if counts[value] > counts[best] {
			best = value
		}
	}
	return best
}

func sameSize(a, b line) bool { return math.Abs(a.size-b.size) < 0.08*a.size }

func (l line) allBold() bool { return l.strong == len(l.text) }

// wrapsBefore reports whether next's first word could not have stood on l.
func (l line) wrapsBefore(next line) bool { return l.right+next.lead+2*l.size > l.edge }

func startsLower(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(r)
}

// parts reports whether a paragraph ends between two lines.
func (s style) parts(above, l line) bool {
	ended := finished.MatchString(above.text)
	switch {
	case above.tabular || l.tabular:
		return true
	case !sameSize(above, l) && (ended || !above.wrapsBefore(l) || above.allBold() || math.Abs(above.size-l.size) > 0.15*above.size):
		return true // a slight change within a sentence is only another typeface
	case !l.top && (l.y-above.y)/l.size > s.leading+0.25:
		return true
	case marker.MatchString(l.text) || bullet.MatchString(l.text):
		return ended || opensItem(above, l)
	case startsLower(l.text) && !ended:
		return false
	case !above.wrapsBefore(l):
		return !above.allBold() || !l.allBold() || ended || l.size < 1.05*s.size
	case l.top:
		return ended || above.allBold() != l.allBold()
	}
	return above.allBold() && l.strong == 0 && len(above.text) < 60 ||
		ended && l.left > above.left+l.size*0.8 && !marker.MatchString(above.text)
}

// opensItem tells a mark that opens an item from one that wrapping left at the
// start of a line, as in "see Section / 4.2. The...".
func opensItem(above, l line) bool {
	const shortLine = 50
	isSymbol := bullet.MatchString(l.text) && !strings.HasPrefix(l.text, "–") && l.text[0] != '-'
	if isSymbol || !above.wrapsBefore(l) || l.strong > 0 && !above.allBold() {
		return true
	}
	if citing.MatchString(above.text) {
		return false
	}
	outdented := l.left < above.left-l.size/2 && l.text[0] != '('
	sibling := marker.MatchString(above.text) && math.Abs(l.left-above.left) < 1 && len(above.text) < shortLine
	return !l.top && (outdented || sibling)
}

// next takes one paragraph from lines. Footnotes that interrupt it are put after it.
func (s style) next(lines []line) (paragraph, rest []line) {
	const maxNoteLines = 60
	n := 1
	for ; n < len(lines); n++ {
		above, end := lines[n-1], n
		if !s.parts(above, lines[n]) {
			continue
		}
		for end < len(lines) && end-n < maxNoteLines && !lines[end].top && lines[end].size < 0.92*above.size {
			end++
		}
		if end == n || end == len(lines) || !lines[end].top || s.parts(above, lines[end]) {
			break
		}
		stop := end + 1
		for stop < len(lines) && !s.parts(lines[stop-1], lines[stop]) {
			stop++
		}
		copy(lines[n:], slices.Concat(lines[end:stop], lines[n:end]))
		n += stop - end
		break
	}
	return lines[:n], lines[n:]
}

func paragraphs(lines []line) []Paragraph {
	s, words := styleOf(lines), vocabularyOf(lines)
	var all []Paragraph
	var ranks []float64
	for len(lines) > 0 {
		var own []line
		own, lines = s.next(lines)
		p := words.join(own)
		if mark := bullet.FindString(p.Text); mark != "" {
			p.Text, p.Strong, p.Bullet = p.Text[len(mark):], max(0, p.Strong-len(mark)), true
		}
		if p.Text != "" {
			all, ranks = append(all, p), append(ranks, s.prominence(p, own[0]))
		}
	}
	levels := slices.Compact(slices.Sorted(slices.Values(ranks)))
	for i, rank := range ranks {
		if at, _ := slices.BinarySearch(levels, rank); rank > 0 {
			all[i].Heading = min(6, len(levels)-at)
		}
	}
	return all
}

// prominence orders headings by their type. It is zero for any other paragraph.
func (s style) prominence(p Paragraph, first line) float64 {
	const maxHeading, maxBoldHeading = 200, 80
	switch {
	case p.Bullet || first.tabular || len(p.Text) > maxHeading || startsLower(p.Text) || !strings.ContainsFunc(p.Text, unicode.IsLetter):
		return 0
	case (first.size >= 1.15*s.size || first.size >= 1.05*s.size && first.allBold()) && (len(p.Text) <= maxBoldHeading || !finished.MatchString(p.Text)):
		return math.Round(first.size)
	case p.Strong == len(p.Text) && len(p.Text) <= maxBoldHeading && first.size > 0.95*s.size && !finished.MatchString(p.Text):
		// "2.1 Fees" lies under "2 Payment", though their type is the same.
		number, _, _ := strings.Cut(p.Text, " ")
		if !unicode.IsDigit(rune(number[0])) {
			return 0.9
		}
		return 0.8 / float64(1+strings.Count(strings.TrimSuffix(number, "."), "."))
	}
	return 0
}
