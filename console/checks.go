package console

import (
	"net/http"
	"time"

	"plumbline/config"
)

type thresholds map[string]config.Probability

type checkView struct {
	Name       string     `json:"name"`
	Default    any        `json:"default"`
	Judge      string     `json:"judge"`
	TimeoutMS  int64      `json:"timeout_ms"`
	Thresholds thresholds `json:"thresholds"`
	AgentsOn   int        `json:"agents_on"`
}

func checkViews(cfg *config.Config) []checkView {
	defaults := switchesOf(cfg.PlainAgent(""))
	view := func(name, judge string, timeout time.Duration, levels thresholds) checkView {
		v := checkView{Name: name, Default: defaults[name], Judge: judge, TimeoutMS: timeout.Milliseconds(), Thresholds: levels}
		for agent := range cfg.Agents {
			if settings, _ := cfg.Settings(agent); switchesOf(settings).on(name) {
				v.AgentsOn++
			}
		}
		return v
	}
	scope, passages, citations, moderation := cfg.Checks.Scope, cfg.Checks.Passages, cfg.Checks.Citations, cfg.Checks.Moderation
	return []checkView{
		view("scope", scope.Judge, scope.Timeout, thresholds{"small_talk": scope.SmallTalk, "in_scope": scope.InScope}),
		view("passages", passages.Judge, passages.Timeout, thresholds{
			"injection": passages.Injection, "relevance": passages.Relevance, "conflict": passages.Conflict, "evidence": passages.Evidence,
		}),
		view("citations", citations.Judge, citations.Timeout, thresholds{"auto_accept": citations.AutoAccept}),
		view("moderation", moderation.Judge, moderation.Timeout, thresholds{"threshold": moderation.Threshold}),
	}
}

func (s *server) checks(*http.Request) (map[string]any, error) {
	cfg := s.pipeline.Config()
	return map[string]any{
		"checks":          checkViews(cfg),
		"relevance_floor": cfg.Checks.RelevanceFloor,
		"moderation":      map[string]config.Responses{"input": cfg.Checks.Moderation.Input, "output": cfg.Checks.Moderation.Output},
	}, nil
}
