//go:build !purego

package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// With factors of one, a result is the sum of codes itself, which float32 holds whole.
func TestFlippedCodesKeepTheirSumsExact(t *testing.T) {
	t.Log("in use:", Name()) // For TestARM64PassesUnderEmulation.
	source := rand.New(rand.NewPCG(1, 2))
	codes := []func() int{
		func() int { return 0 },
		func() int { return math.MaxUint8 },
		func() int { return source.IntN(math.MaxUint8 + 1) },
	}
	weights := []func() int{
		func() int { return -math.MaxInt8 },
		func() int { return math.MaxInt8 },
		func() int { return source.IntN(math.MaxUint8) - math.MaxInt8 },
	}
	ones := columnFactors{step: [Width]float32(slices.Repeat([]float32{1}, Width))}
	withEach(t, func(t *testing.T) {
		for _, depth := range []int{4, 8, 12, 16, 28, blockDepth} {
			for rows := 1; rows <= 2*tileRows; rows++ {
				for _, code := range codes {
					for _, weight := range weights {
						a := byteBlock{filledBy[uint8](code, rows*depth), slices.Repeat([]span{{0, 1}}, rows), depth}
						b := bytePanel{filledBy[int8](weight, depth*Width), &ones}
						start, got, want := Repeated(zeros[:], rows), random(rows, Width), random(rows, Width)
						active.byteStrip(got, start, a, b, nil)
						portable.byteStrip(want, start, a, b, nil)
						if !slices.Equal(got.Data, want.Data) {
							t.Fatalf("%d×%d: %v, want %v", rows, depth, got.Data, want.Data)
						}
					}
				}
			}
		}
	})
}

func filledBy[T uint8 | int8](next func() int, n int) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = T(next())
	}
	return s
}

func TestOffsetsStayOffTheHeap(t *testing.T) {
	var (
		codes  Bytes
		packed PackedBytes
	)
	codes.Quantize(random(5, 32))
	packed.Pack(random(Width, 32))
	dst := random(5, Width)
	withEach(t, func(t *testing.T) {
		if n := testing.AllocsPerRun(10, func() { MulAddBytes(dst, dst, &codes, &packed) }); n != 0 {
			t.Errorf("%g allocations", n)
		}
	})
}
