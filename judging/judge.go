// Package judging makes the decisions about passages and claims, and turns
// every failure of a judge into "unchecked" and never into a verdict.
package judging

import (
	"context"
	"fmt"

	"plumbline/ground"
	"plumbline/internal/embedded"
	"plumbline/judging/internal/support"
)

// claimJudge says how far some passages, taken together, support a claim.
type claimJudge interface {
	Judge(ctx context.Context, query support.Query) (support.Judgment, error)
}

// Judge is one model, or set of models, that can be asked for judgments. It is
// safe for concurrent use.
type Judge struct {
	name   string
	claims claimJudge
	models *embedded.Models
}

// NewEmbedded returns the judge that runs in this process. It loads no model until asked.
func NewEmbedded(models *embedded.Models) *Judge {
	claims := support.New(models)
	return &Judge{name: "embedded@" + claims.Revision(), claims: claims, models: models}
}

// Name names the model and its fit.
func (j *Judge) Name() string { return j.name }

func (j *Judge) judgeClaim(ctx context.Context, query support.Query) (support.Judgment, error) {
	if err := context.Cause(ctx); err != nil {
		return support.Judgment{}, err
	}
	judgment, err := j.claims.Judge(ctx, query)
	switch {
	case err != nil && ctx.Err() != nil:
		return support.Judgment{}, context.Cause(ctx)
	case err == nil && !(judgment.Support >= 0 && judgment.Support <= 1):
		return support.Judgment{}, fmt.Errorf("%w: support of %v", ground.JudgeReplyMalformed, judgment.Support)
	}
	return judgment, err
}
