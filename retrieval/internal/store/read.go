package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"plumbline/retrieval/internal/cut"
)

// ErrGone says that a file was replaced or removed after it was found.
var ErrGone = errors.New("the file is no longer in the index")

// Entry describes an indexed file.
type Entry struct {
	Stamp
	Passages int
}

// Entries returns the indexed files of a folder, by path.
func (s *SQLite) Entries(ctx context.Context, folder string) (map[string]Entry, error) {
	rows, err := s.read.QueryContext(ctx, "SELECT path, recipe, size, modified, hash, passages FROM files WHERE folder = "+folderID, folder, s.model)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	entries := map[string]Entry{}
	for rows.Next() {
		var path string
		var e Entry
		if err := rows.Scan(&path, &e.Recipe, &e.Size, &e.Modified, &e.Hash, &e.Passages); err != nil {
			return nil, err
		}
		entries[path] = e
	}
	return entries, rows.Err()
}

// Claim returns a file's entry. It keeps no other process waiting.
func (s *SQLite) Claim(ctx context.Context, folder, path string) (e Entry, release func(), err error) {
	err = s.read.QueryRowContext(ctx, "SELECT recipe, size, modified, hash, passages FROM files WHERE folder = "+folderID+" AND path = ?",
		folder, s.model, path).Scan(&e.Recipe, &e.Size, &e.Modified, &e.Hash, &e.Passages)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return e, func() {}, err
}

// Revision returns a number that changes with a folder's files; zero if it never had any.
func (s *SQLite) Revision(ctx context.Context, folder string) (revision int64, err error) {
	err = s.read.QueryRowContext(ctx, "SELECT coalesce((SELECT revision FROM folders WHERE path = ? AND model = ?), 0)", folder, s.model).Scan(&revision)
	return revision, err
}

// Replica is a copy of a folder's features.
type Replica interface {
	// Add must not keep features after it returns.
	Add(id int64, label Label, features []byte) error
	Keep(ids map[int64]bool)
	Files() int
}

// Cursor says how far a replica has come. The zero value is that of an empty one.
type Cursor struct{ Revision, LastFile int64 }

// CatchUp brings a replica from a cursor to the folder's present state, and returns the new cursor.
func (s *SQLite) CatchUp(ctx context.Context, folder string, replica Replica, at Cursor) (Cursor, error) {
	tx, err := s.read.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return at, err
	}
	defer func() { _ = tx.Rollback() }() // nothing was written
	var id int64
	var files int
	err = tx.QueryRowContext(ctx, "SELECT id, revision, files FROM folders WHERE path = ? AND model = ?", folder, s.model).Scan(&id, &at.Revision, &files)
	if err != nil {
		return at, err
	}
	if at.LastFile, err = s.addFiles(ctx, tx, id, at.LastFile, replica); err != nil || replica.Files() == files {
		return at, err
	}
	return at, dropFiles(ctx, tx, id, replica)
}

func (s *SQLite) addFiles(ctx context.Context, tx *sql.Tx, folder, last int64, replica Replica) (int64, error) {
	rows, err := tx.QueryContext(ctx, "SELECT id, json, data FROM files JOIN features ON features.file = id JOIN documents ON documents.file = id"+
		" WHERE folder = ? AND id > ? AND recipe = ? ORDER BY id",
		folder, last, s.recipe)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for rows.Next() {
		var document, features sql.RawBytes
		if err := rows.Scan(&last, &document, &features); err != nil {
			return 0, err
		}
		var label Label
		if err := json.Unmarshal(document, &label); err != nil {
			return 0, err
		}
		if err := replica.Add(last, label, features); err != nil {
			return 0, err
		}
	}
	return last, rows.Err()
}

func dropFiles(ctx context.Context, tx *sql.Tx, folder int64, replica Replica) error {
	rows, err := tx.QueryContext(ctx, "SELECT id FROM files WHERE folder = ?", folder)
	if err != nil {
		return err
	}
	defer rows.Close()
	ids := map[int64]bool{}
	for rows.Next() {
		var id int64
		if err := rows.Scan(&id); err != nil {
			return err
		}
		ids[id] = true
	}
	if err := rows.Err(); err != nil {
		return err
	}
	replica.Keep(ids)
	return nil
}

// Document returns what the passages of a file share, or ErrGone.
func (s *SQLite) Document(ctx context.Context, file int64) (doc Document, err error) {
	var data []byte
	if err := s.read.QueryRowContext(ctx, "SELECT json FROM documents WHERE file = ?", file).Scan(&data); err != nil {
		return doc, orGone(err)
	}
	err = json.Unmarshal(data, &doc)
	return doc, err
}

// Passage returns one passage of a file, without its SectionID, or ErrGone.
func (s *SQLite) Passage(ctx context.Context, file int64, seq int) (p cut.Passage, err error) {
	err = s.read.QueryRowContext(ctx, "SELECT section, heading, page, text FROM passages WHERE file = ? AND seq = ?", file, seq).
		Scan(&p.Section, &p.Heading, &p.Page, &p.Text)
	return p, orGone(err)
}

func orGone(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return ErrGone
	}
	return err
}

// Headings returns up to limit of a folder's titles, and then as many of its heading paths,
// leaving out those of the hidden files.
func (s *SQLite) Headings(ctx context.Context, folder string, hidden []int64, limit int) ([]string, error) {
	list, err := json.Marshal(append([]int64{}, hidden...))
	if err != nil {
		return nil, err
	}
	const inFolder = " WHERE file IN (SELECT id FROM files WHERE folder = " + folderID + " AND id NOT IN (SELECT value FROM json_each(?))) LIMIT ?"
	rows, err := s.read.QueryContext(ctx, "SELECT * FROM (SELECT DISTINCT coalesce(json_extract(CAST(json AS TEXT), '$.title'), '') FROM documents"+inFolder+
		") UNION ALL SELECT * FROM (SELECT DISTINCT heading FROM passages"+inFolder+")", folder, s.model, string(list), limit, folder, s.model, string(list), limit)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var headings []string
	for rows.Next() {
		var heading string
		if err := rows.Scan(&heading); err != nil {
			return nil, err
		}
		headings = append(headings, heading)
	}
	return headings, rows.Err()
}
