package document

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// csvSample is the number of rows from which the separator and the header are told.
const csvSample = 50

var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([^"\n])"?[,;\t]*\n`)

func readCSV(data []byte) (Document, error) {
	text, err := decodeData(data)
	if err != nil {
		return Document{}, err
	}
	var separator rune
	if stated := separatorLine.FindStringSubmatch(text); stated != nil {
		separator, text = []rune(stated[1])[0], text[len(stated[0])-1:] // its line still counts
	} else {
		separator = guessSeparator(text)
	}
	rows, err := csvRows(text, separator, len(text))
	if err != nil || len(rows) == 0 {
		return Document{}, err
	}
	var doc Document
	start := headerRow(rows)
	notes, header, body := rows[:start], rows[start], rows[start+1:]
	body = slices.DeleteFunc(body, func(row []string) bool { return slices.Equal(row, header) })
	if start > 0 && addGroups(header, notes[start-1]) {
		notes = notes[:start-1]
	}
	if len(body) > 1 && addUnits(header, body[0], body[1]) {
		body = body[1:]
	}
	for i, row := range notes {
		note := squeeze(strings.Join(row, " "))
		if i == 0 {
			doc.Title = note
		}
		doc.Blocks = append(doc.Blocks, Block{Text: note})
	}
	var repeated repeats
	for _, row := range body {
		if !repeated.add(headerSize(header, row)) {
			return Document{}, errRepeated
		}
	}
	doc.Blocks = append(doc.Blocks, table(header, body)...)
	return doc, nil
}

// csvRows returns up to limit rows that are not empty.
func csvRows(text string, separator rune, limit int) ([][]string, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' && separator != ' '
	var rows [][]string
	for len(rows) < limit {
		start := reader.InputOffset()
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return rows, fmt.Errorf("the table cannot be parsed: %w", err)
		}
		// A stray quote within a line is text; one that runs on would swallow the rows below.
		if source := strings.Trim(text[start:reader.InputOffset()], "\n"); strings.Contains(source, "\n") && strings.Count(source, `"`)%2 == 1 {
			line, _ := reader.FieldPos(0)
			return rows, fmt.Errorf("line %d has a quotation mark that is not closed", line)
		}
		for i, value := range row {
			row[i] = squeeze(clean(value))
		}
		if filled(row) > 0 {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func filled(row []string) (n int) {
	for _, value := range row {
		if value != "" {
			n++
		}
	}
	return n
}

// guessSeparator takes the one that splits the header, and the most rows into as
// many cells. A comma loses a tie, since it is the likeliest to be part of a value.
func guessSeparator(text string) rune {
	best, bestScore := '\t', 0 // a single column keeps its commas
	for _, separator := range "\t;|," {
		rows, err := csvRows(text, separator, csvSample) // the rows before a fault are enough
		if len(rows) == 0 && err == nil {
			return separator // the file holds nothing else
		}
		if len(rows) == 0 {
			continue
		}
		start := headerRow(rows)
		score, split := 0, 0
		for _, row := range rows[start:] {
			if len(row) > 1 {
				split++
				if len(row) == len(rows[start]) {
					score++
				}
			}
		}
		if score += split; score > bestScore && (start == 0 && len(rows[0]) > 1 || split > 1 && 2*split > len(rows)-start) {
			best, bestScore = separator, score
		}
	}
	return best
}
