package pipeline

import (
	"context"
	"encoding/json"
	"slices"

	"plumbline/config"
	"plumbline/ground"
	"plumbline/internal/store"
)

// keep stores a result before its reply ends, so that a client can ask for it at
// once. The first choice's also goes under the reply's own id, which every SDK shows.
func (t *turn) keep(ctx context.Context, choice int, replyID string, result ground.Result) {
	if !t.agent.KeepsResults {
		return
	}
	var shown any = result
	if t.agent.Result == config.ReaderResult || t.agent.Result == config.NoResult && t.public() {
		shown = forReader(result)
	}
	ids := []string{result.ID}
	if choice == 0 && replyID != "" {
		ids = slices.Insert(ids, 1, replyID)
	}
	body, err := json.Marshal(shown)
	if err == nil {
		err = t.store.PutResult(ctx, ids, t.owner, body, t.config.Retention.Results)
	}
	if err != nil && ctx.Err() == nil {
		t.log.Error("a result was not kept", "id", result.ID, "cause", err)
	}
}

// Result returns the JSON of a kept result, or store.ErrNotFound.
func (p *Pipeline) Result(ctx context.Context, id, owner string) ([]byte, error) {
	if p.store == nil {
		return nil, store.ErrNotFound
	}
	return p.store.Result(ctx, id, owner)
}
