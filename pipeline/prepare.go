package pipeline

import (
	"context"
	"fmt"
	"sync"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/retrieval"
)

// prepare finds the turn's sources, or decides it without the chat model.
func (t *turn) prepare(ctx context.Context) error {
	var gate sync.WaitGroup
	if t.agent.Scope && !t.background {
		gate.Go(func() { t.judgeScope(ctx) })
	}
	if t.agent.Moderated {
		t.screenInput(ctx)
	}
	gate.Wait()
	if t.decision == nil && t.scope == ground.OutOfScope && t.agent.Strict {
		t.decision = &decision{ground.Refused, ground.OutOfScopeReason, fmt.Sprintf("This is outside what %s covers.", t.agent.Name)}
	}
	if t.decision != nil || t.scope == ground.SmallTalk || t.background {
		return ctx.Err()
	}

	t.readConversation()
	candidates, err := t.candidates(ctx)
	if err != nil {
		return err
	}
	t.choose(ctx, candidates)
	t.gatherFound()
	if t.needsEvidence() && len(t.sources)+len(t.found) == 0 {
		t.decision = &decision{ground.Refused, ground.NoEvidence, t.agent.Refusal}
	}
	return ctx.Err()
}

func (t *turn) judgeScope(ctx context.Context) {
	check := t.config.Checks.Scope
	topics, err := t.library.topicsOf(ctx, t.agent)
	if err != nil {
		t.scope = ground.ScopeUnchecked
		return
	}
	ctx, end := t.judged(ctx, stageScope, check.Judge)
	var failure ground.Failure
	t.scope, failure = t.bench.judges[check.Judge].Scope(ctx, check, t.agent, topics, t.lastExchange())
	if end(failure); failure != "" {
		t.count(ground.MetricUnchecked, "scope:"+string(failure), 1)
	}
}

// needsEvidence reports whether the turn is refused if it has no sources. A
// model with tools gets its turn first, and an agent that only screens has no sources to lack.
func (t *turn) needsEvidence() bool {
	errand := t.request.WantsJSON && t.readsPrompt()
	return t.agent.Strict && !t.request.OffersTools && !errand && !t.recorded() && (t.grounded || t.agent.Citations != config.Off)
}

func (t *turn) candidates(ctx context.Context) ([]ground.Passage, error) {
	if t.brought != nil || !t.grounded {
		return t.brought, nil
	}
	query := retrieval.Query{Text: t.question, Context: t.earlier, Limit: t.agent.TopK}
	if t.agent.Passages {
		query.Limit = t.config.Checks.Passages.Candidates
	}
	ctx, end := t.stage(t.inLine(ctx, t.agent.Name, stageRetrieval), stageRetrieval)
	defer end("")
	return t.library.find(ctx, t.agent, query)
}

// choose sets the sources of the prompt, and lists those left out.
func (t *turn) choose(ctx context.Context, candidates []ground.Passage) {
	checks := t.config.Checks
	var conflicting []ground.Passage
	switch {
	case len(candidates) == 0:
	case t.agent.Passages:
		ctx, end := t.judged(ctx, stagePassages, checks.Passages.Judge)
		sifted := t.bench.judges[checks.Passages.Judge].Sift(ctx, checks.Passages, t.readings(), candidates)
		end(firstFailure(sifted.Evidence, func(p ground.Passage) ground.Failure { return p.Unchecked }))
		for _, drop := range sifted.Dropped {
			t.drop(drop.Passage, drop.Reason)
		}
		candidates, conflicting = sifted.Evidence, sifted.Conflicting
	case t.needsEvidence() && !t.bench.judges[config.EmbeddedJudge].Relevant(t.inLine(ctx, t.agent.Name, stagePassages), t.readings(), candidates, float64(checks.RelevanceFloor)):
		for _, candidate := range candidates {
			t.drop(candidate, ground.DroppedIrrelevant)
		}
		candidates = nil
	}
	t.addSources(candidates, ground.Evidence)
	t.addSources(conflicting, ground.Conflicting)
}

// addSources numbers passages in turn, unless the app has numbered them.
func (t *turn) addSources(passages []ground.Passage, role ground.Role) {
	for _, passage := range passages {
		if passage.Role != ground.Conflicting {
			passage.Role = role
		}
		if passage.N == 0 {
			passage.N = len(t.sources) + 1
		}
		t.sources = append(t.sources, passage)
	}
}

func (t *turn) drop(passage ground.Passage, reason ground.DropReason) {
	t.dropped = append(t.dropped, ground.Dropped{N: passage.N, Document: passage.Document, Section: passage.Section, Reason: reason})
}
