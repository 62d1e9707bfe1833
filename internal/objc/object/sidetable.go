package object

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Tables that are keyed by address are cut into stripes, each with its own lock.
// An address times HashFactor gives the stripe in its top bits, and from
// SideSlotShift up, the place in the stripe.
const (
	HashFactor      = 0x9e3779b97f4a7c15
	SideStripeShift = 59
	SideSlotShift   = 27

	stripeCount = 1 << (64 - SideStripeShift)
)

func stripeOf(a mem.Addr) uint64 { return uint64(a) * HashFactor >> SideStripeShift }

// sideEntry is what does not fit in an object's isa. Most objects never have one.
type sideEntry struct {
	object ID
	weak   weakSlots
	// count is the overflow of a non-pointer isa's count, or a plain isa's count minus 1.
	count uint64
	// deallocating and weaklyReferenced stand in for bits that a plain isa lacks.
	deallocating, weaklyReferenced bool
	// borrowers counts the threads that are asking the object, with no reference
	// of their own, whether a weak load may have it. It must outlive them.
	borrowers    int32
	associations *associations
}

type sideSlot struct {
	object ID
	entry  *sideEntry
}

// sideTable is one stripe (SideTable). Unlike Apple's, its lock is never held
// while guest code runs, and it keeps associated objects too.
//
// It is an open-addressed table, which fast paths search with no lock. They may
// miss an entry that is being moved, but never meet freed memory: outgrown slots
// are kept, and entries are used again.
type sideTable struct {
	slots []sideSlot
	// mask is written after slots, so that it never exceeds them.
	mask atomic.Uint64
	used uint64
	// loading is the object that a fast path is retaining through a weak variable.
	loading atomic.Uint64

	mu       lazyMutex
	returned cpu.Cond
	outgrown [][]sideSlot
	spare    []*sideEntry
}

// lazyMutex does nothing until there is a second thread. Only guest threads use
// it, and none holds it while it makes a thread.
type lazyMutex struct {
	needed bool
	mutex  sync.Mutex
}

func (l *lazyMutex) Lock() {
	if l.needed {
		l.mutex.Lock()
	}
}

func (l *lazyMutex) Unlock() {
	if l.needed {
		l.mutex.Unlock()
	}
}

func (m *Manager) noteThread(t *cpu.Thread) {
	const second = 2
	for i := 0; t.ID == second && i < len(m.side); i++ {
		m.side[i].mu.needed = true
	}
}

// The layout of the side tables, for fast paths.
const (
	SideTableSize    = unsafe.Sizeof(sideTable{})
	SideTableSlots   = unsafe.Offsetof(sideTable{}.slots)
	SideTableMask    = unsafe.Offsetof(sideTable{}.mask)
	SideTableUsed    = unsafe.Offsetof(sideTable{}.used)
	SideTableLoading = unsafe.Offsetof(sideTable{}.loading)

	SideSlotSize   = unsafe.Sizeof(sideSlot{})
	SideSlotObject = unsafe.Offsetof(sideSlot{}.object)
	SideSlotEntry  = unsafe.Offsetof(sideSlot{}.entry)

	SideEntryObject       = unsafe.Offsetof(sideEntry{}.object)
	SideEntryWeakCount    = unsafe.Offsetof(sideEntry{}.weak) + unsafe.Offsetof(weakSlots{}.count)
	SideEntryWeakInline   = unsafe.Offsetof(sideEntry{}.weak) + unsafe.Offsetof(weakSlots{}.inline)
	SideEntryAssociations = unsafe.Offsetof(sideEntry{}.associations)
)

// SideTables is the host's address of the first stripe, for fast paths.
func (m *Manager) SideTables() uintptr { return uintptr(unsafe.Pointer(&m.side)) }

func (m *Manager) sideOf(obj ID) *sideTable { return &m.side[stripeOf(obj)] }

func home(obj ID) uint64 { return uint64(obj) * HashFactor >> SideSlotShift }

// probe gives the index of the slot that has obj, or else of the empty one where it belongs.
func probe(slots []sideSlot, obj ID) uint64 {
	for i, mask := home(obj), uint64(len(slots)-1); ; i++ {
		if present := slots[i&mask].object; present == obj || present == 0 {
			return i & mask
		}
	}
}

func (s *sideTable) find(obj ID) *sideEntry {
	if s.used == 0 {
		return nil
	}
	return s.slots[probe(s.slots, obj)].entry
}

func (s *sideTable) ensure(obj ID) *sideEntry {
	if 2*s.used >= uint64(len(s.slots)) {
		s.grow()
	}
	slot := &s.slots[probe(s.slots, obj)]
	if slot.entry != nil {
		return slot.entry
	}
	if len(s.spare) == 0 {
		batch := make([]sideEntry, min(s.used+1, 32))
		for i := range batch {
			s.spare = append(s.spare, &batch[i])
		}
	}
	last := len(s.spare) - 1
	entry := s.spare[last]
	entry.object, s.spare = obj, s.spare[:last]
	*slot = sideSlot{obj, entry}
	s.used++
	return entry
}

func (s *sideTable) grow() {
	slots := make([]sideSlot, max(2*len(s.slots), 8))
	for _, slot := range s.slots {
		if slot.entry != nil {
			slots[probe(slots, slot.object)] = slot
		}
	}
	s.outgrown, s.slots = append(s.outgrown, s.slots), slots
	s.mask.Store(uint64(len(slots) - 1))
}

// remove closes the gap with the entries that were pushed past it.
func (s *sideTable) remove(entry *sideEntry) {
	gap, mask := probe(s.slots, entry.object), uint64(len(s.slots)-1)
	for i := (gap + 1) & mask; s.slots[i].entry != nil; i = (i + 1) & mask {
		if (i-home(s.slots[i].object))&mask >= (i-gap)&mask {
			s.slots[gap], gap = s.slots[i], i
		}
	}
	s.slots[gap], *entry = sideSlot{}, sideEntry{}
	s.spare = append(s.spare, entry)
	s.used--
}

func (m *Manager) hasSideEntry(obj ID) bool {
	side := m.sideOf(obj)
	side.mu.Lock()
	defer side.mu.Unlock()
	return side.find(obj) != nil
}
