package unwind

import (
	"strings"

	"github.com/premain-go/premain/internal/mem"
)

// __eh_frame is a list of records. An FDE describes one function, and points
// back at a CIE, which holds what many functions share.

type cie struct {
	codeAlignment  uint64
	dataAlignment  int64
	returnColumn   uint64
	hasData        bool
	addresses      pointerEncoding
	lsdaEncoding   pointerEncoding
	personality    mem.Addr
	initialProgram reader
}

type fde struct {
	cie
	function mem.Range
	lsda     mem.Addr
	program  reader
}

// findFDE gives the description that covers pc. hint is its offset, or 0 if the
// section must be searched.
func findFDE(m *mem.Space, section mem.Range, hint, pc mem.Addr) (fde, bool) {
	if hint != 0 {
		at := reader{m, section.Start + hint, section.End}
		if found, ok := readFDE(at.record(), section); ok && found.function.Contains(pc) {
			return found, true
		}
	}
	for all := (reader{m, section.Start, section.End}); all.more(); {
		record := all.record()
		if !record.more() {
			break
		}
		if found, ok := readFDE(record, section); ok && found.function.Contains(pc) {
			return found, true
		}
	}
	return fde{}, false
}

// record passes over a CIE or FDE, and gives a reader of what follows its length.
func (r *reader) record() reader {
	const longLength = 0xffffffff
	length := uint64(r.u32())
	if length == longLength {
		length = r.u64()
	}
	return r.block(length)
}

// readFDE reports false if the record is a CIE.
func readFDE(r reader, section mem.Range) (fde, bool) {
	field := r.at
	distance := mem.Addr(r.u32())
	if distance == 0 {
		return fde{}, false
	}
	shared := reader{r.mem, field - distance, section.End}
	if !section.Contains(shared.at) {
		malformed(field, "an FDE's CIE is outside __eh_frame")
	}
	f := fde{cie: readCIE(shared.record())}
	f.function.Start = r.pointer(f.addresses)
	f.function.End = f.function.Start + r.number(f.addresses)
	if f.hasData {
		data := r.block(r.uleb())
		f.lsda = data.pointer(f.lsdaEncoding)
	}
	f.program = r
	return f, true
}

func readCIE(r reader) cie {
	start := r.at
	id, version := r.u32(), r.u8()
	if id != 0 || version != 1 && version != 3 {
		malformed(start, "not a CIE of version 1 or 3")
	}
	augmentation := r.mem.CStringView(r.at)
	r.skip(uint64(len(augmentation)) + 1)
	c := cie{lsdaEncoding: omitted, codeAlignment: r.uleb(), dataAlignment: r.sleb()}
	if version == 1 {
		c.returnColumn = uint64(r.u8())
	} else {
		c.returnColumn = r.uleb()
	}
	if augmentation, c.hasData = strings.CutPrefix(augmentation, "z"); c.hasData {
		data := r.block(r.uleb())
		for _, letter := range augmentation {
			switch letter {
			case 'P':
				c.personality = data.pointer(data.encoding())
			case 'L':
				c.lsdaEncoding = data.encoding()
			case 'R':
				c.addresses = data.encoding()
			}
		}
	}
	c.initialProgram = r
	return c
}
