package objc

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// LookUpClass is look_up_class, behind objc_getClass: the realized class of that
// name, or 0.
func (rt *Runtime) LookUpClass(t *cpu.Thread, name string) (layout.Class, error) {
	cls, err := rt.lookUpClass(t, name)
	if cls == 0 && err == nil {
		rt.Events.ClassNotFound.Emit(name)
	}
	return cls, err
}

func (rt *Runtime) lookUpClass(t *cpu.Thread, name string) (layout.Class, error) {
	rt.lock(t)
	defer rt.mu.Unlock()
	cls := rt.classNamed(name)
	if cls == 0 {
		cls = rt.System.Class(name)
	}
	if cls != 0 {
		if rt.classes.asked != nil && cls.IsRealized(rt.Mem) && !cls.Has(rt.Mem, layout.RWRealizing) && rt.classes.named[name] == cls {
			rt.classes.asked.remember(name, uint64(cls))
		}
		return rt.realizeOnDemand(t, cls, event.API)
	}

	// The hook may look the same name up, and must then get nil.
	hook, asking := rt.Hooks.GetClass.Get(), rt.asking.Of(t)
	if hook == 0 || slices.Contains(*asking, name) {
		return 0, nil
	}
	*asking = append(*asking, name)
	defer func() { *asking = (*asking)[:len(*asking)-1] }()
	text, result := t.NewCString(name), t.Alloc(8)
	defer t.Free(text)
	defer t.Free(result)
	found, err := rt.call(t, hook, uint64(text), uint64(result))
	if err != nil || uint8(found) == 0 {
		return 0, err
	}
	return layout.Class(rt.Mem.Ptr(result)), nil
}

// AllClasses is objc_copyClassList, which realizes every class.
func (rt *Runtime) AllClasses(t *cpu.Thread) ([]layout.Class, error) {
	rt.lock(t)
	defer rt.mu.Unlock()
	if err := rt.realizeAll(t); err != nil {
		return nil, err
	}
	return rt.realizedClasses(), nil
}

// TryRealizedClasses is RealizedClasses, unless the runtime lock is held.
func (rt *Runtime) TryRealizedClasses() (classes []layout.Class, ok bool) {
	if rt.Hooks.inLockedHook.Load() > 0 || !rt.mu.TryLock() {
		return nil, false
	}
	defer rt.mu.Unlock()
	return rt.realizedClasses(), true
}

// MadeClasses are the classes that were allocated and registered at run time.
func (rt *Runtime) MadeClasses() []layout.Class {
	return slices.DeleteFunc(rt.RealizedClasses(), func(cls layout.Class) bool { return !cls.Has(rt.Mem, layout.RWConstructed) })
}

// ClassName is class_getName: the address of the demangled name.
func (rt *Runtime) ClassName(t *cpu.Thread, cls layout.Class) (mem.Addr, error) {
	rt.lock(t)
	defer rt.mu.Unlock()
	m := rt.Mem
	if cls.RO(m).Name(m) == 0 {
		if err := rt.nameLazily(t, cls); err != nil {
			return 0, err
		}
	}
	name, mangled := cls.RO(m).Name(m), cls.MangledName(m)
	if demangled := DemangleClass(mangled); demangled != mangled {
		name = m.Heap.Constant(demangled)
	}
	// A metaclass does not know whether it is Swift's, so it too gets room for the name.
	if cls.IsRealized(m) && (cls.IsSwift(m) || cls.IsMeta(m)) {
		rt.extension(cls).SetDemangledName(m, name)
	}
	return name, nil
}

// nameLazily is installMangledNameForLazilyNamedClass.
func (rt *Runtime) nameLazily(t *cpu.Thread, cls layout.Class) error {
	m := rt.Mem
	cls, err := rt.nonMetaClass(cls, 0)
	if err != nil {
		return err
	}
	var name uint64
	if hook := rt.Hooks.LazyClassNamer.Get(); hook != 0 {
		if name, err = rt.call(t, hook, uint64(cls)); err != nil {
			return err
		}
	}
	if name == 0 {
		return rt.Fatalf("Lazily named class %v wasn't named by lazy name handler", cls.Addr())
	}
	cls.RO(m).Set(m, layout.ROName, mem.Addr(name))
	cls.Isa(m).RO(m).Set(m, layout.ROName, mem.Addr(name))
	return rt.addNamed(cls, cls.MangledName(m), 0)
}
