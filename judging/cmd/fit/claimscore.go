package main

import (
	"context"
	"fmt"
	"time"

	"plumbline/ground"
	"plumbline/judging"
	"plumbline/judging/claims"
	"plumbline/judging/internal/support"
)

// score judges sets as "plumbline check" would, were fit built in.
func (f claimFitter) score(ctx context.Context, fit support.Fit, sets ...claimSet) ([]claimScores, error) {
	judge := judging.WithClaims(f.judge.With(fit))
	var all []claimScores
	for _, set := range sets {
		fmt.Fprintf(f.progress, "scoring %s (%d rows)\n", set.name, len(set.rows))
		rows, err := each(ctx, f.workers, set.rows, func(ctx context.Context, row claimRow) (scoredClaim, error) {
			claim := review(ctx, judge, row.query)
			if claim.Verdict == ground.Unchecked && !unreadable(claim.Reason) {
				return scoredClaim{}, fmt.Errorf("%s: %q was not checked: %w", set.name, row.query.Claim, claim.Reason)
			}
			return scoredClaim{claim, row.supported}, nil
		})
		if err != nil {
			return nil, err
		}
		all = append(all, claimScores{set.name, rows})
	}
	return all, nil
}

func review(ctx context.Context, judge *judging.Judge, query support.Query) ground.Claim {
	const maxPairs = 30
	review := judge.Review(ctx, judging.Brief{
		Question: query.Question, Sources: query.Passages, CitationsOptional: true, MaxPairs: maxPairs, Timeout: time.Minute,
	})
	defer review.Close()
	return review.Submit(claims.AsOne(query.Claim)).Claim()
}
