package unwind

import (
	"errors"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

var errNoProgress = errors.New("the stack is corrupt: a caller's frame is not above its callee's")

// Cursor is one frame of a stack, with the registers as that frame will see them
// when its callee is gone. Like other readers of guest memory, it may fault.
type Cursor struct {
	// PC is the return address, within the frame's function.
	PC        mem.Addr
	registers [registerCount]uint64
	unwinder  *Unwinder
	thread    *cpu.Thread
	// waiting counts the thread's Suspended entries that lie further out.
	waiting int
}

// Start puts the cursor on the caller of the built-in that t has entered.
func (c *Cursor) Start(u *Unwinder, t *cpu.Thread) {
	c.attach(u, t)
	c.leaveAtEntry()
}

func (c *Cursor) attach(u *Unwinder, t *cpu.Thread) {
	c.unwinder, c.thread, c.waiting = u, t, len(t.Suspended())
	c.load(&t.Registers)
}

func (c *Cursor) load(r *cpu.Registers) {
	c.PC = r.PC
	*(*[d8]uint64)(c.registers[:]) = r.X
	if c.thread.ABI.Arch == cpu.ARM64 {
		for i := range register(savedVectors) {
			c.registers[d8+i] = r.V[8+i][0]
		}
	}
}

// leaveAtEntry steps out of a function that has not yet touched the stack.
func (c *Cursor) leaveAtEntry() {
	if c.thread.ABI.Arch == cpu.ARM64 {
		c.takeReturnAddress(cpu.LR)
		return
	}
	c.PC = c.thread.Mem.Ptr(c.SP())
	c.registers[cpu.RSP] += 8
}

// SP is the frame's stack pointer, which tells it from all other frames.
func (c *Cursor) SP() mem.Addr { return mem.Addr(c.registers[c.thread.ABI.SP]) }

// Register is the integer register with a DWARF number.
func (c *Cursor) Register(number int) *uint64 { return &c.registers[number&31] }

// InBuiltin reports whether the frame is that of Go code, which called the guest.
// Such a frame has no Site, and is left with LeaveBuiltin.
func (c *Cursor) InBuiltin() bool { return c.PC == c.thread.Machine.ReturnAddress() }

// Depth is, for a frame that is InBuiltin, the length of the thread's Suspended
// during that built-in's Call.
func (c *Cursor) Depth() int { return c.waiting }

// LeaveBuiltin moves on to the guest frame that called the next waiting built-in,
// and gives that built-in's address. It gives 0 at the end of the stack.
func (c *Cursor) LeaveBuiltin() mem.Addr {
	if c.waiting <= 1 {
		return 0
	}
	c.waiting--
	entry := &c.thread.Suspended()[c.waiting]
	c.load(entry)
	c.leaveAtEntry()
	return entry.PC
}

// Site describes the frame.
func (c *Cursor) Site() *Site { return c.unwinder.SiteOf(c.PC) }

// Step moves on to the caller. site is the frame's own.
func (c *Cursor) Step(site *Site) error {
	if site.Err != nil {
		return site.Err
	}
	return c.stepOutwards(&site.layout)
}

func (c *Cursor) stepOutwards(l *layout) error {
	before := c.SP()
	if c.undo(l); c.SP() <= before {
		return errNoProgress
	}
	return nil
}

// undo reverses a prologue and the call before it.
func (c *Cursor) undo(l *layout) {
	t, cfa := c.thread, c.registers[l.base]+uint64(l.offset)
	for _, s := range l.saves {
		switch s.place {
		case inMemory:
			c.registers[s.register] = t.Mem.U64(mem.Addr(cfa + uint64(s.operand)))
		case isAddress:
			c.registers[s.register] = cfa + uint64(s.operand)
		case inRegister:
			c.registers[s.register] = c.registers[s.operand]
		}
	}
	c.registers[t.ABI.SP] = cfa
	c.takeReturnAddress(returnRegister(t.ABI.Arch))
}

// takeReturnAddress uses a value up, so that a frame that claims to have saved no
// return address ends the walk, and does not repeat for ever.
func (c *Cursor) takeReturnAddress(r register) { c.PC, c.registers[r] = mem.Addr(c.registers[r]), 0 }

// Install ends the present built-in by resuming the guest in this frame, at PC.
// No waiting built-in may lie between the two. site is the frame's own.
func (c *Cursor) Install(site *Site) error {
	t := c.thread
	t.X = [d8]uint64(c.registers[:])
	t.X[t.ABI.SP] += site.layout.pushed
	if t.ABI.Arch == cpu.ARM64 {
		for i := range register(savedVectors) {
			t.V[8+i] = cpu.Vector{c.registers[d8+i]}
		}
	}
	return t.Jump(c.PC)
}
