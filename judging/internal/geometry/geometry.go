// Package geometry scores a response by where its embedding lies: SGI against
// a context, DGI without one. Vectors are of unit length and of one size.
package geometry

import (
	_ "embed"
	"encoding/json"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
)

const (
	// MaxSGI caps the ratio, which has no bound as a response nears its context.
	MaxSGI = 10
	// noise is the distance under which two embeddings are the same.
	noise = 1e-4
)

// Cutoffs divide scores: OK and above pass, and those under Risk are at risk.
type Cutoffs struct {
	OK   float64 `json:"ok"`
	Risk float64 `json:"risk"`
}

// Fit holds what is learned from labelled answers.
type Fit struct {
	// Model is the revision of the embedding model.
	Model string  `json:"model"`
	SGI   Cutoffs `json:"sgi"`
	DGI   Cutoffs `json:"dgi"`
	// Direction is the mean Direction of grounded answers.
	Direction []float64 `json:"direction"`
}

//go:embed fit.json
var fitJSON []byte

// BuiltIn returns the fit that ships. Callers must not change it.
var BuiltIn = sync.OnceValues(func() (fit Fit, err error) {
	err = json.Unmarshal(fitJSON, &fit)
	return fit, err
})

// Angle is in radians. It is taken from the chord, as the arc cosine is imprecise near 0.
func Angle(a, b []float32) float64 {
	chord := floats.Norm(difference(a, b), 2)
	if chord < noise {
		return 0
	}
	return 2 * math.Asin(min(chord/2, 1))
}

// SGI divides a response's angle to the question by its angle to the context.
// A response that only repeats the question scores 0.
func SGI(toQuestion, toContext float64) float64 { return min(toQuestion/max(toContext, noise), MaxSGI) }

// Direction is the unit vector from question to response, or zeros if they are the same.
func Direction(question, response []float32) []float64 {
	step := difference(question, response)
	length := floats.Norm(step, 2)
	if length < noise {
		return make([]float64, len(step))
	}
	floats.Scale(1/length, step)
	return step
}

// DGI is the cosine between a Direction and the mean one; 0 if either is zero.
func DGI(direction, mean []float64) float64 {
	return floats.Dot(direction, mean) / max(floats.Norm(mean, 2), noise)
}

func difference(from, to []float32) []float64 {
	step := make([]float64, len(from))
	for i := range step {
		step[i] = float64(to[i]) - float64(from[i])
	}
	return step
}
