package console

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/openai"
)

const (
	// recentDays is how many days in UTC, today's included, count as lately.
	recentDays               = 7
	defaultChanges, maxAudit = 100, 1000
)

var checkNames = []string{"scope", "passages", "citations", "moderation"}

// switches holds, by check, a bool, or for citations a config.Mode.
type switches map[string]any

func switchesOf(agent config.Settings) switches {
	return switches{"scope": agent.Scope, "passages": agent.Passages, "citations": agent.Citations, "moderation": agent.Moderated}
}

func switchesSet(checks config.AgentChecks) switches {
	set := switches{}
	for name, on := range map[string]*bool{"scope": checks.Scope, "passages": checks.Passages, "moderation": checks.Moderation} {
		if on != nil {
			set[name] = *on
		}
	}
	if checks.Citations != "" {
		set["citations"] = checks.Citations
	}
	return set
}

func (s switches) on(check string) bool { return s[check] != false && s[check] != config.Off }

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

func (s *server) override(r *http.Request) (agentView, error) {
	agent, err := s.settings(r.PathValue("name"))
	if err != nil {
		return agentView{}, err
	}
	patch, err := readBody(r)
	if err != nil {
		return agentView{}, err
	}
	if err := s.pipeline.Override(r.Context(), agent.Name, patch, caller(r)); err != nil {
		return agentView{}, err
	}
	return s.agent(r)
}

type shadow struct {
	Agent string `json:"agent"`
	Check string `json:"check"`
	File  any    `json:"file"`
	Value any    `json:"value"`
}

func (s *server) overrides(*http.Request) (map[string][]shadow, error) {
	cfg, overrides, shadows := s.pipeline.FileConfig(), s.pipeline.Overrides(), []shadow{}
	for _, name := range agentNames(cfg) {
		agent, _ := cfg.Settings(name)
		file, set := switchesOf(agent), switchesSet(overrides[name])
		for _, check := range checkNames {
			if value, ok := set[check]; ok {
				shadows = append(shadows, shadow{name, check, file[check], value})
			}
		}
	}
	return map[string][]shadow{"overrides": shadows}, nil
}

type changeView struct {
	At     time.Time `json:"at"`
	Agent  string    `json:"agent"`
	By     string    `json:"by"`
	Before switches  `json:"before"`
	After  switches  `json:"after"`
}

func (s *server) audit(r *http.Request) (map[string][]changeView, error) {
	limit := defaultChanges
	if text := r.URL.Query().Get("limit"); text != "" {
		var err error
		if limit, err = strconv.Atoi(text); err != nil || limit < 1 || limit > maxAudit {
			return nil, openai.Invalid("invalid_value", "limit", "limit must be a whole number from 1 to %d", maxAudit)
		}
	}
	changes, err := s.pipeline.Store().Audit(r.Context(), limit)
	if err != nil {
		return nil, err
	}
	views := make([]changeView, len(changes))
	for i, change := range changes {
		views[i] = changeView{At: change.At.UTC(), Agent: change.Agent, By: change.By}
		if views[i].Before, err = storedSwitches(change.Before); err != nil {
			return nil, err
		}
		if views[i].After, err = storedSwitches(change.After); err != nil {
			return nil, err
		}
	}
	return map[string][]changeView{"changes": views}, nil
}

func storedSwitches(override string) (switches, error) {
	if override == "" {
		return switches{}, nil
	}
	var checks config.AgentChecks
	err := json.Unmarshal([]byte(override), &checks)
	return switchesSet(checks), err
}
