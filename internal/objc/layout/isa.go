package layout

import (
	"fmt"
	"math/bits"
)

// Isa is how an instance's first word packs its class, flags and retain count
// (isa_t). A word with bit 0 clear is a plain class pointer. A mask is 0 where
// the layout lacks the field.
type Isa struct {
	ClassMask             uint64
	MagicMask, MagicValue uint64
	HasCxxDestructor      uint64
	WeaklyReferenced      uint64
	HasSideTable          uint64
	// The inline retain count runs from CountShift to the top bit.
	CountShift uint8
}

// The isa bits that all layouts share.
const (
	IsaNonPointer      = 1 << 0
	IsaHasAssociations = 1 << 1
)

// The isa of x86-64, as constants for the fast paths.
const (
	X86ClassMask           = 0x00007ffffffffff8
	X86MagicValue          = 0x001d800000000001
	X86HasCxxDestructor    = 1 << 2
	X86WeaklyReferencedBit = 53
	X86SideTableBit        = 55
	X86CountShift          = 56
)

// The isa layouts.
func isaX86() Isa {
	return Isa{
		ClassMask: X86ClassMask, MagicMask: 0x001f800000000001, MagicValue: X86MagicValue,
		HasCxxDestructor: X86HasCxxDestructor, WeaklyReferenced: 1 << X86WeaklyReferencedBit,
		HasSideTable: 1 << X86SideTableBit, CountShift: X86CountShift,
	}
}

func isaARM64() Isa {
	return Isa{
		ClassMask: 0x0000000ffffffff8, MagicMask: 0x000003f000000001, MagicValue: 0x000001a000000001,
		HasCxxDestructor: 1 << 2, WeaklyReferenced: 1 << 42, HasSideTable: 1 << 44, CountShift: 45,
	}
}

// isaARM64E leaves room for a pointer signature. Simulators use it too.
func isaARM64E() Isa {
	return Isa{
		ClassMask: 0x007ffffffffffff8, MagicMask: 1, MagicValue: 1,
		WeaklyReferenced: 1 << 2, HasSideTable: 1 << 55, CountShift: 56,
	}
}

// CountOne is an inline retain count of one.
func (l *Isa) CountOne() uint64 { return 1 << l.CountShift }

// CountHalf is what stays inline, and what moves, when the count overflows.
func (l *Isa) CountHalf() uint64 { return 1 << (63 - l.CountShift) }

// Fresh is the non-pointer isa of a new instance.
func (l *Isa) Fresh(cls Class, hasCxxDestructor bool) uint64 {
	word := l.MagicValue | uint64(cls) | l.CountOne()
	if hasCxxDestructor {
		word |= l.HasCxxDestructor
	}
	return word
}

// Describe spells out the fields of an isa word.
func (l *Isa) Describe(word uint64) string {
	if word&IsaNonPointer == 0 {
		return "a plain class pointer"
	}
	text := fmt.Sprintf("non-pointer, class %#x, retain count %d", word&l.ClassMask, word>>l.CountShift)
	if magic := l.MagicMask &^ IsaNonPointer; magic != 0 {
		text += fmt.Sprintf(", magic %#x", word&magic>>bits.TrailingZeros64(magic))
	}
	for _, flag := range [...]struct {
		mask uint64
		name string
	}{
		{IsaHasAssociations, "associated objects"}, {l.HasCxxDestructor, "C++ destructor"},
		{l.WeaklyReferenced, "weakly referenced"}, {l.HasSideTable, "side table"},
	} {
		if word&flag.mask != 0 {
			text += ", " + flag.name
		}
	}
	return text
}
