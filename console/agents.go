package console

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/openai"
)

// recentDays is how many days in UTC, today's included, count as lately.
const recentDays = 7

type agentView struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Audience    config.Audience `json:"audience"`
	Upstream    string          `json:"upstream"`
	Model       string          `json:"model"`
	Strict      bool            `json:"strict"`
	Release     config.Release  `json:"release"`
	Effective   switches        `json:"effective"`
	File        switches        `json:"file"`
	Overridden  switches        `json:"overridden"`
	// Enforce is nil if the store cannot be read.
	Enforce map[string]int64 `json:"enforce"`
}

func agentNames(cfg *config.Config) []string { return slices.Sorted(maps.Keys(cfg.Agents)) }

func (s *server) settings(name string) (config.Settings, error) {
	agent, ok := s.pipeline.Config().Settings(name)
	if !ok {
		return agent, fault(http.StatusNotFound, "agent_not_found", "there is no agent named %q", openai.Excerpt(name))
	}
	return agent, nil
}

func (s *server) views(ctx context.Context, names ...string) []agentView {
	cfg, overrides, enforced := s.pipeline.Config(), s.pipeline.Overrides(), s.enforcedLately(ctx, names)
	views := make([]agentView, len(names))
	for i, name := range names {
		agent, _ := cfg.Settings(name)
		file, _ := s.pipeline.FileConfig().Settings(name)
		views[i] = agentView{
			Name: name, Description: agent.Description, Audience: agent.Audience, Upstream: agent.Upstream, Model: agent.Model,
			Strict: agent.Strict, Release: agent.Release, Enforce: enforced[name],
			Effective: switchesOf(agent), File: switchesOf(file), Overridden: switchesSet(overrides[name]),
		}
	}
	return views
}

// enforcedLately returns nil if the store is away: the settings are worth showing without it.
func (s *server) enforcedLately(ctx context.Context, agents []string) map[string]map[string]int64 {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	to := time.Now().Truncate(day).Add(day)
	buckets, err := s.pipeline.Store().Counts(ctx, to.Add(-recentDays*day), to, day)
	if err != nil {
		s.log.Warn("the counts could not be read", "cause", err)
		return nil
	}
	sums := map[string]map[string]int64{}
	for _, name := range agents {
		sums[name] = map[string]int64{"days": recentDays, "answers": 0, "citations_removed": 0, "sentences_removed": 0, "refused": 0}
	}
	for _, bucket := range buckets {
		if sum := sums[bucket.Agent]; sum != nil && bucket.Metric == ground.MetricEnforce {
			sum[bucket.Label] += bucket.N
		}
	}
	return sums
}

func (s *server) agents(r *http.Request) (map[string]any, error) {
	cfg := s.pipeline.Config()
	return map[string]any{"agents": s.views(r.Context(), agentNames(cfg)...), "default_agent": cfg.DefaultAgent}, nil
}

func (s *server) agent(r *http.Request) (agentView, error) {
	agent, err := s.settings(r.PathValue("name"))
	if err != nil {
		return agentView{}, err
	}
	return s.views(r.Context(), agent.Name)[0], nil
}
