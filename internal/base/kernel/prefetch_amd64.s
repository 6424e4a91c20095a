//go:build !purego

#include "textflag.h"

// func prefetch(start unsafe.Pointer, size uintptr)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ start+0(FP), AX
	MOVQ size+8(FP), BX
	PREFETCHT0 -1(AX)(BX*1)

line:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	SUBQ       $64, BX
	JGT        line
	RET

// func prefetchRows(table unsafe.Pointer, stride, size uintptr, rows []int32)
TEXT ·prefetchRows(SB), NOSPLIT, $0-48
	MOVQ  rows_base+24(FP), SI
	MOVQ  rows_len+32(FP), CX
	TESTQ CX, CX
	JEQ   done

row:
	MOVL       (SI), AX
	IMULQ      stride+8(FP), AX
	ADDQ       table+0(FP), AX
	MOVQ       size+16(FP), BX
	PREFETCHT0 -1(AX)(BX*1)

line:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	SUBQ       $64, BX
	JGT        line
	ADDQ       $4, SI
	DECQ       CX
	JNE        row

done:
	RET
