package object

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// Policy is an objc_AssociationPolicy.
type Policy uint64

// The bits of a policy.
const (
	// PolicyOwns is set for a value that is retained or copied.
	PolicyOwns   Policy = 1 << 0
	PolicyCopies Policy = 1 << 1
	// An atomic policy has both of the getter's bits.
	PolicyGetterRetains      Policy = 1 << 8
	PolicyGetterAutoreleases Policy = 1 << 9
	// PolicySystem marks a value that outlives objc_removeAssociatedObjects.
	PolicySystem Policy = 1 << 16
)

type association struct {
	key    mem.Addr
	value  ID
	policy Policy
}

// associations are one object's. A removed one has the value 0. Fast paths read
// inline with no lock, so a place there keeps its key for good.
type associations struct {
	inline [AssociationsInline]association
	// used counts the places in inline that have a key, and live all values.
	used, live uint64
	more       map[mem.Addr]association
}

// The layout of associations, for fast paths. The inline ones come first.
const (
	AssociationsInline = 4
	AssociationsUsed   = unsafe.Offsetof(associations{}.used)
	AssociationSize    = unsafe.Sizeof(association{})
	AssociationKey     = unsafe.Offsetof(association{}.key)
	AssociationValue   = unsafe.Offsetof(association{}.value)
	AssociationPolicy  = unsafe.Offsetof(association{}.policy)
)

func (s *associations) isEmpty() bool { return s == nil || s.live == 0 }

func (s *associations) inlinePlace(key mem.Addr) *association {
	for i := range s.used {
		if s.inline[i].key == key {
			return &s.inline[i]
		}
	}
	return nil
}

func (s *associations) get(key mem.Addr) association {
	if place := s.inlinePlace(key); place != nil {
		return *place
	}
	return s.more[key]
}

func (s *associations) swap(next association) (old association) {
	if old = s.get(next.key); old.value != 0 {
		s.live--
	}
	if next.value != 0 {
		s.live++
	} else {
		next.policy = 0
	}
	switch place := s.inlinePlace(next.key); {
	case place != nil:
		*place = next
	case next.value == 0:
		delete(s.more, next.key)
	case s.used < AssociationsInline:
		s.inline[s.used] = next
		s.used++
	case s.more == nil:
		s.more = map[mem.Addr]association{next.key: next}
	default:
		s.more[next.key] = next
	}
	return old
}

const associationCost = 50

// Associate is objc_setAssociatedObject. A nil value removes the key.
func (m *Manager) Associate(t *cpu.Thread, obj ID, key mem.Addr, value ID, policy Policy) error {
	if obj == 0 && value == 0 {
		return nil
	}
	t.Charge(associationCost)
	cls, err := m.realizedClassOf(t, obj)
	if err != nil {
		return err
	}
	if cls.Has(m.Mem, layout.RWNoAssociations) {
		return m.Fatalf("objc_setAssociatedObject called on instance (%v) of class %s which does not allow associated objects", obj, m.ClassNameOf(obj))
	}
	switch policy & 0xff {
	case PolicyOwns:
		value, err = m.Retain(t, value)
	case PolicyOwns | PolicyCopies:
		value, err = m.Finish(t, value, MsgCopy)
	}
	if err != nil {
		return err
	}
	var old association
	var isFirst bool
	err = m.withAssociations(t, obj, func() error {
		old, isFirst = m.swapAssociation(obj, association{key, value, policy})
		return nil
	})
	if err == nil && isFirst && m.IsCounted(obj) {
		m.setIsaBit(obj, layout.IsaHasAssociations)
		if !isNonPointer(m.isaOf(obj)) && !m.hasDefaultRR(obj) {
			err = m.sendIfImplemented(t, obj, msgNoteAssociatedObjects)
		}
	}
	if err != nil {
		return err
	}
	return m.releaseAssociation(t, old)
}

// withAssociations keeps other threads' setters out while body runs.
func (m *Manager) withAssociations(t *cpu.Thread, obj ID, body func() error) error {
	if !m.sideOf(obj).mu.needed {
		return body()
	}
	return m.locks.with(t, lockKey{obj, forAssociations}, body)
}

func (m *Manager) swapAssociation(obj ID, next association) (old association, isFirst bool) {
	side := m.sideOf(obj)
	side.mu.Lock()
	defer side.mu.Unlock()
	if next.value == 0 && side.associationsOf(obj) == nil {
		return old, false
	}
	entry := side.ensure(obj)
	if entry.associations == nil {
		entry.associations = new(associations)
	}
	isFirst = entry.associations.isEmpty() && next.value != 0
	return entry.associations.swap(next), isFirst
}

func (s *sideTable) associationsOf(obj ID) *associations {
	if entry := s.find(obj); entry != nil {
		return entry.associations
	}
	return nil
}

func (m *Manager) releaseAssociation(t *cpu.Thread, a association) error {
	if a.policy&PolicyOwns == 0 {
		return nil
	}
	return m.Release(t, a.value)
}

func (m *Manager) findAssociation(obj ID, key mem.Addr) (found association) {
	side := m.sideOf(obj)
	side.mu.Lock()
	if all := side.associationsOf(obj); all != nil {
		found = all.get(key)
	}
	side.mu.Unlock()
	return found
}

// Associated is objc_getAssociatedObject, less its last step: if owned, the
// caller must autorelease the value.
func (m *Manager) Associated(t *cpu.Thread, obj ID, key mem.Addr) (value ID, owned bool, err error) {
	found := m.findAssociation(obj, key)
	if found.policy&PolicyGetterRetains != 0 {
		// No setter may release the value between our finding and retaining it.
		err = m.withAssociations(t, obj, func() (err error) {
			if found = m.findAssociation(obj, key); found.policy&PolicyGetterRetains != 0 {
				_, err = m.Retain(t, found.value)
			}
			return err
		})
	}
	return found.value, found.policy&PolicyGetterAutoreleases != 0, err
}

// RemoveAssociations detaches an object's or a class's values, then releases them
// in no promised order. The system's go last, and only when the object is dying.
func (m *Manager) RemoveAssociations(t *cpu.Thread, obj ID, dying bool) error {
	removed := make([]association, 0, AssociationsInline)
	err := m.withAssociations(t, obj, func() error {
		removed = m.detachAssociations(removed, obj, dying)
		return nil
	})
	// The order of a Go map would make a report differ from run to run.
	slices.SortFunc(removed, func(a, b association) int {
		return cmp.Or(cmp.Compare(a.policy&PolicySystem, b.policy&PolicySystem), cmp.Compare(a.key, b.key))
	})
	for i := 0; i < len(removed) && err == nil; i++ {
		err = m.releaseAssociation(t, removed[i])
	}
	return err
}

func (m *Manager) detachAssociations(removed []association, obj ID, dying bool) []association {
	side := m.sideOf(obj)
	side.mu.Lock()
	defer side.mu.Unlock()
	all := side.associationsOf(obj)
	if all.isEmpty() {
		return nil
	}
	removed = append(removed, all.inline[:all.used]...)
	for _, a := range all.more {
		removed = append(removed, a)
	}
	removed = slices.DeleteFunc(removed, func(a association) bool { return a.value == 0 || !dying && a.policy&PolicySystem != 0 })
	for _, a := range removed {
		all.swap(association{key: a.key})
	}
	return removed
}
