// Package store says what an index keeps, and keeps it in SQLite.
package store

import (
	"context"

	"plumbline/retrieval/internal/cut"
)

// Store is the part of an index that one embedding model made. It is safe for
// concurrent use, and several processes may share it. A file's id is never used
// again, and grows with each commit.
type Store interface {
	// Entries returns the indexed files of a folder, by path.
	Entries(ctx context.Context, folder string) (map[string]Entry, error)
	// Claim comes before the embedding of a file, and may wait for another process that is at it.
	// It returns the file's entry as it then is, or the zero one. Unless it fails, release must be called.
	Claim(ctx context.Context, folder, path string) (entry Entry, release func(), err error)
	// Put adds or replaces a file in one transaction.
	Put(ctx context.Context, folder string, f File) error
	// Restamp records a new modification time for a file whose content is as it was.
	Restamp(ctx context.Context, folder, path string, stamp Stamp) error
	// Remove takes a file and its passages out of the index.
	Remove(ctx context.Context, folder, path string) error

	// Drafted returns the features that were saved for a part, or nil.
	Drafted(ctx context.Context, d Draft) ([]byte, error)
	// SaveDraft keeps a part's features until its file is put or removed.
	SaveDraft(ctx context.Context, d Draft, features []byte) error

	// Revision returns a number that grows when a folder's files change; zero if it never had any.
	Revision(ctx context.Context, folder string) (int64, error)
	// CatchUp brings a replica from a cursor to the folder's present state, and returns the new cursor.
	CatchUp(ctx context.Context, folder string, replica Replica, at Cursor) (Cursor, error)
	// Document returns what the passages of a file share, or ErrGone.
	Document(ctx context.Context, file int64) (Document, error)
	// Passage returns one passage of a file, without its SectionID, or ErrGone.
	Passage(ctx context.Context, file int64, seq int) (cut.Passage, error)
	// Headings returns up to limit of a folder's titles, and then as many of its
	// heading paths, leaving out those of the hidden files.
	Headings(ctx context.Context, folder string, hidden []int64, limit int) ([]string, error)

	Close() error
}
