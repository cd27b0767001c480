package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/internal/logistic"
	"plumbline/judging/internal/scope"
)

const (
	scopeFitPath = "judging/internal/scope/fit.json"
	// The pipeline's thresholds.
	scopeSmallTalkFrom = 0.5
	scopeRefusedBelow  = 0.2
	// The shares of the fit's in-scope questions that the threshold may refuse.
	scopeRefusals      = 0.01
	scopeTerseRefusals = 0.02
	scopeSocialPenalty = 100
)

func scopeCommand(opts *options) *cobra.Command {
	var mistakes bool
	command := &cobra.Command{
		Use:   "scope",
		Short: "Fit scope and small talk, and score each agent by a fit that left it out",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return runScope(command.Context(), *opts, mistakes, command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	command.Flags().BoolVar(&mistakes, "mistakes", false, "also list the messages that are judged wrongly")
	return command
}

func runScope(ctx context.Context, opts options, mistakes bool, out, progress io.Writer) error {
	rows, folds, err := readScopeRows(opts.data)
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

	judge := scope.New(embedder)
	fmt.Fprintf(progress, "measuring %d rows\n", len(rows))
	samples, err := each(ctx, models.Workers(), rows, func(ctx context.Context, row scopeRow) (scopeSample, error) {
		parts, err := judge.Measure(ctx, row.query)
		if errors.Is(err, ground.UnsupportedLanguage) {
			err = nil
		}
		return scopeSample{row, parts}, err
	})
	if err != nil {
		return err
	}
	report, err := crossValidateScope(ctx, judge, samples, folds)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(out, report.text(mistakes)); err != nil || !opts.write {
		return err
	}
	fit, err := fitScope(samples)
	if err != nil {
		return err
	}
	return writeJSON(scopeFitPath, fit)
}

// scopeSample is a row and its measures, of which there are none if the judge cannot read it.
type scopeSample struct {
	scopeRow
	parts []scope.Measures
}

func crossValidateScope(ctx context.Context, judge *scope.Judge, samples []scopeSample, folds int) (scopeReport, error) {
	var report scopeReport
	for fold := range folds {
		fit, err := fitScope(slices.DeleteFunc(slices.Clone(samples), func(s scopeSample) bool { return s.fold == fold }))
		if err != nil {
			return nil, err
		}
		for _, sample := range samples {
			if sample.fold != fold {
				continue
			}
			verdict, err := scopeVerdict(judge.With(fit).Judge(ctx, sample.query))
			if err != nil {
				return nil, err
			}
			report = append(report, scopeOutcome{sample.scopeRow, verdict})
		}
	}
	return report, nil
}

func fitScope(samples []scopeSample) (fit scope.Fit, err error) {
	// A greeted question repeats a plain one, and is left for the test.
	samples = slices.DeleteFunc(slices.Clone(samples), func(s scopeSample) bool { return s.parts == nil || s.set == scopeGreeted })
	if fit.Social, err = fitScopeSocial(samples); err != nil {
		return fit, err
	}
	if fit.SmallTalk, err = fitScopeSmallTalk(samples); err != nil {
		return fit, err
	}
	fit.InScope, err = fitInScope(samples)
	for _, model := range []*logistic.Model{&fit.Social, &fit.SmallTalk, &fit.InScope} {
		model.Bias = math.Round(model.Bias*1e4) / 1e4
		for i, weight := range model.Weights {
			model.Weights[i] = math.Round(weight*1e4) / 1e4
		}
	}
	return fit, err
}

// talkExamples teaches that every clause of small talk is small talk; of a question, only the whole is known.
func (s scopeSample) talkExamples(features func(scope.Measures) []float64) []logistic.Example {
	if s.label != ground.SmallTalk {
		return []logistic.Example{{Features: features(s.parts[0])}}
	}
	var examples []logistic.Example
	for _, part := range s.parts {
		examples = append(examples, logistic.Example{Features: features(part), Positive: true})
	}
	return examples
}

func fitScopeSocial(samples []scopeSample) (logistic.Model, error) {
	var examples []logistic.Example
	for _, sample := range samples {
		examples = append(examples, sample.talkExamples(func(m scope.Measures) []float64 { return m.Embedding })...)
	}
	return logistic.Fit(examples, scopeSocialPenalty)
}

// fitScopeSmallTalk weighs readings of rows that the reader has not seen, or it would trust them too much.
func fitScopeSmallTalk(samples []scopeSample) (logistic.Model, error) {
	var examples []logistic.Example
	for fold := range slices.MaxFunc(samples, func(a, b scopeSample) int { return a.fold - b.fold }).fold + 1 {
		others := slices.DeleteFunc(slices.Clone(samples), func(s scopeSample) bool { return s.fold == fold })
		if len(others) == len(samples) {
			continue
		}
		social, err := fitScopeSocial(others)
		if err != nil {
			return social, err
		}
		for _, sample := range samples {
			if sample.fold == fold {
				examples = append(examples, sample.talkExamples(func(m scope.Measures) []float64 { return m.TalkFeatures(social) })...)
			}
		}
	}
	return logistic.Fit(examples, 1)
}

// fitInScope calibrates to the pipeline's threshold, for detailed and terse descriptions apart.
func fitInScope(samples []scopeSample) (logistic.Model, error) {
	var examples []logistic.Example
	for _, s := range samples {
		if s.label != ground.SmallTalk && s.query.Previous == "" && !s.parts[0].Open {
			examples = append(examples, logistic.Example{Features: s.parts[0].Scope, Positive: s.label == ground.InScope})
		}
	}
	model, err := logistic.Fit(examples, 1)
	if err != nil {
		return model, err
	}
	scores := map[bool][]float64{}
	for _, s := range samples {
		if whole := s.parts[0]; s.label == ground.InScope && s.query.Previous == "" && !whole.Open {
			scores[whole.Terse] = append(scores[whole.Terse], model.Predict(whole.Scope))
		}
	}
	shift := scopeShift(scores[false], scopeRefusals)
	model.Bias += shift
	model.Weights[len(model.Weights)-1] += scopeShift(scores[true], scopeTerseRefusals) - shift
	return model, nil
}

// scopeShift is the change of log-odds after which that share of the scores is refused.
func scopeShift(scores []float64, share float64) float64 {
	if len(scores) == 0 {
		return 0
	}
	slices.Sort(scores)
	return logistic.Logit(scopeRefusedBelow) - logistic.Logit(scores[int(share*float64(len(scores)))])
}
