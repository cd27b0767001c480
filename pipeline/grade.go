package pipeline

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"plumbline/config"
	"plumbline/internal/chatjudge"
	"plumbline/internal/decide"
	"plumbline/internal/outside"
)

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
