// Locks that nobody waits for.
//
// @synchronized and atomic properties share a table of "thin" words, each of which
// names one held lock and its owner (object/lock.go). A mutex or an os_unfair_lock
// is a word in the guest's own memory (libthread/lock.go). Either way, locking
// swaps 0 for this thread's mark and unlocking swaps it back. A thread that must
// wait changes the word, so the owner's swap fails, and Go wakes the waiter.

#include "go_asm.h"
#include "fastpath.h"

// FIND_LOCK gives the thin word's address in R8, and in R9 its value while this
// thread holds the lock once.
#define FIND_LOCK(address) \
	MOVQ   address, R8; \
	SHRQ   $const_lockPurposeShift, R8; \
	JNE    slow; \
	MOVQ   $const_hashFactor, R8; \
	IMULQ  address, R8; \
	SHRQ   $const_lockStripeShift, R8; \
	IMUL3Q $const_lockStripeSize, R8, R8; \
	ADDQ   STATE(state_locks), R8; \
	MOVQ   STATE(state_lockOwner), R9; \
	ORQ    address, R9

// UNLESS_OURS falls back unless the word in AX is R9, at any depth.
#define UNLESS_OURS \
	XORQ AX, R9; \
	SHLQ $(64-const_lockDepthShift), R9; \
	JNE  slow

FAST_PATH(·syncEnter)
	TESTQ DI, DI
	JEQ   slow
	FIND_LOCK(DI)
	MOVQ  (R8), AX
	TESTQ AX, AX
	JNE   again

take:
	SWAP64(R9, (R8), slow)
	XORL AX, AX
	RET

again:
	UNLESS_OURS
	MOVQ $(1<<const_lockDepthShift), R9
	ADDQ AX, R9
	JCC  take

slow:
	FALL_BACK

FAST_PATH(·syncExit)
	FIND_LOCK(DI)
	MOVQ (R8), AX
	CMPQ AX, R9
	JNE  deeper
	XORL R9, R9

give:
	SWAP64(R9, (R8), slow)
	XORL AX, AX
	RET

deeper:
	UNLESS_OURS
	MOVQ $-(1<<const_lockDepthShift), R9
	ADDQ AX, R9
	JMP  give

slow:
	FALL_BACK

// LOCK_PROPERTY takes the lock of the variable, and leaves R8 and R9 for UNLOCK_PROPERTY.
#define LOCK_PROPERTY(variable) \
	FIND_LOCK(variable); \
	MOVQ $const_propertyLock, AX; \
	ORQ  AX, R9; \
	XORL AX, AX; \
	LOCK; \
	CMPXCHGQ R9, (R8); \
	JNE  slow

// UNLOCK_PROPERTY goes on at the label. If a thread has come to wait, it calls a
// built-in of its own, which takes the word in R9 and changes no register.
#define UNLOCK_PROPERTY(unlocked) \
	MOVQ R9, AX; \
	XORL R10, R10; \
	LOCK; \
	CMPXCHGQ R10, (R8); \
	JEQ  unlocked; \
	OPEN_FRAME(R9, R9); \
	CALL STATE(state_unlockProperty); \
	CLOSE_FRAME(R9, R9); \
	JMP  unlocked

// A getter takes self, _cmd, the offset and whether it is atomic. An offset of 0
// means the isa. The lock keeps a setter from releasing the value before it is retained.
FAST_PATH(·getProperty)
	TESTQ DX, DX
	JEQ   slow
	MOVQ  (DI)(DX*1), SI
	TESTB CX, CX
	JEQ   done
	IF_UNCOUNTED(SI, done)
	IF_THREADED(threaded)
	RETAIN(SI, slow)

retained:
	MOVQ SI, DI
	JMP  STATE(state_returnAutoreleased)

done:
	MOVQ SI, AX
	RET

threaded:
	PROBE_STACK
	LEAQ (DI)(DX*1), R10
	LOCK_PROPERTY(R10)
	MOVQ (DI)(DX*1), SI
	IF_UNCOUNTED(SI, refused)
	RETAIN(SI, refused)
	UNLOCK_PROPERTY(retained)

refused:
	UNLOCK_PROPERTY(slow)

slow:
	FALL_BACK

// A setter takes self, _cmd, the value and the offset. It retains under the lock,
// so that it can still fall back if the lock is taken.
FAST_PATH(·setAtomicProperty)
	TESTQ CX, CX
	JEQ   slow
	LEAQ  (DI)(CX*1), SI
	IF_THREADED(threaded)
	STORE_STRONG((SI), DX, slow)

threaded:
	PROBE_STACK
	CMPQ DX, (SI)
	JEQ  done
	LOCK_PROPERTY(SI)
	IF_UNCOUNTED(DX, swap)
	RETAIN(DX, refused)

swap:
	MOVQ (SI), DI
	MOVQ DX, (SI)
	UNLOCK_PROPERTY(swapped)

swapped:
	JMP STATE(state_release)

refused:
	UNLOCK_PROPERTY(slow)

slow:
	FALL_BACK

#define TAKE(word) \
	MOVL  word, AX; \
	TESTL AX, AX; \
	JNE   slow; \
	MOVL  STATE(state_threadMark), CX; \
	SWAP32(CX, word, slow)

#define GIVE(word) \
	MOVL word, AX; \
	CMPL AX, STATE(state_threadMark); \
	JNE  slow; \
	XORL CX, CX; \
	SWAP32(CX, word, slow)

FAST_PATH(·lockUnfair)
	TAKE((DI))
	RET

slow:
	FALL_BACK

FAST_PATH(·unlockUnfair)
	GIVE((DI))
	RET

slow:
	FALL_BACK

// Mutexes of all kinds are alike until one is locked twice. Their signatures
// differ only in the low bits.
#define UNLESS_NO_MUTEX \
	CMPQ (DI), $const_signatureNormal; \
	JEQ  5(PC); \
	MOVQ (DI), AX; \
	SUBQ $const_signatureErrorCheck, AX; \
	CMPQ AX, $(const_signatureFirstFit-const_signatureErrorCheck); \
	JHI  slow

FAST_PATH(·lockMutex)
	UNLESS_NO_MUTEX
	TAKE(const_mutexWord(DI))
	XORL AX, AX
	RET

slow:
	FALL_BACK

FAST_PATH(·unlockMutex)
	UNLESS_NO_MUTEX
	CMPL const_mutexDepth(DI), $0
	JNE  slow
	GIVE(const_mutexWord(DI))
	XORL AX, AX
	RET

slow:
	FALL_BACK

FAST_PATH(·dispatchOnce)
	CMPQ (DI), $const_onceDone
	JNE  slow
	RET

slow:
	FALL_BACK
