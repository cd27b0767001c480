package main

import (
	"fmt"
	"strings"
)

// Instructions have the names and the order of Arm's manual: the destination
// comes first. Those that Go's assembler lacks are written as words, each beside
// the text that a disassembler gives for it.
var (
	fadd  = ternary(0x4e20d400, "fadd v%d.4s, v%d.4s, v%d.4s")
	faddp = ternary(0x6e20d400, "faddp v%d.4s, v%d.4s, v%d.4s")
	fsub  = ternary(0x4ea0d400, "fsub v%d.4s, v%d.4s, v%d.4s")
	fmul  = ternary(0x6e20dc00, "fmul v%d.4s, v%d.4s, v%d.4s")
	fdiv  = ternary(0x6e20fc00, "fdiv v%d.4s, v%d.4s, v%d.4s")
	// The least or greatest of anything and NaN is NaN.
	fmin  = ternary(0x4ea0f400, "fmin v%d.4s, v%d.4s, v%d.4s")
	fminp = ternary(0x6ea0f400, "fminp v%d.4s, v%d.4s, v%d.4s")
	fmax  = ternary(0x4e20f400, "fmax v%d.4s, v%d.4s, v%d.4s")
	fmaxp = ternary(0x6e20f400, "fmaxp v%d.4s, v%d.4s, v%d.4s")

	fabs   = binary(0x4ea0f800, "fabs v%d.4s, v%d.4s")
	fsqrt  = binary(0x6ea1f800, "fsqrt v%d.4s, v%d.4s")
	scvtf  = binary(0x4e21d800, "scvtf v%d.4s, v%d.4s")
	fcvtns = binary(0x4e21a800, "fcvtns v%d.4s, v%d.4s")

	smull  = ternary(0x0e20c000, "smull v%d.8h, v%d.8b, v%d.8b")
	smull2 = ternary(0x4e20c000, "smull2 v%d.8h, v%d.16b, v%d.16b")
	smlal  = ternary(0x0e208000, "smlal v%d.8h, v%d.8b, v%d.8b")
	smlal2 = ternary(0x4e208000, "smlal2 v%d.8h, v%d.16b, v%d.16b")
	sadalp = binary(0x4e606800, "sadalp v%d.4s, v%d.8h")

	fmlaLane = byLane(0x4f801000, "fmla v%d.4s, v%d.4s, v%d.s[%d]")
	sdotLane = byLane(0x4f80e000, "sdot v%d.4s, v%d.16b, v%d.4b[%d]")

	fmla = native("VFMLA", "S4")
	fmls = native("VFMLS", "S4")
	iadd = native("VADD", "S4")
	isub = native("VSUB", "S4")
	eor  = native("VEOR", "B16")
)

type instruction func(d, n, m vector)

func word(code uint32, d, n, m vector, text string) {
	emit("WORD $0x%08x // %s", code|uint32(m)<<16|uint32(n)<<5|uint32(d), text)
}

func binary(code uint32, text string) func(d, n vector) {
	return func(d, n vector) { word(code, d, n, 0, fmt.Sprintf(text, d, n)) }
}

func ternary(code uint32, text string) instruction {
	return func(d, n, m vector) { word(code, d, n, m, fmt.Sprintf(text, d, n, m)) }
}

// byLane is for instructions that use one 32-bit lane of m throughout.
func byLane(code uint32, text string) func(d, n, m vector, lane int) {
	return func(d, n, m vector, lane int) {
		word(code|uint32(lane&1)<<21|uint32(lane>>1)<<11, d, n, m, fmt.Sprintf(text, d, n, m, lane))
	}
}

func native(mnemonic, shape string) instruction {
	return func(d, n, m vector) { emit("%s %s.%s, %s.%[3]s, %[5]s.%[3]s", mnemonic, m, shape, n, d) }
}

// spread copies the first lane of v to the others.
func spread(v vector) { emit("VDUP %s.S[0], %[1]s.S4", v) }

func mov(d, n vector) { emit("VMOV %s.B16, %s.B16", n, d) }

func zeros(n int) []vector {
	vectors := newVectors(n)
	for _, v := range vectors {
		emit("VMOVI $0, %s.B16", v)
	}
	return vectors
}

// address is one of at, consuming and striding. The last two move the pointer
// afterwards: past what was read or written, or by a stride in bytes.
type address func(bytes int) (suffix, operand string)

func at(pointer general) address {
	return func(int) (string, string) { return "", fmt.Sprintf("(%s)", pointer) }
}

func consuming(pointer general) address {
	return func(bytes int) (string, string) { return ".P", fmt.Sprintf("%d(%s)", bytes, pointer) }
}

func striding(pointer, stride general) address {
	return func(int) (string, string) { return ".P", fmt.Sprintf("(%s)(%s)", pointer, stride) }
}

func load(from address, n int) []vector {
	vectors := newVectors(n)
	suffix, operand := from(n * vectorBytes)
	emit("VLD1%s %s, %s", suffix, operand, list(vectors, "S4"))
	return vectors
}

func store(to address, vectors ...vector) {
	suffix, operand := to(len(vectors) * vectorBytes)
	emit("VST1%s %s, %s", suffix, list(vectors, "S4"), operand)
}

func list(vectors []vector, shape string) string {
	names := make([]string, len(vectors))
	for i, v := range vectors {
		names[i] = fmt.Sprintf("%s.%s", v, shape)
	}
	return "[" + strings.Join(names, ", ") + "]"
}
