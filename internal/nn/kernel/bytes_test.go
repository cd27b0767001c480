package kernel

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func byteShapes() [][3]int {
	shapes := [][3]int{{blockRows + 7, 8, 20}, {9, 2*blockDepth + 5, 33}, {128, blockDepth, 48}}
	for rows := 1; rows <= 30; rows++ {
		shapes = append(shapes, [3]int{rows, rows, 3}, [3]int{rows, 64, 48})
	}
	return shapes
}

func byteProduct(with routines, start, a, b Matrix) Matrix {
	defer func(old routines) { active = old }(active)
	active = with
	var (
		codes  Bytes
		packed PackedBytes
	)
	codes.Quantize(random(a.Rows+1, a.Cols+3)) // Stale contents would show.
	codes.Quantize(a)
	packed.Pack(b)
	dst := start.clone()
	MulAddBytes(dst, dst, &codes, &packed)
	return dst
}

func TestByteProductsAreNearTheDefinitionAndMatchPortable(t *testing.T) {
	withEach(t, func(t *testing.T) {
		for _, shape := range byteShapes() {
			rows, depth, cols := shape[0], shape[1], shape[2]
			a, b, start := random(rows, depth), random(cols, depth), random(rows, Padded(cols))
			got, want := byteProduct(active, start, a, b), start.clone()
			near(t, fmt.Sprint("against portable ", shape), got.Data, byteProduct(portable, start, a, b).Data, 2e-4)
			for i := range rows {
				for j := range cols {
					want.Row(i)[j] += dot(a.Row(i), b.Row(j))
				}
			}
			for i := range want.Data {
				if gap := math.Abs(float64(got.Data[i] - want.Data[i])); !(gap <= 0.06*math.Sqrt(float64(depth))) {
					t.Fatalf("%v: element %d is %g, want %g", shape, i, got.Data[i], want.Data[i])
				}
			}
		}
	})
}

func TestEveryByteTileMatchesPortable(t *testing.T) {
	withEachTile(t, func(with routines, dst, start Matrix, steps int) {
		var (
			codes  Bytes
			packed PackedBytes
		)
		codes.Quantize(random(dst.Rows, steps*group))
		packed.Pack(random(Width, steps*group))
		panel, _ := packed.panel(0, 0)
		with.byteStrip(dst, start, codes.block(0), panel, panel.codes)
	})
}

func TestTheLargestCodesDoNotSaturate(t *testing.T) {
	withEach(t, func(t *testing.T) {
		a := Dense(slices.Repeat([]float32{1}, blockDepth), 1, blockDepth)
		a.Data[0] = 0
		for _, weight := range []float32{1, -1} {
			b := Repeated(slices.Repeat([]float32{weight}, blockDepth), Width)
			got := byteProduct(active, Dense(make([]float32, Width), 1, Width), a, b)
			near(t, "sum", got.Data, slices.Repeat([]float32{weight * (blockDepth - 1)}, Width), 0.01)
		}
	})
}

func TestQuantizeMatchesPortable(t *testing.T) {
	withEach(t, func(t *testing.T) {
		for _, n := range []int{1, 8, 13, 16, 24, 64, 200, blockDepth} {
			for _, scale := range []float32{0, 1e-35, 1e-4, 1, 1e4} {
				x := random(1, n).Row(0)
				for i := range x {
					x[i] *= scale
				}
				got, want := make([]uint8, n+8), make([]uint8, n+8)
				if a, b := active.quantize(got[:n], x), portable.quantize(want[:n], x); a != b || !slices.Equal(got, want) {
					t.Fatalf("%d at scale %g: %v %v, want %v %v", n, scale, a, got, b, want)
				}
			}
		}
	})
}

func TestRoundingDoesNotHideDamage(t *testing.T) {
	withEach(t, func(t *testing.T) {
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			for at := range 2 * 32 {
				sides := [2]Matrix{random(1, 32), random(1, 32)}
				sides[at/32].Data[at%32] = float32(bad)
				if got := float64(byteProduct(active, random(1, Width), sides[0], sides[1]).Data[0]); !math.IsNaN(got) && !math.IsInf(got, 0) {
					t.Fatalf("%g at %d gave %g", bad, at, got)
				}
			}
		}
	})
}

func BenchmarkMulAddBytes(b *testing.B) {
	for _, shape := range [][2]int{{384, 384}, {384, 1536}, {1536, 384}} {
		b.Run(fmt.Sprintf("128x%dx%d", shape[0], shape[1]), func(b *testing.B) {
			var (
				weights PackedBytes
				codes   Bytes
				dst     Matrix
			)
			weights.Pack(random(shape[1], shape[0]))
			dst.Resize(128, shape[1])
			a, bias := random(128, shape[0]), Repeated(make([]float32, shape[1]), 128)
			for b.Loop() {
				codes.Quantize(a)
				MulAddBytes(dst, bias, &codes, &weights)
			}
			b.ReportMetric(float64(2*128*shape[0]*shape[1]*b.N)/float64(b.Elapsed()), "GOPS")
		})
	}
}
