package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// sweepEvery is the longest that expired text stays on disk while the store is open.
const sweepEvery = time.Minute

// PutCapture keeps a captured request.
func (s *SQLite) PutCapture(ctx context.Context, id string, body []byte, keep time.Duration) error {
	_, err := s.db.ExecContext(ctx, "REPLACE INTO captures VALUES (?, ?, ?)", id, time.Now().Add(keep).UnixMilli(), body)
	return err
}

// Capture returns a captured request, or ErrNotFound.
func (s *SQLite) Capture(ctx context.Context, id string) (body []byte, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT body FROM captures WHERE id = ? AND expires > ?", id, time.Now().UnixMilli()).Scan(&body)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrNotFound
	}
	return body, err
}

// EachCapture visits the captures, oldest first. visit may not use the store.
func (s *SQLite) EachCapture(ctx context.Context, visit func(body []byte) error) (err error) {
	rows, err := s.db.QueryContext(ctx, "SELECT body FROM captures WHERE expires > ? ORDER BY rowid", time.Now().UnixMilli())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		var body []byte
		if err := rows.Scan(&body); err != nil {
			return err
		}
		if err := visit(body); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (s *SQLite) keepSweeping(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(sweepEvery):
			_ = s.sweep(ctx) // Expired rows cannot be read, and the next sweep tries again.
		}
	}
}

// sweep deletes what has expired, and empties the write-ahead log, which would still hold its text.
func (s *SQLite) sweep(ctx context.Context) error {
	now := time.Now().UnixMilli()
	for statement, limit := range map[string]int64{
		"DELETE FROM captures WHERE expires <= ?": now,
		"DELETE FROM results WHERE expires <= ?":  now,
		"DELETE FROM counts WHERE start <= ?":     horizon(s.options.KeepCounts).Unix() - minute,
		"DELETE FROM ledger WHERE start <= ?":     horizon(s.options.KeepLedger).Unix() - hour,
		"DELETE FROM audit WHERE at < ?":          horizon(s.options.KeepLedger).UnixMilli(),
	} {
		if _, err := s.db.ExecContext(ctx, statement, limit); err != nil {
			return err
		}
	}
	_, err := s.db.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}
