// What all fast paths share. The arguments come in DI, SI, DX, CX, R8 and R9, and
// the result goes in AX. AX, R10, R11 and the unused argument registers are free.
//
// A macro that takes a label jumps there having changed nothing in memory.

#include "textflag.h"

// FAST_PATH begins a function, and puts its address in the Go variable of that name.
#define FAST_PATH(name) \
	DATA  name(SB)/8, $name<>(SB); \
	GLOBL name(SB), RODATA|NOPTR, $8; \
	TEXT  name<>(SB), NOSPLIT|NOFRAME, $0

// FALL_BACK gives the call to Go. The arguments must be as they came.
#define FALL_BACK QUAD $const_fallBackMark; QUAD $const_fallBackMark

// STATE is a field of the thread's state.
#define STATE(field) (const_tsdState+field)(GS)

// IN_TSD makes the next instruction's address relative to %gs. The assembler has
// no other way to say that of an address with an index.
#define IN_TSD BYTE $0x65

#define IF_THREADED(label) CMPB STATE(state_alone), $0; JEQ label

// SWAP replaces the word that AX was loaded from. If another thread has changed
// it meanwhile, Go can try again.
#define SWAP(MOV, CMPXCHG, new, word, lost) \
	IF_THREADED(3(PC)); \
	MOV new, word; \
	JMP 4(PC); \
	LOCK; \
	CMPXCHG new, word; \
	JNE lost
#define SWAP64(new, word, lost) SWAP(MOVQ, CMPXCHGQ, new, word, lost)
#define SWAP32(new, word, lost) SWAP(MOVL, CMPXCHGL, new, word, lost)

// OPEN_FRAME keeps two registers across a call, in a frame that the unwinder can
// step over. Nothing may fault inside a frame, so PROBE_STACK comes first.
#define PROBE_STACK CMPB -64(SP), $0
#define OPEN_FRAME(a, b) PUSHQ BP; MOVQ SP, BP; PUSHQ a; PUSHQ b
#define CLOSE_FRAME(a, b) POPQ b; POPQ a; POPQ BP

// Objects

#define IF_UNCOUNTED(object, label) \
	TESTQ object, object; \
	JEQ   label; \
	TESTQ object, STATE(state_tagMarker); \
	JNE   label

// LOAD_ISA puts the isa in AX and the class in R10.
#define LOAD_ISA(object) \
	MOVQ (object), AX; \
	MOVQ $const_isaClassMask, R10; \
	ANDQ AX, R10

#define IF_PLAIN_ISA(label) TESTB $const_isaNonPointer, AX; JEQ label
#define IF_CUSTOM_RR(label) TESTB $const_dataDefaultRR, const_classData(R10); JEQ label
#define TEST_FLAGS(flags, class) MOVWLZX const_classFastFlags(class), R11; TESTL $(flags), R11

// IF_NO_COUNT jumps if the isa in AX counts no reference: the object is
// deallocating, or its count is all in the side table. It leaves a count of one in R11.
#define IF_NO_COUNT(label) \
	MOVQ $const_isaCountOne, R11; \
	CMPQ AX, R11; \
	JCS  label

// RETAIN is the usual retain, of an object that is counted in its isa.
#define RETAIN(object, unusual) \
	LOAD_ISA(object); \
	IF_CUSTOM_RR(unusual); \
	IF_PLAIN_ISA(unusual); \
	IF_NO_COUNT(unusual); \
	ADDQ AX, R11; \
	JCS  unusual; \
	SWAP64(R11, (object), unusual)

// COUNT_DOWN drops a reference from the isa in AX, unless it is the isa's last.
#define COUNT_DOWN(object, last, lost) \
	MOVQ $(2*const_isaCountOne), R11; \
	CMPQ AX, R11; \
	JCS  last; \
	MOVQ $-const_isaCountOne, R11; \
	ADDQ AX, R11; \
	SWAP64(R11, (object), lost)

// STORE_STRONG stores the object in the variable, whose address is not in R8 to
// R11, and ends by releasing the old value.
#define STORE_STRONG(variable, object, unusual) \
	MOVQ  variable, R8; \
	CMPQ  R8, object; \
	JEQ   done; \
	IF_UNCOUNTED(object, store); \
	RETAIN(object, unusual); \
store: \
	MOVQ  object, variable; \
	TESTQ R8, R8; \
	JNE   release; \
done: \
	RET; \
release: \
	MOVQ  R8, DI; \
	JMP   STATE(state_release)

// IF_CALLER_WONT_CLAIM is the callee's side of the return-value handshake, which
// object/handshake.go explains. It uses R10 and R11.
#define IF_CALLER_WONT_CLAIM(label) \
	MOVQ    (SP), R10; \
	CMPL    (R10), $const_handshakeMoveAndCall; \
	JNE     label; \
	MOVLQSX 4(R10), R11; \
	LEAQ    8(R10)(R11*1), R10; \
	MOVWLZX (R10), R11; \
	CMPL    R11, $const_handshakeStubJump; \
	JNE     label; \
	MOVLQSX 2(R10), R11; \
	MOVQ    6(R10)(R11*1), R10; \
	CMPQ    R10, STATE(state_retainReturned); \
	JEQ     3(PC); \
	CMPQ    R10, STATE(state_claimReturned); \
	JNE     label

// Method caches

// FIND_METHOD searches the cache of the class in R10, and gives the method in
// R11. It uses no other register. The function must have a NEXT_BUCKET too.
#define FIND_METHOD(selector, miss) FIND_METHOD_AT(selector, miss, probe, collision)
#define FIND_METHOD_AT(selector, miss, probe, collision) \
	MOVL  const_classCacheMask(R10), R11; \
	ANDL  selector, R11; \
	SHLL  $const_bucketShift, R11; \
	ADDQ  const_classCache(R10), R11; \
probe: \
	CMPQ  (R11), selector; \
	JNE   collision; \
	MOVQ  8(R11), R11; \
	TESTQ R11, R11; \
	JEQ   miss; \
	XORQ  R10, R11

// NEXT_BUCKET is the cold half of FIND_METHOD. An empty bucket ends the search,
// and the end marker leads to the first bucket.
#define NEXT_BUCKET(miss) NEXT_BUCKET_AT(miss, probe, collision)
#define NEXT_BUCKET_AT(miss, probe, collision) \
collision: \
	CMPQ (R11), $const_endMarker; \
	JCS  miss; \
	LEAQ (1<<const_bucketShift)(R11), R11; \
	JNE  probe; \
	MOVQ -8(R11), R11; \
	JMP  probe

// The heap

// TAKE_BLOCK gives, in AX, a block for the size in CX, which is not 0. It rounds
// CX up to the block's size, and uses R8 and R9. A list's offset in the thread's
// cache is the size of its blocks.
#define TAKE_BLOCK(refused) \
	CMPQ  CX, $const_maxTiny; \
	JHI   refused; \
	ADDL  $(const_quantum-1), CX; \
	ANDL  $-const_quantum, CX; \
	MOVQ  STATE(state_cache), R8; \
	ADDQ  CX, R8; \
	MOVQ  const_listHead(R8), AX; \
	TESTQ AX, AX; \
	JEQ   refused; \
	MOVQ  (AX), R9; \
	MOVQ  R9, const_listHead(R8); \
	DECQ  const_listCount(R8)

// ALLOCATE is TAKE_BLOCK for a zeroed block. It uses up CX.
#define ALLOCATE(refused) \
	TAKE_BLOCK(refused); \
	XORPS  X0, X0; \
	MOVUPS X0, -16(AX)(CX*1); \
	SUBL   $16, CX; \
	JNE    -2(PC)

// MEASURE_BLOCK makes the checks of Heap.Size on the address in DI: its span holds
// tiny blocks, it starts where one does, and it has no mark of being free. It gives
// the size in CX and that mark in R8, and uses DX.
#define MEASURE_BLOCK(refused) \
	MOVQ    DI, CX; \
	SHRQ    $const_spanShift, CX; \
	CMPQ    CX, $const_spanCount; \
	JCC     refused; \
	MOVQ    STATE(state_spans), DX; \
	MOVL    (DX)(CX*4), CX; \
	CMPL    CX, $(const_maxTiny/const_quantum); \
	JHI     refused; \
	IN_TSD; \
	MOVL    (const_tsdState+state_reciprocals)(CX*4), R8; \
	MOVWLZX DI, DX; \
	IMULL   R8, DX; \
	CMPL    DX, R8; \
	JCC     refused; \
	SHLL    $const_quantumShift, CX; \
	MOVWLZX DI, DX; \
	ADDL    CX, DX; \
	CMPL    DX, $(1<<const_spanShift); \
	JHI     refused; \
	MOVQ    $const_freeMark, R8; \
	XORQ    DI, R8; \
	CMPQ    R8, 8(DI); \
	JEQ     refused

// GIVE_BLOCK puts the block in DI on a list.
#define GIVE_BLOCK(list, mark, scratch) \
	MOVQ const_listHead(list), scratch; \
	MOVQ scratch, (DI); \
	MOVQ mark, 8(DI); \
	MOVQ DI, const_listHead(list); \
	INCQ const_listCount(list)

// FREE frees the tiny block in DI. It uses CX, DX and R8.
#define FREE(refused) \
	MEASURE_BLOCK(refused); \
	ADDQ STATE(state_cache), CX; \
	CMPQ const_listCount(CX), $const_cacheRoom; \
	JCC  refused; \
	GIVE_BLOCK(CX, R8, DX)

// Side tables

// FIND_STRIPE gives the object's side table in R8, and the place to search in R9.
#define FIND_STRIPE(object) \
	MOVQ   $const_hashFactor, R9; \
	IMULQ  object, R9; \
	MOVQ   R9, R8; \
	SHRQ   $const_sideStripeShift, R8; \
	IMUL3Q $const_sideTableSize, R8, R8; \
	ADDQ   STATE(state_sideTables), R8; \
	SHRQ   $const_sideSlotShift, R9

// FIND_ENTRY follows FIND_STRIPE, and gives the entry in R9. It uses R11. While
// other threads run, an entry that is there may seem absent.
#define FIND_ENTRY(object, absent, search) \
	CMPQ const_sideTableMask(R8), $0; \
	JEQ  absent; \
search: \
	ANDQ const_sideTableMask(R8), R9; \
	IMUL3Q $const_sideSlotSize, R9, R11; \
	INCQ R9; \
	ADDQ const_sideTableSlots(R8), R11; \
	CMPQ const_sideSlotEntry(R11), $0; \
	JEQ  absent; \
	CMPQ const_sideSlotObject(R11), object; \
	JNE  search; \
	MOVQ const_sideSlotEntry(R11), R9; \
	TESTQ R9, R9; \
	JEQ  absent; \
	CMPQ const_sideEntryObject(R9), object; \
	JNE  absent

// Text

// MEASURE gives the length of a string. It uses X8 and X9, which carry no argument.
#define MEASURE(text, length, scratch) \
	XORPS    X8, X8; \
	MOVQ     $-16, length; \
	ADDQ     $16, length; \
	MOVUPS   (text)(length*1), X9; \
	PCMPEQB  X8, X9; \
	PMOVMSKB X9, scratch; \
	TESTL    scratch, scratch; \
	JEQ      -5(PC); \
	TZCNTL   scratch, scratch; \
	ADDQ     scratch, length

// COPY_BYTES is a small memcpy that goes on to the next instruction. From the end
// down, it moves single bytes until four divide the rest, and then four at a time.
#define COPY_BYTES(from, to, size, index, scratch) \
	MOVQ    size, index; \
	TESTB   $3, index; \
	JEQ     5(PC); \
	DECQ    index; \
	MOVBLZX (from)(index*1), scratch; \
	MOVB    scratch, (to)(index*1); \
	JMP     -5(PC); \
	SUBQ    $4, index; \
	JCS     5(PC); \
	MOVL    (from)(index*1), scratch; \
	MOVL    scratch, (to)(index*1); \
	SUBQ    $4, index; \
	JCC     -3(PC)
