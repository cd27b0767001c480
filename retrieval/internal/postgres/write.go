package postgres

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"

	"plumbline/retrieval/internal/rank"
	"plumbline/retrieval/internal/store"
)

// Every write begins here, and holds the one row until it commits: so revisions,
// which are also the files' ids, appear in order, and no cursor passes one that
// is yet to commit. The clock keeps them from being used again after a restore.
const nextRevision = `UPDATE plumbline_index
SET revision = greatest(revision + 1, (extract(epoch FROM clock_timestamp()) * 1e6)::bigint) RETURNING revision`

// Put adds or replaces a file in one transaction.
func (s *Store) Put(ctx context.Context, folder string, f store.File) error {
	label, err := json.Marshal(f.Label)
	if err != nil {
		return err
	}
	document, err := json.Marshal(f.Document)
	if err != nil {
		return err
	}
	parts, err := rank.Parts(f.Features)
	if err != nil {
		return err
	}
	if len(parts) != len(f.Passages) {
		return fmt.Errorf("got features of %d passages for %d", len(parts), len(f.Passages))
	}
	err = s.replace(ctx, folder, f.Path, func(batch *pgx.Batch, id int64) {
		batch.Queue("INSERT INTO plumbline_files VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
			id, s.key(folder, f.Path), s.key(folder), []byte(f.Path), f.Size, f.Hash, len(parts), []byte(f.Title), label, document)
		for seq, p := range f.Passages {
			batch.Queue("INSERT INTO plumbline_passages VALUES ($1, $2, $3, $4, $5, $6, $7, $8::real[])",
				id, seq, []byte(p.Section), []byte(p.Heading), p.Page, []byte(p.Text), parts[seq].Terms, parts[seq].Vector)
		}
	})
	if err != nil {
		return err
	}
	return s.Restamp(ctx, folder, f.Path, f.Stamp)
}

// Remove takes a file and its passages out of the index.
func (s *Store) Remove(ctx context.Context, folder, path string) error {
	s.stamps.Delete(string(s.key(folder, path)))
	return s.replace(ctx, folder, path, func(*pgx.Batch, int64) {})
}

// replace deletes a file, and puts in its place whatever insert queues.
func (s *Store) replace(ctx context.Context, folder, path string, insert func(batch *pgx.Batch, id int64)) error {
	return s.transact(ctx, writing, func(ctx context.Context, tx pgx.Tx) error {
		// A replica that vanishes here must not keep the others from writing.
		if _, err := tx.Exec(ctx, "SET LOCAL idle_in_transaction_session_timeout = '1min'"); err != nil {
			return err
		}
		var revision int64
		if err := tx.QueryRow(ctx, nextRevision).Scan(&revision); err != nil {
			return err
		}
		var batch pgx.Batch
		batch.Queue("INSERT INTO plumbline_folders VALUES ($1, $2, $3, $4, $5) ON CONFLICT (key) DO UPDATE SET revision = excluded.revision",
			s.key(folder), []byte(folder), []byte(s.model), s.recipe, revision)
		batch.Queue("DELETE FROM plumbline_drafts WHERE file = $1", s.key(folder, path))
		batch.Queue("DELETE FROM plumbline_files WHERE key = $1", s.key(folder, path))
		insert(&batch, revision)
		return tx.SendBatch(ctx, &batch).Close()
	})
}

// Restamp remembers a file's modification time, in this process alone.
func (s *Store) Restamp(_ context.Context, folder, path string, stamp store.Stamp) error {
	s.stamps.Store(string(s.key(folder, path)), stamp)
	return nil
}

// Drafted returns the features that were saved for a part, or nil.
func (s *Store) Drafted(ctx context.Context, d store.Draft) (features []byte, err error) {
	err = s.scan(ctx, nil, "SELECT data FROM plumbline_drafts WHERE file = $1 AND digest = $2", []any{s.key(d.Folder, d.Path), d.Digest}, &features)
	return features, err
}

// SaveDraft keeps a part's features until its file is put or removed.
func (s *Store) SaveDraft(ctx context.Context, d store.Draft, features []byte) error {
	return s.transact(ctx, writing, func(ctx context.Context, tx pgx.Tx) error {
		_, err := tx.Exec(ctx, "INSERT INTO plumbline_drafts VALUES ($1, $2, $3) ON CONFLICT DO NOTHING", s.key(d.Folder, d.Path), d.Digest, features)
		return err
	})
}
