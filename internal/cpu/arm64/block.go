package arm64

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

const (
	// maxBlock bounds the instructions of a block, and so what is decoded in
	// vain after a conditional branch that is always taken.
	maxBlock = 48
	// Ops are allocated in chunks that grow from minChunk to maxChunk.
	minChunk, maxChunk = 128, 2048
	stubLength         = 3
)

// room gives space for n ops. The caller then takes what it used from e.spare.
func (e *Engine) room(n int) []op {
	if len(e.spare) < n {
		e.spare = make([]op, min(max(len(e.blocks), minChunk), maxChunk))
	}
	return e.spare[:n]
}

// trapOp makes the block for a trap. A built-in counts as one instruction.
func (e *Engine) trapOp(trap *cpu.Trap) *op {
	o := &e.room(1)[0]
	*o = op{kind: opTrap, count: 1, pc: trap.Addr, trap: trap}
	if trap.Func == nil {
		o.kind, o.count = opReturnToGo, 0
	}
	e.spare = e.spare[1:]
	return o
}

// fetch gives the code from pc to the end of its page, if it may be executed.
func (e *Engine) fetch(pc mem.Addr) []word {
	m := e.machine
	if perm, _ := m.Mem.Perm(pc); perm&mem.Exec == 0 || pc%4 != 0 || m.Traps().Contains(pc) {
		return nil
	}
	e.pages[pc&^(mem.PageSize-1)] = struct{}{}
	return wordsAt(m.Mem, pc, int(mem.PageSize-pc%mem.PageSize)/4)
}

// translate decodes the block at pc. It runs through conditional branches, up to
// the first instruction that always leaves.
func (e *Engine) translate(pc mem.Addr) (*op, error) {
	if trap := e.machine.TrapAt(pc); trap != nil {
		return e.trapOp(trap), nil
	}
	code := e.fetch(pc)
	if code == nil {
		return nil, &mem.Fault{Addr: pc, Need: mem.Exec}
	}
	code = code[:min(len(code), maxBlock)]
	ops, used := e.room(len(code)+1), 0
	for i := 0; used == 0 || !ops[used-1].kind.endsBlock(); i++ {
		o, at := &ops[used], pc+mem.Addr(i)*4
		if i == len(code) {
			*o = op{kind: opBranch, count: uint8(i), pc: at, d: discardSlot, target: at}
		} else {
			*o = op{count: uint8(i + 1), pc: at}
			e.decoder.decode(o, code[i])
			e.skipStub(o)
		}
		if used == 0 || !fuse(&ops[used-1], o) {
			used++
		}
	}
	e.spare = e.spare[used:]
	return &ops[0], nil
}

// fuse makes first do the work of second too, if there is an op for that.
func fuse(first, second *op) bool {
	switch {
	case first.kind == opSubFlags && second.kind == opBranchIf:
		first.kind, first.when, first.target = opSubBranch, second.when, second.target
	case first.kind == opConstant && second.kind == opInsert && second.d == first.d:
		first.imm = first.imm&second.mask | second.imm
	case first.kind == opConstant && second.kind == opAddImm && second.n == first.d && second.d == first.d:
		first.imm = (first.imm + second.imm) & second.mask
	case first.kind == opConstant && second.kind == opLoad64 && second.n == first.d:
		first.kind, first.n, first.d = opLoadFixed, first.d, second.d
		first.target, first.mask = untagged(first.imm+second.imm), uint64(second.pc)
	default:
		return false
	}
	first.count = second.count
	return true
}

// skipStub makes a branch to a symbol stub (adrp x16; ldr x16, [x16, offset];
// br x16) do the stub's work itself. The call site then has its own link.
func (e *Engine) skipStub(o *op) {
	if o.kind != opBranch {
		return
	}
	const adrpX16, ldrX16, brX16 = 0x90000010, 0xf9400210, 0xd61f0200
	stub := e.fetch(o.target)
	if len(stub) < stubLength || stub[2] != brX16 || stub[0]&0x9f00001f != adrpX16 || stub[1]&0xffc003ff != ldrX16 {
		return
	}
	o.kind, o.mask = opBranchStub, uint64(o.target)
	o.target = mem.Addr(relativeAddress(o.target, stub[0]) + uint64(stub[1].field(21, 10))*8)
	o.count += stubLength
}
