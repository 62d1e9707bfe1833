package link

import (
	"cmp"
	"errors"
	"slices"

	"github.com/premain-go/premain/internal/macho"
)

const (
	// maxImageSize keeps every address within reach of a 32-bit displacement.
	maxImageSize = 1 << 30
	// A symbol has one byte for its section, and a fixup four bits for its segment.
	maxSections = 255
	maxSegments = 15
	// Only alignment makes the content outgrow the input.
	maxGrowthFactor, maxGrowth = 4, 64 << 20
)

type sectionName struct{ segment, name string }

// A section is the inputs of one name, in member order.
type section struct {
	sectionName
	flags      uint32
	align      uint32
	inputs     []*input
	start, end input // empty markers
	offset     uint64
	number     uint8
	parent     *segment
}

func (s *section) kind() macho.SectionType { return macho.SectionType(s.flags) }
func (s *section) size() uint64            { return s.end.addr - s.start.addr }

func (s *section) isCode() bool {
	return s.flags&(macho.AttrPureInstructions|macho.AttrSomeInstructions) != 0
}

func (s *section) isThreadLocalTemplate() bool {
	return s.kind() == macho.SectionThreadLocalRegular || s.kind() == macho.SectionThreadLocalZeroFill
}

// rank orders a segment: code stays within a branch of its stubs, the
// thread-local template is contiguous, and what has no bytes in the file is last.
func (s *section) rank() int {
	switch {
	case s.kind() == macho.SectionThreadLocalRegular:
		return 2
	case s.kind() == macho.SectionThreadLocalZeroFill:
		return 3
	case s.kind().IsZeroFill():
		return 4
	case s.isCode():
		return 0
	}
	return 1
}

type segment struct {
	name             string
	index            int
	prot             macho.Prot
	addr, size       uint64
	offset, fileSize uint64
	sections         []*section
}

func (l *linker) section(name sectionName, flags uint32) *section {
	switch macho.SectionType(flags) {
	case macho.SectionNonLazyPointers, macho.SectionLazyPointers, macho.SectionStubs, macho.SectionThreadLocalVariablePointers:
		flags &^= 0xff // these types promise an indirect symbol table
	}
	s := l.byName[name]
	switch {
	case s == nil:
		s = &section{sectionName: name, flags: flags}
		l.byName[name], l.sections = s, append(l.sections, s)
	case s.kind().IsZeroFill() && !macho.SectionType(flags).IsZeroFill():
		s.flags = flags
	default:
		s.flags |= flags & (macho.AttrPureInstructions | macho.AttrSomeInstructions)
	}
	return s
}

func (l *linker) place(in *input, name sectionName, flags uint32) {
	in.out = l.section(name, flags)
	in.out.inputs = append(in.out.inputs, in)
	in.out.align = max(in.out.align, in.align)
}

// make places a synthetic input.
func (l *linker) make(name sectionName, flags uint32, size uint64, align uint32) *input {
	in := &input{size: size, align: align}
	in.origin = symbol{in: in, state: strong}
	l.place(in, name, flags)
	return in
}

// bytes is where an input lies in the output, or nil if it is zero-filled.
func (l *linker) bytes(in *input) []byte {
	if in.out.kind().IsZeroFill() {
		return nil
	}
	return l.Data[in.out.offset+in.addr-in.out.start.addr:][:in.size:in.size]
}

func alignUp(n, to uint64) uint64 { return (n + to - 1) &^ (to - 1) }

func (l *linker) groupSections() error {
	if len(l.sections) > maxSections {
		return errors.New("the members have too many different sections")
	}
	l.segments = []*segment{{name: "__TEXT", prot: macho.ProtRead | macho.ProtExec}}
	slices.SortStableFunc(l.sections, func(a, b *section) int { return cmp.Compare(a.rank(), b.rank()) })
	var templateAlign uint32
	for _, s := range l.sections {
		i := slices.IndexFunc(l.segments, func(seg *segment) bool { return seg.name == s.segment })
		if i < 0 {
			i = len(l.segments)
			l.segments = append(l.segments, &segment{name: s.segment, index: i, prot: macho.ProtRead | macho.ProtWrite})
			if s.isCode() && s.segment != "__DATA" {
				l.segments[i].prot = macho.ProtRead | macho.ProtExec
			}
		}
		s.parent = l.segments[i]
		s.parent.sections = append(s.parent.sections, s)
		if s.isThreadLocalTemplate() {
			templateAlign = max(templateAlign, s.align)
		}
	}
	if len(l.segments) > maxSegments {
		return errors.New("the members have too many different segments")
	}
	// Each thread gets a copy, in which offsets must keep their alignment.
	if i := slices.IndexFunc(l.sections, (*section).isThreadLocalTemplate); i >= 0 {
		l.sections[i].align = templateAlign
	}
	return nil
}

func (l *linker) layOut(inputSize int) error {
	if err := l.groupSections(); err != nil {
		return err
	}
	page := l.arch.PageSize()
	var addr, offset uint64
	var number uint8
	for _, seg := range l.segments {
		seg.addr, seg.offset = addr, offset
		if seg.index == 0 {
			addr += macho.HeaderSize + uint64(len(l.commands(&linkedit{})))
		}
		filled := addr
		for _, s := range seg.sections {
			number++
			s.number = number
			addr = l.layOutSection(s, addr)
			if !s.kind().IsZeroFill() {
				s.offset, filled = seg.offset+s.start.addr-seg.addr, addr
			}
		}
		seg.size, seg.fileSize = alignUp(addr-seg.addr, page), alignUp(filled-seg.addr, page)
		addr, offset = seg.addr+seg.size, offset+seg.fileSize
	}
	if addr > maxImageSize || offset > maxGrowthFactor*uint64(inputSize)+maxGrowth {
		return errors.New("the linked image would be too large")
	}
	l.Data = make([]byte, offset, offset+l.linkeditEstimate())
	for _, s := range l.sections {
		for _, in := range s.inputs {
			if in.source != nil {
				copy(l.bytes(in), in.source.Data)
			}
		}
	}
	return nil
}

func (l *linker) layOutSection(s *section, addr uint64) uint64 {
	addr = alignUp(addr, 1<<s.align)
	s.start.addr = addr
	if s.isThreadLocalTemplate() && l.tlvBase == 0 {
		l.tlvBase = addr
	}
	for _, in := range s.inputs {
		in.addr = alignUp(addr, 1<<in.align)
		addr = in.addr + in.size
		if in.object != nil && in.size > 0 {
			l.extents = append(l.extents, extent{in.addr, addr, in.object.member})
		}
	}
	s.end.addr = addr
	return addr
}
