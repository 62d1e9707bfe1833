package macho

// Prot is a set of memory permissions.
type Prot uint32

const (
	ProtRead Prot = 1 << iota
	ProtWrite
	ProtExec
)

// SegmentReadOnly (SG_READ_ONLY) marks a segment that is write-protected once fixed up.
const SegmentReadOnly = 0x10

// A Segment is a range of the file and where it is mapped.
type Segment struct {
	Name             string
	Addr, Size       uint64
	Offset, FileSize uint64
	MaxProt, Prot    Prot
	Flags            uint32
	Sections         []Section // a part of [File.Sections]
	Data             []byte    // FileSize bytes; the rest of the segment is zeroes

	command uint64 // file offset, for errors
}

// Contains reports whether addr lies in the segment.
func (s *Segment) Contains(addr uint64) bool { return addr-s.Addr < s.Size }

// A SectionType is the low byte of a section's flags.
type SectionType uint8

const (
	SectionRegular                     SectionType = 0x00
	SectionZeroFill                    SectionType = 0x01
	SectionCStrings                    SectionType = 0x02
	SectionLiteralPointers             SectionType = 0x05
	SectionNonLazyPointers             SectionType = 0x06
	SectionLazyPointers                SectionType = 0x07
	SectionStubs                       SectionType = 0x08
	SectionInitPointers                SectionType = 0x09
	SectionTermPointers                SectionType = 0x0a
	SectionCoalesced                   SectionType = 0x0b
	SectionLargeZeroFill               SectionType = 0x0c
	SectionInterposing                 SectionType = 0x0d
	SectionDTraceDOF                   SectionType = 0x0f
	SectionThreadLocalRegular          SectionType = 0x11
	SectionThreadLocalZeroFill         SectionType = 0x12
	SectionThreadLocalVariables        SectionType = 0x13
	SectionThreadLocalVariablePointers SectionType = 0x14
	SectionThreadLocalInitPointers     SectionType = 0x15
	SectionInitOffsets                 SectionType = 0x16
)

// IsZeroFill reports whether sections of this type have no bytes in the file.
func (t SectionType) IsZeroFill() bool {
	return t == SectionZeroFill || t == SectionLargeZeroFill || t == SectionThreadLocalZeroFill
}

// Attributes in a section's flags.
const (
	AttrPureInstructions = 0x80000000
	AttrNoDeadStrip      = 0x10000000
	AttrDebug            = 0x02000000
	AttrSomeInstructions = 0x00000400
)

// A Section is a named range of a segment.
type Section struct {
	Segment, Name string
	Addr, Size    uint64
	Offset        uint64
	Align         uint32 // as a power of two
	Flags         uint32
	Reserved1     uint32 // pointers and stubs: first entry in the indirect symbol table
	Reserved2     uint32 // stubs: the size of one
	Data          []byte // nil if the section is zero-filled, or left out of a dSYM

	relocations span
}

// Type is the section's type.
func (s *Section) Type() SectionType { return SectionType(s.Flags) }

// IsCode reports whether the section holds instructions.
func (s *Section) IsCode() bool { return s.Flags&(AttrPureInstructions|AttrSomeInstructions) != 0 }

// Contains reports whether addr lies in the section.
func (s *Section) Contains(addr uint64) bool { return addr-s.Addr < s.Size }

// Segment returns the first segment of that name, or nil.
func (f *File) Segment(name string) *Segment {
	for i := range f.Segments {
		if f.Segments[i].Name == name {
			return &f.Segments[i]
		}
	}
	return nil
}

// SegmentAt returns the segment that holds addr, or nil.
func (f *File) SegmentAt(addr uint64) *Segment {
	for i := range f.Segments {
		if f.Segments[i].Contains(addr) {
			return &f.Segments[i]
		}
	}
	return nil
}

// Section returns the first section of that name, or nil. An empty segment
// name matches any segment.
func (f *File) Section(segment, name string) *Section {
	for i := range f.Sections {
		if s := &f.Sections[i]; s.Name == name && (segment == "" || s.Segment == segment) {
			return s
		}
	}
	return nil
}

// SectionAt returns the section that holds addr, or nil.
func (f *File) SectionAt(addr uint64) *Section {
	for i := range f.Sections {
		if f.Sections[i].Contains(addr) {
			return &f.Sections[i]
		}
	}
	return nil
}

// Sizes of segment_command_64 and section_64.
const (
	SegmentCommandSize = 72
	SectionHeaderSize  = 80
)

func (p *parser) readSegment(c Command) error {
	b := c.Data
	seg := Segment{
		Name: p.name(c.Offset + 8),
		Addr: u64(b, 24), Size: u64(b, 32),
		Offset: u64(b, 40), FileSize: u64(b, 48),
		MaxProt: Prot(u32(b, 56)), Prot: Prot(u32(b, 60)),
		Flags:   u32(b, 68),
		command: c.Offset,
	}
	count := wide(b, 64)
	switch {
	case SegmentCommandSize+count*SectionHeaderSize > length(b):
		return errNumber(c.Offset, "segment has more sections than its command holds", count)
	case seg.Addr+seg.Size < seg.Addr:
		return errName(c.Offset, "segment wraps around the address space", seg.Name)
	case seg.FileSize == 0:
	case !fits(seg.Offset, seg.FileSize, length(p.Data)):
		return errName(c.Offset, "truncated: segment extends past the end of the file", seg.Name)
	default:
		seg.Data = span{seg.Offset, seg.FileSize}.in(p.Data)
	}
	first := len(p.Sections)
	for i := range count {
		if err := p.readSection(&seg, c.Offset+SegmentCommandSize+i*SectionHeaderSize); err != nil {
			return err
		}
	}
	seg.Sections = p.Sections[first:len(p.Sections):len(p.Sections)]
	p.Segments = append(p.Segments, seg)
	return nil
}

func (p *parser) readSection(seg *Segment, at uint64) error {
	b := p.Data[at:]
	s := Section{
		Name: p.name(at), Segment: p.name(at + 16),
		Addr: u64(b, 32), Size: u64(b, 40), Offset: wide(b, 48), Align: u32(b, 52),
		Flags: u32(b, 64), Reserved1: u32(b, 68), Reserved2: u32(b, 72),
	}
	if p.Type == TypeObject && u32(b, 60) > 0 {
		s.relocations = span{wide(b, 56), wide(b, 60) * relocationSize}
		if !fits(s.relocations.off, s.relocations.size, length(p.Data)) {
			return errName(at, "truncated: relocations extend past the end of the file", s.Name)
		}
	}
	// A segment of size 0 is not mapped; some linkers keep debug sections in one.
	if p.Type.Loadable() && seg.Size > 0 && !fits(s.Addr-seg.Addr, s.Size, seg.Size) {
		return errName(at, "section lies outside its segment", s.Name)
	}
	switch {
	case s.Type().IsZeroFill() || s.Size == 0 || s.Offset == 0 && p.Type != TypeObject:
	case fits(s.Offset, s.Size, length(p.Data)):
		s.Data = span{s.Offset, s.Size}.in(p.Data)
	case p.Type != TypeDSYM:
		return errName(at, "truncated: section extends past the end of the file", s.Name)
	}
	p.Sections = append(p.Sections, s)
	return nil
}
