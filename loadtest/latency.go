package main

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"plumbline/internal/embedded"
	"plumbline/internal/fake"
	"plumbline/internal/nn"
)

const (
	starts    = 5
	questions = 36
	answers   = 12
	// questionRate leaves a request the machine to itself.
	questionRate = 2
	candidates   = 10
)

const shopAgents = `agents:
  shop:
    model: fake
    description: Answers questions about our products' returns, warranty, delivery, payment, repairs and recycling.
    sources: [{path: %q}]
    checks: {scope: true, moderation: true, passages: true}
  cited:
    model: fake
    checks: {citations: annotate}
`

// latency measures one server that has all three models at work.
func (s *suite) latency(ctx context.Context) ([]row, error) {
	entail, entailErr := s.pair(ctx, pairKind{embedded.Entail, nn.Int8})
	rerank, rerankErr := s.pair(ctx, pairKind{embedded.Rerank, nn.Float32})
	shop, shopErr := s.writeShop()
	if err := errors.Join(entailErr, rerankErr, shopErr, s.pull(ctx)); err != nil {
		return nil, err
	}
	upstream := fake.NewChat()
	defer upstream.Close()
	server, startUp, err := s.restart(ctx, s.plumbline(fmt.Sprintf(shopAgents, shop)), upstream)
	if err != nil {
		return nil, err
	}
	defer server.stop()

	verdicts, verdictsErr := lastTokenToVerdicts(ctx, server, upstream)
	added, conflicts, addedErr := addedToFirstToken(ctx, server, upstream)
	resident, residentErr := server.resident()
	if err := errors.Join(verdictsErr, addedErr, residentErr); err != nil {
		return nil, err
	}
	first := row{measure: "Added time to first token", value: added, unit: "ms"}.within(8, "a reranker pair in ONNX Runtime, fp32,", rerank.onnx)
	first.beside += fmt.Sprintf("; a conflict in %d of %d requests", conflicts, questions)
	return []row{
		row{measure: "Last token to verdicts, six claims", value: verdicts, unit: "ms"}.within(1.3, "our entailment pair, int8,", entail.ours),
		first,
		row{measure: "Start to ready", value: startUp, unit: "s"}.atMost(1),
		row{measure: "Resident memory, three models in use", value: float64(resident) / 1e6, unit: "MB"}.atMost(350),
	}, nil
}

// restart leaves the server running, and returns the median seconds of its starts. The first, which indexes, does not count.
func (s *suite) restart(ctx context.Context, p peer, upstream *fake.Chat) (*process, float64, error) {
	server, err := p.start(ctx, s.dir, upstream)
	var times []float64
	for err == nil && len(times) < starts {
		server.stop()
		if server, err = p.start(ctx, s.dir, upstream); err == nil {
			times = append(times, server.startUp.Seconds())
		}
	}
	if err != nil {
		return nil, 0, err
	}
	return server, median(times), nil
}

func lastTokenToVerdicts(ctx context.Context, server *process, upstream *fake.Chat) (float64, error) {
	var times []float64
	for i := range answers {
		tokens, sources := citedAnswer(i)
		upstream.Play(paced(tokens))
		total, err := server.load(1, 1, func(int) []byte { return streamRequest("cited", "What are the policies?", sources) }).whole(ctx)
		if err != nil {
			return 0, err
		}
		if total.claims != len(topics) || len(total.unchecked) > 0 {
			return 0, fmt.Errorf("%d claims came back, of %d; unchecked: %s", total.claims, len(topics), listCounts(total.unchecked))
		}
		times = append(times, milliseconds(total.toVerdicts[0]))
	}
	return median(times), nil
}

// addedToFirstToken is in milliseconds, beyond what the upstream takes when it is called directly.
func addedToFirstToken(ctx context.Context, server *process, upstream *fake.Chat) (added float64, conflicts int64, err error) {
	upstream.Play(fake.Answer("Let me look that up for you. ", "It depends."))
	var conflicted, incomplete atomic.Int64
	l := server.load(questions, questionRate, func(i int) []byte { return streamRequest("shop", question(i), nil) })
	direct := l
	direct.url, direct.rate = upstream.URL()+"/chat/completions", 100
	l.ended = func(o *outcome) {
		result := gjson.Parse(o.result)
		if result.Get("scope").Str != "in_scope" || !result.Get("moderation.input").Exists() ||
			result.Get("sources.#").Int()+result.Get("dropped.#").Int() != candidates || result.Get("sources.#(unchecked)").Exists() {
			incomplete.Add(1)
		}
		if result.Get(`sources.#(role=="conflicting")`).Exists() {
			conflicted.Add(1)
		}
	}
	through, throughErr := l.whole(ctx)
	alone, aloneErr := direct.whole(ctx)
	if err := errors.Join(throughErr, aloneErr); err != nil {
		return 0, 0, err
	}
	if incomplete.Load() > 0 {
		return 0, 0, fmt.Errorf("%d of %d requests did not go through every check", incomplete.Load(), questions)
	}
	return milliseconds(median(through.firstTokens) - median(alone.firstTokens)), conflicted.Load(), nil
}
