// Package nn runs BERT and DeBERTa-v2 encoders from safetensors files, on the CPU.
package nn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"plumbline/internal/nn/kernel"
	"plumbline/internal/nn/safetensors"
)

// Model is an encoder, with or without a classifier on top. It is safe for
// concurrent use. A pass runs on the calling goroutine alone, and looks at its
// context twice a layer.
type Model struct {
	file                      *safetensors.File
	window, vocabulary, width int

	// words is most of the file, and a text needs only a few of its rows.
	words            safetensors.Tensor
	positions, types kernel.Matrix // no rows if unused
	norm             norm
	layers           []layer

	labels             []string
	pooler, classifier linear
	activate           func([]float32)
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Load reads config.json and model.safetensors in dir. The second stays open,
// and must not be rewritten in place, until Close.
func Load(dir string, precision Precision) (*Model, error) {
	c, err := readConfig(filepath.Join(dir, "config.json"))
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "model.safetensors")
	file, err := safetensors.Open(path)
	if err != nil {
		return nil, err
	}
	m, err := (&loader{config: c, precision: precision, file: file}).model()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return m, nil
}

// Close releases the file. No pass may be running, or begin afterwards.
func (m *Model) Close() error { return m.file.Close() }

// Window returns the most tokens that a pass takes.
func (m *Model) Window() int { return m.window }

// Cost is roughly in proportion to the time of a pass over so many tokens, across models.
func (m *Model) Cost(tokens int) int {
	// Reading the weights takes about as long as this many tokens do.
	const overhead = 4
	return max(1, len(m.layers)*(tokens+overhead)*m.width/64*(3*m.width+tokens)/1024)
}

// Labels returns the classes in the order of the logits, or nil if the model has no classifier.
func (m *Model) Labels() []string { return slices.Clone(m.labels) }

// Classify returns a logit for each label. types holds the segment of each token.
func (m *Model) Classify(ctx context.Context, ids, types []int32) ([]float32, error) {
	if m.labels == nil {
		return nil, errors.New("the model is not a sequence classifier")
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	if err := m.encode(ctx, s, ids, types, 1); err != nil {
		return nil, err
	}
	m.pooler.apply(&s.mixed, s.input.of(s.state))
	m.activate(s.mixed.Row(0))
	m.classifier.apply(&s.update, s.input.of(s.mixed))
	return finite(slices.Clone(s.update.Row(0)[:len(m.labels)]))
}

// Mean returns the average of the tokens' last states. types holds the segment of each token.
func (m *Model) Mean(ctx context.Context, ids, types []int32) ([]float32, error) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	if err := m.encode(ctx, s, ids, types, len(ids)); err != nil {
		return nil, err
	}
	mean := make([]float32, s.state.Cols)
	for i := range ids {
		kernel.Add(mean, s.state.Row(i))
	}
	for i := range mean {
		mean[i] /= float32(len(ids))
	}
	return finite(mean)
}

// encode leaves in s.state the last states of the first wanted tokens.
func (m *Model) encode(ctx context.Context, s *scratch, ids, types []int32, wanted int) error {
	if err := m.check(ids, types); err != nil {
		return err
	}
	if err := m.embed(&s.state, ids, types); err != nil {
		return err
	}
	for i := range m.layers {
		rows := len(ids)
		if i == len(m.layers)-1 {
			rows = wanted
		}
		if err := pause(ctx); err != nil {
			return err
		}
		m.layers[i].attend(s, rows)
		if err := pause(ctx); err != nil {
			return err
		}
		m.layers[i].feedForward(s)
	}
	return nil
}

// pause lets waiting goroutines run, and reports whether to give up.
func pause(ctx context.Context) error {
	runtime.Gosched()
	return ctx.Err()
}

func (m *Model) check(ids, types []int32) error {
	if len(ids) == 0 || len(ids) > m.window {
		return fmt.Errorf("%d tokens: the model takes 1 to %d", len(ids), m.window)
	}
	if len(types) != len(ids) {
		return fmt.Errorf("%d token types for %d tokens", len(types), len(ids))
	}
	for i, id := range ids {
		if id < 0 || int(id) >= m.vocabulary {
			return fmt.Errorf("token %d is not among the model's %d", id, m.vocabulary)
		}
		if m.types.Rows > 0 && (types[i] < 0 || int(types[i]) >= m.types.Rows) {
			return fmt.Errorf("token type %d is not among the model's %d", types[i], m.types.Rows)
		}
	}
	return nil
}

func (m *Model) embed(state *kernel.Matrix, ids, types []int32) error {
	state.Resize(len(ids), m.width)
	for i, id := range ids {
		row := state.Row(i)
		if err := m.words.Read(row, int(id)*m.width); err != nil {
			return err
		}
		if m.types.Rows > 0 {
			kernel.Add(row, m.types.Row(int(types[i])))
		}
		if m.positions.Rows > 0 {
			kernel.Add(row, m.positions.Row(i))
		}
		m.norm.apply(row)
	}
	return nil
}

// finite keeps the output of damaged weights from being read as a score.
func finite(output []float32) ([]float32, error) {
	for _, v := range output {
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return nil, errors.New("the model's output is not a finite number: its weights may be damaged")
		}
	}
	return output, nil
}

func tanh(x []float32) {
	for i, v := range x {
		x[i] = float32(math.Tanh(float64(v)))
	}
}
