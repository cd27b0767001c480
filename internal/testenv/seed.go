package testenv

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
)

const mutants = 400

// Seed adds an input to a fuzz target. In a plain run it also adds mutants of it,
// the same each time: Go's fuzzer takes no seed, and needs a build of its own.
func Seed(f *testing.F, input ...any) {
	f.Add(input...)
	if flag.Lookup("test.fuzz").Value.String() != "" {
		return
	}
	for n := range mutants {
		random, mutant := rand.New(rand.NewPCG(1, uint64(n))), slices.Clone(input)
		for range 1 + n%8 {
			at := random.IntN(len(mutant))
			switch value := mutant[at].(type) {
			case string:
				mutant[at] = string(mutate(random, []byte(value)))
			case []byte:
				mutant[at] = mutate(random, value)
			case uint8:
				mutant[at] = uint8(random.Uint32())
			}
		}
		f.Add(mutant...)
	}
}

// mutate returns a copy in which one stretch is dropped, repeated, or replaced by another or by any byte.
func mutate(random *rand.Rand, data []byte) []byte {
	stretch := func() (from, to int) {
		from = random.IntN(len(data) + 1)
		return from, min(len(data), from+random.IntN(1<<random.IntN(6)+1))
	}
	from, to := stretch()
	otherFrom, otherTo := stretch()
	choices := [][]byte{nil, slices.Repeat(data[from:to], 2+random.IntN(8)), data[otherFrom:otherTo], {byte(random.Uint32())}}
	return slices.Concat(data[:from], choices[random.IntN(len(choices))], data[to:])
}
