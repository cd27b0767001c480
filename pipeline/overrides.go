package pipeline

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"plumbline/config"
	"plumbline/internal/openai"
	"plumbline/internal/store"
)

// overridePoll is how often a replica looks for another's changes.
const overridePoll = 250 * time.Millisecond

// overridden is the configuration in force, with the stored overrides that made it.
type overridden struct {
	config  *config.Config
	stored  map[string][]byte
	applied map[string]config.AgentChecks
}

// Config returns the configuration with the stored overrides applied.
func (p *Pipeline) Config() *config.Config { return p.inForce.Load().config }

// FileConfig returns the configuration as the file has it.
func (p *Pipeline) FileConfig() *config.Config { return p.config }

// Overrides returns those in force, by agent. The map must not be changed.
func (p *Pipeline) Overrides() map[string]config.AgentChecks { return p.inForce.Load().applied }

// refreshOverrides leaves the last known settings in force if the store cannot be read.
func (p *Pipeline) refreshOverrides(ctx context.Context) error {
	p.refreshing.Lock()
	defer p.refreshing.Unlock()
	stored, err := p.store.Overrides(ctx)
	if err != nil || maps.EqualFunc(stored, p.inForce.Load().stored, bytes.Equal) {
		return err
	}
	next := &overridden{config: p.config, stored: stored, applied: map[string]config.AgentChecks{}}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		var override config.AgentChecks
		err := json.Unmarshal(stored[name], &override)
		changed, invalid := next.config.WithOverride(name, override)
		if err = errors.Join(err, invalid); err != nil {
			p.log.Warn("a stored override is not applied", "agent", name, "cause", err)
			continue
		}
		next.config, next.applied[name] = changed, override
		p.log.Info("an override shadows the file", "agent", name, "checks", string(stored[name]))
	}
	p.inForce.Store(next)
	return nil
}

func (p *Pipeline) followOverrides(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(overridePoll):
			_ = p.refreshOverrides(ctx) // The store logs its own outages.
		}
	}
}

// Override changes an agent's stored override, and logs who did. It holds from the next request.
func (p *Pipeline) Override(ctx context.Context, agent string, patch []byte, by string) error {
	if err := openai.Validate(patch); err != nil {
		return err
	}
	for {
		err := p.tryOverride(ctx, agent, patch, by)
		if err == nil {
			return p.refreshOverrides(ctx)
		}
		if !errors.Is(err, store.ErrChanged) {
			return err
		}
	}
}

func (p *Pipeline) tryOverride(ctx context.Context, agent string, patch []byte, by string) error {
	stored, err := p.store.Overrides(ctx)
	if err != nil {
		return err
	}
	var override config.AgentChecks
	_ = json.Unmarshal(stored[agent], &override) // None, or one that cannot be read, is an empty one.
	if override, err = override.Patched(patch); err == nil {
		_, err = p.config.WithOverride(agent, override)
	}
	if err != nil {
		return openai.Invalid("invalid_value", "checks", "%v", err)
	}
	var next []byte
	if override != (config.AgentChecks{}) {
		if next, err = json.Marshal(override); err != nil {
			return err
		}
	}
	if bytes.Equal(next, stored[agent]) {
		return nil
	}
	return p.store.Override(ctx, stored[agent], next, store.Change{
		At: time.Now().UTC(), Agent: agent, By: by, Before: string(stored[agent]), After: string(next),
	})
}
