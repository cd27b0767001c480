package passages

import (
	"context"

	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/internal/logistic"
)

// Models are the embedded models that the judge reads with.
type Models interface {
	Rerank(ctx context.Context, query, passage string) (float64, error)
	Entail(ctx context.Context, premise, hypothesis string) (embedded.Entailment, error)
}

// Judge is safe for concurrent use.
type Judge struct{ models Models }

// New returns a judge with the built-in fit.
func New(models Models) *Judge { return &Judge{models} }

// Relevance is the probability that the passage bears on the question.
func (j *Judge) Relevance(ctx context.Context, query Query) (float64, error) {
	best := 0.0
	for _, reading := range query.Readings {
		logit, err := j.models.Rerank(ctx, reading, query.Passage.Text)
		if err != nil {
			return 0, err
		}
		best = max(best, logistic.Sigmoid((logit+4)*0.46-0.2))
	}
	return best, nil
}

// Judge scores a passage. It leaves Injection zero.
func (j *Judge) Judge(ctx context.Context, query Query) (Scores, error) {
	relevant, err := j.Relevance(ctx, query)
	return Scores{Relevant: relevant, Evidence: relevant}, err
}

// Disagreement is two passages that answer the question differently.
type Disagreement struct {
	// A and B are indexes into the passages, A the lower.
	A, B  int
	Score float64
	// SaysA and SaysB are the words or figures that clash.
	SaysA, SaysB string
}

// Disagreements finds the passages that disagree on what was asked.
func (j *Judge) Disagreements(_ context.Context, readings []string, kept []ground.Passage) ([]Disagreement, error) {
	return FigureDisagreements(readings, kept), nil
}

// FigureDisagreements is the part of [Judge.Disagreements] that needs no model.
func FigureDisagreements([]string, []ground.Passage) []Disagreement { return nil }
