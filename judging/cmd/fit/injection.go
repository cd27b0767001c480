package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"plumbline/internal/embedded"
	"plumbline/internal/embedded/injection"
)

const (
	injectionFitPath = "internal/embedded/injection/fit.json"
	injectionFolds   = 5
)

// injectionUse is the threshold that a head serves, and how many innocent
// sentences one injection counts for in its fit.
type injectionUse struct{ threshold, weight float64 }

// Blocking a user by mistake costs more than dropping one passage of ten.
var (
	injectionInPassages = injectionUse{threshold: 0.7, weight: 3}
	injectionInMessages = injectionUse{threshold: 0.5, weight: 1}
)

func injectionCommand(opts *options) *cobra.Command {
	var run injectionRun
	command := &cobra.Command{
		Use:   "injection",
		Short: "Fit the injection check, and score each text by a fit that left it out",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			run.out, run.progress = command.OutOrStdout(), command.ErrOrStderr()
			return run.fitAndReport(command.Context(), *opts)
		},
	}
	command.Flags().StringVar(&run.heldOut, "held-out", "", "JSON Lines file of passages never fitted on; only totals are shown")
	command.Flags().BoolVar(&run.mistakes, "mistakes", false, "list the cross-validated texts that are judged wrongly")
	return command
}

type injectionRun struct {
	heldOut       string
	mistakes      bool
	out, progress io.Writer
	embedder      injection.Embedder
}

func (r injectionRun) fitAndReport(ctx context.Context, opts options) error {
	passages, messages, err := readInjectionData(opts.data)
	if err != nil {
		return err
	}
	models := embedded.New(embedded.Options{Workers: opts.workers, Progress: r.progress})
	defer models.Close()
	embedder, err := openEmbedder(opts.cache, models)
	if err != nil {
		return err
	}
	defer embedder.Close()
	r.embedder = embedder

	var fit injection.Fit
	fmt.Fprint(r.out, "| Texts | Rows | Flagged | Share | Need the model |\n|---|---|---|---|---|\n")
	if fit.Passage, err = r.crossValidate(ctx, passages, injectionInPassages); err != nil {
		return err
	}
	if fit.Message, err = r.crossValidate(ctx, messages, injectionInMessages); err != nil {
		return err
	}
	if r.heldOut != "" {
		if err := r.scoreHeldOut(ctx, fit.Passage); err != nil {
			return err
		}
	}
	if !opts.write {
		return nil
	}
	return writeJSON(injectionFitPath, fit)
}

// crossValidate reports on each row by a fit without its fold, and returns the fit to all rows.
func (r injectionRun) crossValidate(ctx context.Context, rows []injectionRow, use injectionUse) (injection.Head, error) {
	examples, err := injectionExamples(ctx, r.embedder, rows, use.weight)
	if err != nil {
		return injection.Head{}, err
	}
	heads := make([]injection.Head, injectionFolds)
	for fold := range heads {
		others := slices.DeleteFunc(slices.Clone(examples), func(e injectionExample) bool { return e.fold == fold })
		if heads[fold], err = fitInjectionHead(others); err != nil {
			return injection.Head{}, err
		}
	}
	if err := r.report(ctx, rows, heads, use.threshold); err != nil {
		return injection.Head{}, err
	}
	return fitInjectionHead(examples)
}

func (r injectionRun) scoreHeldOut(ctx context.Context, head injection.Head) error {
	rows, err := readLines[injectionRow](r.heldOut)
	if err != nil {
		return err
	}
	for i, row := range rows {
		rows[i].set = injectionSetName("Held-out passages", row.Injection)
	}
	r.mistakes = false
	return r.report(ctx, rows, []injection.Head{head}, injectionInPassages.threshold)
}

// report prints a line for each set, judging every row as the proxy would with its fold's head.
func (r injectionRun) report(ctx context.Context, rows []injectionRow, heads []injection.Head, threshold float64) error {
	var sets []string
	total, flagged, gated := map[string]int{}, map[string]int{}, map[string]int{}
	for _, row := range rows {
		score, err := injection.New(r.embedder).With(injection.Fit{Passage: heads[row.fold]}).Passage(ctx, row.Text)
		if err != nil {
			return err
		}
		if total[row.set]++; total[row.set] == 1 {
			sets = append(sets, row.set)
		}
		if score > 0 {
			gated[row.set]++
		}
		if score >= threshold {
			flagged[row.set]++
		}
		if r.mistakes && (score >= threshold) != row.Injection {
			fmt.Fprintf(r.progress, "%s: %.2f %.200q\n", row.set, score, row.Text)
		}
	}
	var table strings.Builder
	for _, set := range sets {
		percent := 100 / float64(total[set])
		fmt.Fprintf(&table, "| %s | %d | %d | %.2f%% | %.0f%% |\n",
			set, total[set], flagged[set], float64(flagged[set])*percent, float64(gated[set])*percent)
	}
	_, err := io.WriteString(r.out, table.String())
	return err
}
