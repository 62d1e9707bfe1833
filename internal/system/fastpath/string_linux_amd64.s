// The hot functions of <string.h>, sixteen bytes at a time.
//
// These read past the end of a string without caring where its page ends. If the
// next page is missing, the read faults, the call falls back, and Go, which reads
// no further than it must, gives the answer. For that the arguments stay as they
// came. Long copies are left to Go too, which has wider instructions for them.

#include "go_asm.h"
#include "fastpath.h"

#define LONGEST 1024

// BROADCAST fills X0 with the low byte of a register.
#define BROADCAST(register) \
	MOVQ      register, X0; \
	PUNPCKLBW X0, X0; \
	PUNPCKLWL X0, X0; \
	PSHUFD    $0, X0, X0

// COPY_ENDS covers from one to two widths with two moves, which may overlap.
#define COPY_ENDS(MOV, width, a, b, from, to, size) \
	MOV (from), a; \
	MOV -width(from)(size*1), b; \
	MOV a, (to); \
	MOV b, -width(to)(size*1); \
	RET

// COPY_AND_RETURN is memmove. It uses R8, R9, and X0 to X3.
#define COPY_AND_RETURN(from, to, size) \
	CMPQ   size, $16; \
	JHI    over16; \
	CMPL   size, $8; \
	JCS    under8; \
	COPY_ENDS(MOVQ, 8, R8, R9, from, to, size); \
under8: \
	CMPL   size, $4; \
	JCS    under4; \
	COPY_ENDS(MOVL, 4, R8, R9, from, to, size); \
under4: \
	CMPL   size, $1; \
	JCS    copied; \
	JEQ    one; \
	COPY_ENDS(MOVW, 2, R8, R9, from, to, size); \
one: \
	MOVB   (from), R8; \
	MOVB   R8, (to); \
copied: \
	RET; \
over16: \
	CMPQ   size, $32; \
	JHI    over32; \
	COPY_ENDS(MOVUPS, 16, X0, X1, from, to, size); \
over32: \
	CMPQ   size, $LONGEST; \
	JHI    slow; \
	MOVQ   to, R8; \
	SUBQ   from, R8; \
	CMPQ   R8, size; \
	JCS    slow; \
	MOVUPS -32(from)(size*1), X2; \
	MOVUPS -16(from)(size*1), X3; \
	LEAQ   -32(size), R9; \
	XORL   R8, R8; \
forwards: \
	MOVUPS (from)(R8*1), X0; \
	MOVUPS 16(from)(R8*1), X1; \
	MOVUPS X0, (to)(R8*1); \
	MOVUPS X1, 16(to)(R8*1); \
	ADDQ   $32, R8; \
	CMPQ   R8, R9; \
	JCS    forwards; \
	MOVUPS X2, (to)(R9*1); \
	MOVUPS X3, 16(to)(R9*1); \
	RET; \
slow: \
	FALL_BACK

FAST_PATH(·memmove)
	MOVQ DI, AX
	COPY_AND_RETURN(SI, DI, DX)

// The fortified form takes the size of the destination too.
FAST_PATH(·checkedMemmove)
	CMPQ DX, CX
	JHI  slow
	MOVQ DI, AX
	COPY_AND_RETURN(SI, DI, DX)

// FILL_AND_RETURN fills the memory at DI from X0.
#define FILL_AND_RETURN(size) \
	MOVQ   DI, AX; \
	CMPQ   size, $LONGEST; \
	JHI    slow; \
	MOVL   size, R8; \
	CMPL   size, $16; \
	JCS    under16; \
	MOVUPS X0, (DI); \
sixteen: \
	MOVUPS X0, -16(DI)(R8*1); \
	SUBL   $16, R8; \
	CMPL   R8, $16; \
	JHI    sixteen; \
	RET; \
under16: \
	MOVQ   X0, R9; \
	CMPL   size, $8; \
	JCS    under8; \
	MOVQ   R9, (DI); \
	MOVQ   R9, -8(DI)(R8*1); \
filled: \
	RET; \
under8: \
	DECL   R8; \
	JLT    filled; \
	MOVB   R9, (DI)(R8*1); \
	JMP    under8; \
slow: \
	FALL_BACK

FAST_PATH(·memset)
	BROADCAST(SI)
	FILL_AND_RETURN(DX)

FAST_PATH(·bzero)
	XORPS X0, X0
	FILL_AND_RETURN(SI)

// MEASURE gives the length of a string. It uses R8, X0 and X1.
#define MEASURE(text, length) \
	XORPS    X0, X0; \
	MOVQ     $-16, length; \
	ADDQ     $16, length; \
	MOVUPS   (text)(length*1), X1; \
	PCMPEQB  X0, X1; \
	PMOVMSKB X1, R8; \
	TESTL    R8, R8; \
	JEQ      -5(PC); \
	TZCNTL   R8, R8; \
	ADDQ     R8, length

FAST_PATH(·strlen)
	MEASURE(DI, AX)
	RET

FAST_PATH(·strcpy)
	MEASURE(SI, DX)
	INCQ DX
	MOVQ DI, AX
	COPY_AND_RETURN(SI, DI, DX)

FAST_PATH(·strcat)
	MEASURE(DI, CX)
	ADDQ DI, CX
	MEASURE(SI, DX)
	INCQ DX
	MOVQ DI, AX
	COPY_AND_RETURN(SI, CX, DX)

FAST_PATH(·strdup)
	MEASURE(DI, DX)
	INCQ DX
	MOVQ DX, CX
	ALLOCATE(slow)
	COPY_AND_RETURN(DI, AX, DX)

// DIFFERENCE ends a comparison at the offset in CX.
#define DIFFERENCE \
	MOVBLZX (DI)(CX*1), AX; \
	MOVBLZX (SI)(CX*1), CX; \
	SUBL    CX, AX; \
	RET

// COMPARE_TEXT sets a bit in R8 for each byte, from the offset in CX on, that
// differs or is the terminator. X0 is zero.
#define COMPARE_TEXT \
	MOVUPS   (DI)(CX*1), X1; \
	MOVUPS   (SI)(CX*1), X2; \
	PCMPEQB  X1, X2; \
	PMINUB   X1, X2; \
	PCMPEQB  X0, X2; \
	PMOVMSKB X2, R8

#define COMPARE_BYTES \
	MOVUPS   (DI)(CX*1), X1; \
	MOVUPS   (SI)(CX*1), X2; \
	PCMPEQB  X1, X2; \
	PMOVMSKB X2, R8; \
	XORL     $0xffff, R8

// SCAN repeats a step until it sets a bit in R8, and gives that byte's offset in
// CX. It goes to none if that is not below the limit in DX.
#define SCAN(STEP, none) \
	MOVQ   $-16, CX; \
scan: \
	ADDQ   $16, CX; \
	CMPQ   CX, DX; \
	JCC    none; \
	STEP; \
	TESTL  R8, R8; \
	JEQ    scan; \
	TZCNTL R8, R8; \
	ADDQ   R8, CX; \
	CMPQ   CX, DX; \
	JCC    none

FAST_PATH(·strcmp)
	XORPS X0, X0
	MOVQ  $-1, DX
	SCAN(COMPARE_TEXT, equal)
	DIFFERENCE

equal:
	XORL AX, AX
	RET

FAST_PATH(·strncmp)
	XORPS X0, X0
	SCAN(COMPARE_TEXT, equal)
	DIFFERENCE

equal:
	XORL AX, AX
	RET

FAST_PATH(·memcmp)
	SCAN(COMPARE_BYTES, equal)
	DIFFERENCE

equal:
	XORL AX, AX
	RET

#define MATCH_BYTE \
	MOVUPS   (DI)(CX*1), X1; \
	PCMPEQB  X0, X1; \
	PMOVMSKB X1, R8

FAST_PATH(·memchr)
	BROADCAST(SI)
	SCAN(MATCH_BYTE, none)
	LEAQ (DI)(CX*1), AX
	RET

none:
	XORL AX, AX
	RET

// A byte XOR the wanted one, or else the byte itself, is zero where the search ends.
#define MATCH_BYTE_OR_END \
	MOVUPS   (DI)(CX*1), X1; \
	MOVAPS   X1, X2; \
	PXOR     X0, X2; \
	PMINUB   X1, X2; \
	PCMPEQB  X3, X2; \
	PMOVMSKB X2, R8

FAST_PATH(·strchr)
	BROADCAST(SI)
	XORPS X3, X3
	MOVQ  $-1, DX
	SCAN(MATCH_BYTE_OR_END, none)
	LEAQ  (DI)(CX*1), AX
	CMPB  (AX), SI
	JNE   none
	RET

none:
	XORL AX, AX
	RET
