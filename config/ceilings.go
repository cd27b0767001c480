package config

import (
	"errors"
	"fmt"
	"slices"
)

// Level is how sensitive text is.
type Level string

const (
	open      Level = "open"
	sensitive Level = "sensitive"
	// Restricted is the most sensitive level.
	Restricted Level = "restricted"
)

var levels = []Level{open, sensitive, Restricted}

// exceeds reports whether l is more sensitive than ceiling. The zero value is open.
func (l Level) exceeds(ceiling Level) bool {
	return slices.Index(levels, l) > max(slices.Index(levels, ceiling), 0)
}

// level returns the agent's level, and what gives it that level.
func (a Agent) level() (level Level, because string) {
	level, because = open, "by default"
	for _, source := range a.Sources {
		if source.Classification.exceeds(level) {
			level, because = source.Classification, "through its source "+source.Path
		}
	}
	if a.Classification.exceeds(level) {
		level, because = a.Classification, "by its own classification"
	}
	return level, because
}

// Ceilings reports each place that an agent's text would reach, but may not.
func (c *Config) Ceilings(agent Settings) error {
	level, because := agent.level()
	if level == open {
		return nil
	}
	var errs []error
	fault := func(format string, args ...any) {
		errs = append(errs, fmt.Errorf("agent %q is %s %s, but %s", agent.Name, level, because, fmt.Sprintf(format, args...)))
	}
	const remedy = "raise its ceiling, or choose another"
	if agent.Audience == Public {
		fault("its audience is public, which allows only open")
	}
	if upstream := c.Upstreams[agent.Upstream]; upstream.BaseURL != "" && level.exceeds(upstream.Ceiling) {
		fault("the ceiling of upstream %q (model %q) is %s; %s", agent.Upstream, agent.Model, upstream.Ceiling, remedy)
	}
	for _, name := range c.judgesOf(agent) {
		if judge := c.Judges[name]; judge.Kind != EmbeddedKind && level.exceeds(judge.Ceiling) {
			fault("the ceiling of judge %q (model %q) is %s; %s", name, judge.Model, judge.Ceiling, remedy)
		}
	}
	c.retrievalCeilings(agent, level, fault)
	return errors.Join(errs...)
}

// judgesOf names every judge that may see the agent's text.
func (c *Config) judgesOf(agent Settings) []string {
	var used []string
	use := func(on bool, name string) {
		if on {
			used = append(used, name)
		}
		if next := c.Judges[name].EscalateTo; on && next != "" {
			used = append(used, next)
		}
	}
	use(agent.Scope, c.Checks.Scope.Judge)
	use(agent.Passages, c.Checks.Passages.Judge)
	use(agent.Citations != Off, c.Checks.Citations.Judge)
	use(agent.Moderated, c.Checks.Moderation.Judge)
	slices.Sort(used)
	return slices.Compact(used)
}

// JudgeAllows returns an error if an outside judge may not see an agent's text.
func (c *Config) JudgeAllows(name string, agent Settings) error {
	if level, because := agent.level(); level.exceeds(c.Judges[name].Ceiling) {
		return fmt.Errorf("agent %q is %s %s, but the ceiling of judge %q is %s", agent.Name, level, because, name, c.Judges[name].Ceiling)
	}
	return nil
}
