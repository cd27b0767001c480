package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/internal/textfile"
)

// linesAhead is how many lines are checked beside the one that prints next.
const linesAhead = 2

func checkCommand() *cobra.Command {
	var (
		s      setup
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "check [FILE]",
		Short: "Check written answers against their sources",
		Long: "Check written answers against their sources. Each line of FILE, or of standard input, is a /v1/check body.\n" +
			"Results come in the same order: as JSON Lines, or laid out for reading on a terminal.",
		Example: `  echo '{"answer": "The late fee is $20 [1].", "sources": ["A late payment costs $25."]}' | plumbline check`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name, input := "standard input", cmd.InOrStdin()
			if len(args) == 1 && args[0] != "-" {
				file, err := os.Open(args[0])
				if err != nil {
					return err
				}
				defer file.Close()
				name, input = args[0], file
			}
			return s.run(cmd, slog.LevelWarn, func(a app) error {
				out := checkOutput{name: name, out: cmd.OutOrStdout(), errs: cmd.ErrOrStderr()}
				out.asJSON = asJSON || !isTerminal(out.out)
				return a.checkLines(cmd.Context(), input, &out)
			})
		},
	}
	s.addConfigFlag(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON Lines on a terminal too")
	return cmd
}

type checkedLine struct {
	number int
	result ground.Result
	err    error
	done   chan struct{}
}

func (a app) checkLines(ctx context.Context, input io.Reader, out *checkOutput) error {
	if err := a.pipeline.LoadJudge(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lines, readErr := make(chan *checkedLine, linesAhead), make(chan error, 1)
	// Reading a terminal cannot be interrupted, so nothing waits for this goroutine.
	go func() {
		defer close(lines)
		readErr <- textfile.EachLine(input, a.config.Limits.MaxBodyBytes, func(number int, text []byte) error {
			line, body := &checkedLine{number: number, done: make(chan struct{})}, append([]byte(nil), text...)
			select {
			case lines <- line:
			case <-ctx.Done():
				return ctx.Err()
			}
			go func() {
				defer close(line.done)
				line.result, line.err = a.pipeline.Check(ctx, nil, body)
			}()
			return nil
		})
	}()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case line, open := <-lines:
			if !open {
				return errors.Join(<-readErr, out.summary())
			}
			if err := out.print(ctx, line); err != nil {
				return err
			}
		}
	}
}

// checkOutput prints one entry for each line, a bad one included, so that results stay aligned.
type checkOutput struct {
	name      string
	out, errs io.Writer
	asJSON    bool
	bad       int
}

func (o *checkOutput) print(ctx context.Context, line *checkedLine) error {
	select {
	case <-line.done:
	case <-ctx.Done():
		return ctx.Err()
	}
	var invalid *openai.RequestError
	switch {
	case errors.As(line.err, &invalid):
		o.bad++
		message := fmt.Sprintf("%s, line %d: %s", o.name, line.number, invalid.Message)
		fmt.Fprintln(o.errs, "plumbline:", message)
		if !o.asJSON {
			return nil
		}
		return writeJSONLine(o.out, map[string]openai.Error{"error": {Message: message, Type: "invalid_request_error", Code: invalid.Code}})
	case line.err != nil:
		return line.err
	case o.asJSON:
		return writeJSONLine(o.out, line.result)
	default:
		newDisplay(o.out).result(line.result)
		return nil
	}
}

func (o *checkOutput) summary() error {
	if o.bad == 0 {
		return nil
	}
	return fmt.Errorf("%s could not be checked", plural(o.bad, "line"))
}
