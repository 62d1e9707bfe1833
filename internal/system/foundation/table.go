package foundation

import (
	"math/bits"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// hashTable is the storage of a dictionary or a set: open addressing over a
// prime number of slots. With the sizes and hashes that a Mac is seen to use, a
// small collection is enumerated in the order that it has there.
type hashTable struct {
	Call
	owner ID
}

// A slot is free while its key is nil.
const (
	slotKey   = 0
	slotValue = 8
	slotHash  = 16
	slotSize  = 24
)

// Entry is a key of a dictionary, and its value.
type Entry struct{ Key, Value ID }

func keysOf(entries []Entry) []ID { return mapped(entries, func(e Entry) ID { return e.Key }) }

func valuesOf(entries []Entry) []ID { return mapped(entries, func(e Entry) ID { return e.Value }) }

func (c Call) table(owner ID) hashTable { return hashTable{c, owner} }

// slotsFor is the size of a table that has room for count entries.
func slotsFor(count uint64) uint64 {
	for _, step := range [...]struct{ room, slots uint64 }{
		{0, 0}, {3, 3}, {6, 7}, {11, 13}, {19, 23}, {32, 41}, {52, 71}, {85, 127}, {118, 191}, {155, 251}, {237, 383}, {390, 631},
	} {
		if count <= step.room {
			return step.slots
		}
	}
	slots := uint64(1087)
	for slots < count+count/2 {
		slots = 2*slots + 3
	}
	return slots
}

// home is the first slot that a hash may have. In a large table the hashes of
// similar strings would crowd together, and are spread.
func home(hash, slots uint64) uint64 {
	const large, goldenRatio = 1000, 0x9e3779b97f4a7c15
	if slots > large {
		hash, _ = bits.Mul64(hash*goldenRatio, slots)
	}
	return hash % slots
}

func (t hashTable) slots() uint64 { return t.Mem.U64(t.owner + collectionCapacity) }

func (t hashTable) slot(i uint64) mem.Addr {
	return t.Mem.Ptr(t.owner+collectionStorage) + mem.Addr(i)*slotSize
}

func (t hashTable) hash(key ID) uint64 { return uint64(t.Send(key, "hash")) }

// find gives the index of the key's slot.
func (t hashTable) find(key ID, hash uint64) (uint64, bool) {
	slots := t.slots()
	for step := range slots {
		t.spend(1)
		i := (home(hash, slots) + step) % slots
		held := t.Mem.Ptr(t.slot(i) + slotKey)
		if held == 0 {
			break
		}
		if held == key || t.Mem.U64(t.slot(i)+slotHash) == hash && t.equal(key, held) {
			return i, true
		}
	}
	return 0, false
}

// get is the zero Entry if the key is absent.
func (t hashTable) get(key ID) Entry {
	if key == 0 || t.storedCount(t.owner) == 0 {
		return Entry{}
	}
	i, found := t.find(key, t.hash(key))
	if !found {
		return Entry{}
	}
	return t.entryAt(i)
}

func (t hashTable) entryAt(i uint64) Entry {
	return Entry{t.Mem.Ptr(t.slot(i) + slotKey), t.Mem.Ptr(t.slot(i) + slotValue)}
}

// put gives a key a value, which it retains. own copies or retains a new key.
func (t hashTable) put(e Entry, own func(ID) ID) {
	hash := t.hash(e.Key)
	t.noteMutation(t.owner)
	if i, found := t.find(e.Key, hash); found {
		t.store(t.slot(i)+slotValue, t.Retain(e.Value))
		return
	}
	words := []ID{own(e.Key), t.Retain(e.Value), ID(hash)}
	count := t.storedCount(t.owner) + 1
	t.makeRoom(count)
	t.place(words)
	t.Mem.SetU64(t.owner+collectionCount, count)
}

func (t hashTable) place(words []ID) {
	slots := t.slots()
	for step := range slots {
		t.spend(1)
		if slot := t.slot((home(uint64(words[slotHash/8]), slots) + step) % slots); t.Mem.Ptr(slot+slotKey) == 0 {
			t.writeWords(slot, words)
			return
		}
	}
	t.Check(cpu.Abort("a hash table is damaged: were two threads changing it?"))
}

func (t hashTable) makeRoom(count uint64) {
	t.limit(count)
	slots := slotsFor(count)
	if slots <= t.slots() {
		return
	}
	old := t.slot(0)
	words := t.readWords(old, t.slots()*slotSize/8)
	t.Mem.SetPtr(t.owner+collectionStorage, t.Alloc(slots*slotSize))
	t.Mem.SetU64(t.owner+collectionCapacity, slots)
	for ; len(words) > 0; words = words[slotSize/8:] {
		if words[slotKey] != 0 {
			t.place(words[:slotSize/8])
		}
	}
	t.Free(old)
}

func (t hashTable) remove(key ID) {
	i, found := t.find(key, t.hash(key))
	if !found {
		return
	}
	removed, slots := t.entryAt(i), t.slots()
	t.Mem.SetPtr(t.slot(i)+slotKey, 0)
	// Later entries may have stepped over this slot, and are placed again.
	for step := uint64(1); step < slots && t.entryAt((i+step)%slots).Key != 0; step++ {
		slot := t.slot((i + step) % slots)
		words := t.readWords(slot, slotSize/8)
		t.Mem.SetPtr(slot+slotKey, 0)
		t.place(words)
	}
	t.Mem.SetU64(t.owner+collectionCount, t.storedCount(t.owner)-1)
	t.noteMutation(t.owner)
	t.releaseAll([]ID{removed.Key, removed.Value})
}

func (t hashTable) entries() (entries []Entry) {
	t.spend(t.slots())
	for i := range t.slots() {
		if e := t.entryAt(i); e.Key != 0 {
			entries = append(entries, e)
		}
	}
	return entries
}

func (t hashTable) empty() {
	entries := t.entries()
	t.Free(t.slot(0))
	t.writeWords(t.owner+collectionCount, []ID{0, 0, 0})
	t.noteMutation(t.owner)
	t.releaseAll(keysOf(entries))
	t.releaseAll(valuesOf(entries))
}

// newTable makes a dictionary or a set.
func (c Call) newTable(cls mem.Addr, entries []Entry, own func(ID) ID) ID {
	t := c.table(c.create(cls))
	t.makeRoom(size(entries))
	for _, e := range entries {
		// Of two equal keys in a literal, the first counts.
		if cls != c.cls.dictionaryI || t.get(e.Key).Key == 0 {
			t.put(e, own)
		}
	}
	return t.owner
}

func tableMethods() []Method {
	return []Method{
		Def("-count", "Q", field(collectionCount)),
		Def(countByEnumerating, countByEnumeratingTypes, func(c Call) (count uint64) {
			t, state := c.table(c.self()), enumerationState(c.Ptr(2))
			i := state.position(c)
			for ; i < t.slots() && count < c.Arg(4); i++ {
				if key := t.entryAt(i).Key; key != 0 {
					c.Mem.SetPtr(c.Ptr(3)+8*mem.Addr(count), key)
					count++
				}
			}
			state.yield(c, i, c.Ptr(3), c.mutationCounter(c.self()))
			return count
		}),
		Void("-dealloc", "", deallocTable),
	}
}

func deallocTable(c Call) {
	c.table(c.self()).empty()
	c.dispose()
}
