package objc

import (
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// missingSymbol is what the loader binds in place of a class that a library
// which overrides a system one fails to define.
const missingSymbol = 0xbad4007

// readClass makes a compiled class known by name. It returns the class to use
// from now on: the same, a future class's reservation, or 0.
func (rt *Runtime) readClass(cls layout.Class, fromBundle bool) (layout.Class, error) {
	m := rt.Mem
	if cls.Superclass(m) == missingSymbol {
		return 0, rt.Fatalf("Superclass of %s at %v in %s is set to %#x, indicating it is missing from an installed root",
			rt.Name(cls), cls.Addr(), rt.pathOf(cls), missingSymbol)
	}
	name := cls.MangledName(m)

	// A weak-linked superclass that is absent takes its subclasses with it.
	if rt.lacksSuperclass(cls) {
		rt.announce(&rt.Events.MissingSuperclass, cls)
		rt.addRemapped(cls, 0)
		cls.SetSuperclass(m, 0)
		return 0, nil
	}

	if data := cls.Data(m); data&layout.DataSwiftLegacy != 0 && cls.IsSwiftStable(m) {
		cls.SetData(m, data&^layout.DataSwiftLegacy|layout.DataSwiftStable)
	}

	var replacing layout.Class
	if reserved := rt.classes.future[name]; reserved != 0 {
		if cls.IsSwift(m) {
			return 0, rt.Fatalf("Can't complete future class request for '%s' because the real class is too big.", rt.Name(cls))
		}
		rt.fillFuture(reserved, cls)
		cls, replacing = reserved, cls
	}

	if name != "" {
		if err := rt.addNamed(cls, name, replacing); err != nil {
			return 0, err
		}
	}
	rt.addAllocated(cls)
	if fromBundle {
		for _, ro := range [...]layout.RO{cls.RO(m), cls.Isa(m).RO(m)} {
			ro.SetFlags(m, ro.Flags(m)|layout.ROFromBundle)
		}
	}
	rt.announce(&rt.Events.ClassRead, cls)
	return cls, nil
}

// lacksSuperclass is missingWeakSuperclass.
func (rt *Runtime) lacksSuperclass(cls layout.Class) bool {
	m := rt.Mem
	for at, depth := cls, 0; ; depth++ {
		super := at.Superclass(m)
		switch {
		case super == 0:
			return at.RO(m).Flags(m)&layout.RORoot == 0
		case depth == layout.MaxDepth:
			// Remapping spares every later pass, and each subclass, the same walk.
			rt.classes.remapped[cls] = 0
			panic(&mem.Fault{Addr: cls.Addr(), Cause: layout.ErrClassCycle})
		}
		if at = rt.remap(super); at == 0 {
			return true
		}
		if at.IsStub(m) || at.RW(m) != 0 {
			return false
		}
	}
}

// FutureClass is objc_getFutureClass: the class of that name if there is one,
// and otherwise an empty structure that the class will move into when it is read.
func (rt *Runtime) FutureClass(name string) layout.Class {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	m := rt.Mem
	if cls := rt.classNamed(name); cls != 0 {
		rt.Events.FutureReserved.Emit(event.FutureReservation{Class: rt.Describe(cls), Existing: true})
		return cls
	}
	if cls := rt.classes.future[name]; cls != 0 {
		return cls
	}
	cls, rw, ro := layout.Class(rt.alloc(layout.ClassSize)), layout.RW(rt.alloc(layout.RWSize)), layout.RO(rt.alloc(layout.ROSize))
	ro.Set(m, layout.ROName, m.Heap.NewCString(nil, name))
	rw.SetRO(m, ro)
	rw.Set(m, layout.RWFuture)
	cls.SetRW(m, rw)
	rt.classes.future[cls.MangledName(m)] = cls
	rt.Events.FutureReserved.Emit(event.FutureReservation{Class: rt.Describe(cls)})
	return cls
}

func (rt *Runtime) fillFuture(reserved, compiled layout.Class) {
	m := rt.Mem
	delete(rt.classes.future, compiled.MangledName(m))
	rw := reserved.RW(m)
	placeholder := rw.RO(m)
	m.Copy(reserved.Addr(), compiled.Addr(), layout.ClassData)
	rw.SetRO(m, compiled.RO(m))
	m.Heap.Free(nil, placeholder.Name(m))
	m.Heap.Free(nil, mem.Addr(placeholder))
	rt.addRemapped(compiled, reserved)
	rt.classes.resolvedFutures = append(rt.classes.resolvedFutures, reserved)
}
