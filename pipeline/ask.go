package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"plumbline/config"
	"plumbline/internal/openai"
	"plumbline/internal/upstream"
)

// Ask puts one question to an agent and waits for the whole answer. Unlike
// Answer, it returns a result even for an agent with nothing turned on.
func (p *Pipeline) Ask(ctx context.Context, agent config.Settings, question string) (Answer, error) {
	request, err := openai.Question(question)
	if err != nil {
		return Answer{}, err
	}
	return p.answerWhole(ctx, Call{Agent: &agent, Request: upstream.Request{Method: http.MethodPost, Path: "/chat/completions", Parsed: request}})
}

// answerWhole makes an error of whatever is not a checked, unstreamed answer.
func (p *Pipeline) answerWhole(ctx context.Context, call Call) (Answer, error) {
	agent := call.Agent
	call.wantsResult = true
	reply, err := p.Answer(ctx, call)
	switch {
	case err != nil:
		return Answer{}, err
	case reply.Relayed != nil:
		defer reply.Relayed.Close()
		body, _ := io.ReadAll(io.LimitReader(reply.Relayed, 2000)) // The status alone is an answer too.
		hint := ""
		if agent.Model == "" {
			hint = "; no model is named for this agent, so try --model"
		}
		return Answer{}, fmt.Errorf("upstream %q answered %d: %s%s", agent.Upstream, reply.Status, body, hint)
	case reply.Events != nil:
		unasked := errors.New("the upstream streamed its reply, though it was asked not to")
		return Answer{}, reply.Events(func([]byte) error { return unasked })
	}
	return reply.Answers[0], nil
}
