package libcxx

import (
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (r *Runtime) terminateFuncs() builtin.Funcs {
	fatal := func(message string) cpu.Func { return func(t *cpu.Thread) error { return r.fatal(t, message) } }
	terminateWith := func(t *cpu.Thread) error { return r.terminateWith(t, header(t.Ptr(0))) }
	return builtin.Funcs{
		"_ZSt9terminatev":       r.Terminate,
		"__cxa_call_terminate":  terminateWith,
		"__cxa_call_unexpected": terminateWith,
		"_ZSt13get_terminatev":  func(t *cpu.Thread) error { return t.ReturnPtr(r.handlerOrDefault(r.terminateHandler.Load())) },
		"_ZSt13set_terminatePFvvE": func(t *cpu.Thread) error {
			return t.ReturnPtr(r.handlerOrDefault(r.terminateHandler.Swap(t.Arg(0))))
		},
		"__cxa_pure_virtual":    fatal("Pure virtual function called!"),
		"__cxa_deleted_virtual": fatal("Deleted virtual function called!"),
		"__cxa_demangle":        r.demangle,
	}
}

func (r *Runtime) handlerOrDefault(handler uint64) mem.Addr {
	if handler == 0 {
		return r.defaultTerminate()
	}
	return mem.Addr(handler)
}

// terminateWith ends the program over an exception, which counts as caught so that
// the terminate handler can look at it.
func (r *Runtime) terminateWith(t *cpu.Thread, h header) error {
	r.beginCatch(t, h)
	return r.Terminate(t)
}

// Terminate is std::terminate. It never returns nil.
func (r *Runtime) Terminate(t *cpu.Thread) error {
	handler := r.terminateHandler.Load()
	if e := r.current(t); e != 0 {
		// The handler that counts is the one in force at the throw.
		handler = r.mem.U64(e.field(exceptionTerminate))
	}
	switch _, threw, err := r.try(t, r.handlerOrDefault(handler)); {
	case err != nil:
		return err
	case threw:
		return r.fatal(t, "terminate_handler unexpectedly threw an exception")
	}
	return r.fatal(t, "terminate_handler unexpectedly returned")
}

// reportAndAbort is the default terminate handler, with Objective-C's in front.
func (r *Runtime) reportAndAbort(t *cpu.Thread) error {
	e := r.current(t)
	switch {
	case len(r.threads.Of(t).caught) == 0:
		return r.fatal(t, "terminating")
	case e == 0:
		return r.fatal(t, "terminating due to uncaught foreign exception")
	}
	const prefix = "terminating due to uncaught exception of type "
	thrown, value := r.typeOf(e), r.thrownValue(e)
	if r.isObjectType(thrown) {
		if err := r.objects.Uncaught(t, r.mem.Ptr(value)); err != nil {
			return err
		}
		return r.fatal(t, prefix+thrown.name())
	}
	message, ok := demangleName(thrown.name())
	if !ok {
		message = thrown.name()
	}
	if base, ok := thrown.publicBase(r.typeAt(r.classInfo(outside, stdException)), value); ok {
		what, err := callVirtual(t, base, whatSlot)
		if err != nil {
			return err
		}
		message += ": " + r.mem.CString(mem.Addr(what))
	}
	return r.fatal(t, prefix+message)
}

// demangleName takes a symbol or the name of a type.
func demangleName(mangled string) (string, bool) {
	const maxLength = 16 // as a power of two
	prefix := ""
	if strings.HasPrefix(mangled, "__Z") {
		mangled = mangled[1:]
	} else if !strings.HasPrefix(mangled, "_Z") {
		mangled, prefix = "_ZTS"+mangled, "typeinfo name for "
	}
	name, err := demangle.ToString(mangled, demangle.LLVMStyle, demangle.NoRust, demangle.MaxLength(maxLength))
	return strings.TrimPrefix(name, prefix), err == nil
}

// demangle is __cxa_demangle(name, buffer, &length, &status).
func (r *Runtime) demangle(t *cpu.Thread) error {
	const succeeded, invalidName, invalidArguments = 0, -2, -3
	buffer, length := t.Ptr(1), t.Ptr(2)
	finish := func(status int32, result mem.Addr) error {
		if t.Ptr(3) != 0 {
			r.mem.SetU32(t.Ptr(3), uint32(status))
		}
		return t.ReturnPtr(result)
	}
	if t.Ptr(0) == 0 || buffer != 0 && length == 0 {
		return finish(invalidArguments, 0)
	}
	name, ok := demangleName(t.CString(0))
	if !ok {
		return finish(invalidName, 0)
	}
	if buffer == 0 || r.mem.U64(length) <= uint64(len(name)) {
		t.Free(buffer)
		buffer = t.Alloc(uint64(len(name)) + 1)
	}
	r.mem.SetCString(buffer, name)
	if length != 0 {
		r.mem.SetU64(length, uint64(len(name))+1)
	}
	return finish(succeeded, buffer)
}
