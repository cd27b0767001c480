package store

import (
	"context"
	"database/sql"
	"time"
)

const (
	addCount = `INSERT INTO counts VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET n = n + excluded.n`
	addUse   = `INSERT INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
		requests = requests + excluded.requests, input_tokens = input_tokens + excluded.input_tokens,
		output_tokens = output_tokens + excluded.output_tokens, unknown = unknown + excluded.unknown,
		unpriced = unpriced + excluded.unpriced, cost = cost + excluded.cost`
	sumCounts = `SELECT start - start % ?, agent, metric, label, sum(n) FROM counts
		WHERE start >= ? AND start < ? GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4`
	sumLedger = `SELECT agent, key_name, check_name, model,
		sum(requests), sum(input_tokens), sum(output_tokens), sum(unknown), sum(unpriced), sum(cost)
		FROM ledger WHERE start >= ? AND start < ? GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4`
)

// apply ignores the batch's number, and cancellation, so that an error always means "not written".
func (s *sqliteStore) apply(ctx context.Context, b *batch) error {
	ctx = context.WithoutCancel(ctx)
	return s.write(ctx, func(tx *sql.Tx) error {
		for r, n := range b.counts {
			if _, err := tx.ExecContext(ctx, addCount, r.start, r.name.Agent, r.name.Metric, r.name.Label, n); err != nil {
				return err
			}
		}
		for r, a := range b.ledger {
			if _, err := tx.ExecContext(ctx, addUse, r.start, r.name.Agent, r.name.Key, r.name.Check, r.name.Model,
				a.Requests, a.InputTokens, a.OutputTokens, a.Unknown, a.Unpriced, a.Cost); err != nil {
				return err
			}
		}
		return nil
	})
}

// Counts sums the counters by step.
func (s *sqliteStore) Counts(ctx context.Context, from, to time.Time, step time.Duration) ([]Bucket, error) {
	seconds, err := stepSeconds(step)
	if err != nil {
		return nil, err
	}
	s.catchUp(ctx)
	p := periodOf(from, to, minute, s.options.KeepCounts)
	return selectAll(ctx, s.db, func(rows *sql.Rows, b *Bucket) error {
		var start int64
		err := rows.Scan(&start, &b.Agent, &b.Metric, &b.Label, &b.N)
		b.Start = time.Unix(start, 0).UTC()
		return err
	}, sumCounts, seconds, p.from, p.to)
}

// Ledger sums each line of the ledger.
func (s *sqliteStore) Ledger(ctx context.Context, from, to time.Time) ([]Entry, error) {
	s.catchUp(ctx)
	p := periodOf(from, to, hour, s.options.KeepLedger)
	return selectAll(ctx, s.db, func(rows *sql.Rows, e *Entry) error {
		return rows.Scan(&e.Agent, &e.Key, &e.Check, &e.Model, &e.Requests, &e.InputTokens, &e.OutputTokens, &e.Unknown, &e.Unpriced, &e.Cost)
	}, sumLedger, p.from, p.to)
}

func selectAll[T any](ctx context.Context, db *sql.DB, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var item T
		if err := scan(rows, &item); err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}
