package layout

import (
	"iter"

	"github.com/premain-go/premain/internal/mem"
)

// RW is what the runtime keeps for a realized class (class_rw_t).
type RW mem.Addr

// RWFlags are the flags of a class_rw.
type RWFlags uint32

// The flags of a class_rw. The two of +initialize are kept on the metaclass.
const (
	RWMeta            RWFlags = 1 << 0
	RWRealizing       RWFlags = 1 << 19
	RWNoAssociations  RWFlags = 1 << 20
	RWHasAssociations RWFlags = 1 << 22
	RWLoaded          RWFlags = 1 << 23
	RWConstructed     RWFlags = 1 << 25
	RWConstructing    RWFlags = 1 << 26
	RWCopiedRO        RWFlags = 1 << 27
	RWInitializing    RWFlags = 1 << 28
	RWInitialized     RWFlags = 1 << 29
	RWFuture          RWFlags = 1 << 30
	RWRealized        RWFlags = 1 << 31
)

// The sizes of a class_rw and a class_rw_ext.
const (
	RWSize  = 32
	RWESize = 48

	RWROOrExt       = 8
	rwFirstSubclass = 16
	rwNextSibling   = 24
)

// Flags are the class_rw's flags.
func (r RW) Flags(m *mem.Space) RWFlags { return RWFlags(m.U32(mem.Addr(r))) }

// Set turns flags on.
func (r RW) Set(m *mem.Space, flags RWFlags) { m.Atomic32(mem.Addr(r)).Or(uint32(flags)) }

// Clear turns flags off.
func (r RW) Clear(m *mem.Space, flags RWFlags) { m.Atomic32(mem.Addr(r)).And(^uint32(flags)) }

// Ext is the extension, or 0.
func (r RW) Ext(m *mem.Space) RWE {
	if word := m.Ptr(mem.Addr(r) + RWROOrExt); word&1 != 0 {
		return RWE(word - 1)
	}
	return 0
}

// SetExt installs an extension.
func (r RW) SetExt(m *mem.Space, ext RWE) { m.Atomic64(mem.Addr(r) + RWROOrExt).Store(uint64(ext) | 1) }

// RO is the class_ro.
func (r RW) RO(m *mem.Space) RO {
	word := m.Ptr(mem.Addr(r) + RWROOrExt)
	if word&1 != 0 {
		return RO(m.Ptr(word - 1))
	}
	return RO(word)
}

// SetRO replaces the class_ro.
func (r RW) SetRO(m *mem.Space, ro RO) {
	if ext := r.Ext(m); ext != 0 {
		ext.SetRO(m, ro)
	} else {
		m.SetPtr(mem.Addr(r)+RWROOrExt, mem.Addr(ro))
	}
}

// FirstSubclass is the most recently realized subclass.
func (r RW) FirstSubclass(m *mem.Space) Class { return Class(m.Ptr(mem.Addr(r) + rwFirstSubclass)) }

// SetFirstSubclass sets the head of the subclass chain.
func (r RW) SetFirstSubclass(m *mem.Space, c Class) { m.SetPtr(mem.Addr(r)+rwFirstSubclass, c.Addr()) }

// NextSibling is the class realized before this one under the same superclass.
func (r RW) NextSibling(m *mem.Space) Class { return Class(m.Ptr(mem.Addr(r) + rwNextSibling)) }

// SetNextSibling sets the link of the subclass chain.
func (r RW) SetNextSibling(m *mem.Space, c Class) { m.SetPtr(mem.Addr(r)+rwNextSibling, c.Addr()) }

// RWE holds the lists of a class that has been changed (class_rw_ext_t).
type RWE mem.Addr

// SetRO sets the class_ro.
func (e RWE) SetRO(m *mem.Space, ro RO) { m.SetPtr(mem.Addr(e), mem.Addr(ro)) }

// Methods are the method lists, in lookup order.
func (e RWE) Methods() ListArray[MethodList] { return ListArray[MethodList](e + 8) }

// Properties are the property lists, newest first.
func (e RWE) Properties() ListArray[PropertyList] { return ListArray[PropertyList](e + 16) }

// Protocols are the protocol lists, newest first.
func (e RWE) Protocols() ListArray[ProtocolList] { return ListArray[ProtocolList](e + 24) }

// SetDemangledName caches the name.
func (e RWE) SetDemangledName(m *mem.Space, name mem.Addr) { m.SetPtr(mem.Addr(e)+32, name) }

// Version is that of class_setVersion.
func (e RWE) Version(m *mem.Space) uint32 { return m.U32(mem.Addr(e) + 40) }

// SetVersion sets the version.
func (e RWE) SetVersion(m *mem.Space, version uint32) { m.SetU32(mem.Addr(e)+40, version) }

// ListArray is the address of a word that holds no list, one list, or, with bit
// 0 set, a counted array of lists (list_array_tt).
type ListArray[L ~uint64] mem.Addr

// All yields the lists from the front.
func (a ListArray[L]) All(m *mem.Space) iter.Seq[L] {
	return func(yield func(L) bool) {
		word := m.Ptr(mem.Addr(a))
		if word&1 == 0 {
			_ = word != 0 && yield(L(word))
			return
		}
		array := word - 1
		for i := range mem.Addr(m.U32(array)) {
			if !yield(L(m.Ptr(array + 8 + 8*i))) {
				return
			}
		}
	}
}

// Prepend puts a list, unless it is nil, in front of the others.
func (a ListArray[L]) Prepend(m *mem.Space, list L) {
	word := m.Ptr(mem.Addr(a))
	if list == 0 {
		return
	}
	if word == 0 {
		m.SetPtr(mem.Addr(a), mem.Addr(list))
		return
	}
	count, old, array := uint64(1), mem.Addr(a), mem.Addr(0)
	if word&1 != 0 {
		array = word - 1
		count, old = uint64(m.U32(array)), array+8
	}
	grown := array
	if need := 8 + 8*(count+1); m.Heap.Size(array) < need {
		grown = m.Heap.Alloc(nil, need)
	}
	m.Copy(grown+16, old, 8*count)
	m.SetPtr(grown+8, mem.Addr(list))
	m.SetU32(grown, uint32(count+1))
	m.SetPtr(mem.Addr(a), grown|1)
	if grown != array {
		m.Heap.Free(nil, array)
	}
}

// Free frees the array, but not the lists.
func (a ListArray[L]) Free(m *mem.Space) {
	if word := m.Ptr(mem.Addr(a)); word&1 != 0 {
		m.Heap.Free(nil, word-1)
	}
}
