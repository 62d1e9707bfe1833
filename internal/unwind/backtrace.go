package unwind

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// MaxFrames bounds a backtrace, as the stack of an endless recursion needs.
const MaxFrames = 512

// Backtrace gives the thread's present address and then its return addresses,
// with the trap address of each built-in that waits in between. It never faults:
// where a stack is corrupt, it goes on from the next waiting built-in.
func (u *Unwinder) Backtrace(t *cpu.Thread) []mem.Addr {
	var c Cursor
	c.attach(u, t)
	var frames []mem.Addr
	onTrack := true
	if !c.InBuiltin() {
		frames = append(frames, t.PC)
		onTrack = mem.Try(c.leaveInnermost) == nil
	}
	for len(frames) < MaxFrames {
		if onTrack && !c.InBuiltin() && c.inCode(c.PC-1) {
			frames = c.appendShown(frames)
			onTrack = c.stepSomehow() == nil
			continue
		}
		if c.waiting <= 1 {
			break
		}
		frames = append(frames, t.Suspended()[c.waiting-1].PC)
		onTrack = mem.Try(func() { c.LeaveBuiltin() }) == nil
	}
	return frames
}

// appendShown makes a fast path's frame look like that of any other built-in. Code
// of no library is a part of the built-in that called it.
func (c *Cursor) appendShown(frames []mem.Addr) []mem.Addr {
	switch trap := c.thread.Machine.TrapAround(c.PC); {
	case trap == nil:
		return append(frames, c.PC)
	case trap.Library == "":
		return frames
	default:
		return append(frames, trap.Addr)
	}
}

func (c *Cursor) inCode(pc mem.Addr) bool {
	perm, _ := c.thread.Mem.Perm(pc)
	return perm&mem.Exec != 0
}

// stepSomehow is Step, with frame pointers where the tables are silent.
func (c *Cursor) stepSomehow() (err error) {
	defer mem.Catch(&err)
	return c.stepOutwards(c.layoutOrGuess(c.Site()))
}

func (c *Cursor) layoutOrGuess(site *Site) *layout {
	if site.Err == nil {
		return &site.layout
	}
	abi := c.thread.ABI
	guess := frameRecord(register(abi.FP), returnRegister(abi.Arch))
	return &guess
}

// leaveInnermost steps out of a frame that stopped at any instruction.
func (c *Cursor) leaveInnermost() {
	t := c.thread
	// A call to a bad address faults before the callee does anything.
	if t.Machine.Traps().Contains(c.PC) || !c.inCode(c.PC) {
		c.leaveAtEntry()
		return
	}
	site := c.unwinder.SiteOf(c.PC + 1)
	state := c.readAhead()
	// Stubs are the usual code that no table describes.
	if state == frameAbsent || state == frameUnknown && site.Err != nil {
		c.leaveAtEntry()
		return
	}
	// What an unfinished prologue has not yet pushed is still in its register.
	l := *c.layoutOrGuess(site)
	cfa := c.registers[l.base] + uint64(l.offset)
	l.saves = slices.DeleteFunc(slices.Clone(l.saves), func(s save) bool {
		return s.place == inMemory && mem.Addr(cfa+uint64(s.operand)) < t.StackPointer()
	})
	c.undo(&l)
}
