// Copying and releasing blocks and their __block variables.
//
// Both are born on the stack. The first copy moves one to the heap and calls its
// helper, which retains what it captured; later copies only count, in its flags.
// object/block.go has the layouts, and the blocks that describe their captures in
// data instead of with helpers, which are left to it.

#include "go_asm.h"
#include "fastpath.h"

// FLAGS_UP and FLAGS_DOWN take the flags in AX. A count that fills its field sticks.
#define FLAGS_UP(word) \
	TESTL $const_blockDeallocating, AX; \
	JNE   slow; \
	LEAL  const_blockCountOne(AX), CX; \
	TESTL $const_blockCountMask, CX; \
	JEQ   slow; \
	SWAP32(CX, word, slow)

// FLAGS_DOWN goes to done, unless that was the last reference. CX gets the new flags.
#define FLAGS_DOWN(word) \
	LEAL  const_blockCountOne(AX), CX; \
	TESTL $(const_blockCountMask-const_blockCountOne), CX; \
	JEQ   slow; \
	LEAL  -const_blockCountOne(AX), CX; \
	TESTL $const_blockCountMask, CX; \
	JNE   2(PC); \
	ORL   $const_blockDeallocating, CX; \
	SWAP32(CX, word, slow); \
	TESTL $const_blockCountMask, CX; \
	JNE   done

// COPY_WORDS copies size bytes, rounded up to words, to the block in AX. Wider
// loads would stall on the stores that have just built the original.
#define COPY_WORDS(from, size) \
	XORL R8, R8; \
	MOVQ (from)(R8*1), R9; \
	MOVQ R9, (AX)(R8*1); \
	ADDL $8, R8; \
	CMPL R8, size; \
	JCS  -4(PC)

// LOAD_DESCRIPTOR gives it in R10.
#define LOAD_DESCRIPTOR \
	MOVQ  const_blockDescriptor(DI), R10; \
	TESTL $const_describedMask, (R10); \
	JNE   slow

FAST_PATH(·copyBlock)
	TESTQ DI, DI
	JEQ   same
	MOVL  const_blockFlags(DI), AX
	TESTL $(const_blockOnHeap|const_blockGlobal), AX
	JEQ   move
	TESTL $const_blockOnHeap, AX
	JEQ   same
	FLAGS_UP(const_blockFlags(DI))

same:
	MOVQ DI, AX
	RET

move:
	PROBE_STACK
	MOVL  AX, DX
	LOAD_DESCRIPTOR
	MOVQ  const_descriptorSize(R10), R11
	CMPQ  R11, $const_blockCaptures
	JCS   slow
	MOVQ  R11, CX
	TAKE_BLOCK(slow)
	COPY_WORDS(DI, R11)
	ANDL  $~(const_blockCountMask|const_blockDeallocating), DX
	ORL   $(const_blockOnHeap|const_blockCountOne), DX
	MOVL  DX, const_blockFlags(AX)
	TESTL $const_blockHasHelpers, DX
	JEQ   moved
	MOVQ  const_descriptorCopy(R10), R11
	OPEN_FRAME(AX, AX)
	MOVQ  DI, SI
	MOVQ  AX, DI
	CALL  R11
	CLOSE_FRAME(AX, AX)

moved:
	MOVQ STATE(state_mallocBlockClass), CX
	MOVQ CX, (AX)
	RET

slow:
	FALL_BACK

FAST_PATH(·releaseBlock)
	PROBE_STACK
	TESTQ DI, DI
	JEQ   done
	MOVL  const_blockFlags(DI), AX
	MOVL  AX, CX
	ANDL  $(const_blockOnHeap|const_blockGlobal), CX
	CMPL  CX, $const_blockOnHeap
	JNE   done
	LOAD_DESCRIPTOR
	FLAGS_DOWN(const_blockFlags(DI))
	TESTL $const_blockHasHelpers, CX
	JEQ   dispose
	MOVQ  const_descriptorDispose(R10), R11
	OPEN_FRAME(DI, DI)
	CALL  R11
	CLOSE_FRAME(DI, DI)

	// A block's isa cannot say whether it has weak variables or associated objects.
dispose:
	FIND_STRIPE(DI)
	CMPQ const_sideTableUsed(R8), $0
	JEQ  free
	IF_THREADED(rest)
	FIND_ENTRY(DI, free, search)

rest:
	XORL SI, SI
	JMP  STATE(state_disposeAs)

free:
	FREE(rest)

done:
	RET

slow:
	FALL_BACK

// _Block_object_assign takes the new block's variable, the old value and its kind.
FAST_PATH(·assignCapture)
	CMPB DX, $const_capturedByref
	JEQ  byref
	CMPB DX, $const_capturedObject
	JNE  other
	IF_UNCOUNTED(SI, store)
	RETAIN(SI, slow)

store:
	MOVQ SI, (DI)

done:
	RET

	// What comes from a __block variable's own helper owns nothing.
other:
	TESTB DX, DX
	JMI   store
	CMPB  DX, $const_capturedBlock
	JNE   slow
	TESTQ SI, SI
	JEQ   store
	MOVL  const_blockFlags(SI), AX
	TESTL $const_blockGlobal, AX
	JNE   store
	TESTL $const_blockOnHeap, AX
	JEQ   slow
	FLAGS_UP(const_blockFlags(SI))
	JMP   store

byref:
	MOVQ  const_byrefForwarding(SI), R10
	MOVL  const_byrefFlags(R10), AX
	TESTL $const_blockCountMask, AX
	JEQ   move
	TESTL $const_blockOnHeap, AX
	JEQ   slow
	FLAGS_UP(const_byrefFlags(R10))
	MOVQ  R10, (DI)
	RET

	// One reference is the block's, and one that of the variable's scope. A helper
	// moves the variable itself, so then only the header is copied.
move:
	PROBE_STACK
	MOVL  AX, R10
	MOVL  const_byrefSize(SI), R11
	CMPL  R11, $const_byrefKeep
	JCS   slow
	MOVL  R11, CX
	ALLOCATE(slow)
	TESTL $const_blockHasHelpers, R10
	JEQ   copy
	MOVL  $(const_byrefDestroy+8), R11
	MOVL  R10, CX
	SHRL  $const_byrefLayoutShift, CX
	CMPL  CX, $const_byrefExtendedLayout
	JNE   copy
	ADDL  $8, R11

copy:
	COPY_WORDS(SI, R11)
	ORL   $(const_blockOnHeap|2*const_blockCountOne), R10
	MOVL  R10, const_byrefFlags(AX)
	MOVQ  AX, const_byrefForwarding(AX)
	MOVQ  AX, const_byrefForwarding(SI)
	MOVQ  AX, (DI)
	TESTL $const_blockHasHelpers, R10
	JEQ   done
	MOVQ  const_byrefKeep(SI), R11
	OPEN_FRAME(AX, AX)
	MOVQ  AX, DI
	CALL  R11
	CLOSE_FRAME(AX, AX)
	RET

slow:
	FALL_BACK

// _Block_object_dispose takes the value and its kind.
FAST_PATH(·disposeCapture)
	CMPB  SI, $const_capturedByref
	JNE   other
	PROBE_STACK
	MOVQ  const_byrefForwarding(DI), R10
	MOVL  const_byrefFlags(R10), AX
	TESTL $const_blockOnHeap, AX
	JEQ   done
	FLAGS_DOWN(const_byrefFlags(R10))
	MOVQ  R10, DI
	TESTL $const_blockHasHelpers, CX
	JEQ   free
	MOVQ  const_byrefDestroy(DI), R11
	OPEN_FRAME(DI, DI)
	CALL  R11
	CLOSE_FRAME(DI, DI)

free:
	JMP STATE(state_free)

other:
	TESTB SI, SI
	JMI   done
	MOVQ  STATE(state_release), R11
	CMPB  SI, $const_capturedObject
	JEQ   release
	MOVQ  STATE(state_releaseBlock), R11
	CMPB  SI, $const_capturedBlock
	JNE   slow

release:
	JMP R11

done:
	RET

slow:
	FALL_BACK
