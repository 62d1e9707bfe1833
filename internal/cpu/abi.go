package cpu

import "github.com/premain-go/premain/internal/mem"

// Vector is a SIMD register: v0 to v31, or xmm0 to xmm15. The low half is first.
type Vector [2]uint64

// Registers are a thread's registers, on either CPU. X is indexed by DWARF
// register number, so that the unwinder needs no table.
type Registers struct {
	X  [32]uint64
	PC mem.Addr
	V  [32]Vector
}

// The registers of arm64 that have a role.
const (
	X8  = 8 // the address for a result in memory
	X17 = 17
	FP  = 29
	LR  = 30
	SP  = 31
)

// The registers of x86-64.
const (
	RAX = iota
	RDX
	RCX
	RBX
	RSI
	RDI
	RBP
	RSP
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
)

// Arch is a guest CPU. arm64e is ARM64 with pointer signatures dropped.
type Arch uint8

// The guest CPUs.
const (
	ARM64 Arch = iota
	X86_64
)

// ABI is Darwin's calling convention for one CPU.
type ABI struct {
	Arch Arch
	// Args are the registers of the first ArgCount integer arguments.
	Args     [8]uint8
	ArgCount int
	// SP and FP are the stack and frame pointers.
	SP, FP uint8
	// StackArgs is the distance from a callee's first stack pointer to the
	// arguments on the stack.
	StackArgs mem.Addr
}

// On both CPUs, integer results come in registers 0 and 1 (x0 and x1, rax and
// rdx), and the first eight floating-point arguments in the first vectors.
const (
	floatArgCount = 8
	// redZone is what a leaf function may use below its stack pointer.
	redZone = 128
)

// NewABI describes a CPU's calling convention.
func NewABI(arch Arch) *ABI {
	if arch == X86_64 {
		return &ABI{Arch: arch, Args: [8]uint8{RDI, RSI, RDX, RCX, R8, R9}, ArgCount: 6, SP: RSP, FP: RBP, StackArgs: 8}
	}
	return &ABI{Arch: arch, Args: [8]uint8{0, 1, 2, 3, 4, 5, 6, 7}, ArgCount: 8, SP: SP, FP: FP}
}

// Return does to the registers at a function's entry what its return would do.
func (abi *ABI) Return(r *Registers, m *mem.Space) {
	if abi.Arch == ARM64 {
		r.PC = mem.Addr(r.X[LR])
		return
	}
	r.PC = m.Ptr(mem.Addr(r.X[RSP]))
	r.X[RSP] += 8
}

// call does what a call instruction at returnTo would do.
func (abi *ABI) call(r *Registers, m *mem.Space, target, returnTo mem.Addr) {
	r.PC = target
	if abi.Arch == ARM64 {
		r.X[LR] = uint64(returnTo)
		return
	}
	r.X[RSP] -= 8
	m.SetPtr(mem.Addr(r.X[RSP]), returnTo)
}
