// Package systemone asks questions of a service that speaks POST /v1/systemone.
package systemone

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/tidwall/gjson"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/decide"
	"plumbline/internal/outside"
)

// DefaultModel is asked for where the configuration names none.
const DefaultModel = "jev-latest"

// Client is a decide.Decider.
type Client struct {
	model      string
	connection *outside.Connection
}

// New sends nothing until asked. Replicas may be nil.
func New(name string, judge config.Judge, replicas outside.Replicas) *Client {
	model := cmp.Or(judge.Model, DefaultModel)
	return &Client{model, outside.Connect(outside.Service{
		Judge: name, Model: model, BaseURL: judge.BaseURL, Route: "systemone", APIKey: string(judge.APIKey),
		Concurrency: judge.Concurrency, AttemptTimeout: judge.AttemptTimeout, Replicas: replicas,
	})}
}

// Close drops idle connections.
func (c *Client) Close() { c.connection.Close() }

// Decide reads probabilities only: each server works out "confidence" in its own way.
func (c *Client) Decide(ctx context.Context, state decide.State, questions []decide.Question) ([]decide.Answer, error) {
	asked := make(decide.Object, len(questions))
	for i, question := range questions {
		asked[i] = decide.Member{Key: question.ID, Value: encode(question)}
	}
	body, err := decide.Object{
		{Key: "model", Value: c.model}, {Key: "state", Value: state}, {Key: "questions", Value: asked},
	}.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return outside.Post(ctx, c.connection, body, func(reply []byte) ([]decide.Answer, error) {
		return parse(reply, questions)
	})
}

type wireQuestion struct {
	Type         string `json:"type"`
	Instructions string `json:"instructions"`
	Criteria     any    `json:"criteria,omitempty"`
}

// encode puts only strings in criteria, since Ollama takes nothing else.
func encode(question decide.Question) wireQuestion {
	switch question.Kind {
	case decide.Choice:
		var options decide.Object
		for _, option := range question.Options {
			options = append(options, decide.Member{Key: option.Label, Value: cmp.Or(option.Description, option.Label)})
		}
		return wireQuestion{"choice", question.Instructions, options}
	case decide.Score:
		var levels []string
		for _, level := range question.Options {
			levels = append(levels, cmp.Or(level.Description, level.Label))
		}
		return wireQuestion{"score", question.Instructions, levels}
	default:
		wire := wireQuestion{Type: "noul", Instructions: question.Instructions}
		if question.Yes != "" || question.No != "" {
			wire.Criteria = decide.Object{
				{Key: "true", Value: cmp.Or(question.Yes, "Yes.")}, {Key: "false", Value: cmp.Or(question.No, "No.")},
			}
		}
		return wire
	}
}

func parse(reply []byte, questions []decide.Question) ([]decide.Answer, error) {
	if !gjson.ValidBytes(reply) {
		return nil, fmt.Errorf("the reply is not JSON: %w", ground.JudgeReplyMalformed)
	}
	given := gjson.GetBytes(reply, "answers").Map()
	answers := make([]decide.Answer, len(questions))
	for i, question := range questions {
		probabilities, ok := read(given[question.ID], question)
		if !ok {
			return nil, fmt.Errorf("question %q has no probabilities that sum to 1: %w", question.ID, ground.JudgeReplyMalformed)
		}
		answers[i].Probabilities = probabilities
	}
	return answers, nil
}

// rounding is how far each probability may be off: some servers give two decimals.
const rounding = 0.01

func read(answer gjson.Result, question decide.Question) ([]float64, bool) {
	if question.Kind == decide.YesNo {
		yes := answer.Get("noul")
		return []float64{yes.Num, 1 - yes.Num}, isProbability(yes)
	}
	given := answer.Get("probabilities").Map()
	var probabilities []float64
	var sum float64
	for _, outcome := range question.Outcomes() {
		p := given[outcome.Label]
		if !isProbability(p) {
			return nil, false
		}
		probabilities, sum = append(probabilities, p.Num), sum+p.Num
	}
	off := math.Abs(sum - 1)
	// Dividing by a sum that is 1 but for the last bit could move a value across a threshold.
	if off > 1e-9 {
		for i := range probabilities {
			probabilities[i] /= sum
		}
	}
	return probabilities, sum > 0 && off <= rounding*float64(len(probabilities))
}

func isProbability(p gjson.Result) bool { return p.Type == gjson.Number && p.Num >= 0 && p.Num <= 1 }
