package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/internal/logistic"
	"plumbline/judging/internal/support"
)

const (
	claimsFitPath = "judging/internal/support/fit.json"
	claimsPenalty = 6
	// rowsPerSet is what each labelled set counts for, whatever its size.
	rowsPerSet = 400
)

func claimsCommand(opts *options) *cobra.Command {
	var flags claimFlags
	command := &cobra.Command{
		Use:   "claims",
		Short: "Fit claim support, and score each labelled set by a fit that left it out",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return fitClaims(command.Context(), *opts, flags, command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	command.Flags().StringSliceVar(&flags.without, "without", nil, "features to leave out, to measure what they add")
	command.Flags().BoolVar(&flags.skipNoisy, "skip-expertqa", false, "do not score the set that is held back, while trying features")
	return command
}

func fitClaims(ctx context.Context, opts options, flags claimFlags, out, progress io.Writer) error {
	for _, name := range flags.without {
		if !slices.Contains(support.FeatureNames(), name) {
			return fmt.Errorf("no feature is named %q; there are %s", name, strings.Join(support.FeatureNames(), ", "))
		}
	}
	data, err := readClaimData(opts.data)
	if err != nil {
		return err
	}
	models := embedded.New(embedded.Options{Workers: opts.workers, Progress: progress})
	defer models.Close()
	outputs, err := openCache[embedded.Entailment](opts.cache, "entail", models.Arithmetic(embedded.Entail))
	if err != nil {
		return err
	}
	defer outputs.Close()

	fitter := claimFitter{support.New(cachedEntailer{models, outputs}), models.Workers(), flags, progress}
	report, err := fitter.run(ctx, data)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(out, report.String()); err != nil || !opts.write {
		return err
	}
	if err := writeJSON(claimsFitPath, report.fit); err != nil {
		return err
	}
	return os.WriteFile(calibrationPath, []byte(report.pooled().calibrationPlot()), 0o644)
}

type claimFlags struct {
	without   []string
	skipNoisy bool
}

type claimFitter struct {
	judge   *support.Judge
	workers int
	claimFlags
	progress io.Writer
}

func (f claimFitter) run(ctx context.Context, data claimData) (report claimReport, err error) {
	var examples [][]logistic.Example
	for i, set := range slices.Concat(data.labelled, data.taught) {
		weight := 1.0
		if i < len(data.labelled) {
			weight = rowsPerSet / float64(len(set.rows))
		}
		measured, err := f.measure(ctx, set, weight)
		if err != nil {
			return report, err
		}
		examples = append(examples, measured)
	}
	labelled, taught := examples[:len(data.labelled)], slices.Concat(examples[len(data.labelled):]...)
	for i, set := range data.labelled {
		fit, err := fitSupport(leaveOut(labelled, i), taught)
		if err != nil {
			return report, err
		}
		scores, err := f.score(ctx, fit, set)
		if err != nil {
			return report, err
		}
		report.leftOut = append(report.leftOut, scores...)
	}
	if report.fit, err = fitSupport(labelled, taught); err != nil {
		return report, err
	}
	if report.edited, err = f.score(ctx, report.fit, data.unseen...); err != nil {
		return report, err
	}
	if f.skipNoisy {
		return report, nil
	}
	report.noisy, err = f.score(ctx, report.fit, data.noisy)
	return report, err
}

// measure returns the rows of a set that the judge weighs, as examples.
func (f claimFitter) measure(ctx context.Context, set claimSet, weight float64) ([]logistic.Example, error) {
	fmt.Fprintf(f.progress, "measuring %s (%d rows)\n", set.name, len(set.rows))
	examples, err := each(ctx, f.workers, set.rows, func(ctx context.Context, row claimRow) (logistic.Example, error) {
		features, err := f.judge.Measure(ctx, row.query)
		if unreadable(err) {
			err = nil
		}
		for i, name := range support.FeatureNames()[:len(features)] {
			if slices.Contains(f.without, name) {
				features[i] = 0
			}
		}
		return logistic.Example{Features: features, Positive: row.supported, Weight: weight}, err
	})
	return slices.DeleteFunc(examples, func(e logistic.Example) bool { return e.Features == nil }), err
}

func fitSupport(labelled [][]logistic.Example, taught []logistic.Example) (support.Fit, error) {
	model, err := logistic.Fit(slices.Concat(slices.Concat(labelled...), taught), claimsPenalty)
	if err != nil {
		return support.Fit{}, err
	}
	shrink, err := caution(labelled, taught)
	if err != nil {
		return support.Fit{}, err
	}
	round := func(x float64) float64 { return math.Round(x*1e4) / 1e4 }
	fit := support.Fit{Bias: round(model.Bias), Weights: map[string]float64{}, Caution: round(shrink)}
	for i, name := range support.FeatureNames() {
		fit.Weights[name] = round(model.Weights[i])
	}
	return fit, nil
}

func unreadable(err error) bool {
	return errors.Is(err, ground.ClaimTooLong) || errors.Is(err, ground.UnsupportedLanguage)
}
