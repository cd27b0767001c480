package panel

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"plumbline/internal/textfile"
)

// score is one row of a sheet.
type score struct {
	id               string
	line             int
	supported, blank bool
}

var (
	yes = []string{"yes", "y", "1", "1.0", "1,0", "1.00", "1,00", "true", "supported", "wahr", "vrai", "verdadero"}
	no  = []string{"no", "n", "0", "0.0", "0,0", "0.00", "0,00", "false", "not supported", "unsupported", "falsch", "faux", "falso"}
)

// readSheet takes as the separator whichever one reveals the header.
func readSheet(data []byte) ([]score, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) {
		return nil, errors.New("this is a workbook: save it as CSV")
	}
	text := strings.ReplaceAll(string(textfile.ToUTF8(data)), "\x1a", "")
	for _, separator := range ",;\t|" {
		table := csv.NewReader(strings.NewReader(text))
		table.Comma, table.FieldsPerRecord, table.LazyQuotes = separator, -1, true
		table.TrimLeadingSpace = separator != '\t'
		for row, err := table.Read(); err == nil; row, err = table.Read() {
			for i := range row {
				row[i] = plain(row[i])
			}
			id, answer := slices.Index(row, idColumn), slices.Index(row, scoreColumn)
			if id < 0 || answer < 0 {
				continue
			}
			if slices.Contains(row[answer+1:], scoreColumn) {
				return nil, fmt.Errorf("two columns are named %q: keep one", scoreColumn)
			}
			table.LazyQuotes = false // Past the header, a stray quote could swallow rows.
			return readRows(table, id, answer)
		}
	}
	return nil, fmt.Errorf("no header row has the columns %q and %q", idColumn, scoreColumn)
}

func readRows(table *csv.Reader, idAt, answerAt int) (scores []score, _ error) {
	for {
		row, err := table.Read()
		if errors.Is(err, io.EOF) {
			return scores, nil
		}
		if err != nil {
			return nil, err
		}
		line, _ := table.FieldPos(min(answerAt, len(row)-1))
		id, answer := cell(row, idAt), cell(row, answerAt)
		switch {
		case answer == "" && !strings.HasPrefix(id, "claim"), id == idColumn:
			// An empty row, a note, or the header again.
		case answer != "" && !slices.Contains(yes, answer) && !slices.Contains(no, answer):
			return nil, fmt.Errorf("line %d (%s): %q under %q is neither yes nor no", line, id, row[answerAt], scoreColumn)
		default:
			scores = append(scores, score{id, line, slices.Contains(yes, answer), answer == ""})
		}
	}
}

func cell(row []string, at int) string {
	if at >= len(row) {
		return ""
	}
	return plain(row[at])
}

func plain(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Trim(text, "'\uFEFF"), "_", " "))), " ")
}
