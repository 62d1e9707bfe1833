package object

import (
	"cmp"
	"runtime"
	"slices"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
)

// A weak variable is a plain pointer whose address is in its object's side entry.
// It changes only under the lock of that entry's table, and the object's death
// clears it under the same lock. So whoever holds the lock, and finds the
// variable still pointing at the object, knows that the object is not yet freed.

// WeakInline is how many variables an entry has room for, as Apple's does.
const WeakInline = 4

// weakSlots is a set of variables. An unused place in inline holds 0.
type weakSlots struct {
	count  uint64
	inline [WeakInline]mem.Addr
	more   map[mem.Addr]struct{}
}

func (w *weakSlots) isEmpty() bool { return w.count == 0 }

func (w *weakSlots) all(yield func(mem.Addr) bool) {
	for _, slot := range w.inline {
		if slot != 0 && !yield(slot) {
			return
		}
	}
	if w.more == nil {
		return
	}
	for slot := range w.more {
		if !yield(slot) {
			return
		}
	}
}

func (w *weakSlots) add(slot mem.Addr) {
	if i := slices.Index(w.inline[:], 0); i >= 0 {
		w.inline[i] = slot
		w.count++
		return
	}
	if w.more == nil {
		w.more = map[mem.Addr]struct{}{}
	}
	before := len(w.more)
	w.more[slot] = struct{}{}
	w.count += uint64(len(w.more) - before)
}

func (w *weakSlots) remove(slot mem.Addr) (found bool) {
	if i := slices.Index(w.inline[:], slot); i >= 0 {
		w.inline[i] = 0
		w.count--
		return true
	}
	before := len(w.more)
	delete(w.more, slot)
	w.count -= uint64(before - len(w.more))
	return len(w.more) < before
}

// WeakStore says how StoreWeak treats the variable and the object.
type WeakStore uint8

// The options of StoreWeak.
const (
	// WeakInit says that the variable holds garbage.
	WeakInit WeakStore = 1 << iota
	// WeakOrNil stores nil for a deallocating object, instead of aborting.
	WeakOrNil
)

const weakErrorAdvice = "This is probably incorrect use of objc_storeWeak() and objc_loadWeak(). Break on objc_weak_error to debug."

// StoreWeak is objc_storeWeak and objc_initWeak. It returns what it stored.
func (m *Manager) StoreWeak(t *cpu.Thread, slot mem.Addr, obj ID, how WeakStore) (ID, error) {
	allowed, custom, err := m.askAllowsWeak(t, obj)
	if err != nil {
		return 0, err
	}
	if how&WeakInit != 0 {
		m.Mem.SetPtr(slot, 0)
	}
	var result weakSwap
	for !result.done {
		result = m.swapWeak(slot, obj, allowed, custom)
	}
	if m.Options.On(objc.DebugScanWeakTables) {
		m.scanWeakTable(m.sideOf(obj))
	}
	if result.unknownSlot {
		if err := m.reportUnknownSlot(slot); err != nil {
			return 0, err
		}
	}
	if result.stored != obj && how&WeakOrNil == 0 {
		return 0, m.Fatalf("Cannot form weak reference to instance (%v) of class %s. "+
			"It is possible that this object was over-released, or is in the process of deallocation.", obj, m.ClassNameOf(obj))
	}
	if custom && result.stored != 0 {
		err = m.sendIfImplemented(t, obj, msgSetWeaklyReferenced)
	}
	return result.stored, err
}

// scanWeakTable finds overwritten variables while their objects still live. A
// device scans from a thread of its own; here each store scans the table that it used.
func (m *Manager) scanWeakTable(side *sideTable) {
	side.mu.Lock()
	defer side.mu.Unlock()
	for _, place := range side.slots {
		if place.entry == nil {
			continue
		}
		for slot := range place.entry.weak.all {
			if held := m.Mem.Ptr(slot); held != place.object && held != 0 {
				m.Logf("Weak reference at %v contains %v, should contain %v", slot, held, place.object)
			}
		}
	}
}

// askAllowsWeak lets an object that counts its own references refuse.
func (m *Manager) askAllowsWeak(t *cpu.Thread, obj ID) (allowed, custom bool, err error) {
	if !m.IsCounted(obj) || m.hasDefaultRR(obj) {
		return true, false, nil
	}
	if err := m.initializeClassOf(t, obj); err != nil || m.hasDefaultRR(obj) {
		return true, false, err
	}
	allowed, err = m.askWeakly(t, obj, msgAllowsWeakReference)
	return allowed, true, err
}

type weakSwap struct {
	stored            ID
	done, unknownSlot bool
}

// swapWeak is not done if another thread changed the variable first.
func (m *Manager) swapWeak(slot mem.Addr, obj ID, allowed, custom bool) (result weakSwap) {
	old := m.Mem.Ptr(slot)
	// Storing into a variable that is nil, or storing nil, concerns one table only.
	a, b := stripeOf(cmp.Or(old, obj)), stripeOf(cmp.Or(obj, old))
	first, second := min(a, b), max(a, b)
	m.side[first].mu.Lock()
	defer m.side[first].mu.Unlock()
	if second != first {
		m.side[second].mu.Lock()
		defer m.side[second].mu.Unlock()
	}
	side := m.sideOf(obj)
	if !m.IsCounted(obj) || allowed && (custom || !m.isDeallocatingLocked(side, obj)) {
		result.stored = obj
	}
	if result.done = side.replaceWeak(m.Mem, slot, old, result.stored); !result.done {
		return result
	}
	result.unknownSlot = !m.unregisterWeak(old, slot)
	if m.IsCounted(result.stored) {
		entry := side.ensure(obj)
		entry.weak.add(slot)
		entry.weaklyReferenced = true
		m.setIsaBit(obj, m.Isa.WeaklyReferenced)
	}
	return result
}

// replaceWeak fails if the variable no longer holds old. No lock guards a variable
// that is nil, so that takes a compare-and-swap, unless its structure is packed.
func (s *sideTable) replaceWeak(m *mem.Space, slot mem.Addr, old, obj ID) bool {
	if s.mu.needed && old == 0 && slot%8 == 0 {
		return m.Atomic64(slot).CompareAndSwap(0, uint64(obj))
	}
	if m.Ptr(slot) != old {
		return false
	}
	m.SetPtr(slot, obj)
	return true
}

// unregisterWeak needs obj's lock. It fails if obj has weak variables, but not this one.
func (m *Manager) unregisterWeak(obj ID, slot mem.Addr) bool {
	if obj == 0 {
		return true
	}
	entry := m.sideOf(obj).find(obj)
	return entry == nil || entry.weak.isEmpty() || entry.weak.remove(slot)
}

func (m *Manager) reportUnknownSlot(slot mem.Addr) error {
	return m.Complainf(objc.DebugWeakErrors, "Attempted to unregister unknown __weak variable at %v. %s", slot, weakErrorAdvice)
}

// MoveWeak is objc_moveWeak; if to is 0, it is objc_destroyWeak, which leaves from as it is.
func (m *Manager) MoveWeak(to, from mem.Addr) error {
	for {
		switch done, known := m.moveWeak(to, from); {
		case done && known:
			return nil
		case done:
			return m.reportUnknownSlot(from)
		}
	}
}

func (m *Manager) moveWeak(to, from mem.Addr) (done, known bool) {
	obj := m.Mem.Ptr(from)
	if obj == 0 {
		if to != 0 {
			m.Mem.SetPtr(to, 0)
		}
		return true, true
	}
	side := m.sideOf(obj)
	side.mu.Lock()
	defer side.mu.Unlock()
	if m.Mem.Ptr(from) != obj {
		return false, false
	}
	known = m.unregisterWeak(obj, from)
	if to != 0 {
		if m.IsCounted(obj) {
			side.ensure(obj).weak.add(to)
		}
		m.Mem.SetPtr(to, obj)
		m.Mem.SetPtr(from, 0)
	}
	return true, known
}

// DestroyWeak is objc_destroyWeak.
func (m *Manager) DestroyWeak(slot mem.Addr) error { return m.MoveWeak(0, slot) }

// CopyWeak is objc_copyWeak.
func (m *Manager) CopyWeak(t *cpu.Thread, to, from mem.Addr) error {
	obj, err := m.LoadWeakRetained(t, from)
	if err != nil {
		return err
	}
	if _, err := m.StoreWeak(t, to, obj, WeakInit); err != nil {
		return err
	}
	return m.Release(t, obj)
}

// weakLoad is how far a load got under the lock.
type weakLoad uint8

const (
	loadAgain weakLoad = iota
	loadRetained
	loadRefused
	loadUnregistered
	loadBorrowed
)

// LoadWeakRetained is objc_loadWeakRetained. It gives nil as soon as the object
// is deallocating, although the variable is cleared only later.
func (m *Manager) LoadWeakRetained(t *cpu.Thread, slot mem.Addr) (ID, error) {
	for {
		obj := m.Mem.Ptr(slot)
		if !m.IsCounted(obj) {
			return obj, nil
		}
		switch m.loadWeak(slot, obj) {
		case loadRetained:
			return obj, nil
		case loadRefused:
			return 0, nil
		case loadBorrowed:
			return m.retainBorrowed(t, obj)
		case loadUnregistered:
			err := m.Complainf(objc.DebugWeakErrors, "Weak reference loaded from %v contains %v which is not in the weak references table", slot, obj)
			if err != nil {
				return 0, err
			}
			return m.Retain(t, obj)
		}
	}
}

func (m *Manager) loadWeak(slot mem.Addr, obj ID) weakLoad {
	side := m.sideOf(obj)
	side.mu.Lock()
	defer side.mu.Unlock()
	switch entry := side.find(obj); {
	case m.Mem.Ptr(slot) != obj:
		return loadAgain
	case entry == nil || entry.weak.isEmpty():
		return loadUnregistered
	case !m.hasDefaultRR(obj):
		entry.borrowers++
		return loadBorrowed
	case m.retainLocked(side, obj, true):
		return loadRetained
	}
	return loadRefused
}

// retainBorrowed sends -retainWeakReference. Apple's runtime holds the table's
// lock meanwhile; here the object's death waits for its borrowers instead.
func (m *Manager) retainBorrowed(t *cpu.Thread, obj ID) (ID, error) {
	defer func() {
		side := m.sideOf(obj)
		side.mu.Lock()
		defer side.mu.Unlock()
		if entry := side.find(obj); entry != nil {
			entry.borrowers--
		}
		side.returned.Broadcast()
	}()
	if retained, err := m.askWeakly(t, obj, msgRetainWeakReference); !retained {
		return 0, err
	}
	return obj, nil
}

// LoadWeak is objc_loadWeak.
func (m *Manager) LoadWeak(t *cpu.Thread, slot mem.Addr) (ID, error) {
	obj, err := m.LoadWeakRetained(t, slot)
	if err != nil {
		return 0, err
	}
	return m.Autorelease(t, obj)
}

// ClearDeallocating clears an object's weak variables and forgets its count: the
// last step of its destruction.
func (m *Manager) ClearDeallocating(t *cpu.Thread, obj ID) error {
	strays, err := m.clearEntry(t, obj)
	for i := 0; i < len(strays) && err == nil; i++ {
		err = m.Complainf(objc.DebugWeakErrors, "__weak variable at %v holds %v instead of %v. %s", strays[i], m.Mem.Ptr(strays[i]), obj, weakErrorAdvice)
	}
	return err
}

// clearEntry returns the variables that were overwritten behind the runtime's back.
func (m *Manager) clearEntry(t *cpu.Thread, obj ID) (strays []mem.Addr, err error) {
	side := m.sideOf(obj)
	side.mu.Lock()
	defer side.mu.Unlock()
	entry := side.find(obj)
	if entry == nil {
		return nil, nil
	}
	for slot := range entry.weak.all {
		if held := m.Mem.Ptr(slot); held == obj {
			m.Mem.SetPtr(slot, 0)
		} else if held != 0 {
			strays = append(strays, slot)
		}
	}
	slices.Sort(strays)
	for entry.borrowers > 0 && err == nil {
		_, err = side.returned.Wait(t, &side.mu, time.Time{})
	}
	// The swap orders the clearing before this look at what fast paths are loading.
	for side.mu.needed && side.loading.CompareAndSwap(uint64(obj), uint64(obj)) && err == nil {
		runtime.Gosched()
		err = t.Machine.Stopped()
	}
	// Associations made during the object's destruction stay, as on a device.
	if *entry = (sideEntry{object: obj, associations: entry.associations}); entry.associations.isEmpty() {
		side.remove(entry)
	}
	return strays, err
}
