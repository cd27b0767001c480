// Command asmgen writes the AVX2 kernels. It is a module of its own so that the
// product does not depend on avo. Run it with go generate in the folder above.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	lanes       = 8
	vectorBytes = 32
)

func main() {
	ConstraintExpr("!purego")
	for rows := 1; rows <= tileRows; rows++ {
		strip(rows)
	}
	for rows := 1; rows <= byteTileRows; rows++ {
		byteStrip(rows)
	}
	bounds()
	encode()
	transpose()
	add()
	gelu()
	softmax()
	layerNorm()
	Generate()
}

func function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

// leave avoids the penalty that Go's SSE code would pay for dirty upper lanes.
func leave() {
	VZEROUPPER()
	RET()
}

func load(name string) Register { return Load(Param(name), GP64()) }

// argument addresses a parameter in place, which saves a register.
func argument(name string) Mem {
	basic, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

func clone(r Register) Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

func vector(from Op) VecVirtual {
	v := YMM()
	VMOVUPS(from, v)
	return v
}

func broadcast(from Op) VecVirtual {
	v := YMM()
	VBROADCASTSS(from, v)
	return v
}

func zero() VecVirtual {
	v := YMM()
	VXORPS(v, v, v)
	return v
}

var constants = map[uint32]Mem{}

// bits returns a read-only vector with the pattern in every lane.
func bits(pattern uint32) Mem {
	if _, ok := constants[pattern]; !ok {
		constants[pattern] = GLOBL(fmt.Sprintf("lanes%08x", pattern), RODATA|NOPTR)
		for offset := 0; offset < vectorBytes; offset += 8 {
			DATA(offset, U64(uint64(pattern)<<32|uint64(pattern)))
		}
	}
	return constants[pattern]
}

func constant(value float32) Mem { return bits(math.Float32bits(value)) }

// repeat emits a loop that runs count times, at least once, and uses count up.
func repeat(label string, count Register, body func()) {
	Label(label)
	body()
	DECQ(count)
	JNZ(LabelRef(label))
}
