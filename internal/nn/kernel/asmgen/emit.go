package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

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

// fresh returns a new register of the target's width.
func fresh() VecVirtual {
	if target.wide() {
		return ZMM()
	}
	return YMM()
}

func vector(from Op) VecVirtual {
	v := fresh()
	VMOVUPS(from, v)
	return v
}

func broadcast(from Op) VecVirtual {
	v := fresh()
	VBROADCASTSS(from, v)
	return v
}

func zero() VecVirtual {
	v := fresh()
	VXORPS(v, v, v)
	return v
}

var constants = map[uint32]Mem{}

// bits returns a read-only vector with the pattern in every lane. A wide one is
// broadcast, because the linker would let 64 bytes straddle two cache lines.
func bits(pattern uint32) Op {
	if _, ok := constants[pattern]; !ok {
		constants[pattern] = GLOBL(fmt.Sprintf("lanes%08x", pattern), RODATA|NOPTR)
		for offset := 0; offset < 32; offset += 8 {
			DATA(offset, U64(uint64(pattern)<<32|uint64(pattern)))
		}
	}
	if target.wide() {
		return broadcast(constants[pattern])
	}
	return constants[pattern]
}

func constant(value float32) Op { return bits(math.Float32bits(value)) }

// held returns a constant in a register of its own, which a wide one has already.
func held(constant Op) VecVirtual {
	if v, ok := constant.(VecVirtual); ok {
		return v
	}
	return vector(constant)
}

// repeat emits a loop that runs count times, at least once, and uses count up.
func repeat(label string, count Register, body func()) {
	Label(label)
	body()
	DECQ(count)
	JNZ(LabelRef(label))
}
