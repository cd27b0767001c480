// Command asmgen writes the amd64 kernels, one instruction set a run. It is a
// module of its own so that the product does not depend on avo. Run it with go
// generate in the folder above.
package main

import (
	"flag"
	"log"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
)

// instructionSet is what all the functions of one file share.
type instructionSet struct {
	suffix string
	lanes  int
}

func (s instructionSet) wide() bool { return s.lanes == 16 }

// target is the set that this run writes.
var target instructionSet

// FMA and VPDPBUSD start twice a cycle and take four or five cycles, so a tile
// needs ten sums to keep them busy. Theirs have twelve.
var sets = map[string]func(){"avx2": avx2, "avxvnni": avxVNNI, "avx512": avx512}

func main() {
	name := flag.String("set", "", "avx2, avxvnni or avx512")
	flag.Parse()
	emit, ok := sets[*name]
	if !ok {
		log.Fatalf("unknown set %q", *name)
	}
	ConstraintExpr("!purego")
	emit()
	Generate()
}

func avx2() {
	target = instructionSet{"AVX2", 8}
	// Six rows of two vectors leave four of the sixteen registers for operands.
	strips(6)
	byteKernel{tallest: 4, unroll: 1, prepare: inPairs}.strips()
	bounds()
	encode()
	transpose()
	add()
	gelu()
	softmax()
	layerNorm()
}

func avxVNNI() {
	target = instructionSet{"AVX", 8}
	byteKernel{suffix: "VNNI", tallest: 6, unroll: 2, prepare: withVNNI}.strips()
	pass.Compile = pass.Concat(pass.Compile, pass.FunctionPass(spellOutVEX))
}

func avx512() {
	target = instructionSet{"AVX512", 16}
	// A row is one vector, so twelve multiplies take thirteen loads. More rows would
	// save little, and rows a large power of two apart would crowd one set of the cache.
	strips(12)
	byteKernel{suffix: "VNNI", tallest: 12, unroll: 4, prepare: withVNNI}.strips()
	// Three instructions a product leave time for the loop's own, without unrolling.
	byteKernel{tallest: 8, unroll: 1, prepare: inPairs}.strips()
	gelu()
	softmax()
}
