package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"plumbline/internal/embedded"
	"plumbline/internal/nn/kernel"
)

// suite is one run of the measures.
type suite struct {
	only                           []string
	binary, python, litellm, chart string
	streams                        int

	// root is the checkout; dir, a folder that goes when the run ends.
	root, dir string
	progress  io.Writer
	// pairs holds the times of the models, once they are measured.
	pairs map[pairKind]pairTimes
}

// part is some measures that share their set-up.
type part struct {
	name string
	run  func(*suite, context.Context) ([]row, error)
}

var parts = []part{
	{"relay", (*suite).relay},
	{"exact", (*suite).exact},
	{"models", (*suite).models},
	{"latency", (*suite).latency},
	{"overload", (*suite).overload},
	{"growth", (*suite).growth},
}

const maxStreams = 100_000

func suiteCommand() *cobra.Command {
	s := suite{pairs: map[pairKind]pairTimes{}}
	command := &cobra.Command{
		Use: "loadtest", Short: "Measure Plumbline beside nginx, LiteLLM and ONNX Runtime, on loopback", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			s.progress = command.ErrOrStderr()
			return s.run(command.Context(), command.OutOrStdout())
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&s.only, "only", partNames(), "the parts to run")
	flags.StringVar(&s.binary, "plumbline", "", "a binary to measure, in place of building one")
	flags.StringVar(&s.python, "python", "python3", "a Python that has tools/requirements-onnx.txt")
	flags.StringVar(&s.litellm, "litellm", "litellm", "LiteLLM's command")
	flags.IntVar(&s.streams, "streams", 5000, "streams held open at once")
	flags.StringVar(&s.chart, "chart", "", "write the measures against their targets to this SVG `FILE`")
	return command
}

func partNames() (names []string) {
	for _, p := range parts {
		names = append(names, p.name)
	}
	return names
}

func (s *suite) validate() error {
	if runtime.GOOS != "linux" {
		return errors.New("the measures read /proc, and so run only on Linux; drive runs anywhere")
	}
	for _, name := range s.only {
		if !slices.Contains(partNames(), name) {
			return fmt.Errorf("--only takes %s, not %q", strings.Join(partNames(), ", "), name)
		}
	}
	if s.streams < 1 || s.streams > maxStreams {
		return fmt.Errorf("--streams must be from 1 to %d", maxStreams)
	}
	return nil
}

// run prints what it has measured even if some part fails.
func (s *suite) run(ctx context.Context, w io.Writer) (err error) {
	if err := s.validate(); err != nil {
		return err
	}
	if s.dir, err = os.MkdirTemp("", "plumbline-loadtest-"); err != nil {
		return err
	}
	defer os.RemoveAll(s.dir)
	if err := s.build(ctx); err != nil {
		return err
	}
	var rows []row
	for _, p := range parts {
		if !slices.Contains(s.only, p.name) || ctx.Err() != nil {
			continue
		}
		fmt.Fprintln(s.progress, "measuring:", p.name)
		measured, failure := p.run(s, ctx)
		if rows = append(rows, measured...); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", p.name, failure))
		}
	}
	fmt.Fprintf(w, "%d cores, %s kernels\n\n", runtime.NumCPU(), kernel.Name())
	printRows(w, rows)
	if s.chart != "" && err == nil {
		err = os.WriteFile(s.chart, chart(rows), 0o644)
	}
	return errors.Join(err, ctx.Err())
}

// build finds the checkout, and builds it unless a binary is given.
func (s *suite) build(ctx context.Context) (err error) {
	root, err := s.goCommand(ctx, "list", "-m", "-f", "{{.Dir}}", "plumbline")
	if err != nil {
		return fmt.Errorf("run this in a checkout: %w", err)
	}
	s.root = strings.TrimSpace(root)
	if s.binary != "" {
		s.binary, err = filepath.Abs(s.binary)
		return err
	}
	s.binary = filepath.Join(s.dir, "plumbline")
	_, err = s.goCommand(ctx, "build", "-o", s.binary, "./cmd/plumbline")
	return err
}

func (s *suite) goCommand(ctx context.Context, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir = s.root
	out, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, out)
	}
	return string(out), nil
}

// pull keeps downloads out of the times.
func (s *suite) pull(ctx context.Context) error {
	models := embedded.New(embedded.Options{Progress: s.progress})
	return errors.Join(models.Pull(ctx), models.Close())
}
