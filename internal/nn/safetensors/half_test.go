package safetensors

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
)

func TestWidensHalfPrecision(t *testing.T) {
	inf := float32(math.Inf(1))
	for dtype, c := range map[string]struct {
		bits []uint16
		want []float32
	}{
		"F16":  {[]uint16{0x3e00, 0xc000, 0x0001, 0x7bff, 0x7c00}, []float32{1.5, -2, 0x1p-24, 65504, inf}},
		"BF16": {[]uint16{0x3fc0, 0xc000, 0x0000, 0x4780, 0x7f80}, []float32{1.5, -2, 0, 65536, inf}},
	} {
		data := encode(`{"w":{"dtype":"` + dtype + `","shape":[5],"data_offsets":[12,22]}}`)
		for _, bits := range c.bits {
			data = binary.LittleEndian.AppendUint16(data, bits)
		}
		f, err := open(t, data)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := f.Append(nil, "w", 5); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, %v", dtype, got, err)
		}
	}
}
