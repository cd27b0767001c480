package pipeline

import (
	"context"
	"encoding/json"
	"net/http"

	"plumbline/config"
	"plumbline/enforce"
	"plumbline/internal/openai"
	"plumbline/internal/upstream"
)

// Replay is a case to take through the pipeline that serves, leaving no trace in its records.
type Replay struct {
	// Messages is the JSON list of the conversation; Sources, that of a request's
	// sources, or nil for the agent's own retrieval.
	Messages, Sources json.RawMessage
	// Recorded, if set, stands for the model's answer. Only the citation check then runs.
	Recorded *string
}

// Replay returns the answer as the model wrote it, checked, and what enforce would make of it.
func (p *Pipeline) Replay(ctx context.Context, agent config.Settings, replay Replay) (Answer, enforce.Outcome, error) {
	agent.Citations = config.Enforce
	agent.SourceList, agent.InlineMarks = false, false
	if replay.Recorded != nil {
		agent.Scope, agent.Passages, agent.Moderated = false, false, false
		agent.Upstream, agent.Audience = config.ExtractiveUpstream, config.Internal
	}
	request, err := openai.ParseChat([]byte(`{"messages":` + string(replay.Messages) + "}"))
	if err != nil {
		return Answer{}, enforce.Outcome{}, err
	}
	answer, err := p.answerWhole(ctx, Call{Agent: &agent, replay: &replay, Request: upstream.Request{
		Method: http.MethodPost, Path: "/chat/completions", Parsed: request,
	}})
	return answer, answer.enforced, err
}
