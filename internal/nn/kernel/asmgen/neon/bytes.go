package main

import "fmt"

const (
	// group is how many bytes of depth fill a lane.
	group = 4
	// NEON multiplies bytes of one signedness. Flipping these bits makes each
	// code of a signed, and less by 128.
	topBits = 0x80808080
)

// byteProduct is a way to multiply signed bytes. step consumes a group of the
// panel at b, and adds to each row of sums its product with a lane of that row of left.
type byteProduct struct {
	suffix string
	step   func(sums [][]vector, left []vector, lane int, b general)
}

func dotProduct(sums [][]vector, left []vector, lane int, b general) {
	right := load(consuming(b), rowVectors)
	for row, sum := range sums {
		for i := range sum {
			sdotLane(sum[i], right[i], left[row], lane)
		}
	}
}

// widening adds products two at a time in 16 bits. They fit, as no weight is −128.
func widening(sums [][]vector, left []vector, lane int, b general) {
	// Of eight columns, the first two codes of each; then the last two.
	halves := [2][]vector{newVectors(2), newVectors(2)}
	for _, half := range halves {
		emit("VLD2.P %d(%s), %s", 2*vectorBytes, b, list(half, "H8"))
	}
	first, last, products := newVector(), newVector(), newVectors(rowVectors)
	for row, sum := range sums {
		emit("VDUP %s.H[%d], %s.H8", left[row], 2*lane, first)
		emit("VDUP %s.H[%d], %s.H8", left[row], 2*lane+1, last)
		for i, half := range halves {
			smull(products[2*i], half[0], first)
			smull2(products[2*i+1], half[0], first)
		}
		for i, half := range halves {
			smlal(products[2*i], half[1], last)
			smlal2(products[2*i+1], half[1], last)
		}
		for i := range sum {
			sadalp(sum[i], products[i])
		}
	}
}

// offsets emits, for each column of b, what flipping topBits takes from a sum.
func offsets(with byteProduct) {
	function("offsets"+with.suffix, "(b *int8, depth int) (offsets [16]int32)", func() {
		b, sum := parameter("b"), zeros(rowVectors)
		repeat("group", quotient("depth", group), func() { with.step([][]vector{sum}, []vector{bits(topBits)}, 0, b) })
		for _, v := range sum {
			isub(v, bits(0), v)
		}
		store(at(pointerTo("offsets")), sum...)
	})
}

// byteStrip emits dst = start + a × b for one tile, rows × 16. Strides are in bytes.
func byteStrip(rows int, with byteProduct) {
	signature := "(dst, start *float32, a *uint8, spans *float32, b *int8, factors *float32, dstStride, startStride, depth int, offsets [16]int32)"
	function(fmt.Sprintf("byteStrip%d%s", rows, with.suffix), signature, func() {
		sums := make([][]vector, rows)
		offsets, b := pointerTo("offsets"), parameter("b")
		for row := range sums {
			sums[row] = load(at(offsets), rowVectors)
		}
		walkDepth(rowStarts(rows, "depth"), group, func(left []vector, used int) {
			for _, v := range left {
				eor(v, v, bits(topBits))
			}
			for lane := range used {
				scope(func() { with.step(sums, left, lane, b) })
			}
		})
		scaleSums(sums)
	})
}

// scaleSums emits dst = start + what the sums of codes stand for.
func scaleSums(sums [][]vector) {
	const low, step = 0, 1 // The lanes of a span.
	dst, dstStride, start, startStride := parameter("dst"), parameter("dstStride"), parameter("start"), parameter("startStride")
	spans, factors := parameter("spans"), parameter("factors")
	columnSteps, columnSums := load(consuming(factors), rowVectors), load(at(factors), rowVectors)
	for _, sum := range sums {
		scope(func() {
			span, result := newVector(), load(striding(start, startStride), rowVectors)
			emit("FMOVD.P %d(%s), %s", 2*floatBytes, spans, span.scalar())
			for i, v := range sum {
				scvtf(v, v)
				fmul(v, v, columnSteps[i])
				fmlaLane(result[i], v, span, step)
				fmlaLane(result[i], columnSums[i], span, low)
			}
			store(striding(dst, dstStride), result...)
		})
	}
}

// bounds emits the least and the greatest of x, or NaN if x has one.
func bounds() {
	function("boundsNEON", "(x *float32, n int) (low, high float32)", func() {
		x := parameter("x")
		low, high := load(at(x), sweepVectors), load(at(x), sweepVectors)
		read("bounds", func(i int, v vector) {
			fmin(low[i], low[i], v)
			fmax(high[i], high[i], v)
		})
		emit("FMOVS %s, %s", reduce(low, fminp).scalar(), argument("low"))
		emit("FMOVS %s, %s", reduce(high, fmaxp).scalar(), argument("high"))
	})
}

// encode emits codes = round((x − low) × inverse).
func encode() {
	function("encodeNEON", "(codes *uint8, x *float32, n int, low, inverse float32)", func() {
		codes, low, inverse := parameter("codes"), floatParameter("low"), floatParameter("inverse")
		sweep("encode", func(x general) {
			pair := load(consuming(x), sweepVectors)
			for _, v := range pair {
				fsub(v, v, low)
				fmul(v, v, inverse)
				fcvtns(v, v)
			}
			native("VUZP1", "H8")(pair[0], pair[0], pair[1])
			native("VUZP1", "B16")(pair[0], pair[0], pair[0])
			emit("FMOVD.P %s, %d(%s)", pair[0].scalar(), sweepVectors*lanes, codes)
		})
	})
}
