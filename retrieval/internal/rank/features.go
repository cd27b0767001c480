package rank

import (
	"crypto/sha256"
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
//	bytes    the terms, each as a uint64: its hash, with its count in the low byte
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
		packed = binary.LittleEndian.AppendUint64(packed, hash(terms[0])&^countMask|uint64(min(count, countMask)))
		terms = terms[count:]
	}
	return Part{packed, vector}.AppendTo(f)
}

// Part is the features of one passage, for a store that keeps vectors apart.
type Part struct {
	Terms  []byte
	Vector []float32
}

// Parts takes features apart. The vectors are as rounded and padded for search,
// and AppendTo gives the same bytes back.
func Parts(data []byte) (parts []Part, err error) {
	for rest := features(data); len(rest) > 0; {
		var r record
		if r, rest, err = rest.next(); err != nil {
			return nil, err
		}
		vector := make([]float32, len(r.codes))
		for i, code := range r.codes {
			vector[i] = float32(int(code)-zero) * r.scale
		}
		parts = append(parts, Part{r.terms, vector})
	}
	return parts, nil
}

// AppendTo adds the passage to the features of a file.
func (p Part) AppendTo(f []byte) []byte {
	codes, scale := quantize(p.Vector)
	f = binary.LittleEndian.AppendUint32(f, uint32(len(codes)))
	f = binary.LittleEndian.AppendUint32(f, uint32(len(p.Terms)))
	f = binary.LittleEndian.AppendUint32(f, math.Float32bits(scale))
	return append(append(f, codes...), p.Terms...)
}

// hash stands for a term. It is stored, so it is the same in every process.
func hash(term string) uint64 {
	digest := sha256.Sum256([]byte(term))
	return binary.LittleEndian.Uint64(digest[:])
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
	if codes == 0 || codes+terms > len(body) || codes%block != 0 || terms%8 != 0 {
		return r, nil, errDamaged
	}
	r = record{codes: body[:codes], terms: body[codes : codes+terms], scale: math.Float32frombits(binary.LittleEndian.Uint32(f[8:]))}
	return r, body[codes+terms:], nil
}
