package embedded

import (
	"context"
	"math"

	"golang.org/x/sync/errgroup"
)

// embedWindow is the length that the model's publisher runs it at, though it has more positions.
const embedWindow = 256

// Embed returns a unit vector for each text. A text of more than 256 tokens is
// embedded in windows of equal length, which are averaged. A batch uses the
// whole pool but queues anew for each window, so other calls get their turn.
// Calls for the same single short text share one pass.
func (m *Models) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	embedder, err := m.model(ctx, Embed)
	if err != nil {
		return nil, err
	}
	if len(texts) == 1 && len(texts[0]) <= recentTextBytes {
		vector, err := m.recent.get(ctx, texts[0], func() ([]float32, error) { return m.embed(ctx, embedder, texts[0]) })
		if err != nil {
			return nil, err
		}
		return [][]float32{vector}, nil
	}
	vectors := make([][]float32, len(texts))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(m.workers)
	for i := 0; i < len(texts) && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			vectors[i], err = m.embed(running, embedder, texts[i])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return vectors, nil
}

func (m *Models) embed(ctx context.Context, embedder model, text string) ([]float32, error) {
	room := min(embedWindow, embedder.network.Window()) - embedder.tokens.Overhead(false)
	var sum []float32
	for _, window := range windows(embedder.tokens.Encode(text), room, 0) {
		sequence := embedder.tokens.Single(window)
		vector, err := m.run(ctx, embedder.network.Mean, sequence, embedder.network.Cost(len(sequence.IDs)))
		if err != nil {
			return nil, err
		}
		normalize(vector)
		for i, v := range sum {
			vector[i] += v
		}
		sum = vector
	}
	normalize(sum)
	return sum, nil
}

func normalize(vector []float32) {
	var squares float64
	for _, v := range vector {
		squares += float64(v) * float64(v)
	}
	length := float32(max(math.Sqrt(squares), 1e-12))
	for i := range vector {
		vector[i] /= length
	}
}
