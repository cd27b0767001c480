package retrieval

import (
	"context"
	"errors"
	"fmt"

	"plumbline/ground"
	"plumbline/retrieval/internal/cut"
	"plumbline/retrieval/internal/rank"
	"plumbline/retrieval/internal/store"
)

// Query is a search.
type Query struct {
	// Text is plain text: no character in it has a special meaning.
	Text string
	// Context is the user's earlier turns, oldest first, or empty.
	Context string
	// Folders are the only ones searched. One that was never synced has no passages.
	Folders []Folder
	// Limit is the most passages to return; 10 if it is not positive.
	Limit int
}

const (
	defaultLimit = 10
	// attempts bounds the searches made when files change under each of them.
	attempts = 3
)

// shared is what the passages of one file have in common.
type shared struct {
	store.Label
	outline *ground.Outline
}

// Search returns the passages nearest to q, best first, however far they are:
// whether one is relevant is for a judge to say. It sees every file that was
// committed before the call, by any process. Of the versions of a document in
// q.Folders, it searches only the one in force.
func (ix *Index) Search(ctx context.Context, q Query) ([]ground.Passage, error) {
	if q.Limit <= 0 {
		q.Limit = defaultLimit
	}
	var err error
	if q.Folders, err = checkFolders(q.Folders); err != nil {
		return nil, err
	}
	texts := q.Readings()
	if len(texts) == 0 || len(q.Folders) == 0 {
		return nil, nil
	}
	queries, err := ix.queries(ctx, texts)
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		hits, versions, err := ix.rank(ctx, q, queries)
		if err != nil {
			return nil, err
		}
		passages, err := ix.passages(ctx, q.Folders, versions, hits)
		if err != nil || len(passages) == len(hits) || attempt == attempts {
			return passages, err
		}
	}
}

func (ix *Index) queries(ctx context.Context, texts []string) ([]rank.Query, error) {
	excerpts := make([]string, len(texts))
	for i, text := range texts {
		excerpts[i] = ends(text)
	}
	vectors, err := ix.embed(ctx, excerpts)
	if err != nil {
		return nil, err
	}
	queries := make([]rank.Query, len(texts))
	for i, text := range texts {
		queries[i] = rank.Query{Terms: rank.Terms(text), Sections: cut.References(text), Vector: vectors[i]}
	}
	return queries, nil
}

func (ix *Index) rank(ctx context.Context, q Query, queries []rank.Query) (hits []rank.Hit, versions *catalog, err error) {
	err = ix.view(ctx, q.Folders, func(replicas []*replica, c *catalog) (err error) {
		shards := make([]*rank.Shard, len(replicas))
		for i, r := range replicas {
			shards[i] = r.Without(c.hidden[i])
		}
		lists := make([][]rank.Hit, len(queries))
		for i, query := range queries {
			if lists[i], err = rank.Search(shards, query, q.Limit); err != nil {
				return err
			}
		}
		hits, versions = interleave(lists[0], lists[len(lists)-1]), c
		return nil
	})
	return hits, versions, err
}

// passages reads the text of hits, leaving out those of files that have just changed.
func (ix *Index) passages(ctx context.Context, folders []Folder, versions *catalog, hits []rank.Hit) ([]ground.Passage, error) {
	passages := make([]ground.Passage, 0, len(hits))
	for _, hit := range hits {
		passage, err := ix.passage(ctx, folders[hit.Shard], hit)
		if errors.Is(err, store.ErrGone) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("read the index: %w", err)
		}
		passage.Superseded = versions.lapsed[hit.File]
		passages = append(passages, passage)
	}
	return passages, nil
}

func (ix *Index) passage(ctx context.Context, folder Folder, hit rank.Hit) (ground.Passage, error) {
	doc, cached := ix.documents.Get(hit.File)
	if !cached {
		stored, err := ix.store.Document(ctx, hit.File)
		if err != nil {
			return ground.Passage{}, err
		}
		doc = &shared{stored.Label, &ground.Outline{Sections: stored.Sections}}
		ix.documents.Add(hit.File, doc)
	}
	p, err := ix.store.Passage(ctx, hit.File, hit.Seq)
	e := folder.edition(doc.Label)
	return ground.Passage{
		Document: doc.Path, Title: doc.Title, Outline: doc.outline,
		Version: e.Version, Effective: e.Effective, Provenance: e.Provenance, URL: folder.address(doc.Label),
		Section: p.Section, Heading: p.Heading, Page: p.Page, Text: p.Text,
	}, err
}
