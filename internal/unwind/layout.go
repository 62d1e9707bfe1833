package unwind

import "github.com/premain-go/premain/internal/cpu"

// register indexes a Cursor's registers: first cpu.Registers.X, then these.
type register uint8

const savedVectors = 8

const (
	// d8 is the first of arm64's callee-saved d8 to d15.
	d8 register = 32
	// rip holds the return address on x86-64, as lr does on arm64.
	rip           register = 16
	registerCount          = d8 + savedVectors
)

func returnRegister(arch cpu.Arch) register {
	if arch == cpu.ARM64 {
		return cpu.LR
	}
	return rip
}

// layout describes a frame, whichever table it came from. Positions count from
// the CFA, the canonical frame address: the caller's stack pointer before the call.
type layout struct {
	// The CFA is base plus offset.
	base   register
	offset int64
	saves  []save
	// pushed is the size of the arguments pushed for this call, which a landing
	// pad expects to be gone.
	pushed uint64
}

// save says where the caller's value of a register is.
type save struct {
	register register
	place    place
	operand  int64
}

type place uint8

const (
	unchanged  place = iota
	inMemory         // at the CFA plus the operand
	isAddress        // the CFA plus the operand, itself
	inRegister       // in the register that the operand names
)

// savedAt notes a register that lies at an offset from the CFA.
func (l *layout) savedAt(r register, offset int64) {
	l.saves = append(l.saves, save{register: r, place: inMemory, operand: offset})
}

// frameRecordSize is that of the saved frame pointer and return address, which
// both CPUs keep together at the top of a frame.
const frameRecordSize = 16

// frameRecord is the layout of a function that keeps a frame pointer.
func frameRecord(fp, returnAddress register) layout {
	l := layout{base: fp, offset: frameRecordSize}
	l.savedAt(fp, -16)
	l.savedAt(returnAddress, -8)
	return l
}
