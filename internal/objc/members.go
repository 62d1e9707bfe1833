package objc

import (
	"math"
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// withRealized runs f under the lock, for a known class once it is realized. It
// does nothing for nil or a disabled class.
func (rt *Runtime) withRealized(t *cpu.Thread, cls layout.Class, f func(layout.Class)) error {
	if cls == 0 {
		return nil
	}
	rt.lock(t)
	defer rt.mu.Unlock()
	if err := rt.checkKnown(cls); err != nil {
		return err
	}
	cls, err := rt.realizeOnDemand(t, cls, event.API)
	if err == nil && cls != 0 {
		f(cls)
	}
	return err
}

// Methods is class_copyMethodList: in lookup order, hidden methods too.
func (rt *Runtime) Methods(t *cpu.Thread, cls layout.Class) (methods []layout.Method, err error) {
	err = rt.withRealized(t, cls, func(cls layout.Class) {
		rt.supply(cls, 0, ToList)
		for list := range rt.methodLists(cls) {
			methods = slices.AppendSeq(methods, list.All(rt.Mem))
		}
	})
	return methods, err
}

// Method is class_getInstanceMethod. It gives the resolver its chance first.
func (rt *Runtime) Method(t *cpu.Thread, cls layout.Class, sel layout.Sel) (method layout.Method, err error) {
	if cls != 0 && rt.Target.Cache.Find(rt.Mem, cls, sel) == rt.Forwarder {
		// Unlike a message, it asks again what the cache knows to be missing.
		_, err = rt.lookUpUncached(t, 0, sel, cls, MayResolve)
	} else {
		_, err = rt.Responds(t, 0, sel, cls)
	}
	if err != nil || sel == 0 {
		return 0, err
	}
	err = rt.withRealized(t, cls, func(cls layout.Class) {
		rt.supply(cls, sel, ToTake)
		method, _ = rt.findMethod(cls, sel)
	})
	return method, err
}

// Protocols is class_copyProtocolList.
func (rt *Runtime) Protocols(t *cpu.Thread, cls layout.Class) (protocols []layout.Protocol, err error) {
	err = rt.withRealized(t, cls, func(cls layout.Class) {
		for list := range rt.protocolLists(cls) {
			protocols = append(protocols, rt.winners(list)...)
		}
	})
	return protocols, err
}

// AddProtocol is class_addProtocol.
func (rt *Runtime) AddProtocol(t *cpu.Thread, cls layout.Class, p layout.Protocol) (added bool, err error) {
	if conforms, err := rt.ClassConforms(cls, p); conforms || err != nil || p == 0 {
		return false, err
	}
	err = rt.withRealized(t, cls, func(cls layout.Class) {
		rt.extension(cls).Protocols().Prepend(rt.Mem, layout.NewProtocolList(rt.Mem, p))
		added = true
	})
	return added, err
}

// Properties is class_copyPropertyList.
func (rt *Runtime) Properties(t *cpu.Thread, cls layout.Class) (properties []layout.Property, err error) {
	err = rt.withRealized(t, cls, func(cls layout.Class) {
		for list := range rt.propertyLists(cls) {
			properties = slices.AppendSeq(properties, list.All(rt.Mem))
		}
	})
	return properties, err
}

// Property is class_getProperty. It searches superclasses, and realizes nothing.
func (rt *Runtime) Property(cls layout.Class, name string) (layout.Property, error) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if err := rt.checkKnown(cls); err != nil {
		return 0, err
	}
	for at := range cls.Lineage(rt.Mem) {
		for list := range rt.propertyLists(at) {
			if property := propertyNamed(rt.Mem, list, name); property != 0 {
				return property, nil
			}
		}
	}
	return 0, nil
}

// AddProperty is class_addProperty, or class_replaceProperty if replace is set.
func (rt *Runtime) AddProperty(t *cpu.Thread, cls layout.Class, name mem.Addr, attributes string, replace bool) (changed bool, err error) {
	m := rt.Mem
	existing, err := rt.Property(cls, m.CStringView(name))
	if err != nil || existing != 0 && !replace {
		return false, err
	}
	if existing != 0 {
		old := existing.AttributesAddr(m)
		existing.Fill(m, existing.NameAddr(m), t.NewCString(attributes))
		rt.freeIfOnHeap(old)
		return true, nil
	}
	err = rt.withRealized(t, cls, func(cls layout.Class) {
		list, entry := layout.GrowList(m, 0, layout.PropertySize)
		layout.Property(entry).Fill(m, rt.keep(name), t.NewCString(attributes))
		rt.extension(cls).Properties().Prepend(m, layout.PropertyList(list))
		changed = true
	})
	return changed, err
}

// AddIvar is class_addIvar. name and types may be 0.
func (rt *Runtime) AddIvar(t *cpu.Thread, cls layout.Class, name mem.Addr, size uint64, alignShift uint8, types mem.Addr) (added bool, err error) {
	m := rt.Mem
	if name != 0 && m.U8(name) == 0 {
		name = 0
	}
	err = rt.withRealized(t, cls, func(cls layout.Class) {
		if cls.IsMeta(m) || !cls.Has(m, layout.RWConstructing) || size > math.MaxUint32 || name != 0 && rt.ownIvar(cls, m.CStringView(name)) != 0 {
			return
		}
		ro := cls.RO(m)
		offset := mem.RoundUp(ro.InstanceSize(m), 1<<(alignShift&31))
		list, entry := layout.GrowList(m, mem.Addr(ro.Ivars(m)), layout.IvarSize)
		if name != 0 {
			name = rt.keep(name)
		}
		layout.Ivar(entry).Fill(m, name, rt.keep(types), offset, uint32(alignShift), uint32(size))
		ro.Set(m, layout.ROIvars, list)
		ro.SetInstanceRange(m, ro.InstanceStart(m), offset+uint32(size))
		rt.recordInstanceSize(cls)
		added = true
	})
	return added, err
}

// SetIvarLayout is class_setIvarLayout and class_setWeakIvarLayout.
func (rt *Runtime) SetIvarLayout(t *cpu.Thread, cls layout.Class, field layout.ROField, words mem.Addr) error {
	m := rt.Mem
	return rt.withRealized(t, cls, func(cls layout.Class) {
		if !cls.Has(m, layout.RWConstructing) || cls.IsMeta(m) {
			kind := ""
			if field == layout.ROWeakIvarLayout {
				kind = "weak "
			}
			rt.Logf("*** Can't set %sivar layout for already-registered class '%s'", kind, rt.Name(cls))
			return
		}
		old := cls.RO(m).Get(m, field)
		if words != 0 {
			words = t.NewCString(m.CStringView(words))
		}
		cls.RO(m).Set(m, field, words)
		rt.freeIfOnHeap(old)
	})
}

// Version is class_getVersion.
func (rt *Runtime) Version(cls layout.Class) uint32 {
	if rw := cls.RW(rt.Mem); rw != 0 && rw.Ext(rt.Mem) != 0 {
		return rw.Ext(rt.Mem).Version(rt.Mem)
	}
	return defaultVersion(rt.Mem, cls)
}

// SetVersion is class_setVersion.
func (rt *Runtime) SetVersion(t *cpu.Thread, cls layout.Class, version uint32) error {
	return rt.withRealized(t, cls, func(cls layout.Class) { rt.extension(cls).SetVersion(rt.Mem, version) })
}

// SetCustomDealloc is _class_setCustomDeallocInitiation.
func (rt *Runtime) SetCustomDealloc(t *cpu.Thread, cls layout.Class) error {
	return rt.withRealized(t, cls, func(top layout.Class) {
		for cls := range rt.subtree(top) {
			rt.setFast(cls, layout.FastCustomDealloc)
		}
	})
}
