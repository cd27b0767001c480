package console

import (
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"plumbline/config"
	"plumbline/internal/openai"
)

const defaultChanges, maxAudit = 100, 1000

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
