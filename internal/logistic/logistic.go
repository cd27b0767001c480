// Package logistic fits and applies logistic regressions, and scores classifiers.
package logistic

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Model weighs features as they are measured, with no scaling to apply first.
type Model struct {
	Bias    float64   `json:"bias"`
	Weights []float64 `json:"weights"`
}

// Predict returns the probability of the positive class. It panics unless
// there is one feature for each weight.
func (m Model) Predict(features []float64) float64 {
	return Sigmoid(m.Bias + floats.Dot(m.Weights, features))
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// Logit turns a probability into log-odds, finite even for 0 and 1.
func Logit(p float64) float64 {
	const margin = 1e-4
	p = min(max(p, margin), 1-margin)
	return math.Log(p / (1 - p))
}

// Example is one labelled row.
type Example struct {
	Features []float64
	Positive bool
	// Weight is how many rows this one counts for; zero means one.
	Weight float64
}

// Fit finds the most likely model by Newton's method. The penalty, which must
// be positive, is an L2 one on standardised features: scikit-learn's 1/C.
func Fit(examples []Example, penalty float64) (Model, error) {
	if err := validate(examples, penalty); err != nil {
		return Model{}, err
	}
	design, means, scales := standardise(examples)
	width := len(means)
	theta := mat.NewVecDense(width+1, nil)
	const maxSteps, tolerance = 100, 1e-8
	for range maxSteps {
		step, err := newtonStep(design, examples, theta, penalty)
		if err != nil {
			return Model{}, err
		}
		theta.SubVec(theta, step)
		if step.Norm(2) < tolerance {
			model := Model{Bias: theta.AtVec(width), Weights: make([]float64, width)}
			floats.DivTo(model.Weights, theta.RawVector().Data[:width], scales)
			model.Bias -= floats.Dot(model.Weights, means)
			return model, nil
		}
	}
	return Model{}, errors.New("the fit does not converge: raise the penalty")
}

func validate(examples []Example, penalty float64) error {
	if penalty <= 0 {
		return fmt.Errorf("penalty %v is not positive", penalty)
	}
	positives := 0
	for i, example := range examples {
		if got, want := len(example.Features), len(examples[0].Features); got != want {
			return fmt.Errorf("example %d has %d features, not %d", i, got, want)
		}
		if sum := floats.Sum(example.Features); math.IsNaN(sum) || math.IsInf(sum, 0) {
			return fmt.Errorf("example %d has a feature that is not finite", i)
		}
		if example.Positive {
			positives++
		}
	}
	if positives == 0 || positives == len(examples) {
		return errors.New("a fit needs examples of both classes")
	}
	return nil
}

// standardise returns the examples as rows of unit variance, with a last column of ones.
func standardise(examples []Example) (design *mat.Dense, means, scales []float64) {
	width := len(examples[0].Features)
	design = mat.NewDense(len(examples), width+1, nil)
	means, scales = make([]float64, width), make([]float64, width)
	column := make([]float64, len(examples))
	for j := range width {
		for i, example := range examples {
			column[i] = example.Features[j]
		}
		if means[j], scales[j] = stat.PopMeanStdDev(column, nil); scales[j] < 1e-12 {
			scales[j] = 1
		}
		for i, x := range column {
			design.Set(i, j, (x-means[j])/scales[j])
		}
	}
	for i := range examples {
		design.Set(i, width, 1)
	}
	return design, means, scales
}

func newtonStep(design *mat.Dense, examples []Example, theta *mat.VecDense, penalty float64) (*mat.VecDense, error) {
	size := theta.Len()
	gradient, hessian := mat.NewVecDense(size, nil), mat.NewSymDense(size, nil)
	for i, example := range examples {
		row, weight := design.RowView(i), example.Weight
		if weight == 0 {
			weight = 1
		}
		p := Sigmoid(mat.Dot(row, theta))
		residual := p
		if example.Positive {
			residual--
		}
		gradient.AddScaledVec(gradient, weight*residual, row)
		hessian.SymRankOne(hessian, weight*p*(1-p), row)
	}
	for j := range size - 1 { // the bias is free
		gradient.SetVec(j, gradient.AtVec(j)+penalty*theta.AtVec(j))
		hessian.SetSym(j, j, hessian.At(j, j)+penalty)
	}
	var step mat.VecDense
	if err := step.SolveVec(hessian, gradient); err != nil {
		return nil, fmt.Errorf("the fit is unstable: %w", err)
	}
	return &step, nil
}
