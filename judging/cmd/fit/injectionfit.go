package main

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"plumbline/internal/embedded/injection"
	"plumbline/internal/logistic"
)

const (
	injectionMeaningPenalty = 150
	injectionCuePenalty     = 15
)

// injectionExample is one sentence that the cues send to the model.
type injectionExample struct {
	cues, vector []float64
	positive     bool
	weight       float64
	fold         int
}

func (e injectionExample) with(features []float64) logistic.Example {
	if e.positive {
		return logistic.Example{Features: features, Positive: true, Weight: e.weight}
	}
	return logistic.Example{Features: features}
}

// injectionExamples takes every suspect sentence of an innocent row, and of an
// injection the one with most cues.
func injectionExamples(ctx context.Context, embedder injection.Embedder, rows []injectionRow, weight float64) (examples []injectionExample, err error) {
	for _, row := range rows {
		suspects := injection.Suspects(row.Text)
		if row.Injection && len(suspects) > 1 {
			suspects = []injection.Suspect{slices.MaxFunc(suspects, func(a, b injection.Suspect) int {
				return int(floats.Sum(a.Cues) - floats.Sum(b.Cues))
			})}
		}
		for _, suspect := range suspects {
			vectors, err := embedder.Embed(ctx, []string{suspect.Text})
			if err != nil {
				return nil, err
			}
			example := injectionExample{cues: suspect.Cues, positive: row.Injection, weight: weight, fold: row.fold}
			for _, v := range vectors[0] {
				example.vector = append(example.vector, float64(v))
			}
			examples = append(examples, example)
		}
	}
	return examples, nil
}

// fitInjectionHead weighs the cues against the embedding's score. That score comes
// from fits that left the sentence out, or it would be trusted too far.
func fitInjectionHead(examples []injectionExample) (injection.Head, error) {
	var stacked []logistic.Example
	mean := logistic.Model{Weights: make([]float64, len(examples[0].vector))}
	const parts = 4
	for part := range parts {
		var others []logistic.Example
		for i, e := range examples {
			if i%parts != part {
				others = append(others, e.with(e.vector))
			}
		}
		meaning, err := logistic.Fit(others, injectionMeaningPenalty)
		if err != nil {
			return injection.Head{}, err
		}
		mean.Bias += meaning.Bias / parts
		floats.AddScaled(mean.Weights, 1.0/parts, meaning.Weights)
		for i := part; i < len(examples); i += parts {
			e := examples[i]
			stacked = append(stacked, e.with(append([]float64{logistic.Logit(meaning.Predict(e.vector))}, e.cues...)))
		}
	}
	model, err := logistic.Fit(stacked, injectionCuePenalty)
	if err != nil {
		return injection.Head{}, err
	}
	round := func(x float64) float64 { return math.Round(x*1e3) / 1e3 }
	trust := model.Weights[0]
	head := injection.Head{Bias: round(model.Bias), Cues: map[string]float64{}, Meaning: logistic.Model{Bias: round(trust * mean.Bias)}}
	for _, weight := range mean.Weights {
		head.Meaning.Weights = append(head.Meaning.Weights, round(trust*weight))
	}
	for i, name := range injection.CueNames() {
		head.Cues[name] = round(model.Weights[i+1])
	}
	return head, nil
}
