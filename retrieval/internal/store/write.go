package store

import (
	"context"
	"database/sql"
	"encoding/json"

	"plumbline/ground"
	"plumbline/retrieval/internal/cut"
	"plumbline/retrieval/internal/edition"
)

// Stamp tells whether a file has changed since it was indexed.
type Stamp struct {
	// Recipe is the version of the code that made the passages and features.
	Recipe int
	Size   int64
	// Modified is in nanoseconds since 1970, or zero if only Hash can tell.
	Modified int64
	Hash     string
}

// Label is what a file says of itself.
type Label struct {
	Path    string          `json:"path"`
	Title   string          `json:"title"`
	Edition edition.Edition `json:"edition,omitzero"`
}

// Document is what all the passages of a file share.
type Document struct {
	Label
	Sections []ground.Section `json:"sections"`
}

// File is a document that is ready to be stored.
type File struct {
	Document
	Stamp
	Passages []cut.Passage
	Features []byte
	// Unread says which part of the file could not be read. It is reported, not stored.
	Unread string
}

const folderID = "(SELECT id FROM folders WHERE path = ? AND model = ?)"

// Put adds or replaces a file in one transaction.
func (s *SQLite) Put(ctx context.Context, folder string, f File) error {
	document, err := json.Marshal(f.Document)
	if err != nil {
		return err
	}
	return s.transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "INSERT OR IGNORE INTO folders (path, model) VALUES (?, ?)", folder, s.model); err != nil {
			return err
		}
		if err := s.remove(ctx, tx, folder, f.Path); err != nil {
			return err
		}
		var id int64
		err := tx.QueryRowContext(ctx, "INSERT INTO files (folder, path, recipe, size, modified, hash, passages) VALUES ("+folderID+", ?, ?, ?, ?, ?, ?) RETURNING id",
			folder, s.model, f.Path, f.Recipe, f.Size, f.Modified, f.Hash, len(f.Passages)).Scan(&id)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "INSERT INTO documents VALUES (?, ?)", id, string(document)); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "INSERT INTO features VALUES (?, ?)", id, f.Features); err != nil {
			return err
		}
		return putPassages(ctx, tx, id, f.Passages)
	})
}

func putPassages(ctx context.Context, tx *sql.Tx, file int64, passages []cut.Passage) error {
	insert, err := tx.PrepareContext(ctx, "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)")
	if err != nil {
		return err
	}
	defer insert.Close()
	for seq, p := range passages {
		if _, err := insert.ExecContext(ctx, file, seq, p.Section, p.Heading, p.Page, p.Text); err != nil {
			return err
		}
	}
	return nil
}

// Restamp records a new modification time for a file whose content is as it was.
func (s *SQLite) Restamp(ctx context.Context, folder, path string, stamp Stamp) error {
	_, err := s.write.ExecContext(ctx, "UPDATE files SET modified = ? WHERE folder = "+folderID+" AND path = ? AND hash = ?",
		stamp.Modified, folder, s.model, path, stamp.Hash)
	return err
}

// Remove takes a file and its passages out of the index.
func (s *SQLite) Remove(ctx context.Context, folder, path string) error {
	return s.transact(ctx, func(tx *sql.Tx) error { return s.remove(ctx, tx, folder, path) })
}

func (s *SQLite) remove(ctx context.Context, tx *sql.Tx, folder, path string) error {
	if _, err := tx.ExecContext(ctx, "DELETE FROM drafts WHERE folder = ? AND model = ? AND path = ?", folder, s.model, path); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, "DELETE FROM files WHERE folder = "+folderID+" AND path = ?", folder, s.model, path)
	return err
}
