package objc

import (
	"maps"
	"slices"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// debuggerTable is the named-class table in the form that debuggers read, an
// NXMapTable: a header, and open-addressed pairs of name and class. The runtime
// looks names up in a Go map, and keeps this copy only if a guest imports it.
type debuggerTable struct {
	m      *mem.Space
	header mem.Addr
}

// The layout of an NXMapTable.
const (
	MapCount    = 8
	MapMask     = 12
	MapPairs    = 16
	mapSize     = 24
	MapPairSize = 16
	// MapNoKey marks an empty pair.
	MapNoKey = ^mem.Addr(0)
)

// DebuggerTable is the value of gdb_objc_realized_classes. It may be asked before Init.
func (rt *Runtime) DebuggerTable() mem.Addr {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if rt.classes.mirror == nil {
		rt.classes.mirror = &debuggerTable{rt.Mem, rt.alloc(mapSize)}
		rt.classes.mirror.resize(64)
		for _, name := range slices.Sorted(maps.Keys(rt.classes.named)) {
			rt.classes.mirror.set(name, rt.classes.named[name])
		}
	}
	return rt.classes.mirror.header
}

// FindInMap is the pair of an NXMapTable with string keys that has the name, or
// else the empty one where it belongs.
func FindInMap(m *mem.Space, header mem.Addr, name string) mem.Addr {
	var hash uint32
	for i := range len(name) {
		hash ^= uint32(name[i]) << (i % 4 * 8)
	}
	hash = (hash&0xffff^hash>>16)*65521 + hash
	pairs, mask := m.Ptr(header+MapPairs), m.U32(header+MapMask)
	for i := range uint64(mask) + 1 {
		pair := pairs + mem.Addr((hash+uint32(i))&mask)*MapPairSize
		if key := m.Ptr(pair); key == MapNoKey || m.CStringView(key) == name {
			return pair
		}
	}
	return 0
}

// set enters a class, or removes the name if cls is 0.
func (d *debuggerTable) set(name string, cls layout.Class) {
	m := d.m
	pair, count, capacity := FindInMap(m, d.header, name), m.U32(d.header+MapCount), m.U32(d.header+MapMask)+1
	if cls == 0 {
		// Entering the rest anew closes the gap in their probe sequences.
		m.SetPtr(pair, MapNoKey)
		d.resize(capacity)
		return
	}
	if m.Ptr(pair) == MapNoKey {
		count++
		m.SetU32(d.header+MapCount, count)
	}
	m.SetPtr(pair, cls.RO(m).Name(m))
	m.SetPtr(pair+8, cls.Addr())
	if count > capacity/4*3 {
		d.resize(2 * capacity)
	}
}

func (d *debuggerTable) resize(capacity uint32) {
	m := d.m
	old, oldMask := m.Ptr(d.header+MapPairs), mem.Addr(m.U32(d.header+MapMask))
	pairs := m.Heap.Alloc(nil, uint64(capacity)*MapPairSize)
	for i := range mem.Addr(capacity) {
		m.SetPtr(pairs+i*MapPairSize, MapNoKey)
	}
	m.SetPtr(d.header+MapPairs, pairs)
	m.SetU32(d.header+MapMask, capacity-1)
	m.SetU32(d.header+MapCount, 0)
	for pair := old; old != 0 && pair <= old+oldMask*MapPairSize; pair += MapPairSize {
		if key := m.Ptr(pair); key != MapNoKey {
			d.set(m.CStringView(key), layout.Class(m.Ptr(pair+8)))
		}
	}
	m.Heap.Free(nil, old)
}
