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
	// maxOps bounds the host memory that a guest can fill with decoded code.
	maxOps = 1 << 20
	// maxStub is the length of the longest stub, the one for a selector.
	maxStub = 5
)

// room gives space for n ops. The caller then takes what it used from e.spare.
func (e *Engine) room(n int) []op {
	if len(e.spare) < n {
		e.spare = make([]op, min(max(e.allocated/2, minChunk), maxChunk))
		e.allocated += len(e.spare)
	}
	return e.spare[:n]
}

// trapOp makes the block for a trap. A built-in counts as one instruction.
func (e *Engine) trapOp(trap *cpu.Trap) *op {
	o := &e.room(1)[0]
	*o = op{kind: opTrap, count: 1, pc: trap.Addr, trap: trap}
	o.planSend(e.machine.Sends)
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
	ops := e.room(len(code) + maxStub + 1)[:0]
	var previous word
	for count, inStub := uint8(0), false; len(ops) == 0 || !ops[len(ops)-1].kind.endsBlock(); {
		// An op that does nothing gives up its place, unless its pc names the block.
		if len(ops) < 2 || ops[len(ops)-1].kind != opNothing {
			ops = ops[:len(ops)+1]
		}
		o := &ops[len(ops)-1]
		if len(code) == 0 {
			*o = op{kind: opBranch, count: count, pc: pc, d: discardSlot, target: pc}
			break
		}
		count++
		*o = op{count: count, pc: pc}
		e.decoder.decode(o, code[0])
		if code, pc = code[1:], pc+4; len(code) > 0 {
			o.planFencedPair(previous, code[0])
		}
		previous = o.word
		if o.kind == opBranch && !inStub {
			if stub := e.stubAt(o.target); stub != nil {
				o.kind, code, pc, inStub = opConstant, stub, o.target, true
			}
		}
		for n := len(ops); n >= 2 && fuse(&ops[n-2], &ops[n-1]); n-- {
			ops = ops[:n-1]
		}
	}
	e.spare = e.spare[len(ops):]
	return &ops[0], nil
}

// stubAt gives the code at pc if it is a linker's stub, for a symbol or for a
// selector: a few instructions that end in "br x16". A stub is copied into each
// block that calls it, so that each call site has a link of its own.
func (e *Engine) stubAt(pc mem.Addr) []word {
	const branchToX16, branchGroup = 0xd61f0200, 0b101
	code := e.fetch(pc)
	for i, w := range code[:min(len(code), maxStub)] {
		if w.field(28, 26) == branchGroup && w != nop {
			return choose(w == branchToX16, code[:i+1], nil)
		}
	}
	return nil
}

// fuse makes first do the work of second too, if there is an op for that.
func fuse(first, second *op) bool {
	switch first.kind {
	case opSubFlags:
		if second.kind != opBranchIf || !fuseComparison(first, second) {
			return false
		}
	case opConstant:
		if !fuseConstant(first, second) {
			return false
		}
	case opLoadFixed:
		viaX16 := first.d == slotOrSP(x16) && (first.n == discardSlot || first.n == first.d && first.imm == uint64(first.target&^(mem.PageSize-1)))
		if !viaX16 || first.target%8 != 0 || second.kind != opBranchRegister || second.n != first.d || second.d != discardSlot {
			return false
		}
		first.kind, first.d = opBranchStub, discardSlot
	default:
		return false
	}
	first.count = second.count
	return true
}

func fuseComparison(first, second *op) bool {
	const eq, cs, hi, ge, gt = 0, 1, 4, 5, 6
	code, inverse := second.word.field(3, 1), second.word.bit(0)
	switch code {
	case eq:
		first.kind, first.sense = opBranchEqual, !inverse
	case cs, ge:
		first.kind, first.sense = opBranchLess, inverse
	case hi, gt:
		first.kind, first.sense = opBranchGreater, !inverse
	default:
		return false
	}
	first.target, first.bias = second.target, oneIf(code >= ge)<<(63-first.shift)
	return true
}

func fuseConstant(first, second *op) bool {
	switch {
	case second.kind == opInsert && second.d == first.d:
		first.imm = first.imm&second.mask | second.imm
	case second.kind == opAddImm && second.n == first.d && second.d == first.d:
		first.imm = (first.imm + second.imm) & second.mask
	case second.kind == opLoad64 && second.n == first.d:
		first.kind, first.n, first.d = opLoadFixed, first.d, second.d
		first.target, first.mask = untagged(first.imm+second.imm), uint64(second.pc)
	case second.kind == opBranchStub && second.d == discardSlot:
		first.kind, first.target, first.mask = opBranchStub, second.target, second.mask
	default:
		return false
	}
	return true
}
