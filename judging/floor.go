package judging

import (
	"context"
	"math"

	"plumbline/ground"
)

// Relevant reports whether any passage reaches the floor for any reading of the
// question. A passage that cannot be scored counts as relevant: a failed check
// must not turn into a refusal.
func (j *Judge) Relevant(ctx context.Context, readings []string, passages []ground.Passage, floor float64) bool {
	for _, passage := range passages {
		for _, reading := range readings {
			logit, err := j.models.Rerank(ctx, reading, passage.Title+" "+passage.Heading+"\n"+passage.Text)
			if err != nil || 1/(1+math.Exp(-(logit+4)/2)) >= floor {
				return true
			}
		}
	}
	return false
}
