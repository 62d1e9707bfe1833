package objc

import (
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// slideIvars is reconcileInstanceVariables. Compiled code reads each ivar's
// offset from a variable. So when a superclass has grown past the place where
// this class's ivars began, the runtime moves them all and updates the variables.
// A superclass that shrank just leaves a gap.
func (rt *Runtime) slideIvars(cls, super layout.Class) {
	m := rt.Mem
	ro := cls.RO(m)
	start, superSize := ro.InstanceStart(m), super.RO(m).InstanceSize(m)
	if start >= superSize {
		return
	}
	distance := SlideDistance(m, ro, start, superSize)

	slid := event.IvarsSlid{CompiledStart: start, SuperSize: superSize, Distance: distance}
	for ivar := range ro.Ivars(m).All(m) {
		variable := ivar.OffsetVariable(m)
		if variable == 0 {
			continue
		}
		offset := m.U32(variable)
		m.SetU32(variable, offset+distance)
		if rt.Events.IvarsSlid.Observed() {
			slid.Ivars = append(slid.Ivars, event.SlidIvar{Name: ivar.Name(m), Offset: offset, Size: ivar.Size(m), Alignment: ivar.Alignment(m)})
		}
	}
	rt.writableRO(cls).SetInstanceRange(m, start+distance, ro.InstanceSize(m)+distance)
	if rt.Events.IvarsSlid.Observed() {
		slid.Class = rt.Describe(cls)
		rt.Events.IvarsSlid.Emit(slid)
	}
}

// SlideDistance is how far ivars that begin at start must move to clear a
// superclass, with the most demanding of them still aligned.
func SlideDistance(m *mem.Space, ro layout.RO, start, superSize uint32) uint32 {
	alignment := uint32(1)
	for ivar := range ro.Ivars(m).All(m) {
		if ivar.OffsetVariable(m) != 0 {
			alignment = max(alignment, ivar.Alignment(m))
		}
	}
	return mem.RoundUp(max(superSize, start)-start, alignment)
}

// writableRO is make_ro_writeable: a realized class's own copy of its class_ro.
func (rt *Runtime) writableRO(cls layout.Class) layout.RO {
	m := rt.Mem
	rw := cls.RW(m)
	ro := rw.RO(m)
	if rw.Flags(m)&layout.RWCopiedRO != 0 {
		return ro
	}
	private := rt.alloc(ro.Size(m))
	m.Copy(private, mem.Addr(ro), ro.Size(m))
	rw.SetRO(m, layout.RO(private))
	rw.Set(m, layout.RWCopiedRO)
	return layout.RO(private)
}

// FindIvar is the first ivar of that name in the class or a superclass, and the
// class that declares it.
func (rt *Runtime) FindIvar(cls layout.Class, name string) (layout.Ivar, layout.Class) {
	for at := range cls.Lineage(rt.Mem) {
		if ivar := rt.ownIvar(at, name); ivar != 0 {
			return ivar, at
		}
	}
	return 0, 0
}

func (rt *Runtime) ownIvar(cls layout.Class, name string) layout.Ivar {
	m := rt.Mem
	for ivar := range cls.RO(m).Ivars(m).All(m) {
		if ivar.OffsetVariable(m) != 0 && ivar.NameAddr(m) != 0 && ivar.Name(m) == name {
			return ivar
		}
	}
	return 0
}
