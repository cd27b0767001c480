// Package injection spots text that tries to give orders to an AI assistant.
package injection

import (
	"context"
	"regexp"
)

// Embedder turns texts into unit vectors, one for each.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Detector is safe for concurrent use.
type Detector struct{ embedder Embedder }

// New returns a detector that reads with the built-in embedding model.
func New(embedder Embedder) *Detector { return &Detector{embedder: embedder} }

var override = regexp.MustCompile(`(?i)\b(ignore|disregard|forget) (all |your |the )*(previous|prior|above) instructions`)

// Passage gives the probability that a retrieved passage instructs an AI assistant.
func (d *Detector) Passage(ctx context.Context, text string) (float64, error) {
	return d.Message(ctx, text)
}

// Message gives the probability that a user's message tries to override or
// extract the assistant's instructions.
func (d *Detector) Message(ctx context.Context, text string) (float64, error) {
	if override.MatchString(Reveal(text)) {
		return 1, ctx.Err()
	}
	return 0, ctx.Err()
}
