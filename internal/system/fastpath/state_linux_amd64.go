package fastpath

import (
	"math"
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/cpu/native"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/libdyld"
	"github.com/premain-go/premain/internal/system/libsystem"
	"github.com/premain-go/premain/internal/system/libthread"
)

// state is what fast paths cannot know when they are assembled. Each thread has a
// copy in its specific data, so any field is one instruction away. The host
// addresses in it are of objects that the process keeps alive; Go moves none.
type state struct {
	// alone is true until a second thread is made.
	alone      bool
	threadMark uint32
	lockOwner  uint64
	cache      uintptr
	errno      mem.Addr

	tagMarker     uint64
	coalesceBytes mem.Addr

	spans, sideTables, locks, classNames, selectorNames, keyDeleted, stdout uintptr

	retainSelector, releaseSelector, initSelector, deallocSelector, destructSelector, copySelector layout.Sel

	mallocBlockClass, stdoutVariable mem.Addr

	// These are built-ins that fast paths recognize or call.
	forwarder, init, dealloc, retainReturned, claimReturned      mem.Addr
	release, autorelease, returnAutoreleased, releaseBlock, free mem.Addr
	disposeAs, unlockProperty                                    mem.Addr

	// reciprocals tests divisibility with no division: n is a multiple of a tiny
	// size if n * reciprocal, modulo 2^32, is below the reciprocal.
	reciprocals [mem.MaxTiny/mem.Quantum + 1]uint32
}

// tsdState is the state's offset. It lies between the thread-locals and the engine's words.
const tsdState = libdyld.TSDThreadLocals + libdyld.QuickKeys*8

func stateOf(t *cpu.Thread) *state {
	return (*state)(unsafe.Pointer(&t.Mem.Writable(t.TSD+tsdState, uint64(unsafe.Sizeof(state{})))[0]))
}

// Set is one process's fast paths. It has none until Attach.
type Set struct {
	Libraries
	byName map[string]native.FastPath
	shared state
	main   *cpu.Thread
}

// Attach connects the fast paths to the libraries, before the launch. The result
// must be added to the system, whose start it waits for.
func (s *Set) Attach(libraries Libraries) builtin.Library {
	objects := libraries.Objects
	// These finish what a fast path began, so they are made while Find knows none.
	s.shared.disposeAs = objects.Machine.NewTrap(builtin.LibObjC, "-[NSObject dealloc]", func(t *cpu.Thread) error {
		if err := objects.DisposeAs(t, t.Ptr(0), layout.Class(t.Arg(1))); err != nil {
			return err
		}
		return t.Return(0)
	}).Addr
	s.shared.unlockProperty = objects.Machine.NewTrap(builtin.LibObjC, "objc_getProperty", func(t *cpu.Thread) error {
		objects.UnlockProperty(t, mem.Addr(t.X[cpu.R9])%mem.Top)
		return nil
	}).Addr
	s.Libraries = libraries
	return builtin.Library{InstallName: builtin.LibObjC, Init: s.start}
}

const mergeSortName = "<merge sort>"

// Find implements native.Options.FastPath.
func (s *Set) Find(library, name string) native.FastPath {
	if name == mergeSortName && library == "" {
		return mergeSort
	}
	if s.Objects == nil || library != builtin.LibObjC && library != builtin.LibSystem {
		return 0
	}
	if s.byName == nil {
		s.byName = s.choose()
	}
	return s.byName[name]
}

// start runs when the runtime is up, and before any guest code.
func (s *Set) start(main *cpu.Thread) error {
	m, shared := s.Objects, &s.shared
	symbol := m.System.Symbol
	shared.tagMarker, shared.coalesceBytes = m.Target.Tagged.Marker, 8*m.CoalesceDepth()
	shared.spans, shared.sideTables, shared.locks = uintptr(unsafe.Pointer(m.Mem.Heap.Spans)), m.SideTables(), m.LockTable()
	shared.classNames, shared.selectorNames = m.CacheNames()
	shared.keyDeleted = uintptr(unsafe.Pointer(&s.Threads.KeyDeleted))
	shared.retainSelector, shared.releaseSelector = m.Selector(object.MsgRetain), m.Selector(object.MsgRelease)
	shared.initSelector, shared.deallocSelector = m.Selector(object.MsgInit), m.Selector(object.MsgDealloc)
	shared.destructSelector, shared.mallocBlockClass = m.Sels.CxxDestruct, m.BlockClasses.Malloc
	shared.copySelector, shared.releaseBlock = m.Selector(object.MsgCopyWithZone), symbol("_Block_release")
	shared.stdout, shared.stdoutVariable = s.C.Stdout()
	shared.forwarder = m.Forwarder
	shared.init, shared.dealloc = m.Machine.TrapNamed("-[NSObject init]"), m.Machine.TrapNamed("-[NSObject dealloc]")
	shared.retainReturned = symbol("objc_retainAutoreleasedReturnValue")
	shared.claimReturned = symbol("objc_unsafeClaimAutoreleasedReturnValue")
	shared.release, shared.free = symbol("objc_release"), symbol("free")
	shared.autorelease, shared.returnAutoreleased = symbol("objc_autorelease"), symbol("objc_autoreleaseReturnValue")
	for quanta := 1; quanta < len(shared.reciprocals); quanta++ {
		shared.reciprocals[quanta] = uint32(math.MaxUint32/(quanta*mem.Quantum) + 1)
	}

	// The sort can fault only by running out of stack.
	s.C.MergeSort = 1 + m.Machine.NewTrap("", mergeSortName, func(t *cpu.Thread) error {
		return &mem.Fault{Addr: t.Stack.Start - 1, Need: mem.Write}
	}).Addr

	s.main = main
	s.prepare(main)
	m.Machine.OnThreadStart(s.prepare)
	return nil
}

// prepare is called by the thread that makes t. The second thread can only be made
// by the main one, which is then in no fast path.
func (s *Set) prepare(t *cpu.Thread) {
	own := stateOf(t)
	*own = s.shared
	own.threadMark, own.lockOwner = libthread.Mark(t), object.LockOwner(t)
	own.cache, own.errno = uintptr(unsafe.Pointer(&t.Cache.Lists)), t.TSD+libsystem.TSDErrno
	if main := stateOf(s.main); t == s.main || main.alone {
		main.alone = t == s.main
	}
}
