package kernel

import "math"

// group is how many bytes of depth a product of bytes takes in one step.
const group = 4

// span says what a row's codes stand for: low + step × code.
type span struct{ low, step float32 }

// Bytes is the left-hand side of a product, rounded to eight bits. Every row of
// every block of blockDepth columns has a span of its own, so that one large
// number coarsens few others. The zero value is ready for Quantize.
type Bytes struct {
	codes       []uint8
	spans       []span
	rows, depth int
}

// byteBlock is some rows of one block, each depth long, with no gaps.
type byteBlock struct {
	codes []uint8
	spans []span
	// depth is a positive multiple of group.
	depth int
}

// Quantize sets q to m, rounded. It reuses q's memory.
func (q *Bytes) Quantize(m Matrix) {
	q.rows, q.depth = m.Rows, grouped(m.Cols)
	q.codes, q.spans = resized(q.codes, q.rows*q.depth), resized(q.spans, q.rows*blocks(q.depth))
	for k := 0; k < m.Cols; k += blockDepth {
		block, used := q.block(k), min(blockDepth, m.Cols-k)
		for i := range q.rows {
			block.spans[i] = active.quantize(block.codes[i*block.depth:][:used], m.Row(i)[k:k+used])
		}
	}
}

// Rows returns the height of a product with q.
func (q *Bytes) Rows() int { return q.rows }

func (q *Bytes) block(k int) byteBlock {
	depth := min(blockDepth, q.depth-k)
	return byteBlock{q.codes[k*q.rows:][:q.rows*depth], q.spans[k/blockDepth*q.rows:][:q.rows], depth}
}

// PackedBytes is the right-hand side of a product, rounded to eight bits and
// laid out like Packed.
type PackedBytes struct {
	codes       []int8
	factors     []columnFactors
	depth, cols int
}

// columnFactors has, for each column of a panel, the worth of one unit of its
// codes, and the worth of all of them.
type columnFactors struct{ step, sum [Width]float32 }

// bytePanel holds, for each group of depth in turn, that group of each of Width
// columns. The first two codes of a group, and the last two, add up to no more
// than 128 either way: AVX2 sums those pairs of products in 16 bits.
type bytePanel struct {
	codes   []int8
	factors *columnFactors
}

// Pack sets p to the transpose of m, rounded, and padded with columns of zeros
// to a multiple of Width.
func (p *PackedBytes) Pack(m Matrix) {
	p.depth, p.cols = grouped(m.Cols), Padded(m.Rows)
	p.codes, p.factors = make([]int8, p.depth*p.cols), make([]columnFactors, blocks(p.depth)*p.cols/Width)
	var column [blockDepth]float32
	for k := 0; k < m.Cols; k += blockDepth {
		for col := range m.Rows {
			panel, _ := p.panel(k, col-col%Width)
			used := copy(column[:], m.Row(col)[k:])
			clear(column[used:])
			panel.setColumn(col%Width, column[:grouped(used)])
		}
	}
}

func (p bytePanel) setColumn(col int, x []float32) {
	// Sizes are compared as bits, which needs no branch and ranks NaN highest.
	size := func(v float32) uint32 { return math.Float32bits(v) &^ (1 << 31) }
	var largest uint32
	for k := 0; k < len(x); k += 2 {
		largest = max(largest, size(x[k]), size(x[k+1]), size(x[k]+x[k+1]))
	}
	step := math.Float32frombits(largest) / math.MaxInt8
	inverse, sum := 1/max(step, leastStep), 0
	code := func(v float32) int8 { return int8(round(v * inverse)) }
	for k := 0; k < len(x); k += group {
		v := (*[group]float32)(x[k:])
		c0, c1, c2, c3 := code(v[0]), code(v[1]), code(v[2]), code(v[3])
		*(*[group]int8)(p.codes[k*Width+col*group:]) = [group]int8{c0, c1, c2, c3}
		sum += int(c0) + int(c1) + int(c2) + int(c3)
	}
	p.factors.step[col], p.factors.sum[col] = step, step*float32(sum)
}

// Cols returns the width of a product with p.
func (p *PackedBytes) Cols() int { return p.cols }

// panel returns the panel that begins at (k, col), and all the codes that follow it.
func (p *PackedBytes) panel(k, col int) (panel bytePanel, rest []int8) {
	depth := min(blockDepth, p.depth-k)
	codes := p.codes[k*p.cols+col*depth:]
	return bytePanel{codes[:depth*Width], &p.factors[(k/blockDepth*p.cols+col)/Width]}, codes[depth*Width:]
}

// MulAddBytes sets dst to start + a × b. start may be dst itself.
func MulAddBytes(dst, start Matrix, a *Bytes, b *PackedBytes) {
	agree(a.depth == b.depth && dst.Cols == b.cols && dst.Rows == a.rows)
	for k := 0; k < b.depth; k += blockDepth {
		block := a.block(k)
		for col := 0; col < b.cols; col += Width {
			panel, ahead := b.panel(k, col)
			active.byteStrip(dst.Columns(col, Width), start.Columns(col, Width), block, panel, ahead)
		}
		start = dst
	}
}

// leastStep keeps numbers that are all equal from dividing by zero.
const leastStep = 1e-30

// round returns the whole number nearest to a small v, in its lowest bits.
func round(v float32) uint32 {
	const rounder = 3 << 22
	return math.Float32bits(float32(v) + rounder) // The conversion forbids a fused multiply.
}

func grouped(n int) int { return (n + group - 1) / group * group }

func blocks(depth int) int { return (depth + blockDepth - 1) / blockDepth }

func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
