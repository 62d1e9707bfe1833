package cpu

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/premain-go/premain/internal/mem"
)

// Func is a built-in function. It is called with the registers as they are at a
// function's first instruction. It ends with one of the Thread's Return methods,
// with Jump, or with nil if it has no result. It must hold no sync.Mutex while it
// calls guest code or blocks.
type Func func(t *Thread) error

// Trap is a guest address that stands for a built-in function.
type Trap struct {
	// The built-in's code runs from Addr up to End.
	Addr, End mem.Addr
	// Library is the install name of the library that the function belongs to.
	Library string
	// Name is the function as a backtrace shows it: "strlen", "-[NSObject init]".
	Name string
	Func Func
}

const (
	// TrapSize is the distance between traps.
	TrapSize = 16
	maxTraps = 1 << 21
	// fastPathAlignment is the size of a cache line.
	fastPathAlignment = 64
)

// FastPaths is an Engine that gives some built-ins code of their own, which
// handles the common case and traps only for the rest.
type FastPaths interface {
	// TrapCodeSize is how many bytes WriteTrap will fill: a multiple of TrapSize,
	// and at most mem.Alignment.
	TrapCodeSize(library, name string) uint64
}

var errTooManyTraps = errors.New("too many built-in functions and block methods")

type trapTable struct {
	base mem.Addr
	mu   sync.Mutex
	all  atomic.Pointer[[]*Trap]
}

// NewTrap gives a built-in function a guest address of its own. Traps are never
// removed. Like the heap, it faults when memory is out.
func (m *Machine) NewTrap(library, name string, f Func) *Trap {
	m.traps.mu.Lock()
	defer m.traps.mu.Unlock()
	var all []*Trap
	if p := m.traps.all.Load(); p != nil {
		all = *p
	}
	size := uint64(TrapSize)
	if engine, ok := m.Engine.(FastPaths); ok {
		size = engine.TrapCodeSize(library, name)
	}
	if size > TrapSize {
		all = append(all, make([]*Trap, -len(all)&(fastPathAlignment/TrapSize-1))...)
	}
	if uint64(len(all))+size/TrapSize > maxTraps {
		panic(&mem.Fault{Cause: errTooManyTraps})
	}
	trap := &Trap{Addr: m.traps.base + mem.Addr(len(all))*TrapSize, Library: library, Name: name, Func: f}
	trap.End = trap.Addr + mem.Addr(size)
	if page := mem.RoundUp(trap.Addr, mem.Alignment); page < trap.End {
		// Writable, because traps are added while others on the page run.
		if err := m.Mem.Map(page, mem.Alignment, mem.ReadWrite|mem.Exec); err != nil {
			panic(&mem.Fault{Cause: err})
		}
	}
	if m.Engine != nil {
		m.Engine.WriteTrap(m.Mem.Writable(trap.Addr, size), trap)
	}
	all = append(append(all, trap), make([]*Trap, size/TrapSize-1)...)
	m.traps.all.Store(&all)
	return trap
}

// Traps is the range of addresses in which all traps lie.
func (m *Machine) Traps() mem.Range {
	return mem.Range{Start: m.traps.base, End: m.traps.base + maxTraps*TrapSize}
}

// TrapAt gives the trap at exactly this address, or nil.
func (m *Machine) TrapAt(a mem.Addr) *Trap {
	all, offset := *m.traps.all.Load(), uint64(a-m.traps.base)
	if offset%TrapSize != 0 || offset/TrapSize >= uint64(len(all)) {
		return nil
	}
	return all[offset/TrapSize]
}

// TrapNamed gives the address of the newest trap with a name, or 0.
func (m *Machine) TrapNamed(name string) mem.Addr {
	for _, trap := range slices.Backward(*m.traps.all.Load()) {
		if trap != nil && trap.Name == name {
			return trap.Addr
		}
	}
	return 0
}

// TrapAround gives the trap in whose code the address lies, or nil.
func (m *Machine) TrapAround(a mem.Addr) *Trap {
	all := *m.traps.all.Load()
	for i := uint64(a-m.traps.base) / TrapSize; i < uint64(len(all)); i-- {
		if trap := all[i]; trap != nil && a < trap.End {
			return trap
		} else if trap != nil {
			break
		}
	}
	return nil
}

// ReturnAddress is where guest code returns to when Go called it. It is the
// first trap, and has no Func.
func (m *Machine) ReturnAddress() mem.Addr { return m.traps.base }

// Transfer is an error that is on its way to a guest frame further out, as an
// exception or a longjmp is. Go frames pass it on like any error.
type Transfer interface {
	error
	// Continue is called in each built-in that the error leaves, with the
	// registers of that built-in's entry. If the target lies among the guest
	// frames that called the built-in, Continue sets the registers for it and
	// returns t.Jump. Otherwise it returns the Transfer, or another error.
	Continue(t *Thread) error
}

// Enter runs the built-in at t.PC for an engine. When it returns nil, t.PC is
// where guest code goes on.
func (t *Thread) Enter(trap *Trap) error {
	if err := trap.Func(t); err != nil {
		if err = t.Recover(err); err != nil {
			return err
		}
	}
	if !t.TakeJump() {
		t.ABI.Return(&t.Registers, t.Mem)
	}
	return nil
}

// Recover is the part of Enter that gets a built-in's error. It returns nil if
// that was a Transfer to one of the frames that called the built-in.
func (t *Thread) Recover(err error) error {
	if transfer, ok := errors.AsType[Transfer](err); ok {
		return transfer.Continue(t)
	}
	return err
}

// TakeJump is the part of Enter that asks whether the built-in ended with Jump.
func (t *Thread) TakeJump() bool {
	jumped := t.jumped
	t.jumped = false
	return jumped
}

// Jump ends a built-in with a tail call: the guest goes on at target, with the
// registers and the stack as they now are.
func (t *Thread) Jump(target mem.Addr) error {
	t.PC, t.jumped = target, true
	return nil
}
