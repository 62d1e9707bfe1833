package arm64

import (
	"sync/atomic"
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// An op is a decoded instruction, or a few that often come together. A block is a
// run of ops in one array, of which the last always leaves.
type op struct {
	kind kind
	// count is how many instructions of the block have run once this op has.
	// Fuel is charged only on leaving the block.
	count uint8
	shift uint8
	sense bool
	// d is the destination, or the register that is stored; the rest are sources.
	d, n, m, a slot
	// when is the set of NZCV values for which a condition holds.
	when condition
	word word
	imm  uint64
	// mask cuts a result to its width. In a load or store it is instead what
	// the base register moves by, or, if the address is fixed, the load's own pc.
	mask uint64
	// bias picks the bits of m. In a comparison it is the bit that, when flipped
	// in both operands, makes the comparison signed.
	bias uint64
	pc   mem.Addr
	// target is where a direct branch goes.
	target mem.Addr
	// link is the block that this op first left for.
	link    atomic.Pointer[op]
	execute func(*core, word)
	trap    *cpu.Trap
}

func (o *op) next() *op { return (*op)(unsafe.Add(unsafe.Pointer(o), unsafe.Sizeof(*o))) }

// kind says what an op does. "operand" below is m, rotated left by shift, & bias
// ^ imm. So one kind serves a constant, and a register that is shifted, extended
// or inverted.
type kind uint8

const (
	opGeneral kind = iota // call execute
	opNothing

	opConstant    // d = imm
	opInsert      // d = d&mask | imm
	opAdd         // d = n + operand
	opSub         // d = n - operand
	opAnd         // d = n & operand
	opOr          // d = n | operand
	opXor         // d = n ^ operand
	opAddWord     // d = n + (m's low half, sign-extended)<<shift
	opShift       // d = operand
	opShiftSigned // d = n << imm >> shift
	opMultiplyAdd // d = a + n*m*imm
	opSelect      // d = n if the condition holds, else m^bias + imm
	opSubFlags    // d = n - (m + imm), setting flags; shift is 32 for w registers
	opAndFlags    // d = n & (m + imm), likewise

	opMoveVector // d = n, with the upper half masked
	opSetVector  // d = imm in both halves, likewise

	// These are d = n ∘ m for doubles.
	opFloatAdd
	opFloatSub
	opFloatMul
	opFloatDiv
	opFloatMulAdd // d = a + n*m, with the signs of a and n flipped by imm and mask

	// These access n + imm.
	opLoad32
	opStore32
	opLoadFixed // n = imm, then d = the word at target: adrp and ldr

	// These access n + operand.
	opLoadSigned32
	opLoadDouble

	// These do too, and set a to n + mask.
	opLoadIndexed8
	opLoadIndexed16
	opLoadIndexed32
	opLoadIndexed64
	opLoadIndexed128
	opStoreIndexed8
	opStoreIndexed16
	opStoreIndexed32
	opStoreIndexed64
	opStoreIndexed128

	// These move d and m at n + imm, and set a to n + mask.
	opLoadPair
	opStorePair
	opLoadVectors
	opStoreVectors

	// These leave the block if their test comes out as sense says.
	opBranchIf      // the flags are among when
	opBranchZero    // n&mask is zero
	opBranchLess    // opSubFlags, then compare its operands
	opBranchGreater // likewise

	// These always leave.
	opBranch // d = imm, the return address; go to target
	opReturnToGo
	opException
	opUnknown

	// The loop looks for these first.
	opLoad64 // like opLoad32
	opAddImm // d = n + imm
	opStore64
	opBranchEqual    // like opBranchLess
	opBranchRegister // like opBranch, but go to n
	opBranchStub     // like opBranch, but load x16 from target and go there

	// These are blocks of their own.
	opTrap
	opSend
	opSendSuper
)

func (k kind) endsBlock() bool { return k >= opBranch && k < opLoad64 || k >= opBranchRegister }
