package main

import (
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"
)

func indexCommand() *cobra.Command {
	var s setup
	cmd := &cobra.Command{
		Use:   "index",
		Short: "Bring the index up to date with the agents' folders",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return s.run(cmd, slog.LevelWarn, func(a app) error {
				report, err := a.pipeline.Index(cmd.Context())
				if err != nil {
					return err
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%d indexed, %d unchanged, %d removed, %d skipped; %s in all\n",
					report.Indexed, report.Unchanged, report.Removed, len(report.Skipped), plural(report.Passages, "passage"))
				return nil
			})
		},
	}
	s.addSourceFlags(cmd)
	return cmd
}

func pullCommand() *cobra.Command {
	var s setup
	cmd := &cobra.Command{
		Use:   "pull",
		Short: "Download the embedded models now, for use without a network",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return s.run(cmd, slog.LevelWarn, func(a app) error {
				if err := a.pipeline.PullModels(cmd.Context()); err != nil {
					return err
				}
				fmt.Fprintln(cmd.OutOrStdout(), "The models are in place.")
				return nil
			})
		},
	}
	s.addConfigFlag(cmd)
	return cmd
}

func configCheckCommand() *cobra.Command {
	var s setup
	cmd := &cobra.Command{
		Use:   "check [FILE]",
		Short: "Validate a configuration without starting",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				s.file = args[0]
			}
			if s.file == "" {
				return fmt.Errorf("name the file: %s --config FILE", cmd.CommandPath())
			}
			cfg, err := s.load()
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s is valid: %s, %s\n", s.file, plural(len(cfg.Agents), "agent"), plural(len(cfg.Keys), "key"))
			return nil
		},
	}
	s.addConfigFlag(cmd)
	return cmd
}
