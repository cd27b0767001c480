package embedded

import (
	"context"
	"math"
	"slices"

	"plumbline/internal/nn/kernel"
)

// classifyWindow bounds a pass, whose time grows with the square of its length.
const classifyWindow = 512

// Labels returns the names of the outputs of the job's model, loading it if need be.
func (m *Models) Labels(ctx context.Context, job Job) ([]string, error) {
	classifier, err := m.model(ctx, job)
	if err != nil {
		return nil, err
	}
	return slices.Clone(classifier.network.Labels()), nil
}

// Classify returns each label's probability for the text. Long text is read in
// overlapping windows, and a label gets its highest probability in any of them.
func (m *Models) Classify(ctx context.Context, job Job, text string) (map[string]float64, error) {
	classifier, err := m.model(ctx, job)
	if err != nil {
		return nil, err
	}
	room := min(classifyWindow, classifier.network.Window()) - classifier.tokens.Overhead(false)
	highest := map[string]float64{}
	for _, window := range windows(classifier.tokens.Encode(text), room, room/8) {
		sequence := classifier.tokens.Single(window)
		scores, err := m.run(ctx, classifier.network.Classify, sequence, classifier.network.Cost(len(sequence.IDs)))
		if err != nil {
			return nil, err
		}
		classifier.toProbabilities(scores)
		for i, label := range classifier.network.Labels() {
			highest[label] = max(highest[label], float64(scores[i]))
		}
	}
	return highest, nil
}

func (m model) toProbabilities(logits []float32) {
	if !m.independent {
		kernel.Softmax(logits, 1)
		return
	}
	for i, logit := range logits {
		logits[i] = float32(1 / (1 + math.Exp(-float64(logit))))
	}
}
