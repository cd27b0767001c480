package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"plumbline/ground"
	"plumbline/internal/openai"
	"plumbline/internal/store"
)

// Capture is a request that was kept to be made into a case.
type Capture struct {
	Time     time.Time      `json:"time"`
	Question string         `json:"question"`
	History  []CapturedTurn `json:"history,omitempty"`
	// Answer is the model's own, before enforce. Result holds its sources.
	Answer string        `json:"answer"`
	Result ground.Result `json:"result"`
}

// CapturedTurn is an earlier message of the user or the assistant.
type CapturedTurn struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

func (t *turn) capture(ctx context.Context, answer Answer, written string) {
	settings, result := t.agent.Capture, answer.Result
	if settings == nil || t.store == nil || t.background || result.Skipped == ground.SkippedToolCalls ||
		result.Action == ground.Blocked || result.Action == ground.SupportMessage || rand.Float64() >= float64(settings.Rate) {
		return
	}
	kept := Capture{Time: time.Now().UTC(), Answer: written, Result: result}
	var turns []CapturedTurn
	for i, message := range t.request.Messages {
		switch {
		case t.omitted[i]:
		case message.Role == openai.User:
			kept.Question, kept.History = t.said(message), turns
			turns = append(turns, CapturedTurn{"user", kept.Question})
		case message.Role == openai.Assistant && message.Text() != "":
			turns = append(turns, CapturedTurn{"assistant", message.Text()})
		}
	}
	body, err := json.Marshal(kept)
	if err == nil {
		err = t.store.PutCapture(ctx, result.ID, body, settings.Retention)
	}
	if err != nil && ctx.Err() == nil {
		t.log.Error("a request was not captured", "id", result.ID, "cause", err)
	}
}

var errNoCapture = errors.New("no agent of this configuration has capture turned on")

// Captured returns the capture with a result's id.
func (p *Pipeline) Captured(ctx context.Context, id string) (kept Capture, err error) {
	if p.store == nil {
		return kept, errNoCapture
	}
	body, err := p.store.Capture(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return kept, fmt.Errorf("no capture has the id %q: it was not sampled, or has expired", id)
	} else if err != nil {
		return kept, err
	}
	err = json.Unmarshal(body, &kept)
	return kept, err
}

// EachCapture visits the captures, oldest first. visit may not use the pipeline.
func (p *Pipeline) EachCapture(ctx context.Context, visit func(Capture) error) error {
	if p.store == nil {
		return errNoCapture
	}
	return p.store.EachCapture(ctx, func(body []byte) error {
		var kept Capture
		if err := json.Unmarshal(body, &kept); err != nil {
			return err
		}
		return visit(kept)
	})
}
