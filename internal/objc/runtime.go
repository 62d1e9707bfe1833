// Package objc is the Objective-C runtime's knowledge of classes: how they are
// loaded, realized and changed, and how a message finds its method.
//
// A class passes through three states. It is read when its image is mapped, which
// only enters its name. It is realized, that is laid out and linked to its
// superclass, when something needs it. It is initialized by its first message.
// +load is apart from all this: it is called directly, image by image.
//
// To follow a launch, read Init, MapImages, readImages, realize and LoadImage, in
// that order. Doc comments give the names that Apple's runtime uses.
//
// As a rule, exported methods take the runtime lock and the others expect it to be
// held. The lock is never held while guest code runs.
package objc

import (
	"fmt"
	"sync"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// Config is what the runtime needs from its process.
type Config struct {
	Machine *cpu.Machine
	Program Program
	Options Options
	Events  *event.Runtime
	System  System
	// RunInitializer calls each +load method.
	RunInitializer event.InitializerRunner
	// Analyze is for a launch that has no Swift runtime and must show every fault.
	// Swift classes are realized in place, without their metadata initializers,
	// and list entries that are damaged or fatal are announced and skipped.
	Analyze bool
}

// System is the runtime's view of the system libraries.
type System interface {
	// Symbol is the address of a built-in function or variable, by its C name.
	Symbol(name string) mem.Addr
	// Class is the placeholder for a system class, or 0 if the name is not one.
	// Like the shared cache's table, it is asked after the runtime's own.
	Class(name string) layout.Class
	// IsPlaceholder reports whether a class or metaclass stands in for an absent one.
	IsPlaceholder(cls layout.Class) bool
	// Complete writes the methods of a built-in class or metaclass, if they were
	// put off. It is called with the runtime's lock held.
	Complete(cls layout.Class)
}

// Program is what the runtime's behaviour depends on in the executable.
type Program struct {
	Platform macho.Platform
	SDK      macho.Version
	// SignsPointers is true for arm64e.
	SignsPointers bool
}

// PredatesAutumn reports whether the program was built with an SDK older than
// those released in the autumn of a year from 2015 to 2020.
func (p Program) PredatesAutumn(year int) bool {
	switch p.Platform.Device() {
	case macho.MacOS:
		return p.SDK < macho.NewVersion(10, uint8(year-2004), 0)
	case macho.IOS, macho.TVOS, macho.MacCatalyst:
		return p.SDK.Major() < year-2006
	case macho.WatchOS:
		return p.SDK.Major() < year-2013
	}
	return false
}

// Runtime is one process's Objective-C runtime.
type Runtime struct {
	Config
	Mem *mem.Space
	// Target is final once the first images are mapped.
	Target layout.Target
	// Hooks are the guest's own functions, set through the API.
	Hooks Hooks
	// Supply, if set, may give a system class a method that it is about to be
	// searched for. It is called without the lock, for a realized class.
	Supply func(cls layout.Class, sel layout.Sel, purpose Purpose)
	// Sels are the selectors that the runtime itself sends.
	Sels Selectors
	// Forwarder is the result of a failed lookup (_objc_msgForward_impcache). It
	// jumps to _objc_msgForward, but a method that has that function as its own
	// implementation is not a failure.
	Forwarder mem.Addr

	mu     sync.Mutex
	caller *cpu.Thread

	images     imageList
	selectors  selectorTable
	classes    classTables
	protocols  map[string]layout.Protocol
	categories categoryTables
	loads      loadQueues
	// initializing holds the classes whose +initialize has begun and not completed.
	initializing map[layout.Class]*initialization
	waiting      map[*cpu.Thread]layout.Class
	// smallIMPs replaces the implementations of read-only, small methods.
	smallIMPs map[layout.Method]mem.Addr
	// changedNSObject is the groups in which NSObject's own methods were changed.
	changedNSObject [2]Group
	tags            tagTables
	asking          cpu.Local[[]string]

	emptyCache, returnNil, doNothing mem.Addr
	plainIsaOnly, sawOSObject        bool
}

// New makes a runtime that has not started. It leaves guest memory alone.
func New(config Config) *Runtime {
	m := config.Machine
	return &Runtime{
		Config: config,
		Mem:    m.Mem,
		Target: layout.NewTarget(m.ABI.Arch, config.Program.SignsPointers, config.Program.Platform),
		asking: cpu.NewLocal[[]string](m),
	}
}

// Init is _objc_init, which libSystem's initializer calls. register must pass
// MapImages, LoadImage and UnmapImage to the loader, which calls MapImages for
// all present images before it returns.
func (rt *Runtime) Init(register func() error) (err error) {
	defer mem.Catch(&err)
	steps := rt.stopwatch()

	// The environment was read into rt.Options, and Go needs no setup for locks,
	// thread-local state or static initializers.
	rt.initTables()
	steps.lap("_objc_init: class and category tables")
	rt.initDispatch()
	steps.lap("_objc_init: method caches and forwarding")
	err = register()
	steps.lap("_objc_init: register with the loader")
	return err
}

func (rt *Runtime) initTables() {
	rt.classes.init()
	rt.categories.init()
	rt.initializing = map[layout.Class]*initialization{}
	rt.waiting = map[*cpu.Thread]layout.Class{}
	rt.smallIMPs = map[layout.Method]mem.Addr{}
}

// installName is where backtraces place the runtime's own functions.
const installName = "/usr/lib/libobjc.A.dylib"

func (rt *Runtime) initDispatch() {
	newTrap := func(name string, f cpu.Func) mem.Addr { return rt.Machine.NewTrap(installName, name, f).Addr }
	forward := sync.OnceValue(func() mem.Addr { return rt.System.Symbol("_objc_msgForward") })
	rt.Forwarder = newTrap("_objc_msgForward_impcache", func(t *cpu.Thread) error { return t.Jump(forward()) })
	rt.returnNil = newTrap("_objc_returnNil", (*cpu.Thread).ReturnZero)
	rt.doNothing = newTrap("objc_noop_imp", func(t *cpu.Thread) error { return t.Return(t.Arg(0)) })
	rt.EmptyCache()
}

// EmptyCache is _objc_empty_cache: what a class's cache points at until its
// first entry. Compiled classes bind to it, so it exists before Init.
func (rt *Runtime) EmptyCache() mem.Addr {
	if rt.emptyCache == 0 {
		rt.emptyCache = rt.alloc(layout.BucketSize)
	}
	return rt.emptyCache
}

func (rt *Runtime) alloc(size uint64) mem.Addr { return rt.Mem.Heap.Alloc(nil, size) }

func (rt *Runtime) lock(t *cpu.Thread) {
	rt.mu.Lock()
	rt.caller = t
}

// Caller is the thread for which a class is being read, realized or changed.
// Only an observer of such an event may ask, or Supply while threads take turns.
func (rt *Runtime) Caller() *cpu.Thread { return rt.caller }

// unlocked runs f, which may run guest code, without the runtime lock.
func (rt *Runtime) unlocked(f func() error) error {
	defer rt.lock(rt.caller)
	rt.mu.Unlock()
	return f()
}

// call runs a guest function without the runtime lock.
func (rt *Runtime) call(t *cpu.Thread, function mem.Addr, args ...uint64) (uint64, error) {
	rt.mu.Unlock()
	defer rt.lock(t)
	return t.Call(function, args...)
}

// FatalError is the runtime giving up on the process (_objc_fatal).
type FatalError struct {
	Message string
	// end is the abort, or the exit, that follows.
	end error
}

func (e *FatalError) Error() string { return e.Message }
func (e *FatalError) Unwrap() error { return e.end }

// Logf prints a line as the runtime does when it is misused (_objc_inform).
func (rt *Runtime) Logf(format string, args ...any) { rt.Events.Log.Emit(fmt.Sprintf(format, args...)) }

// Fatalf prints a line, and returns the error that ends the process.
func (rt *Runtime) Fatalf(format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	rt.Events.Log.Emit(message)
	if rt.Options.On(DebugDontCrash) {
		rt.Events.Log.Emit("HALTED")
		return &FatalError{message, &cpu.Exit{Status: 1}}
	}
	return &FatalError{message, cpu.Abort(message)}
}

// Complainf reports a mistake as its OBJC_DEBUG_ option says: not at all, as a
// line, or fatally.
func (rt *Runtime) Complainf(option Option, format string, args ...any) error {
	switch rt.Options.Level(option) {
	case Off:
	case Fatal:
		return rt.Fatalf(format, args...)
	default:
		rt.Logf(format, args...)
	}
	return nil
}

// stopwatch times consecutive steps, if anyone wants to know.
type stopwatch struct {
	steps *event.Topic[event.Step]
	last  time.Time
}

func (rt *Runtime) stopwatch() *stopwatch { return &stopwatch{&rt.Events.Step, time.Now()} }

func (s *stopwatch) lap(name string) {
	if s.steps.Observed() {
		s.steps.Emit(event.Step{Name: name, Took: time.Since(s.last)})
		s.last = time.Now()
	}
}

// Describe is a class as events show it. It allocates nothing in the guest.
func (rt *Runtime) Describe(cls layout.Class) event.Class {
	if cls == 0 || cls.IsStub(rt.Mem) {
		return event.Class{Addr: cls.Addr()}
	}
	return event.Class{Addr: cls.Addr(), Name: rt.Name(cls), IsMeta: cls.IsMeta(rt.Mem)}
}

func (rt *Runtime) announce(topic *event.Topic[event.Class], cls layout.Class) {
	if topic.Observed() {
		topic.Emit(rt.Describe(cls))
	}
}
