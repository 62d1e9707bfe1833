package object

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// LoadAtomic is the getter of an atomic property. The caller owns the result.
func (m *Manager) LoadAtomic(t *cpu.Thread, slot mem.Addr) (value ID, err error) {
	err = m.locks.with(t, lockKey{slot, forObjectProperty}, func() error {
		value, err = m.Retain(t, m.Mem.Ptr(slot))
		return err
	})
	return value, err
}

// UnlockProperty ends a fast path's hold on the lock of an atomic property.
func (m *Manager) UnlockProperty(t *cpu.Thread, slot mem.Addr) {
	m.locks.unlock(t, lockKey{slot, forObjectProperty})
}

// BeginSetProperty starts a synthesized setter, which acquires the value by
// MsgRetain or by a copying message. What remains is to release the old value.
func (m *Manager) BeginSetProperty(t *cpu.Thread, slot mem.Addr, value ID, acquire Message, atomic bool) (old ID, err error) {
	switch {
	case acquire != MsgRetain:
		value, err = m.Finish(t, value, acquire)
	case m.Mem.Ptr(slot) == value:
		return 0, nil
	default:
		value, err = m.Retain(t, value)
	}
	if err != nil {
		return 0, err
	}
	swap := func() error {
		old = m.Mem.Ptr(slot)
		m.Mem.SetPtr(slot, value)
		return nil
	}
	if atomic {
		err = m.locks.with(t, lockKey{slot, forObjectProperty}, swap)
	} else {
		err = swap()
	}
	return old, err
}

// CopyStructAtomically is the accessor of an atomic property that is a structure.
func (m *Manager) CopyStructAtomically(t *cpu.Thread, to, from mem.Addr, size uint64) error {
	return m.withBoth(t, to, from, forStructProperty, func() error {
		m.Mem.Copy(to, from, size)
		return nil
	})
}

// CopyCppObjectAtomically is the accessor of an atomic property that is a C++ object.
func (m *Manager) CopyCppObjectAtomically(t *cpu.Thread, to, from, assign mem.Addr) error {
	return m.withBoth(t, to, from, forCppProperty, func() error {
		_, err := t.Call(assign, uint64(to), uint64(from))
		return err
	})
}

// withBoth locks two addresses, since the caller does not say which is the ivar.
func (m *Manager) withBoth(t *cpu.Thread, a, b mem.Addr, purpose lockPurpose, body func() error) error {
	return m.locks.with(t, lockKey{min(a, b), purpose}, func() error {
		return m.locks.with(t, lockKey{max(a, b), purpose}, body)
	})
}
