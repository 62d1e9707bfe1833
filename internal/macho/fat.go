package macho

import "encoding/binary"

// A Slice is the part of a file that serves one architecture.
type Slice struct {
	Arch    Arch   // zero for an archive or bitcode that names none
	Subtype uint32 // the cpusubtype as written, capability bits included
	Kind    Kind
	Offset  uint64 // of Data in the whole file
	Data    []byte
}

const (
	maxSlices      = 16
	fatHeaderSize  = 8
	fatEntrySize   = 20
	fatEntrySize64 = 32
)

// Slices lists the slices of a universal file in table order. A thin file, an
// archive or bitcode is one slice; anything else gives [ErrNotMachO].
func Slices(data []byte) ([]Slice, error) {
	switch Sniff(data) {
	case KindOther:
		return nil, ErrNotMachO
	case KindFat:
		return fatSlices(data)
	}
	s, _, err := describe(data)
	if err != nil {
		return nil, err
	}
	return []Slice{s}, nil
}

// Pick returns the slice for the first of the architectures that is present.
// Among variants of one, the plain subtype wins.
func Pick(slices []Slice, preferred ...Arch) (best Slice, ok bool) {
	for _, arch := range preferred {
		for _, s := range slices {
			if s.Arch == arch && (!ok || s.Subtype < best.Subtype) {
				best, ok = s, true
			}
		}
		if ok {
			break
		}
	}
	return best, ok
}

// describe reads what thin content says about itself.
func describe(data []byte) (Slice, FileType, error) {
	s := Slice{Kind: Sniff(data), Data: data}
	var cpu uint32
	var typ FileType
	switch s.Kind {
	case KindThin, KindDSYM, Kind32Bit:
		if len(data) < SniffLen {
			return s, 0, errAt(length(data), "truncated: the file ends inside the Mach-O header")
		}
		word := binary.LittleEndian.Uint32
		if data[0] == Magic64>>24 {
			word = binary.BigEndian.Uint32
		}
		cpu, s.Subtype, typ = word(data[4:]), word(data[8:]), FileType(word(data[12:]))
	case KindBitcode:
		if len(data) >= 20 && u32(data, 0) == magicBitcodeWrapper && u32(data, 16) != cpuAny {
			cpu = u32(data, 16)
			if cpu&^cpu64 == cpuI386 {
				s.Subtype = X86_64.Subtype()
			}
		}
	case KindArchive:
		var err error
		s.Arch, s.Subtype, err = archiveArch(data)
		return s, 0, err
	}
	s.Arch = archOf(cpu, s.Subtype)
	return s, typ, nil
}

func fatSlices(data []byte) ([]Slice, error) {
	be := binary.BigEndian
	if len(data) < fatHeaderSize {
		return nil, errAt(length(data), "truncated: the file ends inside the fat header")
	}
	count, entrySize := uint64(be.Uint32(data[4:])), uint64(fatEntrySize)
	if be.Uint32(data) == magicFat64 {
		entrySize = fatEntrySize64
	}
	tableEnd := fatHeaderSize + count*entrySize
	switch {
	case count == 0:
		return nil, errAt(4, "fat file has no slices")
	case count > maxSlices:
		return nil, errNumber(4, "fat file has too many slices", count)
	case tableEnd > length(data):
		return nil, errAt(length(data), "truncated: the file ends inside the fat header")
	}
	// Early arm64 slices were hidden from old tools just past the declared count.
	if entrySize == fatEntrySize && fits(tableEnd, entrySize, length(data)) &&
		archOf(be.Uint32(data[tableEnd:]), be.Uint32(data[tableEnd+4:])) == ARM64 {
		tableEnd += entrySize
	}

	slices := make([]Slice, 0, count)
	for at := uint64(fatHeaderSize); at < tableEnd; at += entrySize {
		s, err := fatSlice(data, span{at, entrySize}, tableEnd)
		if err != nil {
			return nil, err
		}
		for _, other := range slices {
			if other.Arch == s.Arch && (other.Subtype == s.Subtype || !s.Arch.IsARM64()) {
				return nil, errName(at, "fat file repeats an architecture", s.Arch.String())
			}
			if s.Offset < other.Offset+length(other.Data) && other.Offset < s.Offset+length(s.Data) {
				return nil, errName(at, "fat slice overlaps another", s.Arch.String())
			}
		}
		slices = append(slices, s)
	}
	return slices, nil
}

func fatSlice(data []byte, entry span, tableEnd uint64) (Slice, error) {
	be, e := binary.BigEndian, entry.in(data)
	subtype := be.Uint32(e[4:])
	arch := archOf(be.Uint32(e), subtype)
	content := span{uint64(be.Uint32(e[8:])), uint64(be.Uint32(e[12:]))}
	if entry.size == fatEntrySize64 {
		content = span{be.Uint64(e[8:]), be.Uint64(e[16:])}
	}
	reject := func(msg string) (Slice, error) { return Slice{}, errName(entry.off, msg, arch.String()) }
	if !fits(content.off, content.size, length(data)) {
		return reject("truncated: fat slice extends past the end of the file")
	}
	if content.off < tableEnd {
		return reject("fat slice overlaps the fat header")
	}
	s, typ, err := describe(content.in(data))
	switch {
	case err != nil:
		return reject("fat slice is damaged: " + err.Error())
	case s.Kind == KindOther || s.Kind == KindFat:
		return reject("fat slice is not a Mach-O file")
	case typ != 0 && s.Arch != arch:
		return reject("fat slice holds " + s.Arch.String() + " code, not what the table says")
	case typ.Loadable() && content.off%arch.PageSize() != 0:
		// Only what gets mapped needs alignment; lipo packs archives and objects.
		return reject("fat slice is not page aligned")
	}
	s.Arch, s.Subtype, s.Offset = arch, subtype, content.off
	return s, nil
}
