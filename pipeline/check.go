package pipeline

import (
	"context"
	"encoding/json"
	"strings"

	"plumbline/config"
	"plumbline/enforce"
	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/judging"
	"plumbline/judging/claims"
)

// maxAnswerBytes bounds the text that one Check splits.
const maxAnswerBytes = 1 << 20

// checkRequest is the body of /v1/check.
type checkRequest struct {
	Question         string            `json:"question"`
	Answer           *string           `json:"answer"`
	Claims           []string          `json:"claims"`
	Sources          []json.RawMessage `json:"sources"`
	RequireCitations *bool             `json:"require_citations"`
}

// Check judges a written answer against its sources. The body is that of
// /v1/check. The agent may be nil; if not, its ceilings hold.
func (p *Pipeline) Check(ctx context.Context, agent *config.Settings, body []byte) (ground.Result, error) {
	if agent != nil {
		checking := *agent
		checking.Citations = config.Annotate
		if err := p.checkCeilings(checking); err != nil {
			return ground.Result{}, err
		}
	}
	request, sources, err := parseCheck(body)
	if err != nil {
		return ground.Result{}, err
	}
	debug := p.config.Debug || agent != nil && agent.Debug
	who := payerOf(ctx, agent)
	ctx, transcript := startTranscript(p.metered(ctx, who, stageCitations, p.config.Checks.Citations.Judge), debug)
	review := p.review(ctx, judging.Brief{
		Question: request.Question, UserWords: request.Question, Sources: sources, Debug: debug,
		CitationsOptional: request.RequireCitations != nil && !*request.RequireCitations,
	})
	defer review.Close()
	var outcome enforce.Outcome
	if request.Answer != nil {
		d := &draft{review: review, editor: enforce.NewEditor(enforce.Policy{})}
		d.write(openai.Piece{Text: *request.Answer})
		d.lastToken()
		outcome = d.finish()
	} else {
		outcome = checkClaims(review, request.Claims)
	}
	result := newResult(newResultID(), sources, outcome)
	p.completeChecked(&result, outcome.Text+strings.Join(request.Claims, " "), request.Question, sources)
	result.JudgeReplies = transcript.all()
	p.Count(who.agent, ground.MetricRequests, "check")
	p.countClaims(result, func(metric, label string, n int) { p.countN(who.agent, metric, label, n) })
	return result, ctx.Err()
}

// checkClaims judges each text as one claim. Offsets are within that text.
func checkClaims(review *judging.Review, texts []string) enforce.Outcome {
	pending := make([]*judging.Pending, len(texts))
	for i, text := range texts {
		pending[i] = review.Submit(claims.AsOne(text))
	}
	review.LastToken()
	outcome := enforce.Outcome{Action: ground.Answered}
	for i, text := range texts {
		claim := pending[i].Claim()
		claim.Start, claim.End = new(0), new(len([]rune(text)))
		outcome.Claims = append(outcome.Claims, claim)
	}
	return outcome
}

func parseCheck(body []byte) (request checkRequest, sources []ground.Passage, err error) {
	if err := openai.Validate(body); err != nil {
		return request, nil, err
	}
	if err := decode(body, &request, ""); err != nil {
		return request, nil, err
	}
	if (request.Answer == nil) == (request.Claims == nil) {
		return request, nil, openai.Invalid("invalid_value", "answer", "give either answer (a string) or claims (a list of strings)")
	}
	if request.Sources == nil {
		return request, nil, openai.Invalid("invalid_value", "sources", "sources is missing: give a list of strings or of {text} objects")
	}
	size := 0
	if request.Answer != nil {
		size = len(*request.Answer)
	}
	for i, claim := range request.Claims {
		if size += len(claim); strings.TrimSpace(claim) == "" {
			return request, nil, openai.Invalid("invalid_value", "claims", "claims[%d] is empty", i)
		}
	}
	if size > maxAnswerBytes {
		return request, nil, openai.Invalid("limit_exceeded", "answer", "the text to check is over the limit of %d MiB", maxAnswerBytes>>20)
	}
	sources, err = parseSources(request.Sources, "sources", ground.Sealed)
	return request, sources, err
}
