package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// polynomial evaluates at x, given the coefficients from the highest power down.
func polynomial(x VecVirtual, coefficients ...float32) VecVirtual {
	sum := held(constant(coefficients[0]))
	for _, c := range coefficients[1:] {
		VFMADD213PS(constant(c), x, sum)
	}
	return sum
}

// exp returns e^x for x ≤ 0, as 2^n × e^r with a small r, and overwrites x.
// The floor on x keeps later products clear of denormals, which are slow.
func exp(x VecVirtual) VecVirtual {
	// Adding this rounds to a whole number, and leaves it in the lowest bits.
	const rounder = 3 << 22
	VMAXPS(x, held(constant(-60)), x) // In this order, a NaN stays one.
	shifted, n := held(constant(rounder)), fresh()
	VFMADD231PS(constant(math.Log2E), x, shifted)
	VSUBPS(constant(rounder), shifted, n)
	VFNMADD231PS(constant(math.Ln2), n, x)
	power := polynomial(x, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 1.0/2, 1, 1)
	VPSLLD(U8(23), shifted, shifted)
	VPADDD(constant(1), shifted, shifted)
	VMULPS(shifted, power, power)
	return power
}
