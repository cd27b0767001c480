package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"time"
)

// Overrides returns each agent's override.
func (s *sqliteStore) Overrides(ctx context.Context) (map[string][]byte, error) {
	pairs, err := selectAll(ctx, s.db, func(rows *sql.Rows, pair *[2][]byte) error {
		return rows.Scan(&pair[0], &pair[1])
	}, "SELECT agent, body FROM overrides")
	if err != nil {
		return nil, err
	}
	overrides := map[string][]byte{}
	for _, pair := range pairs {
		overrides[string(pair[0])] = pair[1]
	}
	return overrides, nil
}

// Override replaces the override of the change's agent, and logs the change.
func (s *sqliteStore) Override(ctx context.Context, previous, next []byte, change Change) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		var current []byte
		err := tx.QueryRowContext(ctx, "DELETE FROM overrides WHERE agent = ? RETURNING body", change.Agent).Scan(&current)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		if !bytes.Equal(current, previous) {
			return ErrChanged
		}
		if len(next) > 0 {
			if _, err := tx.ExecContext(ctx, "INSERT INTO overrides VALUES (?, ?)", change.Agent, next); err != nil {
				return err
			}
		}
		_, err = tx.ExecContext(ctx, "INSERT INTO audit VALUES (?, ?, ?, ?, ?)", stamp(change), change.Agent, change.By, change.Before, change.After)
		return err
	})
}

// Audit returns the newest changes first.
func (s *sqliteStore) Audit(ctx context.Context, limit int) ([]Change, error) {
	return selectAll(ctx, s.db, func(rows *sql.Rows, c *Change) error {
		var at int64
		err := rows.Scan(&at, &c.Agent, &c.By, &c.Before, &c.After)
		c.At = time.UnixMilli(at).UTC()
		return err
	}, "SELECT * FROM audit WHERE at >= ? ORDER BY at DESC, rowid DESC LIMIT ?", horizon(s.options.KeepLedger).UnixMilli(), max(limit, 0))
}
