// Retain and release, and the calls that ARC builds from them.
//
// The count is the top byte of the isa, so a retain is one addition. While the
// program has one thread, the new isa is simply stored; after that, it takes a
// compare-and-swap. A count that overflows, or runs out while the side table has
// more, is Go's business (object/count.go). A class that overrides -retain or
// -release gets the message, if its cache has the method.

#include "go_asm.h"
#include "fastpath.h"

// UNUSUAL_COUNT follows a failed attempt, with the isa loaded. It jumps if there is
// nothing to count: the object is a class, or is deallocating, which is when the
// count and the side table's bit below it are all zero.
#define UNUSUAL_COUNT(done) \
	IF_PLAIN_ISA(plain); \
	SHRQ $const_isaSideTableBit, AX; \
	JEQ  done; \
	JMP  slow; \
plain: \
	TEST_FLAGS(const_fastMeta, R10); \
	JNE  done

// RETAIN_AND_RETURN is objc_retain.
#define RETAIN_AND_RETURN \
	IF_UNCOUNTED(DI, done); \
	RETAIN(DI, unusual); \
done: \
	MOVQ DI, AX; \
	RET; \
unusual: \
	IF_CUSTOM_RR(custom); \
	UNUSUAL_COUNT(done); \
slow: \
	FALL_BACK; \
custom: \
	MOVQ STATE(state_retainSelector), SI; \
	FIND_METHOD(SI, slow); \
	JMP  R11; \
	NEXT_BUCKET(slow)

FAST_PATH(·retain)
	RETAIN_AND_RETURN

// The caller's side of the handshake: the callee may have left it a reference.
FAST_PATH(·retainReturned)
	CMPQ const_tsdReturnedRetained(GS), $0
	JEQ  unowned
	MOVQ $0, const_tsdReturnedRetained(GS)
	MOVQ DI, AX
	RET

unowned:
	RETAIN_AND_RETURN

FAST_PATH(·claimReturned)
	CMPQ const_tsdReturnedRetained(GS), $0
	JEQ  done
	IF_UNCOUNTED(DI, released)
	LOAD_ISA(DI)
	IF_CUSTOM_RR(slow)
	IF_PLAIN_ISA(slow)
	COUNT_DOWN(DI, slow, slow)

released:
	MOVQ $0, const_tsdReturnedRetained(GS)

done:
	MOVQ DI, AX
	RET

slow:
	FALL_BACK

// -[NSObject retain] counts whatever the class overrides.
FAST_PATH(·rootRetain)
	IF_UNCOUNTED(DI, slow)
	MOVQ (DI), AX
	IF_PLAIN_ISA(slow)
	IF_NO_COUNT(slow)
	ADDQ AX, R11
	JCS  slow
	SWAP64(R11, (DI), slow)
	MOVQ DI, AX
	RET

slow:
	FALL_BACK

// RELEASE_AND_RETURN follows LOAD_ISA. The last release sends -dealloc, and finds
// that method first, while it can still fall back. If NSObject's would do nothing
// but free the object, that is done here. No other thread can have the object
// then, so it needs no atomic instruction.
#define RELEASE_AND_RETURN \
	IF_PLAIN_ISA(unusual); \
	COUNT_DOWN(DI, last, slow); \
done: \
	RET; \
last: \
	IF_NO_COUNT(unusual); \
	BTQ   $const_isaSideTableBit, AX; \
	JCS   slow; \
	MOVWLZX const_classFastFlags(R10), CX; \
	TESTL $const_fastCustomDealloc, CX; \
	JNE   slow; \
	MOVQ  STATE(state_deallocSelector), SI; \
	FIND_METHOD(SI, slow); \
	CMPQ  R11, STATE(state_dealloc); \
	JNE   dealloc; \
	TESTL $const_fastCxxDestructor, CX; \
	JNE   dealloc; \
	MOVQ  $const_isaInSideTable, CX; \
	TESTQ CX, AX; \
	JNE   dealloc; \
	FREE(slow); \
	RET; \
dealloc: \
	MOVQ  $-const_isaCountOne, CX; \
	ADDQ  AX, CX; \
	SWAP64(CX, (DI), slow); \
	JMP   R11; \
	NEXT_BUCKET(slow); \
unusual: \
	UNUSUAL_COUNT(done); \
slow: \
	FALL_BACK

FAST_PATH(·release)
	IF_UNCOUNTED(DI, done)
	LOAD_ISA(DI)
	IF_CUSTOM_RR(custom)
	RELEASE_AND_RETURN

custom:
	MOVQ STATE(state_releaseSelector), SI
	FIND_METHOD_AT(SI, slow, probeCustom, collisionCustom)
	JMP  R11
	NEXT_BUCKET_AT(slow, probeCustom, collisionCustom)

FAST_PATH(·rootRelease)
	IF_UNCOUNTED(DI, done)
	LOAD_ISA(DI)
	RELEASE_AND_RETURN

FAST_PATH(·storeStrong)
	STORE_STRONG((DI), SI, unusual)

	// This is for blocks above all, which count for themselves.
unusual:
	IF_CUSTOM_RR(custom)
	JMP slow

custom:
	PROBE_STACK
	MOVQ  STATE(state_retainSelector), DX
	FIND_METHOD(DX, slow)
	MOVQ  $const_beingStored, AX
	MOVQ  AX, (DI)
	OPEN_FRAME(DI, SI)
	PUSHQ R8
	PUSHQ R8
	MOVQ  SI, DI
	MOVQ  DX, SI
	CALL  R11
	POPQ  R8
	POPQ  R8
	CLOSE_FRAME(DI, SI)
	JMP   store
	NEXT_BUCKET(slow)

slow:
	FALL_BACK

// A setter takes self, _cmd, the value and the offset. An offset of 0 means the isa.
FAST_PATH(·setProperty)
	TESTQ CX, CX
	JEQ   slow
	STORE_STRONG((DI)(CX*1), DX, slow)

slow:
	FALL_BACK

FAST_PATH(·setCopyProperty)
	PROBE_STACK
	TESTQ CX, CX
	JEQ   slow
	TESTQ DX, DX
	JEQ   store
	TESTQ DX, STATE(state_tagMarker)
	JNE   slow
	LOAD_ISA(DX)
	MOVQ  STATE(state_copySelector), SI
	FIND_METHOD(SI, slow)
	OPEN_FRAME(DI, CX)
	MOVQ  DX, DI
	XORL  DX, DX
	CALL  R11
	CLOSE_FRAME(DI, CX)
	MOVQ  AX, DX

store:
	ADDQ DI, CX
	MOVQ (CX), DI
	MOVQ DX, (CX)
	JMP  STATE(state_release)
	NEXT_BUCKET(slow)

slow:
	FALL_BACK

FAST_PATH(·retainAutorelease)
	IF_UNCOUNTED(DI, slow)
	RETAIN(DI, slow)
	JMP STATE(state_autorelease)

slow:
	FALL_BACK

// A caller that will retain the result needs no reference from the callee.
FAST_PATH(·returnBorrowed)
	IF_CALLER_WONT_CLAIM(unclaimed)

done:
	MOVQ DI, AX
	RET

unclaimed:
	IF_UNCOUNTED(DI, done)
	RETAIN(DI, slow)
	JMP STATE(state_autorelease)

slow:
	FALL_BACK
