package pipeline

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/internal/outside"
	"plumbline/retrieval"
)

const (
	// searchResults is how many sources Search returns.
	searchResults = 10
	// progressEvery is the longest that indexing goes on without a line of progress.
	progressEvery = 5 * time.Second
)

// library is the index over all the agents' folders, opened on first use.
type library struct {
	options  retrieval.Options
	folders  []retrieval.Folder
	log      *slog.Logger
	progress io.Writer
	// turn is held while the index is opened or synced; unlike a mutex, a waiter can leave.
	turn   chan struct{}
	index  *retrieval.Index
	synced atomic.Bool
	// topics holds each agent's, until the next sync.
	topics sync.Map
	// missing says, by path, whether a source has gone since the start.
	missing sync.Map
	latest  atomic.Pointer[retrieval.Report]

	retrievers retrievers
	// embeddings is nil if the embedded model is used.
	embeddings *embeddingService

	showing sync.Mutex
	shown   time.Time
}

func newLibrary(cfg *config.Config, models *embedded.Models, log *slog.Logger, progress io.Writer) *library {
	l := &library{log: log, progress: progress, turn: make(chan struct{}, 1), retrievers: retrievers{client: outside.NewClient()}}
	l.options = retrieval.Options{Dir: cfg.DataDir, URL: string(cfg.Index), LargeFileProgress: l.showFileProgress}
	if cfg.Embeddings == nil {
		l.options.Embedder, l.options.Model = models, models.Revision(embedded.Embed)
	} else {
		l.embeddings = newEmbeddingService(*cfg.Embeddings)
		l.options.Embedder, l.options.Model = l.embeddings, l.embeddings.revision()
	}
	for _, agent := range cfg.Agents {
		l.folders = append(l.folders, foldersOf(agent)...)
	}
	slices.SortStableFunc(l.folders, func(a, b retrieval.Folder) int { return cmp.Compare(a.Path, b.Path) })
	l.folders = slices.CompactFunc(l.folders, func(a, b retrieval.Folder) bool { return a.Path == b.Path })
	return l
}

// present returns those of an agent's folders that have not gone.
func (l *library) present(agent config.Settings) []retrieval.Folder {
	return slices.DeleteFunc(foldersOf(agent.Agent), func(folder retrieval.Folder) bool {
		missing, _ := l.missing.Load(folder.Path)
		return missing == true
	})
}

func foldersOf(agent config.Agent) []retrieval.Folder {
	folders := make([]retrieval.Folder, len(agent.Sources))
	for i, source := range agent.Sources {
		folders[i] = retrieval.Folder{
			Path: source.Path, FS: source.FS, Provenance: source.Provenance,
			ID: source.ID, Version: source.Version, Effective: string(source.Effective), Superseded: source.Superseded, URL: source.URL,
		}
	}
	return folders
}

// Index brings the index up to date with the agents' folders.
func (p *Pipeline) Index(ctx context.Context) (retrieval.Report, error) {
	return p.library.sync(ctx, true)
}

// Search returns an agent's best sources for a query, numbered from 1.
func (p *Pipeline) Search(ctx context.Context, agent config.Settings, query string) ([]ground.Passage, error) {
	if err := p.checkCeilings(agent); err != nil {
		return nil, err
	}
	passages, err := p.library.find(ctx, agent, retrieval.Query{Text: query, Limit: searchResults})
	return numbered(passages), err
}

// find returns an agent's candidates for a query.
func (l *library) find(ctx context.Context, agent config.Settings, query retrieval.Query) ([]ground.Passage, error) {
	if agent.Retriever == nil {
		return l.search(ctx, agent, query)
	}
	var own, retrieved []ground.Passage
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		own, err = l.search(ctx, agent, query)
		return err
	})
	group.Go(func() (err error) {
		retrieved, err = l.retrievers.find(ctx, agent, query)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return alternate(retrieved, own, query.Limit), nil
}

func (l *library) search(ctx context.Context, agent config.Settings, query retrieval.Query) ([]ground.Passage, error) {
	query.Folders = l.present(agent)
	if len(query.Folders) == 0 {
		return nil, nil
	}
	if err := l.ready(ctx); err != nil {
		return nil, err
	}
	return l.index.Search(ctx, query)
}

func (l *library) ready(ctx context.Context) (err error) {
	if !l.synced.Load() {
		_, err = l.sync(ctx, false)
	}
	return err
}

// topicsOf returns the titles and headings of an agent's documents.
func (l *library) topicsOf(ctx context.Context, agent config.Settings) ([]string, error) {
	if len(agent.Sources) == 0 {
		return nil, nil
	}
	if known, ok := l.topics.Load(agent.Name); ok {
		return known.([]string), nil
	}
	if err := l.ready(ctx); err != nil {
		return nil, err
	}
	topics, err := l.index.Topics(ctx, l.present(agent))
	if err == nil {
		l.topics.Store(agent.Name, topics)
	}
	return topics, err
}

func (l *library) take(ctx context.Context) error {
	select {
	case l.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *library) release() { <-l.turn }

func (l *library) sync(ctx context.Context, again bool) (report retrieval.Report, err error) {
	if err := l.take(ctx); err != nil {
		return report, err
	}
	defer l.release()
	if len(l.folders) == 0 || l.synced.Load() && !again {
		return report, nil
	}
	if l.index == nil {
		if l.index, err = retrieval.Open(ctx, l.options); err != nil {
			return report, err
		}
	}
	if report, err = l.index.Sync(ctx, l.folders, l.showProgress); err != nil {
		return report, err
	}
	l.record(report)
	l.synced.Store(true)
	return report, nil
}

// close waits for a Watch that has been told to stop.
func (l *library) close() error {
	l.turn <- struct{}{}
	defer l.release()
	l.retrievers.client.CloseIdleConnections()
	if l.embeddings != nil {
		l.embeddings.connection.Close()
	}
	if l.index == nil {
		return nil
	}
	return l.index.Close()
}

func numbered(passages []ground.Passage) []ground.Passage {
	for i := range passages {
		passages[i].N, passages[i].Role = i+1, ground.Evidence
	}
	return passages
}
