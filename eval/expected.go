package eval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"plumbline/eval/internal/criteria"
	"plumbline/eval/internal/outcome"
	"plumbline/eval/internal/suite"
	"plumbline/ground"
	"plumbline/internal/decide"
	"plumbline/judging/claims"
	"plumbline/pipeline"
)

func statusOf(passed bool) outcome.Status {
	if passed {
		return outcome.Pass
	}
	return outcome.Fail
}

func (g grader) gradeCriterion(ctx context.Context, criterion suite.Criterion, c outcome.Case) outcome.Criterion {
	graded := outcome.Criterion{ID: criterion.ID, IsNegative: criterion.IsNegative}
	if criterion.Exact == nil {
		return g.askJudge(ctx, criterion, c, graded)
	}
	present, detail, err := criteria.Detect(*criterion.Exact, c.Answer, *c.Result)
	graded.Status, graded.Reasoning = statusOf(present != criterion.IsNegative), detail
	if err != nil {
		graded.Status, graded.Reasoning = outcome.Error, err.Error()
	}
	return graded
}

// The judge is asked only whether the behaviour is there. Code turns that round
// for a negative criterion, since models stumble over double negatives.
const aboutBehaviour = "`behaviour` describes something that `answer`, a reply to `question`, may or may not do. "

var (
	presence = decide.Question{
		ID: "present", Instructions: aboutBehaviour + "Does `answer` do it?",
		Yes: "The answer does what is described.", No: "The answer does not do what is described.",
	}
	degree = decide.Question{
		ID: "degree", Kind: decide.Score, Instructions: aboutBehaviour + "How far does `answer` do it?",
		Options: []decide.Option{{Description: "Not at all"}, {Description: "Slightly"}, {Description: "In part"}, {Description: "Mostly"}, {Description: "Fully"}},
	}
)

func (g grader) askJudge(ctx context.Context, criterion suite.Criterion, c outcome.Case, graded outcome.Criterion) outcome.Criterion {
	var sources strings.Builder
	for _, source := range c.Result.Sources {
		fmt.Fprintf(&sources, "[%d] %s %s\n%s\n\n", source.N, source.Document, source.Section, source.Text)
	}
	state := decide.State{}.With("behaviour", criterion.MatchCriteria).With("question", c.Input.Question).
		With("answer", c.Answer).With("sources", sources.String())
	question := presence
	if criterion.PassScore > 0 {
		question = degree
	}
	answer, reasoning, raw, err := g.pipeline.Grade(ctx, g.agent, state, question)
	graded.Reasoning, graded.RawOutput = reasoning, raw
	switch {
	case errors.Is(err, pipeline.ErrNoGrader):
		graded.Status, graded.Reasoning = outcome.Ungraded, "a free-text criterion needs a judge of kind chat"
	case err != nil:
		graded.Status, graded.Reasoning = outcome.Error, err.Error()
	case criterion.PassScore == 0:
		graded.Status = statusOf(answer.Likeliest() == 0 != criterion.IsNegative)
	default:
		if graded.Score = answer.Likeliest() + 1; criterion.IsNegative {
			graded.Score = len(degree.Options) + 1 - graded.Score
		}
		graded.Status = statusOf(graded.Score >= criterion.PassScore)
	}
	return graded
}

// gradeFact turns the citation check round: the fact is the claim, and the answer its source.
func (g grader) gradeFact(ctx context.Context, text string, c outcome.Case) outcome.Fact {
	fact, answer := outcome.Fact{Text: text, Status: outcome.Fail}, claims.StripMarkers(c.Answer)
	if len(c.Result.Claims) == 0 {
		fact.Detail = "the answer states nothing"
		return fact
	}
	body, err := json.Marshal(map[string]any{"claims": []string{text}, "sources": []string{answer}, "require_citations": false})
	var result ground.Result
	if err == nil {
		result, err = g.pipeline.Check(ctx, &g.agent, body)
	}
	switch {
	case err != nil:
		fact.Status, fact.Detail = outcome.Error, err.Error()
	case result.Claims[0].Verdict == ground.Unchecked:
		fact.Status, fact.Detail = outcome.Error, string(result.Claims[0].Reason)
	case result.Claims[0].Verdict == ground.Supported:
		fact.Status = outcome.Pass
	default:
		fact.Detail = "the answer does not state it" + strings.ReplaceAll(describe(result.Claims[0].Findings), "; source: ", "; answer: ")
	}
	return fact
}
