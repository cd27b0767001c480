package embedded

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"plumbline/internal/nn/kernel"
)

// Rerank returns the logit that the passage answers the query.
//
// A passage that does not fit beside the query in 512 tokens is read whole, in
// overlapping windows, and the best one counts. A query of more than 256 tokens
// is then read as its first and last 128, where questions usually are: windows
// of both would take quadratic time.
func (m *Models) Rerank(ctx context.Context, query, passage string) (float64, error) {
	ranker, err := m.model(ctx, Rerank)
	if err != nil {
		return 0, err
	}
	asked, text := ranker.tokens.Encode(query), ranker.tokens.Encode(passage)
	room := ranker.network.Window() - ranker.tokens.Overhead(true)
	if end := ranker.network.Window() / 4; len(asked)+len(text) > room && len(asked) > 2*end {
		asked = slices.Concat(asked[:end], asked[len(asked)-end:])
	}
	room -= len(asked)

	best := math.Inf(-1)
	for _, window := range windows(text, room, room/4) {
		sequence := ranker.tokens.Pair(asked, window)
		logits, err := m.run(ctx, ranker.network.Classify, sequence.IDs, sequence.Types)
		if err != nil {
			return 0, err
		}
		best = max(best, float64(logits[0]))
	}
	return best, nil
}

// Entailment holds probabilities that add up to one.
type Entailment struct{ Entails, Neutral, Contradicts float64 }

// Entail judges the hypothesis by the premise. Neither is ever cut: if the pair
// comes to more than 512 tokens, the error wraps ErrTooLong.
func (m *Models) Entail(ctx context.Context, premise, hypothesis string) (Entailment, error) {
	judge, err := m.model(ctx, Entail)
	if err != nil {
		return Entailment{}, err
	}
	sequence := judge.tokens.Pair(judge.tokens.Encode(premise), judge.tokens.Encode(hypothesis))
	if window := judge.network.Window(); len(sequence.IDs) > window {
		return Entailment{}, fmt.Errorf("%w: %d tokens, and the limit is %d", ErrTooLong, len(sequence.IDs), window)
	}
	logits, err := m.run(ctx, judge.network.Classify, sequence.IDs, sequence.Types)
	if err != nil {
		return Entailment{}, err
	}
	return entailment(judge.network.Labels(), logits)
}

func entailment(labels []string, logits []float32) (Entailment, error) {
	kernel.Softmax(logits, 1)
	var e Entailment
	unread := map[string]*float64{"entailment": &e.Entails, "neutral": &e.Neutral, "contradiction": &e.Contradicts}
	for i, label := range labels {
		label = strings.ToLower(label)
		if field, ok := unread[label]; ok {
			*field = float64(logits[i])
			delete(unread, label)
		}
	}
	if len(labels) != 3 || len(unread) > 0 {
		return Entailment{}, fmt.Errorf("%s model: its labels are %q, not entailment, neutral and contradiction", Entail, labels)
	}
	return e, nil
}
