package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// sweep emits a loop over the parameter n, a positive multiple of the lanes. The
// body is given a function that addresses the current vector of an array.
func sweep(label string, body func(at func(Register) Mem)) {
	i := GP64()
	XORQ(i, i)
	Label(label)
	body(func(array Register) Mem { return Mem{Base: array, Index: i, Scale: 4} })
	ADDQ(U8(target.lanes), i)
	CMPQ(i, argument("n"))
	JLT(LabelRef(label))
}

// reduce leaves in every lane of v the combination of all its lanes.
func reduce(v VecVirtual, combine func(...Op)) {
	other := fresh()
	swaps := []U8{0x4e, 0xb1} // Of four things: the pairs, then within the pairs.
	if target.wide() {
		for _, order := range swaps {
			VSHUFF32X4(order, v, v, other)
			combine(other, v, v)
		}
	} else {
		VPERM2F128(U8(1), v, v, other)
		combine(other, v, v)
	}
	for _, order := range swaps {
		VPERMILPS(order, v, other)
		combine(other, v, v)
	}
}

func add() {
	function("addAVX2", "func(x, y *float32, n int)")
	x, y := load("x"), load("y")
	sweep("add", func(at func(Register) Mem) {
		v := vector(at(x))
		VADDPS(at(y), v, v)
		VMOVUPS(v, at(x))
	})
	leave()
}

// gelu emits max(x, 0) − |x| × erfc(|x|/√2) / 2, with erfc from formula 7.1.26
// of Abramowitz and Stegun, whose error is under 1.5e-7.
func gelu() {
	function("gelu"+target.suffix, "func(x *float32, n int)")
	x, floor, one := load("x"), zero(), held(constant(1))
	sweep("gelu", func(at func(Register) Mem) {
		v, size, square := vector(at(x)), fresh(), fresh()
		VANDPS(bits(math.MaxInt32), v, size)
		t := polynomial(size, 0.3275911/math.Sqrt2, 1)
		VDIVPS(t, one, t)
		VMULPS(v, v, square)
		VMULPS(constant(-0.5), square, square)
		bell := exp(square)
		tail := polynomial(t, 1.061405429/2, -1.453152027/2, 1.421413741/2, -0.284496736/2, 0.254829592/2)
		VMULPS(t, size, size)
		VMULPS(size, tail, tail)
		VMAXPS(floor, v, v)
		VFNMADD231PS(bell, tail, v)
		VMOVUPS(v, at(x))
	})
	leave()
}

func softmax() {
	function("softmax"+target.suffix, "func(x *float32, n int, scale float32)")
	x, scale := load("x"), broadcast(argument("scale"))
	peak, sum := vector(Mem{Base: x}), zero()
	sweep("peak", func(at func(Register) Mem) { VMAXPS(at(x), peak, peak) })
	reduce(peak, VMAXPS)
	sweep("exp", func(at func(Register) Mem) {
		v := vector(at(x))
		VSUBPS(peak, v, v)
		VMULPS(scale, v, v)
		v = exp(v)
		VADDPS(v, sum, sum)
		VMOVUPS(v, at(x))
	})
	reduce(sum, VADDPS)
	VDIVPS(sum, held(constant(1)), sum)
	sweep("divide", func(at func(Register) Mem) {
		v := fresh()
		VMULPS(at(x), sum, v)
		VMOVUPS(v, at(x))
	})
	leave()
}

func layerNorm() {
	function("layerNormAVX2", "func(x, gain, bias *float32, n int, epsilon float32)")
	x, gain, bias := load("x"), load("gain"), load("bias")
	count := fresh()
	VMOVQ(load("n"), count.AsX())
	VPBROADCASTD(count.AsX(), count)
	VCVTDQ2PS(count, count)
	average := func(sum VecVirtual) {
		reduce(sum, VADDPS)
		VDIVPS(count, sum, sum)
	}
	mean, spread := zero(), zero()
	sweep("mean", func(at func(Register) Mem) { VADDPS(at(x), mean, mean) })
	average(mean)
	sweep("variance", func(at func(Register) Mem) {
		v := fresh()
		VSUBPS(at(x), mean, v)
		VFMADD231PS(v, v, spread)
	})
	average(spread)
	VADDPS(broadcast(argument("epsilon")), spread, spread)
	VSQRTPS(spread, spread)
	VDIVPS(spread, held(constant(1)), spread)
	sweep("scale", func(at func(Register) Mem) {
		v := vector(at(x))
		VSUBPS(mean, v, v)
		VMULPS(spread, v, v)
		VMULPS(at(gain), v, v)
		VADDPS(at(bias), v, v)
		VMOVUPS(v, at(x))
	})
	leave()
}
