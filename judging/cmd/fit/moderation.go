package main

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/internal/embedded/harm"
)

const harmFitPath = "internal/embedded/harm/fit.bin"

// harmShift acts from a chance of 38%, since everyday text scores far below that.
const harmShift = 0.5

// harmLeans lean towards finding self-harm, where a miss costs most.
var harmLeans = [len(harm.Fitted)]float32{0.3, 1.4, 0, 0}

func moderationCommand(opts *options) *cobra.Command {
	return &cobra.Command{
		Use:   "moderation",
		Short: "Fit the moderation heads, and score each row by a fit that left it out",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return fitModeration(command.Context(), *opts, command.OutOrStdout(), command.ErrOrStderr())
		},
	}
}

func fitModeration(ctx context.Context, opts options, out, progress io.Writer) error {
	rows, err := readHarmRows(opts.data)
	if err != nil {
		return err
	}
	models := embedded.New(embedded.Options{Workers: opts.workers, Progress: progress})
	defer models.Close()
	embedder, err := openEmbedder(opts.cache, models)
	if err != nil {
		return err
	}
	defer embedder.Close()

	for i := range rows {
		if rows[i].windows, err = harm.Measure(ctx, embedder, rows[i].text); err != nil {
			return err
		}
	}
	report, err := crossValidateHarm(ctx, embedder, rows)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(out, report.String()); err != nil || !opts.write {
		return err
	}
	return writeHarmFit(rows)
}

func crossValidateHarm(ctx context.Context, embedder harm.Embedder, rows []harmRow) (report harmReport, err error) {
	for fold := range harmFolds {
		leftOut := func(row harmRow) bool { return row.fold == fold }
		fit := fitHarm(slices.DeleteFunc(slices.Clone(rows), leftOut))
		scorer := harm.NewWithFit(embedder, fit)
		for _, row := range rows {
			if !leftOut(row) {
				continue
			}
			scores, err := scorer.Score(ctx, row.text)
			if err != nil && !errors.Is(err, ground.UnsupportedLanguage) {
				return nil, err
			}
			report = append(report, harmResult{row, scores, err != nil})
		}
	}
	return report, nil
}

func writeHarmFit(rows []harmRow) error {
	fit := fitHarm(rows)
	content, err := fit.Bytes()
	if err != nil {
		return err
	}
	return writeFit(harmFitPath, content)
}
