//go:build !purego

package kernel

import (
	"slices"
	"testing"

	"golang.org/x/sys/cpu"
)

func TestOnlyWhatTheProcessorHasIsOffered(t *testing.T) {
	x86, actual := &cpu.X86, cpu.X86
	defer func() { *x86 = actual }()
	avx2, fma, vex := &x86.HasAVX2, &x86.HasFMA, &x86.HasAVXVNNI
	f, bw, dq, vnni := &x86.HasAVX512F, &x86.HasAVX512BW, &x86.HasAVX512DQ, &x86.HasAVX512VNNI
	for processor, test := range map[string]struct {
		lacks []*bool
		want  []string
	}{
		"Sapphire Rapids":  {nil, []string{"avx512-vnni", "avx512", "avx-vnni", "avx2"}},
		"Ice Lake":         {[]*bool{vex}, []string{"avx512-vnni", "avx512", "avx2"}},
		"Skylake-X":        {[]*bool{vex, vnni}, []string{"avx512", "avx2"}},
		"Alder Lake":       {[]*bool{f, bw, dq, vnni}, []string{"avx-vnni", "avx2"}},
		"Haswell":          {[]*bool{f, bw, dq, vnni, vex}, []string{"avx2"}},
		"AVX512F disabled": {[]*bool{f, vex}, []string{"avx2"}},
		"no AVX512BW":      {[]*bool{bw, vex}, []string{"avx2"}},
		"no AVX512DQ":      {[]*bool{dq, vex}, []string{"avx2"}},
		"no AVX2":          {[]*bool{avx2}, nil},
		"no FMA":           {[]*bool{fma}, nil},
	} {
		for _, has := range []*bool{avx2, fma, vex, f, bw, dq, vnni} {
			*has = !slices.Contains(test.lacks, has)
		}
		var got []string
		for _, set := range accelerated() {
			got = append(got, set.name)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: %v, want %v", processor, got, test.want)
		}
	}
}
