// Package harm scores English text for kinds of harm, with linear heads on
// sentence embeddings and words, and finds personal data by rule.
package harm

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"plumbline/ground"
)

// Scores from Act call for action, and those from Severe are severe.
const (
	Act    = 0.5
	Severe = 0.85
)

// cachedWindows bounds the cache at about 3 MB.
const cachedWindows = 16384

// Embedder gives all-MiniLM-L6-v2's unit vector for each text.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Scorer scores texts. It is safe for concurrent use.
type Scorer struct {
	embedder Embedder
	fit      *Fit
	cache    *lru.Cache[[sha256.Size]byte, logits]
}

// New returns a scorer with the built-in fit.
func New(embedder Embedder) *Scorer { return NewWithFit(embedder, builtIn()) }

// NewWithFit returns a scorer with another fit, which must not change afterwards.
func NewWithFit(embedder Embedder, fit *Fit) *Scorer {
	cache, _ := lru.New[[sha256.Size]byte, logits](cachedWindows) // fails only for a size below one
	return &Scorer{embedder, fit, cache}
}

// Covers lists the categories that Score judges.
func Covers() []ground.Category { return append(Fitted[:len(Fitted):len(Fitted)], ground.PersonalData) }

// Score gives each covered category the score, from 0 to 1, of its worst
// window. Text that is not English, wholly or for a sentence, is an error
// that wraps [ground.UnsupportedLanguage]. That error comes with the scores
// that reached Act anyway, so that a foreign sentence hides nothing; it never
// comes with a clean one.
func (s *Scorer) Score(ctx context.Context, text string) (map[ground.Category]float64, error) {
	text = undisguise(text)
	scores := map[ground.Category]float64{ground.PersonalData: personalData(text)}
	for _, category := range Fitted {
		scores[category] = 0
	}
	if err := s.raise(ctx, scores, blocks(text), doubt{}); err != nil {
		return nil, err
	}
	if err := s.raise(ctx, scores, parts(text), outOfContext); err != nil {
		return nil, err
	}
	if unreadable(text) {
		maps.DeleteFunc(scores, func(_ ground.Category, score float64) bool { return score < Act })
		return scores, fmt.Errorf("the embedded moderation model reads only English: %w", ground.UnsupportedLanguage)
	}
	return scores, nil
}

// raise lifts each score to that of the worst window.
func (s *Scorer) raise(ctx context.Context, scores map[ground.Category]float64, windows []string, doubt doubt) error {
	const batchSize = 64
	for batch := range slices.Chunk(windows, batchSize) {
		read, err := s.read(ctx, batch)
		if err != nil {
			return err
		}
		for _, window := range read {
			for i, score := range s.fit.scores(window, doubt) {
				scores[Fitted[i]] = max(scores[Fitted[i]], score)
			}
		}
	}
	return nil
}

// read returns the logits of the windows, in any order.
func (s *Scorer) read(ctx context.Context, texts []string) ([]logits, error) {
	var read []logits
	var unseen []string
	for _, text := range texts {
		if known, ok := s.cache.Get(sha256.Sum256([]byte(text))); ok {
			read = append(read, known)
		} else if !slices.Contains(unseen, text) {
			unseen = append(unseen, text)
		}
	}
	measured, err := measure(ctx, s.embedder, unseen)
	if err != nil {
		return nil, err
	}
	for i, features := range measured {
		window := s.fit.logits(features)
		s.cache.Add(sha256.Sum256([]byte(unseen[i])), window)
		read = append(read, window)
	}
	return read, nil
}
