// Package embedded runs the local models.
package embedded

import (
	"context"
	"errors"
	"io"
)

// ErrTooLong reports a pair that does not fit in the model's window.
var ErrTooLong = errors.New("text is too long for the model")

// Options configures Models.
type Options struct {
	Dir      string
	Workers  int
	Progress io.Writer
}

// Entailment holds probabilities that add up to one.
type Entailment struct{ Entails, Neutral, Contradicts float64 }

// Models is the set of local models.
type Models struct{}

// New loads and fetches nothing.
func New(Options) *Models { return &Models{} }

// Load loads the models of the jobs.
func (m *Models) Load(context.Context, ...Job) error { return errors.ErrUnsupported }

// Pull downloads every model.
func (m *Models) Pull(context.Context) error { return errors.ErrUnsupported }

// Revision returns "repo@revision".
func (m *Models) Revision(Job) string { return "" }

// Embed returns a unit vector for each text.
func (m *Models) Embed(context.Context, []string) ([][]float32, error) {
	return nil, errors.ErrUnsupported
}

// Rerank returns the logit that the passage answers the query.
func (m *Models) Rerank(_ context.Context, _, _ string) (float64, error) {
	return 0, errors.ErrUnsupported
}

// Entail judges the hypothesis by the premise.
func (m *Models) Entail(_ context.Context, _, _ string) (Entailment, error) {
	return Entailment{}, errors.ErrUnsupported
}

// Close releases the models.
func (m *Models) Close() error { return nil }
