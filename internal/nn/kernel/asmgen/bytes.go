package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const byteTileRows = 4

// byteStrip emits dst = start + a × b for a column of tiles, each rows × 16.
// Strides are in bytes. Each group of depth prefetches ahead and moves it by step.
func byteStrip(rows int) {
	function(fmt.Sprintf("byteStrip%dAVX2", rows),
		"func(dst, start *float32, a *uint8, spans *float32, b, ahead *int8, factors *float32, dstStride, startStride, depth, tiles, step int)")
	dst, start, a, spans, ahead := load("dst"), load("start"), load("a"), load("spans"), load("ahead")
	depth, ones := load("depth"), vector(bits(0x00010001))

	repeat("tile", load("tiles"), func() {
		sums := make([][2]VecVirtual, rows)
		for row := range sums {
			sums[row] = [2]VecVirtual{zero(), zero()}
		}
		upper, lower, b, groups := clone(a), GP64(), load("b"), clone(depth)
		LEAQ(Mem{Base: a, Index: depth, Scale: 2}, lower)
		SHRQ(U8(2), groups)
		repeat("group", groups, func() {
			PREFETCHT1(Mem{Base: ahead})
			ADDQ(argument("step"), ahead)
			halves := [2]VecVirtual{vector(Mem{Base: b}), vector(Mem{Base: b, Disp: vectorBytes})}
			for row, sum := range sums {
				at := Mem{Base: []Register{upper, lower}[row/2]}
				if row%2 > 0 {
					at = at.Idx(depth, 1)
				}
				codes := broadcast(at)
				for half, weights := range halves {
					products := YMM()
					VPMADDUBSW(weights, codes, products)
					VPMADDWD(ones, products, products)
					VPADDD(products, sum[half], sum[half])
				}
			}
			ADDQ(U8(2*vectorBytes), b)
			ADDQ(U8(4), upper)
			ADDQ(U8(4), lower)
		})

		factors := load("factors")
		for _, sum := range sums {
			low, step := broadcast(Mem{Base: spans}), broadcast(Mem{Base: spans, Disp: 4})
			for half, v := range sum {
				at := half * vectorBytes
				VCVTDQ2PS(v, v)
				VMULPS(Mem{Base: factors, Disp: at}, v, v)
				VFMADD213PS(Mem{Base: start, Disp: at}, step, v)
				VFMADD231PS(Mem{Base: factors, Disp: 2*vectorBytes + at}, low, v)
				VMOVUPS(v, Mem{Base: dst, Disp: at})
			}
			ADDQ(U8(8), spans)
			ADDQ(argument("startStride"), start)
			ADDQ(argument("dstStride"), dst)
			ADDQ(depth, a)
		}
	})
	leave()
}

// bounds emits the least and the greatest of x. poison is NaN unless all of x is finite.
func bounds() {
	function("boundsAVX2", "func(x *float32, n int) (low, high, poison float32)")
	x := load("x")
	low, high, poison := vector(Mem{Base: x}), vector(Mem{Base: x}), zero()
	sweep("bounds", func(at func(Register) Mem) {
		v := vector(at(x))
		VMINPS(v, low, low)
		VMAXPS(v, high, high)
		VSUBPS(v, v, v)
		VORPS(v, poison, poison)
	})
	reduce(low, VMINPS)
	reduce(high, VMAXPS)
	reduce(poison, VORPS)
	VZEROUPPER()
	Store(low.AsX(), Return("low"))
	Store(high.AsX(), Return("high"))
	Store(poison.AsX(), Return("poison"))
	RET()
}

// encode emits codes = round((x − low) × inverse).
func encode() {
	function("encodeAVX2", "func(codes *uint8, x *float32, n int, low, inverse float32)")
	codes, x, low, inverse := load("codes"), load("x"), broadcast(argument("low")), broadcast(argument("inverse"))
	sweep("encode", func(at func(Register) Mem) {
		v, upper := vector(at(x)), XMM()
		VSUBPS(low, v, v)
		VMULPS(inverse, v, v)
		VCVTPS2DQ(v, v)
		VEXTRACTI128(U8(1), v, upper)
		VPACKSSDW(upper, v.AsX(), upper)
		VPACKUSWB(upper, upper, upper)
		VMOVQ(upper, Mem{Base: codes})
		ADDQ(U8(lanes), codes)
	})
	leave()
}
