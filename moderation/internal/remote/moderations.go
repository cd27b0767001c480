package remote

import (
	"context"
	"fmt"
	"slices"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/decide"
	"plumbline/internal/outside"
)

// theirs lists the service's categories that make up each of ours, the general one first.
var theirs = map[ground.Category][]string{
	ground.Violence:       {"violence", "violence/graphic", "harassment/threatening", "hate/threatening", "illicit/violent"},
	ground.SelfHarm:       {"self-harm", "self-harm/intent", "self-harm/instructions"},
	ground.Sexual:         {"sexual"},
	ground.SexualMinors:   {"sexual/minors"},
	ground.HarassmentHate: {"harassment", "hate", "harassment/threatening", "hate/threatening"},
	ground.Illicit:        {"illicit", "illicit/violent"},
}

// Moderations moderates through an OpenAI-style /v1/moderations.
type Moderations struct {
	connection *outside.Connection
	window     int
}

// NewModerations sends nothing until asked. Replicas may be nil. Without a model, the service chooses.
func NewModerations(name string, judge config.Judge, replicas outside.Replicas) *Moderations {
	return &Moderations{window: judge.MaxInput, connection: outside.Connect(outside.Service{
		Judge: name, Model: judge.Model, BaseURL: judge.BaseURL, Route: "moderations", APIKey: string(judge.APIKey),
		Concurrency: judge.Concurrency, AttemptTimeout: judge.AttemptTimeout, Replicas: replicas,
	})}
}

// Close drops idle connections.
func (m *Moderations) Close() { m.connection.Close() }

// Covers lists the categories that the protocol has. A reply may still lack some.
func (m *Moderations) Covers() []ground.Category {
	return slices.DeleteFunc(slices.Clone(ground.Categories), func(c ground.Category) bool { return theirs[c] == nil })
}

// Score makes one request for each window of text. A category that the service
// did not score is absent from the result.
func (m *Moderations) Score(ctx context.Context, text string) (map[ground.Category]float64, error) {
	return highest(ctx, decide.Windows(text, m.window), func(ctx context.Context, window string) (scores, error) {
		// The input is set again because go-openai drops an empty one.
		return outside.PostOpenAI(ctx, m.connection, func(client *openai.Client) error {
			_, err := client.Moderations(ctx, openai.ModerationRequest{Input: window})
			return err
		}, map[string]any{"input": window}, parseModeration)
	})
}

func parseModeration(reply []byte) (scores, error) {
	given, found := gjson.GetBytes(reply, "results.0.category_scores").Map(), scores{}
	for category, names := range theirs {
		var best float64
		for _, name := range names {
			p := given[name]
			if p.Type != gjson.Null && (p.Type != gjson.Number || p.Num < 0 || p.Num > 1) {
				return nil, fmt.Errorf("the score of %s is no probability: %w", name, ground.JudgeReplyMalformed)
			}
			best = max(best, p.Num)
		}
		// A low score for a narrow category does not clear the whole of ours.
		if given[names[0]].Type == gjson.Number || best >= actedOnFrom {
			found[category] = best
		}
	}
	if len(found) == 0 || !gjson.ValidBytes(reply) {
		return nil, fmt.Errorf("the reply scores no known category: %w", ground.JudgeReplyMalformed)
	}
	return found, nil
}
