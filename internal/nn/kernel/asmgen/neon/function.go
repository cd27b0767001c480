package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"log"
	"math"
	"slices"
	"strings"
)

const (
	lanes       = 4
	floatBytes  = 4
	vectorBytes = lanes * floatBytes
	// Those above belong to the linker, the platform or the runtime.
	generalRegisters = 16
	vectorRegisters  = 32
)

// general and vector are registers.
type (
	general int
	vector  int
)

func (r general) String() string { return fmt.Sprintf("R%d", int(r)) }
func (v vector) String() string  { return fmt.Sprintf("V%d", int(v)) }

// scalar names v as floating-point instructions do.
func (v vector) scalar() string { return fmt.Sprintf("F%d", int(v)) }

// current is the function being written. Its variables take vector registers
// from the bottom, and its constants from the top.
var current struct {
	body                     *strings.Builder
	arguments                map[string]int
	constants                []uint32
	generals, vectors, taken int
}

// function emits a leaf, and its declaration.
func function(name, signature string, body func()) {
	var size int
	current.arguments, size = layOut(signature)
	current.body, current.constants = new(strings.Builder), nil
	current.generals, current.vectors, current.taken = 0, 0, 0
	body()
	if current.taken+len(current.constants) > vectorRegisters {
		log.Fatalf("%s needs too many vector registers", name)
	}
	fmt.Fprintf(&stubs, "\n//go:noescape\nfunc %s%s\n", name, signature)
	fmt.Fprintf(&assembly, "\n// func %s%s\nTEXT ·%[1]s(SB), NOSPLIT, $0-%[3]d\n", name, signature, size)
	for i, pattern := range current.constants {
		fmt.Fprintf(&assembly, "\tMOVD $0x%08x, R0\n\tVDUP R0, %s.S4\n", pattern, vector(vectorRegisters-1-i))
	}
	fmt.Fprintf(&assembly, "%s\tRET\n", current.body)
}

// widths has the types that are not as wide as a pointer.
var widths = map[string]int{"float32": 4, "[16]int32": 64}

// layOut returns where a signature's parameters and results lie, and their size.
func layOut(signature string) (offsets map[string]int, size int) {
	parsed, err := parser.ParseExpr("func" + signature)
	if err != nil {
		log.Fatal(err)
	}
	align := func(to int) { size = (size + to - 1) / to * to }
	offsets = map[string]int{}
	for _, fields := range []*ast.FieldList{parsed.(*ast.FuncType).Params, parsed.(*ast.FuncType).Results} {
		if fields == nil {
			continue
		}
		align(8)
		for _, field := range fields.List {
			width := cmp.Or(widths[types.ExprString(field.Type)], 8)
			for _, name := range field.Names {
				align(min(width, 8))
				offsets[name.Name] = size
				size += width
			}
		}
	}
	return offsets, size
}

// emit writes a line of Go assembly, in which the destination comes last.
func emit(format string, operands ...any) {
	fmt.Fprintf(current.body, "\t"+format+"\n", operands...)
}

func label(name string) { fmt.Fprintf(current.body, "\n%s:\n", name) }

// repeat emits a loop that runs count times, perhaps none, and uses count up.
func repeat(name string, count general, body func()) {
	emit("CBZ %s, %sDone", count, name)
	label(name)
	scope(body)
	emit("SUB $1, %s", count)
	emit("CBNZ %s, %s", count, name)
	label(name + "Done")
}

// scope frees the registers that body takes.
func scope(body func()) {
	generals, vectors := current.generals, current.vectors
	body()
	current.generals, current.vectors = generals, vectors
}

func newGeneral() general {
	if current.generals == generalRegisters {
		log.Fatal("too many general registers")
	}
	current.generals++
	return general(current.generals - 1)
}

func newVector() vector {
	current.vectors++
	current.taken = max(current.taken, current.vectors)
	return vector(current.vectors - 1)
}

// newVectors returns consecutive registers, as loads and stores of several need.
func newVectors(n int) []vector {
	vectors := make([]vector, n)
	for i := range vectors {
		vectors[i] = newVector()
	}
	return vectors
}

// bits returns a register, not to be written, with the pattern in every lane.
func bits(pattern uint32) vector {
	if !slices.Contains(current.constants, pattern) {
		current.constants = append(current.constants, pattern)
	}
	return vector(vectorRegisters - 1 - slices.Index(current.constants, pattern))
}

func constant(value float32) vector { return bits(math.Float32bits(value)) }

func argument(name string) string {
	offset, ok := current.arguments[name]
	if !ok {
		log.Fatalf("no parameter %s", name)
	}
	return fmt.Sprintf("%s+%d(FP)", name, offset)
}

func parameter(name string) general {
	r := newGeneral()
	emit("MOVD %s, %s", argument(name), r)
	return r
}

func pointerTo(name string) general {
	r := newGeneral()
	emit("MOVD $%s, %s", argument(name), r)
	return r
}

// floatParameter returns a register with the parameter in every lane.
func floatParameter(name string) vector {
	v := newVector()
	emit("FMOVS %s, %s", argument(name), v.scalar())
	spread(v)
	return v
}

// quotient returns a parameter divided by a power of two.
func quotient(name string, by int) general {
	r := parameter(name)
	emit("LSR $%d, %s", log2(by), r)
	return r
}

func log2(n int) int { return math.Ilogb(float64(n)) }
