package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	// columns is the width of a tile. A step reads that many times four bytes of b.
	columns   = 16
	stepBytes = 4 * columns
	// An address can add a stride once or twice, so one pointer reaches three rows.
	rowsPerPointer = 3
)

// across returns one vector for each part of a tile's row, given its offset in bytes.
func across(part func(offset int) VecVirtual) (row []VecVirtual) {
	for offset := 0; offset < stepBytes; offset += 4 * target.lanes {
		row = append(row, part(offset))
	}
	return row
}

func loadRow(from Register, disp int) []VecVirtual {
	return across(func(offset int) VecVirtual { return vector(Mem{Base: from, Disp: disp + offset}) })
}

// cursor moves along the rows of a, four bytes a step: one float or one group of codes.
type cursor struct {
	pointers []Register
	stride   Register
}

func newCursor(a, stride Register, rows int) cursor {
	c := cursor{[]Register{clone(a)}, stride}
	for row := rowsPerPointer; row < rows; row += rowsPerPointer {
		next := GP64()
		LEAQ(Mem{Base: a, Index: stride, Scale: rowsPerPointer - 1}, next)
		ADDQ(stride, next)
		c.pointers, a = append(c.pointers, next), next
	}
	return c
}

func (c cursor) at(row, step int) Mem {
	at := Mem{Base: c.pointers[row/rowsPerPointer], Disp: 4 * step}
	if row%rowsPerPointer > 0 {
		at = at.Idx(c.stride, uint8(row%rowsPerPointer))
	}
	return at
}

func (c cursor) advance(steps int) {
	for _, pointer := range c.pointers {
		ADDQ(U8(4*steps), pointer)
	}
}

// walk emits the loops that cover the parameter steps, in rounds of unroll, a
// power of two, and then singly. Each round prefetches ahead and moves it by pace.
func walk(unroll int, ahead Register, pace Op, advance func(steps int)) {
	round := func() {
		PREFETCHT1(Mem{Base: ahead})
		ADDQ(pace, ahead)
		advance(unroll)
	}
	count := load("steps")
	if unroll == 1 {
		repeat("single", count, round)
		return
	}
	SHRQ(U8(math.Ilogb(float64(unroll))), count)
	JZ(LabelRef("rest"))
	repeat("unrolled", count, round)
	Label("rest")
	count = load("steps")
	ANDQ(U8(unroll-1), count)
	JZ(LabelRef("store"))
	repeat("single", count, func() { advance(1) })
	Label("store")
}
