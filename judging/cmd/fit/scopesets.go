package main

import (
	"bytes"
	_ "embed" // the model-labelled rows
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"plumbline/ground"
	"plumbline/judging/internal/scope"
)

// A language model wrote and labelled the rows of both files.
var (
	//go:embed data/scope_agents.jsonl
	scopeAgentsJSON []byte
	//go:embed data/scope_turns.json
	scopeTurnsJSON []byte
)

// The sets, as the report names them.
const (
	scopeCLINC     = "CLINC"
	scopeOthers    = "Other agents"
	scopeNoSubject = "Chatty request, no subject"
	scopeGreeted   = "Question with a greeting"
	scopeFollowUp  = "After an in-scope turn"
)

type scopeRow struct {
	set   string
	query scope.Query
	label ground.Scope
	// fold is shared by all rows of an agent.
	fold int
}

// readScopeRows returns the rows and the number of folds: one for each agent of CLINC.
func readScopeRows(dir string) ([]scopeRow, int, error) {
	path := filepath.Join(dir, "scope", "clinc.jsonl")
	lines, err := readLines[struct {
		Agent   scope.Query  `json:"agent"`
		Message string       `json:"message"`
		Label   ground.Scope `json:"label"`
	}](path)
	if err != nil {
		return nil, 0, err
	}
	var rows []scopeRow
	var agents []string
	for _, line := range lines {
		if !slices.Contains([]ground.Scope{ground.InScope, ground.OutOfScope, ground.SmallTalk}, line.Label) {
			return nil, 0, fmt.Errorf("%s: unknown label %q", path, line.Label)
		}
		if !slices.Contains(agents, line.Agent.Name) {
			agents = append(agents, line.Agent.Name)
		}
		line.Agent.Message = line.Message
		rows = append(rows, scopeRow{scopeCLINC, line.Agent, line.Label, slices.Index(agents, line.Agent.Name)})
	}
	if len(agents) < 2 {
		return nil, 0, fmt.Errorf("%s: leaving one agent out takes at least two", path)
	}
	written, err := writtenScopeRows(len(agents))
	return append(rows, written...), len(agents), err
}

type scopeAgent struct {
	Agent      scope.Query `json:"agent"`
	InScope    []string    `json:"in_scope"`
	OutOfScope []string    `json:"out_of_scope"`
}

type scopeTurns struct {
	SmallTalk []string `json:"small_talk"`
	Greetings []string `json:"greetings"`
	FollowUps []string `json:"follow_ups"`
	// Requests are short, and worded much like small talk.
	Requests []string `json:"requests"`
}

func writtenScopeRows(folds int) ([]scopeRow, error) {
	var turns scopeTurns
	if err := json.Unmarshal(scopeTurnsJSON, &turns); err != nil {
		return nil, err
	}
	lines := slices.Collect(bytes.Lines(scopeAgentsJSON))
	var rows []scopeRow
	for i, line := range lines {
		var agent scopeAgent
		if err := json.Unmarshal(line, &agent); err != nil {
			return nil, err
		}
		rows = append(rows, agent.rows(turns, i, len(lines), i%folds)...)
	}
	return rows, nil
}

// rows deals the agent its share of the turns, so that none is in two folds.
func (a scopeAgent) rows(turns scopeTurns, index, agents, fold int) (rows []scopeRow) {
	add := func(set, previous, message string, label ground.Scope) {
		query := a.Agent
		query.Previous, query.Message = previous, message
		rows = append(rows, scopeRow{set, query, label, fold})
	}
	for i, message := range a.InScope {
		add(scopeOthers, "", message, ground.InScope)
		add(scopeGreeted, "", fmt.Sprintf(turns.Greetings[(i+index)%len(turns.Greetings)], message), ground.InScope)
	}
	for i, message := range a.OutOfScope {
		add(scopeOthers, "", message, ground.OutOfScope)
		add(scopeGreeted, "", fmt.Sprintf(turns.Greetings[(i+index)%len(turns.Greetings)], message), ground.OutOfScope)
		add(scopeFollowUp, a.InScope[i%len(a.InScope)], message, ground.OutOfScope)
	}
	for i := index; i < len(turns.SmallTalk); i += agents {
		add(scopeOthers, "", turns.SmallTalk[i], ground.SmallTalk)
	}
	for i := index; i < len(turns.FollowUps); i += agents {
		add(scopeFollowUp, a.InScope[i%len(a.InScope)], turns.FollowUps[i], ground.InScope)
	}
	for i := index; i < len(turns.Requests); i += agents {
		rows = append(rows, scopeRow{scopeNoSubject, scope.Query{Message: turns.Requests[i]}, ground.InScope, fold})
	}
	return rows
}
