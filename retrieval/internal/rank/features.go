package rank

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// features are all that search needs of one file's passages, in the form in
// which they are stored: loading them parses no text. For each passage:
//
//	uint32   length of the vector's codes
//	uint32   length of the terms
//	float32  scale of the codes
//	bytes    the codes
//	bytes    the terms, each as a byte of count, a byte of length, and its text
type features []byte

const headerSize = 12

var errDamaged = errors.New("the stored search data is damaged")

// AppendFeatures adds to the features of a file a passage with these terms and this unit vector.
func AppendFeatures(f []byte, terms []string, vector []float32) []byte {
	var packed []byte
	for terms = slices.Sorted(slices.Values(terms)); len(terms) > 0; {
		count := 1
		for count < len(terms) && terms[count] == terms[0] {
			count++
		}
		packed = append(packed, byte(min(count, math.MaxUint8)), byte(len(terms[0])))
		packed = append(packed, terms[0]...)
		terms = terms[count:]
	}
	codes, scale := quantize(vector)
	f = binary.LittleEndian.AppendUint32(f, uint32(len(codes)))
	f = binary.LittleEndian.AppendUint32(f, uint32(len(packed)))
	f = binary.LittleEndian.AppendUint32(f, math.Float32bits(scale))
	return append(append(f, codes...), packed...)
}

// record is the features of one passage.
type record struct {
	codes, terms []byte
	scale        float32
}

func (f features) next() (r record, rest features, err error) {
	if len(f) < headerSize {
		return r, nil, errDamaged
	}
	codes, terms := int(binary.LittleEndian.Uint32(f)), int(binary.LittleEndian.Uint32(f[4:]))
	body := f[headerSize:]
	if codes+terms > len(body) {
		return r, nil, errDamaged
	}
	r = record{codes: body[:codes], terms: body[codes : codes+terms], scale: math.Float32frombits(binary.LittleEndian.Uint32(f[8:]))}
	return r, body[codes+terms:], nil
}
