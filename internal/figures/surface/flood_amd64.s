//go:build !purego

// This is written by hand, as it is mostly moving data. Its box test is that of bvh.Tree.Ray
// on a coarser grid, and its triangle test is Ray.Intersect, operation for operation.

#include "go_asm.h"
#include "textflag.h"

#define DOUBLES(name, bits) \
	DATA  name<>+0(SB)/8, bits  \
	DATA  name<>+8(SB)/8, bits  \
	DATA  name<>+16(SB)/8, bits \
	DATA  name<>+24(SB)/8, bits \
	GLOBL name<>(SB), RODATA|NOPTR, $32

DOUBLES(magnitude, $0x7fffffffffffffff)
DOUBLES(infinity, $0x7ff0000000000000)
DOUBLES(greatest, $0x7fefffffffffffff)
DOUBLES(one, $0x3ff0000000000000)
DOUBLES(minusOnes, $0xbf800000bf800000)  // as float32
DOUBLES(padShare, $0x3eb0000000000000)   // 2^-20
DOUBLES(padCells, $0x40b0000000000000)   // 2^12
DOUBLES(mostCells, $0x4240000000000000)  // 2^37
DOUBLES(leastSpeed, $0x3eb0000000000000) // 2^-20
DOUBLES(mostSpeed, $0x4130000000000000)  // 2^20
DOUBLES(leastSlope, $0x3c30000000000000) // 2^-60

// The frame. A round may add 32 entries to either list, and write a vector past them.
#define AXES 0    // the ray's x, y and z, as in Ray
#define SHEARS 32 // shearX, shearY and scaleZ
#define DRAWN 64  // the addresses of the round's four nodes
#define LADEN 96
#define QUEUE 128
#define ROWS (QUEUE+4*(const_floodNodes+40))

// Once the queue is spent, its place holds the nearest hit so far in each lane.
#define TS 0
#define TRIANGLES 32
#define SECONDS 64
#define THIRDS 96
#define AREAS 128

// VECTOR loads three numbers, and the last again.
#define VECTOR(x, y, z, low, dst) \
	VMOVSD      x, low      \
	VMOVHPD     y, low, low \
	VMOVDDUP    z, X3       \
	VINSERTF128 $1, X3, dst, dst

// SPREAD fills three vectors with the first three floats of another.
#define SPREAD(low, from, x, y, z) \
	VINSERTF128 $1, low, from, from \
	VPERMILPS   $0x00, from, x      \
	VPERMILPS   $0x55, from, y      \
	VPERMILPS   $0xaa, from, z

// PLANES sets the offsets of an axis' near and far planes from its bit of AX.
#define PLANES(axis, near, far) \
	MOVL    $(32*axis+30), near \
	MOVL    $(32*axis+32), far \
	MOVL    near, DX           \
	BTL     $axis, AX          \
	CMOVLCS far, near          \
	CMOVLCS DX, far

// RANK is the closure of that name in Ray.aim.
#define RANK(component, axis, dst) \
	MOVQ component, dst \
	ADDQ dst, dst       \
	ANDQ $-4, dst       \
	ORQ  $axis, dst

// TEST queues the nodes, and lists the rows, that the ray meets in the node at AX.
// The inverses are negated, as are the differences.
#define TEST \
	VCVTDQ2PS (AX)(R8*1), Y0                  \
	VSUBPS    Y0, Y4, Y0                      \
	VCVTDQ2PS (AX)(R9*1), Y1                  \
	VSUBPS    Y1, Y5, Y1                      \
	VCVTDQ2PS (AX)(R10*1), Y2                 \
	VSUBPS    Y2, Y6, Y2                      \
	VMULPS    Y10, Y0, Y0                     \
	VMULPS    Y11, Y1, Y1                     \
	VMULPS    Y12, Y2, Y2                     \
	VPMAXSD   Y1, Y0, Y0                      \
	VPMAXSD   Y14, Y2, Y2                     \
	VPMAXSD   Y2, Y0, Y0                      \
	VCVTDQ2PS (AX)(R11*1), Y1                 \
	VSUBPS    Y1, Y7, Y1                      \
	VCVTDQ2PS (AX)(R12*1), Y2                 \
	VSUBPS    Y2, Y8, Y2                      \
	VCVTDQ2PS (AX)(R13*1), Y3                 \
	VSUBPS    Y3, Y9, Y3                      \
	VMULPS    Y10, Y1, Y1                     \
	VMULPS    Y11, Y2, Y2                     \
	VMULPS    Y12, Y3, Y3                     \
	VPMINSD   Y2, Y1, Y1                      \
	VPMINSD   Y13, Y3, Y3                     \
	VPMINSD   Y3, Y1, Y1                      \
	VPCMPGTD  Y1, Y0, Y0                      \
	VMOVDQU   (AX), Y3                        \
	VPANDN    Y3, Y0, Y1                      \
	VPOR      Y3, Y0, Y0                      \
	VMOVMSKPS Y0, AX                          \
	VMOVMSKPS Y1, DX                          \
	XORL      $0xff, AX                       \
	KEEP(AX, DI)                              \
	KEEP(DX, R14)

// KEEP appends the slots of Y3 that are in a mask to a list.
#define KEEP(mask, end) \
	VPMOVZXBD (R15)(mask*8), Y0 \
	VPERMD    Y3, Y0, Y0        \
	VMOVDQU   Y0, (end)         \
	POPCNTL   mask, mask        \
	LEAQ      (end)(mask*4), end

// FETCH starts loading a node of the queue.
#define FETCH(place) \
	MOVL       (4*place)(BX), AX \
	LEAQ       (SI)(AX*4), AX    \
	PREFETCHT0 (AX)              \
	PREFETCHT0 64(AX)

// DRAW also notes it for this round, and starts loading the triangles behind it.
#define DRAW(place) \
	FETCH(place)                        \
	MOVQ       AX, (DRAWN+8*place)(SP) \
	CMPQ       AX, LADEN(SP)           \
	CMOVQCS    SI, AX                  \
	PREFETCHT0 128(AX)                 \
	PREFETCHT0 192(AX)                 \
	PREFETCHT0 256(AX)                 \
	PREFETCHT0 320(AX)                 \
	PREFETCHT0 384(AX)

#define VISIT(place) \
	MOVQ (DRAWN+8*place)(SP), AX \
	TEST

// AXIS points at a coordinate of the first corner in a row at place 0, and spreads the origin's.
#define AXIS(place, base, origin) \
	MOVL         (AXES+4*place)(SP), DX \
	VBROADCASTSD (R12)(DX*8), origin    \
	IMULL        R13, DX                \
	LEAQ         4(SI)(DX*1), base

#define ROW(place, dst) \
	MOVL (4*place)(DI), dst \
	NOTL dst

// SINGLE and DOUBLE load one coordinate of each corner of four triangles.
#define SINGLE(axis, a, b, c, lowA, lowB, lowC) \
	VMOVUPS   (axis)(AX*4), lowA       \
	VMOVUPS   (axis)(CX*4), lowB       \
	VUNPCKHPS (axis)(BX*4), lowA, lowC \
	VUNPCKHPS (axis)(DX*4), lowB, X10  \
	VUNPCKLPS (axis)(BX*4), lowA, lowA \
	VUNPCKLPS (axis)(DX*4), lowB, X9   \
	VUNPCKHPD X9, lowA, lowB           \
	VUNPCKLPD X9, lowA, lowA           \
	VUNPCKLPD X10, lowC, lowC          \
	VCVTPS2PD lowA, a                  \
	VCVTPS2PD lowB, b                  \
	VCVTPS2PD lowC, c

#define DOUBLE(axis, a, b, c, lowA) \
	VMOVUPD     (axis)(AX*4), lowA       \
	VMOVUPD     (axis)(BX*4), X9         \
	VINSERTF128 $1, (axis)(CX*4), a, a   \
	VINSERTF128 $1, (axis)(DX*4), Y9, Y9 \
	VUNPCKHPD   Y9, a, b                 \
	VUNPCKLPD   Y9, a, a                 \
	VMOVSD      16(axis)(AX*4), X10      \
	VMOVHPD     16(axis)(BX*4), X10, X10 \
	VMOVSD      16(axis)(CX*4), X9       \
	VMOVHPD     16(axis)(DX*4), X9, X9   \
	VINSERTF128 $1, X9, Y10, c

// SHEAR is Ray.shear.
#define SHEAR(x, y, z) \
	VSUBPD Y15, z, z  \
	VSUBPD Y13, x, x  \
	VSUBPD Y14, y, y  \
	VMULPD Y11, z, Y9 \
	VSUBPD Y9, x, x   \
	VMULPD Y12, z, Y9 \
	VSUBPD Y9, y, y

// TAKE replaces a part of the lanes' hits where Y9 is set, and leaves it in Y0.
#define TAKE(value, part) \
	VMOVUPD   part(R15), Y0     \
	VBLENDVPD Y9, value, Y0, Y0 \
	VMOVUPD   Y0, part(R15)

// LEAST fills dst with the least lane of src.
#define LEAST(src, dst) \
	VPERM2F128 $1, src, src, dst \
	VMINPD     src, dst, dst     \
	VPERMILPD  $5, dst, Y9       \
	VMINPD     Y9, dst, dst

// func flood(hit *Hit, table *floodTable, origin, direction geom.Vec3, limit float64) int
TEXT ·flood(SB), 0, $1024-80
	MOVQ table+8(FP), SI
	VECTOR(origin_X+16(FP), origin_Y+24(FP), origin_Z+32(FP), X0, Y0)
	VECTOR(direction_X+40(FP), direction_Y+48(FP), direction_Z+56(FP), X1, Y1)
	VECTOR(floodTable_origin+0(SI), floodTable_origin+8(SI), floodTable_origin+16(SI), X2, Y2)
	VBROADCASTSD floodTable_perCell(SI), Y3
	VSUBPD       Y2, Y0, Y0
	VMULPD       Y3, Y0, Y0
	VMULSD       limit+64(FP), X3, X13
	VMOVUPD      magnitude<>(SB), Y15
	VANDPD       Y0, Y15, Y2
	VANDPD       Y1, Y15, Y3
	VANDNPD      Y1, Y15, Y14

	// Within these bounds float32 neither overflows nor errs by more than the padding.
	VCMPPD    $0x11, mostCells<>(SB), Y2, Y4
	VCMPPD    $0x11, mostSpeed<>(SB), Y3, Y5
	VCMPPD    $0x1e, leastSpeed<>(SB), Y3, Y6
	VANDPD    Y5, Y4, Y4
	VMOVMSKPD Y4, AX
	CMPL      AX, $15
	JNE       giveUp
	VTESTPD   Y6, Y6
	JZ        giveUp

	// Y4 to Y6 take the origin moved towards the near planes, Y7 to Y9 that towards the
	// far ones, Y10 to Y12 the inverse direction and Y13 the limit. R8 to R10 take the
	// offsets of the near planes, and R11 to R13 those of the far ones.
	VADDPD       leastSlope<>(SB), Y3, Y3
	VORPD        Y14, Y3, Y3
	VCVTPD2PSY   Y3, X3
	VMOVUPS      minusOnes<>(SB), X4
	VDIVPS       X3, X4, X3
	VMULPD       padShare<>(SB), Y2, Y2
	VADDPD       padCells<>(SB), Y2, Y2
	VORPD        Y14, Y2, Y2
	VSUBPD       Y2, Y0, Y1
	VADDPD       Y2, Y0, Y0
	VCVTPD2PSY   Y0, X0
	VCVTPD2PSY   Y1, X1
	SPREAD(X0, Y0, Y4, Y5, Y6)
	SPREAD(X1, Y1, Y7, Y8, Y9)
	SPREAD(X3, Y3, Y10, Y11, Y12)
	VMOVMSKPD    Y14, AX
	PLANES(0, R8, R11)
	PLANES(1, R9, R12)
	PLANES(2, R10, R13)
	VPXOR        Y14, Y14, Y14
	VANDPD       X15, X13, X13
	VCVTSD2SS    X13, X13, X13
	VBROADCASTSS X13, Y13

	// BX and DI are the ends of the queue of nodes, and R14 is the end of the rows.
	MOVQ floodTable_laden(SI), AX
	MOVQ AX, LADEN(SP)
	MOVQ floodTable_root(SI), AX
	MOVQ floodTable_words(SI), SI
	LEAQ (SI)(AX*4), AX
	LEAQ ·slotLists(SB), R15
	LEAQ ROWS(SP), R14
	LEAQ QUEUE(SP), DI
	MOVQ DI, BX
	TEST

	// Ray.aim, which has until the end of the flood to finish.
	RANK(direction_X+40(FP), 0, AX)
	RANK(direction_Y+48(FP), 1, CX)
	RANK(direction_Z+56(FP), 2, DX)
	CMPQ        CX, AX
	CMOVQHI     CX, AX
	CMPQ        DX, AX
	CMOVQHI     DX, AX
	ANDL        $3, AX
	LEAL        1(AX), CX
	XORL        DX, DX
	CMPL        AX, $2
	CMOVLEQ     DX, CX
	MOVL        $3, DX
	SUBL        AX, DX
	SUBL        CX, DX
	MOVL        CX, (AXES+0)(SP)
	MOVL        DX, (AXES+4)(SP)
	MOVL        AX, (AXES+8)(SP)
	LEAQ        direction+40(FP), BX
	VMOVSD      (BX)(CX*8), X0
	VMOVHPD     (BX)(DX*8), X0, X0
	VINSERTF128 $1, one<>(SB), Y0, Y0
	VBROADCASTSD (BX)(AX*8), Y1
	VDIVPD      Y1, Y0, Y0
	VMOVUPD     Y0, SHEARS(SP)
	LEAQ        QUEUE(SP), BX
	CMPQ        BX, DI
	JEQ         flooded

round:
	// The empty node makes up the four.
	VMOVDQU Y14, (DI)
	DRAW(0)
	DRAW(1)
	DRAW(2)
	DRAW(3)
	FETCH(4)
	FETCH(5)
	FETCH(6)
	FETCH(7)
	ADDQ    $16, BX
	CMPQ    BX, DI
	CMOVQHI DI, BX
	VISIT(0)
	VISIT(1)
	VISIT(2)
	VISIT(3)
	LEAQ    (QUEUE+4*const_floodNodes)(SP), AX
	CMPQ    DI, AX
	JHI     giveUp
	LEAQ    (ROWS+4*const_floodTriangles)(SP), AX
	CMPQ    R14, AX
	JHI     giveUp
	CMPQ    BX, DI
	JNE     round

flooded:
	// DI runs through the rows, and copies of the first make up the last four.
	LEAQ         ROWS(SP), DI
	CMPQ         DI, R14
	JEQ          miss
	VPBROADCASTD (DI), X0
	VMOVDQU      X0, (R14)
	MOVQ         table+8(FP), R11
	MOVBLZX      floodTable_single(R11), R11
	IMUL3L       $-12, R11, R13
	ADDL         $24, R13
	LEAQ         origin+16(FP), R12
	AXIS(0, R8, Y13)
	AXIS(1, R9, Y14)
	AXIS(2, R10, Y15)
	VBROADCASTSD (SHEARS+0)(SP), Y11
	VBROADCASTSD (SHEARS+8)(SP), Y12

	// A lane with no hit yet holds the limit, and an infinite triangle.
	LEAQ         (QUEUE+31)(SP), R15
	ANDQ         $-32, R15
	VMOVUPD      infinity<>(SB), Y0
	VBROADCASTSD limit+64(FP), Y1
	VMINPD       greatest<>(SB), Y1, Y1
	VMOVUPD      Y0, TRIANGLES(R15)
	VMOVUPD      Y1, TS(R15)

four:
	ROW(0, AX)
	ROW(1, BX)
	ROW(2, CX)
	ROW(3, DX)
	TESTL R11, R11
	JZ    double
	SINGLE(R10, Y2, Y5, Y8, X2, X5, X8)
	SINGLE(R8, Y0, Y3, Y6, X0, X3, X6)
	SINGLE(R9, Y1, Y4, Y7, X1, X4, X7)

loaded:
	SHEAR(Y0, Y1, Y2)
	SHEAR(Y3, Y4, Y5)
	SHEAR(Y6, Y7, Y8)

	// The weights of the corners go to Y10, Y6 and Y3.
	VMULPD Y7, Y3, Y10
	VMULPD Y6, Y4, Y9
	VSUBPD Y9, Y10, Y10
	VMULPD Y1, Y6, Y6
	VMULPD Y0, Y7, Y7
	VSUBPD Y7, Y6, Y6
	VMULPD Y4, Y0, Y0
	VMULPD Y3, Y1, Y1
	VSUBPD Y1, Y0, Y3

	// The area goes to Y4, and T to Y2.
	VADDPD       Y6, Y10, Y4
	VADDPD       Y3, Y4, Y4
	VMULPD       Y10, Y2, Y2
	VMULPD       Y6, Y5, Y5
	VMULPD       Y3, Y8, Y8
	VADDPD       Y5, Y2, Y2
	VADDPD       Y8, Y2, Y2
	VDIVPD       Y4, Y2, Y2
	VBROADCASTSD (SHEARS+16)(SP), Y0
	VMULPD       Y0, Y2, Y2

	// Y0 marks the hits: no two weights have opposite signs, and T is not negative.
	VXORPD Y7, Y7, Y7
	VMINPD Y6, Y10, Y0
	VMAXPD Y6, Y10, Y1
	VMINPD Y3, Y0, Y0
	VMAXPD Y3, Y1, Y1
	VCMPPD $0x1d, Y7, Y0, Y0
	VCMPPD $0x12, Y7, Y1, Y1
	VORPD  Y1, Y0, Y0
	VCMPPD $0x1d, Y7, Y2, Y1
	VANDPD Y1, Y0, Y0

	VMOVD     (SI)(AX*4), X5
	VPINSRD   $1, (SI)(BX*4), X5, X5
	VPINSRD   $2, (SI)(CX*4), X5, X5
	VPINSRD   $3, (SI)(DX*4), X5, X5
	VCVTDQ2PD X5, Y5
	VCMPPD    $0x11, TRIANGLES(R15), Y5, Y7
	VCMPPD    $0x00, TS(R15), Y2, Y8
	VCMPPD    $0x11, TS(R15), Y2, Y9
	VANDPD    Y7, Y8, Y8
	VORPD     Y8, Y9, Y9
	VANDPD    Y0, Y9, Y9
	TAKE(Y6, SECONDS)
	TAKE(Y3, THIRDS)
	TAKE(Y4, AREAS)
	TAKE(Y5, TRIANGLES)
	VMOVAPD   Y0, Y5
	TAKE(Y2, TS)
	ADDQ      $16, DI
	CMPQ      DI, R14
	JCS       four

	// The lowest triangle among the nearest. Without one, the hit is filled with anything.
	VMOVUPD   infinity<>(SB), Y2
	VCMPPD    $0x11, Y2, Y5, Y1
	XORL      CX, CX
	VTESTPD   Y1, Y1
	SETNE     CX
	MOVQ      CX, ret+72(FP)
	LEAST(Y0, Y3)
	VCMPPD    $0x00, Y3, Y0, Y0
	VBLENDVPD Y0, Y5, Y2, Y5
	LEAST(Y5, Y1)
	VCMPPD    $0x00, Y1, Y5, Y0
	VMOVMSKPD Y0, AX
	TZCNTL    AX, AX

	MOVQ       hit+0(FP), DI
	VMOVDDUP   AREAS(R15)(AX*8), X4
	VMOVSD     SECONDS(R15)(AX*8), X0
	VMOVHPD    THIRDS(R15)(AX*8), X0, X0
	VDIVPD     X4, X0, X0
	VANDPD     magnitude<>(SB), X0, X0
	VANDPD     magnitude<>(SB), X3, X3
	VMOVSD     X3, Hit_T(DI)
	VMOVUPD    X0, Hit_U(DI)
	VCVTTSD2SI X1, DX
	MOVL       DX, Hit_Triangle(DI)
	MOVQ       AREAS(R15)(AX*8), DX
	XORQ       (SHEARS+16)(SP), DX
	SETPL      Hit_Back(DI)
	VZEROUPPER
	RET

double:
	DOUBLE(R10, Y2, Y5, Y8, X2)
	DOUBLE(R8, Y0, Y3, Y6, X0)
	DOUBLE(R9, Y1, Y4, Y7, X1)
	JMP loaded

miss:
	MOVQ $const_floodMissed, ret+72(FP)
	VZEROUPPER
	RET

giveUp:
	MOVQ $const_floodGaveUp, ret+72(FP)
	VZEROUPPER
	RET
