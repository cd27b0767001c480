package pipeline

import (
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"

	"plumbline/config"
	"plumbline/enforce"
	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/judging"
)

// Compare checks a written answer as an agent would, and returns it both
// annotated and enforced. The body is that of /v1/check. It is a rehearsal.
func (p *Pipeline) Compare(ctx context.Context, agent config.Settings, body []byte) (annotated, enforced Answer, err error) {
	agent.Citations = config.Enforce
	if err := p.checkCeilings(agent); err != nil {
		return annotated, enforced, err
	}
	request, sources, err := parseCheck(body)
	if err == nil && request.Answer == nil {
		err = openai.Invalid("invalid_value", "answer", "give the answer to check")
	}
	if err != nil {
		return annotated, enforced, err
	}
	keepNumbers(sources, request.Sources)
	ctx, transcript := startTranscript(p.metered(ctx, payer{agent: agent.Name}, stageCitations, p.config.Checks.Citations.Judge), true)
	review := p.review(ctx, judging.Brief{
		Question: request.Question, UserWords: request.Question, Sources: sources, Debug: true, CitationsOptional: !agent.CitationsNeeded,
	})
	defer review.Close()
	d := &draft{review: review, editor: enforce.NewEditor(enforce.Policy{}), shadow: enforce.NewEditor(p.policy(agent))}
	d.write(openai.Piece{Text: *request.Answer})
	d.lastToken()
	report := func(outcome enforce.Outcome) Answer {
		result := newResult(newResultID(), sources, outcome)
		p.completeChecked(&result, *request.Answer, request.Question, sources)
		result.Agent, result.JudgeReplies = agent.Name, transcript.all()
		return Answer{Text: outcome.Text, Result: result}
	}
	annotated = report(d.finish())
	return annotated, report(d.shadow.Close()), ctx.Err()
}

// keepNumbers gives sources that were copied from a result the numbers that they had there.
func keepNumbers(sources []ground.Passage, raw []json.RawMessage) {
	for i := range sources {
		if n := gjson.GetBytes(raw[i], "n").Int(); n > 0 {
			sources[i].N = int(n)
		}
	}
}
