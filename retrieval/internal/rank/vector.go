package rank

import (
	"encoding/binary"
	"math"
)

// A vector's components are rounded to seven bits and shifted to be positive.
// Four products of such numbers sum to less than 1<<16, so one 64-bit
// multiplication does four at once, on any processor.
const (
	levels = 63
	zero   = 64
	lanes  = 0x00ff00ff00ff00ff
	// block is the number of components that dot takes at a time.
	block = 32
)

// quantize returns the codes of v, padded to whole blocks, and the size of one step.
func quantize(v []float32) (codes []byte, scale float32) {
	var largest float64
	for _, x := range v {
		largest = max(largest, math.Abs(float64(x)))
	}
	codes = make([]byte, (len(v)+block-1)/block*block)
	for i := range codes {
		codes[i] = zero
		if i < len(v) && largest > 0 {
			codes[i] = byte(zero + math.Round(float64(v[i])/largest*levels))
		}
	}
	return codes, float32(largest / levels)
}

func sum(codes []byte) int32 {
	var total int32
	for _, code := range codes {
		total += int32(code)
	}
	return total
}

// probe is a query's vector, laid out for dot.
type probe struct {
	codes []byte
	// words hold the even and then the odd codes of each eight, in reverse order.
	words []uint64
	scale float32
	// offset undoes the part of the shift that does not depend on the passage.
	offset int32
}

func newProbe(v []float32) probe {
	codes, scale := quantize(v)
	p := probe{codes: codes, scale: scale, offset: zero*zero*int32(len(codes)) - zero*sum(codes)}
	for ; len(codes) > 0; codes = codes[8:] {
		reversed := binary.BigEndian.Uint64(codes)
		p.words = append(p.words, reversed>>8&lanes, reversed&lanes)
	}
	return p
}

// cosine compares the probe with a unit vector, given its codes, their sum and their scale.
func (p *probe) cosine(codes []byte, codeSum int32, scale float32) float32 {
	return float32(p.dot(codes)-zero*codeSum+p.offset) * scale * p.scale
}

func (p *probe) portableDot(codes []byte) int32 {
	var total uint64
	words := p.words
	for len(codes) >= block && len(words) >= block/4 {
		total += dot8(binary.LittleEndian.Uint64(codes), words[0], words[1]) +
			dot8(binary.LittleEndian.Uint64(codes[8:]), words[2], words[3]) +
			dot8(binary.LittleEndian.Uint64(codes[16:]), words[4], words[5]) +
			dot8(binary.LittleEndian.Uint64(codes[24:]), words[6], words[7])
		codes, words = codes[block:], words[block/4:]
	}
	return int32(total)
}

func dot8(codes, even, odd uint64) uint64 {
	return (codes&lanes)*even>>48 + (codes>>8&lanes)*odd>>48
}
