// Making and destroying instances, and malloc and free beneath them.
//
// A thread has a list of free blocks for each tiny size (mem/heap.go), so taking
// or giving one is a few moves. A class's fast flags hold its instance size, and
// say whether anything but zeroing is needed. Destruction calls each class's
// .cxx_destruct, which under ARC releases the ivars, and then frees the block.

#include "go_asm.h"
#include "fastpath.h"

FAST_PATH(·malloc)
	MOVQ  DI, CX
	TESTQ CX, CX
	JEQ   slow
	ALLOCATE(slow)
	RET

slow:
	FALL_BACK

FAST_PATH(·calloc)
	MOVQ  DI, CX
	IMULQ SI, CX
	JOS   slow
	TESTQ CX, CX
	JEQ   slow
	ALLOCATE(slow)
	RET

slow:
	FALL_BACK

FAST_PATH(·free)
	FREE(refused)

done:
	RET

refused:
	TESTQ DI, DI
	JEQ   done
	FALL_BACK

// A block stays where it is while it fits and is more than half full.
FAST_PATH(·realloc)
	TESTQ DI, DI
	JEQ   slow
	MEASURE_BLOCK(slow)
	CMPQ  SI, CX
	JHI   grow
	SHRL  $1, CX
	CMPQ  SI, CX
	JLS   slow
	MOVQ  DI, AX
	RET

grow:
	MOVQ  CX, R10
	MOVQ  R8, R11
	MOVQ  STATE(state_cache), DX
	ADDQ  CX, DX
	CMPQ  const_listCount(DX), $const_cacheRoom
	JCC   slow
	MOVQ  SI, CX
	TAKE_BLOCK(slow)
	XORPS X0, X0

clear:
	MOVUPS X0, -16(AX)(CX*1)
	SUBL   $16, CX
	CMPL   CX, R10
	JNE    clear

copy:
	MOVUPS -16(DI)(CX*1), X0
	MOVUPS X0, -16(AX)(CX*1)
	SUBL   $16, CX
	JNE    copy
	GIVE_BLOCK(DX, R11, CX)
	RET

slow:
	FALL_BACK

// NEW_INSTANCE gives, in AX, an instance of the realized class in DI. The size in
// the flags is 8 too large, and 0 if it does not fit. The flag of a destructor is
// the same bit as in the isa. It leaves SI and R11 alone.
#define NEW_INSTANCE \
	MOVWLZX const_classFastFlags(DI), DX; \
	TESTL   $(const_fastCxxConstructor|const_fastRawIsa), DX; \
	JNE     slow; \
	MOVL    DX, CX; \
	ANDL    $const_fastSizeMask, CX; \
	SUBL    $8, CX; \
	JLE     slow; \
	ALLOCATE(slow); \
	ANDL    $const_fastCxxDestructor, DX; \
	MOVQ    $const_isaFresh, CX; \
	ORQ     DI, DX; \
	ORQ     CX, DX; \
	MOVQ    DX, (AX)

// UNLESS_OVERRIDDEN falls back unless the class in DI leaves these groups of
// class methods to NSObject. Only an initialized class says so.
#define UNLESS_OVERRIDDEN(groups) \
	TESTQ   DI, DI; \
	JEQ     slow; \
	MOVQ    (DI), R10; \
	MOVWLZX const_classFastFlags(R10), R11; \
	NOTL    R11; \
	TESTL   $(groups), R11; \
	JNE     slow

#define NEW_AND_INIT \
	MOVQ DI, R10; \
	MOVQ STATE(state_initSelector), SI; \
	FIND_METHOD(SI, slow); \
	NEW_INSTANCE; \
	CMPQ R11, STATE(state_init); \
	JNE  init; \
	RET; \
init: \
	MOVQ AX, DI; \
	JMP  R11; \
	NEXT_BUCKET(slow); \
slow: \
	FALL_BACK

FAST_PATH(·alloc)
	UNLESS_OVERRIDDEN(const_fastDefaultAWZ)
	NEW_INSTANCE
	RET

slow:
	FALL_BACK

FAST_PATH(·allocInit)
	UNLESS_OVERRIDDEN(const_fastDefaultAWZ)
	NEW_AND_INIT

FAST_PATH(·optNew)
	UNLESS_OVERRIDDEN(const_fastDefaultAWZ|const_fastDefaultCore)
	NEW_AND_INIT

// A class that is still being realized may have flags, but not its final size.
#define UNLESS_UNREALIZED \
	TESTQ DI, DI; \
	JEQ   slow; \
	MOVQ  $const_dataAddress, R10; \
	ANDQ  const_classData(DI), R10; \
	MOVL  (R10), R10; \
	ANDL  $(const_rwRealized|const_rwRealizing), R10; \
	CMPL  R10, $const_rwRealized; \
	JNE   slow

FAST_PATH(·rootAlloc)
	UNLESS_UNREALIZED
	NEW_INSTANCE
	RET

slow:
	FALL_BACK

// class_createInstance takes a number of extra bytes.
FAST_PATH(·createInstance)
	TESTQ SI, SI
	JNE   slow
	UNLESS_UNREALIZED
	NEW_INSTANCE
	RET

slow:
	FALL_BACK

// Once a destructor has run, the call cannot start again. So this falls back to a
// built-in of its own, which goes on from the class that it is given.
FAST_PATH(·dealloc)
	PROBE_STACK
	IF_UNCOUNTED(DI, slow)
	LOAD_ISA(DI)
	IF_PLAIN_ISA(slow)

destruct:
	TESTB $const_fastCxxDestructor, const_classFastFlags(R10)
	JEQ   destructed
	MOVQ  STATE(state_destructSelector), SI
	FIND_METHOD(SI, rest)
	CMPQ  R11, STATE(state_forwarder)
	JEQ   up
	OPEN_FRAME(DI, R10)
	CALL  R11
	CLOSE_FRAME(DI, R10)

up:
	MOVQ  const_classSuperclass(R10), R10
	TESTQ R10, R10
	JNE   destruct

destructed:
	MOVQ  (DI), AX
	IF_PLAIN_ISA(rest)
	MOVQ  $const_isaInSideTable, CX
	TESTQ CX, AX
	JNE   rest
	FREE(rest)
	XORL  AX, AX
	RET
	NEXT_BUCKET(rest)

rest:
	MOVQ R10, SI
	JMP  STATE(state_disposeAs)

slow:
	FALL_BACK
