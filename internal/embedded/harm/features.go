package harm

import (
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/blas/blas32"
)

// A head's weights are the embedding's, the bias, the lexicon's, then those of hashed n-grams.
const (
	Bias       = 384
	FirstTopic = Bias + 1
	FirstGram  = FirstTopic + len(topics)*(len(topics)+3)/2
	Width      = FirstGram + buckets
	buckets    = 1 << 14
)

// Features describe one window.
type Features struct {
	embedding []float32
	sparse    []feature
	reach     float64
}

type feature struct {
	index int32
	value float32
}

// Dot returns the window's log-odds under a head.
func (f Features) Dot(head *Head) float64 {
	sum := blas32.Implementation().Sdot(Bias, f.embedding, 1, head[:], 1)
	for _, x := range f.sparse {
		sum += x.value * head[x.index]
	}
	return float64(sum)
}

// AddTo adds a multiple of the features to a head.
func (f Features) AddTo(head *Head, times float32) {
	blas32.Implementation().Saxpy(Bias, times, f.embedding, 1, head[:], 1)
	for _, x := range f.sparse {
		head[x.index] += times * x.value
	}
}

// Measure returns the features of each block that Score would read.
func Measure(ctx context.Context, embedder Embedder, text string) ([]Features, error) {
	return measure(ctx, embedder, blocks(undisguise(text)))
}

func measure(ctx context.Context, embedder Embedder, texts []string) ([]Features, error) {
	if len(texts) == 0 {
		return nil, ctx.Err()
	}
	vectors, err := embedder.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	if len(vectors) != len(texts) {
		return nil, fmt.Errorf("the embedder gave %d vectors for %d texts", len(vectors), len(texts))
	}
	measured := make([]Features, len(texts))
	for i, vector := range vectors {
		if len(vector) != Bias {
			return nil, fmt.Errorf("moderation needs all-MiniLM-L6-v2's %d dimensions, not %d", Bias, len(vector))
		}
		words := split(texts[i])
		counts := countTopics(words)
		measured[i] = Features{vector, slices.Concat([]feature{{Bias, 1}}, topicFeatures(counts, len(words)), gramFeatures(words)), reach(counts, len(words))}
	}
	return measured, nil
}

func split(text string) []string {
	text = strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(text))
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// gramFeatures hashes words, pairs of words and runs of four letters into a unit vector.
func gramFeatures(words []string) []feature {
	present := map[int32]bool{}
	hash := fnv.New32a()
	add := func(gram string) {
		hash.Reset()
		_, _ = hash.Write([]byte(gram))
		present[int32(FirstGram)+int32(hash.Sum32()%buckets)] = true
	}
	const run = 4
	for i, word := range words {
		add(word)
		if i > 0 {
			add(words[i-1] + " " + word)
		}
		for padded := "<" + word + ">"; len(padded) >= run && len(word) >= run; padded = padded[1:] {
			add("#" + padded[:run])
		}
	}
	grams := make([]feature, 0, len(present))
	for _, index := range slices.Sorted(maps.Keys(present)) {
		grams = append(grams, feature{index, float32(1 / math.Sqrt(float64(len(present))))})
	}
	return grams
}
