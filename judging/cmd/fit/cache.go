package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"plumbline/internal/embedded"
)

// cache keeps a model's outputs on disk by a digest of its revision and input,
// so that a refit takes seconds and an interrupted run loses nothing.
type cache[T any] struct {
	revision string
	mu       sync.Mutex
	file     *os.File
	outputs  map[string]T
}

type cacheEntry[T any] struct {
	Key    string `json:"key"`
	Output T      `json:"output"`
}

func openCache[T any](dir, name, revision string) (*cache[T], error) {
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("give --cache: %w", err)
		}
		dir = filepath.Join(base, "plumbline", "fit")
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, name+".jsonl"), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	stored, err := io.ReadAll(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	c := &cache[T]{revision: revision, file: file, outputs: map[string]T{}}
	for line := range bytes.Lines(stored) {
		var entry cacheEntry[T]
		if json.Unmarshal(line, &entry) == nil { // a line that a crash cut short is computed again
			c.outputs[entry.Key] = entry.Output
		}
	}
	return c, nil
}

func (c *cache[T]) Close() error { return c.file.Close() }

// get returns the stored output for the input, or computes and stores it.
func (c *cache[T]) get(compute func() (T, error), input ...string) (T, error) {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q", c.revision, input))
	key := hex.EncodeToString(sum[:16])
	c.mu.Lock()
	output, ok := c.outputs[key]
	c.mu.Unlock()
	if ok {
		return output, nil
	}
	output, err := compute()
	if err != nil {
		return output, err
	}
	line, err := json.Marshal(cacheEntry[T]{key, output})
	if err != nil {
		return output, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.outputs[key] = output
	_, err = c.file.Write(append([]byte("\n"), line...))
	return output, err
}

// cachedEntailer is the entailment model behind a cache.
type cachedEntailer struct {
	models *embedded.Models
	cache  *cache[embedded.Entailment]
}

func (e cachedEntailer) Entail(ctx context.Context, premise, hypothesis string) (embedded.Entailment, error) {
	compute := func() (embedded.Entailment, error) { return e.models.Entail(ctx, premise, hypothesis) }
	return e.cache.get(compute, premise, hypothesis)
}

// cachedEmbedder is the embedding model behind a cache of its vectors' bytes.
type cachedEmbedder struct {
	models *embedded.Models
	cache  *cache[[]byte]
}

func openEmbedder(dir string, models *embedded.Models) (cachedEmbedder, error) {
	vectors, err := openCache[[]byte](dir, "vectors", models.Arithmetic(embedded.Embed))
	return cachedEmbedder{models, vectors}, err
}

func (e cachedEmbedder) Close() error { return e.cache.Close() }

func (e cachedEmbedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return each(ctx, e.models.Workers(), texts, func(ctx context.Context, text string) ([]float32, error) {
		packed, err := e.cache.get(func() ([]byte, error) {
			vectors, err := e.models.Embed(ctx, []string{text})
			if err != nil {
				return nil, err
			}
			return binary.Append(nil, binary.LittleEndian, vectors[0])
		}, text)
		if err != nil {
			return nil, err
		}
		vector := make([]float32, len(packed)/4)
		_, err = binary.Decode(packed, binary.LittleEndian, vector)
		return vector, err
	})
}
