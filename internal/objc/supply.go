package objc

import "github.com/premain-go/premain/internal/objc/layout"

// An absent system class has no method lists to read. Its methods are supplied
// one by one, as they are searched for.

// Purpose is why a class is searched for a method.
type Purpose uint8

// The purposes.
const (
	// ToSend is a message.
	ToSend Purpose = iota
	// ToProbe is such as respondsToSelector:.
	ToProbe
	// ToTake is class_getInstanceMethod, whose result may then be changed.
	ToTake
	ToAdd
	ToReplace
	// ToList is class_copyMethodList, which has no selector.
	ToList
)

// supply releases the lock while Supply runs.
func (rt *Runtime) supply(cls layout.Class, sel layout.Sel, purpose Purpose) {
	if rt.Supply != nil && (sel != 0 || purpose == ToList) {
		rt.chargeForSearch(cls)
		defer rt.lock(rt.caller)
		rt.mu.Unlock()
		rt.Supply(cls, sel, purpose)
	}
}

// chargeForSearch lets the budget see a class that has been given so many lists
// that searching it is slow.
func (rt *Runtime) chargeForSearch(cls layout.Class) {
	const free, cost = 64, 20
	var lists int64
	for at := range cls.Lineage(rt.Mem) {
		for range rt.methodLists(at) {
			lists++
		}
	}
	rt.caller.Charge(cost * max(lists-free, 0))
}

// FindMethod is the method that a realized class has or inherits now, and the
// class that holds it. Nothing is resolved or supplied.
func (rt *Runtime) FindMethod(cls layout.Class, sel layout.Sel) (layout.Method, layout.Class) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return rt.findMethod(cls, sel)
}

// AddSupplied gives a realized class a method as if it had always had it.
func (rt *Runtime) AddSupplied(cls layout.Class, value layout.MethodValue) layout.Method {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	list := rt.newMethodList([]layout.MethodValue{value})
	rt.addMethodList(cls, list)
	return list.At(rt.Mem, 0)
}
