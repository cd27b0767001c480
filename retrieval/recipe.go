package retrieval

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"plumbline/retrieval/internal/cut"
	"plumbline/retrieval/internal/document"
	"plumbline/retrieval/internal/rank"
	"plumbline/retrieval/internal/store"
)

// recipe is the version of the way from a file to its passages and features.
// Raise it with any change to them: files stored under another are indexed again.
const recipe = 4

const (
	// embedBatch is the most passages in one call to the embedder.
	embedBatch = 32
	// A file with more passages than largeFile saves each batch, so that an interruption loses little.
	largeFile = 4 * embedBatch
)

func parse(name string, data []byte) (store.File, error) {
	doc, err := document.Read(name, data)
	if err != nil {
		return store.File{}, err
	}
	passages, sections := cut.Cut(doc)
	label := store.Label{Path: name, Title: doc.Title, Edition: doc.Edition}
	return store.File{Document: store.Document{Label: label, Sections: sections}, Passages: passages, Unread: doc.Unread}, nil
}

// features returns the terms and vectors of a file's passages.
func (ix *Index) features(ctx context.Context, folder string, f store.File) ([]byte, error) {
	var features []byte
	done := 0
	for batch := range slices.Chunk(f.Passages, embedBatch) {
		part, err := ix.resumeBatch(ctx, folder, f, batch)
		if err != nil {
			return nil, err
		}
		features, done = append(features, part...), done+len(batch)
		if ix.largeFileProgress != nil && len(f.Passages) > largeFile {
			ix.largeFileProgress(f.Path, done, len(f.Passages))
		}
	}
	return features, nil
}

func (ix *Index) resumeBatch(ctx context.Context, folder string, f store.File, batch []cut.Passage) ([]byte, error) {
	if len(f.Passages) <= largeFile {
		return ix.batchFeatures(ctx, f.Title, batch)
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%d %q %#v", recipe, f.Title, batch))
	draft := store.Draft{Folder: folder, Path: f.Path, Digest: hex.EncodeToString(digest[:])}
	features, err := ix.store.Drafted(ctx, draft)
	if err != nil || features != nil {
		return features, err
	}
	if features, err = ix.batchFeatures(ctx, f.Title, batch); err != nil {
		return nil, err
	}
	return features, ix.store.SaveDraft(ctx, draft, features)
}

func (ix *Index) batchFeatures(ctx context.Context, title string, batch []cut.Passage) (features []byte, err error) {
	texts := make([]string, len(batch))
	for i, p := range batch {
		texts[i] = searchText(title, p)
	}
	vectors, err := ix.embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	for i, p := range batch {
		features = rank.AppendFeatures(features, append(rank.Terms(texts[i]), sectionTerms(p.SectionID)...), vectors[i])
	}
	return features, nil
}

// searchText sets a passage under its title and headings, which often name what its text only calls "it".
func searchText(title string, p cut.Passage) string {
	switch {
	case p.Heading == "":
		return title + "\n" + p.Text
	case strings.HasPrefix(p.Heading, title):
		return p.Heading + "\n" + p.Text
	}
	return title + " > " + p.Heading + "\n" + p.Text
}

// sectionTerms lets a passage be found by its section and by those above it.
func sectionTerms(id string) []string {
	var terms []string
	for ; id != ""; id = id[:max(0, strings.LastIndexAny(id, ".("))] {
		terms = append(terms, rank.SectionTerm(id))
	}
	return terms
}
