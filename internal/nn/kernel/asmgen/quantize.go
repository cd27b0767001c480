package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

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
		ADDQ(U8(target.lanes), codes)
	})
	leave()
}
