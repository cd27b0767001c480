package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"plumbline/config"
	"plumbline/enforce"
	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/judging"
)

// conclude finishes one choice, and reports on it.
func (t *turn) conclude(ctx context.Context, choice int, d *draft) Answer {
	// The claims are being judged meanwhile.
	t.screenOutput(ctx, d)
	if d.withheld != nil {
		return t.withheldAnswer(choice, d)
	}
	outcome := t.awaitVerdicts(ctx, d)
	result := t.baseResult(choice, d, t.listedSources(), outcome)
	result.JudgeReplies = t.transcript.all()
	result.Skipped, result.Dropped = t.skipped(), orEmpty(t.dropped)
	switch {
	case t.decision != nil:
		result.Action, result.Reason, result.Skipped = t.decision.action, t.decision.reason, ""
		result.Escalate = t.decision.reason == ground.NoEvidence
	case d.callsTool && !d.speaks:
		result.Skipped = ground.SkippedToolCalls
	case d.review != nil:
		t.completeChecked(&result, d.written.String(), t.userWords(), slices.Concat(t.sources, t.found))
	}
	answer := Answer{Text: outcome.Text, Result: result}
	answer.enforced = enforce.Outcome{Text: outcome.Text, Action: result.Action, Reason: result.Reason, Claims: outcome.Claims}
	switch {
	case t.recorded() && strings.TrimSpace(outcome.Text) == strings.TrimSpace(t.agent.Refusal):
		// The agent's refusal is in the owner's words, which may read as a claim.
		answer.Result = newResult(result.ID, result.Sources, enforce.Outcome{Action: ground.Refused, Reason: ground.NoEvidence, Escalate: true})
		answer.enforced.Action, answer.enforced.Reason = ground.Refused, ground.NoEvidence
	case d.shadow != nil:
		answer.enforced = d.outcomeOf(d.shadow)
		if t.replay == nil && t.agent.Citations == config.Enforce {
			reportEdits(&answer.Result, answer.enforced)
		}
	}
	return answer
}

// awaitVerdicts is the citations stage: the wait that is left when the model has finished.
func (t *turn) awaitVerdicts(ctx context.Context, d *draft) enforce.Outcome {
	if d.review == nil {
		return d.finish()
	}
	_, end := t.stage(ctx, stageCitations)
	outcome := d.finish()
	failure := firstFailure(outcome.Claims, func(claim ground.Claim) ground.Failure { return claim.Reason })
	end(failure)
	// Exact findings and uncited claims say nothing of the judge.
	asked := slices.ContainsFunc(outcome.Claims, func(claim ground.Claim) bool { return claim.Verdict == ground.Supported })
	if asked || failure != "" {
		t.health.note(t.config.Checks.Citations.Judge, time.Since(d.ended), failure)
	}
	return outcome
}

// completeChecked adds what only a result with checked claims has.
func (p *Pipeline) completeChecked(result *ground.Result, answer, userWords string, sources []ground.Passage) {
	result.Judge, result.Evidence = p.claimJudge().Name(), considered(sources)
	result.Findings = orEmpty(judging.Conflicts(answer, result.Claims, sources))
	if slices.ContainsFunc(result.Claims, restsOnUser) {
		result.Sources = append(slices.Clone(result.Sources), judging.Testimony(userWords))
	}
}

// restsOnUser reports whether a claim cites the one source that has no number.
func restsOnUser(claim ground.Claim) bool {
	return slices.ContainsFunc(claim.Citations, func(c ground.Citation) bool { return c.N == 0 }) ||
		slices.ContainsFunc(claim.Findings, func(f ground.Finding) bool { return f.Kind == ground.ProvenanceUpgraded && f.N == 0 })
}

// withheldAnswer reports on a choice that moderation stopped, and repeats nothing of it.
func (t *turn) withheldAnswer(choice int, d *draft) Answer {
	d.close()
	outcome := enforce.Outcome{Action: d.withheld.action, Reason: d.withheld.reason}
	text := d.withheld.content(t.request)
	if d.taken && text != "" {
		text = "\n\n" + text
	}
	d.ready.Reset()
	d.ready.WriteString(text)
	outcome.Text = text
	return Answer{Text: text, Result: t.baseResult(choice, d, nil, outcome), enforced: outcome}
}

func (t *turn) baseResult(choice int, d *draft, sources []ground.Passage, outcome enforce.Outcome) ground.Result {
	result := newResult(t.id, sources, outcome)
	if choice > 0 {
		result.ID = fmt.Sprintf("%s_%d", t.id, choice)
	}
	result.Stages = t.shownStages()
	result.Agent, result.Scope, result.Moderation = t.agent.Name, t.scope, t.moderationReport(d)
	return result
}

func newResult(id string, sources []ground.Passage, outcome enforce.Outcome) ground.Result {
	return ground.Result{
		ID: id, Action: outcome.Action, Reason: outcome.Reason, Escalate: outcome.Escalate,
		Findings: []ground.Finding{}, Sources: orEmpty(sources), Dropped: []ground.Dropped{},
		Claims: orEmpty(outcome.Claims), Counts: ground.Count(outcome.Claims),
	}
}

// reportEdits adds what enforce made of text that has already gone out. The
// offsets stay those of the text that the client received.
func reportEdits(result *ground.Result, edited enforce.Outcome) {
	result.Action, result.Reason, result.Escalate, result.Text = edited.Action, edited.Reason, edited.Escalate, &edited.Text
	for i := range result.Claims {
		claim := edited.Claims[i]
		claim.Start, claim.End = result.Claims[i].Start, result.Claims[i].End
		result.Claims[i] = claim
	}
	result.Counts = ground.Count(result.Claims)
}

// orEmpty makes JSON show [] and not null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// ending is the wire's last word on a choice, with as much of the result as the agent shows.
func (t *turn) ending(choice int, d *draft, answer Answer) openai.Ending {
	ending := openai.Ending{Choice: choice, Text: answer.Text, Annotations: answer.annotations, Filtered: answer.Result.Action == ground.Blocked}
	ending.Withheld = d.withheld != nil || ending.Filtered
	if decided := cmp.Or(t.decision, d.withheld); decided != nil && t.request.WantsJSON {
		ending.Refusal = decided.text
	}
	switch t.agent.Result {
	case config.FullResult:
		ending.Result = answer.Result
	case config.ReaderResult:
		ending.Result = forReader(answer.Result)
	case config.NoResult:
	}
	return ending
}

type replyFacts interface {
	ID() string
	Usage() *openai.Usage
}

// record leaves all that stays of an answer: counts, and text only where that is turned on.
func (t *turn) record(ctx context.Context, choice int, d *draft, answer Answer, reply replyFacts) {
	if t.replay != nil || t.rehearsal {
		return
	}
	t.countAnswer(d, answer)
	t.keep(ctx, choice, reply.ID(), answer.Result)
	t.capture(ctx, answer, d.written.String())
	result, usage := answer.Result, reply.Usage()
	var tokens any = "unknown"
	if usage != nil {
		tokens = usage.Input + usage.Output
	}
	t.log.Info("answer", "id", result.ID, "agent", result.Agent, "action", result.Action, "reason", string(result.Reason),
		"scope", string(result.Scope), "supported", result.Counts.Supported, "not_supported", result.Counts.NotSupported,
		"uncited", result.Counts.Uncited, "unchecked", result.Counts.Unchecked, "tokens", tokens)
}
