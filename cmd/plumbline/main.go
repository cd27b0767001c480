// Command plumbline is an OpenAI-compatible proxy that checks every claim
// against the passage it cites.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"plumbline/eval"
)

const (
	exitGateFailed  = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// version is set by the linker in releases.
var version = "0.1.0"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one kills the process.
	context.AfterFunc(ctx, stop)
	err := rootCommand().ExecuteContext(ctx)
	switch {
	case err == nil:
	case errors.Is(err, context.Canceled):
		os.Exit(exitInterrupted)
	case errors.Is(err, eval.ErrGateFailed):
		os.Exit(exitGateFailed)
	default:
		fmt.Fprintln(os.Stderr, "plumbline:", err)
		os.Exit(exitBadInput)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "plumbline",
		Short:         "An OpenAI-compatible proxy that checks every claim against the passage it cites",
		Version:       fullVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		serveCommand(), askCommand(), searchCommand(), checkCommand(), indexCommand(), evalCommand(), mcpCommand(),
		group("models", "Manage the embedded models", pullCommand()),
		group("config", "Work with the configuration file", configCheckCommand()),
		&cobra.Command{
			Use: "version", Short: "Print the version", Args: cobra.NoArgs,
			Run: func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "plumbline", fullVersion()) },
		},
	)
	return root
}

// group makes a missing or misspelt subcommand an error, where cobra would print help and succeed.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf("name a subcommand, such as %s", cmd.Commands()[0].CommandPath())
		},
	}
	parent.AddCommand(commands...)
	return parent
}

func fullVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("%s (%.12s)", version, setting.Value)
			}
		}
	}
	return version
}
