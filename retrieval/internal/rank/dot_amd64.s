//go:build !purego

#include "textflag.h"

// func dotAVX2(x, y *byte, blocks int) int32
// Codes have seven bits, so the sum of two products cannot saturate 16.
TEXT ·dotAVX2(SB), NOSPLIT, $0-28
	MOVQ     x+0(FP), SI
	MOVQ     y+8(FP), DI
	MOVQ     blocks+16(FP), CX
	VPXOR    Y0, Y0, Y0
	VPCMPEQW Y1, Y1, Y1
	VPSRLW   $15, Y1, Y1 // 1 in each word

next:
	DECQ       CX
	JL         total
	VMOVDQU    (SI), Y2
	VPMADDUBSW (DI), Y2, Y2
	VPMADDWD   Y1, Y2, Y2
	VPADDD     Y2, Y0, Y0
	ADDQ       $32, SI
	ADDQ       $32, DI
	JMP        next

total:
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, AX
	VZEROUPPER
	MOVL         AX, ret+24(FP)
	RET
