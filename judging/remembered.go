package judging

import (
	"context"
	"crypto/sha256"

	lru "github.com/hashicorp/golang-lru/v2"
)

const rememberedPassages = 16384

// scorer gives a probability that depends on a text alone.
type scorer = func(ctx context.Context, text string) (float64, error)

// remembered keeps the scores of recent texts, since questions share passages.
func remembered(score scorer) scorer {
	scores, _ := lru.New[[sha256.Size]byte, float64](rememberedPassages) // It fails only for a size below one.
	return func(ctx context.Context, text string) (float64, error) {
		key := sha256.Sum256([]byte(text))
		if known, ok := scores.Get(key); ok {
			return known, nil
		}
		fresh, err := score(ctx, text)
		if err == nil {
			scores.Add(key, fresh)
		}
		return fresh, err
	}
}
