package link

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/macho"
)

// A table is a range of the output file.
type table struct{ offset, size uint32 }

// linkedit says where the tables went.
type linkedit struct {
	all, rebase, bind, exports, functionStarts, symbols, strings table

	locals, definitions, imports uint32
	weakDefinitions              bool
}

// linkeditEstimate is room to reserve, so that the image is rarely copied to grow.
func (l *linker) linkeditEstimate() (size uint64) {
	for _, o := range l.objects {
		for i := range o.symbols {
			if s := &o.symbols[i]; !isLabel(s.name) {
				size += 2 * uint64(macho.SymbolSize+len(s.name))
			}
		}
	}
	return min(size, maxGrowth)
}

// isLabel reports a name that only the assembler and the linker need.
func isLabel(name string) bool { return name == "" || name[0] == 'l' || name[0] == 'L' }

func (l *linker) appendTable(write func([]byte) []byte) table {
	start := len(l.Data)
	l.Data = write(l.Data)
	l.Data = append(l.Data, make([]byte, -len(l.Data)&7)...)
	return table{uint32(start), uint32(len(l.Data) - start)}
}

func (l *linker) writeLinkedit() *linkedit {
	e := &linkedit{all: table{offset: uint32(len(l.Data))}}
	locals, exports, imports := l.sortSymbols()
	slices.SortFunc(l.fixups, func(a, b fixup) int { return cmp.Compare(a.addr, b.addr) })
	e.rebase = l.appendTable(l.appendRebases)
	e.bind = l.appendTable(l.appendBinds)
	e.exports = l.appendTable(func(b []byte) []byte { return appendTrie(b, exports) })
	all := slices.Concat(locals, exports, imports)
	e.functionStarts = l.appendTable(func(b []byte) []byte { return l.appendFunctionStarts(b, all) })
	e.symbols = l.appendTable(func(b []byte) []byte { return appendSymbols(b, all, len(locals)) })
	e.strings = l.appendTable(func(b []byte) []byte {
		b = append(b, 0)
		for _, s := range all {
			b = append(append(b, s.name...), 0)
		}
		return b
	})
	e.locals, e.definitions, e.imports = uint32(len(locals)), uint32(len(exports)), uint32(len(imports))
	e.weakDefinitions = slices.ContainsFunc(exports, func(s *symbol) bool { return s.state == weak })
	e.all.size = uint32(len(l.Data)) - e.all.offset
	return e
}

// sortSymbols splits the symbols as LC_DYSYMTAB wants. A hidden one is exported
// too: the rest of a static link, played here by other images, would see it.
func (l *linker) sortSymbols() (locals, exports, imports []*symbol) {
	for _, o := range l.objects {
		for i := range o.symbols {
			s := &o.symbols[i]
			if s.section() != nil && !isLabel(s.name) && (s.global == nil || s.global.in != s.in) {
				locals = append(locals, s)
			}
		}
	}
	for _, g := range l.ordered {
		switch {
		case g.state == undefined:
			imports = append(imports, g)
		case !g.private && (!g.hidden || g.state != weak) && g.name != "" && (g.in == nil || g.in.out != nil):
			exports = append(exports, g)
		case g.section() != nil && !isLabel(g.name):
			locals = append(locals, g)
		}
	}
	byName := func(a, b *symbol) int { return strings.Compare(a.name, b.name) }
	slices.SortFunc(exports, byName)
	slices.SortFunc(imports, byName)
	return locals, exports, imports
}

func appendSymbols(b []byte, symbols []*symbol, locals int) []byte {
	const dynamicLookup = 0xfe << 8
	name := uint32(1)
	for i, s := range symbols {
		kind, number, desc := macho.SymbolAbsolute, uint8(0), uint16(0)
		if out := s.section(); out != nil {
			kind, number = macho.SymbolSection, out.number
		}
		switch {
		case s.state == undefined && s.required:
			kind, desc = macho.SymbolUndefined, dynamicLookup
		case s.state == undefined:
			kind, desc = macho.SymbolUndefined, dynamicLookup|macho.DescWeakImport
		case s.state == weak && i >= locals:
			desc = macho.DescWeakDefinition
		}
		if i >= locals {
			kind |= macho.SymbolExternal
		}
		b = append(le.AppendUint32(b, name), byte(kind), number)
		b = le.AppendUint64(le.AppendUint16(b, desc), s.addr())
		name += uint32(len(s.name) + 1)
	}
	return b
}

func (l *linker) appendRebases(b []byte) []byte {
	b = append(b, macho.RebaseSetType|macho.FixupTypePointer)
	var last fixup
	run := uint64(0)
	flush := func() {
		if run > 0 {
			b, run = binary.AppendUvarint(append(b, macho.RebaseDoTimes), run), 0
		}
	}
	for _, fix := range l.fixups {
		if fix.target != nil {
			continue
		}
		if fix.segment != last.segment || fix.addr != last.addr+8 {
			flush()
			b = fix.appendPosition(b, macho.RebaseSetSegment)
		}
		last, run = fix, run+1
	}
	flush()
	return append(b, macho.RebaseDone)
}

func (fix fixup) appendPosition(b []byte, opcode byte) []byte {
	return binary.AppendUvarint(append(b, opcode|byte(fix.segment.index)), fix.addr-fix.segment.addr)
}

func (l *linker) appendBinds(b []byte) []byte {
	binds := map[*symbol][]fixup{}
	for _, fix := range l.fixups {
		if fix.target != nil {
			binds[fix.target] = append(binds[fix.target], fix)
		}
	}
	b = append(b, macho.BindSetType|macho.FixupTypePointer)
	var addend uint64
	for _, g := range l.ordered {
		for i, fix := range binds[g] {
			if i == 0 {
				b = macho.AppendImport(b, macho.Import{Name: g.name, Ordinal: macho.OrdinalFlat, Weak: !g.required})
			}
			if fix.addend != addend {
				b, addend = macho.AppendSLEB(append(b, macho.BindSetAddend), int64(fix.addend)), fix.addend
			}
			b = append(fix.appendPosition(b, macho.BindSetSegment), macho.BindDo)
		}
	}
	return append(b, macho.BindDone)
}

// appendFunctionStarts also uses the unwind entries, since vendors strip local symbols.
func (l *linker) appendFunctionStarts(b []byte, symbols []*symbol) []byte {
	var starts []uint64
	for _, s := range symbols {
		if out := s.section(); out != nil && out.isCode() {
			starts = append(starts, s.addr())
		}
	}
	for _, e := range l.unwind.compact {
		starts = append(starts, e.start)
	}
	slices.Sort(starts)
	var last uint64
	for _, addr := range starts {
		if addr != last {
			b, last = binary.AppendUvarint(b, addr-last), addr
		}
	}
	return append(b, 0)
}
