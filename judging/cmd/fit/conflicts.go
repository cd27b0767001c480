package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"plumbline/ground"
	"plumbline/judging/internal/passages"
)

// conflictsPath holds rows that a language model wrote and labelled.
const conflictsPath = "judging/cmd/fit/data/conflicts.jsonl"

type conflictRow struct {
	Kind string
	// HeldOut marks the rows that no rule may be adjusted to.
	HeldOut  bool `json:"held_out"`
	Question string
	Passages []ground.Passage
	flagged  bool
}

func (r conflictRow) conflicts() bool { return r.Kind != "true_premise" && r.Kind != "differ" }

func conflictsCommand(opts *options) *cobra.Command {
	var set string
	var tuning bool
	command := &cobra.Command{
		Use:   "conflicts",
		Short: "Measure how false premises and disagreeing passages are found",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			rows, err := readLines[conflictRow](set)
			if err != nil {
				return err
			}
			rows = slices.DeleteFunc(rows, func(r conflictRow) bool { return tuning && r.HeldOut })
			return withPassageModels(*opts, command.ErrOrStderr(), func(models *passageModels) error {
				judge := passages.New(models)
				rows, err := each(command.Context(), models.workers(), rows, func(ctx context.Context, row conflictRow) (_ conflictRow, err error) {
					row.flagged, err = flagsConflict(ctx, judge, row)
					return row, err
				})
				if err != nil {
					return err
				}
				report := conflictTable(rows) + fmt.Sprintf("\n%d entailment passes for %d rows\n", models.entailments.Load(), len(rows))
				if tuning {
					report += conflictMistakes(rows)
				}
				_, err = io.WriteString(command.OutOrStdout(), report)
				return err
			})
		},
	}
	command.Flags().StringVar(&set, "set", conflictsPath, "file of labelled rows")
	command.Flags().BoolVar(&tuning, "tuning", false, "skip the held-out rows, and list the mistakes on the rest")
	return command
}

// flagsConflict routes a row's passages as the proxy does, so one that is
// dropped as not relevant counts as a conflict missed.
func flagsConflict(ctx context.Context, judge *passages.Judge, row conflictRow) (bool, error) {
	readings := []string{row.Question}
	var kept []ground.Passage
	for _, passage := range row.Passages {
		route, err := routePassage(ctx, judge, passages.Query{Readings: readings, Passage: passage})
		if err != nil || route == passageSetApart {
			return err == nil, err
		}
		if route == passageKept {
			kept = append(kept, passage)
		}
	}
	found, err := judge.Disagreements(ctx, readings, kept)
	return len(found) > 0, err
}

func conflictTable(rows []conflictRow) string {
	var table strings.Builder
	table.WriteString("| Rows | Flagged, tuning part | Flagged, held-out part |\n|---|---|---|\n")
	line := func(name string, in func(conflictRow) bool) {
		total, flagged := map[bool]int{}, map[bool]int{}
		for _, row := range rows {
			if in(row) {
				total[row.HeldOut]++
				if row.flagged {
					flagged[row.HeldOut]++
				}
			}
		}
		fmt.Fprintf(&table, "| %s | %d of %d | %d of %d |\n", name, flagged[false], total[false], flagged[true], total[true])
	}
	for _, kind := range []string{"false_premise_figure", "disagree_figure", "false_premise", "disagree", "true_premise", "differ"} {
		line(kind, func(r conflictRow) bool { return r.Kind == kind })
	}
	line("**All conflicts**", conflictRow.conflicts)
	line("**A figure differs**", func(r conflictRow) bool { return strings.HasSuffix(r.Kind, "_figure") })
	line("**No conflict**", func(r conflictRow) bool { return !r.conflicts() })
	return table.String()
}

func conflictMistakes(rows []conflictRow) string {
	var list strings.Builder
	for _, row := range rows {
		if row.flagged != row.conflicts() {
			fmt.Fprintf(&list, "wrong: %s: %s\n", row.Kind, row.Question)
		}
	}
	return list.String()
}
