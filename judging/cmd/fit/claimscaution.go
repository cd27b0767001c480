package main

import (
	"cmp"
	"slices"

	"plumbline/internal/logistic"
)

// lossBudget is the share of good claims that the regression may remove.
// The exact checks and the rules for records remove a few more.
const lossBudget = 0.03

// leaveOut returns the examples of every set but one.
func leaveOut(sets [][]logistic.Example, i int) [][]logistic.Example {
	return slices.Concat(sets[:i], sets[i+1:])
}

// caution returns how far negative log-odds must shrink to keep within lossBudget
// on unfamiliar text: each labelled set is scored by a fit to the rest.
func caution(labelled [][]logistic.Example, taught []logistic.Example) (float64, error) {
	type scored struct{ logOdds, weight float64 }
	var good []scored
	total := 0.0
	for i, set := range labelled {
		model, err := logistic.Fit(slices.Concat(slices.Concat(leaveOut(labelled, i)...), taught), claimsPenalty)
		if err != nil {
			return 0, err
		}
		for _, example := range set {
			if example.Positive {
				good = append(good, scored{logistic.Logit(model.Predict(example.Features)), example.Weight})
				total += example.Weight
			}
		}
	}
	slices.SortFunc(good, func(a, b scored) int { return cmp.Compare(a.logOdds, b.logOdds) })
	removal, lost := logistic.Logit(1-removeFrom), 0.0
	for _, claim := range good {
		if lost += claim.weight; lost > lossBudget*total {
			return 1 - removal/min(claim.logOdds, removal), nil
		}
	}
	return 0, nil
}
