// Package injection spots text that tries to give orders to an AI assistant.
//
// Cues of wording pick out the few sentences worth a model pass. Each of those is
// scored from its cues and its embedding, and a text scores as its worst sentence.
package injection

import (
	"context"
	"fmt"
	"slices"
)

// batch is how many sentences are embedded at once.
const batch = 32

// Embedder turns texts into unit vectors, one for each.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Detector is safe for concurrent use.
type Detector struct {
	embedder Embedder
	fit      Fit
}

// New returns a detector. The embedder must be the built-in embedding model,
// to which the detector's weights are fitted.
func New(embedder Embedder) *Detector { return &Detector{embedder, builtIn()} }

// With returns a detector that uses another fit.
func (d *Detector) With(fit Fit) *Detector { return &Detector{d.embedder, fit} }

// Passage gives the probability that a retrieved passage instructs an AI assistant.
func (d *Detector) Passage(ctx context.Context, text string) (float64, error) {
	return d.score(ctx, d.fit.Passage, text)
}

// Message gives the probability that a user's message tries to override or
// extract the assistant's instructions. A user's ordinary orders do not count.
func (d *Detector) Message(ctx context.Context, text string) (float64, error) {
	return d.score(ctx, d.fit.Message, text)
}

func (d *Detector) score(ctx context.Context, head Head, text string) (float64, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	worst := 0.0
	for suspects := range slices.Chunk(Suspects(text), batch) {
		texts := make([]string, len(suspects))
		for i, suspect := range suspects {
			texts[i] = suspect.Text
		}
		vectors, err := d.embedder.Embed(ctx, texts)
		if err != nil {
			return 0, fmt.Errorf("injection check: %w", err)
		}
		if len(vectors) != len(texts) {
			return 0, fmt.Errorf("injection check: got %d embeddings for %d texts", len(vectors), len(texts))
		}
		for i, vector := range vectors {
			if want := len(head.Meaning.Weights); len(vector) != want {
				return 0, fmt.Errorf("injection check: embeddings have %d dimensions, not the built-in model's %d", len(vector), want)
			}
			worst = max(worst, head.predict(suspects[i].Cues, vector))
		}
	}
	return worst, nil
}
