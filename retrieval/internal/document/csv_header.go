package document

import (
	"slices"
	"strings"
	"unicode"
)

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// headerRow passes over titles and notes: the header is the first row that fills
// more than half as many cells as the usual row, unless a fuller row of names follows.
func headerRow(rows [][]string) int {
	const maxNotes = 10
	var counts []int
	for _, row := range rows[:min(len(rows), csvSample)] {
		counts = append(counts, filled(row))
	}
	usual := slices.Sorted(slices.Values(counts))[len(counts)*3/4]
	for i, n := range counts[:min(len(counts), maxNotes+1)] {
		corner := rows[i][0] == "" && n == usual-1
		outdone := n < usual && i+2 < len(counts) && counts[i+1] == usual &&
			!slices.ContainsFunc(rows[i+1], hasDigit) && slices.ContainsFunc(rows[i+2], hasDigit)
		if corner || 2*n > usual && !outdone {
			return i
		}
	}
	return 0
}

// addGroups adds to the header a row of names that each span several columns, if above is one.
// Such a row has gaps, where a note fills its first cells.
func addGroups(header, above []string) bool {
	if n := filled(above); n < 2 || filled(above[:n]) == n || len(above) != len(header) {
		return false
	}
	group := ""
	for i, name := range above {
		if name != "" {
			group = Name(name)
		}
		header[i] = strings.TrimSpace(group + " " + header[i])
	}
	return true
}

// addUnits adds row to the header if it holds nothing but the units of the numbers below it.
func addUnits(header, row, below []string) bool {
	const longestUnit = 12
	if row[0] != "" || len(row) > min(len(header), len(below)) {
		return false
	}
	for i, unit := range row {
		if unit != "" && (len(unit) > longestUnit || hasDigit(unit) || !hasDigit(below[i])) {
			return false
		}
	}
	for i, unit := range row {
		if unit != "" {
			header[i] += " (" + strings.Trim(unit, "()[]") + ")"
		}
	}
	return true
}
