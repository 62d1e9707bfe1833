package objc

import (
	"iter"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// Realized classes form a tree through their class_rw, newest subclass first.
// A root metaclass hangs under its root class, so the tree holds metaclasses too.

func (rt *Runtime) firstUnder(super layout.Class) layout.Class {
	if super == 0 {
		return rt.classes.firstRoot
	}
	return super.RW(rt.Mem).FirstSubclass(rt.Mem)
}

func (rt *Runtime) setFirstUnder(super, cls layout.Class) {
	if super == 0 {
		rt.classes.firstRoot = cls
	} else {
		super.RW(rt.Mem).SetFirstSubclass(rt.Mem, cls)
	}
}

// link is addSubclass and addRootClass.
func (rt *Runtime) link(cls, super layout.Class) {
	cls.RW(rt.Mem).SetNextSibling(rt.Mem, rt.firstUnder(super))
	rt.setFirstUnder(super, cls)
	rt.classes.linked++
}

// unlink is removeSubclass and removeRootClass.
func (rt *Runtime) unlink(cls layout.Class) {
	m := rt.Mem
	super, next := cls.Superclass(m), cls.RW(m).NextSibling(m)
	if rt.firstUnder(super) == cls {
		rt.setFirstUnder(super, next)
		return
	}
	for sibling := range rt.children(super) {
		if rw := sibling.RW(m); rw.NextSibling(m) == cls {
			rw.SetNextSibling(m, next)
			return
		}
	}
}

// children yields the realized subclasses of super, or the roots if it is 0.
func (rt *Runtime) children(super layout.Class) iter.Seq[layout.Class] {
	return func(yield func(layout.Class) bool) {
		seen := 0
		for cls := rt.firstUnder(super); cls != 0 && yield(cls); cls = cls.RW(rt.Mem).NextSibling(rt.Mem) {
			rt.countVisit(&seen, cls)
		}
	}
}

// subtree yields top and its realized descendants, each before its subclasses.
// If top is 0 it yields every realized class and metaclass.
func (rt *Runtime) subtree(top layout.Class) iter.Seq[layout.Class] {
	return func(yield func(layout.Class) bool) {
		m, seen := rt.Mem, 0
		if top != 0 && !yield(top) {
			return
		}
		var later []layout.Class
		for cls := rt.firstUnder(top); cls != 0; {
			rt.countVisit(&seen, cls)
			if !yield(cls) {
				return
			}
			if sibling := cls.RW(m).NextSibling(m); sibling != 0 {
				later = append(later, sibling)
			}
			if cls = rt.firstUnder(cls); cls == 0 && len(later) > 0 {
				cls, later = later[len(later)-1], later[:len(later)-1]
			}
		}
	}
}

// countVisit ends a walk of a tree that the guest has damaged.
func (rt *Runtime) countVisit(seen *int, cls layout.Class) {
	if *seen++; *seen > rt.classes.linked {
		panic(&mem.Fault{Addr: cls.Addr(), Cause: layout.ErrClassCycle})
	}
}

// flushCaches empties the caches of a class and its subclasses, or of all if top is 0.
func (rt *Runtime) flushCaches(top layout.Class) {
	for cls := range rt.subtree(top) {
		rt.Target.Cache.Flush(rt.Mem, cls)
	}
}

// FlushCaches is _objc_flush_caches: a class, its metaclass and their
// subclasses, or every class if cls is 0.
func (rt *Runtime) FlushCaches(cls layout.Class) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if cls == 0 || cls.IsRealized(rt.Mem) {
		rt.flushCaches(cls)
	}
	if cls != 0 && cls.Isa(rt.Mem).IsRealized(rt.Mem) {
		rt.flushCaches(cls.Isa(rt.Mem))
	}
}
