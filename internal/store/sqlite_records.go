package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	_ "modernc.org/sqlite" // The driver.
)

// PutCapture keeps a captured request.
func (s *sqliteStore) PutCapture(ctx context.Context, id string, body []byte, keep time.Duration) error {
	_, err := s.db.ExecContext(ctx, "REPLACE INTO captures VALUES (?, ?, ?)", id, time.Now().Add(keep).UnixMilli(), body)
	return err
}

// Capture returns a captured request, or ErrNotFound.
func (s *sqliteStore) Capture(ctx context.Context, id string) (body []byte, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT body FROM captures WHERE id = ? AND expires > ?", id, time.Now().UnixMilli()).Scan(&body)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrNotFound
	}
	return body, err
}

// EachCapture visits the captures, oldest first. visit may not use the store.
func (s *sqliteStore) EachCapture(ctx context.Context, visit func(body []byte) error) (err error) {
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

// PutResult keeps a result for its owner under each of the ids, and deletes those that have expired.
func (s *sqliteStore) PutResult(ctx context.Context, ids []string, owner string, body []byte, keep time.Duration) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		now := time.Now()
		for _, id := range ids {
			if _, err := tx.ExecContext(ctx, "REPLACE INTO results VALUES (?, ?, ?, ?)", id, owner, now.Add(keep).UnixMilli(), body); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, "DELETE FROM results WHERE expires <= ?", now.UnixMilli())
		return err
	})
}

// Result returns an owner's result, or ErrNotFound.
func (s *sqliteStore) Result(ctx context.Context, id, owner string) (body []byte, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT body FROM results WHERE id = ? AND owner = ? AND expires > ?", id, owner, time.Now().UnixMilli()).Scan(&body)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrNotFound
	}
	return body, err
}
