package objc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// LookupMode says which guest code a lookup may run.
type LookupMode uint8

// The modes. A message uses both.
const (
	MayInitialize LookupMode = 1 << iota
	MayResolve
	ForMessage = MayInitialize | MayResolve
)

// ClassOf is the class of an object that is not nil. It is 0 for a disabled class.
func (rt *Runtime) ClassOf(object mem.Addr) layout.Class {
	if rt.Target.Tagged.Is(uint64(object)) {
		return rt.classOfTagged(uint64(object))
	}
	return layout.Class(rt.Mem.U64(object) & rt.Target.Isa.ClassMask)
}

// Dispatch is the heart of objc_msgSend: the implementation that a message
// reaches when the search starts at cls. It is rt.Forwarder if there is none.
func (rt *Runtime) Dispatch(t *cpu.Thread, receiver mem.Addr, sel layout.Sel, cls layout.Class) (mem.Addr, error) {
	return rt.Lookup(t, receiver, sel, cls, ForMessage)
}

// Send sends a message whose arguments and result are integers or pointers.
func (rt *Runtime) Send(t *cpu.Thread, receiver mem.Addr, sel layout.Sel, args ...uint64) (uint64, error) {
	if receiver == 0 {
		return 0, nil
	}
	imp, err := rt.Dispatch(t, receiver, sel, rt.ClassOf(receiver))
	if err != nil {
		return 0, err
	}
	all := [8]uint64{uint64(receiver), uint64(sel)}
	return t.Call(imp, all[:2+copy(all[2:], args)]...)
}

// Lookup is Dispatch with a choice of mode. receiver may be 0.
func (rt *Runtime) Lookup(t *cpu.Thread, receiver mem.Addr, sel layout.Sel, cls layout.Class, mode LookupMode) (mem.Addr, error) {
	if cls == 0 {
		return rt.returnNil, nil
	}
	if imp := rt.Target.Cache.Find(rt.Mem, cls, sel); imp != 0 {
		return imp, nil
	}
	return rt.lookUpUncached(t, receiver, sel, cls, mode)
}

// lookUpUncached is lookUpImpOrForward. This is where a lazy class comes to life.
func (rt *Runtime) lookUpUncached(t *cpu.Thread, receiver mem.Addr, sel layout.Sel, cls layout.Class, mode LookupMode) (mem.Addr, error) {
	m := rt.Mem
	rt.lock(t)
	defer rt.mu.Unlock()
	if err := rt.checkKnown(cls); err != nil {
		return 0, err
	}
	// Other threads must keep missing the cache, and wait, until +initialize is over.
	cacheable := cls.IsRealized(m) && cls.Isa(m) != 0 && cls.IsInitialized(m)

	reason := event.API
	if receiver != 0 {
		reason = event.Message
	}
	cls, err := rt.realizeOnDemand(t, cls, reason)
	if err != nil || cls == 0 {
		return rt.returnNil, err
	}
	if mode&MayInitialize != 0 && !cacheable {
		if alive, err := rt.initializeOwner(t, cls, receiver, reason); err != nil || !alive {
			return rt.returnNil, err
		}
	}

	if receiver != 0 && mode == ForMessage {
		rt.Events.Missed.Emit(mem.Addr(sel))
		rt.supply(cls, sel, ToSend)
	} else {
		rt.supply(cls, sel, ToProbe)
	}
	imp := rt.search(cls, sel)
	if imp == rt.Forwarder && mode&MayResolve != 0 {
		if err := rt.resolve(t, receiver, sel, cls); err != nil {
			return 0, err
		}
		imp = rt.search(cls, sel)
	} else if imp == rt.Forwarder {
		// The resolver has not had its chance, so the failure is not final.
		return imp, nil
	}
	if cacheable {
		return imp, rt.fillCache(t, cls, receiver, sel, imp)
	}
	return imp, nil
}

// search tries the class's lists, then each superclass's cache and lists.
func (rt *Runtime) search(cls layout.Class, sel layout.Sel) mem.Addr {
	for at := range cls.Lineage(rt.Mem) {
		if imp := rt.Target.Cache.Find(rt.Mem, at, sel); imp != 0 {
			return imp
		}
		if method := rt.ownMethod(at, sel); method != 0 {
			return rt.imp(method)
		}
	}
	return rt.Forwarder
}

func (rt *Runtime) fillCache(t *cpu.Thread, cls layout.Class, receiver mem.Addr, sel layout.Sel, imp mem.Addr) error {
	if hook := rt.Hooks.CacheMiss.Get(); hook != 0 {
		rt.Hooks.inLockedHook.Add(1)
		defer rt.Hooks.inLockedHook.Add(-1)
		if _, err := rt.call(t, hook, uint64(cls), uint64(receiver), uint64(sel), uint64(imp)); err != nil {
			return err
		}
		// The lock was released, so the method may have changed.
		imp = rt.search(cls, sel)
	}
	if log := rt.Hooks.messageLog; log != nil {
		_, implementer := rt.findMethod(cls, sel)
		log(rt.Describe(cls), rt.Describe(implementer), sel.Name(rt.Mem))
		return nil
	}
	cache := rt.Target.Cache
	before := cache.Capacity(rt.Mem, cls)
	cache.Insert(rt.Mem, cls, sel, imp)
	switch after := cache.Capacity(rt.Mem, cls); {
	case after == before:
	case rt.Events.CacheGrew.Observed():
		rt.Events.CacheGrew.Emit(event.CacheGrew{Class: rt.Describe(cls), Capacity: after})
	case after == busyCache && rt.Hooks.CacheMiss.Get() == 0 && !rt.Events.Missed.Observed():
		rt.cacheAllMethods(cls)
	}
	return nil
}

// A class whose cache grows to busyCache is likely to be sent much of the rest, and
// one miss costs as much as caching twenty methods ahead. So, unless someone is
// watching the misses, it gets them all, up to maxCachedAhead. Apple's never does.
const (
	busyCache      = 256
	maxCachedAhead = 2048
)

func (rt *Runtime) cacheAllMethods(cls layout.Class) {
	m, count := rt.Mem, 0
	var lists []layout.MethodList
	for at := range cls.Lineage(m) {
		for list := range rt.methodLists(at) {
			lists, count = append(lists, list), count+list.Len(m)
		}
	}
	if count > maxCachedAhead {
		return
	}
	rt.Target.Cache.Fill(m, cls, uint64(count), func(yield func(layout.Sel, mem.Addr) bool) {
		for _, list := range lists {
			for method := range list.All(m) {
				// These two are cached only for the class that has them (OwnIMP).
				sel := method.Sel(m)
				if sel != rt.Sels.CxxConstruct && sel != rt.Sels.CxxDestruct && !yield(sel, rt.imp(method)) {
					return
				}
			}
		}
	})
}

// resolve is resolveMethod_locked: the class gets one chance to add the method.
// What its resolver answers does not matter; the search is simply repeated.
func (rt *Runtime) resolve(t *cpu.Thread, receiver mem.Addr, sel layout.Sel, cls layout.Class) error {
	if cls.IsMeta(rt.Mem) {
		owner, err := rt.nonMetaClass(cls, receiver)
		if err == nil {
			err = rt.askResolver(t, owner, rt.Sels.ResolveClassMethod, sel, cls)
		}
		if err != nil || rt.search(cls, sel) != rt.Forwarder {
			return err
		}
		// A class method is also an instance method of the metaclass.
	}
	return rt.askResolver(t, cls, rt.Sels.ResolveInstanceMethod, sel, cls)
}

func (rt *Runtime) askResolver(t *cpu.Thread, asked layout.Class, resolver, sel layout.Sel, cls layout.Class) error {
	if rt.search(asked.Isa(rt.Mem), resolver) == rt.Forwarder {
		return nil
	}
	var answer uint64
	err := rt.unlocked(func() (err error) {
		answer, err = rt.Send(t, asked.Addr(), resolver, uint64(sel))
		return err
	})
	if err == nil && uint8(answer) != 0 && rt.Events.Resolved.Observed() {
		method, _ := rt.findMethod(cls, sel)
		rt.Events.Resolved.Emit(event.Resolved{Class: rt.Describe(cls), Selector: sel.Name(rt.Mem), IMP: rt.imp(method)})
	}
	return err
}

// Responds is class_respondsToSelector_inst: it may run the resolver, but
// forwarding does not count. receiver may be 0.
func (rt *Runtime) Responds(t *cpu.Thread, receiver mem.Addr, sel layout.Sel, cls layout.Class) (bool, error) {
	if sel == 0 || cls == 0 {
		return false, nil
	}
	imp, err := rt.Lookup(t, receiver, sel, cls, MayResolve)
	return err == nil && imp != rt.Forwarder && imp != rt.returnNil, err
}
