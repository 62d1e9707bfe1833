package object

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// The Begin functions do an operation themselves if the object's class leaves it
// to the runtime. What remains is a message, which a built-in tail-calls as
// Apple's runtime does, and which the plain Go functions send.

// classOfCounted is the class of an object for which IsCounted holds.
func (m *Manager) classOfCounted(obj ID) layout.Class {
	return layout.Class(m.isaOf(obj) & m.Isa.ClassMask)
}

func (m *Manager) hasDefaultRR(obj ID) bool {
	cls := m.classOfCounted(obj)
	return cls != 0 && cls.HasDefaultRR(m.Mem)
}

// BeginRetain starts objc_retain.
func (m *Manager) BeginRetain(obj ID) Message {
	switch {
	case !m.IsCounted(obj):
	case m.hasDefaultRR(obj):
		m.RootRetain(obj)
	default:
		return MsgRetain
	}
	return Done
}

// BeginRelease starts objc_release.
func (m *Manager) BeginRelease(obj ID) Message {
	switch {
	case !m.IsCounted(obj):
		return Done
	case m.hasDefaultRR(obj):
		return m.BeginRootRelease(obj)
	}
	return MsgRelease
}

// BeginRootRelease starts _objc_rootRelease. The last release leaves -dealloc to send.
func (m *Manager) BeginRootRelease(obj ID) Message {
	switch {
	case !m.RootReleaseWasZero(obj):
		return Done
	case m.classOfCounted(obj).FastFlags(m.Mem)&layout.FastCustomDealloc != 0:
		return MsgInitiateDealloc
	}
	return MsgDealloc
}

// BeginAutorelease starts objc_autorelease, in a built-in that guest code called.
func (m *Manager) BeginAutorelease(t *cpu.Thread, obj ID) (Message, error) {
	if m.IsCounted(obj) && !m.hasDefaultRR(obj) {
		return MsgAutorelease, nil
	}
	return Done, m.RootAutorelease(t, obj)
}

// Retain is objc_retain. Like the rest, it takes nil and tagged pointers.
func (m *Manager) Retain(t *cpu.Thread, obj ID) (ID, error) {
	return m.Finish(t, obj, m.BeginRetain(obj))
}

// Release is objc_release.
func (m *Manager) Release(t *cpu.Thread, obj ID) error {
	_, err := m.Finish(t, obj, m.BeginRelease(obj))
	return err
}

// Autorelease is objc_autorelease. A built-in that returns the object ends with
// ReturnAutoreleased instead.
func (m *Manager) Autorelease(t *cpu.Thread, obj ID) (ID, error) {
	if !m.IsCounted(obj) {
		return obj, nil
	}
	if !m.hasDefaultRR(obj) {
		return m.Finish(t, obj, MsgAutorelease)
	}
	if err := m.unpark(t); err != nil || !m.isPoolable(obj) {
		return obj, err
	}
	return obj, m.addToPool(t, obj)
}

// BeingStored is what a strong variable holds in the middle of a store, so that
// a thread that races with it crashes at once and recognizably.
const BeingStored = 0x400000000000bad0

// BeginStoreStrong starts objc_storeStrong. What remains is to release the old value.
func (m *Manager) BeginStoreStrong(t *cpu.Thread, slot mem.Addr, obj ID) (old ID, err error) {
	if old = m.Mem.Ptr(slot); old == obj {
		return 0, nil
	}
	m.Mem.SetPtr(slot, BeingStored)
	if _, err := m.Retain(t, obj); err != nil {
		return 0, err
	}
	m.Mem.SetPtr(slot, obj)
	return old, nil
}

// StoreStrong is objc_storeStrong.
func (m *Manager) StoreStrong(t *cpu.Thread, slot mem.Addr, obj ID) error {
	old, err := m.BeginStoreStrong(t, slot, obj)
	if err != nil {
		return err
	}
	return m.Release(t, old)
}

// IsUniquelyReferenced is objc_isUniquelyReferenced.
func (m *Manager) IsUniquelyReferenced(t *cpu.Thread, obj ID) (bool, error) {
	if !m.IsCounted(obj) {
		return false, nil
	}
	if m.hasDefaultRR(obj) {
		return m.RootRetainCount(obj) == 1, nil
	}
	count, err := m.Finish(t, obj, MsgRetainCount)
	return count == 1, err
}
