package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"plumbline/ground"
	"plumbline/internal/upstream"
)

func askCommand() *cobra.Command {
	var (
		s      setup
		name   string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "ask QUESTION",
		Short: "Ask an agent one question, and show each claim's verdict",
		RunE: func(cmd *cobra.Command, args []string) error {
			question := strings.TrimSpace(strings.Join(args, " "))
			if question == "" {
				return errors.New(`give a question, such as: plumbline ask "How long can I keep a borrowed tool?"`)
			}
			return s.run(cmd, slog.LevelWarn, func(a app) error {
				text, result, err := a.ask(cmd.Context(), name, question)
				if err != nil {
					return err
				}
				if asJSON {
					return writeJSONLine(cmd.OutOrStdout(), map[string]any{"answer": text, "plumbline": result})
				}
				newDisplay(cmd.OutOrStdout()).answer(text, result)
				return nil
			})
		},
	}
	s.addSourceFlags(cmd)
	s.addUpstreamFlags(cmd)
	cmd.Flags().StringVar(&name, "agent", "", "`NAME` of the agent to ask")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {answer, plumbline} as JSON")
	return cmd
}

func (a app) ask(ctx context.Context, name, question string) (string, ground.Result, error) {
	agent, err := a.agent(name)
	if err != nil {
		return "", ground.Result{}, err
	}
	if err := a.pipeline.Load(ctx); err != nil {
		return "", ground.Result{}, err
	}
	answer, err := a.pipeline.Ask(ctx, agent, question)
	var failed *upstream.Error
	if errors.As(err, &failed) {
		err = fmt.Errorf("%w: %w", err, failed.Cause)
	}
	return answer.Text, answer.Result, err
}
