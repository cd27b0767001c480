package main

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"plumbline/eval"
	"plumbline/pipeline"
)

func evalAddCommand() *cobra.Command {
	var (
		s        setup
		addition eval.Addition
		captures []string
		list     bool
	)
	cmd := &cobra.Command{
		Use:   "add SUITE",
		Short: "Turn a run's failures, or captured requests, into cases",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case list:
				return s.run(cmd, slog.LevelWarn, func(a app) error { return a.listCaptures(cmd) })
			case len(args) == 0:
				return errors.New("name the suite to add to")
			case len(addition.Cases) > 0 && addition.Report == "":
				return errors.New("--case picks from a report: give --from")
			}
			if addition.Suite = args[0]; len(captures) == 0 {
				return addCases(cmd, addition)
			}
			return s.run(cmd, slog.LevelWarn, func(a app) error {
				for _, id := range captures {
					kept, err := a.pipeline.Captured(cmd.Context(), id)
					if err != nil {
						return err
					}
					addition.Captures = append(addition.Captures, kept)
				}
				return addCases(cmd, addition)
			})
		},
	}
	s.addSourceFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&addition.Report, "from", "", "add the cases that did not pass in the JSON report in `FILE`")
	flags.StringArrayVar(&addition.Cases, "case", nil, "add the report's case with this `ID`, whatever its grade")
	flags.StringArrayVar(&captures, "capture", nil, "add the captured request with this `RESULT_ID`")
	flags.BoolVar(&list, "list", false, "list the captured requests")
	flags.StringVar(&addition.Kind, "kind", "", "`KIND` of the new cases: ordinary, silent, conflict or version")
	flags.BoolVar(&addition.KeepAnswer, "keep-answer", false, "record the answer, to be graded with no chat call")
	cmd.MarkFlagsOneRequired("from", "capture", "list")
	cmd.MarkFlagsMutuallyExclusive("from", "capture", "list")
	return cmd
}

func addCases(cmd *cobra.Command, addition eval.Addition) error {
	ids, err := eval.Add(addition)
	switch {
	case err != nil:
	case len(ids) == 0:
		_, err = fmt.Fprintln(cmd.OutOrStdout(), "Nothing to add: every case passed.")
	default:
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Added to %s: %s\n", addition.Suite, strings.Join(ids, ", "))
	}
	return err
}

func (a app) listCaptures(cmd *cobra.Command) error {
	return a.pipeline.EachCapture(cmd.Context(), func(kept pipeline.Capture) error {
		result := kept.Result
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s  %s  %s  %s  %d/%d supported  %.80q\n",
			result.ID, kept.Time.Format(time.RFC3339), result.Agent, result.Action, result.Counts.Supported, len(result.Claims), kept.Question)
		return err
	})
}

func evalInitCommand() *cobra.Command {
	var (
		s    setup
		name string
	)
	cmd := &cobra.Command{
		Use:   "init SUITE",
		Short: "Draft cases of each kind from an agent's documents",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return s.run(cmd, slog.LevelWarn, func(a app) error {
				agent, err := a.agent(name)
				if err != nil {
					return err
				}
				ids, err := eval.Draft(cmd.Context(), a.pipeline, agent, args[0])
				if err != nil {
					return err
				}
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "Drafted in %s: %s\nReview each case by its note, then remove its draft mark. Until then it is outside the gate.\n",
					args[0], strings.Join(ids, ", "))
				return err
			})
		},
	}
	s.addSourceFlags(cmd)
	cmd.Flags().StringVar(&name, "agent", "", "`NAME` of the agent whose documents to draft from")
	return cmd
}
