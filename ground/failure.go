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
	// NotCovered marks a check that its judge cannot make.
	NotCovered          Failure = "not_covered"
	ClaimTooLong        Failure = "claim_too_long"
	UnsupportedLanguage Failure = "unsupported_language"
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
