package object

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
)

// minInstanceSize is the least that an allocation takes.
const minInstanceSize = 16

func isNonPointer(isa uint64) bool { return isa&layout.IsaNonPointer != 0 }

func (m *Manager) freshIsa(cls layout.Class) uint64 {
	flags := cls.FastFlags(m.Mem)
	if flags&layout.FastRawIsa != 0 {
		return uint64(cls)
	}
	return m.Isa.Fresh(cls, flags&m.Target.FastCxxDestructor != 0)
}

func (m *Manager) setFirstIsa(t *cpu.Thread, obj ID, cls layout.Class, isa uint64) {
	m.Mem.SetU64(obj, isa)
	if m.Created.Observed() {
		m.Created.Emit(event.InstanceCreated{Thread: t, Object: obj, Class: cls.Addr(), Isa: isa})
	}
}

// allocate gives zeroed memory for an instance of a realized class, or 0.
func (m *Manager) allocate(t *cpu.Thread, cls layout.Class, extra uint64) ID {
	size := uint64(cls.FastFlags(m.Mem)&layout.FastSizeMask) - 8
	if int64(size) < 0 {
		size = cls.InstanceSize(m.Mem)
	}
	return m.Mem.Heap.TryAlloc(&t.Cache, max(size+min(extra, uint64(mem.Top)), minInstanceSize))
}

// CreateInstance is class_createInstance. It gives nil if memory is out or a C++
// constructor fails. It sends nothing, not even +initialize.
func (m *Manager) CreateInstance(t *cpu.Thread, cls layout.Class, extra uint64) (ID, error) {
	return m.create(t, cls, extra, false)
}

// CreatePlainInstance is CreateInstance with a plain isa, whatever the class allows.
func (m *Manager) CreatePlainInstance(t *cpu.Thread, cls layout.Class, extra uint64) (ID, error) {
	return m.create(t, cls, extra, true)
}

func (m *Manager) create(t *cpu.Thread, cls layout.Class, extra uint64, plain bool) (ID, error) {
	cls, err := m.realized(t, cls)
	if cls == 0 {
		return 0, err
	}
	obj, isa := m.allocate(t, cls, extra), m.freshIsa(cls)
	if obj == 0 {
		return 0, nil
	}
	if plain {
		isa = uint64(cls)
	}
	m.setFirstIsa(t, obj, cls, isa)
	if built, err := m.construct(t, obj, cls); !built {
		if err == nil {
			t.Free(obj)
		}
		return 0, err
	}
	return obj, nil
}

// ConstructInstance is objc_constructInstance: CreateInstance in the caller's memory.
func (m *Manager) ConstructInstance(t *cpu.Thread, cls layout.Class, obj ID) (ID, error) {
	if obj == 0 {
		return 0, nil
	}
	cls, err := m.realized(t, cls)
	if cls == 0 {
		return 0, err
	}
	m.setFirstIsa(t, obj, cls, m.freshIsa(cls))
	if built, err := m.construct(t, obj, cls); !built {
		return 0, err
	}
	return obj, nil
}

// RootAlloc is _objc_rootAllocWithZone: CreateInstance, with a failure handled.
func (m *Manager) RootAlloc(t *cpu.Thread, cls layout.Class) (ID, error) {
	obj, err := m.CreateInstance(t, cls, 0)
	if obj != 0 || err != nil {
		return obj, err
	}
	if handler := m.BadAllocHandler.Get(); handler != 0 {
		result, err := t.Call(handler, uint64(cls))
		return ID(result), err
	}
	return 0, m.Fatalf("attempt to allocate object of class '%s' failed", m.Name(cls))
}

// BeginAlloc starts objc_alloc or objc_allocWithZone. The result is the new
// object, or else the class, with the custom message still to be sent.
func (m *Manager) BeginAlloc(t *cpu.Thread, cls layout.Class, custom Message) (ID, Message, error) {
	if cls == 0 || cls.Isa(m.Mem) == 0 {
		return 0, Done, nil
	}
	if !m.HasDefault(cls.Addr(), layout.FastDefaultAWZ) {
		return cls.Addr(), custom, nil
	}
	obj, err := m.RootAlloc(t, cls)
	return obj, Done, err
}

// Alloc is objc_alloc.
func (m *Manager) Alloc(t *cpu.Thread, cls layout.Class) (ID, error) {
	obj, rest, err := m.BeginAlloc(t, cls, MsgAlloc)
	if err != nil {
		return 0, err
	}
	return m.Finish(t, obj, rest)
}

// construct runs the .cxx_construct methods, from the root class down. If one
// fails, what the classes above it built is destroyed.
func (m *Manager) construct(t *cpu.Thread, obj ID, cls layout.Class) (built bool, err error) {
	if cls.FastFlags(m.Mem)&layout.FastCxxConstructor == 0 {
		return true, nil
	}
	for _, ancestor := range slices.Backward(slices.Collect(cls.Lineage(m.Mem))) {
		if ancestor.FastFlags(m.Mem)&layout.FastCxxConstructor == 0 {
			continue
		}
		result, err := m.callStructor(t, obj, ancestor, msgCxxConstruct, "constructors")
		if err != nil {
			return false, err
		}
		if result == 0 {
			return false, m.destructFrom(t, obj, ancestor.Superclass(m.Mem))
		}
	}
	return true, nil
}

// destructFrom runs the .cxx_destruct methods, from cls up. Under ARC they are
// what releases an object's ivars.
func (m *Manager) destructFrom(t *cpu.Thread, obj ID, cls layout.Class) error {
	for ancestor := range cls.Lineage(m.Mem) {
		if ancestor.FastFlags(m.Mem)&m.Target.FastCxxDestructor == 0 {
			break
		}
		if _, err := m.callStructor(t, obj, ancestor, msgCxxDestruct, "destructors"); err != nil {
			return err
		}
	}
	return nil
}

// callStructor calls the class's own method. With none, it gives obj.
func (m *Manager) callStructor(t *cpu.Thread, obj ID, cls layout.Class, which Message, kind string) (uint64, error) {
	imp := m.OwnIMP(cls, m.Selector(which))
	if imp == 0 {
		return uint64(obj), nil
	}
	if m.Options.On(objc.PrintCxxCtors) {
		m.Logf("CXX: calling C++ %s for class %s", kind, m.Name(cls))
	}
	return t.Call(imp, uint64(obj))
}

// isAllInIsa reports whether the isa vouches that the side table knows nothing of its object.
func (m *Manager) isAllInIsa(isa uint64) bool {
	return isNonPointer(isa) && isa&(layout.IsaHasAssociations|m.Isa.WeaklyReferenced|m.Isa.HasSideTable) == 0
}

func (m *Manager) needsOnlyFreeing(obj ID) bool {
	return m.IsCounted(obj) && m.isAllInIsa(m.isaOf(obj)) && m.classOfCounted(obj).FastFlags(m.Mem)&m.Target.FastCxxDestructor == 0
}

// Destruct is objc_destructInstance: all of an object's death but the freeing.
func (m *Manager) Destruct(t *cpu.Thread, obj ID) error {
	if !m.IsCounted(obj) {
		return nil
	}
	return m.destructAs(t, obj, m.classOfCounted(obj))
}

func (m *Manager) destructAs(t *cpu.Thread, obj ID, cls layout.Class) error {
	if err := m.destructFrom(t, obj, cls); err != nil {
		return err
	}
	isa := m.isaOf(obj)
	if m.isAllInIsa(isa) || !m.hasSideEntry(obj) {
		return nil
	}
	if !isNonPointer(isa) || isa&layout.IsaHasAssociations != 0 {
		if err := m.RemoveAssociations(t, obj, true); err != nil {
			return err
		}
	}
	return m.ClearDeallocating(t, obj)
}

// Dispose is object_dispose, and what NSObject's -dealloc does.
func (m *Manager) Dispose(t *cpu.Thread, obj ID) error {
	if !m.IsCounted(obj) {
		return nil
	}
	return m.DisposeAs(t, obj, m.classOfCounted(obj))
}

// DisposeAs is the rest of Dispose, once the destructors of the classes below cls have run.
func (m *Manager) DisposeAs(t *cpu.Thread, obj ID, cls layout.Class) error {
	if err := m.destructAs(t, obj, cls); err != nil {
		return err
	}
	t.Free(obj)
	return nil
}
