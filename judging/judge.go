// Package judging makes the decisions about scope, passages and claims, and
// turns every failure of a judge into "unchecked" and never into a verdict.
package judging

import (
	"cmp"
	"context"
	"fmt"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/decide"
	"plumbline/internal/embedded"
	"plumbline/internal/embedded/injection"
	"plumbline/judging/internal/passages"
	"plumbline/judging/internal/remote"
	"plumbline/judging/internal/scope"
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
	scope  func(context.Context, scope.Query) (scope.Scores, error)
	// passage may report Injection beside an error in the other scores.
	passage func(context.Context, passages.Query) (passages.Scores, error)
	// local is nil for an outside judge.
	local *passages.Judge
}

// NewEmbedded returns a judge that runs in this process, and loads no model
// until asked. Its fitted heads read the embeddings of builtIn.
func NewEmbedded(name string, models, builtIn *embedded.Models) *Judge {
	claims, local, injected := support.New(models), passages.New(models), injection.New(builtIn).Passage
	if models.Has(embedded.Injection) {
		injected = func(ctx context.Context, text string) (float64, error) {
			return models.Injected(ctx, injection.Reveal(text))
		}
	}
	injected = remembered(injected)
	return &Judge{
		name: name + "@" + claims.Revision(), claims: claims, scope: scope.New(builtIn).Judge, local: local,
		passage: func(ctx context.Context, query passages.Query) (passages.Scores, error) {
			// Labels reach the prompt as well as the text.
			p := query.Passage
			instructs, injectionErr := injected(ctx, p.Title+"\n"+p.Section+"\n"+p.Heading+"\n"+p.Text)
			scores, err := local.Judge(ctx, query)
			scores.Injection = instructs
			return scores, cmp.Or(injectionErr, err)
		},
	}
}

// NewOutside returns a judge that asks a SystemOne service or a chat model.
func NewOutside(name string, decider decide.Decider, settings config.Judge) *Judge {
	outside := remote.New(decider, settings.MaxInput)
	if settings.Model != "" {
		name += "@" + settings.Model
	}
	return &Judge{name: name, claims: outside, scope: outside.Scope, passage: outside.Passage}
}

// WithClaims returns a judge of claims alone, so that a fit can be scored through the code that serves.
func WithClaims(claims *support.Judge) *Judge { return &Judge{claims: claims} }

// Name names the model and its fit.
func (j *Judge) Name() string { return j.name }

func (j *Judge) judgeClaim(ctx context.Context, query support.Query) (support.Judgment, error) {
	if err := context.Cause(ctx); err != nil {
		return support.Judgment{}, err
	}
	judgment, err := j.claims.Judge(ctx, query)
	if err = vet(ctx, err, judgment.Support); err != nil {
		return support.Judgment{}, err
	}
	return judgment, nil
}

// vet returns why a judge's reply cannot be used, if it cannot.
func vet(ctx context.Context, err error, probabilities ...float64) error {
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	for _, p := range probabilities {
		if !(p >= 0 && p <= 1) {
			return fmt.Errorf("%w: a probability of %v", ground.JudgeReplyMalformed, p)
		}
	}
	return nil
}
