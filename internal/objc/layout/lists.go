package layout

import (
	"errors"
	"iter"

	"github.com/premain-go/premain/internal/mem"
)

// Method, ivar and property lists begin with an entry size and a count.
const listHeader = 8

// ErrBadList is the cause of the fault of walking a list whose header cannot be right.
var ErrBadList = errors.New("the list's size or count is impossible")

// maxListBytes is far above any real list, and keeps a damaged count from
// costing much time.
const maxListBytes = 8 << 20

// list is the entries of any list.
type list struct {
	first  mem.Addr
	stride mem.Addr
	count  int
}

func newList(m *mem.Space, first mem.Addr, stride, count, minStride uint64) list {
	if count != 0 && (stride < minStride || count > maxListBytes/stride) {
		panic(&mem.Fault{Addr: first - listHeader, Cause: ErrBadList})
	}
	m.Bytes(first, stride*count)
	return list{first, mem.Addr(stride), int(count)}
}

func sizedList(m *mem.Space, a mem.Addr, minStride uint64) list {
	if a == 0 {
		return list{}
	}
	return newList(m, a+listHeader, uint64(m.U32(a)), uint64(m.U32(a+4)), minStride)
}

func (l list) at(i int) mem.Addr { return l.first + mem.Addr(i)*l.stride }

func each[E ~uint64](l list) iter.Seq[E] {
	return func(yield func(E) bool) {
		for i := 0; i < l.count && yield(E(l.at(i))); i++ {
		}
	}
}

// NewList allocates a method, ivar or property list with zeroed entries.
func NewList(m *mem.Space, entrySize, count uint32) mem.Addr {
	a := m.Heap.Alloc(nil, listHeader+uint64(entrySize)*uint64(count))
	m.SetU32(a, entrySize)
	m.SetU32(a+4, count)
	return a
}

// GrowList replaces a list that NewList made, or nil, by one with one more
// entry. It returns the list and the zeroed entry.
func GrowList(m *mem.Space, old mem.Addr, entrySize uint32) (grown, entry mem.Addr) {
	var count uint32
	if old != 0 {
		count = m.U32(old + 4)
	}
	used := uint64(entrySize) * uint64(count)
	grown = NewList(m, entrySize, count+1)
	m.Copy(grown+listHeader, old+listHeader, used)
	m.Heap.Free(nil, old)
	return grown, grown + listHeader + mem.Addr(used)
}

// IvarList is a list of instance variables; 0 is the empty list.
type IvarList mem.Addr

// Ivar is an entry of an IvarList.
type Ivar mem.Addr

// IvarSize is the size of an Ivar.
const IvarSize = 32

// All yields the ivars, anonymous bit-fields too.
func (l IvarList) All(m *mem.Space) iter.Seq[Ivar] {
	return each[Ivar](sizedList(m, mem.Addr(l), IvarSize))
}

// OffsetVariable is where compiled code reads the offset; it is 0 for an
// anonymous bit-field. Only 32 bits of it count.
func (v Ivar) OffsetVariable(m *mem.Space) mem.Addr { return m.Ptr(mem.Addr(v)) }

// Offset is the ivar's present offset in an instance.
func (v Ivar) Offset(m *mem.Space) uint32 { return m.U32(v.OffsetVariable(m)) }

// NameAddr is the address of the name, which may be 0.
func (v Ivar) NameAddr(m *mem.Space) mem.Addr { return m.Ptr(mem.Addr(v) + 8) }

// Name is the name, as a view of guest memory.
func (v Ivar) Name(m *mem.Space) string { return optionalString(m, v.NameAddr(m)) }

// TypeAddr is the address of the type encoding, which may be 0.
func (v Ivar) TypeAddr(m *mem.Space) mem.Addr { return m.Ptr(mem.Addr(v) + 16) }

// Type is the type encoding, as a view of guest memory.
func (v Ivar) Type(m *mem.Space) string { return optionalString(m, v.TypeAddr(m)) }

// Alignment is in bytes.
func (v Ivar) Alignment(m *mem.Space) uint32 {
	const wordAligned = 0xffffffff
	if shift := m.U32(mem.Addr(v) + 24); shift != wordAligned {
		return 1 << (shift & 31)
	}
	return 8
}

// Size is in bytes.
func (v Ivar) Size(m *mem.Space) uint32 { return m.U32(mem.Addr(v) + 28) }

// Fill writes a new entry, with an offset variable of its own.
func (v Ivar) Fill(m *mem.Space, name, types mem.Addr, offset, alignShift, size uint32) {
	a, variable := mem.Addr(v), m.Heap.Alloc(nil, 8)
	m.SetU32(variable, offset)
	m.SetPtr(a, variable)
	m.SetPtr(a+8, name)
	m.SetPtr(a+16, types)
	m.SetU32(a+24, alignShift)
	m.SetU32(a+28, size)
}

// PropertyList is a list of properties; 0 is the empty list.
type PropertyList mem.Addr

// Property is an entry of a PropertyList.
type Property mem.Addr

// PropertySize is the size of a Property.
const PropertySize = 16

// All yields the properties.
func (l PropertyList) All(m *mem.Space) iter.Seq[Property] {
	return each[Property](sizedList(m, mem.Addr(l), PropertySize))
}

// NameAddr is the address of the name.
func (p Property) NameAddr(m *mem.Space) mem.Addr { return m.Ptr(mem.Addr(p)) }

// Name is the name, as a view of guest memory.
func (p Property) Name(m *mem.Space) string { return m.CStringView(p.NameAddr(m)) }

// AttributesAddr is the address of the attribute string.
func (p Property) AttributesAddr(m *mem.Space) mem.Addr { return m.Ptr(mem.Addr(p) + 8) }

// Attributes is the attribute string, as a view of guest memory.
func (p Property) Attributes(m *mem.Space) string { return optionalString(m, p.AttributesAddr(m)) }

// Fill writes the entry.
func (p Property) Fill(m *mem.Space, name, attributes mem.Addr) {
	m.SetPtr(mem.Addr(p), name)
	m.SetPtr(mem.Addr(p)+8, attributes)
}

// ProtocolList is a count and that many protocols; 0 is the empty list.
type ProtocolList mem.Addr

// All yields the protocols as listed, which need not be the winning definitions.
func (l ProtocolList) All(m *mem.Space) iter.Seq[Protocol] {
	return func(yield func(Protocol) bool) {
		entries := l.entries(m)
		for i := 0; i < entries.count && yield(Protocol(m.Ptr(entries.at(i)))); i++ {
		}
	}
}

// NewProtocolList allocates a list of the protocols.
func NewProtocolList(m *mem.Space, protocols ...Protocol) ProtocolList {
	if len(protocols) == 0 {
		return 0
	}
	a := m.Heap.Alloc(nil, listHeader+8*uint64(len(protocols)))
	m.SetU64(a, uint64(len(protocols)))
	for i, p := range protocols {
		m.SetPtr(a+listHeader+8*mem.Addr(i), mem.Addr(p))
	}
	return ProtocolList(a)
}
