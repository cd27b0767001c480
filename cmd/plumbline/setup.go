package main

import (
	"embed"
	"errors"
	"io/fs"

	"github.com/spf13/cobra"

	"plumbline/config"
	"plumbline/ground"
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
