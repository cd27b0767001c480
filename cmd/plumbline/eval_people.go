package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"plumbline/eval"
)

func evalSampleCommand() *cobra.Command {
	var (
		n    int
		seed uint64
		out  string
	)
	cmd := &cobra.Command{
		Use:   "sample REPORT.json",
		Short: "Write a blind sample of claims and passages as CSV, for people to score",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var sheet bytes.Buffer
			count, err := eval.Sample(&sheet, args[0], n, seed)
			if err != nil {
				return err
			}
			if out == "" {
				_, err = sheet.WriteTo(cmd.OutOrStdout())
			} else {
				err = writeNewSheet(out, &sheet)
			}
			if err == nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "Claims sampled: %d. Write yes or no under \"supported\", then run plumbline eval agree.\n", count)
			}
			return err
		},
	}
	cmd.Flags().IntVarP(&n, "claims", "n", 50, "how many claims to sample")
	cmd.Flags().Uint64Var(&seed, "seed", 1, "the same seed draws the same sample")
	cmd.Flags().StringVar(&out, "out", "", "write to `FILE`, which must not exist")
	return cmd
}

// writeNewSheet never overwrites, since a file there may hold someone's scores.
func writeNewSheet(path string, sheet *bytes.Buffer) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("writing the sample: %w", err)
	}
	_, err = sheet.WriteTo(file)
	return errors.Join(err, file.Close())
}

func evalAgreeCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "agree REPORT.json SCORES.csv",
		Short: "Compare people's scores of a sample with the judge's verdicts",
		Args:  cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return eval.Agree(cmd.OutOrStdout(), args[0], args[1], asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
