package nn

import (
	"fmt"

	"plumbline/internal/nn/kernel"
	"plumbline/internal/nn/safetensors"
)

// norm is a layer normalisation.
type norm struct {
	gain, bias []float32
	epsilon    float32
}

func (n norm) apply(row []float32) { kernel.LayerNorm(row, n.gain, n.bias, n.epsilon) }

// loader reads tensors into the form that the kernels want. After its first
// error it returns only zero values, so callers check err once.
type loader struct {
	config
	precision Precision
	file      *safetensors.File
	buffer    []float32
	err       error
}

func (l *loader) append(dst []float32, name string, shape ...int) []float32 {
	if l.err == nil {
		dst, l.err = l.file.Append(dst, name, shape...)
	}
	return dst
}

func (l *loader) table(name string, rows int) kernel.Matrix {
	data := l.append(nil, name+".weight", rows, l.Hidden)
	if l.err != nil {
		return kernel.Matrix{}
	}
	return kernel.Dense(data, rows, l.Hidden)
}

func (l *loader) linear(name string, outputs, inputs int, precision Precision) linear {
	l.buffer = l.append(l.buffer[:0], name+".weight", outputs, inputs)
	bias := l.append(nil, name+".bias", outputs)
	if l.err != nil {
		return linear{}
	}
	return newLinear(kernel.Dense(l.buffer, outputs, inputs), bias, precision)
}

func (l *loader) norm(name string) norm {
	return norm{l.append(nil, name+".weight", l.Hidden), l.append(nil, name+".bias", l.Hidden), l.Epsilon}
}

func (l *loader) layer(name string, f family) layer {
	projection := func(i int) linear {
		return l.linear(name+"attention.self."+f.projections[i], l.Hidden, l.Hidden, l.precision)
	}
	return layer{
		query: projection(0), key: projection(1), value: projection(2),
		merge:      l.linear(name+"attention.output.dense", l.Hidden, l.Hidden, l.precision),
		mergeNorm:  l.norm(name + "attention.output.LayerNorm"),
		expand:     l.linear(name+"intermediate.dense", l.Intermediate, l.Hidden, l.precision),
		shrink:     l.linear(name+"output.dense", l.Hidden, l.Intermediate, l.precision),
		shrinkNorm: l.norm(name + "output.LayerNorm"),
		heads:      l.Heads,
	}
}

func (l *loader) model() (*Model, error) {
	const words = "embeddings.word_embeddings"
	f := families[l.Type]
	prefix := f.prefix
	if l.file.Has(words + ".weight") {
		prefix = ""
	}
	m := &Model{file: l.file, window: l.Positions, vocabulary: l.Vocabulary, width: l.Hidden, labels: l.labels(), activate: f.activate}
	m.words, l.err = l.file.Tensor(prefix+words+".weight", l.Vocabulary, l.Hidden)
	if l.AbsolutePositions {
		m.positions = l.table(prefix+"embeddings.position_embeddings", l.Positions)
	}
	if l.Types > 0 {
		m.types = l.table(prefix+"embeddings.token_type_embeddings", l.Types)
	}
	m.norm = l.norm(prefix + "embeddings.LayerNorm")
	for i := 0; i < l.Layers && l.err == nil; i++ {
		m.layers = append(m.layers, l.layer(fmt.Sprintf("%sencoder.layer.%d.", prefix, i), f))
	}
	if f.relative {
		l.relativePositions(prefix, m.layers)
	}
	if m.labels != nil {
		m.pooler = l.linear(f.pooler, l.Hidden, l.Hidden, Float32)
		m.classifier = l.linear("classifier", len(m.labels), l.Hidden, Float32)
	}
	return m, l.err
}
