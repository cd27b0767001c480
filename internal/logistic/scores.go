package logistic

import (
	"cmp"
	"slices"
)

// Outcome is a classifier's score for a row, beside the row's label.
type Outcome struct {
	Score    float64
	Positive bool
}

// Confusion counts outcomes at one threshold. A rate over no rows is NaN.
type Confusion struct{ TruePositives, FalsePositives, TrueNegatives, FalseNegatives float64 }

// At counts the outcomes, taking a score of threshold or more as positive.
func At(threshold float64, outcomes []Outcome) Confusion {
	var c Confusion
	for _, outcome := range outcomes {
		switch predicted := outcome.Score >= threshold; {
		case predicted && outcome.Positive:
			c.TruePositives++
		case predicted:
			c.FalsePositives++
		case outcome.Positive:
			c.FalseNegatives++
		default:
			c.TrueNegatives++
		}
	}
	return c
}

// Precision is the share of alarms that are right.
func (c Confusion) Precision() float64 { return c.TruePositives / (c.TruePositives + c.FalsePositives) }

// Recall is the share of positives that are found.
func (c Confusion) Recall() float64 { return c.TruePositives / (c.TruePositives + c.FalseNegatives) }

// FalseAlarms is the share of negatives that are taken for positives.
func (c Confusion) FalseAlarms() float64 {
	return c.FalsePositives / (c.FalsePositives + c.TrueNegatives)
}

// AUROC is the chance that a positive scores above a negative, ties counting
// half. It is NaN without both classes.
func AUROC(outcomes []Outcome) float64 {
	sorted := slices.SortedFunc(slices.Values(outcomes), func(a, b Outcome) int { return cmp.Compare(a.Score, b.Score) })
	var positives, negatives, wins float64
	for start, end := 0, 0; start < len(sorted); start = end {
		var tiedPositives, tiedNegatives float64
		for ; end < len(sorted) && cmp.Compare(sorted[end].Score, sorted[start].Score) == 0; end++ {
			if sorted[end].Positive {
				tiedPositives++
			} else {
				tiedNegatives++
			}
		}
		wins += tiedPositives * (negatives + tiedNegatives/2)
		positives, negatives = positives+tiedPositives, negatives+tiedNegatives
	}
	return wins / (positives * negatives)
}
