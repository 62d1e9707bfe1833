package encoding

import (
	"cmp"
	"math/bits"
)

// Model is what the sizes of types depend on.
type Model struct {
	longDouble uint64
	// BitFieldUnit is the size of the type that bit-fields were declared with. 0 is int's.
	BitFieldUnit uint64
}

// ARM64 is the model of Apple's arm64, where long double is double.
func ARM64() Model { return Model{longDouble: 8} }

// X86_64 is the model of Apple's x86-64.
func X86_64() Model { return Model{longDouble: 16} }

// Layout is the room that a type takes.
type Layout struct {
	Size, Align uint64
	// Offsets has, for each field of a Struct or Union, the byte in which it begins.
	Offsets []uint64
}

// maxSize keeps sums of sizes, in bits too, from overflowing.
const maxSize = 1 << 48

// Layout measures a type. It fails if the encoding leaves out part of it, as in
// a structure known only by its tag, or if the type is absurdly large.
//
// An encoding gives only the width of a bit-field, so its type is taken to be
// BitFieldUnit, or long where that is too narrow. Nor does it tell of packing.
func (m Model) Layout(t *Type) (l Layout, ok bool) {
	switch t.Kind {
	case Missing:
		return l, false
	case Void, Unknown:
		return Layout{Align: 1}, true
	case Struct, Union:
		return m.record(t)
	case Vector:
		return Layout{Size: t.Len, Align: t.Align}, t.Len <= maxSize && t.Align <= maxSize && bits.OnesCount64(t.Align) == 1
	case Array, Complex:
		count := t.Len
		if t.Kind == Complex {
			count = 2
		}
		l, ok = m.Layout(t.Elem)
		high, size := bits.Mul64(l.Size, count)
		return Layout{Size: size, Align: l.Align}, ok && high == 0 && size <= maxSize
	case Atomic:
		// Whatever fits a pair of registers is padded, so that one instruction moves it.
		if l, ok = m.Layout(t.Elem); l.Size > 0 && l.Size <= 16 {
			l.Size = 1 << bits.Len64(l.Size-1)
			l.Align = l.Size
		}
		return l, ok
	}
	size := m.scalarSize(t)
	return Layout{Size: size, Align: size}, t.Len <= 8*size
}

func (m Model) scalarSize(t *Type) uint64 {
	switch t.Kind {
	case Char, UChar, Bool:
		return 1
	case Short, UShort, Half:
		return 2
	case Int, UInt, Long, ULong, Float:
		return 4
	case Int128, UInt128:
		return 16
	case LongDouble:
		return m.longDouble
	case BitField:
		if unit := cmp.Or(m.BitFieldUnit, 4); t.Len <= 8*unit {
			return unit
		}
	}
	return 8
}

func (m Model) record(t *Type) (Layout, bool) {
	l := Layout{Align: 1}
	var end uint64 // in bits
	for _, field := range t.Fields {
		member, ok := m.Layout(field.Type)
		if !ok || end > 8*maxSize {
			return Layout{}, false
		}
		start, width := roundUp(end, 8*member.Align), 8*member.Size
		if field.Type.Kind == BitField {
			// A bit-field shares its predecessor's unit if it fits there.
			if width = field.Type.Len; width > 0 && end+width <= start {
				start = end
			}
		}
		if t.Kind == Union {
			start = 0
		}
		if field.Type.Kind != BitField || width > 0 {
			l.Align = max(l.Align, member.Align)
		}
		l.Offsets = append(l.Offsets, start/8)
		end = max(end, start+width)
	}
	l.Size = roundUp(end, 8*l.Align) / 8
	return l, t.Fields != nil && l.Size <= maxSize
}

func roundUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }
