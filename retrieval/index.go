// Package retrieval turns folders of documents into passages, and searches them
// by their words and by their meaning.
package retrieval

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"plumbline/retrieval/internal/postgres"
	"plumbline/retrieval/internal/store"
)

// Embedder gives each text, however long, a unit vector. It must be safe for concurrent use.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Options configure an index.
type Options struct {
	// Dir holds the index, and is created if need be.
	Dir string
	// URL, if set, names a PostgreSQL database with pgvector that holds the index instead.
	URL      string
	Embedder Embedder
	// Model identifies the embedding model. Vectors made under another name are never used.
	Model string
	// LargeFileProgress, if not nil, counts the passages of a file that takes long. Calls may overlap.
	LargeFileProgress func(path string, done, total int)
}

const (
	// cachedDocuments is the number of outlines kept in memory.
	cachedDocuments = 1024
	// cachedCatalogs is the number of sets of folders whose current versions are remembered.
	cachedCatalogs = 256
)

// Index is a searchable copy of folders. It is safe for concurrent use, and
// several processes may open the same one.
type Index struct {
	store     store.Store
	embedder  Embedder
	documents *lru.Cache[int64, *shared]
	catalogs  *lru.Cache[string, *catalog]

	largeFileProgress func(path string, done, total int)
	// rejected holds a rejection for each file that could not be parsed, by its folder and name.
	rejected sync.Map

	mu sync.RWMutex
	// replicas hold what ranking needs of each folder, by path.
	replicas map[string]*replica
}

// Open opens the index at opts.URL or in opts.Dir, or creates an empty one.
func Open(ctx context.Context, opts Options) (*Index, error) {
	if opts.Dir == "" && opts.URL == "" || opts.Embedder == nil {
		return nil, errors.New("an index needs a folder or a URL, and an embedder")
	}
	documents, err := lru.New[int64, *shared](cachedDocuments)
	if err != nil {
		return nil, err
	}
	catalogs, err := lru.New[string, *catalog](cachedCatalogs)
	if err != nil {
		return nil, err
	}
	db, err := openStore(ctx, opts)
	if err != nil {
		return nil, err
	}
	return &Index{
		store: db, embedder: opts.Embedder, largeFileProgress: opts.LargeFileProgress,
		documents: documents, catalogs: catalogs, replicas: map[string]*replica{},
	}, nil
}

func openStore(ctx context.Context, opts Options) (store.Store, error) {
	if opts.URL != "" {
		return postgres.Open(ctx, opts.URL, opts.Model, recipe)
	}
	return store.Open(ctx, opts.Dir, opts.Model, recipe)
}

// Close releases the index. Calls that are still running may fail.
func (ix *Index) Close() error { return ix.store.Close() }

// refresh loads whatever any process has committed to a folder since the last call.
func (ix *Index) refresh(ctx context.Context, folder string) error {
	revision, err := ix.store.Revision(ctx, folder)
	if err != nil {
		return fmt.Errorf("read the index: %w", err)
	}
	ix.mu.RLock()
	current := ix.hasRevision(folder, revision)
	ix.mu.RUnlock()
	if current {
		return nil
	}
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.hasRevision(folder, revision) {
		return nil
	}
	r := ix.replicas[folder]
	if r == nil || r.Sparse() {
		r = &replica{}
	}
	// Other searches wait for this load, so one client's leaving must not undo it.
	if r.cursor, err = ix.store.CatchUp(context.WithoutCancel(ctx), folder, r, r.cursor); err != nil {
		delete(ix.replicas, folder)
		return fmt.Errorf("load the index of %s: %w", folder, err)
	}
	ix.replicas[folder] = r
	return nil
}

func (ix *Index) hasRevision(folder string, revision int64) bool {
	r := ix.replicas[folder]
	return revision == 0 || r != nil && r.cursor.Revision >= revision
}

// embed calls the embedder, and refuses a reply that would spoil the index.
func (ix *Index) embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := ix.embedder.Embed(ctx, texts)
	if err != nil {
		return nil, fmt.Errorf("embed: %w", err)
	}
	if len(vectors) != len(texts) {
		return nil, fmt.Errorf("embed: got %d vectors for %d texts", len(vectors), len(texts))
	}
	for _, vector := range vectors {
		var sum float64
		for _, x := range vector {
			sum += float64(x)
		}
		if len(vector) == 0 || len(vector) != len(vectors[0]) || math.IsNaN(sum) || math.IsInf(sum, 0) {
			return nil, errors.New("embed: got vectors that are empty, of unequal sizes or not finite")
		}
	}
	return vectors, nil
}
