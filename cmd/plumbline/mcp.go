package main

import (
	"log/slog"

	"github.com/spf13/cobra"

	"plumbline/mcp"
)

func mcpCommand() *cobra.Command {
	var s setup
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the grounding tools to an MCP client",
		Long:  "Serve the grounding tools to an MCP client on standard input and output. \"plumbline serve\" has them at /mcp.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return s.run(cmd, slog.LevelWarn, func(a app) error { return a.tools().ServeStdio(cmd.Context()) })
		},
	}
	s.addConfigFlag(cmd)
	return cmd
}

func (a app) tools() mcp.Server {
	return mcp.Server{Pipeline: a.pipeline, Log: a.log, Version: version, MaxBodyBytes: a.config.Limits.MaxBodyBytes}
}
