// Command fit fits the embedded judges to labelled data, and reports how well
// they do on data that the fit has not seen.
package main

import (
	"context"
	"os"
	"os/signal"

	"github.com/spf13/cobra"
)

// options are the flags that every subcommand shares.
type options struct {
	data    string
	cache   string
	workers int
	write   bool
}

var subcommands = []func(*options) *cobra.Command{
	claimsCommand, conflictsCommand, geometryCommand, injectionCommand, moderationCommand,
	passagesCommand, scifactCommand, scopeCommand, splitterCommand,
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := newCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(2)
	}
}

func newCommand() *cobra.Command {
	var opts options
	root := &cobra.Command{Use: "fit", Short: "Fit the embedded judges to labelled data", SilenceUsage: true}
	flags := root.PersistentFlags()
	flags.StringVar(&opts.data, "data", "", "folder of labelled data (required)")
	flags.StringVar(&opts.cache, "cache", "", "folder for model outputs (default: plumbline/fit in the user's cache)")
	flags.IntVar(&opts.workers, "workers", 0, "model passes at once (default: by the number of cores)")
	flags.BoolVar(&opts.write, "write", false, "replace the built-in fit; run from the repository's top folder")
	cobra.CheckErr(root.MarkPersistentFlagRequired("data"))
	root.CompletionOptions.DisableDefaultCmd = true
	for _, subcommand := range subcommands {
		root.AddCommand(subcommand(&opts))
	}
	root.AddCommand(allCommand())
	return root
}
