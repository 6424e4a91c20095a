//go:build !purego

// These are written by hand, as they are mostly control flow. Each has a twin
// in Go that reports the same items in the same order.

#include "go_asm.h"
#include "textflag.h"

// func overlapMaskAVX2(n *node, query *[6]float32) uint32
TEXT ·overlapMaskAVX2(SB), NOSPLIT, $0-20
	MOVQ         n+0(FP), AX
	MOVQ         query+8(FP), BX
	VBROADCASTSS 0(BX), Y0
	VBROADCASTSS 4(BX), Y1
	VBROADCASTSS 8(BX), Y2
	VBROADCASTSS 12(BX), Y3
	VBROADCASTSS 16(BX), Y4
	VBROADCASTSS 20(BX), Y5
	VCMPPS       $0x12, 96(AX), Y0, Y0  // query's low <= slot's high
	VCMPPS       $0x12, 128(AX), Y1, Y1
	VCMPPS       $0x12, 160(AX), Y2, Y2
	VCMPPS       $0x1d, 0(AX), Y3, Y3   // query's high >= slot's low
	VCMPPS       $0x1d, 32(AX), Y4, Y4
	VCMPPS       $0x1d, 64(AX), Y5, Y5
	VANDPS       Y1, Y0, Y0
	VANDPS       Y3, Y2, Y2
	VANDPS       Y5, Y4, Y4
	VANDPS       Y2, Y0, Y0
	VANDPS       Y4, Y0, Y0
	VMOVMSKPS    Y0, AX
	MOVL         AX, ret+16(FP)
	VZEROUPPER
	RET

// KEY makes the stack entry for the lowest slot in the mask CX, and clears that bit.
#define KEY(dst) \
	TZCNTL CX, DX                      \
	MOVL   (SP)(DX*4), dst             \
	MOVL   node_children(AX)(DX*4), DX \
	SHLQ   $32, dst                    \
	ORQ    DX, dst                     \
	BLSRL  CX, CX

// ORDER leaves the lesser of two entries in a.
#define ORDER(a, b) \
	MOVQ    a, DX \
	CMPQ    a, b  \
	CMOVQHI b, a  \
	CMOVQHI DX, b

// FETCH starts loading the node of an entry that will wait on the stack. For an
// item it takes the root, which is in the cache.
#define FETCH(entry) \
	MOVL       entry, DX       \
	SARL       $31, DX         \
	ANDNL      entry, DX, DX   \
	IMULQ      $node__size, DX \
	PREFETCHT0 (SI)(DX*1)      \
	PREFETCHT0 64(SI)(DX*1)    \
	PREFETCHT0 128(SI)(DX*1)   \
	PREFETCHT0 192(SI)(DX*1)

// func advanceAVX2(nodes *node, w *walk) Ref
//
// SI: nodes. DI: the next free stack entry. R8 to R10: the offsets of the near
// planes. BX: the entry being visited. The frame holds the entry distances.
TEXT ·advanceAVX2(SB), NOSPLIT, $48-20
	MOVQ         nodes+0(FP), SI
	MOVQ         w+8(FP), R15
	VBROADCASTSS walk_nearOrigin+0(R15), Y4
	VBROADCASTSS walk_nearOrigin+4(R15), Y5
	VBROADCASTSS walk_nearOrigin+8(R15), Y6
	VBROADCASTSS walk_farOrigin+0(R15), Y7
	VBROADCASTSS walk_farOrigin+4(R15), Y8
	VBROADCASTSS walk_farOrigin+8(R15), Y9
	VBROADCASTSS walk_inverse+0(R15), Y10
	VBROADCASTSS walk_inverse+4(R15), Y11
	VBROADCASTSS walk_inverse+8(R15), Y12
	VBROADCASTSS walk_limit(R15), Y13
	VPXOR        Y14, Y14, Y14
	MOVL         walk_nearPlane+0(R15), R8
	MOVL         walk_nearPlane+4(R15), R9
	MOVL         walk_nearPlane+8(R15), R10
	SHLL         $5, R8
	SHLL         $5, R9
	SHLL         $5, R10
	MOVL         $96, R11
	MOVL         $160, R12
	MOVL         $224, R13
	SUBL         R8, R11
	SUBL         R9, R12
	SUBL         R10, R13
	MOVL         walk_depth(R15), DI

pop:
	TESTL DI, DI
	JZ    exhausted
	DECL  DI
	MOVL  walk_stack+4(R15)(DI*8), DX
	CMPL  DX, walk_limit(R15)
	JGT   pop
	MOVL  walk_stack(R15)(DI*8), BX

visit:
	TESTL     BX, BX
	JS        found
	MOVL      BX, AX
	IMULQ     $node__size, AX
	ADDQ      SI, AX
	VMOVUPS   (AX)(R8*1), Y0
	VMOVUPS   (AX)(R9*1), Y1
	VMOVUPS   (AX)(R10*1), Y2
	PREFETCHT0 node_children+28(AX)
	VSUBPS    Y4, Y0, Y0
	VSUBPS    Y5, Y1, Y1
	VSUBPS    Y6, Y2, Y2
	VMULPS    Y10, Y0, Y0
	VMULPS    Y11, Y1, Y1
	VMULPS    Y12, Y2, Y2
	VPMAXSD   Y1, Y0, Y0
	VPMAXSD   Y14, Y2, Y2
	VPMAXSD   Y2, Y0, Y0
	VMOVUPS   (AX)(R11*1), Y1
	VMOVUPS   (AX)(R12*1), Y2
	VMOVUPS   (AX)(R13*1), Y3
	VSUBPS    Y7, Y1, Y1
	VSUBPS    Y8, Y2, Y2
	VSUBPS    Y9, Y3, Y3
	VMULPS    Y10, Y1, Y1
	VMULPS    Y11, Y2, Y2
	VMULPS    Y12, Y3, Y3
	VPMINSD   Y2, Y1, Y1
	VPMINSD   Y13, Y3, Y3
	VPMINSD   Y3, Y1, Y1
	VPCMPGTD  Y1, Y0, Y1
	VMOVMSKPS Y1, CX
	XORL      $0xff, CX
	JZ        pop

	BLSRL  CX, DX
	JNZ    several
	TZCNTL CX, DX
	MOVL   node_children(AX)(DX*4), BX
	JMP    visit

several:
	VMOVUPS Y0, (SP)
	KEY(BX)
	KEY(R14)
	JNZ     many
	ORDER(BX, R14)
	MOVQ    R14, walk_stack(R15)(DI*8)
	INCL    DI
	FETCH(R14)
	JMP     visit

many:
	// BX keeps the nearest. The rest sink into the stack without branching on
	// their values: each passes every entry that this node has pushed.
	ORDER(BX, R14)
	MOVL DI, 32(SP)
	MOVQ R14, walk_stack(R15)(DI*8)
	INCL DI
	FETCH(R14)

insert:
	KEY(R14)
	ORDER(BX, R14)
	MOVL CX, 36(SP)
	FETCH(R14)
	MOVL DI, 40(SP)
	MOVL 32(SP), DI

sink:
	MOVQ walk_stack(R15)(DI*8), CX
	ORDER(R14, CX)
	MOVQ CX, walk_stack(R15)(DI*8)
	INCL DI
	CMPL DI, 40(SP)
	JNE  sink
	MOVQ R14, walk_stack(R15)(DI*8)
	INCL DI
	MOVL 36(SP), CX
	TESTL CX, CX
	JNZ  insert
	JMP  visit

exhausted:
	XORL BX, BX

found:
	MOVL DI, walk_depth(R15)
	MOVL BX, ret+16(FP)
	VZEROUPPER
	RET
