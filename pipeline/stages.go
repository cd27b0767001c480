package pipeline

import (
	"context"
	"slices"
	"time"

	"plumbline/ground"
)

// The stages of a request. Scope, passages, chat and citations also name their check in the ledger.
const (
	stageScope     = "scope"
	stageInput     = "input_moderation"
	stageRetrieval = "retrieval"
	stagePassages  = "passages"
	stageChat      = "chat"
	stageCitations = "citations"
	stageOutput    = "output_moderation"
)

// stage times and traces one step. end takes why its check did not run, or "".
func (t *turn) stage(ctx context.Context, name string) (_ context.Context, end func(ground.Failure)) {
	began, endSpan := time.Now(), func(ground.Failure) {}
	if t.options.Trace != nil {
		ctx, endSpan = t.options.Trace(ctx, t.agent.Name, name)
	}
	return ctx, func(failure ground.Failure) {
		endSpan(failure)
		took := milliseconds(time.Since(began))
		t.timing.Lock()
		defer t.timing.Unlock()
		if i := slices.IndexFunc(t.stages, func(s ground.Stage) bool { return s.Name == name }); i >= 0 {
			t.stages[i].Milliseconds += took
		} else {
			t.stages = append(t.stages, ground.Stage{Name: name, Milliseconds: took})
		}
	}
}

// judged is stage for a step that asks a judge: it is metered too, and tells of the judge's health.
func (t *turn) judged(ctx context.Context, name, judge string) (_ context.Context, end func(ground.Failure)) {
	began, check := time.Now(), name
	if name == stageInput || name == stageOutput {
		check = moderationCheck
	}
	ctx, endStage := t.stage(t.metered(ctx, t.payer(), check, judge), name)
	return ctx, func(failure ground.Failure) {
		endStage(failure)
		t.health.note(judge, time.Since(began), failure)
	}
}

func (t *turn) payer() payer { return payer{t.agent.Name, t.owner} }

// shownStages returns the times so far, with debug on.
func (t *turn) shownStages() []ground.Stage {
	if !t.agent.Debug {
		return nil
	}
	t.timing.Lock()
	defer t.timing.Unlock()
	return slices.Clone(t.stages)
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// firstFailure returns why the first unchecked item is so, or "".
func firstFailure[T any](items []T, failure func(T) ground.Failure) ground.Failure {
	for _, item := range items {
		if f := failure(item); f != "" {
			return f
		}
	}
	return ""
}
