package passages

import (
	"context"
	"fmt"
	"math"
	"slices"

	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/judging/internal/words"
)

// Models are the embedded models that the judge reads with.
type Models interface {
	Rerank(ctx context.Context, query, passage string) (float64, error)
	Entail(ctx context.Context, premise, hypothesis string) (embedded.Entailment, error)
}

// Judge is safe for concurrent use.
type Judge struct {
	models Models
	fit    Fit
}

// New returns a judge with the built-in fit.
func New(models Models) *Judge { return &Judge{models, builtIn()} }

// With returns a judge that uses another fit.
func (j *Judge) With(fit Fit) *Judge { return &Judge{j.models, fit} }

// Relevance is the probability that the passage bears on the best reading of
// the question. It costs one reranker call a reading. If the passage or every
// reading is not English, the error wraps [ground.UnsupportedLanguage].
func (j *Judge) Relevance(ctx context.Context, query Query) (float64, error) {
	return j.relevance(ctx, query.Readings, read(query.Passage))
}

// Judge scores a passage, with the errors of [Judge.Relevance]. It leaves
// Injection zero, and Contradicts too for a passage that is not relevant.
func (j *Judge) Judge(ctx context.Context, query Query) (Scores, error) {
	passage := read(query.Passage)
	relevant, err := j.relevance(ctx, query.Readings, passage)
	if err != nil {
		return Scores{}, err
	}
	scores := Scores{Relevant: relevant, Evidence: relevant}
	if passage.hollow() {
		scores.Evidence *= hollowEvidence
	}
	if relevant < RelevantFrom {
		return scores, nil
	}
	// A later reading repeats earlier turns, whose premises have had their answer.
	scores.Contradicts, err = j.contradiction(ctx, query.Readings[0], passage)
	return scores, err
}

// Match is what [Fit.Cut] is compared with: the reranker's logit, raised for
// words that the passage shares with the question.
func (j *Judge) Match(ctx context.Context, query Query) (float64, error) {
	return j.match(ctx, query.Readings, read(query.Passage))
}

func (j *Judge) relevance(ctx context.Context, readings []string, passage *text) (float64, error) {
	match, err := j.match(ctx, readings, passage)
	if err != nil {
		return 0, err
	}
	relevant := j.fit.calibrate(match)
	if slices.ContainsFunc(readings, passage.summarisedBy) {
		relevant = (1 + relevant) / 2
	}
	return relevant, nil
}

func (j *Judge) match(ctx context.Context, readings []string, passage *text) (float64, error) {
	if readings = english(readings); len(readings) == 0 {
		return 0, fmt.Errorf("there is no question in English: %w", ground.UnsupportedLanguage)
	}
	if words.Foreign(passage.Text) {
		return 0, fmt.Errorf("the passage is not in English: %w", ground.UnsupportedLanguage)
	}
	best := math.Inf(-1)
	for _, reading := range readings {
		logit, err := j.models.Rerank(ctx, reading, passage.whole())
		if err != nil {
			return 0, err
		}
		best = max(best, raise(logit, passage.allowance(reading)))
	}
	return best, nil
}

func english(readings []string) []string {
	return slices.DeleteFunc(slices.Clone(readings), words.Foreign)
}
