//go:build !purego

package kernel

const (
	lineBytes = 64
)

// Each of these computes a run of tiles of one height. Strides and pace are in bytes.
type (
	floatTile func(dst, start, a, b, ahead *float32, dstStride, startStride, aStride, bStride, steps, tiles, pace int)
	byteTile  func(dst, start *float32, a *uint8, spans *float32, b, ahead *int8, factors *float32, dstStride, startStride, aStride, steps, tiles, pace int)
)

// floatTiles and byteTiles list what asmgen wrote for an instruction set, from one
// row up. unroll is how many steps of depth a tile takes for each prefetch.
type (
	floatTiles struct {
		unroll   int
		byHeight []floatTile
	}
	byteTiles struct {
		unroll   int
		byHeight []byteTile
	}
)

var (
	tilesAVX2 = floatTiles{4, []floatTile{
		strip1AVX2, strip2AVX2, strip3AVX2, strip4AVX2, strip5AVX2, strip6AVX2,
	}}
	tilesAVX512 = floatTiles{4, []floatTile{
		strip1AVX512, strip2AVX512, strip3AVX512, strip4AVX512, strip5AVX512, strip6AVX512,
		strip7AVX512, strip8AVX512, strip9AVX512, strip10AVX512, strip11AVX512, strip12AVX512,
	}}
	byteTilesAVX2 = byteTiles{1, []byteTile{
		byteStrip1AVX2, byteStrip2AVX2, byteStrip3AVX2, byteStrip4AVX2,
	}}
	byteTilesAVXVNNI = byteTiles{2, []byteTile{
		byteStrip1AVXVNNI, byteStrip2AVXVNNI, byteStrip3AVXVNNI, byteStrip4AVXVNNI, byteStrip5AVXVNNI, byteStrip6AVXVNNI,
	}}
	byteTilesAVX512 = byteTiles{1, []byteTile{
		byteStrip1AVX512, byteStrip2AVX512, byteStrip3AVX512, byteStrip4AVX512,
		byteStrip5AVX512, byteStrip6AVX512, byteStrip7AVX512, byteStrip8AVX512,
	}}
	byteTilesAVX512VNNI = byteTiles{4, []byteTile{
		byteStrip1AVX512VNNI, byteStrip2AVX512VNNI, byteStrip3AVX512VNNI, byteStrip4AVX512VNNI,
		byteStrip5AVX512VNNI, byteStrip6AVX512VNNI, byteStrip7AVX512VNNI, byteStrip8AVX512VNNI,
		byteStrip9AVX512VNNI, byteStrip10AVX512VNNI, byteStrip11AVX512VNNI, byteStrip12AVX512VNNI,
	}}
)

func (t *floatTiles) strip(dst, start, a, b Matrix, ahead []float32) {
	next, pace := b.address(0), 0
	if len(ahead) > 0 {
		next, pace = &ahead[0], prefetchPace(dst.Rows/len(t.byHeight), t.unroll)
	}
	for row := 0; row < dst.Rows; {
		height, tiles := nextTiles(dst.Rows-row, len(t.byHeight))
		t.byHeight[height-1](dst.address(row), start.address(row), a.address(row), b.address(0), next,
			dst.Stride*floatBytes, start.Stride*floatBytes, a.Stride*floatBytes, b.Stride*floatBytes,
			a.Cols, tiles, pace)
		row, pace = row+height*tiles, 0
	}
}

func (t *byteTiles) strip(dst, start Matrix, a byteBlock, b bytePanel, ahead []int8) {
	agree(len(a.spans) == dst.Rows && len(a.codes) == dst.Rows*a.depth && len(b.codes) == a.depth*Width)
	next, pace := &b.codes[0], 0
	if len(ahead) > 0 {
		next, pace = &ahead[0], prefetchPace(dst.Rows/len(t.byHeight), t.unroll)
	}
	for row := 0; row < dst.Rows; {
		height, tiles := nextTiles(dst.Rows-row, len(t.byHeight))
		t.byHeight[height-1](dst.address(row), start.address(row), &a.codes[row*a.depth], &a.spans[row].low,
			&b.codes[0], next, &b.factors.step[0], dst.Stride*floatBytes, start.Stride*floatBytes, a.depth,
			a.depth/group, tiles, pace)
		row, pace = row+height*tiles, 0
	}
}

// prefetchPace spreads over the tiles the fetching of the next panel, which comes
// from main memory and has a cache line for each step.
func prefetchPace(tiles, unroll int) int {
	return min(lineBytes, unroll*lineBytes/max(1, tiles)+1)
}

// nextTiles plans the next run of equal tiles. It avoids leaving less than two
// thirds of a tile, which has too few sums to hide the latency of a multiply.
func nextTiles(rows, tallest int) (height, tiles int) {
	tiles, rest := rows/tallest, rows%tallest
	switch {
	case tiles == 0:
		return rows, 1
	case rest == 0 || 3*rest >= 2*tallest:
		return tallest, tiles
	case tiles > 1:
		return tallest, tiles - 1
	default:
		return (rows + 1) / 2, 1
	}
}
