// Package chatjudge asks closed questions of any OpenAI-compatible chat model.
package chatjudge

import (
	"context"
	"errors"
	"sync"

	"github.com/sashabaranov/go-openai"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/decide"
	"plumbline/internal/outside"
)

// A reply that is cut off gets growth times the room, up to mostGrowth times the first.
const (
	growth     = 4
	mostGrowth = 16
)

// Client is a decide.Decider.
type Client struct {
	connection *outside.Connection
	mostRoom   int

	mu sync.Mutex
	// dialect is what the server is known to need.
	dialect dialect
}

// New sends nothing until asked. Replicas may be nil.
func New(name string, judge config.Judge, replicas outside.Replicas) *Client {
	room := max(judge.MaxTokens, 1)
	return &Client{mostRoom: room * mostGrowth, dialect: dialect{room: room}, connection: outside.Connect(outside.Service{
		Judge: name, Model: judge.Model, BaseURL: judge.BaseURL, Route: "chat/completions", APIKey: string(judge.APIKey),
		Concurrency: judge.Concurrency, AttemptTimeout: judge.AttemptTimeout, Replicas: replicas,
	})}
}

// Close drops idle connections.
func (c *Client) Close() { c.connection.Close() }

// Decide takes its probabilities from the log-probabilities of the model's
// answers. Where there are none, the answer given has FixedConfidence.
func (c *Client) Decide(ctx context.Context, state decide.State, questions []decide.Question) ([]decide.Answer, error) {
	reply, err := c.ask(ctx, task{state: state, questions: questions})
	return reply.answers, err
}

// Explain is Decide for one question, with the model's short reasoning. The
// reasoning comes first in the reply, and may quote the state.
func (c *Client) Explain(ctx context.Context, state decide.State, question decide.Question) (decide.Answer, string, error) {
	reply, err := c.ask(ctx, task{state: state, questions: []decide.Question{question}, reasoned: true})
	if err != nil {
		return decide.Answer{}, "", err
	}
	return reply.answers[0], reply.reasoning, nil
}

// ask ends because each turn of its loop gives up a feature or grows the room.
func (c *Client) ask(ctx context.Context, t task) (reply, error) {
	c.mu.Lock()
	d := c.dialect
	c.mu.Unlock()
	for {
		got, err := c.post(ctx, t, d)
		switch fewer := d.after(err); {
		case err == nil:
			c.learn(d)
			return got, nil
		case errors.Is(err, ground.JudgeOutputTruncated) && d.room < c.mostRoom:
			d.room *= growth
		case fewer != d:
			d = fewer
		default:
			return reply{}, err
		}
	}
}

// learn keeps only what has led to a good reply, so one odd refusal changes nothing.
func (c *Client) learn(d dialect) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dialect = dialect{c.dialect.refused | d.refused, max(c.dialect.room, d.room)}
}

func (c *Client) post(ctx context.Context, t task, d dialect) (reply, error) {
	request, extra, err := d.request(t)
	if err != nil {
		return reply{}, err
	}
	return outside.PostOpenAI(ctx, c.connection, func(client *openai.Client) error {
		_, err := client.CreateChatCompletion(ctx, request)
		return err
	}, extra, func(body []byte) (reply, error) { return t.parse(body, d.room) })
}
