// Package libthread is the part of libSystem that deals with threads: pthreads,
// locks, Mach semaphores and libdispatch.
//
// An uncontended lock is one atomic operation on guest memory. All else happens
// under the Library's one mutex, and every wait goes through the machine's
// scheduler, so the same code serves real threads and the sandbox's turns.
package libthread

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// Config is what the library needs from the rest of the process.
type Config struct {
	// Symbol gives the address of a built-in function or variable, by its C name.
	// Through it the library reaches blocks, objects and autorelease pools.
	Symbol func(name string) mem.Addr

	// Hold keeps new threads and asynchronous work from starting until RunHeld,
	// or until the main thread waits for them. It needs the Serial scheduler.
	Hold bool
	// Events, if set, receives the announcements of held work.
	Events *event.Threads
	// Supervise, if set, wraps each run of a thread's function or of asynchronous
	// work, on the thread that runs it. It may set a budget, and may swallow run's
	// error after calling t.Abandon. An error that it returns stops the machine.
	Supervise func(t *cpu.Thread, work event.Work, run cpu.Func) error
}

// Library is one process's threads, locks and queues.
type Library struct {
	// KeyDeleted is 0 for as long as every value in a thread's specific data is current.
	KeyDeleted atomic.Uint32

	config  Config
	machine *cpu.Machine
	local   cpu.Local[threadState]
	runtime func() *runtimeFuncs
	keys    atomic.Pointer[keyTable]

	// mu guards everything below, and all that it leads to.
	mu sync.Mutex
	// waiting holds the threads that are blocked on a guest address.
	waiting    map[mem.Addr]*waitList
	pthreads   map[mem.Addr]*pthread
	semaphores map[uint32]*semaphore
	lastPort   uint32
	// living counts the threads from pthread_create that have not ended.
	living int
	// progress is signalled when the main queue has work, and when a thread or a
	// piece of work ends.
	progress cpu.Cond

	dispatchState
	holdState
}

// threadState is what the library knows about a thread. Only that thread uses it.
type threadState struct {
	pthread *pthread
	// locks and readLocks are held now; readLocks once for each time it was taken.
	locks, readLocks, writeLocks []mem.Addr
	// keyStamps has the generation that each key had when the thread set it.
	keyStamps []uint32
	// running is the dispatch work in progress, outermost first.
	running []*item
}

// New makes the library for a machine.
func New(machine *cpu.Machine, config Config) *Library {
	l := &Library{
		config: config, machine: machine, local: cpu.NewLocal[threadState](machine),
		waiting: map[mem.Addr]*waitList{}, pthreads: map[mem.Addr]*pthread{}, semaphores: map[uint32]*semaphore{},
	}
	l.runtime = sync.OnceValue(l.findRuntime)
	l.objects, l.blocks = map[mem.Addr]dispatchObject{}, map[mem.Addr]*blockObject{}
	machine.OnThreadStart(func(t *cpu.Thread) {
		if isMain(t) {
			l.adopt(t)
		}
	})
	machine.OnThreadExit(l.destroySpecifics)
	machine.OnAbandon(l.releaseLocks)
	return l
}

// Builtin gives the library's tables.
func (l *Library) Builtin() builtin.Library {
	return builtin.Library{
		InstallName: builtin.LibSystem,
		Funcs: []builtin.Funcs{
			l.threadFuncs(), attributeFuncs(), l.keyFuncs(), l.onceFuncs(), l.lockFuncs(), l.mutexFuncs(),
			l.rwlockFuncs(), atomicFuncs(), l.largeAtomicFuncs(), l.machFuncs(),
			l.objectFuncs(), l.queueFuncs(), l.submitFuncs(), l.groupFuncs(), l.semaphoreFuncs(),
			l.timeFuncs(), l.sourceFuncs(), l.blockFuncs(),
		},
		Vars:    []builtin.Vars{l.machVars(), l.queueVars(), l.sourceVars()},
		Classes: l.dispatchClasses(),
	}
}

// Darwin's error numbers.
const (
	errPerm     = 1
	errSrch     = 3
	errDeadlock = 11
	errBusy     = 16
	errInvalid  = 22
	errAgain    = 35
	errTimedOut = 60
)

// forever is the deadline that never comes.
func forever() time.Time { return time.Time{} }

func isMain(t *cpu.Thread) bool { return t.ID == 1 }

// returns makes a function whose answer is always the same.
func returns(result int) cpu.Func { return func(t *cpu.Thread) error { return t.ReturnInt(result) } }

// misuse is the trap instruction with which Apple's libraries answer a caller's bug.
func misuse(t *cpu.Thread, library, reason string) error {
	signal := &cpu.Signal{Number: cpu.SIGTRAP, Reason: "BUG IN CLIENT OF " + library + ": " + reason}
	if t.ABI.Arch == cpu.X86_64 {
		signal.Number = cpu.SIGILL
	}
	return signal
}

// locked runs f under the mutex, which is released even if guest memory faults.
func (l *Library) locked(f func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f()
}

// exclusive makes a built-in that runs under the mutex. f must not call guest code.
func (l *Library) exclusive(f cpu.Func) cpu.Func {
	return func(t *cpu.Thread) error {
		l.mu.Lock()
		defer l.mu.Unlock()
		return f(t)
	}
}
