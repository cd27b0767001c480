package store

import (
	"context"
	"database/sql"
	"errors"
)

// Drafts are the features of the finished parts of a large file, kept until the
// file is committed. A build without the table reads the index as before.
const draftsSchema = `
CREATE TABLE IF NOT EXISTS drafts (
	folder TEXT NOT NULL,
	model TEXT NOT NULL,
	path TEXT NOT NULL,
	digest TEXT NOT NULL,
	data BLOB NOT NULL,
	PRIMARY KEY (folder, model, path, digest))`

// Draft names one part of a file by a digest of all that its features are made from.
type Draft struct{ Folder, Path, Digest string }

// Drafted returns the features that were saved for a part, or nil.
func (s *SQLite) Drafted(ctx context.Context, d Draft) (features []byte, err error) {
	err = s.read.QueryRowContext(ctx, "SELECT data FROM drafts WHERE folder = ? AND model = ? AND path = ? AND digest = ?",
		d.Folder, s.model, d.Path, d.Digest).Scan(&features)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return features, err
}

// SaveDraft keeps a part's features until its file is put or removed.
func (s *SQLite) SaveDraft(ctx context.Context, d Draft, features []byte) error {
	_, err := s.write.ExecContext(ctx, "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)", d.Folder, s.model, d.Path, d.Digest, features)
	return err
}
