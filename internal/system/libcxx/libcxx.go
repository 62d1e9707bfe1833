// Package libcxx is the C++ runtime: libunwind's interface, libc++abi, and those
// parts of libc++ that its headers leave to the library.
//
// Objective-C exceptions are C++ exceptions with a type info of their own kind.
// Package libobjc adds that kind through Objects.
package libcxx

import (
	"sync"
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/unwind"
)

// Config is what the C++ runtime needs from the rest of the process.
type Config struct {
	Machine  *cpu.Machine
	Unwinder *unwind.Unwinder
	// Lookup gives the address of a built-in function, by its C name.
	Lookup func(name string) mem.Addr
	// Replacement gives a program's own operator new or delete, by its C name, or 0.
	Replacement func(t *cpu.Thread, name string) mem.Addr
	// Fatal prints a line on the guest's standard error, and aborts.
	Fatal func(t *cpu.Thread, line string) error
}

// Runtime is the C++ runtime of one process.
type Runtime struct {
	config  Config
	mem     *mem.Space
	threads cpu.Local[threadState]
	objects Objects

	statics statics
	once    claims
	// The handlers are guest functions; 0 stands for the default.
	terminateHandler, newHandler atomic.Uint64
	defaultTerminate             func() mem.Addr
	replacements                 [operatorCount]replacement
}

// New makes the runtime. It leaves guest memory alone.
func New(config Config) *Runtime {
	m := config.Machine
	r := &Runtime{config: config, mem: m.Mem, threads: cpu.NewLocal[threadState](m)}
	r.defaultTerminate = sync.OnceValue(func() mem.Addr { return r.trap("demangling_terminate_handler", r.reportAndAbort) })
	m.OnAbandon(func(t *cpu.Thread) {
		r.once.abandon(t)
		*r.threads.Of(t) = threadState{}
	})
	return r
}

// Libraries gives libc++, and the unwinder's part of libSystem.
func (r *Runtime) Libraries() []builtin.Library {
	classFuncs, classVars := r.classTables()
	return []builtin.Library{{
		InstallName: builtin.LibSystem,
		Funcs:       []builtin.Funcs{r.unwindFuncs(), r.backtraceFuncs()},
	}, {
		InstallName: builtin.LibCxx,
		Funcs: []builtin.Funcs{
			r.exceptionFuncs(), r.exceptionPtrFuncs(), r.terminateFuncs(), r.rttiFuncs(), r.onceFuncs(),
			r.operatorFuncs(), classFuncs, r.stringFuncs(), r.conversionFuncs(), r.threadFuncs(), r.containerFuncs(), r.errorFuncs(),
		},
		Vars: []builtin.Vars{r.typeInfoVars(), classVars, r.containerVars()},
	}}
}

func (r *Runtime) trap(name string, f cpu.Func) mem.Addr {
	return r.config.Machine.NewTrap(builtin.LibCxx, name, f).Addr
}

// alias is a function that is another library's under a C++ name.
func (r *Runtime) alias(name string) cpu.Func {
	target := r.lazyLookup(name)
	return func(t *cpu.Thread) error { return t.Jump(target()) }
}

func (r *Runtime) lazyLookup(name string) func() mem.Addr {
	var known atomic.Uint64
	return func() mem.Addr {
		if known.Load() == 0 {
			known.Store(uint64(r.config.Lookup(name)))
		}
		return mem.Addr(known.Load())
	}
}

// call runs a function of libSystem.
func (r *Runtime) call(t *cpu.Thread, name string, args ...uint64) (uint64, error) {
	return t.Call(r.config.Lookup(name), args...)
}

func (r *Runtime) fatal(t *cpu.Thread, message string) error {
	return r.config.Fatal(t, "libc++abi: "+message)
}

// statics holds the library's constant data, each piece made when first needed.
type statics struct {
	mu    sync.Mutex
	cache mem.Cache
	made  map[string]mem.Addr
	// kinds is the address of the vtables of the type info classes, or 0.
	kinds atomic.Uint64
}

// static gives the block with this name. The first time, fill writes it, and may
// ask for other statics, even ones that point back.
func (r *Runtime) static(b builder, name string, size uint64, fill func(b builder, at mem.Addr)) mem.Addr {
	s := &r.statics
	if b == outside {
		s.mu.Lock()
		defer s.mu.Unlock()
	}
	if at, ok := s.made[name]; ok {
		return at
	}
	if s.made == nil {
		s.made = map[string]mem.Addr{}
	}
	at := r.mem.Heap.Alloc(&s.cache, size)
	s.made[name] = at
	fill(building, at)
	return at
}

// builder says whether the caller is itself filling a static, and so has the lock.
type builder bool

const (
	outside  builder = false
	building builder = true
)

func (r *Runtime) staticString(b builder, text string) mem.Addr {
	return r.static(b, `"`+text, uint64(len(text))+1, func(_ builder, at mem.Addr) { r.mem.SetCString(at, text) })
}

func (r *Runtime) setWords(at mem.Addr, words ...mem.Addr) {
	for i, word := range words {
		r.mem.SetPtr(at+mem.Addr(i)*8, word)
	}
}
