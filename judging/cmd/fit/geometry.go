package main

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"

	"plumbline/internal/embedded"
	"plumbline/internal/logistic"
	"plumbline/judging/internal/geometry"
)

const geometryFolds = 5

func geometryCommand(opts *options) *cobra.Command {
	return &cobra.Command{
		Use:   "geometry",
		Short: "Fit SGI and DGI, and score each answer by a fit that left its question out",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			models := embedded.New(embedded.Options{Workers: opts.workers})
			defer models.Close()
			points, err := readGeometry(command.Context(), *opts, models)
			if err != nil {
				return err
			}
			reportGeometry(command.OutOrStdout(), points)
			fit := fitGeometry(points)
			fit.Model = models.Revision(embedded.Embed)
			fmt.Fprintf(command.OutOrStdout(), "\nCut-offs: SGI %+v, DGI %+v\n", fit.SGI, fit.DGI)
			if !opts.write {
				return nil
			}
			return writeJSON("judging/internal/geometry/fit.json", fit)
		},
	}
}

func fitGeometry(points []geometryPoint) geometry.Fit {
	sum := make([]float64, len(points[0].direction))
	for _, point := range points {
		if point.grounded {
			floats.Add(sum, point.direction)
		}
	}
	var sgi, dgi []float64
	for _, point := range points {
		if !point.grounded {
			continue
		}
		// An answer would score too well against a mean that holds its own question.
		others := slices.Clone(sum)
		for _, other := range points {
			if other.grounded && other.question == point.question {
				floats.Sub(others, other.direction)
			}
		}
		sgi, dgi = append(sgi, point.sgi), append(dgi, geometry.DGI(point.direction, others))
	}
	floats.Scale(1/floats.Norm(sum, 2), sum)
	for i := range sum {
		sum[i] = math.Round(sum[i]*1e6) / 1e6
	}
	return geometry.Fit{SGI: geometryCutoffs(sgi), DGI: geometryCutoffs(dgi), Direction: sum}
}

// geometryCutoffs passes three in four grounded answers, and puts one in twenty
// at risk. Percentiles stay stable even where the classes barely separate.
func geometryCutoffs(grounded []float64) geometry.Cutoffs {
	slices.Sort(grounded)
	at := func(i int) float64 { return math.Round(grounded[i]*1e3) / 1e3 }
	return geometry.Cutoffs{OK: at(len(grounded) / 4), Risk: at(len(grounded) / 20)}
}

// geometryTally holds held-out scores, and the same less their fold's ok cut-off.
type geometryTally struct{ scores, margins []logistic.Outcome }

func reportGeometry(out io.Writer, points []geometryPoint) {
	tallies := map[string]*geometryTally{}
	var names []string
	add := func(name string, score, cutoff float64, grounded bool) {
		if tallies[name] == nil {
			tallies[name], names = &geometryTally{}, append(names, name)
		}
		t := tallies[name]
		t.scores = append(t.scores, logistic.Outcome{Score: score, Positive: grounded})
		t.margins = append(t.margins, logistic.Outcome{Score: score - cutoff, Positive: grounded})
	}
	for fold := range geometryFolds {
		held := func(p geometryPoint) bool { return p.question%geometryFolds == fold }
		fit := fitGeometry(slices.DeleteFunc(slices.Clone(points), held))
		for _, p := range points {
			if !held(p) {
				continue
			}
			add("SGI | "+p.set, p.sgi, fit.SGI.OK, p.grounded)
			add("DGI | "+p.set, geometry.DGI(p.direction, fit.Direction), fit.DGI.OK, p.grounded)
			if p.grounded {
				const swapped = "SGI | own context against another question's"
				add(swapped, p.sgi, fit.SGI.OK, true)
				add(swapped, p.swappedSGI, fit.SGI.OK, false)
			}
		}
	}
	fmt.Fprintln(out, "| Score | Set | Rows | AUROC | Grounded, ok | Not grounded, ok |\n|---|---|---|---|---|---|")
	slices.Sort(names)
	for _, name := range names {
		t := tallies[name]
		fmt.Fprintf(out, "| %s | %d | %.2f | %s | %s |\n", name, len(t.scores), logistic.AUROC(t.scores), t.passed(true), t.passed(false))
	}
}

func (t *geometryTally) passed(grounded bool) string {
	var passed, all int
	for _, margin := range t.margins {
		if margin.Positive == grounded {
			if all++; margin.Score >= 0 {
				passed++
			}
		}
	}
	return fmt.Sprintf("%d of %d", passed, all)
}
