//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

const (
	lanes = 4
	// sweep is how many numbers the kernels for rows take at once.
	sweep    = 2 * lanes
	tileRows = 4
)

// accelerated takes NEON for granted, as Go itself does on arm64.
func accelerated() []routines {
	neon := routines{
		name:      "neon",
		strip:     stripInTiles,
		byteStrip: wideningTiles.strip,
		quantize: func(codes []uint8, x []float32) span {
			if !wholeSweeps(x) {
				return quantizePortable(codes, x)
			}
			s, inverse := spanning(boundsNEON(&x[0], len(x)))
			encodeNEON(&codes[:len(x)][0], &x[0], len(x), s.low, inverse)
			return s
		},
		transpose: transposeInBlocks,
		add: func(x, y []float32) {
			n := len(x) - len(x)%sweep
			if n > 0 {
				addNEON(&x[0], &y[0], n)
			}
			addPortable(x[n:], y[n:])
		},
		gelu: func(x []float32) {
			if !wholeSweeps(x) {
				geluPortable(x)
				return
			}
			geluNEON(&x[0], len(x))
		},
		softmax: func(x []float32, scale float32) {
			if !wholeSweeps(x) {
				softmaxPortable(x, scale)
				return
			}
			softmaxNEON(&x[0], len(x), scale)
		},
		layerNorm: func(x, gain, bias []float32, epsilon float32) {
			if !wholeSweeps(x) {
				layerNormPortable(x, gain, bias, epsilon)
				return
			}
			layerNormNEON(&x[0], &gain[0], &bias[0], len(x), epsilon)
		},
	}
	if !cpu.ARM64.HasASIMDDP {
		return []routines{neon}
	}
	dot := neon
	dot.name, dot.byteStrip = "neon-dot", dotTiles.strip
	return []routines{dot, neon}
}

func wholeSweeps(x []float32) bool { return len(x) > 0 && len(x)%sweep == 0 }

var stripsByRows = [tileRows + 1]func(dst, start, a, b *float32, dstStride, startStride, aStride, bStride, depth int){
	nil, strip1NEON, strip2NEON, strip3NEON, strip4NEON,
}

func stripInTiles(dst, start, a, b Matrix, _ []float32) {
	for row := 0; row < dst.Rows; row += tileRows {
		stripsByRows[min(tileRows, dst.Rows-row)](dst.address(row), start.address(row), a.address(row), b.address(0),
			dst.Stride*floatBytes, start.Stride*floatBytes, a.Stride*floatBytes, b.Stride*floatBytes, a.Cols)
	}
}

// byteTiles is one way to multiply bytes. NEON has none for unsigned by signed, so
// the tiles take 128 from each code of a, and begin their sums at offsets that
// give it back exactly.
type byteTiles struct {
	offsets func(b *int8, depth int) [Width]int32
	byRows  [tileRows + 1]byteTile
}

type byteTile func(dst, start *float32, a *uint8, spans *float32, b *int8, factors *float32, dstStride, startStride, depth int, offsets [Width]int32)

var (
	wideningTiles = byteTiles{offsetsNEON, [...]byteTile{nil, byteStrip1NEON, byteStrip2NEON, byteStrip3NEON, byteStrip4NEON}}
	dotTiles      = byteTiles{offsetsDot, [...]byteTile{nil, byteStrip1Dot, byteStrip2Dot, byteStrip3Dot, byteStrip4Dot}}
)

func (t *byteTiles) strip(dst, start Matrix, a byteBlock, b bytePanel, _ []int8) {
	agree(len(a.spans) == dst.Rows && len(a.codes) == dst.Rows*a.depth && len(b.codes) == a.depth*Width)
	offsets := t.offsets(&b.codes[0], a.depth) // By value: a pointer would escape to the heap.
	for row := 0; row < dst.Rows; row += tileRows {
		t.byRows[min(tileRows, dst.Rows-row)](dst.address(row), start.address(row), &a.codes[row*a.depth], &a.spans[row].low,
			&b.codes[0], &b.factors.step[0], dst.Stride*floatBytes, start.Stride*floatBytes, a.depth, offsets)
	}
}

func transposeBlocks(dst, src *float32, dstStride, srcStride, blocks int) {
	transposeNEON(dst, src, dstStride, srcStride, blocks)
}
