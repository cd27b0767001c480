package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// allCommand runs its siblings, each with its default flags.
func allCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "all",
		Short: "Run every benchmark",
		Args:  cobra.NoArgs,
		RunE: func(all *cobra.Command, _ []string) error {
			for _, command := range all.Parent().Commands() {
				if command == all || command.RunE == nil {
					continue
				}
				fmt.Fprintf(all.OutOrStdout(), "\n## %s\n\n", command.Name())
				command.SetContext(all.Context())
				if err := command.RunE(command, nil); err != nil {
					return fmt.Errorf("%s: %w", command.Name(), err)
				}
			}
			return nil
		},
	}
}
