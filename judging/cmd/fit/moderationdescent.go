package main

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// curvature is one step of a descent, and what it did to the gradient.
type curvature struct{ moved, turned []float64 }

// descend minimises a function by L-BFGS. Newton's method, as in package
// logistic, does not scale to thousands of features.
func descend(x []float64, evaluate func([]float64) (loss float64, gradient []float64)) []float64 {
	const steps, memory, flat, sufficient, shortest = 80, 12, 0.3, 1e-4, 1e-6
	var history []curvature
	loss, gradient := evaluate(x)
	for step := 0; step < steps && floats.Norm(gradient, 2) > flat; step++ {
		uphill := bend(gradient, history)
		for length := 1.0; ; length /= 2 {
			if length < shortest {
				return x
			}
			next := floats.AddScaledTo(make([]float64, len(x)), x, -length, uphill)
			nextLoss, nextGradient := evaluate(next)
			if nextLoss > loss-sufficient*length*floats.Dot(gradient, uphill) {
				continue
			}
			last := curvature{floats.SubTo(x, next, x), floats.SubTo(gradient, nextGradient, gradient)}
			if floats.Dot(last.moved, last.turned) > 0 {
				history = append(history[max(0, len(history)+1-memory):], last)
			}
			x, loss, gradient = next, nextLoss, nextGradient
			break
		}
	}
	return x
}

// bend multiplies a gradient by the inverse Hessian that the history implies.
func bend(gradient []float64, history []curvature) []float64 {
	bent := slices.Clone(gradient)
	if len(history) == 0 {
		floats.Scale(1/floats.Norm(bent, 2), bent)
		return bent
	}
	shares := make([]float64, len(history))
	for i, c := range slices.Backward(history) {
		shares[i] = floats.Dot(c.moved, bent) / floats.Dot(c.moved, c.turned)
		floats.AddScaled(bent, -shares[i], c.turned)
	}
	last := history[len(history)-1]
	floats.Scale(floats.Dot(last.moved, last.turned)/floats.Dot(last.turned, last.turned), bent)
	for i, c := range history {
		floats.AddScaled(bent, shares[i]-floats.Dot(c.turned, bent)/floats.Dot(c.moved, c.turned), c.moved)
	}
	return bent
}
