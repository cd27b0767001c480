package embedded

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/clipperhouse/uax29/v2/sentences"
)

// The reranker was trained on short queries and passages. It takes 512 tokens,
// but overlooks a question or an answer that is buried in that many.
const (
	wholePassage   = 256
	passageWindow  = 128
	passageOverlap = 32
	wholeQuery     = 64
	queryParts     = 3
)

// Rerank returns the logit that the passage answers the query.
//
// A passage of more than 256 tokens is read in overlapping windows of 128. A
// query of more than 64 tokens is asked as three of its sentences: the last, and
// the two that have most in common with the passage. The best pairing counts.
func (m *Models) Rerank(ctx context.Context, query, passage string) (float64, error) {
	ranker, err := m.model(ctx, Rerank)
	if err != nil {
		return 0, err
	}
	text := ranker.tokens.Encode(passage)
	parts := [][]int32{text}
	if len(text) > wholePassage {
		parts = windows(text, passageWindow, passageOverlap)
	}
	best := math.Inf(-1)
	for _, asked := range likeliest(ranker.splitQuery(query), text) {
		for _, part := range parts {
			sequence := ranker.tokens.Pair(asked, part)
			logits, err := m.run(ctx, ranker.network.Classify, sequence, ranker.network.Cost(len(sequence.IDs)))
			if err != nil {
				return 0, err
			}
			best = max(best, float64(logits[0]))
		}
	}
	return best, nil
}

// splitQuery returns a short query whole, and a long one by sentence.
func (m model) splitQuery(query string) (parts [][]int32) {
	if ids := m.tokens.Encode(query); len(ids) <= wholeQuery {
		return [][]int32{ids}
	}
	for each := sentences.FromString(query); each.Next(); {
		if ids := m.tokens.Encode(each.Value()); len(ids) > 0 {
			parts = append(parts, windows(ids, wholeQuery, wholeQuery/4)...)
		}
	}
	return parts
}

// likeliest picks the parts of a query that are worth a pass: trying them all
// against every window would take quadratic time. A token found in the passage
// counts for less the more often the query uses it.
func likeliest(parts [][]int32, passage []int32) [][]int32 {
	if len(parts) <= queryParts {
		return parts
	}
	uses, found := map[int32]float64{}, map[int32]bool{}
	for _, id := range slices.Concat(parts...) {
		uses[id]++
	}
	for _, id := range passage {
		found[id] = true
	}
	last := len(parts) - 1
	order, shared := make([]int, last), make([]float64, last)
	for i, part := range parts[:last] {
		order[i] = i
		for _, id := range part {
			if found[id] {
				shared[i] += 1 / uses[id]
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(shared[b], shared[a]) })
	picked := [][]int32{parts[last]}
	for _, i := range order[:queryParts-1] {
		picked = append(picked, parts[i])
	}
	return picked
}
