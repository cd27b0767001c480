// Package pipeline puts retrieval, judging and enforce in order: Answer holds
// that order. It serves no HTTP.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/internal/store"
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
	// Serving turns on the analytics, the ledger and the stored overrides.
	Serving bool
	// Observe and Spent, if set, are told each count and each line of the ledger.
	Observe func(store.Count, int64)
	Spent   func(store.Use, store.Amount)
	// Trace, if set, opens the span of one stage.
	Trace func(ctx context.Context, agent, stage string) (context.Context, func(failure ground.Failure))
}

// Pipeline answers and checks under one configuration. It is safe for concurrent use.
type Pipeline struct {
	config    *config.Config
	log       *slog.Logger
	bench     *bench
	upstreams map[string]chatModel
	library   *library
	options   Options
	// store is nil for a command that neither serves nor has anything stored.
	store      store.Store
	limits     limits
	health     health
	modelNames modelNames

	inForce    atomic.Pointer[overridden]
	refreshing sync.Mutex
	// stop ends the background work, and waits for it.
	stop func()
}

// New wires a pipeline. It loads no model and opens no index: Load does, or
// else the first request that needs one.
func New(cfg *config.Config, options Options) (*Pipeline, error) {
	p := &Pipeline{
		config:    cfg,
		log:       cmp.Or(options.Logger, slog.New(slog.DiscardHandler)),
		bench:     newBench(cfg, options.Progress),
		upstreams: map[string]chatModel{},
		options:   options, modelNames: modelNames{seen: map[string]bool{}}, stop: func() {},
	}
	p.inForce.Store(&overridden{config: cfg})
	models := p.bench.models[config.EmbeddedJudge]
	p.library = newLibrary(cfg, models, p.log, options.Progress)
	for name, settings := range cfg.Upstreams {
		if settings.BaseURL == "" {
			p.upstreams[name] = upstream.Extractive{Reranker: models}
			continue
		}
		server, err := upstream.NewServer(name, settings)
		if err != nil {
			return nil, err
		}
		p.upstreams[name] = server
	}
	if err := p.openStore(); err != nil {
		return nil, err
	}
	if options.Serving {
		p.startBackground()
	}
	if err := p.openLimits(); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Pipeline) startBackground() {
	ctx, cancel := context.WithCancel(context.Background())
	if err := p.refreshOverrides(ctx); err != nil {
		p.log.Warn("the stored overrides cannot be read yet; the file's settings hold", "cause", err)
	}
	var running sync.WaitGroup
	running.Go(func() { p.followOverrides(ctx) })
	p.stop = func() {
		cancel()
		running.Wait()
	}
}

// Load readies the models that the agents use, and brings the index up to date.
func (p *Pipeline) Load(ctx context.Context) error {
	if err := p.bench.load(ctx, p.Config()); err != nil {
		return err
	}
	p.warnOfGaps()
	if _, err := p.Index(ctx); err != nil {
		return err
	}
	return p.warmScope(ctx)
}

// warmScope has the embedded judge read each agent's subject now, and not within its first request's timeout.
func (p *Pipeline) warmScope(ctx context.Context) error {
	check := p.config.Checks.Scope
	check.Timeout = time.Minute
	for name := range p.config.Agents {
		agent, _ := p.config.Settings(name)
		if !agent.Scope || p.bench.models[check.Judge] == nil {
			continue
		}
		topics, err := p.library.topicsOf(ctx, agent)
		if err != nil {
			return err
		}
		_, _ = p.bench.judges[check.Judge].Scope(ctx, check, agent, topics, judging.Message{Text: "How do I change my address?"})
	}
	return nil
}

// LoadJudge readies only what Check needs.
func (p *Pipeline) LoadJudge(ctx context.Context) error {
	if models := p.bench.models[p.config.Checks.Citations.Judge]; models != nil {
		return models.Load(ctx, embedded.Entail)
	}
	return nil
}

// JudgeName names the model and fit that judge claims.
func (p *Pipeline) JudgeName() string { return p.claimJudge().Name() }

func (p *Pipeline) claimJudge() *judging.Judge {
	return p.bench.judges[p.config.Checks.Citations.Judge]
}

// ErrCeiling is returned for an agent whose text may not go where its request would take it.
var ErrCeiling = errors.New("this agent's text is above a ceiling")

// checkCeilings repeats for each request the check made at load, since an agent's settings can change.
func (p *Pipeline) checkCeilings(agent config.Settings) error {
	if err := p.config.Ceilings(agent); err != nil {
		p.log.Error("request stopped by a ceiling", "cause", err)
		return ErrCeiling
	}
	return nil
}

// PullModels downloads every embedded model, for a machine that will go offline.
func (p *Pipeline) PullModels(ctx context.Context) error {
	for models := range p.bench.allModels() {
		if err := models.Pull(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Close frees models, index and connections. No call may still be running.
func (p *Pipeline) Close() error {
	for _, model := range p.upstreams {
		if server, ok := model.(*upstream.Server); ok {
			server.Close()
		}
	}
	p.stop()
	err := errors.Join(p.closeLimits(), p.library.close(), p.bench.close())
	if p.store != nil {
		err = errors.Join(err, p.store.Close())
	}
	return err
}

// openStore opens it for a server, and for a command that may want the captures.
func (p *Pipeline) openStore() (err error) {
	wanted := p.options.Serving
	for name := range p.config.Agents {
		agent, _ := p.config.Settings(name)
		wanted = wanted || agent.KeepsResults || agent.Capture != nil
	}
	if wanted {
		p.store, err = store.Open(context.Background(), store.Options{
			Dir: p.config.DataDir, Redis: string(p.config.Redis),
			KeepCounts: p.config.Retention.Counts, KeepLedger: p.config.Retention.Ledger, Logger: p.log,
		})
	}
	return err
}

// Store returns the store of a pipeline that is serving.
func (p *Pipeline) Store() store.Store { return p.store }
