package main

import "fmt"

// A tile is at most tileRows high, and rowVectors wide.
const (
	tileRows   = 4
	rowVectors = 4
)

// strip emits dst = start + a × b for one tile, rows × 16. Strides are in bytes.
func strip(rows int) {
	function(fmt.Sprintf("strip%dNEON", rows), "(dst, start, a, b *float32, dstStride, startStride, aStride, bStride, depth int)", func() {
		start, startStride := parameter("start"), parameter("startStride")
		sums := make([][]vector, rows)
		for row := range sums {
			sums[row] = load(striding(start, startStride), rowVectors)
		}
		b, bStride := parameter("b"), parameter("bStride")
		walkDepth(rowStarts(rows, "aStride"), 1, func(left []vector, used int) {
			for lane := range used {
				scope(func() {
					right := load(striding(b, bStride), rowVectors)
					for row, sum := range sums {
						for i := range sum {
							fmlaLane(sum[i], right[i], left[row], lane)
						}
					}
				})
			}
		})
		dst, dstStride := parameter("dst"), parameter("dstStride")
		for _, sum := range sums {
			store(striding(dst, dstStride), sum...)
		}
	})
}

// rowStarts returns a pointer to each row of the parameter a.
func rowStarts(rows int, stride string) []general {
	starts := []general{parameter("a")}
	for row := 1; row < rows; row++ {
		starts = append(starts, parameter(stride))
		emit("ADD %s, %s", starts[row-1], starts[row])
	}
	return starts
}

// walkDepth emits loops along rows that are the parameter depth long, and have
// perLane elements in 32 bits. The body is given a vector of each row, and how
// many of its lanes are filled: all while the rows last, and then one.
func walkDepth(rows []general, perLane int, body func(left []vector, used int)) {
	step := func(move string, used int) {
		left := newVectors(len(rows))
		for row, v := range left {
			emit("%s.P %d(%s), %s", move, used*floatBytes, rows[row], v.scalar())
		}
		body(left, used)
	}
	scope(func() {
		repeat("vectors", quotient("depth", lanes*perLane), func() { step("FMOVQ", lanes) })
		rest := parameter("depth")
		emit("UBFX $%d, %s, $2, %[2]s", log2(perLane), rest)
		repeat("rest", rest, func() { step("FMOVS", 1) })
	})
}

// transpose emits the transposition of a row of 4 × 4 blocks. Strides are in bytes.
func transpose() {
	function("transposeNEON", "(dst, src *float32, dstStride, srcStride, blocks int)", func() {
		dst, src, dstStride, srcStride := parameter("dst"), parameter("src"), parameter("dstStride"), parameter("srcStride")
		repeat("block", parameter("blocks"), func() {
			row := newGeneral()
			emit("MOVD %s, %s", src, row)
			emit("ADD $%d, %s", vectorBytes, src)
			var block []vector
			for range lanes {
				block = append(block, load(striding(row, srcStride), 1)...)
			}
			pairs := newVectors(lanes)
			for _, i := range []int{0, 2} {
				native("VTRN1", "S4")(pairs[i], block[i], block[i+1])
				native("VTRN2", "S4")(pairs[i+1], block[i], block[i+1])
			}
			for _, i := range []int{0, 1} {
				native("VTRN1", "D2")(block[i], pairs[i], pairs[i+2])
				native("VTRN2", "D2")(block[i+2], pairs[i], pairs[i+2])
			}
			for _, column := range block {
				store(striding(dst, dstStride), column)
			}
		})
	})
}
