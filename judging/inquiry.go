package judging

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"plumbline/ground"
	"plumbline/judging/internal/support"
)

// inquiry is the check of one claim.
type inquiry struct {
	judge    *Judge
	question string
	segment  ground.Segment
	// cited holds the sources that the claim cites; unknown, the numbers that name none.
	cited   []ground.Passage
	unknown []int
	// pooled holds all the sources, for a claim that needs no marker and has none.
	pooled        []ground.Passage
	budget, spent int
}

func (r *Review) inquiry(segment ground.Segment) *inquiry {
	q := &inquiry{judge: r.judge, question: r.brief.Question, segment: segment}
	seen := map[int]bool{}
	for _, marker := range segment.Markers {
		for _, n := range marker.Sources {
			if source, known := r.sources[n]; !seen[n] && known {
				q.cited = append(q.cited, source)
			} else if !seen[n] {
				q.unknown = append(q.unknown, n)
			}
			seen[n] = true
		}
	}
	if len(seen) == 0 && r.brief.CitationsOptional {
		q.pooled = r.brief.Sources
	}
	return q
}

// mostPairs counts one pair for each cited source, and one for all of them together.
func (q *inquiry) mostPairs() int {
	if len(q.cited) > 1 || len(q.pooled) > 0 {
		return len(q.cited) + 1
	}
	return len(q.cited)
}

func (q *inquiry) run(ctx context.Context) ground.Claim {
	claim := ground.Claim{Text: q.segment.Text, Citations: []ground.Citation{}, Findings: []ground.Finding{}}
	switch {
	case len(q.pooled) > 0:
		q.judgePooled(ctx, &claim)
	case len(q.cited) > 0:
		q.judgeCited(ctx, &claim)
	case len(q.unknown) > 0:
		settle(&claim, 0, nil)
	default:
		claim.Verdict = ground.Uncited
	}
	for _, n := range q.unknown {
		claim.Citations = append(claim.Citations, ground.Citation{N: n, Relation: ground.SaysNothing, Support: new(0.0)})
		claim.Findings = append(claim.Findings,
			ground.Finding{Kind: ground.UnknownSource, Claim: fmt.Sprintf("[%d]", n), Source: "no source has this number"})
	}
	return claim
}

// ask returns the call that judges the claim against passages, if the budget allows one.
func (q *inquiry) ask(ctx context.Context, passages ...ground.Passage) func() (support.Judgment, error) {
	if q.spent >= q.budget {
		return func() (support.Judgment, error) { return support.Judgment{}, ground.PairLimit }
	}
	q.spent++
	query := support.Query{Question: q.question, Claim: q.segment.Statement, Passages: passages}
	return func() (support.Judgment, error) { return q.judge.judgeClaim(ctx, query) }
}

func (q *inquiry) judgeCited(ctx context.Context, claim *ground.Claim) {
	citations, errs := make([]ground.Citation, len(q.cited)), make([]error, len(q.cited))
	var pairs sync.WaitGroup
	for i, source := range q.cited {
		call := q.ask(ctx, source)
		pairs.Go(func() {
			var judgment support.Judgment
			if judgment, errs[i] = call(); errs[i] == nil {
				citations[i] = citationOf(judgment)
			}
			citations[i].N = source.N
		})
	}
	pairs.Wait()
	claim.Citations = citations

	best, err := 0.0, cmp.Or(errs...)
	for _, citation := range citations {
		if citation.Support != nil {
			best = max(best, *citation.Support)
		}
	}
	if best < ground.SupportedFrom && err == nil && len(q.cited) > 1 {
		var together support.Judgment
		if together, err = q.ask(ctx, q.cited...)(); err == nil {
			best = max(best, together.Support)
			creditContributors(citations, together)
		}
	}
	settle(claim, best, err)
}

// creditContributors keeps the citations that support a claim only together.
func creditContributors(citations []ground.Citation, together support.Judgment) {
	if together.Support < ground.SupportedFrom {
		return
	}
	for i := range citations {
		if contributes(together, i) {
			citations[i].Relation, citations[i].Support = ground.Supports, new(together.Support)
		}
	}
}

// contributes assumes that every passage does where the judge cannot tell them apart.
func contributes(judgment support.Judgment, i int) bool {
	return !slices.Contains(judgment.Contributes, true) || judgment.Contributes[i]
}

func (q *inquiry) judgePooled(ctx context.Context, claim *ground.Claim) {
	judgment, err := q.ask(ctx, q.pooled...)()
	settle(claim, judgment.Support, err)
	if err != nil {
		return
	}
	for i, source := range q.pooled {
		if contributes(judgment, i) {
			citation := citationOf(judgment)
			citation.N = source.N
			claim.Citations = append(claim.Citations, citation)
		}
	}
}

func citationOf(judgment support.Judgment) ground.Citation {
	return ground.Citation{Relation: judgment.Relation, Support: new(judgment.Support), Evidence: judgment.Evidence}
}

// settle gives the verdict. One supporting source is enough, whatever became
// of the others; but a claim fails only if every judgment came back.
func settle(claim *ground.Claim, best float64, err error) {
	switch {
	case best >= ground.SupportedFrom:
		claim.Verdict, claim.Support = ground.Supported, &best
	case err != nil:
		claim.Verdict, claim.Reason = ground.Unchecked, ground.FailureOf(err)
	default:
		claim.Verdict, claim.Support = ground.NotSupported, &best
	}
}
