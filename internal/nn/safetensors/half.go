package safetensors

import (
	"encoding/binary"
	"math"
)

// widths gives the bytes that a value takes, for each type that can be read.
var widths = map[string]int64{"F32": floatBytes, "F16": 2, "BF16": 2}

// widen converts 16-bit values to dst. raw may be the second half of dst's own
// memory: each value is read before its place is written.
func widen(dst []float32, raw []byte, dtype string) {
	for i := range dst {
		bits := uint32(binary.LittleEndian.Uint16(raw[2*i:]))
		if dtype == "BF16" {
			dst[i] = math.Float32frombits(bits << 16)
		} else {
			dst[i] = fromHalf(bits)
		}
	}
}

func fromHalf(bits uint32) float32 {
	sign, rest := bits>>15<<31, bits&0x7fff<<13
	if bits&0x7c00 == 0x7c00 { // infinite, or not a number
		return math.Float32frombits(sign | 0x7f800000 | rest)
	}
	// The product moves the exponent to its new bias, for subnormal values too.
	return math.Float32frombits(sign|rest) * 0x1p112
}
