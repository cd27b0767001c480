// Package pipeline puts retrieval, judging and enforce in order. Answer and
// Check are the only ways through it; it serves no HTTP.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"

	"plumbline/config"
	"plumbline/internal/embedded"
	"plumbline/internal/upstream"
	"plumbline/judging"
)

// chatModel is an upstream of either kind.
type chatModel interface {
	Do(ctx context.Context, request upstream.Request) (*upstream.Response, error)
}

// Options says where a pipeline reports. The zero value is quiet.
type Options struct {
	Logger *slog.Logger
	// Progress shows downloads and indexing.
	Progress io.Writer
}

// Pipeline answers and checks under one configuration. It is safe for concurrent use.
type Pipeline struct {
	config    *config.Config
	log       *slog.Logger
	models    *embedded.Models
	judge     *judging.Judge
	upstreams map[string]chatModel
	library   *library
}

// New wires a pipeline. It loads no model and opens no index: Load does, or
// else the first request that needs one.
func New(cfg *config.Config, options Options) (*Pipeline, error) {
	p := &Pipeline{
		config:    cfg,
		log:       cmp.Or(options.Logger, slog.New(slog.DiscardHandler)),
		models:    embedded.New(embedded.Options{Dir: cfg.Models.Dir, Workers: cfg.Models.Workers, Progress: options.Progress}),
		upstreams: map[string]chatModel{},
	}
	p.judge = judging.NewEmbedded(p.models)
	p.library = newLibrary(cfg, p.models, p.log, options.Progress)
	for name, settings := range cfg.Upstreams {
		if settings.BaseURL == "" {
			p.upstreams[name] = upstream.Extractive{Reranker: p.models}
			continue
		}
		server, err := upstream.NewServer(name, settings)
		if err != nil {
			return nil, err
		}
		p.upstreams[name] = server
	}
	return p, nil
}

// Load readies the models that the agents use, and brings the index up to date.
func (p *Pipeline) Load(ctx context.Context) error {
	if err := p.models.Load(ctx, p.neededModels()...); err != nil {
		return err
	}
	_, err := p.Index(ctx)
	return err
}

// LoadJudge readies only what Check needs.
func (p *Pipeline) LoadJudge(ctx context.Context) error { return p.models.Load(ctx, embedded.Entail) }

func (p *Pipeline) neededModels() []embedded.Job {
	var jobs []embedded.Job
	for name := range p.config.Agents {
		agent, _ := p.config.Settings(name)
		if len(agent.Sources) > 0 {
			jobs = append(jobs, embedded.Embed)
		}
		if agent.Citations != config.Off {
			jobs = append(jobs, embedded.Entail)
		}
		if agent.Strict && (len(agent.Sources) > 0 || agent.Guarded()) {
			jobs = append(jobs, embedded.Rerank)
		}
	}
	return jobs
}

// PullModels downloads every embedded model, for a machine that will go offline.
func (p *Pipeline) PullModels(ctx context.Context) error { return p.models.Pull(ctx) }

// Close frees models, index and connections. No call may still be running.
func (p *Pipeline) Close() error {
	for _, model := range p.upstreams {
		if server, ok := model.(*upstream.Server); ok {
			server.Close()
		}
	}
	return errors.Join(p.library.close(), p.models.Close())
}
