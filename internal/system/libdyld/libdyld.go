// Package libdyld is the part of libSystem that programs call to reach the
// loader: dlopen and its kin, the list of images, their sections, and
// thread-local variables.
package libdyld

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// Library is libdyld for one process.
type Library struct {
	loader *dyld.Loader
	events *event.Loader
	thread cpu.Local[threadState]
}

type threadState struct {
	// message is for dlerror, which has not given it yet if pending is set.
	message mem.Addr
	pending bool
	// blocks holds the thread-local variables of each image, by key.
	blocks      []mem.Addr
	destructors []destructor
}

// New makes the library.
func New(machine *cpu.Machine, loader *dyld.Loader, events *event.Loader) *Library {
	return &Library{loader: loader, events: events, thread: cpu.NewLocal[threadState](machine)}
}

// Builtin is what the library exports.
func (l *Library) Builtin() builtin.Library {
	return builtin.Library{
		InstallName: builtin.LibSystem,
		Funcs:       []builtin.Funcs{l.dlfcnFuncs(), l.imageFuncs(), l.sectionFuncs(), l.threadLocalFuncs(), {"dyld_stub_binder": stubBinder}},
	}
}

// stubBinder is imported by every image that has lazy pointers. They are all bound
// at launch, so it is never reached.
func stubBinder(*cpu.Thread) error { return cpu.Abort("missing lazy symbol called") }

// setIfAsked writes an optional result.
func setIfAsked(t *cpu.Thread, to mem.Addr, value uint64) {
	if to != 0 {
		t.Mem.SetU64(to, value)
	}
}
