package pipeline

import (
	"context"
	"slices"
	"sync"

	"plumbline/ground"
	"plumbline/internal/outside"
)

// transcript keeps the replies of outside judges for a result with debug on. A nil one keeps nothing.
type transcript struct {
	mu      sync.Mutex
	replies []ground.JudgeReply
}

func startTranscript(ctx context.Context, debug bool) (context.Context, *transcript) {
	if !debug {
		return ctx, nil
	}
	t := new(transcript)
	return outside.WithRecorder(ctx, func(exchange outside.Exchange) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.replies = append(t.replies, ground.JudgeReply{Judge: exchange.Judge, RawOutput: exchange.Raw, Cached: exchange.Cached})
	}), t
}

func (t *transcript) all() []ground.JudgeReply {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.replies)
}
