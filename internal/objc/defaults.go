package objc

import (
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/objc/layout"
)

// Group is a set of NSObject's methods that entry points such as objc_retain and
// objc_alloc perform directly, with no message, for as long as the receiver's
// class overrides none of them. A class starts with all groups custom, is judged
// when its +initialize is over, and from then on can only become custom again.
type Group uint8

// The groups.
const (
	RR Group = 1 << iota
	AWZ
	Core
	allGroups = RR | AWZ | Core
)

func (g Group) String() string { return [...]string{RR: "RR", AWZ: "AWZ", Core: "Core"}[g] }

func (rt *Runtime) groupSelectors() map[layout.Sel]Group {
	groups := map[layout.Sel]Group{}
	add := func(group Group, names ...string) {
		for _, name := range names {
			groups[rt.Sel(name)] = group
		}
	}
	add(RR, "retain", "release", "autorelease", "retainCount", "_tryRetain", "_isDeallocating", "allowsWeakReference", "retainWeakReference")
	add(AWZ, "alloc", "allocWithZone:")
	add(Core, "new", "self", "class", "isKindOfClass:", "respondsToSelector:")
	return groups
}

func (rt *Runtime) groupsIn(list layout.MethodList) (groups Group) {
	for method := range list.All(rt.Mem) {
		groups |= rt.Sels.groups[method.Sel(rt.Mem)]
	}
	return groups
}

func (rt *Runtime) defaults(cls layout.Class) (groups Group) {
	if cls.HasDefaultRR(rt.Mem) {
		groups |= RR
	}
	fast := cls.FastFlags(rt.Mem)
	if fast&layout.FastDefaultAWZ != 0 {
		groups |= AWZ
	}
	if fast&layout.FastDefaultCore != 0 {
		groups |= Core
	}
	return groups
}

func (rt *Runtime) setDefaults(cls layout.Class, groups Group) {
	m := rt.Mem
	data, fast := cls.Data(m)&^layout.DataDefaultRR, cls.FastFlags(m)&^(layout.FastDefaultAWZ|layout.FastDefaultCore)
	if groups&RR != 0 {
		data |= layout.DataDefaultRR
	}
	if groups&AWZ != 0 {
		fast |= layout.FastDefaultAWZ
	}
	if groups&Core != 0 {
		fast |= layout.FastDefaultCore
	}
	cls.SetData(m, data)
	cls.SetFastFlags(m, fast)
}

// isNSObject reports whether cls is NSObject or its metaclass.
func (rt *Runtime) isNSObject(cls layout.Class) bool {
	root := rt.classes.named["NSObject"]
	return root != 0 && (cls == root || cls == root.Isa(rt.Mem))
}

// settleDefaults is the scan in setInitialized.
func (rt *Runtime) settleDefaults(owner layout.Class) {
	m := rt.Mem
	for side, cls := range [...]layout.Class{owner, owner.Isa(m)} {
		var own, inherited Group
		// The root's methods are the defaults; only what was added to it counts.
		isBase := rt.isNSObject(cls) || owner.MangledName(m) == "_TtCs12_SwiftObject"
		for list := range rt.methodLists(cls) {
			if !isBase || list != cls.RO(m).Methods(m) {
				own |= rt.groupsIn(list)
			}
		}
		switch super := cls.Superclass(m); {
		case rt.isNSObject(cls):
			own |= rt.changedNSObject[side]
		case super != 0:
			inherited = allGroups &^ rt.defaults(super)
		case isBase:
			own |= RR | AWZ
		default:
			own = allGroups
		}
		rt.setDefaults(cls, allGroups&^(own|inherited))
		rt.announceCustom(cls, inherited, true)
		rt.announceCustom(cls, own&^inherited, false)
	}
}

// makeCustom ends the short-cuts of some groups for a class and its subclasses.
func (rt *Runtime) makeCustom(top layout.Class, groups Group) {
	if rt.defaults(top)&groups == 0 {
		return
	}
	for cls := range rt.subtree(top) {
		if before := rt.defaults(cls); before&groups != 0 {
			rt.setDefaults(cls, before&^groups)
			rt.announceCustom(cls, before&groups, cls != top)
		}
	}
}

// noteChangedMethod accounts for a new implementation of an existing method. In
// any class but NSObject, having the method at all has made its group custom.
func (rt *Runtime) noteChangedMethod(cls layout.Class, sel layout.Sel) {
	if group := rt.Sels.groups[sel]; group != 0 && rt.isNSObject(cls) {
		rt.changedNSObject[layout.SideOf(rt.Mem, cls)] |= group
		rt.makeCustom(cls, group)
	}
}

func (rt *Runtime) announceCustom(cls layout.Class, groups Group, inherited bool) {
	for group := RR; group <= Core && rt.Events.BecameCustom.Observed(); group <<= 1 {
		if groups&group != 0 {
			rt.Events.BecameCustom.Emit(event.BecameCustom{Class: rt.Describe(cls), Group: group.String(), Inherited: inherited})
		}
	}
}
