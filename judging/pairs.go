package judging

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"plumbline/ground"
	"plumbline/internal/outside"
	"plumbline/judging/internal/support"
)

// pair is the judgment of a claim against some passages together.
type pair struct {
	support.Judgment
	err error
	raw string
}

// citation reports the pair as that of source n.
func (p pair) citation(n int) ground.Citation {
	if p.err != nil {
		return ground.Citation{N: n, RawOutput: p.raw}
	}
	return ground.Citation{N: n, Relation: p.Relation, Support: &p.Support, Evidence: p.Evidence, RawOutput: p.raw}
}

func (p pair) supports() bool { return p.err == nil && p.Support >= ground.SupportedFrom }

// contributes assumes that every passage does where the judge cannot tell them apart.
func (p pair) contributes(i int) bool {
	return !slices.Contains(p.Contributes, true) || p.Contributes[i]
}

// ask spends a pair of the budget, and returns the call that judges it.
func (q *inquiry) ask(ctx context.Context, statement string, passages ...ground.Passage) func() pair {
	if q.spent >= q.budget {
		return func() pair { return pair{err: ground.PairLimit} }
	}
	q.spent++
	query := support.Query{Question: q.brief.Question, Claim: statement, Passages: passages}
	return func() (p pair) {
		if q.brief.Debug {
			return q.judgeRecording(ctx, query)
		}
		p.Judgment, p.err = q.judge.judgeClaim(ctx, query)
		return p
	}
}

// judgeRecording keeps an outside judge's last reply.
func (q *inquiry) judgeRecording(ctx context.Context, query support.Query) pair {
	var raw atomic.Value
	judgment, err := q.judge.judgeClaim(outside.WithRecorder(ctx, func(exchange outside.Exchange) { raw.Store(exchange.Raw) }), query)
	reply, _ := raw.Load().(string)
	return pair{judgment, err, reply}
}

func (q *inquiry) judgeCited(ctx context.Context, claim *ground.Claim) {
	pairs := make([]pair, len(q.evidence))
	var judged sync.WaitGroup
	for i := range q.evidence {
		call := q.ask(ctx, q.statement, q.evidence[i:i+1:i+1]...)
		if i == len(pairs)-1 {
			pairs[i] = call()
		} else {
			judged.Go(func() { pairs[i] = call() })
		}
	}
	judged.Wait()

	var (
		best float64
		err  error
	)
	for i, p := range pairs {
		best, err = max(best, p.Support), cmp.Or(err, p.err)
		claim.Citations = append(claim.Citations, p.citation(q.evidence[i].N))
	}
	// A judge can pass one source for a claim whose other figure stands in the next.
	needsAll := func() bool {
		return !slices.ContainsFunc(claim.Citations, func(c ground.Citation) bool {
			return c.Relation == ground.Supports && len(q.exact([]ground.Passage{q.sources[c.N]})) == 0
		})
	}
	if len(pairs) > 1 && err == nil && (best < ground.SupportedFrom || needsAll()) {
		together := q.ask(ctx, q.statement, q.evidence...)()
		best, err = max(best, together.Support), together.err
		for i := range claim.Citations {
			if together.supports() && together.contributes(i) {
				claim.Citations[i].Relation, claim.Citations[i].Support = ground.Supports, &together.Support
			}
		}
	}
	settle(claim, best, err)
}

// judgePooled tries the firm sources first, so that a claim which they support
// is not put down to an old version or a stranger that says the same.
func (q *inquiry) judgePooled(ctx context.Context, claim *ground.Claim) {
	pool := q.firm(q.evidence)
	p := pair{err: ground.PairLimit}
	if len(pool) == len(q.evidence) || len(pool) > 0 && len(q.exact(pool)) == 0 {
		p = q.ask(ctx, q.statement, pool...)()
	}
	if !p.supports() && len(pool) < len(q.evidence) {
		pool = q.evidence
		p = q.ask(ctx, q.statement, pool...)()
	}
	settle(claim, p.Support, p.err)
	for i, source := range pool {
		if p.err == nil && p.contributes(i) || p.raw != "" && p.err != nil && i == 0 {
			claim.Citations = append(claim.Citations, p.citation(source.N))
		}
	}
}
