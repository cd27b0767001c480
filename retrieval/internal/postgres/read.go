package postgres

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"plumbline/retrieval/internal/cut"
	"plumbline/retrieval/internal/rank"
	"plumbline/retrieval/internal/store"
)

// A failed Query also gives its error through its rows, which is where this file reads it.

const folderRevision = "SELECT coalesce((SELECT revision FROM plumbline_folders WHERE key = $1), 0)"

// Entries returns the indexed files of a folder, by path. Only those that this process has seen have a time.
func (s *Store) Entries(ctx context.Context, folder string) (map[string]store.Entry, error) {
	entries := map[string]store.Entry{}
	err := s.do(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		clear(entries)
		var key, path []byte
		e := store.Entry{Stamp: store.Stamp{Recipe: s.recipe}}
		rows, _ := conn.Query(ctx, "SELECT key, path, size, hash, passages FROM plumbline_files WHERE folder = $1", s.key(folder))
		_, err := pgx.ForEachRow(rows, []any{&key, &path, &e.Size, &e.Hash, &e.Passages}, func() error {
			e.Modified = 0
			if own, seen := s.stamps.Load(string(key)); seen && own.(store.Stamp).Hash == e.Hash {
				e.Modified = own.(store.Stamp).Modified
			}
			entries[string(path)] = e
			return nil
		})
		return err
	})
	return entries, err
}

// Revision returns a number that grows when a folder's files change; zero if it never had any.
func (s *Store) Revision(ctx context.Context, folder string) (revision int64, err error) {
	err = s.scan(ctx, nil, folderRevision, []any{s.key(folder)}, &revision)
	return revision, err
}

// CatchUp brings a replica from a cursor to the folder's present state, and returns the new cursor.
func (s *Store) CatchUp(ctx context.Context, folder string, replica store.Replica, at store.Cursor) (store.Cursor, error) {
	key := s.key(folder)
	err := s.transact(ctx, snapshot, func(ctx context.Context, tx pgx.Tx) error {
		var files int
		err := tx.QueryRow(ctx, folderRevision+", (SELECT count(*) FROM plumbline_files WHERE folder = $1)", key).Scan(&at.Revision, &files)
		if err != nil {
			return err
		}
		if err := addFiles(ctx, tx, key, replica, &at); err != nil || replica.Files() == files {
			return err
		}
		return dropFiles(ctx, tx, key, replica)
	})
	return at, err
}

// addFiles moves the cursor with each file, so that a second try adds none twice.
func addFiles(ctx context.Context, tx pgx.Tx, folder []byte, replica store.Replica, at *store.Cursor) error {
	const query = `SELECT id, label, terms, vectors FROM plumbline_files, LATERAL (
	SELECT array_agg(terms ORDER BY seq) AS terms, array_agg(embedding::real[] ORDER BY seq) AS vectors
	FROM plumbline_passages WHERE file = id) AS parts
WHERE folder = $1 AND id > $2 ORDER BY id`
	var (
		id             int64
		data, features []byte
		terms          [][]byte
		vectors        pgtype.FlatArray[float32]
	)
	rows, _ := tx.Query(ctx, query, folder, at.LastFile)
	_, err := pgx.ForEachRow(rows, []any{&id, &data, &terms, &vectors}, func() error {
		var label store.Label
		if err := json.Unmarshal(data, &label); err != nil {
			return err
		}
		features = features[:0]
		for i := range terms {
			width := len(vectors) / len(terms)
			features = rank.Part{Terms: terms[i], Vector: vectors[i*width:][:width]}.AppendTo(features)
		}
		at.LastFile = id
		return replica.Add(id, label, features)
	})
	return err
}

func dropFiles(ctx context.Context, tx pgx.Tx, folder []byte, replica store.Replica) error {
	var id int64
	ids := map[int64]bool{}
	rows, _ := tx.Query(ctx, "SELECT id FROM plumbline_files WHERE folder = $1", folder)
	if _, err := pgx.ForEachRow(rows, []any{&id}, func() error { ids[id] = true; return nil }); err != nil {
		return err
	}
	replica.Keep(ids)
	return nil
}

// Document returns what the passages of a file share, or store.ErrGone.
func (s *Store) Document(ctx context.Context, file int64) (doc store.Document, err error) {
	var data []byte
	if err := s.scan(ctx, store.ErrGone, "SELECT document FROM plumbline_files WHERE id = $1", []any{file}, &data); err != nil {
		return doc, err
	}
	err = json.Unmarshal(data, &doc)
	return doc, err
}

// Passage returns one passage of a file, without its SectionID, or store.ErrGone.
func (s *Store) Passage(ctx context.Context, file int64, seq int) (p cut.Passage, err error) {
	var section, heading, text []byte
	err = s.scan(ctx, store.ErrGone, "SELECT section, heading, page, text FROM plumbline_passages WHERE file = $1 AND seq = $2",
		[]any{file, seq}, &section, &heading, &p.Page, &text)
	p.Section, p.Heading, p.Text = string(section), string(heading), string(text)
	return p, err
}

// Headings returns up to limit of a folder's titles, and then as many of its heading paths,
// leaving out those of the hidden files.
func (s *Store) Headings(ctx context.Context, folder string, hidden []int64, limit int) (headings []string, err error) {
	const query = `WITH shown AS (SELECT id, title FROM plumbline_files WHERE folder = $1 AND id <> ALL ($2))
SELECT ARRAY(SELECT title FROM shown GROUP BY title ORDER BY min(id) LIMIT $3) ||
	ARRAY(SELECT heading FROM shown JOIN plumbline_passages ON file = id GROUP BY heading ORDER BY min(ARRAY[id, seq]) LIMIT $3)`
	var found [][]byte
	err = s.scan(ctx, nil, query, []any{s.key(folder), append([]int64{}, hidden...), limit}, &found)
	for _, heading := range found {
		headings = append(headings, string(heading))
	}
	return headings, err
}
