// Sorting and searching, which spend their time in the program's comparator.
//
// A call from Go into the guest costs as much as twenty comparisons, so the loops
// that make those calls are here.

#include "go_asm.h"
#include "fastpath.h"

#define KEY -8(BP)
#define START -16(BP)
#define COUNT -24(BP)
#define SIZE -32(BP)
#define COMPARATOR -40(BP)
#define MIDDLE -48(BP)

FAST_PATH(·bsearch)
	PROBE_STACK
	PUSHQ BP
	MOVQ  SP, BP
	SUBQ  $48, SP
	MOVQ  DI, KEY
	MOVQ  SI, START
	MOVQ  CX, SIZE
	MOVQ  R8, COMPARATOR

halve:
	XORL  AX, AX
	TESTQ DX, DX
	JEQ   done
	MOVQ  DX, COUNT
	MOVQ  DX, SI
	SHRQ  $1, SI
	IMULQ SIZE, SI
	ADDQ  START, SI
	MOVQ  SI, MIDDLE
	MOVQ  KEY, DI
	MOVQ  COMPARATOR, AX
	CALL  AX
	MOVQ  COUNT, DX
	TESTL AX, AX
	MOVQ  MIDDLE, AX
	JEQ   done
	JLT   below
	ADDQ  SIZE, AX
	MOVQ  AX, START
	DECQ  DX

below:
	SHRQ $1, DX
	JMP  halve

done:
	MOVQ BP, SP
	POPQ BP
	RET

#define CONTEXT -8(BP)
#define SCRATCH -16(BP)
#define HAS_CONTEXT -24(BP)

#define LEFT BX
#define RIGHT R12
#define OUT R13
#define LEFT_END R14
#define RIGHT_END R15

// The recursion is a stack of runs, each a start and a count. A run whose halves
// are above it, and so come first, has its count negated.
#define RUN_START 0(SP)
#define RUN_COUNT 8(SP)
#define PUSH_RUN(start, count) SUBQ $16, SP; MOVQ start, RUN_START; MOVQ count, RUN_COUNT

// mergeSort is libsystem's sorter, comparison for comparison. It is no built-in's
// fast path: qsort calls it from Go, which owns the scratch memory and restores all
// registers, however the call ends. Go enters after the first byte, since a call to
// a trap's own address never reaches the engine.
FAST_PATH(·mergeSort)
	BYTE  $0x90
	CMPB  -2048(SP), $0
	PUSHQ BP
	MOVQ  SP, BP
	SUBQ  $48, SP
	BTRQ  $const_sortContextBit, DX
	SETCS HAS_CONTEXT
	MOVQ  DX, SIZE
	MOVQ  CX, SCRATCH
	MOVQ  R8, COMPARATOR
	MOVQ  R9, CONTEXT
	PUSH_RUN(DI, SI)

next:
	MOVQ  RUN_START, LEFT
	MOVQ  RUN_COUNT, CX
	NEGQ  CX
	JGT   merge
	CMPQ  CX, $-1
	JGE   sorted
	MOVQ  CX, RUN_COUNT
	NEGQ  CX
	MOVQ  CX, DX
	SHRQ  $1, DX
	SUBQ  DX, CX
	MOVQ  DX, RIGHT
	IMULQ SIZE, RIGHT
	ADDQ  LEFT, RIGHT
	PUSH_RUN(RIGHT, CX)
	PUSH_RUN(LEFT, DX)
	JMP   next

merge:
	MOVQ  CX, RIGHT_END
	IMULQ SIZE, RIGHT_END
	ADDQ  LEFT, RIGHT_END
	SHRQ  $1, CX
	IMULQ SIZE, CX
	LEAQ  (LEFT)(CX*1), LEFT_END
	MOVQ  LEFT_END, RIGHT
	MOVQ  SCRATCH, OUT

compare:
	MOVQ LEFT, DI
	MOVQ RIGHT, SI
	CMPB HAS_CONTEXT, $0
	JEQ  call
	MOVQ CONTEXT, DI
	MOVQ LEFT, SI
	MOVQ RIGHT, DX

	// Which side wins cannot be predicted, so it is chosen with no branch.
call:
	MOVQ    COMPARATOR, AX
	CALL    AX
	MOVQ    SIZE, DX
	MOVQ    LEFT, SI
	LEAQ    (LEFT)(DX*1), R8
	LEAQ    (RIGHT)(DX*1), R9
	TESTL   AX, AX
	CMOVQGT RIGHT, SI
	CMOVQGT R9, RIGHT
	CMOVQLE R8, LEFT
	COPY_BYTES(SI, OUT, DX, CX, AX)
	ADDQ    DX, OUT
	CMPQ    LEFT, LEFT_END
	JCC     merged
	CMPQ    RIGHT, RIGHT_END
	JCS     compare

	// What remains on the right is in its place already.
merged:
	SUBQ LEFT, LEFT_END
	COPY_BYTES(LEFT, OUT, LEFT_END, CX, AX)
	MOVQ RUN_START, DI
	MOVQ SCRATCH, SI
	SUBQ DI, RIGHT
	COPY_BYTES(SI, DI, RIGHT, CX, AX)

sorted:
	ADDQ $16, SP
	LEAQ -48(BP), AX
	CMPQ SP, AX
	JNE  next
	MOVQ BP, SP
	POPQ BP
	RET
