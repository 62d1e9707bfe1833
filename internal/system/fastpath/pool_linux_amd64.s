// Autorelease pools, in the layout that object/pool.go explains.
//
// A push or an autorelease stores one word at the top of the thread's stack of
// pools, and falls back when the page is full. A pop keeps its whole state in that
// stack, so it can give the rest of its work to Go between any two entries.

#include "go_asm.h"
#include "fastpath.h"

#define POOL_TOP const_tsdPoolTop(GS)
#define IF_PAGE_FULL(top, label) TESTL $(const_poolPageSize-1), top; JEQ label
#define PAGE_BELOW(top, page) LEAQ -1(top), page; ANDQ $-const_poolPageSize, page

FAST_PATH(·pushPool)
	MOVQ POOL_TOP, AX
	IF_PAGE_FULL(AX, slow)
	MOVQ $const_poolBoundary, (AX)
	LEAQ 8(AX), CX
	MOVQ CX, POOL_TOP
	RET

slow:
	FALL_BACK

// AUTORELEASE_AND_RETURN follows LOAD_ISA, and offers the handshake first. An
// object that is among the newest entries gets one more release there, and moves
// to the top. The word before a page's first entry is 0, so it ends that search as
// a boundary does.
#define AUTORELEASE_AND_RETURN \
	IF_PLAIN_ISA(plain); \
	IF_NO_COUNT(slow); \
	IF_CALLER_WONT_CLAIM(unclaimed); \
handOver: \
	MOVQ  $1, const_tsdReturnedRetained(GS); \
done: \
	MOVQ  DI, AX; \
	RET; \
unclaimed: \
	MOVQ  POOL_TOP, CX; \
	IF_PAGE_FULL(CX, slow); \
	MOVQ  CX, DX; \
	MOVQ  CX, R8; \
	SUBQ  STATE(state_coalesceBytes), R8; \
search: \
	CMPQ  DX, R8; \
	JEQ   add; \
	SUBQ  $8, DX; \
	MOVQ  (DX), R9; \
	TESTQ R9, R9; \
	JEQ   add; \
	XORQ  DI, R9; \
	SHLQ  $(64-const_poolRepeatShift), R9; \
	JNE   search; \
	MOVQ  $(1<<const_poolRepeatShift), R9; \
	ADDQ  (DX), R9; \
	JCS   slow; \
rise: \
	ADDQ  $8, DX; \
	CMPQ  DX, CX; \
	JEQ   risen; \
	MOVQ  (DX), R8; \
	MOVQ  R8, -8(DX); \
	JMP   rise; \
risen: \
	MOVQ  R9, -8(CX); \
	JMP   done; \
add: \
	MOVQ  DI, (CX); \
	ADDQ  $8, CX; \
	MOVQ  CX, POOL_TOP; \
	MOVQ  DI, AX; \
	RET; \
plain: \
	TEST_FLAGS(const_fastMeta, R10); \
	JNE   done; \
slow: \
	FALL_BACK

FAST_PATH(·autorelease)
	IF_UNCOUNTED(DI, done)
	LOAD_ISA(DI)
	IF_CUSTOM_RR(slow)
	AUTORELEASE_AND_RETURN

FAST_PATH(·rootAutorelease)
	IF_UNCOUNTED(DI, done)
	LOAD_ISA(DI)
	AUTORELEASE_AND_RETURN

// objc_autoreleaseReturnValue offers the handshake for any object at all.
FAST_PATH(·returnAutoreleased)
	IF_UNCOUNTED(DI, uncounted)
	LOAD_ISA(DI)
	IF_CUSTOM_RR(custom)
	AUTORELEASE_AND_RETURN

uncounted:
	IF_CALLER_WONT_CLAIM(done)
	JMP handOver

custom:
	IF_CALLER_WONT_CLAIM(slow)
	JMP handOver

// DROP_ENTRY takes one release from the entry in DX, which lies below the top in CX.
#define DROP_ENTRY \
	MOVQ $(1<<const_poolRepeatShift), AX; \
	SUBQ AX, DX; \
	JCC  4(PC); \
	MOVQ $const_poolPoppedEntry, DX; \
	LEAQ -8(CX), AX; \
	MOVQ AX, POOL_TOP; \
	MOVQ DX, -8(CX)

FAST_PATH(·popPool)
	PROBE_STACK
	MOVQ POOL_TOP, CX

	// The token must be a boundary on one of the thread's pages.
findPage:
	TESTQ CX, CX
	JEQ   slow
	PAGE_BELOW(CX, DX)
	LEAQ  const_poolFirstEntry(DX), R8
	CMPQ  DI, R8
	JCS   olderPage
	CMPQ  DI, CX
	JCC   olderPage
	TESTB $7, DI
	JNE   slow
	CMPQ  (DI), $const_poolBoundary
	JNE   slow

	// A -dealloc may autorelease more, so the top is read anew for each entry.
next:
	MOVQ POOL_TOP, CX
	CMPQ CX, DI
	JEQ  done
	MOVL CX, DX
	ANDL $(const_poolPageSize-1), DX
	CMPL DX, $const_poolFirstEntry
	JEQ  leavePage
	MOVQ -8(CX), DX
	MOVQ DX, R8
	SHLQ $(64-const_poolRepeatShift), R8
	JEQ  drop
	SHRQ $(64-const_poolRepeatShift), R8
	LOAD_ISA(R8)
	IF_CUSTOM_RR(custom)
	IF_PLAIN_ISA(release)
	COUNT_DOWN(R8, release, release)

drop:
	DROP_ENTRY
	JMP next

done:
	RET

olderPage:
	MOVQ const_poolParentTop(DX), CX
	JMP  findPage

custom:
	MOVQ STATE(state_releaseSelector), SI
	FIND_METHOD(SI, slow)
	JMP  dropAndCall
	NEXT_BUCKET(slow)

release:
	MOVQ STATE(state_release), R11

dropAndCall:
	DROP_ENTRY

call:
	OPEN_FRAME(DI, DI)
	MOVQ R8, DI
	CALL R11
	CLOSE_FRAME(DI, DI)
	JMP  next

	// The empty page becomes the only spare.
leavePage:
	PAGE_BELOW(CX, DX)
	MOVQ  const_poolParentTop(DX), CX
	TESTQ CX, CX
	JEQ   done
	MOVQ  CX, POOL_TOP
	PAGE_BELOW(CX, CX)
	MOVQ  DX, const_poolSpare(CX)
	MOVQ  const_poolSpare(DX), R8
	MOVQ  $0, const_poolSpare(DX)
	MOVQ  STATE(state_free), R11
	JMP   call

slow:
	FALL_BACK
