package layout

import (
	"iter"
	"sort"

	"github.com/premain-go/premain/internal/mem"
)

// MethodList is a list of methods; 0 is the empty list.
//
// A big entry is three pointers: name, types and implementation. A small one is
// three 32-bit offsets, each from its own address, and its name leads to a
// selector reference rather than to the selector. Small lists need no fixups, so
// they lie in read-only memory and are never changed.
type MethodList mem.Addr

// Method is an entry of a MethodList. Bit 0 marks a small one.
type Method mem.Addr

// MethodSize is the size of a big entry.
const MethodSize = 24

const (
	smallMethodSize = 12
	listIsSmall     = 1 << 31
	listEntrySize   = 0xfffc
	listUniqued     = 1
	listSorted      = 3
)

func (l MethodList) entries(m *mem.Space) list {
	if l == 0 {
		return list{}
	}
	header, count := m.U32(mem.Addr(l)), uint64(m.U32(mem.Addr(l)+4))
	if header&listIsSmall == 0 {
		return newList(m, mem.Addr(l)+listHeader, uint64(header&listEntrySize), count, MethodSize)
	}
	entries := newList(m, mem.Addr(l)+listHeader, uint64(header&listEntrySize), count, smallMethodSize)
	entries.first |= 1
	return entries
}

// All yields the methods in their stored order.
func (l MethodList) All(m *mem.Space) iter.Seq[Method] { return each[Method](l.entries(m)) }

// AppendSels appends the Sel of each method, faster than a loop over All.
func (l MethodList) AppendSels(m *mem.Space, sels []Sel) []Sel {
	entries := l.entries(m)
	for i := range entries.count {
		if method := Method(entries.at(i)); method.IsSmall() {
			sels = append(sels, method.Sel(m))
		} else {
			sels = append(sels, Sel(m.Ptr(mem.Addr(method))))
		}
	}
	return sels
}

// Len is the number of methods.
func (l MethodList) Len(m *mem.Space) int { return l.entries(m).count }

// At is the i-th method.
func (l MethodList) At(m *mem.Space, i int) Method { return Method(l.entries(m).at(i)) }

// Index is the position of method in the list, or -1.
func (l MethodList) Index(m *mem.Space, method Method) int {
	entries, a := l.entries(m), mem.Addr(method)
	if a < entries.first || a >= entries.at(entries.count) {
		return -1
	}
	return int((a - entries.first) / entries.stride)
}

// IsSmall reports whether the entries are relative.
func (l MethodList) IsSmall(m *mem.Space) bool { return m.U32(mem.Addr(l))&listIsSmall != 0 }

// IsFixedUp reports whether the names are selectors, and can be compared by address.
func (l MethodList) IsFixedUp(m *mem.Space) bool {
	return l == 0 || m.U32(mem.Addr(l))&(listIsSmall|listUniqued) != 0
}

// IsSorted reports whether the list is searched by bisection.
func (l MethodList) IsSorted(m *mem.Space) bool {
	return m.U32(mem.Addr(l))&(listIsSmall|listEntrySize|listSorted) == MethodSize|listSorted
}

// MarkFixedUp records that the names are selectors, in order of address.
func (l MethodList) MarkFixedUp(m *mem.Space) { m.SetU32(mem.Addr(l), m.U32(mem.Addr(l))|listSorted) }

// IsSortable reports whether the entries have the size that the runtime knows how to move.
func (l MethodList) IsSortable(m *mem.Space) bool {
	return m.U32(mem.Addr(l))&(listIsSmall|listEntrySize) == MethodSize
}

// Find gives the first method with the selector in a fixed-up list, or 0.
func (l MethodList) Find(m *mem.Space, sel Sel) Method {
	entries, i := l.entries(m), 0
	if entries.count > 0 && l.IsSorted(m) {
		i = sort.Search(entries.count, func(i int) bool { return Sel(m.Ptr(entries.at(i))) >= sel })
		entries.count = min(entries.count, i+1)
	}
	for ; i < entries.count; i++ {
		if method := Method(entries.at(i)); method.Sel(m) == sel {
			return method
		}
	}
	return 0
}

// IsSmall reports whether the entry is relative.
func (e Method) IsSmall() bool { return e&1 != 0 }

func (e Method) relative(m *mem.Space, field mem.Addr) mem.Addr {
	at := mem.Addr(e) - 1 + field
	if offset := int32(m.U32(at)); offset != 0 {
		return at + mem.Addr(offset)
	}
	return 0
}

// Sel is the name. It is a unique selector only if the list is fixed up.
func (e Method) Sel(m *mem.Space) Sel {
	if e.IsSmall() {
		return Sel(m.Ptr(e.relative(m, 0)))
	}
	return Sel(m.Ptr(mem.Addr(e)))
}

// Name is the name's text, as a view of guest memory.
func (e Method) Name(m *mem.Space) string { return e.Sel(m).Name(m) }

// TypesAddr is the address of the type encoding, which may be 0.
func (e Method) TypesAddr(m *mem.Space) mem.Addr {
	if e.IsSmall() {
		return e.relative(m, 4)
	}
	return m.Ptr(mem.Addr(e) + 8)
}

// Types is the type encoding, as a view of guest memory.
func (e Method) Types(m *mem.Space) string { return optionalString(m, e.TypesAddr(m)) }

// StoredIMP is the implementation in the entry. For a small entry, the runtime
// may hold a replacement.
func (e Method) StoredIMP(m *mem.Space) mem.Addr {
	if e.IsSmall() {
		return e.relative(m, 8)
	}
	return m.Ptr(mem.Addr(e) + 16)
}

// SetIMP writes the implementation of a big entry.
func (e Method) SetIMP(m *mem.Space, imp mem.Addr) { m.SetPtr(mem.Addr(e)+16, imp) }

// MethodValue is a method's contents.
type MethodValue struct {
	Sel        Sel
	Types, IMP mem.Addr
}

// Value reads the entry.
func (e Method) Value(m *mem.Space) MethodValue {
	return MethodValue{e.Sel(m), e.TypesAddr(m), e.StoredIMP(m)}
}

// Fill writes a big entry.
func (e Method) Fill(m *mem.Space, v MethodValue) {
	m.SetPtr(mem.Addr(e), mem.Addr(v.Sel))
	m.SetPtr(mem.Addr(e)+8, v.Types)
	e.SetIMP(m, v.IMP)
}

// NewMethodList allocates a big list that is not yet fixed up.
func NewMethodList(m *mem.Space, methods []MethodValue) MethodList {
	if len(methods) == 0 {
		return 0
	}
	a := NewList(m, MethodSize, uint32(len(methods)))
	for i, v := range methods {
		Method(a+listHeader+mem.Addr(i)*MethodSize).Fill(m, v)
	}
	return MethodList(a)
}
