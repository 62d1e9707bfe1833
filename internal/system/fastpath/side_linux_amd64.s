// Weak variables and associated objects, which live in the side tables.
//
// The tables are Go's (object/sidetable.go), and are searched here with no lock. A
// search may miss an entry that another thread is moving, so "absent" always falls
// back. The tables are changed here only while the program has one thread.
//
// A weak load has a harder problem: between reading the variable and retaining the
// object, another thread may free it. So the load first announces the object in
// its table, and then reads the variable again. An object that dies clears its
// variables, and then waits until it is not announced. One of the two sees the other.

#include "go_asm.h"
#include "fastpath.h"

// IF_UNREGISTERED jumps unless the object has weak variables. It gives the entry in R9.
#define IF_UNREGISTERED(object, label, search) \
	FIND_ENTRY(object, label, search); \
	CMPQ const_sideEntryWeakCount(R9), $0; \
	JEQ  label

FAST_PATH(·loadWeakRetained)
	MOVQ (DI), SI
	IF_UNCOUNTED(SI, done)
	FIND_STRIPE(SI)
	IF_UNREGISTERED(SI, slow, search)
	IF_THREADED(announce)
	RETAIN(SI, slow)

done:
	MOVQ SI, AX
	RET

announce:
	XORL AX, AX
	LOCK
	CMPXCHGQ SI, const_sideTableLoading(R8)
	JNE  slow
	CMPQ SI, (DI)
	JNE  withdraw
	RETAIN(SI, withdraw)
	MOVQ $0, const_sideTableLoading(R8)
	MOVQ SI, AX
	RET

withdraw:
	MOVQ $0, const_sideTableLoading(R8)

slow:
	FALL_BACK

// FIND_PLACE gives the address of the inline place that holds a value, in the entry at R9.
#define FIND_PLACE(value, place, search) \
	LEAQ (const_sideEntryWeakInline-8)(R9), place; \
	LEAQ (8*const_weakInline)(place), R11; \
search: \
	CMPQ place, R11; \
	JEQ  slow; \
	ADDQ $8, place; \
	CMPQ (place), value; \
	JNE  search

// FIND_ROOM readies a new variable for the object, which is alive and has had one
// before. It gives the entry in R9 and a free place in R10.
#define FIND_ROOM(object) \
	LOAD_ISA(object); \
	IF_CUSTOM_RR(slow); \
	IF_PLAIN_ISA(slow); \
	IF_NO_COUNT(slow); \
	BTQ $const_isaWeaklyReferencedBit, AX; \
	JCC slow; \
	FIND_STRIPE(object); \
	FIND_ENTRY(object, slow, searchNew); \
	FIND_PLACE($0, R10, searchRoom)

// REGISTER follows FIND_ROOM. The variable is written first, since that may fault.
#define REGISTER(object) \
	MOVQ object, (DI); \
	MOVQ DI, (R10); \
	INCQ const_sideEntryWeakCount(R9)

// FIND_VARIABLE gives the entry of the object in CX in DX, and the variable's place in CX.
#define FIND_VARIABLE \
	FIND_STRIPE(CX); \
	FIND_ENTRY(CX, slow, searchOld); \
	FIND_PLACE(DI, CX, searchVariable); \
	MOVQ R9, DX

#define UNREGISTER MOVQ $0, (CX); DECQ const_sideEntryWeakCount(DX)

FAST_PATH(·initWeak)
	IF_UNCOUNTED(SI, uncounted)
	IF_THREADED(slow)
	FIND_ROOM(SI)
	REGISTER(SI)

uncounted:
	MOVQ SI, (DI)
	MOVQ SI, AX
	RET

slow:
	FALL_BACK

FAST_PATH(·copyWeak)
	MOVQ (SI), DX
	IF_UNCOUNTED(DX, uncounted)
	IF_THREADED(slow)
	FIND_ROOM(DX)
	CMPQ const_sideEntryWeakCount(R9), $0
	JEQ  slow
	REGISTER(DX)

uncounted:
	MOVQ DX, (DI)
	RET

slow:
	FALL_BACK

FAST_PATH(·destroyWeak)
	MOVQ (DI), CX
	IF_UNCOUNTED(CX, done)
	IF_THREADED(slow)
	FIND_VARIABLE
	UNREGISTER

done:
	RET

slow:
	FALL_BACK

FAST_PATH(·storeWeak)
	IF_THREADED(slow)
	MOVQ (DI), CX
	XORL DX, DX
	IF_UNCOUNTED(CX, found)
	FIND_VARIABLE

found:
	IF_UNCOUNTED(SI, store)
	FIND_ROOM(SI)
	REGISTER(SI)

store:
	MOVQ  SI, (DI)
	MOVQ  SI, AX
	TESTQ DX, DX
	JEQ   done
	UNREGISTER

done:
	RET

slow:
	FALL_BACK

// The object is only a key here, and may be any address. An inline place keeps its
// key for good, so the value beside it is that key's.
FAST_PATH(·getAssociated)
	FIND_STRIPE(DI)
	FIND_ENTRY(DI, absent, searchEntry)
	MOVQ  const_sideEntryAssociations(R9), DX
	CMPQ  const_sideEntryObject(R9), DI
	JNE   slow
	TESTQ DX, DX
	JEQ   absent
	MOVQ  const_associationsUsed(DX), CX
	MOVQ  CX, R8

search:
	DECQ  CX
	JLT   notInline
	CMPQ  SI, const_associationKey(DX)
	JNE   next
	MOVQ  const_associationValue(DX), AX
	TESTL $const_policyAtomic, const_associationPolicy(DX)
	JNE   atomic
	RET

next:
	ADDQ $const_associationSize, DX
	JMP  search

notInline:
	CMPQ R8, $const_associationsInline
	JEQ  slow
	XORL AX, AX
	RET

absent:
	IF_THREADED(slow)
	XORL AX, AX
	RET

atomic:
	IF_THREADED(slow)
	MOVQ AX, CX
	MOVL const_associationPolicy(DX), DX
	NOTL DX
	TESTL $const_policyAtomic, DX
	JNE  slow
	IF_UNCOUNTED(CX, slow)
	RETAIN(CX, slow)
	MOVQ CX, DI
	JMP  STATE(state_autorelease)

slow:
	FALL_BACK
