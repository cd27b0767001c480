package main

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/pipeline"
)

//go:embed example
var example embed.FS

// setup holds the flags that choose and adjust a configuration.
type setup struct {
	file, docs string
	flags      config.Flags
}

func (s *setup) addConfigFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.file, "config", "", "read the configuration from `FILE`")
}

func (s *setup) addSourceFlags(cmd *cobra.Command) {
	s.addConfigFlag(cmd)
	cmd.Flags().StringVar(&s.docs, "docs", "", "quick start: one strict agent over the documents in `DIR`")
	cmd.Flags().StringVar(&s.flags.DataDir, "data-dir", "", "keep the index and other state in `DIR`")
}

func (s *setup) addUpstreamFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.flags.Upstream, "upstream", "", "base `URL` of the chat server, or \"extractive\"")
	cmd.Flags().StringVar(&s.flags.Model, "model", "", "`NAME` of the chat model, for every agent")
}

func (s *setup) usesExample() bool { return s.file == "" && s.docs == "" }

func (s *setup) load() (*config.Config, error) {
	switch {
	case s.file != "" && s.docs != "":
		return nil, errors.New("give either --config or --docs, not both; in a file, folders go under an agent's sources")
	case s.file != "":
		return config.Load(s.file, s.flags)
	case s.docs != "":
		return config.QuickStart(config.Source{Path: s.docs, Provenance: ground.Sealed}, s.flags)
	}
	handbook, err := fs.Sub(example, "example")
	if err != nil {
		return nil, err
	}
	return config.QuickStart(config.Source{Path: "built-in example", FS: handbook, Provenance: ground.Sealed}, s.flags)
}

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

func writeJSONLine(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
