package objc

import (
	"cmp"
	"iter"
	"slices"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// fixUpMethods is fixupMethodList: a big list's names become selectors, and it
// is sorted by their addresses for bisection. The sort is stable, so that of two
// methods with one name the first still wins. A small list is left alone.
// extendedTypes, if not 0, is an array with a pointer for each method, which moves along.
func (rt *Runtime) fixUpMethods(list layout.MethodList, fromBundle bool, extendedTypes mem.Addr) {
	m := rt.Mem
	if list.IsFixedUp(m) {
		return
	}
	type entry struct {
		layout.MethodValue
		extendedType mem.Addr
	}
	entries := make([]entry, 0, list.Len(m))
	for method := range list.All(m) {
		e := entry{MethodValue: method.Value(m)}
		e.Sel = rt.uniqueSel(mem.Addr(e.Sel), fromBundle)
		if extendedTypes != 0 {
			e.extendedType = m.Ptr(extendedTypes + 8*mem.Addr(len(entries)))
		}
		entries = append(entries, e)
	}
	if list.IsSortable(m) {
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.Sel, b.Sel) })
	}
	for i, e := range entries {
		list.At(m, i).Fill(m, e.MethodValue)
		if extendedTypes != 0 {
			m.SetPtr(extendedTypes+8*mem.Addr(i), e.extendedType)
		}
	}
	list.MarkFixedUp(m)
}

// newMethodList makes a fixed-up list of methods whose names are selectors already.
func (rt *Runtime) newMethodList(methods []layout.MethodValue) layout.MethodList {
	slices.SortStableFunc(methods, func(a, b layout.MethodValue) int { return cmp.Compare(a.Sel, b.Sel) })
	list := layout.NewMethodList(rt.Mem, methods)
	if list != 0 {
		list.MarkFixedUp(rt.Mem)
	}
	return list
}

// extension is extAllocIfNeeded. Most classes never change, and read their
// lists straight from the class_ro. A new extension starts with those same lists.
func (rt *Runtime) extension(cls layout.Class) layout.RWE {
	m := rt.Mem
	rw := cls.RW(m)
	if ext := rw.Ext(m); ext != 0 {
		return ext
	}
	ro, ext := rw.RO(m), layout.RWE(rt.alloc(layout.RWESize))
	ext.SetRO(m, ro)
	ext.SetVersion(m, defaultVersion(m, cls))
	ext.Methods().Prepend(m, ro.Methods(m))
	ext.Properties().Prepend(m, ro.Properties(m))
	ext.Protocols().Prepend(m, ro.Protocols(m))
	rw.SetExt(m, ext)
	rt.announce(&rt.Events.ExtensionAdded, cls)
	return ext
}

func defaultVersion(m *mem.Space, cls layout.Class) uint32 {
	if cls.IsMeta(m) {
		return 7
	}
	return 0
}

// addMethodList puts a fixed-up list in front of a realized class's others.
func (rt *Runtime) addMethodList(cls layout.Class, list layout.MethodList) {
	m := rt.Mem
	rt.extension(cls).Methods().Prepend(m, list)
	if list == 0 {
		return
	}
	// Even a class that is not initialized may have subclasses that are, after class_setSuperclass.
	if rt.defaults(cls) != 0 {
		rt.makeCustom(cls, rt.groupsIn(list))
	}
	// Apple's runtime flushes them all. A large cache is dear to fill again, and loses only what is wrong.
	const worthKeeping = 64
	for sub := range rt.subtree(cls) {
		if rt.Target.Cache.Capacity(m, sub) < worthKeeping {
			rt.Target.Cache.Flush(m, sub)
			continue
		}
		for method := range list.All(m) {
			rt.Target.Cache.Forget(m, sub, method.Sel(m))
		}
	}
}

// lists yields what a class holds now of one kind of list, newest first.
func lists[L ~uint64](m *mem.Space, cls layout.Class, base func(layout.RO, *mem.Space) L, added func(layout.RWE) layout.ListArray[L]) iter.Seq[L] {
	return func(yield func(L) bool) {
		if rw := cls.RW(m); rw != 0 && rw.Ext(m) != 0 {
			added(rw.Ext(m)).All(m)(yield)
		} else if list := base(cls.RO(m), m); list != 0 {
			yield(list)
		}
	}
}

func (rt *Runtime) methodLists(cls layout.Class) iter.Seq[layout.MethodList] {
	return lists(rt.Mem, cls, layout.RO.Methods, layout.RWE.Methods)
}

func (rt *Runtime) propertyLists(cls layout.Class) iter.Seq[layout.PropertyList] {
	return lists(rt.Mem, cls, layout.RO.Properties, layout.RWE.Properties)
}

func (rt *Runtime) protocolLists(cls layout.Class) iter.Seq[layout.ProtocolList] {
	return lists(rt.Mem, cls, layout.RO.Protocols, layout.RWE.Protocols)
}

// ownMethod is getMethodNoSuper_nolock, for a realized class.
func (rt *Runtime) ownMethod(cls layout.Class, sel layout.Sel) layout.Method {
	for list := range rt.methodLists(cls) {
		if method := list.Find(rt.Mem, sel); method != 0 {
			return method
		}
	}
	return 0
}

// findMethod is getMethod_nolock: ownMethod, and then up the superclasses.
func (rt *Runtime) findMethod(cls layout.Class, sel layout.Sel) (layout.Method, layout.Class) {
	for at := range cls.Lineage(rt.Mem) {
		if method := rt.ownMethod(at, sel); method != 0 {
			return method, at
		}
	}
	return 0, 0
}

// OwnIMP is a realized class's own implementation of a selector, or 0. No
// superclass is searched, no resolver asked and nothing initialized. The answer
// goes in the class's cache, so this suits only .cxx_construct and .cxx_destruct,
// which are never sent (lookupMethodInClassAndLoadCache).
func (rt *Runtime) OwnIMP(cls layout.Class, sel layout.Sel) mem.Addr {
	imp := rt.Target.Cache.Find(rt.Mem, cls, sel)
	if imp == 0 {
		imp = rt.cacheOwnIMP(cls, sel)
	}
	if imp == rt.Forwarder {
		return 0
	}
	return imp
}

func (rt *Runtime) cacheOwnIMP(cls layout.Class, sel layout.Sel) mem.Addr {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	imp := rt.imp(rt.ownMethod(cls, sel))
	if imp == 0 {
		imp = rt.Forwarder
	}
	if cls.IsInitialized(rt.Mem) {
		rt.Target.Cache.Insert(rt.Mem, cls, sel, imp)
	}
	return imp
}

func (rt *Runtime) imp(method layout.Method) mem.Addr {
	if method == 0 {
		return 0
	}
	if replaced, ok := rt.smallIMPs[method]; ok {
		return replaced
	}
	return method.StoredIMP(rt.Mem)
}

// IMP is a method's present implementation, or 0 for no method.
func (rt *Runtime) IMP(method layout.Method) mem.Addr {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return rt.imp(method)
}

// emptyString is the address of a "" that is never freed.
func (rt *Runtime) emptyString() mem.Addr { return rt.emptyCache }
