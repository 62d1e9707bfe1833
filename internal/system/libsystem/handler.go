package libsystem

import (
	"errors"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// cause is what a handler learns from its siginfo_t.
type cause struct {
	signal, code int
	address      mem.Addr
}

// The values of si_code.
const (
	badAccess  = 2
	sentByUser = 0x10001
)

// causeOf gives the signal that a device would raise for an error.
func (l *Library) causeOf(err error) (c cause, isSignal bool) {
	if signal, ok := errors.AsType[*cpu.Signal](err); ok {
		return cause{signal: signal.Number}, 0 < signal.Number && signal.Number < signalCount
	}
	fault, ok := errors.AsType[*mem.Fault](err)
	if !ok || fault.Cause != nil {
		return cause{signal: cpu.SIGABRT}, errors.Is(err, mem.ErrBadFree)
	}
	// Darwin tells a page that forbids the access from no page at all.
	if _, isMapped := l.mem.Perm(fault.Addr); isMapped {
		return cause{cpu.SIGBUS, badAccess, fault.Addr}, true
	}
	return cause{cpu.SIGSEGV, badAccess, fault.Addr}, true
}

// SignalOf gives the number of the signal with which an error would end a
// process on a device.
func (l *Library) SignalOf(err error) (signal int, isSignal bool) {
	c, isSignal := l.causeOf(err)
	return c.signal, isSignal
}

// deliver is the machine's Deliver.
func (l *Library) deliver(t *cpu.Thread, fatal error) error {
	if _, ours := errors.AsType[*builtin.UnimplementedError](fatal); ours {
		// A device would have gone on, so the output so far must not be lost.
		_ = l.Flush(t)
	}
	c, isSignal := l.causeOf(fatal)
	if _, wasSent := errors.AsType[raised](fatal); wasSent || !isSignal {
		return fatal
	}
	aborting := c.signal == cpu.SIGABRT
	if aborting {
		// Darwin's abort flushes the streams. No other crash does.
		if err := l.Flush(t); err != nil {
			return fatal
		}
	}
	action := l.exchangeAction(c.signal, nil)
	// In the sandbox, one SDK's crash reporter must not hide another's crash.
	if action.handler <= ignoreAction || l.host.Sandboxed() || !aborting && l.threads.Of(t).blocked&setOf(c.signal) != 0 {
		return fatal
	}
	switch err := l.handle(t, c, action); {
	case errors.Is(err, errNoRoom), err == nil && aborting:
		return fatal
	default:
		return err
	}
}

var errNoRoom = &cpu.Signal{Number: cpu.SIGILL, Reason: "the stack has no room for a signal handler"}

// The layout of what a handler finds on its stack.
const (
	frameInfo     = 0
	frameContext  = 112
	frameMachine  = 176
	machineSize   = 816
	frameSize     = frameMachine + machineSize
	frameRedZone  = 128
	maxHandlers   = 256
	machineStates = 16
)

// handle runs a signal's handler. Afterwards the registers are those that it
// left in its context.
func (l *Library) handle(t *cpu.Thread, c cause, chosen action) error {
	state, interrupted := l.threads.Of(t), t.Registers
	top := t.StackPointer() - frameRedZone
	if alternate := state.alternateStack; chosen.flags&onAlternateStack != 0 && alternate.Size() > 0 && !alternate.Contains(top) {
		top = alternate.End
	}
	frame := (top - frameSize) &^ 15
	if t.Mem.Accessible(frame, frameSize, mem.Write) < frameSize || state.handlers == maxHandlers {
		return errNoRoom
	}
	blocked := state.blocked
	l.writeFrame(t, frame, c, blocked)
	if state.blocked |= chosen.mask; chosen.flags&noDefer == 0 {
		state.blocked |= setOf(c.signal)
	}
	if chosen.flags&resetHandler != 0 {
		l.exchangeAction(c.signal, new(action))
	}
	state.handlers++
	t.X[t.ABI.SP] = uint64(frame)
	_, err := t.Call(chosen.handler, uint64(c.signal), uint64(frame+frameInfo), uint64(frame+frameContext))
	t.Registers = interrupted
	if state.handlers--; err != nil {
		return err
	}
	if c.code != sentByUser {
		eachInContext(t, frame, func(register *uint64, slot mem.Addr) { *register = t.Mem.U64(slot) })
	}
	return l.setBlocked(t, blocked)
}

func (l *Library) writeFrame(t *cpu.Thread, frame mem.Addr, c cause, blocked signalSet) {
	m := t.Mem
	clear(m.Writable(frame, frameSize))
	setInts(m, frame+frameInfo, c.signal, 0, c.code, l.identity().PID, l.identity().UID)
	m.SetPtr(frame+frameInfo+24, c.address)
	m.SetU32(frame+frameContext+4, uint32(blocked))
	setWords(m, frame+frameContext+40, machineSize, frame+frameMachine)
	if t.ABI.Arch == cpu.ARM64 {
		m.SetPtr(frame+frameMachine, c.address)
	} else {
		m.SetPtr(frame+frameMachine+8, c.address)
	}
	eachInContext(t, frame, func(register *uint64, slot mem.Addr) { m.SetU64(slot, *register) })
}

// eachInContext visits the general registers with their places in an mcontext_t.
func eachInContext(t *cpu.Thread, frame mem.Addr, visit func(register *uint64, slot mem.Addr)) {
	slot, count := frame+frameMachine+machineStates, len(t.X)
	firstOnX86 := [...]int{cpu.RAX, cpu.RBX, cpu.RCX, cpu.RDX, cpu.RDI, cpu.RSI}
	if t.ABI.Arch == cpu.X86_64 {
		count = cpu.R15 + 1
	}
	for r := range count {
		if t.ABI.Arch == cpu.X86_64 && r < len(firstOnX86) {
			r = firstOnX86[r]
		}
		visit(&t.X[r], slot)
		slot += 8
	}
	visit((*uint64)(&t.PC), slot)
}
