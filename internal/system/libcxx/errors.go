package libcxx

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/printf"
)

// A std::error_code is an int and the address of a category. A system_error holds
// one after its message.
const (
	errorCategoryField = 8
	systemErrorCode    = 16
)

// errorFuncs is <system_error>, for the two categories whose codes are errno's.
func (r *Runtime) errorFuncs() builtin.Funcs {
	category := func(name string) cpu.Func {
		return func(t *cpu.Thread) error { return t.ReturnPtr(r.errorCategory(name)) }
	}
	return builtin.Funcs{
		"_ZNSt3__116generic_categoryEv":          category("generic"),
		"_ZNSt3__115system_categoryEv":           category("system"),
		"_ZNSt3__120__throw_system_errorEiPKc":   func(t *cpu.Thread) error { return r.throwSystemError(t, t.Int(0), t.CString(1)) },
		"_ZNSt3__122__libcpp_verbose_abortEPKcz": r.verboseAbort,
		"_ZNKSt3__110error_code7messageEv": func(t *cpu.Thread) error {
			result, first := resultInMemory(t)
			code := t.Ptr(first)
			owner := r.mem.Ptr(code + errorCategoryField)
			args := cpu.Arguments{Ints: []uint64{uint64(result), uint64(owner), r.mem.U64(code)}[1-first:], Indirect: result}
			const messageSlot = 6
			if _, err := t.CallWith(r.mem.Ptr(r.mem.Ptr(owner)+8*messageSlot), args); err != nil {
				return err
			}
			return t.ReturnPtr(result)
		},
	}
}

// errorCategory is an object with nothing in it but its vtable, which follows it.
func (r *Runtime) errorCategory(name string) mem.Addr {
	return r.static(outside, name+" category", 8+vtableHeader+7*8, func(b builder, at mem.Addr) {
		text := r.staticString(b, name)
		method := func(member string, f cpu.Func) mem.Addr { return r.trap("std::error_category::"+member, f) }
		// A code of either category stands for the generic condition of the same value.
		matches := func(value int, code mem.Addr, owner mem.Addr) bool {
			return int(int32(r.mem.U32(code))) == value && r.mem.Ptr(code+errorCategoryField) == owner
		}
		destructor := method("~error_category()", returnThis)
		r.setWords(at, at+8+vtableHeader, 0, r.newClassInfo(b, "NSt3__114error_categoryE", 0), destructor, destructor,
			method("name() const", func(t *cpu.Thread) error { return t.ReturnPtr(text) }),
			method("default_error_condition(int) const", func(t *cpu.Thread) error {
				return t.ReturnPair(t.Arg(1), uint64(r.errorCategory("generic")))
			}),
			method("equivalent(int, error_condition const&) const", func(t *cpu.Thread) error {
				return t.ReturnBool(matches(t.Int(1), t.Ptr(2), r.errorCategory("generic")))
			}),
			method("equivalent(error_code const&, int) const", func(t *cpu.Thread) error {
				return t.ReturnBool(matches(t.Int(2), t.Ptr(1), at))
			}),
			method("message(int) const", func(t *cpu.Thread) error {
				_, first := resultInMemory(t)
				message, err := r.describeErrno(t, t.Int(first+1))
				if err != nil {
					return err
				}
				return r.returnString(t, []byte(message))
			}))
	})
}

func (r *Runtime) describeErrno(t *cpu.Thread, code int) (string, error) {
	text, err := r.call(t, "strerror", uint64(code))
	if err != nil {
		return "", err
	}
	return r.mem.CString(mem.Addr(text)), nil
}

func (r *Runtime) throwSystemError(t *cpu.Thread, code int, context string) error {
	cause, err := r.describeErrno(t, code)
	if err != nil {
		return err
	}
	object := r.newStd(t, systemError, context+": "+cause)
	r.setWords(object+systemErrorCode, mem.Addr(uint32(code)), r.errorCategory("system"))
	return r.throwMade(t, systemError, object)
}

// verboseAbort is how the headers fail, as when exceptions are turned off.
func (r *Runtime) verboseAbort(t *cpu.Thread) error {
	message, err := printf.Sprint(t, t.CString(0), t.Variadic(1), nil)
	if err != nil {
		return err
	}
	return r.config.Fatal(t, message)
}
