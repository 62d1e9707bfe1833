// printf and its kin, for plain integers and strings.
//
// The text is made below the stack pointer, where nothing else writes: signals have
// a stack of their own. So a directive that is not known here, a floating-point one
// for instance, can fall back with nothing printed. Text for stdout joins the
// stream's buffer in Go, for as long as that needs neither a lock nor a write.

#include "go_asm.h"
#include "fastpath.h"

#define SAVE(register, offset) MOVQ register, offset(SP)
#define RESTORE(register, offset) MOVQ offset(SP), register
#define EACH_ARGUMENT(MOVE) MOVE(DI, -48); MOVE(SI, -40); MOVE(DX, -32); MOVE(CX, -24); MOVE(R8, -16); MOVE(R9, -8)
#define EACH_IN_USE(MOVE) MOVE(DI, -80); MOVE(CX, -72); MOVE(R10, -64); MOVE(R11, -56)
#define NEXT_ARGUMENT -88(SP)
#define DIGITS_END -88(SP)
#define TEXT_ROOM 512
#define TEXT_LIMIT -128(SP)
#define TEXT_BUFFER -(128+TEXT_ROOM)(SP)

#define NEXT_CHARACTER MOVBLZX (R10), AX; INCQ R10

// TO_MEMORY ends the functions that fill the array at DI. It writes both ends first,
// so that any fault comes while the arguments are whole.
#define TO_MEMORY \
	MOVB $0, (DI)(R11*1); \
	MOVB $0, (DI); \
	COPY_BYTES(R10, DI, R11, CX, AX); \
	MOVQ R11, AX; \
	RET; \
slow: \
	FALL_BACK

#define UNLESS_ROOM(size) CMPQ R11, size; JCC slow

FAST_PATH(·sprintf)
	MOVQ SI, R10
	MOVL $2, AX
#include "format.h"
	TO_MEMORY

FAST_PATH(·snprintf)
	MOVQ DX, R10
	MOVL $3, AX
#include "format.h"
	UNLESS_ROOM(SI)
	TO_MEMORY

// The fortified forms take a flag and the array's real size before the format.
FAST_PATH(·checkedSnprintf)
	CMPQ SI, CX
	JHI  slow
	MOVQ R8, R10
	MOVL $5, AX
#include "format.h"
	UNLESS_ROOM(SI)
	TO_MEMORY

// UNLESS_QUIET falls back unless the variable stdout has the stream that it began
// with, and that has room for size bytes. It gives the stream in AX, and uses scratch.
#define UNLESS_QUIET(size, scratch) \
	IF_THREADED(slow); \
	MOVQ STATE(state_stdoutVariable), scratch; \
	MOVQ (scratch), scratch; \
	MOVQ STATE(state_stdout), AX; \
	CMPQ scratch, const_streamFile(AX); \
	JNE  slow; \
	MOVQ const_streamQuiet(AX), scratch; \
	SUBQ OUTPUT_LENGTH, scratch; \
	CMPQ scratch, size; \
	JLT  slow

#define OUTPUT_LENGTH (const_streamOutput+8)(AX)

// CLAIM_OUTPUT follows UNLESS_QUIET, and gives the place for the bytes in DX.
#define CLAIM_OUTPUT(size) \
	MOVQ const_streamOutput(AX), DX; \
	ADDQ OUTPUT_LENGTH, DX; \
	ADDQ size, OUTPUT_LENGTH

FAST_PATH(·printf)
	UNLESS_QUIET($1, R10)
	MOVQ DI, R10
	MOVL $1, AX
#include "format.h"
	UNLESS_QUIET(R11, R10)
	CLAIM_OUTPUT(R11)
	LEAQ TEXT_BUFFER, R10
	COPY_BYTES(R10, DX, R11, CX, AX)
	MOVQ R11, AX
	RET

slow:
	FALL_BACK

FAST_PATH(·puts)
	TESTQ DI, DI
	JEQ   slow
	MEASURE(DI, R11, R8)
	LEAQ  1(R11), SI
	UNLESS_QUIET(SI, R10)
	CLAIM_OUTPUT(SI)
	COPY_BYTES(DI, DX, R11, CX, AX)
	MOVL  $'\n', AX
	MOVB  AX, (DX)(R11*1)
	RET

slow:
	FALL_BACK

FAST_PATH(·putchar)
	UNLESS_QUIET($1, R10)
	CLAIM_OUTPUT($1)
	MOVBLZX DI, AX
	MOVB    AX, (DX)
	RET

slow:
	FALL_BACK
