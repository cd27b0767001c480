package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"plumbline/config"
	"plumbline/internal/chatjudge"
	"plumbline/internal/decide"
	"plumbline/internal/embedded"
	"plumbline/internal/limit"
	"plumbline/internal/nn"
	"plumbline/internal/outside"
	"plumbline/internal/systemone"
	"plumbline/judging"
	"plumbline/moderation"
)

// bench holds every configured judge. Checks that name one judge share its connection.
type bench struct {
	judges    map[string]*judging.Judge
	moderator *moderation.Moderator
	models    map[string]*embedded.Models
	// builtIn has the embedding model that the fitted heads were fitted to.
	builtIn  *embedded.Models
	deciders map[string]decider
	// shared gets its limiter from openLimits, before any judge is asked.
	shared struct{ *limit.Limiter }
}

// replicas is nil without Redis.
func (b *bench) replicas(cfg *config.Config) outside.Replicas {
	if cfg.Redis == "" {
		return nil
	}
	return &b.shared
}

// outsideModel is the model that an outside judge is asked for, or "" if the file does not say.
func outsideModel(judge config.Judge) string {
	switch judge.Kind {
	case config.EmbeddedKind:
		return ""
	case config.SystemOneKind:
		return cmp.Or(judge.Model, systemone.DefaultModel)
	default:
		return judge.Model
	}
}

type decider interface {
	decide.Decider
	Close()
}

func newBench(cfg *config.Config, progress io.Writer) *bench {
	b := &bench{judges: map[string]*judging.Judge{}, models: map[string]*embedded.Models{}, deciders: map[string]decider{}}
	options := embedded.Options{Dir: cfg.Models.Dir, Workers: cfg.Models.Workers, Precision: nn.Precision(cfg.Models.Precision), Progress: progress}
	for name, judge := range cfg.Judges {
		switch judge.Kind {
		case config.EmbeddedKind:
			b.models[name] = embedded.New(withModels(options, judge.Models))
		case config.SystemOneKind:
			b.deciders[name] = systemone.New(name, judge, b.replicas(cfg))
		case config.ChatKind:
			b.deciders[name] = chatjudge.New(name, judge, b.replicas(cfg))
		case config.ModerationsKind:
		}
	}
	if b.builtIn = b.models[config.EmbeddedJudge]; b.builtIn.Custom(embedded.Embed) {
		b.builtIn = embedded.New(options)
	}
	for name, decider := range b.deciders {
		b.judges[name] = judging.NewOutside(name, decider, cfg.Judges[name])
	}
	for name, models := range b.models {
		b.judges[name] = judging.NewEmbedded(name, models, b.builtIn)
		if next := cfg.Judges[name].EscalateTo; next != "" {
			b.judges[name] = b.judges[name].Escalating(b.judges[next], float64(cfg.Checks.Citations.AutoAccept))
		}
	}
	b.moderator = b.newModerator(cfg)
	return b
}

func withModels(options embedded.Options, named config.JudgeModels) embedded.Options {
	options.Models = map[embedded.Job]string{}
	for job, model := range map[embedded.Job]string{
		embedded.Embed: named.Embed, embedded.Rerank: named.Rerank, embedded.Entail: named.Entail,
		embedded.Injection: named.Injection, embedded.Moderation: named.Moderation,
	} {
		if model != "" {
			options.Models[job] = model
		}
	}
	return options
}

func (b *bench) newModerator(cfg *config.Config) *moderation.Moderator {
	check := cfg.Checks.Moderation
	switch name := check.Judge; {
	case b.models[name] != nil:
		return moderation.NewEmbedded(name, b.models[name], b.builtIn, check)
	case b.deciders[name] != nil:
		return moderation.NewDecided(name, b.deciders[name], cfg.Judges[name], check)
	default:
		return moderation.NewService(name, cfg.Judges[name], check, b.replicas(cfg))
	}
}

// needs lists the jobs that each set of models must be ready for.
type needs map[*embedded.Models][]embedded.Job

func (b *bench) needs(cfg *config.Config) needs {
	n := needs{}
	add := func(on bool, judge string, heads bool, jobs ...embedded.Job) {
		if models := b.models[judge]; on && models != nil {
			n[models] = append(n[models], jobs...)
			if heads {
				n[b.builtIn] = append(n[b.builtIn], embedded.Embed)
			}
		}
	}
	for name := range cfg.Agents {
		agent, _ := cfg.Settings(name)
		add(len(agent.Sources) > 0 && cfg.Embeddings == nil, config.EmbeddedJudge, false, embedded.Embed)
		add(agent.Strict && !agent.Passages && (agent.Retrieves() || agent.Citations != config.Off), config.EmbeddedJudge, false, embedded.Rerank)
		add(agent.Scope, cfg.Checks.Scope.Judge, true)
		add(agent.Passages, cfg.Checks.Passages.Judge, true, embedded.Rerank, embedded.Entail)
		add(agent.Citations != config.Off, cfg.Checks.Citations.Judge, false, embedded.Entail)
		add(agent.Moderated, cfg.Checks.Moderation.Judge, true)
	}
	// A model that the operator named is tried at start, used or not.
	for name, models := range b.models {
		for job := range withModels(embedded.Options{}, cfg.Judges[name].Models).Models {
			n[models] = append(n[models], job)
		}
	}
	return n
}

func (b *bench) load(ctx context.Context, cfg *config.Config) error {
	for models, jobs := range b.needs(cfg) {
		if err := models.Load(ctx, jobs...); err != nil {
			return err
		}
	}
	for name, models := range b.models {
		if !models.Has(embedded.Moderation) {
			continue
		}
		if labels, err := models.Labels(ctx, embedded.Moderation); err != nil || !moderation.Understands(labels) {
			return errors.Join(err, fmt.Errorf("judges.%s.models.moderation: none of the labels %q names a kind of harm", name, labels))
		}
	}
	return nil
}

// allModels returns each set of models once.
func (b *bench) allModels() map[*embedded.Models]bool {
	all := map[*embedded.Models]bool{b.builtIn: true}
	for _, models := range b.models {
		all[models] = true
	}
	return all
}

func (b *bench) close() (err error) {
	b.moderator.Close()
	for _, decider := range b.deciders {
		decider.Close()
	}
	for models := range b.allModels() {
		err = errors.Join(err, models.Close())
	}
	return err
}
