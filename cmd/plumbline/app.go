package main

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"plumbline/config"
	"plumbline/pipeline"
)

// app is what a command works with.
type app struct {
	config   *config.Config
	pipeline *pipeline.Pipeline
	log      *slog.Logger
}

// run wires the application, logging from the given level, and closes it after work.
func (s *setup) run(cmd *cobra.Command, level slog.Level, work func(app) error) error {
	cfg, err := s.load()
	if err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
	p, err := pipeline.New(cfg, pipeline.Options{Logger: log, Progress: cmd.ErrOrStderr()})
	if err != nil {
		return err
	}
	return errors.Join(work(app{cfg, p, log}), p.Close())
}

func (a app) agentNames() []string { return slices.Sorted(maps.Keys(a.config.Agents)) }

// agent returns the named agent, else the default one, else the only one.
func (a app) agent(name string) (config.Settings, error) {
	names := a.agentNames()
	if name == "" {
		name = a.config.DefaultAgent
	}
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	agent, ok := a.config.Settings(name)
	switch {
	case ok:
		return agent, nil
	case len(names) == 0:
		return agent, errors.New("the configuration has no agents")
	case name == "":
		return agent, fmt.Errorf("choose an agent with --agent: %s", strings.Join(names, ", "))
	default:
		return agent, fmt.Errorf("there is no agent named %q; the agents are: %s", name, strings.Join(names, ", "))
	}
}
