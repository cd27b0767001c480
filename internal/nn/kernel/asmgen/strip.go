package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// strips emits a strip for every height of tile up to tallest.
func strips(tallest int) {
	for rows := 1; rows <= tallest; rows++ {
		strip(rows)
	}
}

// strip emits dst = start + a × b for a column of tiles, each rows × 16. Strides are in bytes.
func strip(rows int) {
	const unroll = 4
	function(fmt.Sprint("strip", rows, target.suffix),
		"func(dst, start, a, b, ahead *float32, dstStride, startStride, aStride, bStride, steps, tiles, pace int)")
	dst, start, a, ahead := load("dst"), load("start"), load("a"), load("ahead")
	aStride, bStride, pace := load("aStride"), load("bStride"), load("pace")

	repeat("tile", load("tiles"), func() {
		left, b := newCursor(a, aStride, rows), load("b")
		sums := make([][]VecVirtual, rows)
		for row := range sums {
			sums[row] = loadRow(start, 0)
			ADDQ(argument("startStride"), start)
		}

		walk(unroll, ahead, pace, func(steps int) {
			for step := range steps {
				weights := loadRow(b, 0)
				ADDQ(bStride, b)
				for row, sum := range sums {
					addProducts(left.at(row, step), weights, sum)
				}
			}
			left.advance(steps)
		})

		for _, sum := range sums {
			for part, v := range sum {
				VMOVUPS(v, Mem{Base: dst, Disp: 4 * target.lanes * part})
			}
			ADDQ(argument("dstStride"), dst)
			ADDQ(aStride, a)
		}
	})
	leave()
}

func addProducts(at Mem, weights, sum []VecVirtual) {
	if target.wide() {
		VFMADD231PS_BCST(at, weights[0], sum[0])
		return
	}
	factor := broadcast(at)
	for part := range sum {
		VFMADD231PS(weights[part], factor, sum[part])
	}
}
