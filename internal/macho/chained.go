package macho

import "sync"

// Chained fixups keep almost nothing in __LINKEDIT: a table of imports, and for
// each page the position of its first fixup. Each slot then describes itself.
// In place of a pointer it holds either a target within the image (a rebase) or
// an index in the import table (a bind), and the distance to the page's next
// fixup. So the bytes in the file are not addresses, and the loader must read a
// slot's link before it overwrites the slot.

// A PointerFormat is the layout of the slots in a chain.
type PointerFormat uint16

// The formats of 64-bit user images.
const (
	PointerARM64E           PointerFormat = 1
	Pointer64               PointerFormat = 2
	Pointer64Offset         PointerFormat = 6
	PointerARM64EUserland   PointerFormat = 9
	PointerARM64EUserland24 PointerFormat = 12
)

const (
	chainedHeaderSize = 28
	segmentStartsSize = 22
	pageWithoutFixups = 0xffff
)

func (x *Fixups) readChainedImports() error {
	table := x.file.linkedit.chained
	b, at := table.in(x.file.Data), table.off
	if len(b) < chainedHeaderSize {
		return errNumber(at, "chained fixup table is too small", table.size)
	}
	imports, symbols, count, format := wide(b, 8), wide(b, 12), wide(b, 16), wide(b, 20)
	switch {
	case u32(b, 0) != 0:
		return errNumber(at, "unknown version of chained fixups", wide(b, 0))
	case format < 1 || format > 3:
		return errNumber(at+20, "unknown chained import format", format)
	case u32(b, 24) != 0:
		return errNumber(at+24, "unknown chained symbol format", wide(b, 24))
	case count == 0:
		return nil
	}
	size := uint64(2) << format
	if !fits(imports, count*size, table.size) || symbols > table.size {
		return errNumber(at+8, "chained imports extend past the end of their table", count)
	}
	names := newStringPool(b[symbols:])
	x.Imports = make([]Import, count)
	if format > 1 {
		x.addends = make([]int64, count)
	}
	for i := range count {
		entry := imports + i*size
		imp, word := &x.Imports[i], wide(b, entry)
		ordinalBits, name := 8, word>>9
		switch format {
		case 2:
			x.addends[i] = int64(int32(u32(b, entry+4)))
		case 3:
			ordinalBits, name = 16, wide(b, entry+4)
			x.addends[i] = int64(u64(b, entry+8))
		}
		limit := 1 << ordinalBits
		if imp.Ordinal = int(word) & (limit - 1); imp.Ordinal > limit-16 {
			imp.Ordinal -= limit
		}
		imp.Weak = word>>ordinalBits&1 != 0
		var ok bool
		if imp.Name, ok = names.at(name); !ok {
			return errNumber(at+entry, "chained import's name lies outside the symbol pool", name)
		}
		if err := x.file.checkOrdinal(at+entry, *imp); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) walkChains() error {
	table := w.file.linkedit.chained
	b := table.in(w.file.Data)
	starts := wide(b, 4)
	if !fits(starts, 4, table.size) || !fits(starts+4, wide(b, starts)*4, table.size) {
		return errNumber(table.off+4, "chain starts extend past the end of their table", starts)
	}
	for i := range wide(b, starts) {
		info := wide(b, starts+4+4*i)
		if info == 0 {
			continue
		}
		info += starts
		if i >= uint64(len(w.segments)) {
			return errNumber(table.off+starts, "chain starts name a segment that does not exist", i)
		}
		if !fits(info, segmentStartsSize, table.size) ||
			!fits(info+segmentStartsSize, 2*uint64(u16(b, info+20)), table.size) {
			return errNumber(table.off+starts, "a segment's chain starts extend past the end of their table", i)
		}
		if err := w.walkSegmentChains(int(i), b[info:], table.off+info); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) walkSegmentChains(segment int, info []byte, at uint64) error {
	pageSize, format := uint64(u16(info, 4)), PointerFormat(u16(info, 6))
	if pageSize != 0x1000 && pageSize != 0x4000 {
		return errNumber(at+4, "chained fixups have a bad page size", pageSize)
	}
	switch format {
	case Pointer64, Pointer64Offset, PointerARM64E, PointerARM64EUserland, PointerARM64EUserland24:
	default:
		return errNumber(at+6, "unsupported chained pointer format", uint64(format))
	}
	walkPages := func(w *walker, from, to uint64) {
		for page := from; page < to; page++ {
			if first := uint64(u16(info, segmentStartsSize+2*page)); first != pageWithoutFixups {
				w.passOver(w.walkChain(segment, format, page*pageSize+first, (page+1)*pageSize))
			}
		}
	}
	pages := uint64(u16(info, 20))
	if w.visit != nil || pages*pageSize < sharedChainBytes {
		walkPages(w, 0, pages)
		return nil
	}
	// No chain leaves its page, so another core can take the upper half. The halves
	// meet at a multiple of 16 KiB, so that no dirty page is counted twice.
	upper, middle := *w, pages/2&^3
	upper.counts = FixupCounts{}
	var done sync.WaitGroup
	done.Go(func() { walkPages(&upper, middle, pages) })
	walkPages(w, 0, middle)
	done.Wait()
	w.counts.Rebases += upper.counts.Rebases
	w.counts.Binds += upper.counts.Binds
	w.counts.DirtyPages += upper.counts.DirtyPages
	w.budget -= min(w.budget, uint64(upper.counts.Rebases+upper.counts.Binds))
	w.passOver(upper.damage)
	return nil
}

// sharedChainBytes is the size from which a segment is worth two cores.
const sharedChainBytes = 1 << 20

// walkChain follows one chain, whose slots must start before pageEnd. Links
// only lead forwards, so it ends.
func (w *walker) walkChain(segment int, format PointerFormat, off, pageEnd uint64) error {
	seg := &w.segments[segment]
	var origin uint64 // what a plain rebase's target counts from
	if format == Pointer64 || format == PointerARM64E {
		origin = w.file.Base
	}
	indexMask := uint64(1<<24 - 1)
	if format == PointerARM64E || format == PointerARM64EUserland {
		indexMask = 1<<16 - 1
	}
	arm64e := format != Pointer64 && format != Pointer64Offset
	for off < pageEnd && fits(off, 8, length(seg.data)) {
		raw := u64(seg.data, off)
		var next, value uint64
		var bind bool
		if arm64e {
			next, bind = raw>>51&0x7ff*8, raw>>62&1 != 0
			switch signed := raw>>63 != 0; {
			case signed && bind:
			case signed:
				value = raw & (1<<32 - 1)
			case bind:
				value = uint64(int64(raw<<13) >> 45)
			default:
				value = raw&(1<<43-1) - origin + raw>>43<<56
			}
		} else if next, bind = raw>>51&0xfff*4, raw>>63 != 0; bind {
			value = raw >> 24 & 0xff
		} else {
			value = raw&(1<<36-1) - origin + raw>>36<<56
		}

		imp := Rebase
		if bind {
			if imp = int(raw & indexMask); imp >= w.chainImports() {
				// The slot then points outside all memory, and the rest of the chain is still good.
				w.passOver(errNumber(w.file.Segments[segment].Offset+off, "chained bind's import is out of range", uint64(imp)))
				imp, value = Rebase, beyondMemory
			} else if w.threaded != nil {
				imp, value = w.threaded[imp].Import, value+w.threaded[imp].Value
			} else if w.addends != nil {
				value += uint64(w.addends[imp])
			}
		}
		if w.budget--; int64(w.budget) < 0 {
			return errAt(w.file.Segments[segment].Offset+off, msgTooManyFixups)
		}
		w.fix(seg, off, imp, value)
		if next == 0 {
			return nil
		}
		off += next
	}
	s := &w.file.Segments[segment]
	return errName(s.Offset+off, "fixup chain leaves its page or the writable segments", s.Name)
}

// beyondMemory is an offset that leads from an image to no address of any process.
const beyondMemory = 1 << 55

// passOver keeps the first damage that the walk can go on from.
func (w *walker) passOver(err error) {
	if w.damage == nil {
		w.damage = err
	}
}

// chainImports is the size of the table that binds in a chain refer to.
func (w *walker) chainImports() int {
	if w.threaded != nil {
		return len(w.threaded)
	}
	return len(w.Imports)
}
