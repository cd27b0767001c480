package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"plumbline/config"
	"plumbline/enforce"
	"plumbline/internal/chatjudge"
	"plumbline/internal/decide"
	"plumbline/internal/openai"
	"plumbline/internal/outside"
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

// ErrNoGrader is returned by Grade when no chat judge is configured.
var ErrNoGrader = errors.New("no chat judge is configured")

// Grade puts one question to the chat judge that grades criteria. The raw reply is returned even beside an error.
func (p *Pipeline) Grade(ctx context.Context, agent config.Settings, state decide.State, question decide.Question) (answer decide.Answer, reasoning, raw string, err error) {
	name := p.config.Grader()
	grader, ok := p.bench.deciders[name].(*chatjudge.Client)
	if !ok {
		return answer, "", "", ErrNoGrader
	}
	if err := p.config.JudgeAllows(name, agent); err != nil {
		return answer, "", "", err
	}
	if room := p.config.Judges[name].MaxInput; state.Size() > room {
		return answer, "", "", fmt.Errorf("the case has %d characters; raise the max_input of judge %q from %d", state.Size(), name, room)
	}
	var (
		mu   sync.Mutex
		last string
	)
	ctx, cancel := context.WithTimeout(ctx, p.config.Checks.Criteria.Timeout)
	defer cancel()
	answer, reasoning, err = grader.Explain(outside.WithRecorder(ctx, func(exchange outside.Exchange) {
		mu.Lock()
		defer mu.Unlock()
		last = exchange.Raw
	}), state, question)
	mu.Lock()
	defer mu.Unlock()
	return answer, reasoning, last, err
}
