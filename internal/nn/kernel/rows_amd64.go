//go:build !purego

package kernel

// The floats in a register of AVX2, and in one of AVX-512.
const (
	lanes     = 8
	wideLanes = 16
)

func wholeVectors(x []float32, lanes int) bool { return len(x) > 0 && len(x)%lanes == 0 }

func quantizeInVectors(codes []uint8, x []float32) span {
	if !wholeVectors(x, lanes) {
		return quantizePortable(codes, x)
	}
	low, high, poison := boundsAVX2(&x[0], len(x))
	s, inverse := spanning(low+poison, high)
	encodeAVX2(&codes[:len(x)][0], &x[0], len(x), s.low, inverse)
	return s
}

func addInVectors(x, y []float32) {
	n := len(x) - len(x)%lanes
	if n > 0 {
		addAVX2(&x[0], &y[0], n)
	}
	addPortable(x[n:], y[n:])
}

func geluInVectors(x []float32) {
	if !wholeVectors(x, lanes) {
		geluPortable(x)
		return
	}
	geluAVX2(&x[0], len(x))
}

func geluInWideVectors(x []float32) {
	if !wholeVectors(x, wideLanes) {
		geluInVectors(x)
		return
	}
	geluAVX512(&x[0], len(x))
}

func softmaxInVectors(x []float32, scale float32) {
	if !wholeVectors(x, lanes) {
		softmaxPortable(x, scale)
		return
	}
	softmaxAVX2(&x[0], len(x), scale)
}

func softmaxInWideVectors(x []float32, scale float32) {
	if !wholeVectors(x, wideLanes) {
		softmaxInVectors(x, scale)
		return
	}
	softmaxAVX512(&x[0], len(x), scale)
}

func layerNormInVectors(x, gain, bias []float32, epsilon float32) {
	if !wholeVectors(x, lanes) {
		layerNormPortable(x, gain, bias, epsilon)
		return
	}
	layerNormAVX2(&x[0], &gain[0], &bias[0], len(x), epsilon)
}

func transposeBlocks(dst, src *float32, dstStride, srcStride, blocks int) {
	transposeAVX2(dst, src, dstStride, srcStride, blocks)
}
