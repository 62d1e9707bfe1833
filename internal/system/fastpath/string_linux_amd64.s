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
	JCS    overlap; \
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
overlap: \
	MOVUPS (from), X2; \
	MOVQ   size, R8; \
backwards: \
	MOVUPS -16(from)(R8*1), X0; \
	MOVUPS X0, -16(to)(R8*1); \
	SUBQ   $16, R8; \
	CMPQ   R8, $16; \
	JHI    backwards; \
	MOVUPS X2, (to); \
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

FAST_PATH(·strlen)
	MEASURE(DI, AX, R8)
	RET

FAST_PATH(·strcpy)
	MEASURE(SI, DX, R8)
	INCQ DX
	MOVQ DI, AX
	COPY_AND_RETURN(SI, DI, DX)

FAST_PATH(·strcat)
	MEASURE(DI, CX, R8)
	ADDQ DI, CX
	MEASURE(SI, DX, R8)
	INCQ DX
	MOVQ DI, AX
	COPY_AND_RETURN(SI, CX, DX)

FAST_PATH(·strdup)
	MEASURE(DI, DX, R8)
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

#define MATCH_BYTE(text) \
	MOVUPS   (text)(CX*1), X1; \
	PCMPEQB  X0, X1; \
	PMOVMSKB X1, R8

FAST_PATH(·memchr)
	BROADCAST(SI)
	SCAN(MATCH_BYTE(DI), none)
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

FAST_PATH(·strrchr)
	MEASURE(DI, AX, R8)
	ADDQ DI, AX

back:
	CMPB (AX), SI
	JEQ  found
	DECQ AX
	CMPQ AX, DI
	JCC  back
	XORL AX, AX

found:
	RET

// Each place that has the first byte is compared. A search that makes many false
// starts is left to Go, whose worst case is better.
FAST_PATH(·strstr)
	MOVBLZX (SI), AX
	TESTL   AX, AX
	JEQ     slow
	BROADCAST(AX)
	XORPS   X3, X3
	MOVL    $LONGEST, R10
	MOVQ    $-16, CX

skip:
	ADDQ   $16, CX

scan:
	MATCH_BYTE_OR_END
	TESTL  R8, R8
	JEQ    skip
	TZCNTL R8, R8
	ADDQ   R8, CX
	LEAQ   (DI)(CX*1), AX
	CMPB   (AX), $0
	JEQ    none
	INCQ   CX
	XORL   DX, DX

compare:
	INCQ    DX
	DECL    R10
	JEQ     slow
	MOVBLZX (SI)(DX*1), R9
	TESTL   R9, R9
	JEQ     found
	CMPB    R9, (AX)(DX*1)
	JEQ     compare
	JMP     scan

none:
	XORL AX, AX

found:
	RET

slow:
	FALL_BACK

// The padding goes first, so that the copy can return.
FAST_PATH(·strncpy)
	CMPQ  DX, $LONGEST
	JHI   slow
	XORPS X0, X0
	SCAN(MATCH_BYTE(SI), whole)
	JMP   measured

whole:
	MOVQ DX, CX

measured:
	MOVQ DI, AX
	MOVQ DX, R9

padWide:
	LEAQ   -16(R9), R8
	CMPQ   R8, CX
	JLT    pad
	MOVUPS X0, (DI)(R8*1)
	MOVQ   R8, R9
	JMP    padWide

pad:
	CMPQ R9, CX
	JEQ  padded
	DECQ R9
	MOVB $0, (DI)(R9*1)
	JMP  pad

padded:
	COPY_AND_RETURN(SI, DI, CX)

// <ctype.h> depends on the locale only beyond ASCII. IN_RANGE adds 1 to AX if the
// character is among the count from first on.
#define ASCII_ONLY CMPL DI, $0x7f; JHI slow; XORL AX, AX
#define IN_RANGE(first, count) LEAL -first(DI), CX; CMPL CX, $count; ADCL $0, AX
#define ANSWER RET; slow: FALL_BACK

FAST_PATH(·isdigit)
	ASCII_ONLY
	IN_RANGE('0', 10)
	ANSWER

FAST_PATH(·isalpha)
	ASCII_ONLY
	IN_RANGE('a', 26)
	IN_RANGE('A', 26)
	ANSWER

FAST_PATH(·isalnum)
	ASCII_ONLY
	IN_RANGE('a', 26)
	IN_RANGE('A', 26)
	IN_RANGE('0', 10)
	ANSWER

FAST_PATH(·isspace)
	ASCII_ONLY
	IN_RANGE('\t', 5)
	IN_RANGE(' ', 1)
	ANSWER

FAST_PATH(·tolower)
	ASCII_ONLY
	IN_RANGE('A', 26)
	IMUL3L $('a'-'A'), AX, AX
	ADDL   DI, AX
	ANSWER

FAST_PATH(·toupper)
	ASCII_ONLY
	IN_RANGE('a', 26)
	IMUL3L $('A'-'a'), AX, AX
	ADDL   DI, AX
	ANSWER
