// Package enforce turns verdicts and a policy into an edited answer or a
// refusal, and says what may be released when. It does no I/O.
package enforce

import (
	"slices"
	"strconv"

	"plumbline/ground"
)

// Policy says what is done about claims that fail.
type Policy struct {
	// Enforce turns editing on. Without it no byte changes, and nothing is held or refused.
	Enforce bool
	// Strict refuses an answer whose claims are all confidently failed or uncited.
	Strict bool
	// RemoveSentence removes a failed claim whole, not only its markers.
	RemoveSentence bool
	// RequireCitations makes RemoveSentence remove uncited claims too.
	RequireCitations bool
	// RefuseUnchecked refuses an answer that has an unchecked claim.
	RefuseUnchecked bool
	// Repair cites the suggested source in a claim that is uncited or confidently failed.
	Repair bool
	// AutoAccept is the confidence, 1 − support, from which a failure is acted on.
	AutoAccept float64
	// Refusal is the text that replaces a refused answer.
	Refusal string
}

// rounding absorbs the error of 1 − support in floating point.
const rounding = 1e-9

func (p Policy) confident(support *float64) bool {
	return support != nil && 1-*support >= p.AutoAccept-rounding
}

func (p Policy) failed(claim ground.Claim) bool {
	return claim.Verdict == ground.NotSupported && p.confident(claim.Support)
}

func (p Policy) repairs(claim ground.Claim) bool {
	return p.Repair && claim.Suggestion != nil && (claim.Verdict == ground.Uncited || p.failed(claim))
}

func (p Policy) removesSentence(claim ground.Claim) bool {
	return p.RemoveSentence && !p.repairs(claim) && (p.failed(claim) || p.RequireCitations && claim.Verdict == ground.Uncited)
}

// removesSource reports whether the claim's markers for source n go.
func (p Policy) removesSource(claim ground.Claim, n int) bool {
	if p.failed(claim) {
		return true
	}
	if claim.Verdict == ground.Supported {
		return slices.ContainsFunc(claim.Citations, func(c ground.Citation) bool {
			return c.N == n && (c.Relation == ground.Contradicts || c.Relation == ground.SaysNothing) && p.confident(c.Support)
		})
	}
	mark := "[" + strconv.Itoa(n) + "]"
	return slices.ContainsFunc(claim.Findings, func(f ground.Finding) bool {
		return f.Kind == ground.UnknownSource && f.Claim == mark
	})
}
