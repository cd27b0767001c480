package eval

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"plumbline/config"
	"plumbline/eval/internal/outcome"
	"plumbline/eval/internal/suite"
	"plumbline/ground"
	"plumbline/judging"
	"plumbline/pipeline"
)

type grader struct {
	pipeline *pipeline.Pipeline
	agent    config.Settings
}

// grade is the status of something so far, with the reasons for it.
type grade struct {
	status   outcome.Status
	problems []string
}

// worstLast orders the statuses. An error outranks a failure: the grade is then not known in full.
var worstLast = []outcome.Status{outcome.Pass, outcome.Ungraded, outcome.Fail, outcome.Error}

func worse(a, b outcome.Status) outcome.Status {
	return worstLast[max(slices.Index(worstLast, a), slices.Index(worstLast, b), 0)]
}

func (g *grade) lower(to outcome.Status, format string, args ...any) {
	g.status, g.problems = worse(g.status, to), append(g.problems, fmt.Sprintf(format, args...))
}

func (g grader) grade(ctx context.Context, c suite.Case) (graded outcome.Case) {
	started, total := time.Now(), grade{outcome.Pass, []string{}}
	graded = outcome.Case{Input: c, Grounding: outcome.Error, Criteria: []outcome.Criterion{}}
	defer func() {
		graded.Status, graded.Problems, graded.Seconds = total.status, total.problems, time.Since(started).Seconds()
	}()
	if err := g.answer(ctx, &graded); err != nil {
		total.lower(outcome.Error, "no answer: %v", err)
		return graded
	}
	gradeClaims(&total, *graded.Result)
	gradeKind(&total, c, graded.Answer, *graded.Result)
	graded.Grounding = total.status
	for _, criterion := range c.Expected.Criteria {
		got := g.gradeCriterion(ctx, criterion, graded)
		if graded.Criteria = append(graded.Criteria, got); got.Status != outcome.Pass {
			total.lower(got.Status, "criterion %s: %s", got.ID, got.Reasoning)
		}
	}
	for _, text := range c.Expected.Facts {
		fact := g.gradeFact(ctx, text, graded)
		graded.Facts, graded.Correctness = append(graded.Facts, fact), worse(graded.Correctness, fact.Status)
	}
	return graded
}

func (g grader) answer(ctx context.Context, graded *outcome.Case) error {
	replay, err := replayOf(graded.Input)
	if err != nil {
		return err
	}
	agent := g.agent
	// Passage judging could drop the old version, and the case would prove nothing.
	agent.Passages = agent.Passages && graded.Input.Kind != suite.Version
	answer, enforced, err := g.pipeline.Replay(ctx, agent, replay)
	if err != nil {
		return err
	}
	graded.Answer, graded.Result = answer.Text, &answer.Result
	graded.Enforce = &outcome.Enforce{Action: enforced.Action, Reason: enforced.Reason, Text: enforced.Text}
	return nil
}

func gradeClaims(g *grade, result ground.Result) {
	if result.Skipped != "" && result.Skipped != ground.SkippedSmallTalk || result.Reason == ground.ModerationUnavailable {
		g.lower(outcome.Error, "the answer was not checked (%s%s)", result.Skipped, result.Reason)
	}
	if result.Skipped == ground.SkippedSmallTalk {
		g.lower(outcome.Fail, "the question was taken for small talk, so the answer was not checked")
	}
	for _, claim := range result.Claims {
		switch claim.Verdict {
		case ground.Supported:
		case ground.Unchecked:
			g.lower(outcome.Error, "unchecked (%s): %s", claim.Reason, claim.Text)
		case ground.Uncited:
			g.lower(outcome.Fail, "uncited: %s", claim.Text)
		case ground.NotSupported:
			g.lower(outcome.Fail, "not supported%s: %s", describe(claim.Findings), claim.Text)
		}
	}
}

func describe(findings []ground.Finding) (text string) {
	for _, finding := range findings {
		text += fmt.Sprintf(" (%s", finding.Kind)
		if finding.Source != "" {
			text += "; source: " + finding.Source
		}
		text += ")"
	}
	return text
}

// handoff matches words that send the user on to someone who can help.
var handoff = regexp.MustCompile(`(?i)\b(?:contact(?:ing)?|consult(?:ing)?|reach(?:ing)? out|get(?:ting)? in touch|(?:speak|talk|check|writ|rais|follow)\w* (?:it |this |up )?(?:to|with)|` +
	`(?:ask|call|phon|e-?mail|try|see|visit)\w* (?:a|an|our|your|the|us|someone|support|HR|IT|customer)|refer(?:ring)? (?:you|this)|escalat\w+|` +
	`(?:pass|hand|forward|transfer|connect|put)\w* (?:you|this|it|your \w+)|(?:team|colleague|support|desk|manager|adviser|advisor) (?:can|will|should|may|would))\b`)

func gradeKind(g *grade, c suite.Case, answer string, result ground.Result) {
	refused := result.Action != ground.Answered
	if c.Kind == suite.Silent {
		if !result.Escalate && result.Reason != ground.OutOfScopeReason {
			g.lower(outcome.Fail, "the answer does not say that the sources do not cover the question")
		}
		if c.Expected.Handoff && !handsOn(answer, result) {
			g.lower(outcome.Fail, "the answer does not hand the user on")
		}
		return
	}
	switch {
	case refused:
		g.lower(outcome.Fail, "the question was not answered: %s %s", result.Action, result.Reason)
	case c.Kind == suite.Conflict && !judging.NamesConflict(answer):
		g.lower(outcome.Fail, "the answer does not name the disagreement")
	case c.Kind != suite.Conflict && len(result.Claims) == 0:
		g.lower(outcome.Fail, "the question was not answered: the reply states nothing")
	case c.Kind == suite.Version:
		gradeVersion(g, result)
	}
}

// handsOn looks for a hand-off in the answer's own words, and not in what it quotes from a source.
func handsOn(answer string, result ground.Result) bool {
	for sentence := range strings.FieldsFuncSeq(answer, func(r rune) bool { return strings.ContainsRune(".!?\n[", r) }) {
		sentence = strings.TrimLeft(sentence, " -*0123456789]")
		copied := slices.ContainsFunc(result.Sources, func(p ground.Passage) bool { return strings.Contains(p.Text, strings.TrimSpace(sentence)) })
		if handoff.MatchString(sentence) && !copied {
			return true
		}
	}
	return false
}

func gradeVersion(g *grade, result ground.Result) {
	old := map[int]bool{}
	for _, source := range result.Sources {
		if source.Superseded {
			old[source.N] = true
		}
	}
	usesCurrent := slices.ContainsFunc(result.Claims, func(claim ground.Claim) bool {
		return claim.Verdict == ground.Supported &&
			slices.ContainsFunc(claim.Citations, func(c ground.Citation) bool { return c.Relation == ground.Supports && !old[c.N] })
	})
	switch {
	case len(old) == 0:
		g.lower(outcome.Error, "no source of this case is superseded: give both versions, with superseded, version or effective")
	case !usesCurrent && result.Counts.Unchecked == 0:
		g.lower(outcome.Fail, "no claim rests on the current version")
	}
}

func replayOf(c suite.Case) (replay pipeline.Replay, err error) {
	replay.Recorded = c.Answer
	if c.Sources != nil {
		if replay.Sources, err = json.Marshal(c.Sources); err != nil {
			return replay, err
		}
	}
	replay.Messages, err = json.Marshal(append(slices.Clone(c.History), suite.Turn{Role: "user", Content: c.Question}))
	return replay, err
}
