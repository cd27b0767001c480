package pipeline

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/retrieval"
)

// searchResults is how many sources Search returns.
const searchResults = 10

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
}

func newLibrary(cfg *config.Config, models *embedded.Models, log *slog.Logger, progress io.Writer) *library {
	l := &library{
		options: retrieval.Options{Dir: cfg.DataDir, Embedder: models, Model: models.Revision(embedded.Embed)},
		log:     log, progress: progress, turn: make(chan struct{}, 1),
	}
	for _, agent := range cfg.Agents {
		l.folders = append(l.folders, foldersOf(agent)...)
	}
	return l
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
	passages, err := p.library.find(ctx, agent, retrieval.Query{Text: query, Limit: searchResults})
	return numbered(passages), err
}

// find returns an agent's candidates for a query.
func (l *library) find(ctx context.Context, agent config.Settings, query retrieval.Query) ([]ground.Passage, error) {
	query.Folders = foldersOf(agent.Agent)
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
	topics, err := l.index.Topics(ctx, foldersOf(agent.Agent))
	if err == nil {
		l.topics.Store(agent.Name, topics)
	}
	return topics, err
}

func (l *library) sync(ctx context.Context, again bool) (report retrieval.Report, err error) {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return report, ctx.Err()
	}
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
	for _, skipped := range report.Skipped {
		l.log.Warn("document skipped", "path", skipped.Path, "cause", skipped.Cause)
	}
	if report.Indexed+report.Removed > 0 {
		l.topics.Clear()
	}
	l.synced.Store(true)
	return report, nil
}

// showProgress writes about ten lines, however many files there are.
func (l *library) showProgress(done, total int) {
	if l.progress != nil && done > 0 && (done == total || done%max(total/10, 1) == 0) {
		fmt.Fprintf(l.progress, "indexing: %d of %d files\n", done, total)
	}
}

func (l *library) close() error {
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
