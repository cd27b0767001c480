package pdf

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	digits     = regexp.MustCompile(`\d+`)
	pageNumber = regexp.MustCompile(`(?i)^[-–— ]*(?:page )?(\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?[-–— ]*$`)
)

// marginRows is the most rows that a header or footer has.
const marginRows = 6

// sighting is a text at a height. A number in it that follows the page's is kept as the difference.
type sighting struct {
	text   string
	height int
}

func sightings(r row, page int) []sighting {
	l := r.line()
	height := int(math.Round(l.y / 4))
	all := []sighting{{l.text, height}}
	numbers := digits.FindAllStringIndex(l.text, 8)
	for _, at := range numbers {
		// "Article 2" on page 2 is a heading, not a count of pages.
		if n, err := strconv.Atoi(l.text[at[0]:at[1]]); err == nil && (!marker.MatchString(l.text+" ") || at[0] != numbers[0][0]) {
			all = append(all, sighting{l.text[:at[0]] + "\x00" + strconv.Itoa(n-page) + l.text[at[1]:], height})
		}
	}
	// A header that names its chapter changes, but the page's number stays at one end of it.
	if cells := strings.Split(l.text, "\t"); len(cells) == 2 {
		for _, cell := range cells {
			if n, err := strconv.Atoi(cell); err == nil {
				all = append(all, sighting{"\x00" + strconv.Itoa(n-page), height})
			}
		}
	}
	return all
}

// dropFurniture removes running headers and footers, page numbers and watermarks.
func dropFurniture(pages []page) {
	seen := map[sighting]int{}
	for i, p := range pages {
		top := min(marginRows, len(p.rows))
		for _, r := range slices.Concat(p.rows[:top], p.rows[max(top, len(p.rows)-marginRows):], p.asides) {
			for _, s := range sightings(r, i) {
				seen[s]++
			}
		}
	}
	for i := range pages {
		repeats := func(r row) bool {
			return slices.ContainsFunc(sightings(r, i), func(s sighting) bool {
				return seen[s]+seen[sighting{s.text, s.height - 1}]+seen[sighting{s.text, s.height + 1}] >= min(3, max(2, len(pages)-1))
			})
		}
		p := &pages[i]
		p.asides = slices.DeleteFunc(p.asides, repeats)
		for range 2 {
			p.rows = p.rows[margin(p.rows, i+1, repeats):]
			slices.Reverse(p.rows)
		}
	}
}

// margin counts the rows at the start that are furniture, which white space sets off from the body.
func margin(rows []row, page int, repeats func(row) bool) int {
	n := 0
	for i, r := range rows[:min(marginRows, len(rows))] {
		l := r.line()
		if !repeats(r) && !isPageNumber(l.text, page) {
			break
		}
		if i+1 == len(rows) || math.Abs(rows[i+1].line().y-l.y) > 1.6*l.size {
			n = i + 1
		}
	}
	if n == len(rows) && n > 1 && !slices.ContainsFunc(rows, func(r row) bool { return isPageNumber(r.line().text, page) }) {
		return 0 // a page that repeats as a whole is content
	}
	return n
}

func isPageNumber(text string, page int) bool {
	match := pageNumber.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	n, err := strconv.Atoi(match[1])
	return err != nil || n <= page || strings.Contains(strings.ToLower(text), "page")
}
