package pipeline

import (
	"slices"
	"strconv"
	"time"

	"plumbline/ground"
	"plumbline/internal/store"
)

// Count adds one to a counter. The label must be from a fixed set.
func (p *Pipeline) Count(agent, metric, label string) { p.countN(agent, metric, label, 1) }

func (p *Pipeline) countN(agent, metric, label string, n int) {
	if !p.options.Serving || n == 0 {
		return
	}
	count := store.Count{Agent: agent, Metric: metric, Label: label}
	p.store.Add(count, int64(n))
	if p.options.Observe != nil {
		p.options.Observe(count, int64(n))
	}
}

// count adds to the agent's analytics, unless the turn is a replay or a rehearsal.
func (t *turn) count(metric, label string, n int) {
	if t.replay == nil && !t.rehearsal {
		t.countN(t.agent.Name, metric, label, n)
	}
}

// countTurn counts what all of a request's choices share.
func (t *turn) countTurn() {
	if t.scope != "" {
		t.count(ground.MetricScope, string(t.scope), 1)
	}
	t.countScreening("input", t.input)
	if !t.agent.Passages {
		return
	}
	t.count(ground.MetricPassages, "judged", len(t.dropped))
	for _, dropped := range t.dropped {
		t.count(ground.MetricPassages, string(dropped.Reason), 1)
	}
	for _, source := range t.sources {
		fate := "kept"
		if source.Role == ground.Conflicting {
			fate = string(source.Role)
		}
		if t.count(ground.MetricPassages, fate, 1); source.Unchecked == "" {
			t.count(ground.MetricPassages, "judged", 1)
		} else {
			t.count(ground.MetricUnchecked, "passages:"+string(source.Unchecked), 1)
		}
	}
}

func (t *turn) countScreening(direction string, screening *ground.Screening) {
	if screening == nil {
		return
	}
	if screening.Unchecked != "" {
		t.count(ground.MetricUnchecked, "moderation:"+string(screening.Unchecked), 1)
	}
	for category, harm := range screening.Categories {
		if harm.Action != "" {
			t.count(ground.MetricModeration, direction+":"+string(category)+":"+string(harm.Action), 1)
		}
	}
}

func (t *turn) countAnswer(d *draft, answer Answer) {
	result := answer.Result
	t.count(ground.MetricAnswers, string(result.Action), 1)
	if result.Reason != "" {
		t.count(ground.MetricRefusals, string(result.Reason), 1)
	}
	t.countScreening("output", d.output)
	t.countClaims(result, t.count)
	if result.Judge != "" {
		t.countEnforce(answer)
	}
	t.countLatency(t.prepared + time.Since(d.ended))
}

func (p *Pipeline) countClaims(result ground.Result, count func(metric, label string, n int)) {
	findings := slices.Clone(result.Findings)
	for _, claim := range result.Claims {
		findings = append(findings, claim.Findings...)
		count(ground.MetricClaims, claim.Verdict.String(), 1)
		switch {
		case claim.Verdict == ground.Unchecked:
			count(ground.MetricUnchecked, "citations:"+string(claim.Reason), 1)
		case claim.Verdict == ground.NotSupported && 1-*claim.Support < float64(p.config.Checks.Citations.AutoAccept)-1e-9:
			count(ground.MetricReview, "unsure", 1)
		}
	}
	for _, finding := range findings {
		count(ground.MetricFindings, string(finding.Kind), 1)
	}
}

func (t *turn) countEnforce(answer Answer) {
	t.count(ground.MetricEnforce, "answers", 1)
	if answer.enforced.Action == ground.Refused {
		t.count(ground.MetricEnforce, "refused", 1)
		return
	}
	for _, claim := range answer.enforced.Claims {
		if claim.Start == nil {
			t.count(ground.MetricEnforce, "sentences_removed", 1)
			continue
		}
		for _, citation := range claim.Citations {
			if citation.Removed {
				t.count(ground.MetricEnforce, "citations_removed", 1)
			}
		}
	}
}

func (t *turn) countLatency(added time.Duration) {
	band := "inf"
	if i, _ := slices.BinarySearch(ground.LatencyBounds, added.Milliseconds()); i < len(ground.LatencyBounds) {
		band = strconv.FormatInt(ground.LatencyBounds[i], 10)
	}
	t.count(ground.MetricAddedLatency, band, 1)
	t.count(ground.MetricAddedLatency, "sum_ms", int(added.Milliseconds()))
}
