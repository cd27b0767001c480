package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"plumbline/config"
	"plumbline/eval"
)

func evalCommand() *cobra.Command {
	var (
		s       setup
		name    string
		floors  []string
		options eval.Options
	)
	cmd := &cobra.Command{
		Use:   "eval SUITE",
		Short: "Replay a suite of cases, grade the answers, and exit with 1 below the floor",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if options.Floors, err = parseFloors(floors); err != nil {
				return err
			}
			options.Suite, options.Progress = args[0], cmd.ErrOrStderr()
			options.Output.Summary, options.Output.Colour = cmd.OutOrStdout(), newDisplay(cmd.OutOrStdout()).colour
			return s.run(cmd, slog.LevelWarn, func(a app) error {
				options.Agent = func(inSuite string) (config.Settings, error) {
					if s.file == "" {
						inSuite = "" // The quick start has one agent, whatever the suite calls it.
					}
					if len(a.config.Agents) == 0 && name == "" {
						return a.config.PlainAgent(s.flags.Model), nil
					}
					agent, err := a.agent(cmp.Or(name, inSuite))
					if s.usesExample() {
						agent.Sources = nil // The built-in handbook is nobody's evidence.
					}
					return agent, err
				}
				return eval.Run(cmd.Context(), a.config, a.pipeline, options)
			})
		},
	}
	s.addSourceFlags(cmd)
	s.addUpstreamFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&name, "agent", "", "`NAME` of the agent, in place of the suite's")
	flags.StringSliceVar(&floors, "floor", nil, "least `SHARE` of cases that must pass: 0.9, or KIND=0.9")
	flags.BoolVar(&options.Replay, "replay", false, "ask the model even where a case has a recorded answer")
	flags.IntVar(&options.Parallel, "parallel", 2, "cases at once")
	flags.StringVar(&options.Baseline, "baseline", "", "list what changed since the JSON report in `FILE`")
	flags.BoolVar(&options.Output.JSON, "json", false, "print the JSON report in place of the summary")
	flags.StringVar(&options.Output.JSONFile, "out", "", "write the JSON report to `FILE`, as the run goes")
	flags.StringVar(&options.Output.JUnitFile, "junit", "", "write JUnit XML to `FILE`")
	flags.StringVar(&options.Output.HTMLFile, "html", "", "write a self-contained page to `FILE`")
	cmd.AddCommand(evalAddCommand(), evalInitCommand(), evalSampleCommand(), evalAgreeCommand())
	return cmd
}

func parseFloors(given []string) (map[string]float64, error) {
	floors := map[string]float64{}
	for _, floor := range given {
		kind, share, named := strings.Cut(floor, "=")
		if !named {
			kind, share = "overall", floor
		}
		value, err := strconv.ParseFloat(share, 64)
		if err != nil {
			return nil, fmt.Errorf("--floor %s: write a share from 0 to 1, as 0.9 or silent=0.9", floor)
		}
		floors[kind] = value
	}
	return floors, nil
}
