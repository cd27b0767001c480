package console

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"net/http"
	"slices"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"

	"plumbline/internal/store"
)

type amount struct {
	Requests     int64 `json:"requests"`
	InputTokens  int64 `json:"input_tokens"`
	OutputTokens int64 `json:"output_tokens"`
	Unknown      int64 `json:"unknown"`
	Unpriced     int64 `json:"unpriced"`
	// Cost is nil if none of the use could be priced, which must not read as free.
	Cost       *float64 `json:"cost"`
	billionths int64
}

func (a *amount) add(more store.Amount) {
	a.Requests += more.Requests
	a.InputTokens += more.InputTokens
	a.OutputTokens += more.OutputTokens
	a.Unknown += more.Unknown
	a.Unpriced += more.Unpriced
	a.billionths += more.Cost
	a.Cost = new(float64(a.billionths) / 1e9)
	if a.billionths == 0 && a.Unpriced > 0 {
		a.Cost = nil
	}
}

type usageRow struct {
	Agent string `json:"agent"`
	Check string `json:"check"`
	Model string `json:"model"`
	amount
}

type ledger struct {
	span
	Rows  []*usageRow `json:"rows"`
	Total amount      `json:"total"`
}

func monthOf(to time.Time) time.Time {
	year, month, _ := to.Add(-1).Date()
	return time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
}

func (s *server) usage(r *http.Request) (ledger, error) {
	query := r.URL.Query()
	asked, err := readSpan(query, monthOf)
	if err != nil {
		return ledger{}, err
	}
	whole := asked.widened(time.Hour)
	entries, err := s.pipeline.Store().Ledger(r.Context(), whole.From, whole.To)
	if err != nil {
		return ledger{}, err
	}
	return newLedger(whole, slices.DeleteFunc(entries, func(e store.Entry) bool { return !chosen(query, e.Agent) })), nil
}

// newLedger sums the entries over keys.
func newLedger(whole span, entries []store.Entry) ledger {
	l := ledger{span: whole, Rows: []*usageRow{}, Total: amount{Cost: new(0.0)}}
	rows := map[store.Use]*usageRow{}
	for _, entry := range entries {
		use := store.Use{Agent: entry.Agent, Check: entry.Check, Model: entry.Model}
		if rows[use] == nil {
			rows[use] = &usageRow{Agent: use.Agent, Check: use.Check, Model: use.Model}
			l.Rows = append(l.Rows, rows[use])
		}
		rows[use].add(entry.Amount)
		l.Total.add(entry.Amount)
	}
	slices.SortFunc(l.Rows, func(a, b *usageRow) int {
		return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Check, b.Check), cmp.Compare(a.Model, b.Model))
	})
	return l
}

func (s *server) usageCSV(w http.ResponseWriter, r *http.Request) error {
	l, err := s.usage(r)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := csv.NewWriter(&file).WriteAll(l.records()); err != nil {
		return err
	}
	w.Header().Set("Content-Disposition", `attachment; filename="plumbline-usage.csv"`)
	write(w, http.StatusOK, "text/csv; charset=utf-8", file.Bytes())
	return nil
}

func (l ledger) records() [][]string {
	records := [][]string{{"agent", "check", "model", "requests", "input_tokens", "output_tokens", "unknown", "unpriced", "cost"}}
	for _, row := range l.Rows {
		record := []string{textCell(row.Agent), textCell(row.Check), textCell(row.Model)}
		for _, n := range []int64{row.Requests, row.InputTokens, row.OutputTokens, row.Unknown, row.Unpriced} {
			record = append(record, strconv.FormatInt(n, 10))
		}
		cost := "unpriced"
		if row.Cost != nil {
			cost = strconv.FormatFloat(*row.Cost, 'f', -1, 64)
		}
		records = append(records, append(record, cost))
	}
	return records
}

// textCell keeps a name, which a client may have chosen, from being read as a formula or a
// number: at its start, and after each character at which a spreadsheet may split the cell.
func textCell(text string) string {
	var cell []byte
	starts := true
	for _, r := range text {
		if starts && !unicode.IsLetter(r) {
			cell = append(cell, '\'')
		}
		cell = utf8.AppendRune(cell, r)
		starts = r == ';' || r == '\t' || r == '\n' || r == '\r'
	}
	return string(cell)
}
