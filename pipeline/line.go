package pipeline

import (
	"context"
	"time"

	"plumbline/internal/queue"
)

// answerPatience is for the steps that have no timeout, since there is no answer without them.
const answerPatience = 30 * time.Second

// inLine makes the model calls under ctx one job of the agent's, which may be
// shed. Only a server sheds: a command has nobody else to make room for.
func (p *Pipeline) inLine(ctx context.Context, agent, step string) context.Context {
	if !p.options.Serving {
		return ctx
	}
	job := queue.Job{Agent: agent, Patience: answerPatience}
	switch step {
	case stageScope, stageRetrieval, moderationCheck:
		job.Urgent = true
	case stagePassages:
		job.Patience = p.config.Checks.Passages.Timeout
	case stageCitations:
		job.Patience = p.config.Checks.Citations.Timeout
	}
	return queue.WithJob(ctx, job)
}
