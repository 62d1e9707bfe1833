// Finding things: a class or a selector by its name, and a thread's own data.
//
// The runtime keeps the names that it was asked for in a cache (objc/name_cache.go).
// A name is hashed and compared a word at a time, with the bytes after its
// terminator cleared. As in string_linux_amd64.s, a word may reach into a page that
// is missing, and the call then falls back.

#include "go_asm.h"
#include "fastpath.h"

// LOOK_UP searches a cache for the name in DI. The lowest byte of (word - 0x01...)
// &^ word & 0x80... that has its top bit set is the word's first zero.
#define LOOK_UP(cache) \
	TESTQ  DI, DI; \
	JEQ    slow; \
	XORL   CX, CX; \
	XORL   AX, AX; \
	MOVQ   $const_nameHashFactor, R8; \
	MOVQ   $-0x0101010101010101, R9; \
	MOVQ   $0x8080808080808080, R10; \
hash: \
	MOVQ   (DI)(CX*8), DX; \
	LEAQ   (DX)(R9*1), R11; \
	MOVQ   DX, SI; \
	NOTQ   SI; \
	ANDQ   R10, R11; \
	ANDQ   SI, R11; \
	JEQ    longer; \
	LEAQ   -1(R11), SI; \
	XORQ   R11, SI; \
	ANDQ   SI, DX; \
	ADDQ   DX, AX; \
	IMULQ  R8, AX; \
	SHRQ   $const_nameSlotShift, AX; \
	MOVQ   cache, R8; \
	MOVQ   (R8)(AX*8), R8; \
	TESTQ  R8, R8; \
	JEQ    slow; \
compare: \
	CMPQ   DX, const_nameWords(R8)(CX*8); \
	JNE    slow; \
	DECL   CX; \
	JGE    earlier; \
	MOVQ   const_nameValue(R8), AX; \
	TESTQ  AX, AX; \
	JEQ    slow; \
	RET; \
earlier: \
	MOVQ   (DI)(CX*8), DX; \
	JMP    compare; \
longer: \
	ADDQ   DX, AX; \
	IMULQ  R8, AX; \
	INCL   CX; \
	CMPL   CX, $const_nameWordCount; \
	JNE    hash; \
slow: \
	FALL_BACK

FAST_PATH(·classNamed)
	LOOK_UP(STATE(state_classNames))

FAST_PATH(·selectorNamed)
	LOOK_UP(STATE(state_selectorNames))

// The caller of a thread-local variable's function expects every register but AX
// to survive. DI is the variable's descriptor.
FAST_PATH(·threadLocal)
	MOVL  const_tlvKey(DI), AX
	CMPL  AX, $const_tlvQuickKeys
	JCC   slow
	IN_TSD
	MOVQ  const_tsdThreadLocals(AX*8), AX
	TESTQ AX, AX
	JEQ   slow
	MOVQ  AX, -8(SP)
	MOVL  const_tlvOffset(DI), AX
	ADDQ  -8(SP), AX
	RET

slow:
	FALL_BACK

// A deleted key leaves its values behind, and only Go can tell them from new ones.
FAST_PATH(·getSpecific)
	CMPQ DI, $const_keyLimit
	JCC  slow
	MOVQ STATE(state_keyDeleted), AX
	CMPL (AX), $0
	JNE  slow
	IN_TSD
	MOVQ 0(DI*8), AX
	RET

slow:
	FALL_BACK

FAST_PATH(·errnoAddress)
	MOVQ STATE(state_errno), AX
	RET

FAST_PATH(·threadSelf)
	MOVQ  0(GS), AX
	TESTQ AX, AX
	JEQ   slow
	RET

slow:
	FALL_BACK

FAST_PATH(·selectorName)
	MOVQ  DI, AX
	TESTQ DI, DI
	JEQ   slow
	RET

slow:
	FALL_BACK

FAST_PATH(·superclass)
	TESTQ DI, DI
	JEQ   slow
	MOVQ  const_classSuperclass(DI), AX
	RET

slow:
	FALL_BACK

// CLASS_NAME answers for the realized class in R10, unless that is a metaclass or
// may be Swift's, whose name begins with an underscore. Its class_rw leads to the
// class_ro, or with bit 0 set, to an extension that does.
#define CLASS_NAME \
	MOVQ  const_classData(R10), AX; \
	TESTQ AX, AX; \
	JGE   slow; \
	TESTB $const_dataSwift, AX; \
	JNE   slow; \
	MOVQ  $const_dataAddress, CX; \
	ANDQ  CX, AX; \
	TESTL $const_rwMeta, (AX); \
	JNE   slow; \
	MOVQ  const_rwROOrExt(AX), AX; \
	TESTB $1, AX; \
	JEQ   2(PC); \
	MOVQ  -1(AX), AX; \
	MOVQ  const_roName(AX), AX; \
	TESTQ AX, AX; \
	JEQ   slow; \
	CMPB  (AX), $'_'; \
	JEQ   slow; \
	RET; \
slow: \
	FALL_BACK

FAST_PATH(·className)
	MOVQ  DI, R10
	TESTQ DI, DI
	JEQ   slow
	CLASS_NAME

FAST_PATH(·objectClassName)
	IF_UNCOUNTED(DI, slow)
	LOAD_ISA(DI)
	CLASS_NAME
