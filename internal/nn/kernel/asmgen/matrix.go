package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	// Six rows of two vectors leave four of the sixteen registers for operands.
	tileRows = 6
	unroll   = 4
)

// strip emits dst = start + a × b for a column of tiles, each rows × 16.
// Strides are in bytes. Each unrolled round prefetches ahead and moves it by step.
func strip(rows int) {
	function(fmt.Sprintf("strip%dAVX2", rows),
		"func(dst, start, a, b, ahead *float32, dstStride, startStride, aStride, bStride, depth, tiles, step int)")
	dst, start, a, ahead := load("dst"), load("start"), load("a"), load("ahead")
	aStride, bStride, step := load("aStride"), load("bStride"), load("step")

	repeat("tile", load("tiles"), func() {
		t := tile{upper: clone(a), lower: GP64(), b: load("b"), aStride: aStride, bStride: bStride}
		LEAQ(Mem{Base: a, Index: aStride, Scale: 2}, t.lower)
		ADDQ(aStride, t.lower)
		for range rows {
			t.sums = append(t.sums, [2]VecVirtual{vector(Mem{Base: start}), vector(Mem{Base: start, Disp: vectorBytes})})
			ADDQ(argument("startStride"), start)
		}

		count := load("depth")
		SHRQ(U8(2), count)
		JZ(LabelRef("rest"))
		repeat("unrolled", count, func() {
			PREFETCHT1(Mem{Base: ahead})
			ADDQ(step, ahead)
			t.advance(unroll)
		})
		Label("rest")
		count = load("depth")
		ANDQ(U8(unroll-1), count)
		JZ(LabelRef("store"))
		repeat("single", count, func() { t.advance(1) })

		Label("store")
		for _, sum := range t.sums {
			VMOVUPS(sum[0], Mem{Base: dst})
			VMOVUPS(sum[1], Mem{Base: dst, Disp: vectorBytes})
			ADDQ(argument("dstStride"), dst)
			ADDQ(aStride, a)
		}
	})
	leave()
}

// tile holds the registers of one tile. upper and lower point into rows 0 and 3 of a.
type tile struct {
	sums                              [][2]VecVirtual
	upper, lower, b, aStride, bStride Register
}

// advance adds the products of the next steps columns of a and rows of b.
func (t tile) advance(steps int) {
	for k := range steps {
		left, right := vector(Mem{Base: t.b}), vector(Mem{Base: t.b, Disp: vectorBytes})
		ADDQ(t.bStride, t.b)
		for row, sum := range t.sums {
			at := Mem{Base: t.upper, Disp: 4 * k}
			if row >= 3 {
				at.Base = t.lower
			}
			if row%3 > 0 {
				at = at.Idx(t.aStride, uint8(row%3))
			}
			factor := broadcast(at)
			VFMADD231PS(left, factor, sum[0])
			VFMADD231PS(right, factor, sum[1])
		}
	}
	ADDQ(U8(4*steps), t.upper)
	ADDQ(U8(4*steps), t.lower)
}

// transpose emits the copy of eight rows of src, in blocks of 8 × 8, to eight columns of dst.
func transpose() {
	function("transposeAVX2", "func(dst, src *float32, dstStride, srcStride, blocks int)")
	dst, src, dstStride, srcStride := load("dst"), load("src"), load("dstStride"), load("srcStride")
	repeat("block", load("blocks"), func() {
		var v [lanes]VecVirtual
		row := clone(src)
		for i := range v {
			v[i] = vector(Mem{Base: row})
			ADDQ(srcStride, row)
		}
		// Each round swaps the corners of squares twice the size of the last.
		v = exchange(v, 1, func(x, y, low, high VecVirtual) {
			VMOVSLDUP(y, low)
			VBLENDPS(U8(0xaa), low, x, low)
			VMOVSHDUP(x, high)
			VBLENDPS(U8(0xaa), y, high, high)
		})
		v = exchange(v, 2, func(x, y, low, high VecVirtual) {
			VUNPCKLPD(y, x, low)
			VUNPCKHPD(y, x, high)
		})
		v = exchange(v, 4, func(x, y, low, high VecVirtual) {
			VPERM2F128(U8(0x20), y, x, low)
			VPERM2F128(U8(0x31), y, x, high)
		})
		for i := range v {
			VMOVUPS(v[i], Mem{Base: dst})
			ADDQ(dstStride, dst)
		}
		ADDQ(U8(vectorBytes), src)
	})
	leave()
}

func exchange(in [lanes]VecVirtual, distance int, mix func(x, y, low, high VecVirtual)) (out [lanes]VecVirtual) {
	for i := range in {
		if i&distance == 0 {
			out[i], out[i+distance] = YMM(), YMM()
			mix(in[i], in[i+distance], out[i], out[i+distance])
		}
	}
	return out
}
