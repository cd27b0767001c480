package judging

import (
	"context"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/judging/internal/scope"
)

// Message is what a user has just said, with the exchange before it.
type Message struct{ Text, Previous, Reply string }

// Scope says how a message stands to an agent, whose documents have the given topics.
func (j *Judge) Scope(ctx context.Context, check config.ScopeCheck, agent config.Settings, topics []string, message Message) (ground.Scope, ground.Failure) {
	ctx, cancel := context.WithTimeout(ctx, check.Timeout)
	defer cancel()
	scores, err := j.scope(ctx, scope.Query{
		Name: agent.Name, Description: agent.Description, Instructions: agent.Instructions, Topics: topics,
		Message: message.Text, Previous: message.Previous, Reply: message.Reply,
	})
	switch err = vet(ctx, err, scores.SmallTalk, scores.InScope); {
	case err != nil:
		return ground.ScopeUnchecked, ground.FailureOf(err)
	case scores.SmallTalk >= float64(check.SmallTalk):
		return ground.SmallTalk, ""
	case scores.InScope < float64(check.InScope):
		return ground.OutOfScope, ""
	default:
		return ground.InScope, ""
	}
}
