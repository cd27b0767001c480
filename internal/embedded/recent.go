package embedded

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	recentTexts     = 256
	recentTextBytes = 2048
)

// recent remembers the vectors of the last few short texts, since several
// checks embed the same message at once.
type recent struct {
	mu      sync.Mutex
	vectors *simplelru.LRU[string, *pending]
}

// pending has its vector when done closes, or nil if the work failed.
type pending struct {
	done   chan struct{}
	vector []float32
}

func newRecent() *recent {
	vectors, _ := simplelru.NewLRU[string, *pending](recentTexts, nil) // fails only for a size below one
	return &recent{vectors: vectors}
}

// get returns a copy of the text's vector. One caller computes it while the
// others wait; if that caller fails or gives up, the next takes over.
func (r *recent) get(ctx context.Context, text string, compute func() ([]float32, error)) ([]float32, error) {
	for {
		p, mine := r.claim(text)
		if mine {
			return r.fill(text, p, compute)
		}
		select {
		case <-p.done:
			if p.vector != nil {
				return slices.Clone(p.vector), nil
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (r *recent) claim(text string) (p *pending, mine bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p, ok := r.vectors.Get(text); ok {
		return p, false
	}
	p = &pending{done: make(chan struct{})}
	r.vectors.Add(strings.Clone(text), p) // the text may be a slice of a large request
	return p, true
}

func (r *recent) fill(text string, p *pending, compute func() ([]float32, error)) (_ []float32, err error) {
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if current, _ := r.vectors.Peek(text); p.vector == nil && current == p {
			r.vectors.Remove(text)
		}
		close(p.done)
	}()
	p.vector, err = compute()
	return slices.Clone(p.vector), err
}
