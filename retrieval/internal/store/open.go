package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver
)

const schemaVersion = 1

// A file's id is never used again and grows with each commit, so a reader
// catches up by asking for the ids above the last that it saw. The features
// are apart from the files so that listing those reads little.
const schema = `
CREATE TABLE folders (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	path TEXT NOT NULL,
	model TEXT NOT NULL,
	revision INTEGER NOT NULL DEFAULT 0,
	files INTEGER NOT NULL DEFAULT 0,
	UNIQUE (path, model));
CREATE TABLE files (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	folder INTEGER NOT NULL REFERENCES folders,
	path TEXT NOT NULL,
	recipe INTEGER NOT NULL,
	size INTEGER NOT NULL,
	modified INTEGER NOT NULL,
	hash TEXT NOT NULL,
	passages INTEGER NOT NULL,
	UNIQUE (folder, path));
CREATE INDEX files_by_folder ON files (folder);
CREATE TABLE documents (
	file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
	json TEXT NOT NULL);
CREATE TABLE features (
	file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
	data BLOB NOT NULL);
CREATE TABLE passages (
	file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
	seq INTEGER NOT NULL,
	section TEXT NOT NULL,
	heading TEXT NOT NULL,
	page INTEGER NOT NULL,
	text TEXT NOT NULL,
	PRIMARY KEY (file, seq));
CREATE TRIGGER file_added AFTER INSERT ON files BEGIN
	UPDATE folders SET revision = revision + 1, files = files + 1 WHERE id = new.folder;
END;
CREATE TRIGGER file_removed AFTER DELETE ON files BEGIN
	UPDATE folders SET revision = revision + 1, files = files - 1 WHERE id = old.folder;
END;`

const (
	settings = "_txlock=immediate&_pragma=busy_timeout(60000)&_pragma=foreign_keys(1)&_pragma=synchronous(normal)"
	readers  = 4
)

// SQLite is a Store in a file, which the processes of one machine may share.
type SQLite struct {
	// Writers queue for one connection, so they never keep readers waiting.
	read, write *sql.DB
	model       string
	recipe      int
}

// Open opens or creates the index in dir. Features that another recipe made are never loaded.
func Open(ctx context.Context, dir, model string, recipe int) (*SQLite, error) {
	path, err := filepath.Abs(filepath.Join(dir, "index.db"))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("create the index's folder: %w", err)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings}
	s := &SQLite{model: model, recipe: recipe}
	if s.read, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, err
	}
	if s.write, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, errors.Join(err, s.read.Close())
	}
	s.read.SetMaxOpenConns(readers)
	s.read.SetMaxIdleConns(readers)
	s.write.SetMaxOpenConns(1)
	if err := s.prepare(ctx, path); err != nil {
		return nil, errors.Join(fmt.Errorf("open the index %s: %w", path, err), s.Close())
	}
	return s, nil
}

// prepare creates the schema, under a lock of its own: SQLite does not wait
// for another process when it changes the journal mode.
func (s *SQLite) prepare(ctx context.Context, path string) error {
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	var version int
	if err := s.write.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
		return fmt.Errorf("%w (if it is damaged, delete it to have it rebuilt)", err)
	}
	if version > schemaVersion {
		return fmt.Errorf("it has schema version %d, and this build reads up to %d: upgrade Plumbline, or delete the file to have it rebuilt",
			version, schemaVersion)
	}
	if version == schemaVersion {
		_, err := s.write.ExecContext(ctx, draftsSchema)
		return err
	}
	if _, err := s.write.ExecContext(ctx, "PRAGMA page_size = 16384; PRAGMA journal_mode = wal"); err != nil {
		return err
	}
	return s.transact(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, fmt.Sprintf("%s %s; PRAGMA user_version = %d", schema, draftsSchema, schemaVersion))
		return err
	})
}

// Close releases the database.
func (s *SQLite) Close() error { return errors.Join(s.read.Close(), s.write.Close()) }

func (s *SQLite) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.write.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // the cause matters more
		return err
	}
	return tx.Commit()
}
