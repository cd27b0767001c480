// Package embedded runs the local models: one embeds texts, one ranks passages
// for a query, and one judges whether a text entails another. Each can be
// replaced, and classifiers can be added.
package embedded

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"plumbline/internal/nn"
	"plumbline/internal/nn/hub"
	"plumbline/internal/nn/tokenizer"
	"plumbline/internal/queue"
)

var (
	// ErrTooLong reports a pair that does not fit in the model's window.
	ErrTooLong = errors.New("text is too long for the model")
	// ErrClosed reports a call after Close.
	ErrClosed = errors.New("the embedded models are closed")
)

// Options configures Models. The zero value is a good default.
type Options struct {
	// Dir is a local folder of models, used in place of the user's cache.
	Dir string
	// Workers is the most passes that run at once. Zero means one for each
	// core but one, and both cores of a machine that has two.
	Workers int
	// Precision is that of all the models. Zero means int8 for the built-in
	// ones, whose loss from it is measured, and fp32 for others.
	Precision nn.Precision
	// Progress is shown the downloads. Nil shows nothing.
	Progress io.Writer
	// Models names the model for a job, in place of the built-in one: an
	// absolute folder, or OWNER/NAME[@REVISION] on the hub.
	Models map[Job]string
}

// Models is the set of local models. It is safe for concurrent use. Passes run
// in a bounded pool, which may shed them (see package queue); a call whose
// context ends, waiting or running, returns the context's error.
type Models struct {
	hub       hub.Client
	sources   map[Job]source
	precision nn.Precision
	recent    *recent
	workers   int
	pool      *queue.Queue

	life context.Context // ends at Close
	end  context.CancelFunc

	mu    sync.Mutex
	loads map[Job]*load
	// running counts the passes. None is added once life has ended.
	running sync.WaitGroup
}

// New loads and fetches nothing: each model is loaded when first needed.
func New(options Options) *Models {
	workers := options.Workers
	if workers <= 0 {
		cores := runtime.GOMAXPROCS(0)
		workers = max(cores-1, min(cores, 2))
	}
	life, end := context.WithCancel(context.Background())
	return &Models{
		hub:       hub.Client{Dir: options.Dir, Progress: options.Progress},
		sources:   sources(options.Models),
		precision: options.Precision,
		recent:    newRecent(),
		workers:   workers,
		pool:      queue.New(workers),
		life:      life,
		end:       end,
		loads:     map[Job]*load{},
	}
}

// Workers returns the most passes that run at once.
func (m *Models) Workers() int { return m.workers }

// Has reports whether any model does the job.
func (m *Models) Has(job Job) bool {
	_, ok := m.sources[job]
	return ok
}

// Custom reports whether Options named the job's model.
func (m *Models) Custom(job Job) bool { return m.sources[job].custom }

// Revision returns "repo@revision" for the job's model without loading it, or
// "" if it has none. For a folder, the revision is a hash of its files, which
// the first call reads.
func (m *Models) Revision(job Job) string {
	source, ok := m.sources[job]
	if !ok {
		return ""
	}
	return source.revision()
}

// Arithmetic is Revision with the precision, which also decides a model's outputs.
func (m *Models) Arithmetic(job Job) string {
	return m.Revision(job) + "+" + string(m.precisionOf(job))
}

func (m *Models) precisionOf(job Job) nn.Precision {
	switch {
	case m.precision != "":
		return m.precision
	case m.Custom(job):
		return nn.Float32
	default:
		return nn.Int8
	}
}

// Pull downloads the models that are not on disk yet, and loads none.
func (m *Models) Pull(ctx context.Context) error {
	for _, job := range allJobs {
		if !m.Has(job) {
			continue
		}
		if _, err := m.Fetch(ctx, job); err != nil {
			return err
		}
	}
	return nil
}

// Fetch returns the folder of the job's model, downloading it if need be.
func (m *Models) Fetch(ctx context.Context, job Job) (string, error) {
	source, ok := m.sources[job]
	if !ok {
		return "", fmt.Errorf("no embedded model does the job %q", job)
	}
	dir, err := m.fetch(ctx, job, source)
	if err != nil {
		return "", fmt.Errorf("%s model: %w", job, err)
	}
	return dir, nil
}

func (m *Models) fetch(ctx context.Context, job Job, from source) (string, error) {
	if from.folder != "" {
		return from.folder, checkFolder(job, from.folder)
	}
	from.remote.Accept = func(dir string) error {
		_, err := inspect(job, dir)
		return err
	}
	return m.hub.Fetch(ctx, from.remote)
}

// Close stops downloads, waits for the passes that are running, and releases
// the models. Waiting and later calls return ErrClosed.
func (m *Models) Close() error {
	m.mu.Lock()
	m.end()
	loads := m.loads
	m.loads = nil
	m.mu.Unlock()

	m.running.Wait()
	var errs []error
	for _, l := range loads {
		if <-l.done; l.err == nil {
			errs = append(errs, l.model.network.Close())
		}
	}
	return errors.Join(errs...)
}

// pass is one of a network's ways to turn tokens into numbers.
type pass func(ctx context.Context, ids, types []int32) ([]float32, error)

// run waits for a place in the pool, and does one pass in it.
func (m *Models) run(ctx context.Context, do pass, sequence tokenizer.Sequence, cost int) ([]float32, error) {
	leave, err := m.pool.Enter(ctx, queue.TicketOf(ctx), cost)
	if err != nil {
		return nil, err
	}
	defer leave()
	m.mu.Lock()
	if m.life.Err() != nil {
		m.mu.Unlock()
		return nil, ErrClosed
	}
	m.running.Add(1)
	m.mu.Unlock()
	defer m.running.Done()
	return do(ctx, sequence.IDs, sequence.Types)
}
