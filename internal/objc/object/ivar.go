package object

import (
	"iter"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// Ownership is how an ivar holds its object (objc_ivar_memory_management_t).
type Ownership uint8

// The kinds of ownership. Without ARC, only the weak ones are known.
const (
	UnknownOwnership Ownership = iota
	Strong
	Weak
	Unretained
)

const layoutsCount = layout.ROARC | layout.ROWeakWithoutARC

// layoutOffsets yields the offsets of the words that one of a class's two layout
// strings names. In each byte, the high nibble skips words and the low one names them.
func (m *Manager) layoutOffsets(cls layout.Class, field layout.ROField) iter.Seq[mem.Addr] {
	return func(yield func(mem.Addr) bool) {
		ro := cls.RO(m.Mem)
		text := ro.Get(m.Mem, field)
		if text == 0 || ro.Flags(m.Mem)&layoutsCount == 0 {
			return
		}
		offset := mem.RoundUp(mem.Addr(ro.InstanceStart(m.Mem)), 8)
		for _, run := range []byte(m.Mem.CStringView(text)) {
			offset += 8 * mem.Addr(run>>4)
			for end := offset + 8*mem.Addr(run&0xf); offset < end; offset += 8 {
				if !yield(offset) {
					return
				}
			}
		}
	}
}

func (m *Manager) layoutNames(cls layout.Class, field layout.ROField, offset mem.Addr) bool {
	for named := range m.layoutOffsets(cls, field) {
		if named == offset&^7 {
			return true
		}
	}
	return false
}

// IvarOwnership asks the class that declares the ivar, which is cls or an ancestor.
func (m *Manager) IvarOwnership(t *cpu.Thread, cls layout.Class, ivar layout.Ivar) (Ownership, error) {
	cls, err := m.realized(t, cls)
	if err != nil {
		return UnknownOwnership, err
	}
	owner, offset := m.declarerOf(cls, ivar), mem.Addr(ivar.Offset(m.Mem))
	switch {
	case owner == 0:
	case m.layoutNames(owner, layout.ROIvarLayout, offset):
		return Strong, nil
	case m.layoutNames(owner, layout.ROWeakIvarLayout, offset):
		return Weak, nil
	case owner.RO(m.Mem).Flags(m.Mem)&layout.ROARC != 0:
		return Unretained, nil
	}
	return UnknownOwnership, nil
}

func (m *Manager) declarerOf(cls layout.Class, ivar layout.Ivar) layout.Class {
	for ancestor := range cls.Lineage(m.Mem) {
		for own := range ancestor.RO(m.Mem).Ivars(m.Mem).All(m.Mem) {
			if own == ivar {
				return ancestor
			}
		}
	}
	return 0
}

// GetIvar is object_getIvar.
func (m *Manager) GetIvar(t *cpu.Thread, obj ID, ivar layout.Ivar) (ID, error) {
	if !m.IsCounted(obj) || ivar == 0 {
		return 0, nil
	}
	ownership, err := m.IvarOwnership(t, m.classOfCounted(obj), ivar)
	slot := obj + mem.Addr(ivar.Offset(m.Mem))
	if ownership == Weak {
		return m.LoadWeak(t, slot)
	}
	return m.Mem.Ptr(slot), err
}

// SetIvar is object_setIvar. assumed stands in for an ownership that is not known.
func (m *Manager) SetIvar(t *cpu.Thread, obj ID, ivar layout.Ivar, value ID, assumed Ownership) error {
	if !m.IsCounted(obj) || ivar == 0 {
		return nil
	}
	ownership, err := m.IvarOwnership(t, m.classOfCounted(obj), ivar)
	if err != nil {
		return err
	}
	if ownership == UnknownOwnership {
		ownership = assumed
	}
	switch slot := obj + mem.Addr(ivar.Offset(m.Mem)); ownership {
	case Strong:
		err = m.StoreStrong(t, slot, value)
	case Weak:
		_, err = m.StoreWeak(t, slot, value, 0)
	default:
		m.Mem.SetPtr(slot, value)
	}
	return err
}

// Copy is object_copy: a copy of the bits, which owns what the layouts say it owns.
func (m *Manager) Copy(t *cpu.Thread, obj ID, extra uint64) (ID, error) {
	if !m.IsCounted(obj) {
		return obj, nil
	}
	cls, err := m.realizedClassOf(t, obj)
	if err != nil {
		return 0, err
	}
	twin := m.allocate(t, cls, extra)
	if twin == 0 {
		return 0, nil
	}
	m.setFirstIsa(t, twin, cls, m.freshIsa(cls))
	m.Mem.Copy(twin+8, obj+8, max(cls.InstanceSize(m.Mem)+extra, 8)-8)
	for ancestor := range cls.Lineage(m.Mem) {
		for offset := range m.layoutOffsets(ancestor, layout.ROIvarLayout) {
			if _, err := m.Retain(t, m.Mem.Ptr(twin+offset)); err != nil {
				return 0, err
			}
		}
		for offset := range m.layoutOffsets(ancestor, layout.ROWeakIvarLayout) {
			if err := m.CopyWeak(t, twin+offset, obj+offset); err != nil {
				return 0, err
			}
		}
	}
	return twin, nil
}

// IndexedIvars is the address of the extra bytes after an instance or a class.
func (m *Manager) IndexedIvars(t *cpu.Thread, obj ID) (mem.Addr, error) {
	if !m.IsCounted(obj) {
		return 0, nil
	}
	cls, err := m.realizedClassOf(t, obj)
	if err != nil {
		return 0, err
	}
	if cls.IsMeta(m.Mem) {
		return layout.Class(obj).Extent(m.Mem).End, nil
	}
	return obj + mem.Addr(cls.InstanceSize(m.Mem)), nil
}
