package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

const (
	schemaVersion = 1
	// schemaLock is the advisory lock under which one replica creates the tables.
	schemaLock = 0x706c756d626c696e
)

// Users' text is bytea, since text refuses NUL and whatever is not in the database's encoding.
const schema = `
CREATE TABLE plumbline_index (
	version integer NOT NULL,
	revision bigint NOT NULL);
INSERT INTO plumbline_index VALUES (%d, 0);
CREATE TABLE plumbline_folders (
	key bytea PRIMARY KEY,
	path bytea NOT NULL,
	model bytea NOT NULL,
	recipe integer NOT NULL,
	revision bigint NOT NULL);
CREATE TABLE plumbline_files (
	id bigint PRIMARY KEY,
	key bytea NOT NULL UNIQUE,
	folder bytea NOT NULL REFERENCES plumbline_folders ON DELETE CASCADE,
	path bytea NOT NULL,
	size bigint NOT NULL,
	hash text NOT NULL,
	passages integer NOT NULL,
	title bytea NOT NULL,
	label bytea NOT NULL,
	document bytea NOT NULL);
CREATE INDEX ON plumbline_files (folder, id);
CREATE TABLE plumbline_passages (
	file bigint NOT NULL REFERENCES plumbline_files ON DELETE CASCADE,
	seq integer NOT NULL,
	section bytea NOT NULL,
	heading bytea NOT NULL,
	page integer NOT NULL,
	text bytea NOT NULL,
	terms bytea NOT NULL,
	embedding %s.vector NOT NULL,
	PRIMARY KEY (file, seq));
CREATE TABLE plumbline_drafts (
	file bytea NOT NULL,
	digest text NOT NULL,
	data bytea NOT NULL,
	PRIMARY KEY (file, digest))`

func prepare(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1)", int64(schemaLock)); err != nil {
		return err
	}
	// A query of the catalog sees tables made during the wait, which a cached lookup of the name may not.
	const find = "SELECT EXISTS (SELECT FROM pg_tables WHERE tablename = 'plumbline_index' AND schemaname = current_schema())"
	var exists bool
	if err := tx.QueryRow(ctx, find).Scan(&exists); err != nil {
		return err
	}
	if !exists {
		return create(ctx, tx)
	}
	var version int
	if err := tx.QueryRow(ctx, "SELECT version FROM plumbline_index").Scan(&version); err != nil {
		return err
	}
	if version > schemaVersion {
		return fmt.Errorf("it has schema version %d, and this build reads up to %d: upgrade Plumbline, or use another database", version, schemaVersion)
	}
	return nil
}

func create(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, "CREATE EXTENSION IF NOT EXISTS vector"); err != nil {
		return fmt.Errorf("the database lacks pgvector: install it on the server, and run CREATE EXTENSION vector as a superuser: %w", err)
	}
	var home string // quoted by the server
	if err := tx.QueryRow(ctx, "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'").Scan(&home); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, fmt.Sprintf(schema, schemaVersion, home)); err != nil {
		return fmt.Errorf("create the tables: %w", err)
	}
	return nil
}
