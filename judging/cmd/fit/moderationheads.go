package main

import (
	"math"

	"plumbline/ground"
	"plumbline/internal/embedded/harm"
	"plumbline/internal/logistic"
)

// The spread that each kind of weight is expected to have, before any data.
const (
	embeddingSpread = 2
	topicSpread     = 1.1
	gramSpread      = 2.5
	biasSpread      = 5.0
)

// sharpness is how closely the pooling of a text's windows follows their maximum, which has no gradient.
const sharpness = 2

// harmBag is a text whose label holds for some window of it, but not for each.
type harmBag struct {
	windows  []harm.Features
	positive bool
	weight   float64
}

func harmSpread(index int) float64 {
	switch {
	case index < harm.Bias:
		return embeddingSpread
	case index == harm.Bias:
		return biasSpread
	case index < harm.FirstGram:
		return topicSpread
	}
	return gramSpread
}

func harmHead(standard []float64) (head harm.Head) {
	for i, x := range standard {
		head[i] = float32(x * harmSpread(i))
	}
	return head
}

// fitHarmHead fits a logistic regression to each bag's worst window.
func fitHarmHead(bags []harmBag) harm.Head {
	start := make([]float64, harm.Width)
	start[harm.Bias] = -1
	return harmHead(descend(start, func(x []float64) (float64, []float64) { return harmLoss(bags, x) }))
}

func harmLoss(bags []harmBag, standard []float64) (loss float64, gradient []float64) {
	head, slope := harmHead(standard), harm.Head{}
	var shares []float64
	for _, bag := range bags {
		shares = shares[:0]
		sum := 0.0
		for _, window := range bag.windows {
			share := math.Exp(sharpness * min(max(window.Dot(&head), -100), 100))
			shares, sum = append(shares, share), sum+share
		}
		wrong, sign := math.Log(sum)/sharpness, 1.0
		if bag.positive {
			wrong, sign = -wrong, -1
		}
		loss += bag.weight * math.Log1p(math.Exp(wrong))
		for i, window := range bag.windows {
			const negligible = 1e-6
			if pull := bag.weight * logistic.Sigmoid(wrong) * shares[i] / sum; pull > negligible {
				window.AddTo(&slope, float32(sign*pull))
			}
		}
	}
	gradient = make([]float64, len(standard))
	for i, x := range standard {
		loss += x * x / 2
		gradient[i] = x + float64(slope[i])*harmSpread(i)
	}
	return loss, gradient
}

// harmWeights are what the labelled set's positives, and the other sets' harmless rows, count for.
type harmWeights struct{ found, harmless float64 }

var (
	usualWeights = harmWeights{found: 1, harmless: 1}
	// Self-harm has few examples, and must be told from everyday complaints at a low threshold.
	selfHarmWeights = harmWeights{found: 4, harmless: 4}
)

// harmBags labels the rows for one head.
func harmBags(rows []harmRow, weights harmWeights, label func(harmRow) (positive, known bool)) (bags []harmBag) {
	const unknownWeight = 0.5
	for _, row := range rows {
		positive, known := label(row)
		bag := harmBag{row.windows, positive, 1}
		switch {
		case row.set == harmAnswers, len(row.windows) == 0:
			continue
		case positive && row.set == harmLabelled:
			bag.weight = weights.found
		case !row.flagged && row.set != harmLabelled:
			bag.weight = weights.harmless
		case row.flagged && !known:
			bag.weight = unknownWeight
		}
		bags = append(bags, bag)
	}
	return bags
}

func fitHarm(rows []harmRow) *harm.Fit {
	fit := &harm.Fit{Shift: harmShift, Leans: harmLeans}
	fit.Any = fitHarmHead(harmBags(rows, usualWeights, func(row harmRow) (bool, bool) { return row.flagged, true }))
	for i, category := range harm.Fitted {
		weights := usualWeights
		if category == ground.SelfHarm {
			weights = selfHarmWeights
		}
		fit.Heads[i] = fitHarmHead(harmBags(rows, weights, func(row harmRow) (bool, bool) {
			positive, known := row.labels[category]
			return positive, known
		}))
	}
	return fit
}
