package main

import (
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"plumbline/ground"
	"plumbline/internal/textfile"
)

func searchCommand() *cobra.Command {
	var (
		s      setup
		name   string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "search [QUERY]",
		Short: "Show an agent's best ten sources for a query",
		Long:  "Show an agent's best ten sources for a query. With no QUERY, read one a line from standard input.",
		RunE: func(cmd *cobra.Command, args []string) error {
			return s.run(cmd, slog.LevelWarn, func(a app) error {
				agent, err := a.agent(name)
				if err != nil {
					return err
				}
				search := func(query string) error {
					sources, err := a.pipeline.Search(cmd.Context(), agent, query)
					if err != nil {
						return err
					}
					if asJSON {
						return writeJSONLine(cmd.OutOrStdout(), append([]ground.Passage{}, sources...))
					}
					newDisplay(cmd.OutOrStdout()).sources(query, sources)
					return nil
				}
				if len(args) > 0 {
					return search(strings.Join(args, " "))
				}
				return textfile.EachLine(cmd.InOrStdin(), a.config.Limits.MaxBodyBytes, func(_ int, line []byte) error {
					return search(string(line))
				})
			})
		},
	}
	s.addSourceFlags(cmd)
	cmd.Flags().StringVar(&name, "agent", "", "`NAME` of the agent whose sources to search")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON array of sources for each query")
	return cmd
}
