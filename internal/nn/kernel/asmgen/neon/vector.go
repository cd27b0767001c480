package main

import "math"

// sweepVectors is how many vectors a sweep takes at once.
const sweepVectors = 2

// sweep emits a loop over the parameter x, whose length n is a multiple of eight.
// The body must move the pointer on.
func sweep(name string, body func(x general)) {
	scope(func() {
		x := parameter("x")
		repeat(name, quotient("n", sweepVectors*lanes), func() { body(x) })
	})
}

// read sweeps x. The body is given each vector, and its place among those taken at once.
func read(name string, body func(i int, v vector)) {
	sweep(name, func(x general) { each(load(consuming(x), sweepVectors), body) })
}

// update is read, but stores what the body leaves in the vector.
func update(name string, body func(i int, v vector)) {
	sweep(name, func(x general) {
		vectors := load(at(x), sweepVectors)
		each(vectors, body)
		store(consuming(x), vectors...)
	})
}

func each(vectors []vector, body func(i int, v vector)) {
	for i, v := range vectors {
		scope(func() { body(i, v) })
	}
}

// reduce returns the first of two vectors, with the combination of all their lanes in every lane.
func reduce(pair []vector, pairwise instruction) vector {
	v := pair[0]
	pairwise(v, v, pair[1])
	pairwise(v, v, v)
	pairwise(v, v, v)
	return v
}

// polynomial evaluates at x, given the coefficients from the highest power down.
func polynomial(x vector, coefficients ...float32) vector {
	sum, turns := constant(coefficients[0]), newVectors(min(2, len(coefficients)-1))
	for i, c := range coefficients[1:] {
		next := turns[i%2]
		mov(next, constant(c))
		fmla(next, sum, x)
		sum = next
	}
	return sum
}

// exp replaces x ≤ 0 with e^x, as 2^n × e^r with a small r. The floor on x keeps
// 2^n a normal number.
func exp(x vector) {
	// Adding this rounds to a whole number, and leaves it in the lowest bits.
	const rounder = 3 << 22
	scope(func() {
		shifted, n := newVector(), newVector()
		fmax(x, x, constant(-60))
		mov(shifted, constant(rounder))
		fmla(shifted, x, constant(math.Log2E))
		fsub(n, shifted, constant(rounder))
		fmls(x, n, constant(math.Ln2))
		power := polynomial(x, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 1.0/2, 1, 1)
		emit("VSHL $23, %s.S4, %[1]s.S4", shifted)
		iadd(shifted, shifted, constant(1))
		fmul(x, power, shifted)
	})
}

func add() {
	function("addNEON", "(x, y *float32, n int)", func() {
		y := parameter("y")
		update("add", func(_ int, v vector) { fadd(v, v, load(consuming(y), 1)[0]) })
	})
}

// gelu emits max(x, 0) − |x| × erfc(|x|/√2) / 2, with erfc from formula 7.1.26
// of Abramowitz and Stegun, whose error is under 1.5e-7.
func gelu() {
	function("geluNEON", "(x *float32, n int)", func() {
		update("gelu", func(_ int, v vector) {
			size, bell := newVector(), newVector()
			fabs(size, v)
			t := polynomial(size, 0.3275911/math.Sqrt2, 1)
			fdiv(t, constant(1), t)
			fmul(bell, v, v)
			fmul(bell, bell, constant(-0.5))
			exp(bell)
			tail := polynomial(t, 1.061405429/2, -1.453152027/2, 1.421413741/2, -0.284496736/2, 0.254829592/2)
			fmul(size, size, t)
			fmul(tail, tail, size)
			fmax(v, v, constant(0))
			fmls(v, tail, bell)
		})
	})
}

func softmax() {
	function("softmaxNEON", "(x *float32, n int, scale float32)", func() {
		scale, peaks, sums := floatParameter("scale"), load(at(parameter("x")), sweepVectors), zeros(sweepVectors)
		read("peak", func(i int, v vector) { fmax(peaks[i], peaks[i], v) })
		peak := reduce(peaks, fmaxp)
		update("exp", func(i int, v vector) {
			fsub(v, v, peak)
			fmul(v, v, scale)
			exp(v)
			fadd(sums[i], sums[i], v)
		})
		inverse := reduce(sums, faddp)
		fdiv(inverse, constant(1), inverse)
		update("divide", func(_ int, v vector) { fmul(v, v, inverse) })
	})
}

func layerNorm() {
	function("layerNormNEON", "(x, gain, bias *float32, n int, epsilon float32)", func() {
		count := newVector()
		emit("VDUP %s, %s.S4", parameter("n"), count)
		scvtf(count, count)
		average := func(name string, add func(sum, v vector)) vector {
			sums := zeros(sweepVectors)
			read(name, func(i int, v vector) { add(sums[i], v) })
			sum := reduce(sums, faddp)
			fdiv(sum, sum, count)
			return sum
		}
		mean := average("mean", func(sum, v vector) { fadd(sum, sum, v) })
		scale := average("variance", func(sum, v vector) {
			fsub(v, v, mean)
			fmla(sum, v, v)
		})
		fadd(scale, scale, floatParameter("epsilon"))
		fsqrt(scale, scale)
		fdiv(scale, constant(1), scale)
		gain, bias := parameter("gain"), parameter("bias")
		update("scale", func(_ int, v vector) {
			fsub(v, v, mean)
			fmul(v, v, scale)
			fmul(v, v, load(consuming(gain), 1)[0])
			fadd(v, v, load(consuming(bias), 1)[0])
		})
	})
}
