package ground

import (
	"context"
	"errors"
)

// Failure says why a check gave no verdict. It is an error, so a judge can
// wrap one with detail; only the Failure itself reaches results and logs.
type Failure string

// The fixed set of failures.
const (
	Timeout              Failure = "timeout"
	Cancelled            Failure = "cancelled"
	PairLimit            Failure = "pair_limit"
	JudgeUnavailable     Failure = "judge_unavailable"
	JudgeReplyMalformed  Failure = "judge_reply_malformed"
	JudgeOutputTruncated Failure = "judge_output_truncated"
	ClaimTooLong         Failure = "claim_too_long"
	UnsupportedLanguage  Failure = "unsupported_language"
	// Overloaded marks work that was turned away because it would have missed its deadline.
	Overloaded Failure = "overloaded"
	// EvidenceTruncated marks a claim that failed against evidence which had been cut short.
	EvidenceTruncated Failure = "evidence_truncated"
	// SectionNotInSources marks a claim that cites only a section whose text the model was not given.
	SectionNotInSources Failure = "section_not_in_sources"
	// AnswerCutOff marks a last sentence that the model's token limit broke off.
	AnswerCutOff Failure = "answer_cut_off"
)

func (f Failure) Error() string { return string(f) }

// FailureOf maps any error of a check to the fixed set.
func FailureOf(err error) Failure {
	var failure Failure
	switch {
	case errors.As(err, &failure):
		return failure
	case errors.Is(err, context.DeadlineExceeded):
		return Timeout
	case errors.Is(err, context.Canceled):
		return Cancelled
	default:
		return JudgeUnavailable
	}
}
