package link

import (
	"cmp"
	"slices"

	"github.com/premain-go/premain/internal/macho"
)

// __unwind_info maps each function to a 32-bit encoding of its frame, through
// an index of pages. Objects carry the same facts as a flat list, in
// __LD,__compact_unwind. Only regular pages are written here: the compressed
// kind saves space, which an image in memory can spare.

// The layout of an entry of __compact_unwind.
const (
	compactLength      = 8
	compactEncoding    = 12
	compactPersonality = 16
	compactLSDA        = 24
	compactEntrySize   = 32
)

const (
	unwindHasLSDA          = 0x40000000
	unwindPersonalityShift = 28
	unwindModeMask         = 0x0f000000
	unwindARM64DWARF       = 0x03000000
	unwindX86DWARF         = 0x04000000
	unwindMaxFDEOffset     = 0x00ffffff
	maxPersonalities       = 3

	unwindHeaderSize = 28
	regularPageKind  = 2
	entriesPerPage   = 511
)

type unwindEntry struct {
	start, length uint64
	encoding      uint32 // in unwindTables.frames, the offset of the FDE
	personality   *symbol
	lsda          uint64
}

type unwindTables struct {
	capacity        uint64 // an upper bound on the functions described
	info            *input
	compact, frames []unwindEntry
}

func (l *linker) reserveUnwindInfo() {
	if l.unwind.capacity == 0 {
		return
	}
	// A function has an entry, perhaps one for the gap after it, and perhaps an LSDA.
	pages := 2*l.unwind.capacity/entriesPerPage + 1
	size := unwindHeaderSize + 4*maxPersonalities + 12*(pages+1) + 8*pages + 3*8*l.unwind.capacity
	l.unwind.info = l.make(sectionName{"__TEXT", "__unwind_info"}, 0, size, 2)
}

func (l *linker) readCompactUnwind(in *input) error {
	data := in.source.Data
	entries := make([]unwindEntry, len(data)/compactEntrySize)
	for i := range entries {
		b := data[i*compactEntrySize:]
		entries[i] = unwindEntry{length: uint64(le.Uint32(b[compactLength:])), encoding: le.Uint32(b[compactEncoding:])}
	}
	err := l.references(in, func(ref reference) error {
		i := ref.offset / compactEntrySize
		if i >= uint64(len(entries)) {
			return errUnsupported
		}
		switch e := &entries[i]; ref.offset % compactEntrySize {
		case 0:
			e.start = ref.target.addr() + ref.addend
		case compactPersonality:
			e.personality = ref.target
		case compactLSDA:
			e.lsda = ref.target.addr() + ref.addend
		}
		return nil
	})
	l.unwind.compact = append(l.unwind.compact, entries...)
	return err
}

// unwindEntries returns the final encodings in address order, gaps included.
func (l *linker) unwindEntries() (entries []unwindEntry, personalities []*symbol) {
	dwarf := uint32(unwindX86DWARF)
	if l.arch.IsARM64() {
		dwarf = unwindARM64DWARF
	}
	var all []unwindEntry
	for _, e := range l.unwind.compact {
		if e.encoding&unwindModeMask == dwarf || e.encoding == 0 || e.length == 0 {
			continue
		}
		e.encoding &^= unwindHasLSDA | 3<<unwindPersonalityShift
		if e.personality != nil {
			if !slices.Contains(personalities, e.personality) {
				if len(personalities) == maxPersonalities {
					continue // only its FDE, if it has one, can describe it
				}
				personalities = append(personalities, e.personality)
			}
			e.encoding |= uint32(slices.Index(personalities, e.personality)+1) << unwindPersonalityShift
		}
		if e.lsda != 0 {
			e.encoding |= unwindHasLSDA
		}
		all = append(all, e)
	}
	for _, e := range l.unwind.frames {
		if e.encoding > unwindMaxFDEOffset {
			e.encoding = 0 // the offset is a hint: the unwinder searches
		}
		e.encoding |= dwarf
		all = append(all, e)
	}
	// Compact entries come first, and so win over an FDE for the same function.
	slices.SortStableFunc(all, func(a, b unwindEntry) int { return cmp.Compare(a.start, b.start) })
	all = slices.CompactFunc(all, func(a, b unwindEntry) bool { return a.start == b.start })
	for i, e := range all {
		entries = append(entries, e)
		if end := e.start + e.length; i+1 == len(all) || end < all[i+1].start {
			entries = append(entries, unwindEntry{start: end})
		}
	}
	return entries, personalities
}

func (l *linker) writeUnwindInfo() {
	if l.unwind.info == nil {
		return
	}
	entries, personalities := l.unwindEntries()
	var end, lsdaCount uint32
	if n := len(entries); n > 0 {
		entries, end = entries[:n-1], uint32(entries[n-1].start)
	}
	for _, e := range entries {
		if e.lsda != 0 {
			lsdaCount++
		}
	}
	indexCount := uint32((len(entries)+entriesPerPage-1)/entriesPerPage + 1)
	indexAt := uint32(unwindHeaderSize + 4*len(personalities))
	lsdasAt := indexAt + 12*indexCount
	pagesAt := lsdasAt + 8*lsdaCount

	b := macho.AppendWords(nil, 1, unwindHeaderSize, 0, unwindHeaderSize, uint32(len(personalities)), indexAt, indexCount)
	for _, p := range personalities {
		b = macho.AppendWords(b, uint32(l.gotAddr(p)))
	}
	var lsdas, pages []byte
	for page := range slices.Chunk(entries, entriesPerPage) {
		b = macho.AppendWords(b, uint32(page[0].start), pagesAt+uint32(len(pages)), lsdasAt+uint32(len(lsdas)))
		pages = macho.AppendWords(pages, regularPageKind, 8|uint32(len(page))<<16)
		for _, e := range page {
			pages = macho.AppendWords(pages, uint32(e.start), e.encoding)
			if e.lsda != 0 {
				lsdas = macho.AppendWords(lsdas, uint32(e.start), uint32(e.lsda))
			}
		}
	}
	b = macho.AppendWords(b, end, 0, pagesAt)
	copy(l.bytes(l.unwind.info), slices.Concat(b, lsdas, pages))
}
