package macho

import "iter"

const relocationSize = 8

// A RelocationType has a meaning for each CPU.
type RelocationType uint8

// RelocUnsigned, a plain pointer, is the same on both CPUs.
const RelocUnsigned RelocationType = 0

const (
	RelocARM64Subtractor RelocationType = iota + 1
	RelocARM64Branch26
	RelocARM64Page21
	RelocARM64PageOff12
	RelocARM64GOTLoadPage21
	RelocARM64GOTLoadPageOff12
	RelocARM64PointerToGOT
	RelocARM64TLVLoadPage21
	RelocARM64TLVLoadPageOff12
	RelocARM64Addend
	RelocARM64AuthenticatedPointer
)

const (
	RelocX86Signed RelocationType = iota + 1
	RelocX86Branch
	RelocX86GOTLoad
	RelocX86GOT
	RelocX86Subtractor
	RelocX86Signed1
	RelocX86Signed2
	RelocX86Signed4
	RelocX86TLV
)

// A Relocation is a relocation_info record. Its fields are not checked.
type Relocation struct {
	Offset uint32 // from the start of the section
	// Symbol is an index in the symbol table if Extern is set, and otherwise a
	// section number, or the 24-bit signed addend of RelocARM64Addend.
	Symbol uint32
	Type   RelocationType
	Size   uint8 // in bytes
	PCRel  bool
	Extern bool
}

// Relocations yields the relocations of a section of an object file, in file order.
func (f *File) Relocations(s *Section) iter.Seq[Relocation] {
	return f.relocations(s.relocations)
}

func (f *File) relocations(table span) iter.Seq[Relocation] {
	return func(yield func(Relocation) bool) {
		for b := table.in(f.Data); len(b) >= relocationSize; b = b[relocationSize:] {
			info := u32(b, 4)
			if !yield(Relocation{
				Offset: u32(b, 0),
				Symbol: info & (1<<24 - 1),
				PCRel:  info>>24&1 != 0,
				Size:   1 << (info >> 25 & 3),
				Extern: info>>27&1 != 0,
				Type:   RelocationType(info >> 28),
			}) {
				return
			}
		}
	}
}
