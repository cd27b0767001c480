package kernel

import (
	"math"
	"slices"
)

var portable = routines{
	name:      "portable",
	strip:     stripPortable,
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
