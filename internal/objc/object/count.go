package object

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/objc/layout"
)

// This file is the default reference count, which the "root" functions use
// whatever a class overrides.
//
// A non-pointer isa keeps the count in its top bits, changed by compare-and-swap.
// When they overflow, half their range moves to the side table, and it comes back
// when they run out, so that a count near either edge does not keep taking the
// lock. A count of zero with nothing in the side table means "deallocating", for
// good. A plain isa has no room, and keeps everything in the side table.

// isSpent reports whether a non-pointer isa says "deallocating".
func (m *Manager) isSpent(isa uint64) bool {
	return isa>>(m.Isa.CountShift&63) == 0 && isa&m.Isa.HasSideTable == 0
}

func (m *Manager) isaOf(obj ID) uint64 { return m.Mem.U64(obj) }

// RootRetain adds a reference, and reports false if the object is deallocating
// (_objc_rootRetain). A plain isa's count goes up even then.
func (m *Manager) RootRetain(obj ID) bool { return m.retain(obj, false) }

// RootTryRetain adds a reference unless the object is deallocating.
func (m *Manager) RootTryRetain(obj ID) bool { return m.retain(obj, true) }

func (m *Manager) retain(obj ID, try bool) bool {
	if m.IsTagged(obj) {
		return true
	}
	if retained, done := m.retainInline(obj); done {
		return retained
	}
	side := m.sideOf(obj)
	side.mu.Lock()
	defer side.mu.Unlock()
	return m.retainLocked(side, obj, try)
}

// retainInline is not done when the side table is needed.
func (m *Manager) retainInline(obj ID) (retained, done bool) {
	for word := m.Mem.Atomic64(obj); ; {
		isa := word.Load()
		next := isa + m.Isa.CountOne()
		switch {
		case isa&layout.IsaNonPointer == 0:
			return true, layout.Class(isa).IsMeta(m.Mem)
		case next < isa:
			return false, false
		case m.isSpent(isa):
			return false, true
		case word.CompareAndSwap(isa, next):
			return true, true
		}
	}
}

func (m *Manager) retainLocked(side *sideTable, obj ID, try bool) bool {
	for word, half := m.Mem.Atomic64(obj), m.Isa.CountHalf(); ; {
		isa := word.Load()
		if retained, done := m.retainInline(obj); done {
			return retained
		}
		entry := side.ensure(obj)
		if isa&layout.IsaNonPointer == 0 {
			if !try || !entry.deallocating {
				entry.count++
			}
			return !entry.deallocating
		}
		overflowed := isa + m.Isa.CountOne()
		if overflowed < isa && word.CompareAndSwap(isa, overflowed|half<<m.Isa.CountShift|m.Isa.HasSideTable) {
			entry.count += half
			return true
		}
	}
}

// RootReleaseWasZero drops a reference, and reports whether it was the last. The
// object is then deallocating, and the caller must see to its -dealloc.
func (m *Manager) RootReleaseWasZero(obj ID) bool {
	if m.IsTagged(obj) {
		return false
	}
	if last, done := m.releaseInline(obj); done {
		return last
	}
	return m.releaseFromSide(obj)
}

func (m *Manager) releaseInline(obj ID) (last, done bool) {
	for word := m.Mem.Atomic64(obj); ; {
		isa := word.Load()
		next := isa - m.Isa.CountOne()
		switch {
		case isa&layout.IsaNonPointer == 0:
			return false, layout.Class(isa).IsMeta(m.Mem)
		case next > isa:
			return false, m.isSpent(isa)
		case word.CompareAndSwap(isa, next):
			return m.isSpent(next), true
		}
	}
}

func (m *Manager) releaseFromSide(obj ID) (last bool) {
	side := m.sideOf(obj)
	side.mu.Lock()
	defer side.mu.Unlock()
	for word, entry := m.Mem.Atomic64(obj), side.ensure(obj); ; {
		isa := word.Load()
		if last, done := m.releaseInline(obj); done {
			return last
		}
		if isa&layout.IsaNonPointer == 0 {
			if last = entry.count == 0 && !entry.deallocating; entry.count > 0 {
				entry.count--
			}
			entry.deallocating = entry.deallocating || last
			return last
		}
		borrowed := min(entry.count, m.Isa.CountHalf())
		next := isa | (max(borrowed, 1)-1)<<m.Isa.CountShift
		if borrowed == entry.count {
			next &^= m.Isa.HasSideTable
		}
		if isa < m.Isa.CountOne() && word.CompareAndSwap(isa, next) {
			entry.count -= borrowed
			side.dropIfEmpty(entry)
			return m.isSpent(next)
		}
	}
}

// dropIfEmpty removes an entry of which no bit in the isa would tell any more.
func (s *sideTable) dropIfEmpty(entry *sideEntry) {
	if entry.count == 0 && !entry.weaklyReferenced && entry.associations == nil {
		s.remove(entry)
	}
}

// RootRetainCount is the number of references; for a tagged pointer, its own value.
func (m *Manager) RootRetainCount(obj ID) uint64 {
	if m.IsTagged(obj) {
		return uint64(obj)
	}
	side := m.sideOf(obj)
	side.mu.Lock()
	defer side.mu.Unlock()
	count := uint64(1)
	if isa := m.isaOf(obj); isa&layout.IsaNonPointer != 0 {
		count = isa >> m.Isa.CountShift
	}
	if entry := side.find(obj); entry != nil {
		count += entry.count
	}
	return count
}

// RootIsDeallocating reports whether the last reference has gone.
func (m *Manager) RootIsDeallocating(obj ID) bool {
	if m.IsTagged(obj) {
		return false
	}
	if isa := m.isaOf(obj); isa&layout.IsaNonPointer != 0 {
		return m.isSpent(isa)
	}
	side := m.sideOf(obj)
	side.mu.Lock()
	defer side.mu.Unlock()
	return m.isDeallocatingLocked(side, obj)
}

func (m *Manager) isDeallocatingLocked(side *sideTable, obj ID) bool {
	if isa := m.isaOf(obj); isa&layout.IsaNonPointer != 0 {
		return m.isSpent(isa)
	}
	entry := side.find(obj)
	return entry != nil && entry.deallocating
}

// setIsaBit sets a flag, if the object has a non-pointer isa.
func (m *Manager) setIsaBit(obj ID, bit uint64) {
	for isa := m.isaOf(obj); isa&layout.IsaNonPointer != 0 && isa&bit == 0; isa = m.isaOf(obj) {
		m.Mem.Atomic64(obj).CompareAndSwap(isa, isa|bit)
	}
}

// SetClass is object_setClass. It returns the old class.
func (m *Manager) SetClass(t *cpu.Thread, obj ID, cls layout.Class) (layout.Class, error) {
	if obj == 0 {
		return 0, nil
	}
	// An object whose weak references are loaded must never have an uninitialized class.
	if !cls.Has(m.Mem, layout.RWFuture) {
		if err := m.Initialize(t, cls, 0); err != nil {
			return 0, err
		}
	}
	side := m.sideOf(obj)
	side.mu.Lock()
	defer side.mu.Unlock()
	for word, fresh := m.Mem.Atomic64(obj), m.freshIsa(cls); ; {
		isa, next := word.Load(), uint64(cls)
		packed, packs := isa&layout.IsaNonPointer != 0, fresh&layout.IsaNonPointer != 0
		if isa == 0 {
			next = fresh
		} else if packed && packs {
			replaced := m.Isa.ClassMask | m.Isa.HasCxxDestructor
			next = isa&^replaced | fresh&replaced
		}
		if !word.CompareAndSwap(isa, next) {
			continue
		}
		if packed && !packs {
			entry := side.ensure(obj)
			entry.deallocating = m.isSpent(isa)
			entry.count = max(entry.count+isa>>m.Isa.CountShift, 1) - 1
		}
		return layout.Class(isa & m.Isa.ClassMask), nil
	}
}
