package pipeline

import (
	"context"

	"plumbline/ground"
	"plumbline/retrieval"
)

// prepare finds the turn's sources, or decides it without the chat model.
func (t *turn) prepare(ctx context.Context) error {
	if err := t.gatherSources(ctx); err != nil {
		return err
	}
	if t.agent.Strict && !t.request.OffersTools && !t.hasEvidence(ctx) {
		t.decision = &decision{ground.Refused, ground.NoEvidence, t.agent.Refusal}
	}
	return ctx.Err()
}

func (t *turn) gatherSources(ctx context.Context) error {
	if t.brought != nil {
		t.sources = t.brought
		return nil
	}
	query := retrieval.Query{Text: t.question, Context: t.earlier, Folders: foldersOf(t.agent.Agent), Limit: t.agent.TopK}
	found, err := t.library.search(ctx, query)
	t.sources = numbered(found)
	return err
}

func (t *turn) hasEvidence(ctx context.Context) bool {
	if t.judge.Relevant(ctx, t.readings(), t.sources, float64(t.config.Checks.RelevanceFloor)) {
		return true
	}
	for _, source := range t.sources {
		t.drop(source, ground.DroppedIrrelevant)
	}
	t.sources = nil
	return false
}

func (t *turn) drop(passage ground.Passage, reason ground.DropReason) {
	dropped := ground.Dropped{Document: passage.Document, Section: passage.Section, Reason: reason}
	if t.brought != nil {
		dropped.N = passage.N
	}
	t.dropped = append(t.dropped, dropped)
}
