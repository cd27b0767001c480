package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const side = 8

// transpose emits the copy of eight rows of src, in blocks of 8 × 8, to eight columns of dst.
func transpose() {
	function("transposeAVX2", "func(dst, src *float32, dstStride, srcStride, blocks int)")
	dst, src, dstStride, srcStride := load("dst"), load("src"), load("dstStride"), load("srcStride")
	repeat("block", load("blocks"), func() {
		var v [side]VecVirtual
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
		ADDQ(U8(4*side), src)
	})
	leave()
}

func exchange(in [side]VecVirtual, distance int, mix func(x, y, low, high VecVirtual)) (out [side]VecVirtual) {
	for i := range in {
		if i&distance == 0 {
			out[i], out[i+distance] = YMM(), YMM()
			mix(in[i], in[i+distance], out[i], out[i+distance])
		}
	}
	return out
}
