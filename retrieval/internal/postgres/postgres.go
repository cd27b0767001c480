// Package postgres keeps the index in PostgreSQL with pgvector, for replicas to share.
package postgres

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	connectTimeout = 5 * time.Second
	// workTimeout bounds one transaction, so that a silent server holds nothing up for ever.
	workTimeout = 5 * time.Minute
	maxClaims   = 4
)

// With any other @, part of a password could be read as a host or a database, and be shown in an error.
var wellFormed = regexp.MustCompile(`^postgres(ql)?://([^@/?#]*@)?[^@]*$`)

// Store is a store.Store in one database.
type Store struct {
	// Claims are held for long and have their own connections, so they starve neither searches nor their own Put.
	pool, claims *pgxpool.Pool
	model        string
	recipe       int
	// stamps holds a store.Stamp by file key. Modification times are this machine's own, and are never shared.
	stamps sync.Map
}

// Open connects, and creates the tables if need be. No error shows the password.
func Open(ctx context.Context, url, model string, recipe int) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil || !wellFormed.MatchString(url) {
		// Without the cause, which quotes the URL.
		return nil, errors.New("the index's URL is not of the form postgres://user:password@host:5432/database: " +
			"check its options and the files they name, and percent-encode the password")
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	config.PingTimeout = cmp.Or(config.PingTimeout, connectTimeout)
	claims := config.Copy()
	claims.MaxConns, claims.MinConns, claims.MinIdleConns = maxClaims, 0, 0
	s := &Store{model: model, recipe: recipe}
	if s.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, err
	}
	if s.claims, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), claims); err != nil {
		s.pool.Close()
		return nil, err
	}
	if err := s.transact(ctx, writing, prepare); err != nil {
		return nil, errors.Join(fmt.Errorf("open the index in PostgreSQL: %w", err), s.Close())
	}
	return s, nil
}

// Close releases the connections, once the calls that use them have returned.
func (s *Store) Close() error {
	s.claims.Close()
	s.pool.Close()
	return nil
}

// key names a folder, or a file in it, in a size that any database index takes.
// Builds with different recipes have different keys, so both work during an upgrade.
func (s *Store) key(names ...string) []byte {
	digest := sha256.Sum256(fmt.Appendf(nil, "%d %q %q", s.recipe, s.model, names))
	return digest[:]
}

// acquire returns a connection on which work has succeeded. If the connection
// proves dead, as all do after a restart of the server, work is run again on a new one.
func acquire(ctx context.Context, pool *pgxpool.Pool, work func(*pgx.Conn) error) (*pgxpool.Conn, error) {
	for retried := false; ; retried = true {
		conn, err := pool.Acquire(ctx)
		if err != nil {
			// Only the cause's text: a missing socket must not pass for a missing source.
			return nil, cmp.Or(ctx.Err(), errors.New("cannot connect to PostgreSQL: "+err.Error()))
		}
		if err = work(conn.Conn()); err == nil {
			return conn, nil
		}
		dead := conn.Conn().IsClosed()
		conn.Release()
		if !dead || retried || ctx.Err() != nil {
			return nil, err
		}
		pool.Reset()
	}
}

// do runs work, which must be safe to repeat.
func (s *Store) do(ctx context.Context, work func(context.Context, *pgx.Conn) error) error {
	ctx, cancel := context.WithTimeout(ctx, workTimeout)
	defer cancel()
	conn, err := acquire(ctx, s.pool, func(conn *pgx.Conn) error { return work(ctx, conn) })
	if err == nil {
		conn.Release()
	}
	return err
}

var (
	// A writer must see what was committed while it waited for a lock, whatever the server's default.
	writing  = pgx.TxOptions{IsoLevel: pgx.ReadCommitted}
	snapshot = pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
)

func (s *Store) transact(ctx context.Context, mode pgx.TxOptions, work func(context.Context, pgx.Tx) error) error {
	return s.do(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		return pgx.BeginTxFunc(ctx, conn, mode, func(tx pgx.Tx) error { return work(ctx, tx) })
	})
}

// scan reads one row, or returns ifNone.
func (s *Store) scan(ctx context.Context, ifNone error, query string, args []any, into ...any) error {
	err := s.do(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		return conn.QueryRow(ctx, query, args...).Scan(into...)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return ifNone
	}
	return err
}
