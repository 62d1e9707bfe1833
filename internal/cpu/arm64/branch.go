package arm64

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// x16 is the scratch register of symbol stubs, and holds a system call's number.
const x16 = 16

func branchInstructions() []instruction {
	return []instruction{
		{"l 00101 iiiiiiiiiiiiiiiiiiiiiiiiii", nil, planBranch},                  // b, bl
		{"01010100 iiiiiiiiiiiiiiiiiii 0 cccc", nil, planBranchIf},               // b.cond
		{"x 011010 o iiiiiiiiiiiiiiiiiii ttttt", nil, planCompareBranch},         // cbz, cbnz
		{"b 011011 o bbbbb iiiiiiiiiiiiii ttttt", nil, planTestBranch},           // tbz, tbnz
		{"1101011 0 0 10 11111 0000 00 nnnnn 00000", nil, planBranchRegister},    // ret
		{"1101011 0 0 0l 11111 0000 00 nnnnn 00000", nil, planBranchRegister},    // br, blr
		{"1101011 0 0 0l 11111 0000 1k nnnnn 11111", nil, planBranchRegister},    // braaz, blraaz...
		{"1101011 1 0 0l 11111 0000 1k nnnnn mmmmm", nil, planBranchRegister},    // braa, blraa...
		{"1101011 0 0 10 11111 0000 1k 11111 11111", nil, planAuthenticatedExit}, // retaa, retab
	}
}

// planReturnAddress makes a branch into a call, or not.
func (o *op) planReturnAddress(call bool) {
	o.d, o.imm = choose(call, slotOrSP(cpu.LR), discardSlot), uint64(o.pc+4)
}

func (o *op) planTarget(k kind, words uint64) { o.kind, o.target = k, o.pc+mem.Addr(words*4) }

func planBranch(o *op, w word) {
	o.planTarget(opBranch, w.signed(25, 0))
	o.planReturnAddress(w.bit(31))
}

func planBranchIf(o *op, w word) {
	o.planTarget(opBranchIf, w.signed(23, 5))
	o.when = conditionOf(w.field(3, 0))
}

func planCompareBranch(o *op, w word) {
	o.planTarget(opBranchZero, w.signed(23, 5))
	o.sense, o.n, o.mask = !w.bit(24), source(w.d()), ones(w.width())
}

func planTestBranch(o *op, w word) {
	o.planTarget(opBranchZero, w.signed(18, 5))
	o.sense, o.n, o.mask = !w.bit(24), source(w.d()), 1<<(w.field(31, 31)<<5|w.field(23, 19))
}

func planBranchRegister(o *op, w word) {
	o.kind, o.n = opBranchRegister, source(w.n())
	o.planReturnAddress(w.bit(21))
}

func planAuthenticatedExit(o *op, w word) {
	planBranchRegister(o, w)
	o.n = slotOrSP(cpu.LR)
}
