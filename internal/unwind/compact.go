package unwind

import (
	"slices"
	"sort"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// __unwind_info is a sorted table in two levels, so that a lookup touches few
// pages. The first level points at second-level pages, whose entries give the
// encoding from a function's start up to the next entry.

// Offsets in the section's header. Each array has an offset and then a count.
const (
	compactVersion  = 1
	commonArray     = 4
	personalityList = 12
	firstLevelArray = 20
)

const (
	firstLevelSize = 12
	lsdaEntrySize  = 8
	regularPage    = 2
	compressedPage = 3
)

// compactEncoding packs a prologue into 32 bits. 0 means no information.
type compactEncoding uint32

const hasLSDA compactEncoding = 1 << 30

// The modes of each CPU.
const (
	arm64Frameless = 2
	arm64DWARF     = 3
	arm64Frame     = 4

	x86Frame          = 1
	x86Frameless      = 2
	x86LargeFrameless = 3
	x86DWARF          = 4
)

func (e compactEncoding) field(low, width int) int64 { return int64(e >> low & (1<<width - 1)) }
func (e compactEncoding) mode() int64                { return e.field(24, 4) }

// dwarfOffset is the place in __eh_frame to which the encoding defers, if it does.
func (e compactEncoding) dwarfOffset(arch cpu.Arch) (mem.Addr, bool) {
	if arch == cpu.ARM64 && e.mode() == arm64DWARF || arch == cpu.X86_64 && e.mode() == x86DWARF {
		return mem.Addr(e.field(0, 24)), true
	}
	return 0, false
}

type compactEntry struct {
	encoding                    compactEncoding
	function, personality, lsda mem.Addr
}

// compactSection reads __unwind_info by offset.
type compactSection struct {
	mem *mem.Space
	mem.Range
}

func (s compactSection) u32(offset int) int {
	r := reader{s.mem, s.Start + mem.Addr(offset), s.End}
	return int(r.u32())
}

// array reads a pair of 32-bit fields: an array's offset and count.
func (s compactSection) array(field int) (offset, count int) { return s.u32(field), s.u32(field + 4) }

// pageArray is array for the 16-bit fields of a page.
func (s compactSection) pageArray(page, field int) (offset, count int) {
	both := s.u32(page + field)
	return page + both&0xffff, both >> 16
}

// lastAtOrBefore is the index of the last of count sorted starts that is at most
// target, or -1.
func lastAtOrBefore(count, target int, start func(i int) int) int {
	return sort.Search(count, func(i int) bool { return start(i) > target }) - 1
}

// findCompact gives the entry that covers pc. Its encoding is 0 if there is none.
func findCompact(m *mem.Space, tables Tables, pc mem.Addr) compactEntry {
	s := compactSection{m, tables.Compact}
	if s.Size() == 0 {
		return compactEntry{}
	}
	if s.u32(0) != compactVersion {
		malformed(s.Start, "unknown version of __unwind_info")
	}
	target := int(pc - tables.Header)
	index, count := s.array(firstLevelArray)
	i := lastAtOrBefore(count, target, func(i int) int { return s.u32(index + i*firstLevelSize) })
	// The last entry only marks the end.
	if i < 0 || i == count-1 {
		return compactEntry{}
	}
	first := index + i*firstLevelSize
	function, encoding := s.searchPage(s.u32(first+4), s.u32(first), target)
	entry := compactEntry{encoding: encoding, function: tables.Header + mem.Addr(function)}
	if number := int(encoding.field(28, 2)); number != 0 {
		slots, count := s.array(personalityList)
		if number > count {
			malformed(s.Start, "an encoding names a personality that is not listed")
		}
		entry.personality = m.Ptr(tables.Header + mem.Addr(s.u32(slots+(number-1)*4)))
	}
	if encoding&hasLSDA != 0 {
		start, end := s.u32(first+8), s.u32(first+firstLevelSize+8)
		i := lastAtOrBefore((end-start)/lsdaEntrySize, function, func(i int) int { return s.u32(start + i*lsdaEntrySize) })
		if i >= 0 && s.u32(start+i*lsdaEntrySize) == function {
			entry.lsda = tables.Header + mem.Addr(s.u32(start+i*lsdaEntrySize+4))
		}
	}
	return entry
}

func (s compactSection) searchPage(page, firstFunction, target int) (function int, encoding compactEncoding) {
	entries, count := s.pageArray(page, 4)
	switch s.u32(page) {
	case regularPage:
		start := func(i int) int { return s.u32(entries + i*8) }
		if i := lastAtOrBefore(count, target, start); i >= 0 {
			return start(i), compactEncoding(s.u32(entries + i*8 + 4))
		}
	case compressedPage:
		start := func(i int) int { return firstFunction + s.u32(entries+i*4)&0xffffff }
		if i := lastAtOrBefore(count, target, start); i >= 0 {
			return start(i), s.sharedEncoding(page, s.u32(entries+i*4)>>24)
		}
	default:
		malformed(s.Start+mem.Addr(page), "unknown kind of page")
	}
	return 0, 0
}

// sharedEncoding indexes the section's common encodings followed by the page's own.
func (s compactSection) sharedEncoding(page, index int) compactEncoding {
	list, count := s.array(commonArray)
	if index >= count {
		index -= count
		if list, count = s.pageArray(page, 8); index >= count {
			malformed(s.Start+mem.Addr(page), "an entry names an encoding that is not listed")
		}
	}
	return compactEncoding(s.u32(list + index*4))
}

func (c compactEntry) layout(m *mem.Space, arch cpu.Arch) layout {
	e := c.encoding
	switch arm64 := arch == cpu.ARM64; {
	case arm64 && e.mode() == arm64Frame:
		return e.withPairs(frameRecord(cpu.FP, cpu.LR), -frameRecordSize)
	case arm64 && e.mode() == arm64Frameless:
		return e.withPairs(layout{base: cpu.SP, offset: e.field(12, 12) * 16}, 0)
	case !arm64 && e.mode() == x86Frame:
		return e.x86Frame()
	case !arm64 && e.mode() == x86Frameless:
		return c.x86Frameless(e.field(16, 8) * 8)
	case !arm64 && e.mode() == x86LargeFrameless:
		// The size does not fit, so it is read from the prologue's own sub instruction.
		return c.x86Frameless(int64(m.U32(c.function+mem.Addr(e.field(16, 8)))) + e.field(13, 3)*8)
	case e.mode() == 0:
		panic(&mem.Fault{Cause: ErrNoInfo})
	}
	malformed(c.function, "unknown mode of compact encoding")
	return layout{}
}

// withPairs adds arm64's saved pairs of registers, which lie downwards from top.
func (e compactEncoding) withPairs(l layout, top int64) layout {
	add := func(firstBit, pairs int, first register) {
		for i := range pairs {
			if e.field(firstBit+i, 1) != 0 {
				top -= 16
				l.savedAt(first+register(2*i), top+8)
				l.savedAt(first+register(2*i+1), top)
			}
		}
	}
	add(0, 5, 19)
	add(8, 4, d8)
	return l
}

// x86CalleeSaved lists the registers that compact encodings number from 1.
func x86CalleeSaved() []register {
	return []register{cpu.RBX, cpu.R12, cpu.R13, cpu.R14, cpu.R15, cpu.RBP}
}

func (e compactEncoding) x86Frame() layout {
	l, registers := frameRecord(cpu.RBP, rip), x86CalleeSaved()
	lowest := -frameRecordSize - 8*e.field(16, 8)
	for i := range 5 {
		if number := int(e.field(3*i, 3)); number >= 1 && number <= len(registers) {
			l.savedAt(registers[number-1], lowest+8*int64(i))
		}
	}
	return l
}

// x86Frameless decodes the order of the pushes. It is a number in a mixed radix,
// each of whose digits picks among the registers that are not yet taken.
func (c compactEntry) x86Frameless(size int64) layout {
	l, unused := layout{base: cpu.RSP, offset: size}, x86CalleeSaved()
	l.savedAt(rip, -8)
	count, permutation := int(c.encoding.field(10, 3)), int(c.encoding.field(0, 10))
	orders := 1
	for i := range count {
		orders *= len(unused) - i
	}
	if permutation >= orders {
		malformed(c.function, "impossible order of saved registers")
	}
	for i := range count {
		orders /= len(unused)
		digit := permutation / orders
		permutation %= orders
		l.savedAt(unused[digit], int64(-8-8*(count-i)))
		unused = slices.Delete(unused, digit, digit+1)
	}
	return l
}
