//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// accelerated builds each set from a slower one, replacing the loops that it does better.
func accelerated() (sets []routines) {
	x86 := &cpu.X86
	if !x86.HasAVX2 || !x86.HasFMA {
		return nil
	}
	avx2 := routines{
		name:      "avx2",
		strip:     tilesAVX2.strip,
		byteStrip: byteTilesAVX2.strip,
		quantize:  quantizeInVectors,
		transpose: transposeInBlocks,
		add:       addInVectors,
		gelu:      geluInVectors,
		softmax:   softmaxInVectors,
		layerNorm: layerNormInVectors,
	}
	if x86.HasAVX512F && x86.HasAVX512BW && x86.HasAVX512DQ {
		avx512 := avx2
		avx512.name, avx512.strip, avx512.byteStrip = "avx512", tilesAVX512.strip, byteTilesAVX512.strip
		avx512.gelu, avx512.softmax = geluInWideVectors, softmaxInWideVectors
		if x86.HasAVX512VNNI {
			sets = append(sets, avx512.withVNNI("avx512-vnni", &byteTilesAVX512VNNI))
		}
		sets = append(sets, avx512)
	}
	if x86.HasAVXVNNI {
		sets = append(sets, avx2.withVNNI("avx-vnni", &byteTilesAVXVNNI))
	}
	return append(sets, avx2)
}

func (r routines) withVNNI(name string, tiles *byteTiles) routines {
	r.name, r.byteStrip = name, tiles.strip
	return r
}
