package layout

import (
	"iter"

	"github.com/premain-go/premain/internal/mem"
)

// Cache is the layout of a class's method cache (cache_t): an open-addressed
// table from selector to implementation, read with no lock.
//
// Readers are safe because a bucket, once it has a selector, never gets another,
// and a table that has been outgrown lasts as long as its class. To keep that true, a flush
// departs from Apple's: it zeroes the implementations and leaves the selectors.
// Writers need the runtime lock.
type Cache struct {
	// ARM64 keeps the mask in the top of the bucket pointer, has the
	// implementation first in a bucket, and probes downwards.
	ARM64 bool
}

// The shape of a cache.
const (
	BucketShift    = 4
	BucketSize     = 1 << BucketShift
	CacheMaskShift = 48
	// EndMarker is the selector of the last bucket on x86-64.
	EndMarker   = 1
	maxCapacity = 1 << 16
	// From keptCapacity on, a table that grows keeps its entries. Apple's never
	// does, but a miss costs more here, and such a class has many to make again.
	keptCapacity = 64
)

// table is one set of buckets.
type table struct {
	buckets, mask mem.Addr
	// sel and imp are the offsets in a bucket.
	sel, imp mem.Addr
}

func (c Cache) table(m *mem.Space, cls Class) table {
	if c.ARM64 {
		word := m.Ptr(cls.Addr() + ClassCache)
		return table{buckets: word & (1<<CacheMaskShift - 1), mask: word >> CacheMaskShift, sel: 8}
	}
	// The mask is read first and written last, so it never exceeds the buckets.
	mask := mem.Addr(m.U32(cls.Addr()+ClassCacheMask)) & (maxCapacity - 1)
	return table{buckets: m.Ptr(cls.Addr() + ClassCache), mask: mask, imp: 8}
}

// probe gives the bucket that has sel, or else the empty one where it belongs.
// It is 0 when the table is full.
func (c Cache) probe(m *mem.Space, t table, sel Sel) (bucket mem.Addr, found bool) {
	i, step := mem.Addr(sel), mem.Addr(1)
	if c.ARM64 {
		i, step = i^i>>7, t.mask
	}
	for range t.mask + 1 {
		bucket = t.buckets + i&t.mask*BucketSize
		if present := Sel(m.Ptr(bucket + t.sel)); present == sel || present == 0 {
			return bucket, present != 0
		}
		i += step
	}
	return 0, false
}

// Find gives the cached implementation, or 0.
func (c Cache) Find(m *mem.Space, cls Class, sel Sel) mem.Addr {
	// Interpreted programs make and destroy every object through here, so the first probe is written out.
	if c.ARM64 {
		word := m.Ptr(cls.Addr() + ClassCache)
		if mask := word >> CacheMaskShift; mask != 0 {
			bucket := m.Pair(word&(1<<CacheMaskShift-1) + mem.Addr(sel^sel>>7)&mask*BucketSize)
			if Sel(bucket[1]) == sel {
				if stored := bucket[0]; stored != 0 {
					return stored ^ cls.Addr()
				}
			}
		}
	}
	return c.search(m, cls, sel)
}

func (c Cache) search(m *mem.Space, cls Class, sel Sel) mem.Addr {
	t := c.table(m, cls)
	if t.mask == 0 {
		return 0
	}
	if bucket, found := c.probe(m, t, sel); found {
		if stored := m.Ptr(bucket + t.imp); stored != 0 {
			return stored ^ cls.Addr()
		}
	}
	return 0
}

// Capacity is the number of buckets, or 0 for the empty cache.
func (c Cache) Capacity(m *mem.Space, cls Class) uint64 {
	if mask := c.table(m, cls).mask; mask != 0 {
		return uint64(mask) + 1
	}
	return 0
}

// Reset points the class at the shared empty cache, and clears its fast flags.
func (Cache) Reset(m *mem.Space, cls Class, empty mem.Addr) {
	m.SetPtr(cls.Addr()+ClassCache, empty)
	m.SetU64(cls.Addr()+ClassCacheMask, 0)
}

// Insert caches an implementation. A table that is too full is replaced by one of
// twice the size.
func (c Cache) Insert(m *mem.Space, cls Class, sel Sel, imp mem.Addr) {
	if sel <= EndMarker {
		return
	}
	t := c.table(m, cls)
	var bucket mem.Addr
	var found bool
	if t.mask != 0 {
		bucket, found = c.probe(m, t, sel)
	}
	if !found {
		count, capacity := uint64(m.U16(cls.Addr()+ClassOccupied))+1, c.Capacity(m, cls)
		if bucket == 0 || !c.fits(count, capacity) {
			if capacity == maxCapacity {
				return
			}
			t, count = c.grow(m, cls, capacity)
			count++
			bucket, _ = c.probe(m, t, sel)
		}
		m.SetU16(cls.Addr()+ClassOccupied, uint16(count))
	}
	m.Atomic64(bucket + t.imp).Store(uint64(imp ^ cls.Addr()))
	m.Atomic64(bucket + t.sel).Store(uint64(sel))
}

func (c Cache) fits(count, capacity uint64) bool {
	if c.ARM64 {
		return count <= capacity*7/8 || capacity <= 8 && count <= capacity
	}
	return count+1 <= capacity*3/4
}

// grow also gives the number of entries that it kept.
func (c Cache) grow(m *mem.Space, cls Class, old uint64) (t table, kept uint64) {
	capacity := max(2*old, 4)
	if c.ARM64 {
		capacity = max(2*old, 2)
	}
	if old < keptCapacity {
		return c.replace(m, cls, capacity, func(func(Sel, mem.Addr) bool) {})
	}
	return c.replace(m, cls, capacity, c.All(m, cls))
}

// Fill replaces the cache with one that has these entries, of which there are at
// most count. Of two for one selector, the first is taken.
func (c Cache) Fill(m *mem.Space, cls Class, count uint64, entries iter.Seq2[Sel, mem.Addr]) {
	capacity := max(c.Capacity(m, cls), keptCapacity)
	for !c.fits(count, capacity) {
		capacity *= 2
	}
	if capacity <= maxCapacity {
		_, filled := c.replace(m, cls, capacity, entries)
		m.SetU16(cls.Addr()+ClassOccupied, uint16(filled))
	}
}

// replace fills a new table before any reader can see it.
func (c Cache) replace(m *mem.Space, cls Class, capacity uint64, entries iter.Seq2[Sel, mem.Addr]) (t table, filled uint64) {
	t = c.table(m, cls)
	t.buckets, t.mask = m.Heap.AllocHidden(capacity*BucketSize, t.buckets), mem.Addr(capacity-1)
	if last := t.buckets + t.mask*BucketSize; !c.ARM64 {
		m.SetU64(last, EndMarker)
		m.SetPtr(last+8, t.buckets)
	}
	for sel, imp := range entries {
		if bucket, found := c.probe(m, t, sel); !found {
			m.SetPtr(bucket+t.imp, imp^cls.Addr())
			m.SetU64(bucket+t.sel, uint64(sel))
			filled++
		}
	}
	if c.ARM64 {
		m.Atomic64(cls.Addr() + ClassCache).Store(uint64(t.buckets | t.mask<<CacheMaskShift))
		return t, filled
	}
	m.Atomic64(cls.Addr() + ClassCache).Store(uint64(t.buckets))
	m.Atomic32(cls.Addr() + ClassCacheMask).Store(uint32(t.mask))
	return t, filled
}

// All yields the cached selectors and their implementations.
func (c Cache) All(m *mem.Space, cls Class) iter.Seq2[Sel, mem.Addr] {
	return func(yield func(Sel, mem.Addr) bool) {
		t := c.table(m, cls)
		for i := range mem.Addr(c.Capacity(m, cls)) {
			bucket := t.buckets + i*BucketSize
			sel, stored := Sel(m.Ptr(bucket+t.sel)), m.Ptr(bucket+t.imp)
			if sel > EndMarker && stored != 0 && !yield(sel, stored^cls.Addr()) {
				return
			}
		}
	}
}

// Forget drops one selector's entry.
func (c Cache) Forget(m *mem.Space, cls Class, sel Sel) {
	if t := c.table(m, cls); t.mask != 0 && sel > EndMarker {
		if bucket, found := c.probe(m, t, sel); found {
			m.Atomic64(bucket + t.imp).Store(0)
		}
	}
}

// Flush drops every entry.
func (c Cache) Flush(m *mem.Space, cls Class) {
	for sel := range c.All(m, cls) {
		c.Forget(m, cls, sel)
	}
}

// Free frees the table of a class that no thread can use any more.
func (c Cache) Free(m *mem.Space, cls Class) {
	if t := c.table(m, cls); t.mask != 0 {
		m.Heap.FreeHidden(t.buckets)
	}
}
