package object

import (
	"sync"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Tables that are keyed by address are cut into stripes, each with its own lock.
const stripeCount = 32

func stripeOf(a mem.Addr) uint64 { return uint64(a>>4^a>>9) % stripeCount }

// sideEntry is what does not fit in an object's isa. Most objects never have one.
type sideEntry struct {
	// count is the overflow of a non-pointer isa's count, or a plain isa's count minus 1.
	count uint64
	// deallocating and weaklyReferenced stand in for bits that a plain isa lacks.
	deallocating, weaklyReferenced bool

	weak weakSlots
	// borrowers counts the threads that are asking the object, with no reference
	// of their own, whether a weak load may have it. It must outlive them.
	borrowers    int
	associations map[mem.Addr]association
}

// sideTable is one stripe (SideTable). Unlike Apple's, its lock is never held
// while guest code runs, and it keeps associated objects too.
type sideTable struct {
	mu       sync.Mutex
	entries  map[ID]*sideEntry
	returned cpu.Cond
	// The last search is remembered, since uses of one object come in runs.
	lastObject ID
	lastEntry  *sideEntry
}

func (m *Manager) sideOf(obj ID) *sideTable { return &m.side[stripeOf(obj)] }

func (s *sideTable) find(obj ID) *sideEntry {
	if s.lastObject != obj {
		s.lastObject, s.lastEntry = obj, s.entries[obj]
	}
	return s.lastEntry
}

func (s *sideTable) ensure(obj ID) *sideEntry {
	if s.find(obj) == nil {
		if s.entries == nil {
			s.entries = map[ID]*sideEntry{}
		}
		s.lastEntry = new(sideEntry)
		s.entries[obj] = s.lastEntry
	}
	return s.lastEntry
}

func (s *sideTable) remove(obj ID) {
	delete(s.entries, obj)
	s.lastObject, s.lastEntry = obj, nil
}

func (m *Manager) hasSideEntry(obj ID) bool {
	side := m.sideOf(obj)
	side.mu.Lock()
	defer side.mu.Unlock()
	return side.find(obj) != nil
}
