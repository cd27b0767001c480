package postgres

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"plumbline/retrieval/internal/store"
)

const (
	// The lock ends with its transaction, and so with the replica that holds it.
	claim = `BEGIN ISOLATION LEVEL READ COMMITTED;
SET LOCAL lock_timeout = '5min';
SET LOCAL statement_timeout = 0;
SET LOCAL idle_in_transaction_session_timeout = 0;
SELECT pg_advisory_xact_lock(%d)`
	lockNotAvailable = "55P03"
)

// Claim waits until no other replica is embedding the file. It only saves work,
// so it goes on without the lock if the holder seems stuck.
func (s *Store) Claim(ctx context.Context, folder, path string) (store.Entry, func(), error) {
	key := s.key(folder, path)
	conn, err := acquire(ctx, s.claims, func(conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, fmt.Sprintf(claim, binary.BigEndian.Uint64(key)>>1))
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == lockNotAvailable {
			return nil
		}
		return err
	})
	if err != nil {
		return store.Entry{}, nil, err
	}
	release := func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), connectTimeout)
		defer cancel()
		_, _ = conn.Exec(ctx, "ROLLBACK") // if it fails, the pool closes the connection
		conn.Release()
	}
	var e store.Entry
	err = s.scan(ctx, nil, "SELECT $2::integer, size, hash, passages FROM plumbline_files WHERE key = $1",
		[]any{key, s.recipe}, &e.Recipe, &e.Size, &e.Hash, &e.Passages)
	if err != nil {
		release()
		return store.Entry{}, nil, err
	}
	return e, release, nil
}
