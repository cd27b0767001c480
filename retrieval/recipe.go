package retrieval

import (
	"context"
	"slices"
	"strings"

	"plumbline/retrieval/internal/cut"
	"plumbline/retrieval/internal/document"
	"plumbline/retrieval/internal/rank"
	"plumbline/retrieval/internal/store"
)

// recipe is the version of the way from a file to its passages and features.
// Raise it with any change to them: files stored under another are indexed again.
const recipe = 3

// embedBatch is the most passages in one call to the embedder.
const embedBatch = 32

func parse(name string, data []byte) (store.File, error) {
	doc, err := document.Read(name, data)
	if err != nil {
		return store.File{}, err
	}
	passages, sections := cut.Cut(doc)
	label := store.Label{Path: name, Title: doc.Title, Edition: doc.Edition}
	return store.File{Document: store.Document{Label: label, Sections: sections}, Passages: passages}, nil
}

// features returns the terms and vectors of a file's passages.
func (ix *Index) features(ctx context.Context, f store.File) ([]byte, error) {
	var features []byte
	for batch := range slices.Chunk(f.Passages, embedBatch) {
		texts := make([]string, len(batch))
		for i, p := range batch {
			texts[i] = searchText(f.Title, p)
		}
		vectors, err := ix.embed(ctx, texts)
		if err != nil {
			return nil, err
		}
		for i, p := range batch {
			features = rank.AppendFeatures(features, append(rank.Terms(texts[i]), sectionTerms(p.SectionID)...), vectors[i])
		}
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
