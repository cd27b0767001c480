package logistic

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestFitRecoversTheModelBehindItsExamples(t *testing.T) {
	truth := Model{Bias: -3, Weights: []float64{2, 0.02, 0}}
	random := rand.New(rand.NewPCG(1, 2))
	var examples []Example
	for range 20000 {
		features := []float64{random.NormFloat64(), 100 + 50*random.NormFloat64(), 7}
		examples = append(examples, Example{Features: features, Positive: random.Float64() < truth.Predict(features)})
	}
	model, err := Fit(examples, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, example := range examples[:200] {
		if got, want := model.Predict(example.Features), truth.Predict(example.Features); math.Abs(got-want) > 0.03 {
			t.Fatalf("%+v predicts %.3f, want %.3f", model, got, want)
		}
	}
}

func TestWeightCountsAsRepeatedRows(t *testing.T) {
	model, err := Fit([]Example{{Features: []float64{1}, Positive: true, Weight: 3}, {Features: []float64{1}}}, 1)
	if err != nil {
		t.Fatal(err)
	}
	if got := model.Predict([]float64{1}); math.Abs(got-0.75) > 1e-6 {
		t.Errorf("got %v, want 0.75", got)
	}
}

func TestFitRejectsBadExamples(t *testing.T) {
	good := Example{Features: []float64{1}, Positive: true}
	for name, examples := range map[string][]Example{
		"none":      nil,
		"one class": {good, good},
		"ragged":    {good, {Features: []float64{1, 2}}},
		"NaN":       {good, {Features: []float64{math.NaN()}}},
	} {
		if _, err := Fit(examples, 1); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestScores(t *testing.T) {
	outcomes := []Outcome{{0.9, true}, {0.5, true}, {0.5, false}, {0.2, true}, {0.1, false}}
	at := At(0.5, outcomes)
	for name, pair := range map[string][2]float64{
		"AUROC":        {AUROC(outcomes), 4.5 / 6},
		"precision":    {at.Precision(), 2.0 / 3},
		"recall":       {at.Recall(), 2.0 / 3},
		"false alarms": {at.FalseAlarms(), 1.0 / 2},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
}
