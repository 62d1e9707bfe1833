// Sending a message, and the questions that a cache or a class answers at once.
//
// objc_msgSend does not know the method's prototype, so it may touch no register
// that could carry an argument, not even AX, which counts a variadic call's
// vectors. That leaves R10 and R11. It finds the method in the class's cache and
// jumps, and the method returns straight to the sender.
//
// The cache is read with no lock. layout/cache.go keeps that safe: a bucket never
// changes its selector, a flush only zeroes the method, an outgrown table is never
// freed, and the mask is read before the buckets that it indexes.
//
// Nothing here tests for a class of 0. Reading from it faults, and a fault falls back.

#include "go_asm.h"
#include "fastpath.h"

// SEND leaves nil, and pointers with either tag bit, to the label.
#define SEND(receiver, selector, special) \
	TESTQ receiver, receiver; \
	JLE   special; \
	TESTB $1, receiver; \
	JNE   slow; \
	MOVQ  $const_isaClassMask, R10; \
	ANDQ  (receiver), R10; \
	FIND_METHOD(selector, slow)

// A cached failure leads to the forwarder for results in registers.
#define UNLESS_FORWARDED CMPQ R11, STATE(state_forwarder); JEQ slow

#define END \
	NEXT_BUCKET(slow); \
slow: \
	FALL_BACK

FAST_PATH(·msgSend)
	SEND(DI, SI, special)
	JMP R11

special:
	JNE   slow
	XORL  AX, AX
	XORL  DX, DX
	XORPS X0, X0
	XORPS X1, X1
	RET
	END

// Only Go can put a zero on the x87 stack for nil.
FAST_PATH(·msgSendFpret)
	SEND(DI, SI, slow)
	JMP R11
	END

// The address for the result comes first, so the other arguments move up.
FAST_PATH(·msgSendStret)
	SEND(SI, DX, slow)
	UNLESS_FORWARDED
	JMP R11
	END

// A super send takes a pair of the receiver and a class. Compilers use the "2"
// form, whose class is the method's own.
FAST_PATH(·msgSendSuper2)
	MOVQ 8(DI), R10
	MOVQ const_classSuperclass(R10), R10
	FIND_METHOD(SI, slow)
	MOVQ (DI), DI
	JMP  R11
	END

FAST_PATH(·msgSendSuper)
	MOVQ 8(DI), R10
	FIND_METHOD(SI, slow)
	MOVQ (DI), DI
	JMP  R11
	END

FAST_PATH(·msgSendSuper2Stret)
	MOVQ 8(SI), R10
	MOVQ const_classSuperclass(R10), R10
	FIND_METHOD(DX, slow)
	UNLESS_FORWARDED
	MOVQ (SI), SI
	JMP  R11
	END

FAST_PATH(·performSelector)
	SEND(DI, DX, slow)
	MOVQ DX, SI
	MOVQ CX, DX
	MOVQ R8, CX
	JMP  R11
	END

// RESPONDS answers from the cache of the class in R10, which holds failures too.
#define RESPONDS(selector) \
	FIND_METHOD(selector, slow); \
	XORL  AX, AX; \
	CMPQ  R11, STATE(state_forwarder); \
	SETNE AX; \
	RET

FAST_PATH(·classResponds)
	MOVQ  DI, R10
	TESTQ DI, DI
	JEQ   slow
	RESPONDS(SI)
	END

// METHOD_FOR answers from the cache of the class in R10, unless that knows of no method.
#define METHOD_FOR(selector) \
	FIND_METHOD(selector, slow); \
	UNLESS_FORWARDED; \
	MOVQ R11, AX; \
	RET

FAST_PATH(·classMethodFor)
	MOVQ  DI, R10
	TESTQ DI, DI
	JEQ   slow
	METHOD_FOR(SI)
	END

FAST_PATH(·methodForSelector)
	IF_UNCOUNTED(DI, slow)
	LOAD_ISA(DI)
	METHOD_FOR(DX)
	END

// PLAIN_CLASS gives, in R10, the class of an object that overrides none of
// -class, -self, -isKindOfClass: and -respondsToSelector:.
#define PLAIN_CLASS \
	IF_UNCOUNTED(DI, slow); \
	LOAD_ISA(DI); \
	TEST_FLAGS(const_fastDefaultCore, R10); \
	JEQ slow

// INSTANCE_CLASS is for NSObject's instance methods, which a class gets only by detours.
#define INSTANCE_CLASS \
	PLAIN_CLASS; \
	TESTL $const_fastMeta, R11; \
	JNE   slow

FAST_PATH(·optResponds)
	PLAIN_CLASS
	RESPONDS(SI)
	END

FAST_PATH(·respondsToSelector)
	INSTANCE_CLASS
	RESPONDS(DX)
	END

// IS_KIND walks up from R10. A hierarchy with a cycle is for Go to report.
#define IS_KIND(ancestor) \
	MOVL  $const_maxDepth, R11; \
	XORL  AX, AX; \
up: \
	CMPQ  R10, ancestor; \
	JEQ   found; \
	DECL  R11; \
	JEQ   slow; \
	MOVQ  const_classSuperclass(R10), R10; \
	TESTQ R10, R10; \
	JNE   up; \
	RET; \
found: \
	INCL  AX; \
	RET

FAST_PATH(·optIsKind)
	PLAIN_CLASS
	IS_KIND(SI)

slow:
	FALL_BACK

FAST_PATH(·isKindOfClass)
	INSTANCE_CLASS
	IS_KIND(DX)

slow:
	FALL_BACK

FAST_PATH(·isMemberOfClass)
	INSTANCE_CLASS
	XORL  AX, AX
	CMPQ  R10, DX
	SETEQ AX
	RET

slow:
	FALL_BACK

// A class says that its class is itself.
FAST_PATH(·optClass)
	PLAIN_CLASS
	MOVQ    R10, AX
	TESTL   $const_fastMeta, R11
	CMOVQNE DI, AX
	RET

slow:
	FALL_BACK

FAST_PATH(·optSelf)
	PLAIN_CLASS
	MOVQ DI, AX
	RET

slow:
	FALL_BACK

FAST_PATH(·classOf)
	IF_UNCOUNTED(DI, slow)
	MOVQ $const_isaClassMask, AX
	ANDQ (DI), AX
	RET

slow:
	FALL_BACK

FAST_PATH(·isEqual)
	XORL  AX, AX
	CMPQ  DI, DX
	SETEQ AX
	RET

FAST_PATH(·returnFirst)
	MOVQ DI, AX
	RET
