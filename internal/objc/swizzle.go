package objc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// ExistingMethod is one that a class had already when it was to be added.
type ExistingMethod struct {
	Sel layout.Sel
	IMP mem.Addr
}

// AddMethods is addMethod and addMethods. Those that the class has already, in
// its own lists or a category's, are returned, and get the new implementation
// only if replace is set. The others form one list in front.
func (rt *Runtime) AddMethods(t *cpu.Thread, cls layout.Class, methods []layout.MethodValue, replace bool) (existing []ExistingMethod, err error) {
	purpose := ToAdd
	if replace {
		purpose = ToReplace
	}
	err = rt.withRealized(t, cls, func(cls layout.Class) {
		var added []layout.MethodValue
		for _, value := range methods {
			rt.supply(cls, value.Sel, purpose)
			own := rt.ownMethod(cls, value.Sel)
			if own == 0 {
				value.Types = rt.keep(value.Types)
				added = append(added, value)
				continue
			}
			existing = append(existing, ExistingMethod{value.Sel, rt.imp(own)})
			if replace && value.IMP != 0 {
				rt.changeIMP(cls, own, value.IMP, event.MethodSet)
			}
		}
		if list := rt.newMethodList(added); list != 0 {
			rt.announceAdded(cls, list)
			rt.addMethodList(cls, list)
		}
	})
	return existing, err
}

func (rt *Runtime) announceAdded(cls layout.Class, list layout.MethodList) {
	if !rt.Events.MethodChanged.Observed() {
		return
	}
	for method := range list.All(rt.Mem) {
		inherited, _ := rt.findMethod(cls, method.Sel(rt.Mem))
		rt.announceChange(event.MethodAdded, cls, method, rt.imp(inherited))
	}
}

// SetIMP is method_setImplementation. It returns the old implementation.
func (rt *Runtime) SetIMP(method layout.Method, imp mem.Addr) mem.Addr {
	if method == 0 || imp == 0 {
		return 0
	}
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return rt.changeIMP(rt.ownerOf(method), method, imp, event.MethodSet)
}

// Exchange is method_exchangeImplementations.
func (rt *Runtime) Exchange(a, b layout.Method) {
	if a == 0 || b == 0 {
		return
	}
	rt.mu.Lock()
	defer rt.mu.Unlock()
	old := rt.changeIMP(rt.ownerOf(a), a, rt.imp(b), event.MethodExchanged)
	rt.changeIMP(rt.ownerOf(b), b, old, event.MethodExchanged)
}

// SetIMPUnsafely is _method_setImplementationRawUnsafe: caches keep the old one.
func (rt *Runtime) SetIMPUnsafely(method layout.Method, imp mem.Addr) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	rt.storeIMP(method, imp)
}

func (rt *Runtime) storeIMP(method layout.Method, imp mem.Addr) {
	if method.IsSmall() {
		rt.smallIMPs[method] = imp
	} else {
		method.SetIMP(rt.Mem, imp)
	}
}

// changeIMP is _method_setImplementation. owner is 0 if no class has the method.
func (rt *Runtime) changeIMP(owner layout.Class, method layout.Method, imp mem.Addr, change event.Change) (old mem.Addr) {
	old, sel := rt.imp(method), method.Sel(rt.Mem)
	rt.storeIMP(method, imp)
	if owner == 0 {
		return old
	}
	for cls := range rt.subtree(owner) {
		rt.Target.Cache.Forget(rt.Mem, cls, sel)
	}
	rt.noteChangedMethod(owner, sel)
	rt.announceChange(change, owner, method, old)
	return old
}

// ownerOf is the class whose lists hold a method, or 0. A method does not say.
func (rt *Runtime) ownerOf(method layout.Method) layout.Class {
	for cls := range rt.subtree(0) {
		for list := range rt.methodLists(cls) {
			if list.Index(rt.Mem, method) >= 0 {
				return cls
			}
		}
	}
	return 0
}

func (rt *Runtime) announceChange(change event.Change, cls layout.Class, method layout.Method, old mem.Addr) {
	if rt.Events.MethodChanged.Observed() {
		rt.Events.MethodChanged.Emit(event.MethodChanged{
			Change: change, Class: rt.Describe(cls), Method: mem.Addr(method), Selector: method.Name(rt.Mem),
			OldIMP: old, NewIMP: rt.imp(method),
		})
	}
}
