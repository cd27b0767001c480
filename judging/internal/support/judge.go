// Package support judges whether passages support a claim. It selects the
// sentences that bear on the claim, has an entailment model read them, and
// weighs that reading with word overlap in a fitted logistic regression.
package support

import (
	"context"
	"fmt"

	"plumbline/ground"
	"plumbline/internal/embedded"
)

// Entailer is the entailment model. It returns embedded.ErrTooLong for a pair that it cannot read whole.
type Entailer interface {
	Entail(ctx context.Context, premise, hypothesis string) (embedded.Entailment, error)
}

// Query is a claim and the passages that are judged together as its evidence.
type Query struct {
	// Question is read only when the claim says nothing without it: "Yes."
	Question string
	Claim    string
	// Passages speak through their Title, Heading and Section as well as their Text.
	Passages []ground.Passage
}

// Judgment is how far the passages bear a claim out.
type Judgment struct {
	// Support is the probability that they support it.
	Support  float64
	Relation ground.Relation
	// Evidence is the selected sentences as the passages have them, with " … " at each gap.
	Evidence string
	// Contributes says, for each passage, whether it gave evidence that the others did not.
	Contributes []bool
}

// Judge is safe for concurrent use.
type Judge struct {
	model Entailer
	fit   Fit
	shelf *shelf
}

// New returns the judge with the fit that is built in.
func New(model Entailer) *Judge { return &Judge{model, builtIn(), newShelf()} }

// With returns a judge that uses another fit.
func (j *Judge) With(fit Fit) *Judge { return &Judge{j.model, fit, j.shelf} }

// Revision changes with the fit, and with the model if that can name its revision.
func (j *Judge) Revision() string {
	revision := ""
	if model, ok := j.model.(interface{ Arithmetic(embedded.Job) string }); ok {
		revision = model.Arithmetic(embedded.Entail)
	}
	return j.fit.digest(revision)
}

// ceiling is the most support that a claim can have, given the faults that rules find in it.
func (r *reading) ceiling() float64 {
	switch {
	case r.recorded == contrary:
		return 0.1
	case r.recorded == blank:
		return 0.15
	case r.clipped():
		return 0.3
	case r.unconditional(), r.recorded == presumed:
		return 0.4
	}
	return 1
}

// Judge weighs the claim against the passages. Besides the model's errors, it
// returns ones that wrap ground.ClaimTooLong or ground.UnsupportedLanguage.
func (j *Judge) Judge(ctx context.Context, query Query) (Judgment, error) {
	r, err := j.read(ctx, query)
	if err != nil {
		return Judgment{}, err
	}
	var support float64
	switch {
	case r.verbatim:
		support = 1
	case len(r.selected) == 0:
		support = 0
	default:
		support = min(j.fit.predict(r), r.ceiling())
	}
	if !r.verbatim && r.restsOnForeignText(support >= ground.SupportedFrom) {
		return Judgment{}, fmt.Errorf("the evidence is not in English: %w", ground.UnsupportedLanguage)
	}
	return Judgment{support, r.relation(support), r.quote(), r.contributors()}, nil
}

// Measure returns the features that Judge weighs, in the order of FeatureNames.
// They are nil where there is nothing to weigh: a verbatim claim, or no evidence.
// So they are for a claim that is at odds with a record, since a rule settles it.
func (j *Judge) Measure(ctx context.Context, query Query) ([]float64, error) {
	r, err := j.read(ctx, query)
	if err != nil || r.verbatim || len(r.selected) == 0 || r.recorded != unrecorded {
		return nil, err
	}
	return measure(r), nil
}

func (r *reading) relation(support float64) ground.Relation {
	// The model calls unrelated sentences contradictory, so they must share a subject.
	const sharedSubject = 1.0 / 3
	switch {
	case support >= ground.SupportedFrom:
		return ground.Supports
	case len(r.selected) == 0:
		return ground.SaysNothing
	case r.recorded == contrary, r.clipped(), r.focus.Contradicts >= 0.5 && r.share(r.best().stems) >= sharedSubject:
		return ground.Contradicts
	default:
		return ground.SaysNothing
	}
}
