package libcxx

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A std::exception_ptr is the address of a thrown value, and counts as a
// reference to it. It has a destructor, so it is passed and returned in memory.
func (r *Runtime) exceptionPtrFuncs() builtin.Funcs {
	funcs := builtin.Funcs{
		"__cxa_current_primary_exception":    func(t *cpu.Thread) error { return t.ReturnPtr(r.retainCurrent(t)) },
		"__cxa_increment_exception_refcount": func(t *cpu.Thread) error { return t.ReturnPtr(r.retainValue(t.Ptr(0))) },
		"__cxa_decrement_exception_refcount": func(t *cpu.Thread) error { return r.releaseValue(t, t.Ptr(0)) },
		"__cxa_rethrow_primary_exception": func(t *cpu.Thread) error {
			if t.Ptr(0) == 0 {
				return nil
			}
			return r.rethrowValue(t, t.Ptr(0))
		},
		"_ZSt17current_exceptionv": func(t *cpu.Thread) error {
			result, _ := resultInMemory(t)
			r.mem.SetPtr(result, r.retainCurrent(t))
			return t.ReturnPtr(result)
		},
		"_ZNSt13exception_ptr31__from_native_exception_pointerEPv": func(t *cpu.Thread) error {
			result, first := resultInMemory(t)
			r.mem.SetPtr(result, r.retainValue(t.Ptr(first)))
			return t.ReturnPtr(result)
		},
		"_ZSt17rethrow_exceptionSt13exception_ptr":   func(t *cpu.Thread) error { return r.rethrowValue(t, r.mem.Ptr(t.Ptr(0))) },
		"_ZNKSt16nested_exception14rethrow_nestedEv": func(t *cpu.Thread) error { return r.rethrowValue(t, r.mem.Ptr(t.Ptr(0)+8)) },
		"_ZNSt13exception_ptraSERKS_": func(t *cpu.Thread) error {
			old := r.mem.Ptr(t.Ptr(0))
			r.mem.SetPtr(t.Ptr(0), r.retainValue(r.mem.Ptr(t.Ptr(1))))
			return thenThis(t, r.releaseValue(t, old))
		},
	}
	addConstructor(funcs, "_ZNSt13exception_ptr", "RKS_", func(t *cpu.Thread) error {
		r.mem.SetPtr(t.Ptr(0), r.retainValue(r.mem.Ptr(t.Ptr(1))))
		return returnThis(t)
	})
	addDestructor(funcs, "_ZNSt13exception_ptr", func(t *cpu.Thread) error {
		return thenThis(t, r.releaseValue(t, r.mem.Ptr(t.Ptr(0))))
	})
	return funcs
}

func (r *Runtime) retainCurrent(t *cpu.Thread) mem.Addr {
	if e := r.current(t); e != 0 {
		return r.retainValue(r.thrownValue(e))
	}
	return 0
}

func (r *Runtime) rethrowValue(t *cpu.Thread, value mem.Addr) error {
	if value == 0 {
		return r.Terminate(t)
	}
	e := r.describe(r.allocateException(t, 0), r.typeOf(exceptionBefore(value)).at, 0)
	r.mem.SetU64(e.header().field(headerClass), dependentClass)
	r.mem.SetPtr(e.field(exceptionReferences), r.retainValue(value))
	return r.raise(t, e.header())
}
