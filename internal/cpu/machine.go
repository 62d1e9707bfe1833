// Package cpu is what runs guest code: threads, calling conventions, and the
// interface behind which the engines sit.
//
// An engine runs guest code until it reaches a trap, the address of a built-in
// function. The built-in is Go code: it reads its arguments from the Thread,
// does the work, and either returns or jumps on. It may run more guest code with
// Thread.Call, so guest and Go frames alternate to any depth. An exception, a
// fault or a spent budget crosses the Go frames as an error.
package cpu

import (
	"sync"
	"sync/atomic"

	"github.com/premain-go/premain/internal/mem"
)

// Engine executes one CPU's instructions.
type Engine interface {
	// Run executes from t.PC until control reaches the machine's ReturnAddress,
	// and then returns nil. At any other trap it stores the registers in t, calls
	// t.Enter and goes on from t.PC. It returns Enter's error, or that of a
	// faulting instruction, with t's registers describing the place. Run is
	// re-entrant, and is called from many goroutines for different threads.
	Run(t *Thread) error
	// WriteTrap fills the TrapSize bytes of code at trap.Addr.
	WriteTrap(code []byte, trap *Trap)
}

// Machine is a guest's memory, engine and threads.
type Machine struct {
	Mem   *mem.Space
	ABI   *ABI
	Sched Scheduler
	// Engine is nil when no guest code runs.
	Engine Engine
	// Backtrace gives the addresses of a thread's frames, innermost first.
	// It may be nil.
	Backtrace func(*Thread) []mem.Addr
	// Deliver, if set, offers an error that is about to become a Crash to the
	// guest's signal handlers. The registers are those of the place. It returns
	// nil for the guest to go on from t.PC, and else the error or a Transfer.
	Deliver func(t *Thread, fatal error) error
	// Sends is set by the Objective-C runtime before any code runs.
	Sends Sends

	traps trapTable

	stopped   atomic.Pointer[error]
	running   sync.WaitGroup
	mu        sync.Mutex
	threads   map[*Thread]struct{}
	lastID    uint64
	locals    int
	onStart   []func(*Thread)
	onExit    []Func
	onAbandon []func(*Thread)
}

// Sends lets an engine serve hits in the method cache without entering a trap.
type Sends struct {
	// Library is the one whose objc_msgSend and objc_msgSendSuper2 are meant.
	Library string
	// ClassMask takes the class from an isa.
	ClassMask uint64
}

// NewMachine makes a machine. newEngine is nil when no guest code is to run.
func NewMachine(space *mem.Space, abi *ABI, sched Scheduler, newEngine func(*Machine) (Engine, error)) (*Machine, error) {
	m := &Machine{Mem: space, ABI: abi, Sched: sched, threads: map[*Thread]struct{}{}}
	var err error
	if m.traps.base, err = space.Reserve(maxTraps * TrapSize); err != nil {
		return nil, err
	}
	if newEngine != nil {
		if m.Engine, err = newEngine(m); err != nil {
			return nil, err
		}
	}
	return m, mem.Try(func() { m.NewTrap("", "<return to built-in>", nil) })
}

// OnThreadStart adds a function that prepares each new thread. It is called by
// the thread that makes it, before the new one runs.
func (m *Machine) OnThreadStart(f func(*Thread)) { m.onStart = append(m.onStart, f) }

// OnThreadExit adds a function that each started thread runs as it ends.
func (m *Machine) OnThreadExit(f Func) { m.onExit = append(m.onExit, f) }

// OnAbandon adds a function for Thread.Abandon to call. It releases the locks
// that guest code took on that thread and will now never release.
func (m *Machine) OnAbandon(f func(*Thread)) { m.onAbandon = append(m.onAbandon, f) }

// Stop ends the guest: every thread fails with cause when it next blocks or
// refuels. Only the first cause counts.
func (m *Machine) Stop(cause error) {
	if !m.stopped.CompareAndSwap(nil, &cause) {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for t := range m.threads {
		m.Sched.Unpark(t)
	}
}

// Stopped gives the cause passed to Stop, or nil.
func (m *Machine) Stopped() error {
	if cause := m.stopped.Load(); cause != nil {
		return *cause
	}
	return nil
}

// Shutdown stops the guest and waits for the started threads to end. After it,
// nothing touches guest memory. main is the thread that was never started.
func (m *Machine) Shutdown(main *Thread) {
	m.Stop(ErrShutdown)
	m.Sched.Leave(main)
	m.running.Wait()
}
