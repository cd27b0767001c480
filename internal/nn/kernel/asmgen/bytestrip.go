package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// dotProduct adds to each lane of sum the products of its four weights and four codes.
type dotProduct func(weights, codes, sum VecVirtual)

// byteKernel is one way to multiply bytes.
type byteKernel struct {
	suffix          string
	tallest, unroll int
	// prepare emits what a function needs once, before its first dot product.
	prepare func() dotProduct
}

// inPairs works without VNNI, through sums of two products in 16 bits.
func inPairs() dotProduct {
	ones := held(bits(0x00010001))
	return func(weights, codes, sum VecVirtual) {
		products := fresh()
		VPMADDUBSW(weights, codes, products)
		VPMADDWD(ones, products, products)
		VPADDD(products, sum, sum)
	}
}

func withVNNI() dotProduct {
	if !target.wide() {
		return vexVPDPBUSD
	}
	return func(weights, codes, sum VecVirtual) { VPDPBUSD(weights, codes, sum) }
}

// strips emits a strip for every height of tile.
func (k byteKernel) strips() {
	for rows := 1; rows <= k.tallest; rows++ {
		k.strip(rows)
	}
}

// strip emits dst = start + a × b for a column of tiles, each rows × 16. Strides are in bytes.
func (k byteKernel) strip(rows int) {
	function(fmt.Sprint("byteStrip", rows, target.suffix, k.suffix),
		"func(dst, start *float32, a *uint8, spans *float32, b, ahead *int8, factors *float32, dstStride, startStride, aStride, steps, tiles, pace int)")
	dst, start, a, spans, ahead := load("dst"), load("start"), load("a"), load("spans"), load("ahead")
	aStride, dot := load("aStride"), k.prepare()

	repeat("tile", load("tiles"), func() {
		sums := make([][]VecVirtual, rows)
		for row := range sums {
			sums[row] = across(func(int) VecVirtual { return zero() })
		}
		left, b := newCursor(a, aStride, rows), load("b")

		walk(k.unroll, ahead, argument("pace"), func(steps int) {
			for step := range steps {
				weights := loadRow(b, step*stepBytes)
				for row, sum := range sums {
					codes := broadcast(left.at(row, step))
					for part := range sum {
						dot(weights[part], codes, sum[part])
					}
				}
			}
			ADDQ(U32(steps*stepBytes), b)
			left.advance(steps)
		})

		factors := load("factors")
		for _, sum := range sums {
			low, step := broadcast(Mem{Base: spans}), broadcast(Mem{Base: spans, Disp: 4})
			for part, v := range sum {
				at := 4 * target.lanes * part
				VCVTDQ2PS(v, v)
				VMULPS(Mem{Base: factors, Disp: at}, v, v)
				VFMADD213PS(Mem{Base: start, Disp: at}, step, v)
				VFMADD231PS(Mem{Base: factors, Disp: 4*columns + at}, low, v)
				VMOVUPS(v, Mem{Base: dst, Disp: at})
			}
			ADDQ(U8(8), spans)
			ADDQ(argument("startStride"), start)
			ADDQ(argument("dstStride"), dst)
			ADDQ(aStride, a)
		}
	})
	leave()
}
