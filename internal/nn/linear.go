package nn

import "plumbline/internal/nn/kernel"

// Precision is that of the encoder's dense layers. Attention, normalisation and
// the classifier are always in float32.
type Precision string

// The precisions.
const (
	Float32 Precision = "fp32"
	// Int8 rounds the weights at load, and each layer's input as it comes.
	Int8 Precision = "int8"
)

// linear is a dense layer. It has weights or bytes, not both.
type linear struct {
	weights kernel.Packed
	bytes   *kernel.PackedBytes
	bias    []float32
}

func newLinear(weights kernel.Matrix, bias []float32, precision Precision) (l linear) {
	l.bias = make([]float32, kernel.Padded(len(bias)))
	copy(l.bias, bias)
	if precision == Int8 {
		l.bytes = new(kernel.PackedBytes)
		l.bytes.Pack(weights)
	} else {
		l.weights.Pack(weights)
	}
	return l
}

// apply resizes dst and sets it to the layer's output for each row of x.
func (l *linear) apply(dst *kernel.Matrix, x *input) {
	dst.Resize(x.floats.Rows, len(l.bias))
	bias := kernel.Repeated(l.bias, dst.Rows)
	if l.bytes == nil {
		kernel.MulAdd(*dst, bias, x.floats, &l.weights)
		return
	}
	if !x.rounded {
		x.bytes.Quantize(x.floats)
		x.rounded = true
	}
	kernel.MulAddBytes(*dst, bias, &x.bytes, l.bytes)
}

// input is what dense layers read. It is rounded once, however many read it.
type input struct {
	floats  kernel.Matrix
	bytes   kernel.Bytes
	rounded bool
}

// of makes x the input, and returns it.
func (in *input) of(x kernel.Matrix) *input {
	in.floats, in.rounded = x, false
	return in
}
