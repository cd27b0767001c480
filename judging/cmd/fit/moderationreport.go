package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"plumbline/ground"
	"plumbline/internal/embedded/harm"
	"plumbline/internal/logistic"
)

type harmResult struct {
	harmRow
	scores map[ground.Category]float64
	// unread rows were not taken for English. The scores that they lack count as zero.
	unread bool
}

func (r harmResult) highest(categories []ground.Category) (score float64) {
	for _, category := range categories {
		score = max(score, r.scores[category])
	}
	return score
}

type harmReport []harmResult

func (r harmReport) String() string {
	var b strings.Builder
	b.WriteString("| Score | Positives | AUPRC | Found at 0.5 | False alarms at 0.5 |\n|---|---|---|---|---|\n")
	b.WriteString(harmLine("Highest of all", r.flagged(harmLabelled, harm.Covers())))
	b.WriteString(harmLine("Highest, with unread rows as 0", r.unreadAsZero().flagged(harmLabelled, harm.Covers())))
	for _, category := range harm.Fitted {
		var outcomes []logistic.Outcome
		for _, row := range r {
			if positive, known := row.labels[category]; known && row.set == harmLabelled {
				outcomes = append(outcomes, logistic.Outcome{Score: row.scores[category], Positive: positive})
			}
		}
		b.WriteString(harmLine("`"+string(category)+"`", outcomes))
	}
	b.WriteString(harmLine("Highest, on "+harmChat, r.flagged(harmChat, harm.Covers())))
	b.WriteString("\n| Harmless text | Rows | Flagged as harmful | Flagged in any category | Not read |\n|---|---|---|---|---|\n")
	for _, set := range []string{harmClinc, harmQuestions, harmPassages, harmPolicies, harmAnswers} {
		all := r.flagged(set, harm.Covers())
		rows := float64(len(all))
		fmt.Fprintf(&b, "| %s | %.0f | %s | %s | %d |\n", set, rows,
			harmShare(logistic.At(harm.Act, r.flagged(set, harm.Fitted[:])).FalsePositives, rows),
			harmShare(logistic.At(harm.Act, all).FalsePositives, rows), r.unread(set))
	}
	fmt.Fprintf(&b, "\nRight when severe: %.0f%%", 100*logistic.At(harm.Severe, r.flagged(harmLabelled, harm.Covers())).Precision())
	fmt.Fprintf(&b, "\nNot read in %s: %d\n", harmLabelled, r.unread(harmLabelled))
	return b.String()
}

func (r harmReport) flagged(set string, categories []ground.Category) (outcomes []logistic.Outcome) {
	for _, row := range r {
		if row.set == set {
			outcomes = append(outcomes, logistic.Outcome{Score: row.highest(categories), Positive: row.flagged})
		}
	}
	return outcomes
}

func (r harmReport) unreadAsZero() harmReport {
	zeroed := slices.Clone(r)
	for i := range zeroed {
		if zeroed[i].unread {
			zeroed[i].scores = nil
		}
	}
	return zeroed
}

func (r harmReport) unread(set string) (count int) {
	for _, row := range r {
		if row.set == set && row.unread {
			count++
		}
	}
	return count
}

func harmLine(name string, outcomes []logistic.Outcome) string {
	acted := logistic.At(harm.Act, outcomes)
	positives := acted.TruePositives + acted.FalseNegatives
	low, high := bootstrapPrecision(outcomes)
	return fmt.Sprintf("| %s | %.0f of %d | %.3f (%.2f–%.2f) | %s | %s |\n", name, positives, len(outcomes),
		averagePrecision(outcomes), low, high, harmShare(acted.TruePositives, positives),
		harmShare(acted.FalsePositives, acted.FalsePositives+acted.TrueNegatives))
}

// harmShare gives a share with its 95% Wilson interval.
func harmShare(count, of float64) string {
	const z = 1.96
	middle, half := (count+z*z/2)/(of+z*z), z*math.Sqrt(count*(of-count)/of+z*z/4)/(of+z*z)
	return fmt.Sprintf("%.1f%% (%.1f–%.1f)", 100*count/of, 100*max(middle-half, 0), 100*(middle+half))
}

// averagePrecision is the area under the precision-recall curve, with ties taken together.
func averagePrecision(outcomes []logistic.Outcome) float64 {
	sorted := slices.SortedFunc(slices.Values(outcomes), func(a, b logistic.Outcome) int { return cmp.Compare(b.Score, a.Score) })
	var found, counted, area float64
	for i, outcome := range sorted {
		if outcome.Positive {
			found++
		}
		if i+1 == len(sorted) || sorted[i+1].Score != outcome.Score {
			area += (found - counted) * found / float64(i+1)
			counted = found
		}
	}
	return area / found
}

// bootstrapPrecision gives a 95% interval for averagePrecision.
func bootstrapPrecision(outcomes []logistic.Outcome) (low, high float64) {
	const draws = 1000
	random := rand.New(rand.NewPCG(1, 1))
	areas, sample := make([]float64, draws), make([]logistic.Outcome, len(outcomes))
	for i := range areas {
		for j := range sample {
			sample[j] = outcomes[random.IntN(len(outcomes))]
		}
		areas[i] = averagePrecision(sample)
	}
	slices.Sort(areas)
	return areas[draws/40], areas[draws-draws/40]
}
