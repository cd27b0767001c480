// Package kernel is the arithmetic of an encoder, in float32 and in bytes. It uses
// AVX-512, VNNI, AVX2 or NEON where the processor has them, and plain Go elsewhere
// or under the build tag purego.
//
// No function starts a goroutine, and no call into assembly does more than one
// strip or row of work, so the scheduler can always preempt soon. Shapes that do
// not agree are a mistake of the caller, and panic.
package kernel

//go:generate go run -C asmgen . -set avx2 -out ../avx2_amd64.s -stubs ../avx2_stubs_amd64.go -pkg kernel
//go:generate go run -C asmgen . -set avxvnni -out ../avxvnni_amd64.s -stubs ../avxvnni_stubs_amd64.go -pkg kernel
//go:generate go run -C asmgen . -set avx512 -out ../avx512_amd64.s -stubs ../avx512_stubs_amd64.go -pkg kernel
//go:generate go run -C asmgen ./neon ..

// routines is one instruction set's version of the innermost loops.
type routines struct {
	name string
	// strip sets dst, which is Width columns wide, to start + a × b. ahead is
	// what the next call will read as b, if known.
	strip func(dst, start, a, b Matrix, ahead []float32)
	// byteStrip is strip for bytes. The sums of codes are exact.
	byteStrip func(dst, start Matrix, a byteBlock, b bytePanel, ahead []int8)
	// quantize spreads x over the codes 0 to 255. Unless all of x is finite, the span is not.
	quantize  func(codes []uint8, x []float32) span
	transpose func(dst, src Matrix)
	add       func(x, y []float32)
	gelu      func(x []float32)
	softmax   func(x []float32, scale float32)
	layerNorm func(x, gain, bias []float32, epsilon float32)
}

// available lists what this processor can run, fastest first.
var available = append(accelerated(), portable)

var active = available[0]

// Name returns the instruction set in use.
func Name() string { return active.name }

// Add adds y to x.
func Add(x, y []float32) { active.add(x, y[:len(x)]) }

// GELU applies the Gaussian error linear unit to x.
func GELU(x []float32) { active.gelu(x) }

// Softmax replaces x with the softmax of scale × x. scale must be positive.
func Softmax(x []float32, scale float32) { active.softmax(x, scale) }

// LayerNorm brings x to mean 0 and variance 1, then applies gain and bias.
func LayerNorm(x, gain, bias []float32, epsilon float32) {
	active.layerNorm(x, gain[:len(x)], bias[:len(x)], epsilon)
}

// Transpose sets dst to the transpose of src. They must not overlap.
func Transpose(dst, src Matrix) {
	agree(dst.Rows == src.Cols && dst.Cols == src.Rows)
	active.transpose(dst, src)
}

func agree(ok bool) {
	if !ok {
		panic("kernel: shapes do not agree")
	}
}
