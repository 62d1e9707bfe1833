// Package foundation is a small Foundation: enough for experiments with the
// runtime and for what +load methods usually do. It stands for CoreFoundation too.
//
// It keeps what programs can see of Apple's: the names and superclasses of the
// private classes, the texts of descriptions and exceptions, and the layouts that
// compilers emit for literals. All of an object's state is in the guest's heap.
//
// Start with call.go and method.go, which say how a method is written; forward.go
// and convention.go are forwarding. Each other file is one subject.
package foundation

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

// Config is what Foundation needs of the rest of the process.
type Config struct {
	Objects *object.Manager
	Events  *event.System
	// Throw is objc_exception_throw.
	Throw func(t *cpu.Thread, exception ID) error
	// Log takes the text of an NSLog.
	Log func(t *cpu.Thread, text string)
	// Symbolize names the image and the place of each address of a backtrace.
	Symbolize func(addrs []mem.Addr) []Frame
	// ServeMainQueue waits for work on the main queue, and runs it. The zero deadline is never.
	ServeMainQueue func(t *cpu.Thread, deadline time.Time) error
	// Zombies is NSZombieEnabled.
	Zombies bool
}

// Frame is a line of callStackSymbols.
type Frame struct {
	Image, Function string
	Offset          uint64
}

// Library is one process's Foundation.
type Library struct {
	// Absent stands in for a method that the real class has, and the built-in or
	// placeholder class lacks. It has the registers of the send, and ends as a
	// built-in does. It may be replaced before the launch.
	Absent func(t *cpu.Thread, method AbsentMethod) error

	config  Config
	objects *object.Manager
	cls     classes
	statics func() mem.Addr
	started atomic.Bool

	threads         threadTable
	uncaughtHandler atomic.Uint64
	// conventions maps types to their *convention.
	conventions sync.Map
}

// classes are the addresses of those that Go code makes or recognizes.
type classes struct {
	stringClasses
	numberClasses
	arrayClasses
	dictionaryClasses
	setClasses
	enumerator, exception, error, null, block, assertionHandler mem.Addr
	data, mutableData, concreteData, concreteMutableData        mem.Addr
	characterSet, value, concreteValue                          mem.Addr
	observance, watch, reference, zombie                        mem.Addr
	date, heapDate, taggedDate                                  mem.Addr
	thread, mainThread, runLoop, timer                          mem.Addr
	signature, invocation                                       mem.Addr
}

// New makes the library. It leaves guest memory alone.
func New(config Config) *Library {
	l := &Library{Absent: failAbsent, config: config, objects: config.Objects}
	l.statics = sync.OnceValue(l.makeStatics)
	l.threads.current = cpu.NewLocal[ID](l.objects.Machine)
	l.threads.entry = sync.OnceValue(func() mem.Addr { return l.trap("__NSThread__start__", runThread) })
	l.threads.fire = sync.OnceValue(func() mem.Addr { return l.trap("__NSThreadPerformPerform", performQueued) })
	l.objects.Machine.OnThreadExit(l.Func(endThread))
	return l
}

// Builtin is what Foundation exports.
func (l *Library) Builtin() builtin.Library {
	return builtin.Library{
		InstallName: builtin.Foundation,
		Init:        l.Func(Call.start),
		Funcs:       []builtin.Funcs{l.Funcs(runtimeFuncs(), coreFuncs(), dateFuncs(), runLoopFuncs(), geometryFuncs(), exceptionFuncs())},
		Vars:        []builtin.Vars{l.variables()},
		Protocols:   l.protocols(),
		Categories:  []builtin.Category{l.objectCategory(), l.queueCategory()},
		Classes: slices.Concat(
			l.objectClasses(), l.stringClasses(), l.characterSetClasses(), l.numberClasses(), l.valueClasses(), l.dataClasses(),
			l.arrayClasses(), l.dictionaryClasses(), l.setClasses(), l.enumeratorClasses(),
			l.exceptionClasses(), l.invocationClasses(), l.observingClasses(), l.mapTableClasses(),
			l.dateClasses(), l.threadClasses(), l.lockClasses(), l.runLoopClasses(),
		),
	}
}

// Funcs makes a table of C functions, whose types do not matter.
func (l *Library) Funcs(tables ...[]Method) builtin.Funcs {
	funcs := builtin.Funcs{}
	for _, table := range tables {
		for _, f := range table {
			funcs[f.name] = l.Func(f.run)
		}
	}
	return funcs
}

func (l *Library) trap(name string, body func(Call)) mem.Addr {
	return l.objects.Machine.NewTrap(builtin.Foundation, name, l.Func(body)).Addr
}

// start plugs Foundation into the runtime, as __CFInitialize does.
func (c Call) start() {
	objects := c.objects
	objects.ForwardHandler.Set(c.trap("_CF_forwarding_prep_0", func(c Call) { c.forward(0) }))
	objects.ForwardStretHandler.Set(c.trap("_CF_forwarding_prep_1", func(c Call) { c.forward(1) }))
	objects.MutationHandler.Set(c.trap("__NSFastEnumerationMutationHandler", func(c Call) { c.raiseMutated(c.Ptr(0)) }))
	c.callC("objc_setExceptionPreprocessor", c.trap("__exceptionPreprocess", recordCallStack))
	c.callC("objc_setUncaughtExceptionHandler", c.trap("__handleUncaughtException", reportUncaught))
	if c.tagsPointers() {
		c.Check(objects.RegisterTaggedClass(stringTag, layout.Class(c.cls.taggedString)))
		c.Check(objects.RegisterTaggedClass(numberTag, layout.Class(c.cls.cfNumber)))
		c.Check(objects.RegisterTaggedClass(dateTag, layout.Class(c.cls.taggedDate)))
	}
	for _, cls := range [...]mem.Addr{objects.BlockClasses.Stack, objects.BlockClasses.Malloc, objects.BlockClasses.Global} {
		must(objects.SetSuperclass(c.Thread, layout.Class(cls), layout.Class(c.cls.block)))
	}
	if c.config.Zombies {
		c.enableZombies()
	}
	c.started.Store(true)
}

func (l *Library) tagsPointers() bool { return l.objects.Target.Tagged.Marker != 0 }

func (l *Library) protocols() []builtin.Protocol {
	protocol := func(name string, adopted []string, methods ...Method) builtin.Protocol {
		return builtin.Protocol{Name: name, Members: builtin.Members{Methods: l.Methods(methods...), Protocols: adopted}}
	}
	return []builtin.Protocol{
		protocol(copying, nil, Method{name: "-copyWithZone:", types: "@" + zoneType}),
		protocol(mutableCopying, nil, Method{name: "-mutableCopyWithZone:", types: "@" + zoneType}),
		protocol("NSCoding", nil, Method{name: "-encodeWithCoder:", types: "v@"}, Method{name: "-initWithCoder:", types: "@@"}),
		protocol(secureCoding, []string{"NSCoding"}, Method{name: "+supportsSecureCoding", types: "B"}),
		protocol(fastEnumeration, nil, Method{name: countByEnumerating, types: countByEnumeratingTypes}),
		protocol(locking, nil, Method{name: "-lock", types: "v"}, Method{name: "-unlock", types: "v"}),
	}
}

const (
	copying         = "NSCopying"
	mutableCopying  = "NSMutableCopying"
	secureCoding    = "NSSecureCoding"
	fastEnumeration = "NSFastEnumeration"
	locking         = "NSLocking"
)
