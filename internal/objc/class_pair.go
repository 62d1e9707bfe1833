package objc

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// Pair is storage for a class and its metaclass.
type Pair struct{ Class, Meta layout.Class }

// AllocatePair is objc_allocateClassPair, or objc_initializeClassPair if storage
// is given. The class is realized and can take messages at once, but its name is
// not reserved until RegisterPair.
func (rt *Runtime) AllocatePair(t *cpu.Thread, super layout.Class, name mem.Addr, extra uint64, storage Pair) (cls layout.Class, err error) {
	m := rt.Mem
	if taken, err := rt.lookUpClass(t, m.CStringView(name)); taken != 0 || err != nil {
		return 0, err
	}
	rt.lock(t)
	defer rt.mu.Unlock()
	if super != 0 {
		if err := rt.checkKnown(super); err != nil {
			return 0, err
		}
		if super, err = rt.realizeOnDemand(t, super, event.API); err != nil || super == 0 || super.Has(m, layout.RWConstructing) {
			return 0, err
		}
	}
	if storage.Class == 0 {
		if storage.Class, err = rt.allocateLike(t, super, extra); err != nil {
			return 0, err
		}
		storage.Meta = layout.Class(rt.alloc(layout.ClassSize + extra))
	} else {
		clear(m.Writable(storage.Class.Addr(), layout.ClassSize))
		clear(m.Writable(storage.Meta.Addr(), layout.ClassSize))
	}
	rt.initializePair(storage, super, name)
	return storage.Class, nil
}

// allocateLike is alloc_class_for_subclass. Swift code finds its method table
// and more around the class object, so that much of a Swift model is copied.
func (rt *Runtime) allocateLike(t *cpu.Thread, model layout.Class, extra uint64) (layout.Class, error) {
	m := rt.Mem
	if model == 0 || !model.IsSwift(m) {
		return layout.Class(rt.alloc(layout.ClassSize + extra)), nil
	}
	extent := model.Extent(m)
	block := rt.alloc(extent.Size() + extra)
	m.Copy(block, extent.Start, extent.Size())
	cls := layout.Class(block + model.Addr() - extent.Start)
	clear(m.Writable(cls.Addr(), layout.ClassSize))
	cls.ClearSwiftDescriptor(m)
	cls.SetData(m, model.Data(m)&(layout.DataSwiftLegacy|layout.DataSwiftStable))
	for _, fixup := range rt.Hooks.copyFixup.all() {
		if _, err := rt.call(t, fixup.function, uint64(model), uint64(cls)); err != nil {
			return 0, err
		}
	}
	return cls, nil
}

// initializePair is objc_initializeClassPair_internal.
func (rt *Runtime) initializePair(pair Pair, super layout.Class, name mem.Addr) {
	m, cls, meta := rt.Mem, pair.Class, pair.Meta
	ro, metaRO := layout.RO(rt.alloc(layout.ROSize)), layout.RO(rt.alloc(layout.ROSize))
	ro.Set(m, layout.ROName, rt.keep(name))
	ro.Set(m, layout.ROIvarLayout, rt.emptyString())
	ro.Set(m, layout.ROWeakIvarLayout, rt.emptyString())
	metaRO.Set(m, layout.ROName, rt.keep(name))
	cls.SetData(m, cls.Data(m)|uint64(ro))
	meta.SetData(m, uint64(metaRO))
	layout.Pair(m, cls, meta, super, 0)

	for _, c := range [...]layout.Class{cls, meta} {
		rw := rt.addRW(c)
		rw.Set(m, layout.RWConstructing|layout.RWCopiedRO)
		rw.Clear(m, layout.RWRealizing)
		rt.recordInstanceSize(c)
		rt.inheritFlags(c, c.Superclass(m))
		rt.link(c, c.Superclass(m))
		rt.chooseIsa(c, c.Superclass(m))
	}
	rt.addAllocated(cls)
}

// RegisterPair is objc_registerClassPair.
func (rt *Runtime) RegisterPair(t *cpu.Thread, cls layout.Class) error {
	rt.lock(t)
	defer rt.mu.Unlock()
	m := rt.Mem
	if err := rt.checkKnown(cls); err != nil {
		return err
	}
	switch {
	case cls.Has(m, layout.RWConstructed):
		rt.Logf("objc_registerClassPair: class '%s' was already registered!", rt.Name(cls))
		return nil
	case !cls.Has(m, layout.RWConstructing) || !cls.Isa(m).Has(m, layout.RWConstructing):
		rt.Logf("objc_registerClassPair: class '%s' was not allocated with objc_allocateClassPair!", rt.Name(cls))
		return nil
	}
	for _, rw := range [...]layout.RW{cls.RW(m), cls.Isa(m).RW(m)} {
		rw.Set(m, layout.RWConstructed)
		rw.Clear(m, layout.RWConstructing)
	}
	return rt.nameMadeClass(cls)
}

func (rt *Runtime) nameMadeClass(cls layout.Class) error {
	if rt.Events.ClassCreated.Observed() {
		rt.Events.ClassCreated.Emit(event.ClassCreated{Class: rt.Describe(cls), Superclass: rt.Describe(cls.Superclass(rt.Mem))})
	}
	return rt.addNamed(cls, cls.MangledName(rt.Mem), 0)
}

// DisposePair is objc_disposeClassPair, once associated objects are released.
func (rt *Runtime) DisposePair(cls layout.Class) error {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	m := rt.Mem
	if err := rt.checkKnown(cls); err != nil {
		return err
	}
	switch {
	case !IsMadePair(m, cls):
		rt.Logf("objc_disposeClassPair: class '%s' was not allocated with objc_allocateClassPair!", rt.Name(cls))
		return nil
	case cls.IsMeta(m):
		rt.Logf("objc_disposeClassPair: class '%s' is a metaclass, not a class!", rt.Name(cls))
		return nil
	}
	pair := [...]layout.Class{cls.Isa(m), cls}
	for sub := range rt.children(cls) {
		if sub != pair[0] {
			rt.Logf("objc_disposeClassPair: class '%s' still has subclasses, including '%s'!", rt.Name(cls), rt.Name(sub))
			break
		}
	}
	for _, c := range pair {
		rt.detach(c)
	}
	for _, c := range pair {
		start := c.Extent(m).Start
		rt.freeRealization(c)
		rt.freeIfOnHeap(start)
	}
	return nil
}

// IsMadePair reports whether a class or metaclass came from AllocatePair.
func IsMadePair(m *mem.Space, cls layout.Class) bool {
	const made = layout.RWConstructing | layout.RWConstructed
	return cls.Has(m, made)
}

// Duplicate is objc_duplicateClass: a sibling that shares the original's
// metaclass, ivars, properties and protocols, with method lists of its own.
func (rt *Runtime) Duplicate(t *cpu.Thread, original layout.Class, name mem.Addr, extra uint64) (cls layout.Class, err error) {
	m := rt.Mem
	rt.lock(t)
	defer rt.mu.Unlock()
	if err := rt.checkKnown(original); err != nil {
		return 0, err
	}
	if original, err = rt.realizeOnDemand(t, original, event.API); err != nil || original == 0 {
		return 0, err
	}
	if cls, err = rt.allocateLike(t, original, extra); err != nil {
		return 0, err
	}
	cls.SetIsa(m, original.Isa(m))
	cls.SetSuperclass(m, original.Superclass(m))
	cls.SetData(m, original.Data(m)&7|uint64(original.RO(m)))
	rw := rt.addRW(cls)
	rw.Set(m, original.RW(m).Flags(m)&(layout.RWNoAssociations|layout.RWLoaded))
	rw.Clear(m, layout.RWRealizing)
	cls.SetFastFlags(m, original.FastFlags(m))
	ro := rt.writableRO(cls)
	ro.Set(m, layout.ROName, rt.keep(name))
	for _, field := range [...]layout.ROField{layout.ROMethods, layout.ROProperties, layout.ROProtocols} {
		ro.Set(m, field, 0)
	}

	ext := rt.extension(cls)
	ext.SetVersion(m, rt.Version(original))
	for _, list := range slices.Backward(slices.Collect(rt.methodLists(original))) {
		var methods []layout.MethodValue
		for method := range list.All(m) {
			methods = append(methods, layout.MethodValue{Sel: method.Sel(m), Types: rt.keep(method.TypesAddr(m)), IMP: rt.imp(method)})
		}
		ext.Methods().Prepend(m, rt.newMethodList(methods))
	}
	for _, list := range slices.Backward(slices.Collect(rt.propertyLists(original))) {
		ext.Properties().Prepend(m, list)
	}
	for _, list := range slices.Backward(slices.Collect(rt.protocolLists(original))) {
		ext.Protocols().Prepend(m, list)
	}
	rt.link(cls, cls.Superclass(m))
	rt.addAllocated(cls)
	return cls, rt.nameMadeClass(cls)
}

// ReadPair is objc_readClassPair: it reads a class in the compiler's format that
// is in no image's list. No +load is called.
func (rt *Runtime) ReadPair(t *cpu.Thread, cls layout.Class) (layout.Class, error) {
	rt.lock(t)
	defer rt.mu.Unlock()
	m := rt.Mem
	super := cls.Superclass(m)
	if super == 0 && cls.RO(m).Flags(m)&layout.RORoot == 0 || super != 0 && super.Has(m, layout.RWConstructing) {
		return 0, nil
	}
	read, err := rt.readClass(cls, false)
	if err != nil {
		return 0, err
	}
	if read != cls {
		return 0, rt.Fatalf("objc_readClassPair for class %s changed %v to %v", rt.Name(cls), cls.Addr(), read.Addr())
	}
	// The caller reads the ivar offsets next, so any slide must happen now.
	if super != 0 && (!super.IsRealized(m) || super.RO(m).InstanceSize(m) > cls.RO(m).InstanceStart(m)) {
		rt.realize(cls, cause{reason: event.API})
	}
	return cls, nil
}

// SetSuperclass is class_setSuperclass. It returns the old one. Ivars do not move.
func (rt *Runtime) SetSuperclass(t *cpu.Thread, cls, super layout.Class) (old layout.Class, err error) {
	rt.lock(t)
	defer rt.mu.Unlock()
	m := rt.Mem
	old = cls.Superclass(m)
	if cls.IsRealized(m) || cls.Isa(m).IsRealized(m) {
		if super, err = rt.realizeOnDemand(t, super, event.API); err != nil {
			return 0, err
		}
	}
	if super.DescendsFrom(m, cls) {
		return 0, rt.Fatalf("class_setSuperclass: %s cannot descend from itself", rt.Name(cls))
	}
	for _, link := range [...][2]layout.Class{{cls, super}, {cls.Isa(m), super.Isa(m)}} {
		child, parent := link[0], link[1]
		if !child.IsRealized(m) {
			child.SetSuperclass(m, parent)
			continue
		}
		rt.unlink(child)
		child.SetSuperclass(m, parent)
		rt.link(child, parent)
		rt.flushCaches(child)
		rt.makeCustom(child, allGroups&^rt.defaults(parent))
		for sub := range rt.subtree(child) {
			rt.inheritFlags(sub, sub.Superclass(m))
		}
	}
	return old, nil
}
