package nn

import (
	"math"

	"plumbline/internal/nn/kernel"
)

// layer is one block of the encoder.
type layer struct {
	query, key, value, merge linear
	expand, shrink           linear
	mergeNorm, shrinkNorm    norm
	heads                    int
	relative                 []relative // by head; nil where positions are absolute
}

// scratch is the memory of one pass, kept for the next.
type scratch struct {
	state                 kernel.Matrix // a row for each token
	queries, keys, values kernel.Matrix
	scores, band          kernel.Matrix
	mixed, wide, update   kernel.Matrix
	headKeys              kernel.Packed
	input                 input
}

// attend lets the first rows tokens attend to all, and drops the others from the state.
func (l *layer) attend(s *scratch, rows int) {
	l.key.apply(&s.keys, s.input.of(s.state))
	l.value.apply(&s.values, &s.input)
	if rows < s.state.Rows {
		s.state = s.state.Top(rows)
		s.input.of(s.state)
	}
	l.query.apply(&s.queries, &s.input)
	s.mixed.Resize(rows, s.state.Cols)
	s.scores.Resize(rows, kernel.Padded(s.keys.Rows))
	for head := range l.heads {
		l.attendHead(s, head)
	}
	l.merge.apply(&s.update, s.input.of(s.mixed))
	s.absorb(l.mergeNorm)
}

func (l *layer) attendHead(s *scratch, head int) {
	size, tokens := s.state.Cols/l.heads, s.keys.Rows
	part := func(m kernel.Matrix) kernel.Matrix { return m.Columns(head*size, size) }
	queries, keys, weights := part(s.queries), part(s.keys), s.scores.Columns(0, tokens)

	clear(s.scores.Data)
	terms := 1
	if l.relative != nil {
		l.relative[head].scores(weights, queries, keys, &s.band)
		terms = 3
	}
	s.headKeys.Pack(keys)
	kernel.MulAdd(s.scores, s.scores, queries, &s.headKeys)

	scale, never := float32(1/math.Sqrt(float64(terms*size))), float32(math.Inf(-1))
	for i := range s.scores.Rows {
		row := s.scores.Row(i)
		for j := tokens; j < len(row); j++ {
			row[j] = never
		}
		kernel.Softmax(row, scale)
	}
	kernel.Mul(part(s.mixed), weights, part(s.values))
}

func (l *layer) feedForward(s *scratch) {
	l.expand.apply(&s.wide, s.input.of(s.state))
	for i := range s.wide.Rows {
		kernel.GELU(s.wide.Row(i))
	}
	l.shrink.apply(&s.update, s.input.of(s.wide))
	s.absorb(l.shrinkNorm)
}

// absorb adds the update to the state, and normalises it.
func (s *scratch) absorb(n norm) {
	for i := range s.state.Rows {
		row := s.state.Row(i)
		kernel.Add(row, s.update.Row(i))
		n.apply(row)
	}
}
