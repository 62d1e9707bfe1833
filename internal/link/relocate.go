package link

import (
	"errors"

	"github.com/premain-go/premain/internal/macho"
)

// A fixup is a pointer that dyld must finish.
type fixup struct {
	addr    uint64
	segment *segment
	target  *symbol // nil for a rebase
	addend  uint64
}

func (l *linker) scanRelocations(in *input) error {
	return l.references(in, func(ref reference) error {
		switch s := ref.target; {
		case ref.viaGOT, in.out == nil && ref.offset%compactEntrySize == compactPersonality:
			l.needGOT(s)
		case s.state == undefined && ref.form != pointer:
			l.needStub(s)
			if !ref.call && !s.direct {
				s.direct, l.Approximated = true, append(l.Approximated, s.name)
			}
		}
		return nil
	})
}

func (l *linker) relocate(in *input) error {
	if in.out == nil {
		return l.readCompactUnwind(in)
	}
	if in.source.Name == ehFrame {
		return l.relocateFrames(in)
	}
	return l.references(in, func(ref reference) error { return l.apply(in, ref) })
}

var errRange = errors.New("its target is out of reach")

func (l *linker) apply(in *input, ref reference) error {
	if ref.form == pointer {
		return l.applyPointer(in, ref)
	}
	target := ref.target.addr()
	if ref.viaGOT {
		target = l.gotAddr(ref.target)
	} else if ref.target.state == undefined {
		target = l.stubAddr(ref.target)
	}
	target += ref.addend
	field, pc := l.bytes(in)[ref.offset:], in.addr+ref.offset
	switch insn := le.Uint32(field); ref.form {
	case difference:
		return putSigned(field, ref.size, target-ref.minus.addr())
	case relative:
		return putSigned(field, ref.size, target-pc)
	case branch26:
		delta := int64(target - pc)
		if delta != delta<<36>>36 {
			return errRange
		}
		le.PutUint32(field, insn&^(1<<26-1)|uint32(delta>>2)&(1<<26-1))
	case page21:
		le.PutUint32(field, withPage(insn, pc, target))
	case pageOff12:
		scale := accessScale(insn)
		if target&(1<<scale-1) != 0 {
			return errors.New("its target is not aligned for the access")
		}
		le.PutUint32(field, insn&^(0xfff<<10)|uint32(target&0xfff)>>scale<<10)
	}
	return nil
}

func (l *linker) applyPointer(in *input, ref reference) error {
	switch out := ref.target.section(); {
	case ref.target.in == nil && ref.target.state != undefined && !ref.viaGOT:
		return putSigned(l.bytes(in)[ref.offset:], ref.size, ref.target.addr()+ref.addend)
	case ref.size != 8:
		return errors.New("a 32-bit pointer cannot slide")
	case in.out.parent.prot&macho.ProtWrite == 0:
		return errors.New("a pointer in a read-only segment cannot slide")
	case ref.viaGOT:
		l.pointer(in, ref.offset, &l.got.origin, l.gotAddr(ref.target)-l.got.addr)
	case in.out.kind() == macho.SectionThreadLocalVariables && out != nil && out.isThreadLocalTemplate():
		// A descriptor holds an offset in the thread's block.
		le.PutUint64(l.bytes(in)[ref.offset:], ref.target.addr()+ref.addend-l.tlvBase)
	default:
		l.pointer(in, ref.offset, ref.target, ref.addend)
	}
	return nil
}

// pointer makes a slot point at a symbol.
func (l *linker) pointer(in *input, offset uint64, s *symbol, addend uint64) {
	fix, value := fixup{addr: in.addr + offset, segment: in.out.parent}, s.addr()+addend
	if s.state == undefined {
		fix.target, fix.addend, value = s, addend, 0
	}
	le.PutUint64(l.bytes(in)[offset:], value)
	if s.in != nil || s.state == undefined {
		l.fixups = append(l.fixups, fix)
	}
}

func putSigned(field []byte, size uint8, value uint64) error {
	switch {
	case size == 8:
		le.PutUint64(field, value)
	case value != uint64(int32(value)) && value != uint64(uint32(value)):
		return errRange
	default:
		le.PutUint32(field, uint32(value))
	}
	return nil
}

// withPage sets the distance in pages of an adrp instruction.
func withPage(insn uint32, pc, target uint64) uint32 {
	pages := uint32(target>>12 - pc>>12)
	return insn&0x9f00001f | pages&3<<29 | pages>>2&(1<<19-1)<<5
}

// accessScale is log2 of the unit of an instruction's 12-bit immediate.
func accessScale(insn uint32) uint32 {
	const loadStoreMask, loadStore, vector128 = 0x3b000000, 0x39000000, 0x04800000
	switch {
	case insn&loadStoreMask != loadStore:
		return 0
	case insn>>30 == 0 && insn&vector128 == vector128:
		return 4
	}
	return insn >> 30
}
