package judging

import (
	"context"

	"plumbline/judging/internal/support"
)

// Escalating returns a judge that sends on to next the claims that j is unsure
// of, or cannot read. If next fails, what j said stands.
func (j *Judge) Escalating(next *Judge, autoAccept float64) *Judge {
	both := *j
	both.name, both.claims = j.name+"+"+next.name, cascade{j.claims, next, autoAccept}
	return &both
}

type cascade struct {
	first      claimJudge
	next       *Judge
	autoAccept float64
}

func (c cascade) Judge(ctx context.Context, query support.Query) (support.Judgment, error) {
	judgment, err := c.first.Judge(ctx, query)
	if err == nil && max(judgment.Support, 1-judgment.Support) >= c.autoAccept {
		return judgment, nil
	}
	if second, secondErr := c.next.judgeClaim(ctx, query); secondErr == nil {
		return second, nil
	}
	return judgment, err
}
