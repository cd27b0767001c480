package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// random returns a matrix with gaps between its rows, so that stray writes show.
func random(rows, cols int) Matrix {
	source := rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	data := make([]float32, rows*(cols+3))
	for i := range data {
		data[i] = float32(source.NormFloat64())
	}
	return Matrix{data, rows, cols, cols + 3}
}

func (m Matrix) clone() Matrix {
	m.Data = slices.Clone(m.Data)
	return m
}

func dot(a, b []float32) float32 {
	var sum float64
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return float32(sum)
}

func near(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*max(1, math.Abs(float64(want[i])))) {
			t.Fatalf("%s: element %d is %g, want %g", what, i, got[i], want[i])
		}
	}
}

func withEach(t *testing.T, test func(*testing.T)) {
	defer func(old routines) { active = old }(active)
	for _, active = range available {
		t.Run(Name(), test)
	}
}

func TestProductsMatchTheDefinition(t *testing.T) {
	shapes := [][3]int{{blockRows + 7, 8, 20}, {9, 2*blockDepth + 5, 33}}
	for rows := 1; rows <= 20; rows++ {
		shapes = append(shapes, [3]int{rows, rows, 3}, [3]int{rows, 64, 48})
	}
	withEach(t, func(t *testing.T) {
		var packed Packed // Reused, so stale contents would show.
		for _, shape := range shapes {
			rows, depth, cols := shape[0], shape[1], shape[2]
			a, b, got := random(rows, depth), random(cols, depth), random(rows, Padded(cols))
			want := got.clone()
			for i := range rows {
				for j := range cols {
					want.Row(i)[j] += dot(a.Row(i), b.Row(j))
				}
			}
			packed.Pack(b)
			MulAdd(got, got, a, &packed)
			near(t, fmt.Sprint("MulAdd ", shape), got.Data, want.Data, 2e-4)

			b, transposed := random(got.Cols, depth), random(depth, got.Cols)
			Transpose(transposed, b)
			for i := range rows {
				for j := range got.Cols {
					want.Row(i)[j] = dot(a.Row(i), b.Row(j))
				}
			}
			Mul(got, a, transposed)
			near(t, fmt.Sprint("Mul ", shape), got.Data, want.Data, 2e-4)
		}
	})
}

// withEachTile covers every height of tile, every way to end a run of the tallest,
// and every remainder of an unrolled loop. dst and start have different strides.
func withEachTile(t *testing.T, strip func(with routines, dst, start Matrix, steps int)) {
	withEach(t, func(t *testing.T) {
		for rows := 1; rows <= 37; rows++ {
			for _, steps := range []int{1, 2, 3, 4, 11} {
				start, got := random(rows, Width+5).Columns(1, Width), random(rows+1, Width)
				want := got.clone()
				strip(active, got.Top(rows), start, steps)
				strip(portable, want.Top(rows), start, steps)
				near(t, fmt.Sprintf("%d rows, %d steps", rows, steps), got.Data, want.Data, 1e-5)
			}
		}
	})
}

func TestEveryTileMatchesPortable(t *testing.T) {
	withEachTile(t, func(with routines, dst, start Matrix, steps int) {
		with.strip(dst, start, random(dst.Rows, steps), random(steps, Width+1).Columns(0, Width), zeros[:])
	})
}

func TestBandMatchesTheDefinition(t *testing.T) {
	const origin = 40
	sizes := []int{1, 2, 15, 16, 17, 33, origin + 1}
	withEach(t, func(t *testing.T) {
		for _, depth := range []int{32, blockDepth + 8} {
			var packed Packed
			var scratch Matrix
			b := random(2*origin+1, depth)
			packed.Pack(b)
			for _, rows := range sizes {
				for _, cols := range sizes {
					a, want := random(rows, depth), make([]float32, cols)
					got := MulBand(&scratch, a, &packed, origin, cols)
					for i := range rows {
						for j := range want {
							want[j] = dot(a.Row(i), b.Row(origin+j-i))
						}
						near(t, fmt.Sprintf("row %d of %d×%d", i, rows, cols), got.Row(i), want, 2e-4)
					}
				}
			}
		}
	})
}

func TestTransposeMatchesPortable(t *testing.T) {
	withEach(t, func(t *testing.T) {
		for rows := 1; rows < 26; rows++ {
			for cols := 1; cols < 26; cols++ {
				src, got := random(rows, cols), random(cols, rows)
				want := got.clone()
				Transpose(got, src)
				portable.transpose(want, src)
				near(t, fmt.Sprintf("%d×%d", rows, cols), got.Data, want.Data, 0)
			}
		}
	})
}

func TestRowKernelsMatchPortable(t *testing.T) {
	other := random(2, 2000)
	kernels := map[string]func(r routines, x []float32){
		"add":        func(r routines, x []float32) { r.add(x, other.Row(0)[:len(x)]) },
		"gelu":       func(r routines, x []float32) { r.gelu(x) },
		"softmax":    func(r routines, x []float32) { r.softmax(x, 0.3) },
		"layer norm": func(r routines, x []float32) { r.layerNorm(x, other.Row(0), other.Row(1), 1e-7) },
		"masked softmax": func(r routines, x []float32) {
			for i := len(x)/2 + 1; i < len(x); i++ {
				x[i] = float32(math.Inf(-1))
			}
			r.softmax(x, 1)
		},
	}
	withEach(t, func(t *testing.T) {
		for name, kernel := range kernels {
			for _, n := range []int{1, 8, 13, 16, 24, 48, 384, 1536} {
				for _, scale := range []float32{0, 1e-4, 1, 4, 1e4} {
					got := random(1, n)
					for i := range got.Data {
						got.Data[i] *= scale
					}
					want := got.clone()
					kernel(active, got.Row(0))
					kernel(portable, want.Row(0))
					near(t, fmt.Sprintf("%s of %d at scale %g", name, n, scale), got.Data, want.Data, 3e-6)
				}
			}
		}
	})
}

func TestSoftmaxFindsThePeakInEveryLane(t *testing.T) {
	withEach(t, func(t *testing.T) {
		for at := range 32 {
			got, want := make([]float32, 32), make([]float32, 32)
			got[at], want[at] = 1000, 1
			Softmax(got, 1)
			near(t, fmt.Sprint("peak at ", at), got, want, 1e-6)
		}
	})
}

func TestRowKernelsKeepNaN(t *testing.T) {
	withEach(t, func(t *testing.T) {
		for i, kernel := range []func([]float32){GELU, func(x []float32) { Softmax(x, 1) }} {
			x := random(1, 16).Row(0)
			x[3] = float32(math.NaN())
			if kernel(x); !math.IsNaN(float64(x[3])) {
				t.Errorf("kernel %d turned NaN into %g", i, x[3])
			}
		}
	})
}

func TestShortDataPanicsBeforeAssemblyRuns(t *testing.T) {
	withEach(t, func(t *testing.T) {
		defer func() {
			if recover() == nil {
				t.Error("no panic")
			}
		}()
		Mul(Matrix{make([]float32, 6*Width-1), 6, Width, Width}, random(6, 8), random(8, Width))
	})
}

func BenchmarkMulAdd(b *testing.B) {
	for _, shape := range [][2]int{{384, 384}, {384, 1536}, {1536, 384}} {
		b.Run(fmt.Sprintf("128x%dx%d", shape[0], shape[1]), func(b *testing.B) {
			var weights Packed
			var dst Matrix
			weights.Pack(random(shape[1], shape[0]))
			dst.Resize(128, shape[1])
			a, bias := Dense(random(128, shape[0]).Data, 128, shape[0]), Repeated(make([]float32, shape[1]), 128)
			for b.Loop() {
				MulAdd(dst, bias, a, &weights)
			}
			b.ReportMetric(float64(2*128*shape[0]*shape[1]*b.N)/float64(b.Elapsed()), "GFLOPS")
		})
	}
}
