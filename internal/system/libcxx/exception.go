package libcxx

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// exception is a __cxa_exception: the record that lies before a thrown value,
// and ends with the unwinder's header.
//
// A value that is thrown again from an exception_ptr may be in flight on several
// threads at once. Each such throw gets a "dependent" record of its own, which
// points at the value.
type exception mem.Addr

const (
	// exceptionReferences is, in a dependent record, the address of the value.
	exceptionReferences = 8
	exceptionType       = 16
	exceptionDestructor = 24
	exceptionTerminate  = 40
	// exceptionHandlers counts the catch clauses now running. It is negated while
	// the exception is being rethrown.
	exceptionHandlers = 56
	exceptionSelector = 60
	exceptionAdjusted = 88
	exceptionHeader   = 96
	exceptionSize     = exceptionHeader + headerSize

	primaryClass   = 0x434C4E47432B2B00 // "CLNGC++\0"
	dependentClass = primaryClass | 1
)

func exceptionOf(h header) exception           { return exception(h - exceptionHeader) }
func exceptionBefore(value mem.Addr) exception { return exception(value - exceptionSize) }

func (e exception) field(offset mem.Addr) mem.Addr { return mem.Addr(e) + offset }
func (e exception) header() header                 { return header(e + exceptionHeader) }

func (r *Runtime) isNative(h header) bool {
	return r.mem.U64(h.field(headerClass))&^0xff == primaryClass
}

func (r *Runtime) isDependent(e exception) bool {
	return r.mem.U64(e.header().field(headerClass)) == dependentClass
}

func (r *Runtime) thrownValue(e exception) mem.Addr {
	if r.isDependent(e) {
		return r.mem.Ptr(e.field(exceptionReferences))
	}
	return e.field(exceptionSize)
}

func (r *Runtime) typeOf(e exception) typeInfo { return r.typeAt(r.mem.Ptr(e.field(exceptionType))) }

func (r *Runtime) handlers(e exception) int32 { return int32(r.mem.U32(e.field(exceptionHandlers))) }

func (r *Runtime) setHandlers(e exception, count int32) {
	r.mem.SetU32(e.field(exceptionHandlers), uint32(count))
}

// threadState is what __cxa_get_globals holds.
type threadState struct {
	// caught lists the exceptions whose catch clauses are running, innermost last.
	caught   []header
	uncaught int
	// catchingDepth is the Depth of the innermost built-in that catches, or 0.
	catchingDepth int
	contexts      []*Frame
	latest        *inFlight
}

// current is the innermost caught exception, or 0 if it is foreign or there is none.
func (r *Runtime) current(t *cpu.Thread) exception {
	if caught := r.threads.Of(t).caught; len(caught) > 0 && r.isNative(caught[len(caught)-1]) {
		return exceptionOf(caught[len(caught)-1])
	}
	return 0
}

func (r *Runtime) exceptionFuncs() builtin.Funcs {
	uncaught := func(t *cpu.Thread) error { return t.ReturnInt(r.threads.Of(t).uncaught) }
	anyUncaught := func(t *cpu.Thread) error { return t.ReturnBool(r.threads.Of(t).uncaught != 0) }
	return builtin.Funcs{
		string(Cxx):                r.Personality(Cxx),
		"__cxa_allocate_exception": func(t *cpu.Thread) error { return t.ReturnPtr(r.allocateException(t, t.Arg(0))) },
		"__cxa_free_exception": func(t *cpu.Thread) error {
			t.Free(mem.Addr(exceptionBefore(t.Ptr(0))))
			return nil
		},
		"__cxa_init_primary_exception": func(t *cpu.Thread) error {
			return t.Return(uint64(r.describe(t.Ptr(0), t.Ptr(1), t.Ptr(2))))
		},
		"__cxa_throw":       func(t *cpu.Thread) error { return r.throw(t, t.Ptr(0), t.Ptr(1), t.Ptr(2)) },
		"__cxa_rethrow":     r.Rethrow,
		"__cxa_begin_catch": r.BeginCatch,
		"__cxa_end_catch":   r.EndCatch,
		"__cxa_get_exception_ptr": func(t *cpu.Thread) error {
			return t.ReturnPtr(r.mem.Ptr(exceptionOf(header(t.Ptr(0))).field(exceptionAdjusted)))
		},
		"__cxa_current_exception_type": func(t *cpu.Thread) error {
			if e := r.current(t); e != 0 {
				return t.ReturnPtr(r.typeOf(e).at)
			}
			return t.ReturnPtr(0)
		},
		"__cxa_uncaught_exceptions":  uncaught,
		"__cxa_uncaught_exception":   anyUncaught,
		"_ZSt19uncaught_exceptionsv": uncaught,
		"_ZSt18uncaught_exceptionv":  anyUncaught,
	}
}

func (r *Runtime) allocateException(t *cpu.Thread, size uint64) mem.Addr {
	return t.Alloc(exceptionSize+min(size, uint64(mem.Top))) + exceptionSize
}

// describe fills in the record before a value.
func (r *Runtime) describe(value, typeInfo, destructor mem.Addr) exception {
	e := exceptionBefore(value)
	r.mem.SetPtr(e.field(exceptionType), typeInfo)
	r.mem.SetPtr(e.field(exceptionDestructor), destructor)
	r.mem.SetU64(e.field(exceptionTerminate), r.terminateHandler.Load())
	r.mem.SetU64(e.header().field(headerClass), primaryClass)
	return e
}

func (r *Runtime) throw(t *cpu.Thread, value, typeInfo, destructor mem.Addr) error {
	e := r.describe(value, typeInfo, destructor)
	r.mem.SetU64(e.field(exceptionReferences), 1)
	return r.raise(t, e.header())
}

// raise never returns nil: the exception is either in flight, or fatal.
func (r *Runtime) raise(t *cpu.Thread, h header) error {
	if r.isNative(h) {
		r.threads.Of(t).uncaught++
	}
	found, err := r.search(t, h)
	switch {
	case err != nil:
		return err
	case found:
		return r.unwinding(t, h)
	}
	return r.terminateWith(t, h)
}

// Rethrow is __cxa_rethrow.
func (r *Runtime) Rethrow(t *cpu.Thread) error {
	state := r.threads.Of(t)
	if len(state.caught) == 0 {
		return r.Terminate(t)
	}
	h := state.caught[len(state.caught)-1]
	if e := exceptionOf(h); r.isNative(h) {
		r.setHandlers(e, -r.handlers(e))
	} else {
		// The EndCatch on the way out finds a header with no class and no cleanup.
		state.caught[len(state.caught)-1] = header(r.static(outside, "rethrown", headerSize, func(builder, mem.Addr) {}))
	}
	return r.raise(t, h)
}

// BeginCatch is __cxa_begin_catch.
func (r *Runtime) BeginCatch(t *cpu.Thread) error {
	return t.ReturnPtr(r.beginCatch(t, header(t.Ptr(0))))
}

func (r *Runtime) beginCatch(t *cpu.Thread, h header) mem.Addr {
	state := r.threads.Of(t)
	if len(state.caught) == 0 || state.caught[len(state.caught)-1] != h {
		state.caught = append(state.caught, h)
	}
	if !r.isNative(h) {
		return h.field(headerSize)
	}
	e := exceptionOf(h)
	count := r.handlers(e)
	r.setHandlers(e, max(count, -count)+1)
	state.uncaught--
	return r.mem.Ptr(e.field(exceptionAdjusted))
}

// EndCatch is __cxa_end_catch.
func (r *Runtime) EndCatch(t *cpu.Thread) error {
	state := r.threads.Of(t)
	last := len(state.caught) - 1
	if last < 0 {
		return nil
	}
	h := state.caught[last]
	if !r.isNative(h) {
		state.caught = state.caught[:last]
		return r.deleteException(t, h)
	}
	e := exceptionOf(h)
	count := r.handlers(e)
	if count < 0 {
		r.setHandlers(e, count+1)
	} else {
		r.setHandlers(e, count-1)
	}
	if count == 1 || count == -1 {
		state.caught = state.caught[:last]
	}
	if count == 1 {
		return r.finish(t, e)
	}
	return nil
}

// finish ends one throw of a value.
func (r *Runtime) finish(t *cpu.Thread, e exception) error {
	value := r.thrownValue(e)
	if r.isDependent(e) {
		t.Free(mem.Addr(e))
	}
	return r.releaseValue(t, value)
}

func (r *Runtime) retainValue(value mem.Addr) mem.Addr {
	if value != 0 {
		r.mem.Atomic64(exceptionBefore(value).field(exceptionReferences)).Add(1)
	}
	return value
}

func (r *Runtime) releaseValue(t *cpu.Thread, value mem.Addr) (err error) {
	if value == 0 {
		return nil
	}
	e := exceptionBefore(value)
	if references := r.mem.Atomic64(e.field(exceptionReferences)); references.Load() != 1 && references.Add(^uint64(0)) != 0 {
		return nil
	}
	if destructor := r.mem.Ptr(e.field(exceptionDestructor)); destructor != 0 {
		_, err = t.Call(destructor, uint64(value))
	} else if r.isObjectType(r.typeOf(e)) {
		err = r.objects.Destroy(t, r.mem.Ptr(value))
	}
	t.Free(mem.Addr(e))
	return err
}
