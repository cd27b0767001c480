package config

import (
	"cmp"
	"slices"
)

// Settings is an agent with nothing left unset: Release and Result are filled
// in, and the fields below replace the agent's Checks and RequireCitations.
type Settings struct {
	Agent
	Name                       string
	Scope, Passages, Moderated bool
	Citations                  Mode
	KeepsResults               bool
	CitationsNeeded            bool
}

// Settings resolves the named agent against the platform's defaults.
func (c *Config) Settings(name string) (Settings, bool) {
	agent, ok := c.Agents[name]
	if !ok {
		return Settings{}, false
	}
	return c.resolve(name, agent), true
}

// PlainAgent returns an agent with every default, for a suite that is run with a file that has none.
func (c *Config) PlainAgent(model string) Settings {
	var agent Agent
	agent.setDefaults()
	agent.Model = model
	return c.resolve("default", agent)
}

func (c *Config) resolve(name string, agent Agent) Settings {
	s := Settings{Agent: agent, Name: name}
	// Only sources that we number are sure to have markers.
	s.CitationsNeeded = orDefault(agent.RequireCitations, !slices.ContainsFunc(agent.Evidence, func(e Evidence) bool { return e != fromSources }))
	s.KeepsResults = orDefault(agent.Results, c.Results)
	s.Debug = agent.Debug || c.Debug
	s.Citations = cmp.Or(agent.Checks.Citations, c.Checks.Citations.defaultMode())
	s.Scope = orDefault(agent.Checks.Scope, c.Checks.Scope.Enabled)
	s.Passages = orDefault(agent.Checks.Passages, c.Checks.Passages.Enabled)
	s.Moderated = agent.Audience == Public || orDefault(agent.Checks.Moderation, c.Checks.Moderation.Enabled)
	s.Release = cmp.Or(agent.Release, s.defaultRelease())
	s.Result = cmp.Or(agent.Result, s.defaultResult())
	return s
}

// Guarded reports whether the agent may serve only the routes that it can check.
func (s Settings) Guarded() bool {
	return s.Scope || s.Passages || s.Citations != Off || s.Moderated
}

func (c CitationsCheck) defaultMode() Mode {
	if !c.Enabled {
		return Off
	}
	return c.Mode
}

func (s Settings) defaultRelease() Release {
	switch {
	case s.Audience == Public:
		return Whole
	case s.Citations == Enforce || s.Moderated || s.InlineMarks:
		return Sentence
	default:
		return Live
	}
}

func (s Settings) defaultResult() Detail {
	if s.Audience == Public {
		return ReaderResult
	}
	return FullResult
}

func orDefault[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}
