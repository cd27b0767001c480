package kernel

import (
	"math"
	"slices"
)

var portable = routines{
	name:      "portable",
	strip:     stripPortable,
	byteStrip: byteStripPortable,
	quantize:  quantizePortable,
	transpose: transposePortable,
	add:       addPortable,
	gelu:      geluPortable,
	softmax:   softmaxPortable,
	layerNorm: layerNormPortable,
}

// stripPortable names its eight sums, because the compiler keeps no array in registers.
func stripPortable(dst, start, a, b Matrix, _ []float32) {
	for i := range dst.Rows {
		for col := 0; col < Width; col += 8 {
			s := (*[8]float32)(start.Row(i)[col:])
			s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
			at := col
			for _, x := range a.Row(i) {
				w := b.Data[at : at+8 : at+8]
				s0, s1, s2, s3 = s0+x*w[0], s1+x*w[1], s2+x*w[2], s3+x*w[3]
				s4, s5, s6, s7 = s4+x*w[4], s5+x*w[5], s6+x*w[6], s7+x*w[7]
				at += b.Stride
			}
			*(*[8]float32)(dst.Row(i)[col:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

func byteStripPortable(dst, start Matrix, a byteBlock, b bytePanel, _ []int8) {
	for i, span := range a.spans {
		var sums [Width]int32
		row := a.codes[i*a.depth:][:a.depth]
		for k := 0; k < len(row); k += group {
			x0, x1, x2, x3 := int32(row[k]), int32(row[k+1]), int32(row[k+2]), int32(row[k+3])
			w := (*[group * Width]int8)(b.codes[k*Width:])
			for col := range sums {
				sums[col] += x0*int32(w[group*col]) + x1*int32(w[group*col+1]) + x2*int32(w[group*col+2]) + x3*int32(w[group*col+3])
			}
		}
		from, to := start.Row(i), dst.Row(i)
		for col, sum := range sums {
			to[col] = from[col] + float32(sum)*b.factors.step[col]*span.step + span.low*b.factors.sum[col]
		}
	}
}

func quantizePortable(codes []uint8, x []float32) span {
	s, inverse := spanning(slices.Min(x), slices.Max(x))
	for i, v := range x {
		codes[i] = uint8(round((v - s.low) * inverse))
	}
	return s
}

// spanning returns the span from low to high, and the inverse of its step.
func spanning(low, high float32) (s span, inverse float32) {
	step := (high - low) / math.MaxUint8
	return span{low, step}, 1 / max(step, leastStep)
}

func transposePortable(dst, src Matrix) {
	for i := range src.Rows {
		for j, v := range src.Row(i) {
			dst.Data[j*dst.Stride+i] = v
		}
	}
}

func addPortable(x, y []float32) {
	for i, v := range y {
		x[i] += v
	}
}

func geluPortable(x []float32) {
	for i, v := range x {
		x[i] = v / 2 * float32(1+math.Erf(float64(v)/math.Sqrt2))
	}
}

func softmaxPortable(x []float32, scale float32) {
	peak := slices.Max(x)
	var sum float32
	for i, v := range x {
		x[i] = float32(math.Exp(float64((v - peak) * scale)))
		sum += x[i]
	}
	for i := range x {
		x[i] /= sum
	}
}

func layerNormPortable(x, gain, bias []float32, epsilon float32) {
	var sum, squares float64
	for _, v := range x {
		sum += float64(v)
	}
	mean := float32(sum / float64(len(x)))
	for _, v := range x {
		squares += float64((v - mean) * (v - mean))
	}
	scale := float32(1 / math.Sqrt(squares/float64(len(x))+float64(epsilon)))
	for i, v := range x {
		x[i] = (v-mean)*scale*gain[i] + bias[i]
	}
}
