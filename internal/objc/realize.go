package objc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// cause is why a class is being realized.
type cause struct {
	reason event.Reason
	// subclass is the class that needs it, for event.Superclass.
	subclass layout.Class
	// previously is the address that a Swift class had before it moved. Categories
	// may be waiting under it.
	previously layout.Class
	depth      int
}

// realize is realizeClassWithoutSwift: everything that a class needs before it
// can have instances or take messages. It returns 0 if it had to disable the class.
func (rt *Runtime) realize(cls layout.Class, why cause) layout.Class {
	m := rt.Mem
	if cls == 0 || cls.IsRealized(m) {
		return unlessDisabled(m, cls)
	}
	if why.depth > layout.MaxDepth || cls.IsStub(m) {
		panic(&mem.Fault{Addr: cls.Addr(), Cause: layout.ErrClassCycle})
	}

	rt.System.Complete(cls)
	// Marking it realized first is what ends the recursion at the root.
	rw := rt.addRW(cls)
	rt.announceRealizing(cls, why)

	// A class cannot be laid out before its superclass is.
	super := rt.realize(rt.remap(cls.Superclass(m)), why.ofSuperclass(m, cls))
	meta := rt.realize(rt.remap(cls.Isa(m)), cause{reason: why.reason, subclass: why.subclass, depth: why.depth + 1})
	if super == 0 && cls.RO(m).Flags(m)&layout.RORoot == 0 {
		rt.disable(cls)
		return 0
	}

	rt.chooseIsa(cls, super)
	cls.SetSuperclass(m, super)
	cls.SetIsa(m, meta)
	if super != 0 && !cls.IsMeta(m) {
		rt.slideIvars(cls, super)
	}
	rt.recordInstanceSize(cls)
	rt.inheritFlags(cls, super)
	rt.link(cls, super)
	rt.methodize(cls, why.previously)
	rw.Clear(m, layout.RWRealizing)
	return cls
}

func (c cause) ofSuperclass(m *mem.Space, cls layout.Class) cause {
	// A root metaclass's superclass is its own class, which is needed for the same reason.
	if cls.Isa(m) == cls {
		return cause{reason: c.reason, subclass: c.subclass, depth: c.depth + 1}
	}
	return cause{reason: event.Superclass, subclass: cls, depth: c.depth + 1}
}

// addRW gives a class its class_rw, which only points at the class_ro.
func (rt *Runtime) addRW(cls layout.Class) layout.RW {
	m := rt.Mem
	ro, rw := cls.RO(m), cls.RW(m)
	flags, fast := layout.RWRealized|layout.RWRealizing, layout.FastFlags(0)
	if ro.Flags(m)&layout.ROMeta != 0 {
		flags, fast = flags|layout.RWMeta, rt.Target.FastMeta
	}
	rt.Target.Cache.Reset(m, cls, rt.emptyCache)
	cls.SetFastFlags(m, fast)
	if rw == 0 {
		rw = layout.RW(rt.alloc(layout.RWSize))
		rw.SetRO(m, ro)
	}
	rw.Set(m, flags)
	rw.Clear(m, layout.RWFuture)
	cls.SetRW(m, rw)
	return rw
}

func (rt *Runtime) announceRealizing(cls layout.Class, why cause) {
	if m := rt.Mem; rt.Events.Realizing.Observed() {
		stable := cls.IsSwiftStable(m)
		rt.Events.Realizing.Emit(event.Realizing{
			Class: rt.Describe(cls), RO: mem.Addr(cls.RO(m)), Reason: why.reason, For: why.subclass.Addr(),
			SwiftStable: stable, SwiftLegacy: cls.IsSwift(m) && !stable,
		})
	}
}

// disable makes a class whose superclass turned out to be missing act like nil.
func (rt *Runtime) disable(cls layout.Class) {
	rt.announce(&rt.Events.ClassDisabled, cls)
	rt.addRemapped(cls, 0)
	cls.SetIsa(rt.Mem, 0)
}

func unlessDisabled(m *mem.Space, cls layout.Class) layout.Class {
	if cls == 0 || cls.Isa(m) == 0 {
		return 0
	}
	return cls
}

// chooseIsa decides whether instances get a plain class pointer as their isa.
func (rt *Runtime) chooseIsa(cls, super layout.Class) {
	m := rt.Mem
	switch {
	case cls.IsMeta(m):
		rt.setFast(cls, layout.FastRawIsa)
	case rt.plainIsaOnly:
		rt.requireRawIsa(cls, false)
	case !rt.sawOSObject && cls.MangledName(m) == "OS_object":
		// libdispatch uses the isa as a table of functions.
		rt.sawOSObject = true
		rt.requireRawIsa(cls, false)
	case super != 0 && super.Superclass(m) != 0 && super.FastFlags(m)&layout.FastRawIsa != 0:
		rt.requireRawIsa(cls, true)
	}
}

// requireRawIsa is setInstancesRequireRawIsaRecursively.
func (rt *Runtime) requireRawIsa(top layout.Class, inherited bool) {
	for cls := range rt.subtree(top) {
		if cls.FastFlags(rt.Mem)&layout.FastRawIsa != 0 {
			continue
		}
		rt.setFast(cls, layout.FastRawIsa)
		if rt.Events.RawIsa.Observed() {
			rt.Events.RawIsa.Emit(event.RawIsa{Class: rt.Describe(cls), Inherited: inherited || cls != top})
		}
	}
}

func (rt *Runtime) setFast(cls layout.Class, flags layout.FastFlags) {
	cls.SetFastFlags(rt.Mem, cls.FastFlags(rt.Mem)|flags)
}

// recordInstanceSize puts the size where allocation finds it in one load.
func (rt *Runtime) recordInstanceSize(cls layout.Class) {
	flags := cls.FastFlags(rt.Mem) &^ layout.FastSizeMask
	if size := cls.InstanceSize(rt.Mem) + 8; size <= uint64(layout.FastSizeMask) {
		flags |= layout.FastFlags(size)
	}
	cls.SetFastFlags(rt.Mem, flags)
}

// inheritFlags gathers what holds for a class if it holds for any ancestor.
func (rt *Runtime) inheritFlags(cls, super layout.Class) {
	m := rt.Mem
	own := cls.RO(m).Flags(m)
	if own&layout.ROCxxStructors != 0 {
		rt.setFast(cls, rt.Target.FastCxxDestructor)
		if own&layout.ROCxxDestructorOnly == 0 {
			rt.setFast(cls, layout.FastCxxConstructor)
		}
	}
	if own&layout.RONoAssociations != 0 || super != 0 && super.Has(m, layout.RWNoAssociations) {
		cls.RW(m).Set(m, layout.RWNoAssociations)
	}
	if super != 0 && !cls.IsMeta(m) {
		rt.setFast(cls, super.FastFlags(m)&(rt.Target.FastCxxDestructor|layout.FastCxxConstructor|layout.FastCustomDealloc))
	}
}

// methodize is methodizeClass: the class's methods become searchable, and the
// categories that were waiting for it are attached.
func (rt *Runtime) methodize(cls, previously layout.Class) {
	m := rt.Mem
	rt.announce(&rt.Events.Methodizing, cls)
	ro := cls.RO(m)
	rt.fixUpMethods(ro.Methods(m), ro.Flags(m)&layout.ROFromBundle != 0, 0)

	// Every class is sent +initialize, so a root must understand it.
	if cls.Isa(m) == cls && ro.Methods(m).Find(m, rt.Sels.Initialize) == 0 {
		rt.addMethodList(cls, rt.newMethodList([]layout.MethodValue{{Sel: rt.Sels.Initialize, IMP: rt.doNothing, Types: rt.emptyString()}}))
	}

	if previously != 0 && previously != cls {
		rt.attachWaiting(cls, previously, layout.InstanceSide)
		rt.attachWaiting(cls.Isa(m), previously, layout.ClassSide)
	}
	rt.attachWaiting(cls, cls, layout.SideOf(m, cls))
}

// realizeOnDemand is realizeClassMaybeSwift. A Swift class with a metadata
// initializer lays itself out, and calls back RealizeFromSwift.
func (rt *Runtime) realizeOnDemand(t *cpu.Thread, cls layout.Class, reason event.Reason) (layout.Class, error) {
	m := rt.Mem
	if cls == 0 || cls.IsRealized(m) {
		return unlessDisabled(m, cls), nil
	}
	var initializer mem.Addr
	if !rt.Analyze && cls.IsSwiftStable(m) {
		initializer = cls.RO(m).SwiftInitializer(m)
	}
	if initializer == 0 {
		return rt.realize(cls, cause{reason: reason}), nil
	}
	rt.announce(&rt.Events.SwiftInitializer, cls)
	result, err := rt.call(t, initializer, uint64(cls), 0)
	if moved := layout.Class(result); err == nil && moved != cls && rt.remap(cls) != moved {
		rt.addRemapped(cls, moved)
	}
	return layout.Class(result), err
}

// Realize realizes a class for the runtime's API, and returns it. The result
// differs if Swift moved the class, and is 0 if the class is disabled.
func (rt *Runtime) Realize(t *cpu.Thread, cls layout.Class) (layout.Class, error) {
	if rw := cls.RW(rt.Mem); rw != 0 && rw.Flags(rt.Mem)&(layout.RWRealized|layout.RWRealizing) == layout.RWRealized {
		return cls, nil
	}
	rt.lock(t)
	defer rt.mu.Unlock()
	return rt.realizeOnDemand(t, cls, event.API)
}

// RealizeFromSwift is _objc_realizeClassFromSwift. previously is the class
// itself, 0 for a class that Swift has just made, or the stub or pattern that it replaces.
func (rt *Runtime) RealizeFromSwift(t *cpu.Thread, cls, previously layout.Class) (layout.Class, error) {
	rt.lock(t)
	defer rt.mu.Unlock()
	switch {
	case cls == 0:
		return 0, rt.Fatalf("Swift requested that class %v be disabled, but libobjc does not support that.", previously.Addr())
	case previously == 0:
		read, err := rt.readClass(cls, false)
		if err != nil {
			return 0, err
		}
		cls = read
	case previously != cls:
		rt.addRemapped(previously, cls)
		rt.addAllocated(cls)
		if name := cls.MangledName(rt.Mem); name != "" {
			if err := rt.addNamed(cls, name, previously); err != nil {
				return 0, err
			}
		}
	}
	return rt.realize(cls, cause{reason: event.API, previously: previously}), nil
}

// realizeAll is realizeAllClasses. Swift stubs are asked for their classes too.
func (rt *Runtime) realizeAll(t *cpu.Thread) error {
	images := rt.images.all
	if err := rt.eachSlot(images, ClassList, func(_ *Image, slot mem.Addr) error {
		_, err := rt.realizeOnDemand(t, rt.remap(layout.Class(rt.Mem.Ptr(slot))), event.API)
		return err
	}); err != nil || rt.Analyze {
		return err
	}
	return rt.eachSlot(images, StubList, func(_ *Image, slot mem.Addr) error {
		stub := layout.Class(rt.Mem.Ptr(slot))
		_, err := rt.call(t, stub.StubInitializer(rt.Mem), uint64(stub), 0)
		return err
	})
}
