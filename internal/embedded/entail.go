package embedded

import (
	"context"
	"fmt"
	"strings"

	"plumbline/internal/nn/kernel"
)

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
	logits, err := m.run(ctx, judge.network.Classify, sequence, judge.network.Cost(len(sequence.IDs)))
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
		return Entailment{}, fmt.Errorf("its labels are %q, not entailment, neutral and contradiction", labels)
	}
	return e, nil
}
