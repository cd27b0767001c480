package pipeline

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/judging"
	"plumbline/judging/claims"
	"plumbline/moderation"
)

// JudgeStatus is what this replica last saw of a judge.
type JudgeStatus struct {
	Name    string           `json:"name"`
	Kind    config.JudgeKind `json:"kind"`
	Model   string           `json:"model"`
	Ceiling config.Level     `json:"ceiling"`
	// Health is "unknown" before the first use, then "ok" or "failing".
	Health  string         `json:"health"`
	Failure ground.Failure `json:"failure,omitempty"`
	// LatencyMS is the wait for its last check; nil before the first.
	LatencyMS *float64 `json:"latency_ms"`
}

type sighting struct {
	took    time.Duration
	failure ground.Failure
}

type health struct{ last sync.Map }

// note ignores failures that are no fault of the judge.
func (h *health) note(judge string, took time.Duration, failure ground.Failure) {
	switch failure {
	case "", ground.Timeout, ground.JudgeUnavailable, ground.JudgeReplyMalformed, ground.JudgeOutputTruncated:
		h.last.Store(judge, sighting{took, failure})
	}
}

// Judges returns every judge's status, by name.
func (p *Pipeline) Judges() (all []JudgeStatus) {
	for _, name := range slices.Sorted(maps.Keys(p.config.Judges)) {
		all = append(all, p.judgeStatus(name))
	}
	return all
}

func (p *Pipeline) judgeStatus(name string) JudgeStatus {
	judge := p.config.Judges[name]
	status := JudgeStatus{Name: name, Kind: judge.Kind, Model: judge.Model, Ceiling: judge.Ceiling, Health: "unknown"}
	if judge.Kind == config.EmbeddedKind {
		status.Model, status.Ceiling = p.bench.judges[name].Name(), config.Restricted
	}
	if last, ok := p.health.last.Load(name); ok {
		seen := last.(sighting)
		status.Health, status.Failure, status.LatencyMS = "ok", seen.failure, new(milliseconds(seen.took))
		if seen.failure != "" {
			status.Health = "failing"
		}
	}
	return status
}

// TestJudge asks a judge one question of our own, which no cache has seen.
func (p *Pipeline) TestJudge(ctx context.Context, name string) (JudgeStatus, error) {
	settings, ok := p.config.Judges[name]
	if !ok {
		return JudgeStatus{}, openai.Invalid("unknown_judge", "", "no judge is named %q", openai.Excerpt(name))
	}
	ctx, began := p.metered(ctx, payer{}, "test", name), time.Now()
	text := "The library shuts at six in the evening. Notice " + rand.Text() + "."
	var failure ground.Failure
	if judge := p.bench.judges[name]; judge != nil {
		review := judge.Review(ctx, judging.Brief{Sources: []ground.Passage{{N: 1, Text: text}}, MaxPairs: 1, Timeout: p.config.Checks.Citations.Timeout})
		defer review.Close()
		pending := review.Submit(claims.AsOne("The library closes in the evening [1]."))
		review.LastToken()
		failure = pending.Claim().Reason
	} else {
		moderator := moderation.NewService(name, settings, p.config.Checks.Moderation, nil)
		defer moderator.Close()
		if _, err := moderator.Score(ctx, text); err != nil {
			failure = ground.FailureOf(err)
		}
	}
	p.health.note(name, time.Since(began), failure)
	return p.judgeStatus(name), ctx.Err()
}
