package judging

import (
	"context"
	"errors"
	"math"
	"testing"
	"time"

	"plumbline/ground"
	"plumbline/judging/claims"
	"plumbline/judging/internal/support"
)

// judgeFunc stands in for a judge that misbehaves, as the embedded one cannot be made to.
type judgeFunc func(context.Context, support.Query) (support.Judgment, error)

func (f judgeFunc) Judge(ctx context.Context, query support.Query) (support.Judgment, error) {
	return f(ctx, query)
}

func startReview(ctx context.Context, t *testing.T, judge judgeFunc, maxPairs int, timeout time.Duration) *Review {
	review := (&Judge{claims: judge}).Review(ctx, Brief{
		Sources: []ground.Passage{{N: 1, Text: "one"}, {N: 2, Text: "two"}}, MaxPairs: maxPairs, Timeout: timeout,
	})
	t.Cleanup(review.Close)
	return review
}

func wantUnchecked(t *testing.T, claim ground.Claim, reason ground.Failure) {
	t.Helper()
	if claim.Verdict != ground.Unchecked || claim.Reason != reason || claim.Support != nil {
		t.Errorf("got %v (%s) with support %v, want unchecked (%s)", claim.Verdict, claim.Reason, claim.Support, reason)
	}
}

func TestProbabilityOutOfRangeIsNoVerdict(t *testing.T) {
	for _, probability := range []float64{1.7, -0.1, math.NaN()} {
		review := startReview(t.Context(), t, func(context.Context, support.Query) (support.Judgment, error) {
			return support.Judgment{Support: probability, Relation: ground.Supports}, nil
		}, 30, time.Hour)
		wantUnchecked(t, review.Submit(claims.AsOne("It is so [1].")).Claim(), ground.JudgeReplyMalformed)
	}
}

func TestOneFailedJudgmentAmongTwo(t *testing.T) {
	claimWith := func(other float64) ground.Claim {
		return startReview(t.Context(), t, func(_ context.Context, query support.Query) (support.Judgment, error) {
			if query.Passages[0].N == 1 {
				return support.Judgment{}, errors.New("out of order")
			}
			return support.Judgment{Support: other}, nil
		}, 30, time.Hour).Submit(claims.AsOne("It is so [1][2].")).Claim()
	}
	wantUnchecked(t, claimWith(0), ground.JudgeUnavailable)
	if claim := claimWith(0.9); claim.Verdict != ground.Supported || claim.Citations[0].Support != nil {
		t.Errorf("got %+v, want it supported with its first citation unchecked", claim)
	}
}

func TestSourcesThatSupportOnlyTogetherAllGetCredit(t *testing.T) {
	claim := startReview(t.Context(), t, func(_ context.Context, query support.Query) (support.Judgment, error) {
		if len(query.Passages) == 2 {
			return support.Judgment{Support: 0.9, Relation: ground.Supports, Contributes: []bool{true, true}}, nil
		}
		return support.Judgment{Relation: ground.SaysNothing}, nil
	}, 30, time.Hour).Submit(claims.AsOne("It is so [1][2].")).Claim()
	if claim.Verdict != ground.Supported || claim.Citations[0].Relation != ground.Supports || claim.Citations[1].Relation != ground.Supports {
		t.Errorf("got %+v, want it supported by both", claim)
	}
}

func TestPairsAreSpentInOrder(t *testing.T) {
	review := startReview(t.Context(), t, func(context.Context, support.Query) (support.Judgment, error) {
		return support.Judgment{Support: 1, Relation: ground.Supports}, nil
	}, 3, time.Hour)
	// The first claim needs no pair for its sources together, which leaves one for the second.
	first, second, third := review.Submit(claims.AsOne("A is so [1][2].")), review.Submit(claims.AsOne("B is so [1].")), review.Submit(claims.AsOne("C is so [1]."))
	if first.Claim().Verdict != ground.Supported || second.Claim().Verdict != ground.Supported {
		t.Errorf("got %v and %v, want both supported", first.Claim().Verdict, second.Claim().Verdict)
	}
	wantUnchecked(t, third.Claim(), ground.PairLimit)
}

func TestRunningJudgmentIsStopped(t *testing.T) {
	for name, c := range map[string]struct {
		stop func(*Review, context.CancelFunc)
		want ground.Failure
	}{
		"by the caller":  {func(_ *Review, cancel context.CancelFunc) { cancel() }, ground.Cancelled},
		"by Close":       {func(r *Review, _ context.CancelFunc) { r.Close() }, ground.Cancelled},
		"by the timeout": {func(r *Review, _ context.CancelFunc) { r.LastToken() }, ground.Timeout},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			running := make(chan struct{})
			review := startReview(ctx, t, func(ctx context.Context, _ support.Query) (support.Judgment, error) {
				close(running)
				<-ctx.Done()
				return support.Judgment{}, ctx.Err()
			}, 30, time.Nanosecond)
			pending := review.Submit(claims.AsOne("It is so [1]."))
			<-running
			c.stop(review, cancel)
			wantUnchecked(t, pending.Claim(), c.want)
		})
	}
}
