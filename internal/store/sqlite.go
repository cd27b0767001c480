package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	_ "modernc.org/sqlite" // The driver.
)

// migrations[i] takes the schema from version i to i+1.
var migrations = []string{`
CREATE TABLE results (
	id TEXT NOT NULL, owner TEXT NOT NULL, expires INTEGER NOT NULL, body BLOB NOT NULL,
	PRIMARY KEY (id, owner));
CREATE INDEX results_by_expiry ON results (expires);
CREATE TABLE captures (id TEXT PRIMARY KEY, expires INTEGER NOT NULL, body BLOB NOT NULL);
CREATE INDEX captures_by_expiry ON captures (expires);
CREATE TABLE counts (
	start INTEGER NOT NULL, agent TEXT NOT NULL, metric TEXT NOT NULL, label TEXT NOT NULL, n INTEGER NOT NULL,
	PRIMARY KEY (start, agent, metric, label)) WITHOUT ROWID;
CREATE TABLE ledger (
	start INTEGER NOT NULL, agent TEXT NOT NULL, key_name TEXT NOT NULL, check_name TEXT NOT NULL, model TEXT NOT NULL,
	requests INTEGER NOT NULL, input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL,
	unknown INTEGER NOT NULL, unpriced INTEGER NOT NULL, cost INTEGER NOT NULL,
	PRIMARY KEY (start, agent, key_name, check_name, model)) WITHOUT ROWID;
CREATE TABLE overrides (agent TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE audit (at INTEGER NOT NULL, agent TEXT NOT NULL, caller TEXT NOT NULL, was TEXT NOT NULL, became TEXT NOT NULL);
CREATE INDEX audit_by_time ON audit (at);`,
}

// sqliteStore is the store of one machine.
type sqliteStore struct {
	*buffer
	options Options
	db      *sql.DB
	stop    context.CancelFunc
	sweeper sync.WaitGroup
}

func openSQLite(ctx context.Context, options Options) (*sqliteStore, error) {
	if err := os.MkdirAll(options.Dir, 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(options.Dir, "store.db")
	const settings = "?_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(wal)&_pragma=synchronous(normal)&_pragma=secure_delete(on)"
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+settings)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s := &sqliteStore{db: db, options: options}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	_ = s.sweep(ctx) // The sweeper tries again.
	ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.sweeper.Go(func() { s.keepSweeping(ctx) })
	s.buffer = newBuffer(s.apply, options.Logger)
	return s, nil
}

func (s *sqliteStore) migrate(ctx context.Context) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		var version int
		if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
			return err
		}
		if version > len(migrations) {
			return newerFormat(version, len(migrations))
		}
		for i, migration := range migrations[version:] {
			if _, err := tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", migration, version+i+1)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *sqliteStore) write(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // The cause says more.
		return err
	}
	return tx.Commit()
}

// Close writes what is waiting, and closes the file.
func (s *sqliteStore) Close() error {
	s.stop()
	s.sweeper.Wait()
	return errors.Join(s.drain(), s.db.Close())
}
