package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/judging/internal/passages"
)

const (
	passagesFitPath = "judging/internal/passages/fit.json"
	passageFolds    = 5
	// The cut lies midway between those that just meet these two aims.
	evidenceToKeep = 0.96
	othersToDrop   = 0.85
)

func passagesCommand(opts *options) *cobra.Command {
	return &cobra.Command{
		Use:   "passages",
		Short: "Fit passage relevance, and score each row by a fit that left it out",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			rows, err := readLines[passageRow](filepath.Join(opts.data, "passages", "squad2.jsonl"))
			if err != nil {
				return err
			}
			return withPassageModels(*opts, command.ErrOrStderr(), func(models *passageModels) error {
				fit, err := fitPassages(command.Context(), models, rows, command.OutOrStdout())
				if err != nil || !opts.write {
					return err
				}
				return writeJSON(passagesFitPath, fit)
			})
		},
	}
}

// passageModels are the passage judge's models behind their caches.
type passageModels struct {
	entailer    cachedEntailer
	logits      *cache[float64]
	entailments atomic.Int64
}

func (m *passageModels) Rerank(ctx context.Context, query, passage string) (float64, error) {
	return m.logits.get(func() (float64, error) { return m.entailer.models.Rerank(ctx, query, passage) }, query, passage)
}

func (m *passageModels) Entail(ctx context.Context, premise, hypothesis string) (embedded.Entailment, error) {
	m.entailments.Add(1)
	return m.entailer.Entail(ctx, premise, hypothesis)
}

func (m *passageModels) workers() int { return m.entailer.models.Workers() }

func withPassageModels(opts options, progress io.Writer, use func(*passageModels) error) error {
	models := embedded.New(embedded.Options{Workers: opts.workers, Progress: progress})
	defer models.Close()
	entailments, err := openCache[embedded.Entailment](opts.cache, "entail", models.Arithmetic(embedded.Entail))
	if err != nil {
		return err
	}
	defer entailments.Close()
	logits, err := openCache[float64](opts.cache, "rerank", models.Arithmetic(embedded.Rerank))
	if err != nil {
		return err
	}
	defer logits.Close()
	return use(&passageModels{entailer: cachedEntailer{models, entailments}, logits: logits})
}

type passageRow struct {
	ID, Question, Passage, Label string
	fold                         int
	match                        float64
}

const (
	evidenceRows = "evidence"
	otherRows    = "other paragraph"
	nearMissRows = "near miss"
)

func (r passageRow) kind() string {
	switch {
	case r.Label == "evidence":
		return evidenceRows
	case strings.Contains(r.ID, "otherpara"):
		return otherRows
	}
	return nearMissRows
}

func (r passageRow) query() passages.Query {
	return passages.Query{Readings: []string{r.Question}, Passage: ground.Passage{Text: r.Passage}}
}

func fitPassages(ctx context.Context, models *passageModels, rows []passageRow, out io.Writer) (fit passages.Fit, err error) {
	judge := passages.New(models)
	for i := range rows {
		rows[i].fold = i % passageFolds
	}
	rows, err = each(ctx, models.workers(), rows, func(ctx context.Context, row passageRow) (_ passageRow, err error) {
		if row.match, err = judge.Match(ctx, row.query()); unreadable(err) {
			row.match, err = math.Inf(1), nil // it keeps its place
		}
		return row, err
	})
	if err != nil {
		return fit, err
	}
	routes, err := each(ctx, models.workers(), rows, func(ctx context.Context, row passageRow) (passageRoute, error) {
		fit, err := placeCut(rows, row.fold)
		if err != nil {
			return 0, err
		}
		return routePassage(ctx, judge.With(fit), row.query())
	})
	if err != nil {
		return fit, err
	}
	if _, err := io.WriteString(out, passageTable(rows, routes)); err != nil {
		return fit, err
	}
	return placeCut(rows, -1)
}

func placeCut(rows []passageRow, leftOut int) (passages.Fit, error) {
	matches := map[string][]float64{}
	for _, row := range rows {
		if row.fold != leftOut {
			matches[row.kind()] = append(matches[row.kind()], row.match)
		}
	}
	if len(matches[evidenceRows]) == 0 || len(matches[otherRows]) == 0 {
		return passages.Fit{}, errors.New(`too few rows labelled "evidence", or with "otherpara" in their id`)
	}
	quantile := func(kind string, q float64) float64 {
		slices.Sort(matches[kind])
		return matches[kind][int(q*float64(len(matches[kind])))]
	}
	cut := (quantile(evidenceRows, 1-evidenceToKeep) + quantile(otherRows, othersToDrop)) / 2
	return passages.Fit{Cut: math.Round(cut*100) / 100}, nil
}

// passageRoute is where the default thresholds send a passage.
type passageRoute int

const (
	passageKept passageRoute = iota
	passageSetApart
	passageDropped
)

func routePassage(ctx context.Context, judge *passages.Judge, query passages.Query) (passageRoute, error) {
	scores, err := judge.Judge(ctx, query)
	switch {
	case unreadable(err):
		return passageKept, nil
	case scores.Relevant < passages.RelevantFrom:
		return passageDropped, err
	case scores.Contradicts >= passages.ConflictFrom:
		return passageSetApart, err
	case scores.Evidence < passages.EvidenceFrom:
		return passageDropped, err
	}
	return passageKept, err
}

func passageTable(rows []passageRow, routes []passageRoute) string {
	var table strings.Builder
	table.WriteString("| Passage | Rows | Kept | Set apart | Dropped |\n|---|---|---|---|---|\n")
	for _, kind := range []string{evidenceRows, otherRows, nearMissRows} {
		var total float64
		counts := map[passageRoute]float64{}
		for i, row := range rows {
			if row.kind() == kind {
				total++
				counts[routes[i]]++
			}
		}
		fmt.Fprintf(&table, "| %s | %.0f | %.1f%% | %.1f%% | %.1f%% |\n", kind, total,
			100*counts[passageKept]/total, 100*counts[passageSetApart]/total, 100*counts[passageDropped]/total)
	}
	return table.String()
}
