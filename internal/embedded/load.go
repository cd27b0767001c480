package embedded

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"plumbline/internal/nn"
	"plumbline/internal/nn/tokenizer"
)

// model is a network with its tokenizer.
type model struct {
	network     *nn.Model
	tokens      *tokenizer.Tokenizer
	independent bool // its labels do not exclude each other
}

// load is one attempt to load a model. Its other fields are set when done closes.
type load struct {
	done  chan struct{}
	model model
	err   error
}

// Load fetches and loads the models of the jobs, side by side, and checks that
// each suits its job. A job may be named twice. A load that
// fails is tried again by the next call that needs it. If ctx ends, only the
// waiting stops: the load goes on for later callers.
func (m *Models) Load(ctx context.Context, jobs ...Job) error {
	loads := make([]*load, len(jobs))
	for i, job := range jobs {
		var err error
		if loads[i], err = m.begin(ctx, job); err != nil {
			return err
		}
	}
	for _, l := range loads {
		if _, err := l.wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (m *Models) model(ctx context.Context, job Job) (model, error) {
	l, err := m.begin(ctx, job)
	if err != nil {
		return model{}, err
	}
	return l.wait(ctx)
}

// begin returns the job's load, starting one unless one is running or has succeeded.
func (m *Models) begin(ctx context.Context, job Job) (*load, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.life.Err() != nil {
		return nil, ErrClosed
	}
	if m.loads[job] == nil {
		m.loads[job] = &load{done: make(chan struct{})}
		go m.complete(job, m.loads[job])
	}
	return m.loads[job], nil
}

func (m *Models) complete(job Job, l *load) {
	defer close(l.done)
	if l.model, l.err = m.open(job); l.err == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.loads, job)
	if m.life.Err() != nil {
		l.err = ErrClosed
	}
}

func (l *load) wait(ctx context.Context) (model, error) {
	select {
	case <-l.done:
		return l.model, l.err
	case <-ctx.Done():
		return model{}, ctx.Err()
	}
}

func (m *Models) open(job Job) (model, error) {
	dir, err := m.Fetch(m.life, job)
	if err != nil {
		return model{}, err
	}
	description, err := inspect(job, dir)
	if err != nil {
		return model{}, fmt.Errorf("%s model: %w", job, err)
	}
	var (
		opened    = model{independent: description.Independent}
		tokensErr error
		group     sync.WaitGroup
	)
	group.Go(func() { opened.tokens, tokensErr = tokenizer.Load(filepath.Join(dir, "tokenizer.json")) })
	opened.network, err = nn.Load(dir, m.precisionOf(job))
	group.Wait()
	if err == nil && tokensErr != nil {
		err = errors.Join(tokensErr, opened.network.Close())
	}
	if err != nil {
		return model{}, fmt.Errorf("%s model: %w", job, err)
	}
	return opened, nil
}
