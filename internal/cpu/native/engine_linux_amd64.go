package native

import (
	"errors"
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// The engine's words at the end of a thread's specific data, as offsets from %gs.
const (
	slotContext   = (cpu.TSDSlots - 1) * 8
	slotRegisters = slotContext - 8
	slotExit      = slotContext - 16
	slotScratch   = slotContext - 24
	slotRounding  = slotContext - 32
	// TSDBytes is how much they take.
	TSDBytes = slotContext + 8 - slotRounding
)

// For assembly, which sees only this package's names.
const (
	registersX  = unsafe.Offsetof(cpu.Registers{}.X)
	registersPC = unsafe.Offsetof(cpu.Registers{}.PC)
	registersV  = unsafe.Offsetof(cpu.Registers{}.V)
	guestBottom = uint64(mem.Bottom)
	guestTop    = uint64(mem.Top)

	rax, rdx, rcx, rbx = cpu.RAX, cpu.RDX, cpu.RCX, cpu.RBX
	rsi, rdi, rbp, rsp = cpu.RSI, cpu.RDI, cpu.RBP, cpu.RSP
)

// step is how assembly goes on after Go has had its turn.
type step uint8

const (
	// jump resumes with the registers that a call passes on.
	jump step = iota
	// ret is jump by a return instruction, which the CPU predicts.
	ret
	// restore resumes with every bit of state, as a signal found it.
	restore
	finish
)

// context is a guest thread's state in the engine.
type context struct {
	thread    *cpu.Thread
	registers *cpu.Registers
	tsd       mem.Addr
	// The innermost run's frame, and the place in it to come back to.
	goSP, goBP, goPC uintptr

	next    step
	pushX87 bool
	// rounding is the guest's MXCSR, or 0 if that is the default.
	rounding uint32
	// trapOffset says which trap was reached, unless signal.number is set.
	trapOffset uint64
	signal     signalInfo
	// interrupted is the rest of the CPU's state at the signal.
	interrupted *fullState
	faults      []suspendedFault
	err         error
}

type engine struct {
	machine  *cpu.Machine
	options  Options
	contexts cpu.Local[context]
}

// New makes the engine for a machine, as cpu.NewMachine asks.
func (o Options) New(m *cpu.Machine) (cpu.Engine, error) {
	if !Available() {
		return nil, ErrUnsupported
	}
	if base, _ := m.Mem.Raw(); base != nil || m.ABI.Arch != cpu.X86_64 {
		return nil, errors.New("the native engine needs an x86-64 guest at the host's own addresses")
	}
	return &engine{machine: m, options: o, contexts: cpu.NewLocal[context](m)}, installHandlers()
}

// run executes guest code, calling stopped whenever it stops, until that says finish.
func run(c *context)

// entryPoints gives the addresses of the assembly that Go never calls.
func entryPoints() (exit, signalHandler uintptr)

// Run implements cpu.Engine.
func (e *engine) Run(t *cpu.Thread) error {
	c := e.contexts.Of(t)
	if c.thread == nil {
		c.attach(t)
	}
	if err := checkTarget(t.PC); err != nil {
		return err
	}
	c.next, c.pushX87 = jump, false
	if len(c.faults) > 0 {
		c.resumeFault()
	}
	run(c)
	err := c.err
	c.err = nil
	return err
}

func (c *context) attach(t *cpu.Thread) {
	c.thread, c.registers, c.tsd, c.interrupted = t, &t.Registers, t.TSD, newFullState()
	exit, _ := entryPoints()
	// The thread keeps both objects alive, and Go's heap does not move.
	t.Mem.SetU64(t.TSD+slotContext, uint64(uintptr(unsafe.Pointer(c))))
	t.Mem.SetU64(t.TSD+slotRegisters, uint64(uintptr(unsafe.Pointer(c.registers))))
	t.Mem.SetU64(t.TSD+slotExit, uint64(exit))
}

// checkTarget keeps a wild jump that Go makes for the guest out of the host's code.
func checkTarget(pc mem.Addr) error {
	if pc-mem.Bottom >= mem.Top-mem.Bottom {
		return &mem.Fault{Addr: pc, Need: mem.Exec}
	}
	return nil
}

// stopped is Go's turn. Assembly calls it on the goroutine's stack, with the
// guest's registers stored. Like any Go function it begins by yielding if the
// scheduler has asked for that, which is all that a preemption needs.
func stopped(c *context) {
	var next step
	var err error
	if c.signal.number == 0 {
		next, err = c.serveTraps()
	} else {
		next, err = restore, c.serveSignal()
	}
	if err != nil {
		next, c.err = finish, err
	}
	c.next = next
}

func (c *context) serveTraps() (step, error) {
	t := c.thread
	m, afterReturn := t.Machine, t.X[cpu.RSP]+8
	t.PC = m.Traps().Start + mem.Addr(c.trapOffset)
	for trap := m.TrapAt(t.PC); trap != nil; trap = m.TrapAt(t.PC) {
		if trap.Func == nil {
			return finish, nil
		}
		if err := t.Spend(1); err != nil {
			return finish, err
		}
		if err := t.Enter(trap); err != nil {
			return finish, err
		}
	}
	c.pushX87, t.ResultOnX87 = t.ResultOnX87, false
	if t.X[cpu.RSP] == afterReturn {
		return ret, checkTarget(t.PC)
	}
	return jump, checkTarget(t.PC)
}
