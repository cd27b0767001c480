//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

const (
	lanes        = 8
	tileRows     = 6
	byteTileRows = 4
	floatBytes   = 4
	lineBytes    = 64
)

func accelerated() []routines {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	return []routines{{
		name:      "avx2",
		strip:     stripInTiles,
		byteStrip: byteStripInTiles,
		quantize: func(codes []uint8, x []float32) span {
			if !wholeVectors(x) {
				return quantizePortable(codes, x)
			}
			low, high, poison := boundsAVX2(&x[0], len(x))
			s, inverse := spanning(low+poison, high)
			encodeAVX2(&codes[:len(x)][0], &x[0], len(x), s.low, inverse)
			return s
		},
		transpose: transposeInBlocks,
		add: func(x, y []float32) {
			n := len(x) - len(x)%lanes
			if n > 0 {
				addAVX2(&x[0], &y[0], n)
			}
			addPortable(x[n:], y[n:])
		},
		gelu: func(x []float32) {
			if !wholeVectors(x) {
				geluPortable(x)
				return
			}
			geluAVX2(&x[0], len(x))
		},
		softmax: func(x []float32, scale float32) {
			if !wholeVectors(x) {
				softmaxPortable(x, scale)
				return
			}
			softmaxAVX2(&x[0], len(x), scale)
		},
		layerNorm: func(x, gain, bias []float32, epsilon float32) {
			if !wholeVectors(x) {
				layerNormPortable(x, gain, bias, epsilon)
				return
			}
			layerNormAVX2(&x[0], &gain[0], &bias[0], len(x), epsilon)
		},
	}}
}

func wholeVectors(x []float32) bool { return len(x) > 0 && len(x)%lanes == 0 }

// address returns where a row of m begins. It panics unless the end of m is
// within its data, since assembly checks no bounds.
func (m Matrix) address(row int) *float32 {
	_ = m.Data[(m.Rows-1)*m.Stride+m.Cols-1]
	return &m.Data[row*m.Stride]
}

var stripsByRows = [tileRows + 1]func(dst, start, a, b, ahead *float32, dstStride, startStride, aStride, bStride, depth, tiles, step int){
	nil, strip1AVX2, strip2AVX2, strip3AVX2, strip4AVX2, strip5AVX2, strip6AVX2,
}

func stripInTiles(dst, start, a, b Matrix, ahead []float32) {
	// The next panel comes from main memory: spread its prefetches over the tiles.
	next, step := b.address(0), 0
	if len(ahead) > 0 {
		next, step = &ahead[0], min(lineBytes, 4*lineBytes/max(1, dst.Rows/tileRows)+1)
	}
	for row := 0; row < dst.Rows; {
		height, tiles := nextTiles(dst.Rows - row)
		stripsByRows[height](dst.address(row), start.address(row), a.address(row), b.address(0), next,
			dst.Stride*floatBytes, start.Stride*floatBytes, a.Stride*floatBytes, b.Stride*floatBytes,
			a.Cols, tiles, step)
		row, step = row+height*tiles, 0
	}
}

// nextTiles plans the next run of equal tiles. It avoids leaving fewer than four
// rows, which have too few sums to hide the latency of FMA.
func nextTiles(rows int) (height, tiles int) {
	tiles, rest := rows/tileRows, rows%tileRows
	switch {
	case tiles == 0:
		return rows, 1
	case rest == 0 || rest >= 4:
		return tileRows, tiles
	case tiles > 1:
		return tileRows, tiles - 1
	default:
		return (rows + 1) / 2, 1
	}
}

var byteStripsByRows = [byteTileRows + 1]func(dst, start *float32, a *uint8, spans *float32, b, ahead *int8, factors *float32, dstStride, startStride, depth, tiles, step int){
	nil, byteStrip1AVX2, byteStrip2AVX2, byteStrip3AVX2, byteStrip4AVX2,
}

func byteStripInTiles(dst, start Matrix, a byteBlock, b bytePanel, ahead []int8) {
	agree(len(a.spans) == dst.Rows && len(a.codes) == dst.Rows*a.depth && len(b.codes) == a.depth*Width)
	next, step := &b.codes[0], 0
	if len(ahead) > 0 {
		next, step = &ahead[0], min(lineBytes, lineBytes/max(1, dst.Rows/byteTileRows)+1)
	}
	for row := 0; row < dst.Rows; {
		height := min(byteTileRows, dst.Rows-row)
		tiles := (dst.Rows - row) / height
		byteStripsByRows[height](dst.address(row), start.address(row), &a.codes[row*a.depth], &a.spans[row].low,
			&b.codes[0], next, &b.factors.step[0], dst.Stride*floatBytes, start.Stride*floatBytes, a.depth, tiles, step)
		row, step = row+height*tiles, 0
	}
}

func transposeInBlocks(dst, src Matrix) {
	if src.Rows < lanes || src.Cols < lanes {
		transposePortable(dst, src)
		return
	}
	run := func(row, col, blocks int) {
		from, to := src.Block(row, col, lanes, blocks*lanes), dst.Block(col, row, blocks*lanes, lanes)
		transposeAVX2(to.address(0), from.address(0), dst.Stride*floatBytes, src.Stride*floatBytes, blocks)
	}
	// Ragged edges are covered by blocks that overlap their neighbours.
	for next := 0; next < src.Rows; next += lanes {
		row := min(next, src.Rows-lanes)
		run(row, 0, src.Cols/lanes)
		if src.Cols%lanes != 0 {
			run(row, src.Cols-lanes, 1)
		}
	}
}
