package machotest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/premain-go/premain/internal/macho"
)

// A target is an entry of an import table.
type target struct {
	macho.Import
	addend int64
}

// A chainer re-encodes the slots of a file as chains.
type chainer struct {
	*editor
	format   macho.PointerFormat
	pageSize uint64
	// addendsInTable is set if the import table can hold addends.
	addendsInTable bool

	targets []target
	starts  map[uint64]uint64 // page to its first slot, both from the header
}

// Chain re-encodes a file's fixups, of any style, as chains with this pointer
// format and import format (1 to 3). The arm64e formats sign every other pointer
// that they can; the header's architecture is for [SetArch] to change.
func Chain(format macho.PointerFormat, importFormat int) Edit {
	return func(e *editor) error {
		c := chainer{editor: e, format: format, addendsInTable: importFormat > 1}
		if err := c.encodeSlots(); err != nil {
			return err
		}
		offset, size := e.appendTable(c.table(importFormat))
		e.dropFixups()
		return AddCommand(macho.EncodeCommand(macho.CmdChainedFixups, "", offset, size))(e)
	}
}

// Thread re-encodes a file's fixups as the threaded binds of early arm64e.
func Thread() Edit {
	return func(e *editor) error {
		c := chainer{editor: e, format: macho.PointerARM64E, addendsInTable: true}
		if err := c.encodeSlots(); err != nil {
			return err
		}
		b := binary.AppendUvarint([]byte{macho.BindThreaded | macho.ThreadedSetTableSize}, uint64(len(c.targets)))
		for _, t := range c.targets {
			b = macho.AppendSLEB(append(macho.AppendImport(b, t.Import), macho.BindSetAddend), t.addend)
			b = append(b, macho.BindDo)
		}
		for _, page := range slices.Sorted(maps.Keys(c.starts)) {
			segment, off := e.locate(c.starts[page])
			b = binary.AppendUvarint(append(b, macho.BindSetSegment|byte(segment)), off)
			b = append(b, macho.BindThreaded|macho.ThreadedApply)
		}
		return SetOpcodes(nil, b, nil, nil)(e)
	}
}

// SetOpcodes replaces a file's fixups with these streams, and leaves the slots alone.
func SetOpcodes(rebase, bind, weak, lazy []byte) Edit {
	return func(e *editor) error {
		var fields []uint32
		for _, stream := range [][]byte{rebase, bind, weak, lazy} {
			offset, size := e.appendTable(stream)
			fields = append(fields, offset, size)
		}
		e.dropFixups()
		if trie := e.find(macho.CmdExportsTrie); trie != nil {
			fields = append(fields, le.Uint32(trie[8:]), le.Uint32(trie[12:]))
			e.remove(macho.CmdExportsTrie)
		} else {
			fields = append(fields, 0, 0)
		}
		return AddCommand(macho.EncodeCommand(macho.CmdDyldInfoOnly, "", fields...))(e)
	}
}

// SetExportTrie replaces a file's export trie.
func SetExportTrie(trie []byte) Edit {
	return func(e *editor) error {
		offset, size := e.appendTable(trie)
		e.remove(macho.CmdExportsTrie)
		return AddCommand(macho.EncodeCommand(macho.CmdExportsTrie, "", offset, size))(e)
	}
}

// Classic re-encodes a file's fixups as the relocations of Mac OS X 10.5, and
// drops its export trie.
func Classic() Edit {
	return func(e *editor) error {
		imports, fixups, err := e.slots()
		if err != nil {
			return err
		}
		f := e.file
		symbols := map[string]uint32{}
		for i, s := range f.Symbols() {
			symbols[s.Name] = uint32(i)
		}
		origin := f.Base
		if f.Arch.IsX86_64() {
			origin = f.Segments[slices.IndexFunc(f.Segments, func(s macho.Segment) bool { return s.Prot&macho.ProtWrite != 0 })].Addr
		}
		const pointerSized, extern = 3 << 25, 1 << 27
		var local, external []byte
		for _, fix := range fixups {
			addr, value := f.Base+fix.Offset, fix.Value
			if fix.Import == macho.Rebase {
				value += f.Base
			}
			le.PutUint64(e.slot(fix.Offset), value)
			switch typ := f.SectionAt(addr).Type(); {
			case typ == macho.SectionNonLazyPointers || typ == macho.SectionLazyPointers:
				// The indirect symbol table already describes the slot.
			case fix.Import == macho.Rebase:
				local = macho.AppendWords(local, uint32(addr-origin), pointerSized|1)
			default:
				external = macho.AppendWords(external, uint32(addr-origin), pointerSized|extern|symbols[imports[fix.Import].Name])
			}
		}
		dysymtab := e.find(macho.CmdDysymtab)
		for i, table := range [][]byte{external, local} {
			offset, size := e.appendTable(table)
			copy(dysymtab[64+8*i:], macho.AppendWords(nil, offset, size/8))
		}
		e.dropFixups()
		e.remove(macho.CmdExportsTrie)
		return nil
	}
}

// dropFixups removes the fixup commands and keeps the export trie.
func (e *editor) dropFixups() {
	if info := e.find(macho.CmdDyldInfo, macho.CmdDyldInfoOnly); info != nil && e.find(macho.CmdExportsTrie) == nil {
		e.commands = append(e.commands, macho.EncodeCommand(macho.CmdExportsTrie, "", le.Uint32(info[40:]), le.Uint32(info[44:])))
	}
	e.remove(macho.CmdDyldInfo, macho.CmdDyldInfoOnly, macho.CmdChainedFixups)
}

// slots returns the last fixup of each slot, in address order.
func (e *editor) slots() ([]macho.Import, []macho.Fixup, error) {
	x, err := e.file.Fixups()
	if err != nil {
		return nil, nil, err
	}
	last := map[uint64]macho.Fixup{}
	err = x.Walk(func(fix macho.Fixup) { last[fix.Offset] = fix })
	var fixups []macho.Fixup
	for _, off := range slices.Sorted(maps.Keys(last)) {
		fixups = append(fixups, last[off])
	}
	return x.Imports, fixups, err
}

func (e *editor) locate(fromHeader uint64) (segment int, off uint64) {
	addr := e.file.Base + fromHeader
	segment = slices.IndexFunc(e.file.Segments, func(s macho.Segment) bool { return s.Contains(addr) })
	return segment, addr - e.file.Segments[segment].Addr
}

func (e *editor) slot(fromHeader uint64) []byte {
	segment, off := e.locate(fromHeader)
	return e.data[e.file.Segments[segment].Offset+off:]
}

func (c *chainer) arm64e() bool {
	return c.format != macho.Pointer64 && c.format != macho.Pointer64Offset
}

func (c *chainer) encodeSlots() error {
	imports, fixups, err := c.slots()
	if err != nil {
		return err
	}
	c.pageSize, c.starts = c.file.Arch.PageSize(), map[uint64]uint64{}
	stride := uint64(4)
	if c.arm64e() {
		stride = 8
	}
	indexes := map[target]uint64{}
	for i, fix := range fixups {
		signed := c.arm64e() && i%2 == 0
		var raw uint64
		if fix.Import == macho.Rebase {
			raw = c.rebase(fix.Value, signed)
		} else {
			t, inline := target{Import: imports[fix.Import]}, int64(fix.Value)
			t.Lazy, t.Coalesce = false, false
			if c.addendsInTable {
				t.addend, inline = inline, 0
			}
			if _, ok := indexes[t]; !ok {
				indexes[t], c.targets = uint64(len(c.targets)), append(c.targets, t)
			}
			if raw, err = c.bind(indexes[t], inline, signed); err != nil {
				return err
			}
		}
		page := fix.Offset / c.pageSize * c.pageSize
		if _, ok := c.starts[page]; !ok {
			c.starts[page] = fix.Offset
		}
		if i+1 < len(fixups) && fixups[i+1].Offset < page+c.pageSize {
			gap := fixups[i+1].Offset - fix.Offset
			if gap%stride != 0 {
				return fmt.Errorf("the pointer after %#x is not aligned", fix.Offset)
			}
			raw |= gap / stride << 51
		}
		le.PutUint64(c.slot(fix.Offset), raw)
	}
	return nil
}

// signature is the auth bit, key DA, address diversity and a discriminator.
const signature = 1<<63 | 2<<49 | 1<<48 | 0x6ae1<<32

func (c *chainer) rebase(value uint64, signed bool) uint64 {
	if signed && value < 1<<32 {
		return signature | value
	}
	if c.format == macho.Pointer64 || c.format == macho.PointerARM64E {
		value += c.file.Base
	}
	top, low := value>>56, value&(1<<56-1)
	if c.arm64e() {
		return top<<43 | low
	}
	return top<<36 | low
}

func (c *chainer) bind(index uint64, addend int64, signed bool) (uint64, error) {
	switch {
	case signed && addend == 0:
		return signature | 1<<62 | index, nil
	case c.arm64e() && addend >= -1<<18 && addend < 1<<18:
		return 1<<62 | uint64(addend)&(1<<19-1)<<32 | index, nil
	case !c.arm64e() && uint64(addend) < 256:
		return 1<<63 | uint64(addend)<<24 | index, nil
	}
	return 0, fmt.Errorf("addend %d needs import format 2 or 3", addend)
}

func (c *chainer) table(importFormat int) []byte {
	const headerSize = 32
	starts := c.startsTable()
	var imports, names []byte
	for _, t := range c.targets {
		var weak uint32
		if t.Weak {
			weak = 1
		}
		if importFormat == 3 {
			imports = macho.AppendWords(imports, uint32(uint16(t.Ordinal))|weak<<16, uint32(len(names)))
			imports = le.AppendUint64(imports, uint64(t.addend))
		} else {
			imports = macho.AppendWords(imports, uint32(uint8(t.Ordinal))|weak<<8|uint32(len(names))<<9)
		}
		if importFormat == 2 {
			imports = macho.AppendWords(imports, uint32(t.addend))
		}
		names = append(append(names, t.Name...), 0)
	}
	importsAt := uint32(headerSize + len(starts))
	header := macho.AppendWords(nil, 0, headerSize, importsAt, importsAt+uint32(len(imports)),
		uint32(len(c.targets)), uint32(importFormat), 0, 0)
	return slices.Concat(header, starts, imports, names)
}

func (c *chainer) startsTable() []byte {
	segments := c.file.Segments
	b := make([]byte, (4+4*len(segments)+7)&^7)
	le.PutUint32(b, uint32(len(segments)))
	for i, s := range segments {
		if s.Prot&macho.ProtWrite == 0 {
			continue
		}
		origin, pages := s.Addr-c.file.Base, (s.FileSize+c.pageSize-1)/c.pageSize
		firsts := bytes.Repeat([]byte{0xff}, int(2*pages))
		for page := range pages {
			if first, ok := c.starts[origin+page*c.pageSize]; ok {
				le.PutUint16(firsts[2*page:], uint16(first%c.pageSize))
			}
		}
		le.PutUint32(b[4+4*i:], uint32(len(b)))
		b = macho.AppendWords(b, uint32(22+len(firsts)), uint32(c.pageSize)|uint32(c.format)<<16, uint32(origin), uint32(origin>>32), 0)
		b = append(le.AppendUint16(b, uint16(pages)), firsts...)
		b = append(b, make([]byte, -len(b)&7)...)
	}
	return b
}
