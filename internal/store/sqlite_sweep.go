package store

import (
	"context"
	"time"
)

// sweepEvery is the longest that expired text stays on disk while the store is open.
const sweepEvery = time.Minute

func (s *sqliteStore) keepSweeping(ctx context.Context) {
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
func (s *sqliteStore) sweep(ctx context.Context) error {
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
