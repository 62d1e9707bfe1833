// Package arm64 interprets the user-mode instructions of Apple's CPUs.
//
// Code is decoded when it first runs, a block at a time, into ops: small records
// with their operands worked out. The loop in run.go executes the commonest
// instructions itself. For any other, the op holds a function that takes its
// fields from the instruction word, as the architecture manual does. Those
// functions are in a file for each group of instructions, under a table of the
// group's bit patterns.
//
// Pointers carry no signatures here, so pointer authentication does nothing.
package arm64

import (
	"encoding/binary"
	"sync"
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Engine is the interpreter of one machine. All its threads share decoded code.
type Engine struct {
	// SystemCall, if set, stands in for the kernel at an svc instruction. The
	// call's number is in x16. It gives the result in x0, and reports failure
	// as Darwin does, by the carry flag, with the errno as the result. Set it
	// before any code runs.
	SystemCall func(t *cpu.Thread, number int64) (failed bool, err error)
	// Reached, if set, is told of each block or trap that is entered for the first time
	// since Forget.
	Reached func(block mem.Addr)

	machine *cpu.Machine
	// recent finds most blocks with no lock.
	recent [1 << 11]atomic.Pointer[op]

	mu      sync.Mutex
	decoder decoder
	blocks  map[mem.Addr]*op
	// pages are those that blocks were decoded from.
	pages map[mem.Addr]struct{}
	// linked are the ops that point to another block.
	linked []*op
	// spare is room for new ops.
	spare     []op
	allocated int

	// wide makes 128-bit atomic operations exclude each other.
	wide sync.Mutex
}

// New makes the interpreter for a machine. The result is an *Engine.
func New(m *cpu.Machine) (cpu.Engine, error) {
	e := &Engine{machine: m, blocks: map[mem.Addr]*op{}, pages: map[mem.Addr]struct{}{}}
	m.Mem.ObserveCode(e.Invalidate)
	return e, nil
}

// WriteTrap implements cpu.Engine. Traps are known by their addresses, so these
// bytes are only ever read as data.
func (e *Engine) WriteTrap(code []byte, _ *cpu.Trap) {
	const breakpoint = 0xd4200020
	for at := 0; at < len(code); at += 4 {
		binary.LittleEndian.PutUint32(code[at:], breakpoint)
	}
}

// Invalidate says that the code in r has changed, as sys_icache_invalidate does.
// That is rare, so if any of it has run, all blocks are dropped. A thread that is
// inside one finishes it.
func (e *Engine) Invalidate(r mem.Range) {
	e.mu.Lock()
	defer e.mu.Unlock()
	stale := false
	for page := range e.pages {
		stale = stale || page < r.End && r.Start < page+mem.PageSize
	}
	if stale {
		e.dropBlocks()
	}
}

// Forget drops all decoded code.
func (e *Engine) Forget() { e.Invalidate(mem.Range{End: mem.Top}) }

func (e *Engine) dropBlocks() {
	for i := range e.recent {
		if e.recent[i].Load() != nil {
			e.recent[i].Store(nil)
		}
	}
	for _, o := range e.linked {
		o.link.Store(nil)
	}
	e.linked, e.spare, e.allocated = nil, nil, 0
	clear(e.blocks)
	clear(e.pages)
}

func (e *Engine) slot(pc mem.Addr) *atomic.Pointer[op] {
	return &e.recent[(pc>>2^pc>>13)%mem.Addr(len(e.recent))]
}

// cached is the block at pc, if it can be had with no lock.
func (e *Engine) cached(pc mem.Addr) *op {
	if block := e.slot(pc).Load(); block != nil && block.pc == pc {
		return block
	}
	return nil
}

// resolve finds or decodes the block at pc. If the op from has no link yet, it
// gets this one. A link is never replaced: the first target of an indirect
// branch is usually its only one, and threads that only read do not contend.
func (e *Engine) resolve(from *op, pc mem.Addr) (*op, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.allocated > maxOps {
		e.dropBlocks()
	}
	block := e.blocks[pc]
	if block == nil {
		var err error
		if block, err = e.translate(pc); err != nil {
			return nil, err
		}
		if e.blocks[pc] = block; e.Reached != nil {
			e.Reached(pc)
		}
	}
	e.slot(pc).Store(block)
	if from == nil || from.link.Load() != nil {
		return block, nil
	}
	if block.trap != nil && from.trap == nil {
		// Each call site gets its own copy of a trap, whose link then remembers
		// where that site's objc_msgSend went.
		block = e.trapOp(block.trap)
	}
	from.link.Store(block)
	e.linked = append(e.linked, from)
	return block, nil
}
