// Package dyld is Apple's dynamic loader, without the shared cache.
//
// [Loader.Launch] does what happens between exec and main: it finds each library
// (search.go), maps it (mapping.go), binds its imports (bind.go, lookup.go), tells
// the Objective-C runtime (notify.go) and runs initializers (initializers.go).
// [Loader.Open] does the same for dlopen. Nearly every order in all this derives
// from the load list, the images in the order in which they were found.
//
// Apple's own libraries are absent. A [System] stands for them: a few are built
// in, and the others are placeholders that are assumed to have every symbol.
//
// A strict loader stops at the first fault, with dyld's message. One that keeps
// going announces the fault as an event, binds to placeholders and goes on, so
// that one launch shows every fault.
package dyld

import (
	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/debuginfo"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// Config describes a launch. The fields up to RunInitializer are required.
type Config struct {
	Machine        *cpu.Machine
	Plan           *bundle.Plan
	System         System
	Events         *event.Loader
	RunInitializer event.InitializerRunner

	// KeepGoing turns the faults of the launch, and of OpenFile, into events.
	KeepGoing bool
	// OSVersion is that of the device; 0 is the newest.
	OSVersion macho.Version
	// Env is the guest's environment, as NAME=value. Its paths are the store's.
	Env []string
	// Debug, if set, names what images were stripped of.
	Debug *debuginfo.Set
	// InitSystem stands for libSystem's initializer, the first of all. It is
	// where the runtime calls RegisterRuntime.
	InitSystem cpu.Func
	// InitializerArgs gives argc, argv, envp, apple and the program's variables.
	InitializerArgs func() []uint64
	// AtExit registers a terminator of an image, and Finalize runs the exit
	// handlers that lie in an image which is being unloaded.
	AtExit   func(function, image mem.Addr)
	Finalize func(t *cpu.Thread, image mem.Range) error
	// Link turns a slice of one of the plan's archives or object files into a
	// dylib. Imports that it leaves undefined are the final link's business, and
	// bind to placeholders.
	Link func(*bundle.File, macho.Slice) ([]byte, error)
}

// System stands for the libraries under /usr/lib and /System. They share one
// namespace, since a symbol moves among them from one OS version to the next.
// The loader never makes two calls at once. Symbols have their underscore.
type System interface {
	// Builtins gives the libraries that are always loaded, in the order in which
	// they are initialized: libSystem first. Launch calls it once.
	Builtins() ([]Builtin, error)
	// Library reports whether any OS version has a library, and the first that
	// does, or 0 if that is unknown. It is not asked about built-in ones.
	Library(installName string) (since macho.Version, exists bool)
	// Resolve binds an import from a system library, making a placeholder for
	// what is not built in. It fails only for a symbol that is known to be absent.
	// The library is "" when an import names none.
	Resolve(library, symbol string, weak bool) (SystemSymbol, bool)
	// Lookup finds a built-in symbol, and never makes a placeholder.
	Lookup(symbol string) (SystemSymbol, bool)
	// Placeholder stands in for a symbol of the user's that is missing, or whose
	// library is.
	Placeholder(library, symbol string) mem.Addr
}

// SystemSymbol is a symbol of a system library.
type SystemSymbol struct {
	Addr        mem.Addr
	Placeholder bool
	// Library is the install name of the built-in library that defines the
	// symbol. Only Lookup needs to set it.
	Library string
}

// Builtin is a library that is written in Go. It also answers to the other
// spellings of its install name, such as a framework's without "Versions/C".
type Builtin struct {
	InstallName string
	// Header is the address of its Mach-O header. The loader makes one if it is 0.
	Header mem.Addr
	// Sections holds __objc_classlist and its kin, in the segment __DATA. A
	// library that has any is announced to the runtime.
	Sections []Section
	// LateSections, if set, gives them once the library is in the load list,
	// before anything is bound to it.
	LateSections func() []Section
	// Ranges are the addresses that belong to the library, other than its traps.
	Ranges []mem.Range
	// OnDemand keeps the library out of the load list until an image or dlopen
	// names it, or any placeholder framework, since those all depend on it.
	OnDemand bool
	// Init, if set, runs after the library's +load methods.
	Init cpu.Func
}

// Runtime is all that the loader knows of the Objective-C runtime.
type Runtime struct {
	// Mapped gets images with Objective-C in load-list order, and the runtime
	// reads them backwards. Built-in libraries come last, to be read first: like
	// those of the shared cache, their classes are known before any other.
	Mapped func(t *cpu.Thread, images []*Image) error
	// Init comes before the initializers of each built-in library, and of each
	// image that has non-lazy classes or categories. Static libraries come together.
	Init func(t *cpu.Thread, images []*Image) error
	// Unmapped comes before the memory of an image with Objective-C goes.
	Unmapped func(t *cpu.Thread, image *Image) error
}
