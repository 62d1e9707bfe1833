package native

import (
	"fmt"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// preemptSignal is how Go's scheduler and collector interrupt a goroutine.
const preemptSignal = int(unix.SIGURG)

// sigaction, siginfo and ucontext are the kernel's structures, as far as needed.
type sigaction struct {
	handler, flags, restorer uintptr
	mask                     uint64
}

type siginfo struct {
	_, _, code int32
	address    uint64
}

type ucontext struct {
	_                     [5 + 15]uint64
	rsp, rip, flags, _    uint64
	errorCode, trapNumber uint64
}

// goHandlers holds, for each signal, the handler that ours stands in front of.
// Signal handlers belong to the whole process, and so must this.
var goHandlers [32]uintptr

func installHandlers() error {
	_, ours := entryPoints()
	for _, signal := range []unix.Signal{unix.SIGURG, unix.SIGSEGV, unix.SIGBUS, unix.SIGILL, unix.SIGTRAP, unix.SIGFPE} {
		var action sigaction
		if err := exchangeAction(signal, nil, &action); err != nil {
			return err
		}
		if action.handler == ours {
			continue
		}
		// Go's flags stay, so the handler runs on the thread's signal stack.
		goHandlers[signal], action.handler = action.handler, ours
		if err := exchangeAction(signal, &action, nil); err != nil {
			return err
		}
	}
	return nil
}

func exchangeAction(signal unix.Signal, set, get *sigaction) error {
	const maskSize = 8
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(get)), maskSize, 0, 0)
	if errno != 0 {
		return fmt.Errorf("handling the signal %q: %w", signal, errno)
	}
	return nil
}

// signalInfo is what the handler notes of a signal that stopped the guest.
type signalInfo struct {
	number                int64
	address               mem.Addr
	errorCode, trapNumber uint64
}

// The CPU's numbers for what it objected to, and the bits of a page fault's code.
const (
	divideError = 0
	pageFault   = 14

	faultOnWrite = 1 << 1
	faultOnFetch = 1 << 4
)

// crash is the error of a signal other than preemption, as Darwin would send it.
func (s signalInfo) crash() error {
	switch signal := unix.Signal(s.number); {
	case signal == unix.SIGILL:
		return &cpu.Signal{Number: cpu.SIGILL, Reason: "illegal instruction"}
	case signal == unix.SIGTRAP:
		return &cpu.Signal{Number: cpu.SIGTRAP, Reason: "breakpoint instruction"}
	case signal == unix.SIGFPE && s.trapNumber == divideError:
		return &cpu.Signal{Number: cpu.SIGFPE, Reason: "integer division by zero, or one that overflows"}
	case signal == unix.SIGFPE:
		return &cpu.Signal{Number: cpu.SIGFPE, Reason: "floating-point exception"}
	case s.trapNumber != pageFault:
		return &cpu.Signal{Number: cpu.SIGSEGV, Reason: "general protection fault: a wild pointer, or a misaligned vector"}
	case s.errorCode&faultOnFetch != 0:
		return &mem.Fault{Addr: s.address, Need: mem.Exec}
	case s.errorCode&faultOnWrite != 0:
		return &mem.Fault{Addr: s.address, Need: mem.Write}
	}
	return &mem.Fault{Addr: s.address, Need: mem.Read}
}

// savedFeatures selects for XSAVE the x87, SSE, AVX and AVX-512 registers.
const savedFeatures = 0xe7

// fullState is what lives in the CPU between any two instructions, beyond
// cpu.Registers.
type fullState struct {
	// extended is in the format of XSAVE, which needs an alignment of 64.
	extended [2944]byte
	flags    uint64
}

func newFullState() *fullState {
	const alignment = 64
	room := unsafe.Pointer(new([unsafe.Sizeof(fullState{}) + alignment]byte))
	return (*fullState)(unsafe.Add(room, -uintptr(room)%alignment))
}

// suspendedFault lets a faulting instruction be tried again, if the guest has a
// signal handler and that returns.
type suspendedFault struct {
	depth  int
	pc, sp mem.Addr
	state  fullState
}

func (c *context) serveSignal() error {
	t, signal := c.thread, c.signal
	c.signal.number = 0
	if signal.number == int64(preemptSignal) {
		return t.Machine.Stopped()
	}
	if trap := t.Machine.TrapAround(t.PC); trap != nil {
		// A fast path that faults falls back, so Go decides what the fault means.
		if exit := trap.End - cpu.TrapSize; t.PC < exit {
			t.PC = exit
			return nil
		}
		t.PC = trap.Addr
	}
	depth := len(t.Suspended())
	c.faults = slices.DeleteFunc(c.faults, func(f suspendedFault) bool { return f.depth >= depth })
	c.faults = append(c.faults, suspendedFault{depth, t.PC, t.StackPointer(), *c.interrupted})
	return signal.crash()
}

// resumeFault restores the whole state if the thread goes on where it faulted.
func (c *context) resumeFault() {
	t := c.thread
	for i := range c.faults {
		if f := &c.faults[i]; f.depth == len(t.Suspended()) && f.pc == t.PC && f.sp == t.StackPointer() {
			*c.interrupted, c.next, c.faults = f.state, restore, c.faults[:i]
			return
		}
	}
}
