package objc

import (
	"bytes"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// classTables are the runtime's independent indexes of classes. Their string
// keys are views of guest memory.
type classTables struct {
	// named (gdb_objc_realized_classes) holds classes whether or not they are
	// realized, but no metaclass and no loser among duplicates.
	named map[string]layout.Class
	// asked is the part of named that fast paths can read.
	asked *nameCache
	// mirror is named as a debugger reads it, once one has asked.
	mirror *debuggerTable
	// allocated holds the classes and metaclasses outside every image's data.
	allocated map[layout.Class]struct{}
	// remapped leads from a class's address in its file to its real one, or to 0.
	remapped map[layout.Class]layout.Class
	// future holds the reservations of objc_getFutureClass.
	future          map[string]layout.Class
	resolvedFutures []layout.Class
	// nonMeta leads from a metaclass to a class that its name does not lead to.
	nonMeta map[layout.Class]layout.Class

	// firstRoot heads the chain of realized root classes.
	firstRoot layout.Class
	// linked counts the classes and metaclasses under it.
	linked int
}

func (c *classTables) init() {
	c.allocated = map[layout.Class]struct{}{}
	c.remapped = map[layout.Class]layout.Class{}
	c.future = map[string]layout.Class{}
	c.nonMeta = map[layout.Class]layout.Class{}
}

// classNamed is getClassExceptSomeSwift: it realizes nothing and asks no hook.
// A Swift class is found under either spelling of its name.
func (rt *Runtime) classNamed(name string) layout.Class {
	if cls := rt.classes.named[name]; cls != 0 {
		return cls
	}
	if mangled, ok := mangle(name, swiftClass); ok {
		return rt.classes.named[mangled]
	}
	return 0
}

// addNamed is addNamedClass. The first class keeps the name; a later one stays
// usable through direct references.
func (rt *Runtime) addNamed(cls layout.Class, name string, replacing layout.Class) error {
	winner := rt.classes.named[name]
	if winner == 0 || winner == replacing {
		rt.setNamed(name, cls)
		return nil
	}
	if winner == cls {
		return nil
	}
	rt.classes.nonMeta[cls.Isa(rt.Mem)] = cls
	if rt.isAllowedDuplicate(name) {
		return nil
	}
	if rt.Events.DuplicateClass.Observed() {
		rt.Events.DuplicateClass.Emit(event.DuplicateClass{Winner: rt.Describe(winner), Loser: rt.Describe(cls)})
	}
	if rt.Analyze && !rt.Events.Log.Observed() {
		return nil
	}
	err := rt.Complainf(DebugDuplicateClasses, "Class %s is implemented in both %s (%v) and %s (%v). "+
		"This may cause spurious casting failures and mysterious crashes. One of the duplicates must be removed or renamed.",
		name, rt.pathOf(winner), winner.Addr(), rt.pathOf(cls), cls.Addr())
	if rt.Analyze {
		return nil
	}
	return err
}

// setNamed enters a class, or removes the name if cls is 0.
func (rt *Runtime) setNamed(name string, cls layout.Class) {
	rt.classes.asked.forget(name)
	// Deleting first also drops the old key, whose memory may be about to go.
	delete(rt.classes.named, name)
	if cls != 0 {
		rt.classes.named[name] = cls
	}
	if rt.classes.mirror != nil {
		rt.classes.mirror.set(name, cls)
	}
}

func (rt *Runtime) pathOf(cls layout.Class) string {
	if img := rt.images.holding(cls.Addr()); img != nil {
		return img.Path
	}
	return "??"
}

// isAllowedDuplicate reports whether the executable asks for silence on this name.
func (rt *Runtime) isAllowedDuplicate(name string) bool {
	if rt.images.executable == nil {
		return false
	}
	const nameOffset, nameSize = 8, 64
	for record := range rt.images.executable.Entries(rt.Mem, allowedDuplicates) {
		if listed, _, _ := bytes.Cut(rt.Mem.Bytes(record+nameOffset, nameSize), []byte{0}); string(listed) == name {
			return true
		}
	}
	return false
}

// addAllocated is addClassTableEntry, for a class and its metaclass.
func (rt *Runtime) addAllocated(cls layout.Class) {
	for _, c := range [...]layout.Class{cls, cls.Isa(rt.Mem)} {
		if c != 0 && rt.images.holding(c.Addr()) == nil {
			rt.classes.allocated[c] = struct{}{}
		}
	}
}

// isKnown is isKnownClass: the defence against a pointer that only looks like a class.
func (rt *Runtime) isKnown(cls layout.Class) bool {
	if rt.images.holding(cls.Addr()) != nil || rt.System.IsPlaceholder(cls) {
		return true
	}
	_, ok := rt.classes.allocated[cls]
	return ok
}

func (rt *Runtime) checkKnown(cls layout.Class) error {
	if !rt.isKnown(cls) {
		return rt.Fatalf("Attempt to use unknown class %v.", cls.Addr())
	}
	return nil
}

// remap is remapClass.
func (rt *Runtime) remap(cls layout.Class) layout.Class {
	if moved, ok := rt.classes.remapped[cls]; ok {
		return moved
	}
	return cls
}

// Remap is the class that an address in a file has become, which may be 0.
func (rt *Runtime) Remap(cls layout.Class) layout.Class {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return rt.remap(cls)
}

func (rt *Runtime) addRemapped(old, moved layout.Class) {
	if rt.Events.ClassRemapped.Observed() {
		rt.Events.ClassRemapped.Emit(event.Remapping{Old: rt.Describe(old), New: moved.Addr()})
	}
	rt.classes.remapped[old] = moved
}

// nonMetaClass is getMaybeUnrealizedNonMetaClass. A metaclass does not point at
// its class, so this takes a search. receiver, if not 0, is the class or a subclass.
func (rt *Runtime) nonMetaClass(meta layout.Class, receiver mem.Addr) (layout.Class, error) {
	m := rt.Mem
	if !meta.IsMeta(m) {
		return meta, nil
	}
	if super := meta.Superclass(m); meta.Isa(m) == meta && super != 0 && super.Isa(m) == meta {
		return super, nil
	}
	for cls := range rt.remap(layout.Class(receiver)).Lineage(m) {
		if cls.Isa(m) == meta && cls != meta {
			return cls, nil
		}
	}
	name := meta.MangledName(m)
	for _, cls := range [...]layout.Class{layout.Class(meta.RO(m).Get(m, layout.ROIvarLayout)), rt.classes.named[name], rt.classes.nonMeta[meta]} {
		if cls != 0 && cls.Isa(m) == meta {
			return cls, nil
		}
	}
	return 0, rt.Fatalf("no class for metaclass %v", meta.Addr())
}
