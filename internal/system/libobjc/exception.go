package libobjc

import (
	"sync"
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/libcxx"
)

// @throw is a C++ throw of a pointer. What is Objective-C's own is the type info:
// it holds a class, and its vtable, objc_ehtype_vtable, matches by inheritance
// at run time. All else is the C++ runtime's, so the two languages catch each
// other's exceptions and run each other's cleanups.

const (
	typeInfoClass = 16
	typeInfoSize  = 24
	// A type info points this far into the vtable.
	ehVtableHeader = 16
	ehVtableSize   = 13 * 8
)

// Exceptions is libobjc's part in exception handling.
type Exceptions struct {
	rt      *objc.Runtime
	objects *object.Manager
	cxx     *libcxx.Runtime

	// types holds objc_ehtype_vtable and then OBJC_EHTYPE_id, or is 0 before they
	// are needed.
	types     atomic.Uint64
	makeTypes sync.Once

	preprocessor, matcher, uncaught replaceable
	alternates                      cpu.Local[altHandlers]
}

// replaceable is a step that a program may do with a function of its own.
type replaceable struct {
	// own is 0 while the default, which needs no call, is in force.
	own atomic.Uint64
	// standard makes a function of the default, for the program to chain to.
	standard func() mem.Addr
}

func (r *replaceable) get() mem.Addr { return mem.Addr(r.own.Load()) }

// set is the function that installs another, and returns the previous one.
func (r *replaceable) set(t *cpu.Thread) error {
	if previous := r.own.Swap(t.Arg(0)); previous != 0 {
		return t.Return(previous)
	}
	return t.ReturnPtr(r.standard())
}

// NewExceptions connects the two runtimes. It leaves guest memory alone.
func NewExceptions(objects *object.Manager, cxx *libcxx.Runtime) *Exceptions {
	e := &Exceptions{rt: objects.Runtime, objects: objects, cxx: cxx, alternates: cpu.NewLocal[altHandlers](objects.Machine)}
	lazily := func(name string, f cpu.Func) func() mem.Addr {
		return sync.OnceValue(func() mem.Addr { return e.trap(name, f) })
	}
	e.preprocessor.standard = lazily("_objc_default_exception_preprocessor", returnFirst)
	e.uncaught.standard = lazily("_objc_default_uncaught_exception_handler", doNothing)
	e.matcher.standard = lazily("_objc_default_exception_matcher", func(t *cpu.Thread) error {
		return t.ReturnBool(e.isInstance(t.Ptr(1), classArg(t, 0)))
	})
	cxx.SetObjects(libcxx.Objects{
		IsType: e.isType, Catches: e.catches, Destroy: e.release, Leaving: e.runAltHandlers, Uncaught: e.callUncaughtHandler,
	})
	return e
}

// Builtin is what libobjc exports for exceptions.
func (e *Exceptions) Builtin() builtin.Library {
	return builtin.Library{
		InstallName: builtin.LibObjC,
		Funcs: []builtin.Funcs{{
			string(libcxx.ObjectiveC): e.cxx.Personality(libcxx.ObjectiveC),
			"objc_exception_throw":    func(t *cpu.Thread) error { return e.Throw(t, t.Ptr(0)) },
			"objc_exception_rethrow": func(t *cpu.Thread) error {
				e.announce(t, event.ExceptionRethrown, 0, 0)
				return e.cxx.Rethrow(t)
			},
			"objc_begin_catch": func(t *cpu.Thread) error {
				e.announce(t, event.CatchBegan, t.Ptr(0), 0)
				return e.cxx.BeginCatch(t)
			},
			"objc_end_catch": func(t *cpu.Thread) error {
				e.announce(t, event.CatchEnded, 0, 0)
				return e.cxx.EndCatch(t)
			},
			"objc_terminate":                   e.cxx.Terminate,
			"objc_setExceptionPreprocessor":    e.preprocessor.set,
			"objc_setExceptionMatcher":         e.matcher.set,
			"objc_setUncaughtExceptionHandler": e.uncaught.set,
			"objc_addExceptionHandler":         e.addAltHandler,
			"objc_removeExceptionHandler":      e.removeAltHandler,
		}},
		Vars: []builtin.Vars{{"objc_ehtype_vtable": e.vtable, "OBJC_EHTYPE_id": e.idType}},
	}
}

func (e *Exceptions) trap(name string, f cpu.Func) mem.Addr {
	return e.rt.Machine.NewTrap(builtin.LibObjC, name, f).Addr
}

func (e *Exceptions) idType() mem.Addr { return e.vtable() + ehVtableSize }

func (e *Exceptions) vtable() mem.Addr {
	e.makeTypes.Do(func() {
		m := e.rt.Mem
		vtable := m.Heap.AllocHidden(ehVtableSize+typeInfoSize, 0)
		nothing, no := e.trap("_objc_exception_noop", doNothing), e.trap("_objc_exception_false", always(0))
		fatal := e.trap("_objc_exception_unexpected", func(*cpu.Thread) error {
			return e.rt.Fatalf("unexpected call into objc exception typeinfo vtable")
		})
		for i, word := range []mem.Addr{
			0, vtable + ehVtableSize, nothing, nothing, nothing, nothing, e.trap("_objc_exception_do_catch", e.cxx.CanCatch),
			no, no, fatal, fatal, fatal, fatal,
			vtable + ehVtableHeader, m.Heap.Constant("id"),
		} {
			m.SetPtr(vtable+8*mem.Addr(i), word)
		}
		e.types.Store(uint64(vtable))
	})
	return mem.Addr(e.types.Load())
}

func (e *Exceptions) isType(typeInfo mem.Addr) bool {
	return e.rt.Mem.U64(typeInfo) == e.types.Load()+ehVtableHeader
}

// Throw is objc_exception_throw. It never returns nil: the built-in that calls it
// returns the result, as do all Go functions in between.
func (e *Exceptions) Throw(t *cpu.Thread, thrown object.ID) error {
	if preprocessor := e.preprocessor.get(); preprocessor != 0 {
		replacement, err := t.Call(preprocessor, uint64(thrown))
		if err != nil {
			return err
		}
		thrown = object.ID(replacement)
	}
	// An autorelease pool may be drained before the exception is caught.
	if _, err := e.objects.Retain(t, thrown); err != nil {
		return err
	}
	class := e.classOf(thrown)
	var name mem.Addr
	if m := e.rt.Mem; class != 0 {
		name = class.RO(m).Name(m)
	}
	if name == 0 {
		name = e.rt.Mem.Heap.Constant("nil")
	}
	e.announce(t, event.ExceptionThrown, thrown, class)
	return e.cxx.ThrowObject(t, thrown, e.vtable()+ehVtableHeader, name, class.Addr())
}

func (e *Exceptions) classOf(thrown object.ID) layout.Class {
	if thrown == 0 {
		return 0
	}
	return e.rt.ClassOf(thrown)
}

func (e *Exceptions) isInstance(thrown object.ID, class layout.Class) bool {
	own := e.classOf(thrown)
	return own != 0 && own.DescendsFrom(e.rt.Mem, class)
}

func (e *Exceptions) catches(t *cpu.Thread, typeInfo mem.Addr, thrown object.ID) (matches bool, err error) {
	var class layout.Class
	if matches = typeInfo == e.idType(); !matches {
		// A class that was weakly linked and is missing becomes nil, and takes nothing.
		class = e.rt.Remap(layout.Class(e.rt.Mem.Ptr(typeInfo + typeInfoClass)))
		if class == 0 {
			return false, nil
		}
		if matches, err = e.match(t, class, thrown); err != nil {
			return false, err
		}
	}
	step := event.ClauseSkipped
	if matches {
		step = event.ClauseMatched
	}
	e.announce(t, step, thrown, class)
	return matches, nil
}

func (e *Exceptions) match(t *cpu.Thread, class layout.Class, thrown object.ID) (bool, error) {
	if matcher := e.matcher.get(); matcher != 0 {
		answer, err := t.Call(matcher, uint64(class), uint64(thrown))
		return int32(answer) != 0, err
	}
	return e.isInstance(thrown, class), nil
}

func (e *Exceptions) release(t *cpu.Thread, thrown object.ID) error {
	e.announce(t, event.ExceptionReleased, thrown, e.classOf(thrown))
	return e.objects.Release(t, thrown)
}

func (e *Exceptions) callUncaughtHandler(t *cpu.Thread, thrown object.ID) (err error) {
	e.announce(t, event.ExceptionUncaught, thrown, e.classOf(thrown))
	if handler := e.uncaught.get(); handler != 0 {
		_, err = t.Call(handler, uint64(thrown))
	}
	return err
}

func (e *Exceptions) announce(t *cpu.Thread, step event.ExceptionStep, subject mem.Addr, class layout.Class) {
	if topic := &e.rt.Events.Exception; topic.Observed() {
		topic.Emit(event.Exception{Step: step, Thread: t, Subject: subject, Class: e.rt.Describe(class)})
	}
}
