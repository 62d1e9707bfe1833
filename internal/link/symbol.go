package link

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/premain-go/premain/internal/macho"
)

// A state ranks definitions: a higher one replaces a lower.
type state uint8

const (
	undefined state = iota
	common
	weak
	strong
)

// A symbol is an entry of an object's table, or the link's one view of an external name.
type symbol struct {
	name   string
	in     *input // nil if absolute or undefined
	offset uint64 // in the input; the value if absolute; the size if common
	global *symbol

	// The rest is for globals, but for the GOT slot.
	alias       string
	member      int
	got, stub   int32 // from 1; 0 for none
	state       state
	commonAlign uint8
	hidden      bool
	required    bool // some reference to it is not weak
	private     bool // made by the linker, and not exported
	direct      bool // in Image.Approximated
}

func (s *symbol) addr() uint64 {
	if s.in == nil {
		return s.offset
	}
	return s.in.addr + s.offset
}

func (s *symbol) section() *section {
	if s.in == nil {
		return nil
	}
	return s.in.out
}

func (l *linker) global(name string) *symbol {
	g := l.globals[name]
	if g == nil {
		g = &symbol{name: name}
		l.globals[name], l.ordered = g, append(l.ordered, g)
	}
	return g
}

func (l *linker) readSymbols(o *object) error {
	m := &l.Members[o.member]
	o.symbols = make([]symbol, o.file.NumSymbols())
	for i, entry := range o.file.Symbols() {
		s := &o.symbols[i]
		*s = symbol{name: entry.Name, state: strong, member: o.member, hidden: entry.Hidden()}
		switch entry.Kind() {
		case macho.SymbolSection:
			if entry.Section == 0 || int(entry.Section) > len(o.inputs) {
				return fmt.Errorf("symbol %q is in a section that does not exist", entry.Name)
			}
			in := o.inputs[entry.Section-1]
			if in == nil {
				continue // such as the names of embedded bitcode, which every member has
			}
			s.in, s.offset = in, entry.Value-in.source.Addr
			if entry.WeakDefinition() {
				s.state = weak
			} else if isLabel(entry.Name) {
				// ld -r numbers each object's literals from l001, and marks them external.
				continue
			}
		case macho.SymbolAbsolute:
			s.offset = entry.Value
		case macho.SymbolIndirect:
			s.alias = entry.Alias
		case macho.SymbolUndefined:
			s.state = undefined
			if entry.Common() {
				s.state, s.offset, s.commonAlign = common, min(entry.Value, maxImageSize), uint8(entry.Desc>>8&0xf)
			}
		default:
			continue
		}
		if !entry.External() && s.state != undefined {
			continue
		}
		g := l.global(s.name)
		switch s.state {
		case undefined:
			m.Undefined = append(m.Undefined, s.name)
			g.required = g.required || !entry.WeakImport()
		case weak:
			m.WeakDefined = append(m.WeakDefined, s.name)
		default:
			m.Defined = append(m.Defined, s.name)
		}
		l.define(g, s)
		s.global = g
	}
	return nil
}

// define offers s as the definition of g. Among equals the first stays.
func (l *linker) define(g, s *symbol) {
	switch {
	case s.state > g.state:
		*g = *s
	case s.state == strong:
		l.Duplicates = append(l.Duplicates, Duplicate{s.name, g.member, s.member})
	case s.state == common && g.state == common:
		g.offset, g.commonAlign = max(g.offset, s.offset), max(g.commonAlign, s.commonAlign)
	}
}

const objcStubPrefix = "_objc_msgSend$"

func (l *linker) resolveSymbols() {
	for _, g := range l.ordered {
		switch {
		case g.state == common:
			align := uint32(g.commonAlign)
			if align == 0 {
				align = uint32(min(bits.Len64(g.offset-1), 4))
			}
			g.in, g.offset = l.make(sectionName{"__DATA", "__common"}, uint32(macho.SectionZeroFill), g.offset, align), 0
		case g.state != undefined:
		case strings.HasPrefix(g.name, objcStubPrefix):
			l.addObjCStub(g)
		case g.name == "___dso_handle" || g.name == "__mh_dylib_header":
			g.in, g.state, g.private = &input{}, strong, true
		case strings.HasPrefix(g.name, "section$"):
			l.defineBoundary(g)
		}
	}
	for _, g := range l.ordered {
		if g.alias == "" {
			continue
		}
		target := l.follow(g)
		if g.in, g.offset = target.in, target.offset; target.state == undefined {
			g.private = true // references go to the import, and there is nothing to export
		}
	}
}

// maxAliasDepth ends a cycle of aliases.
const maxAliasDepth = 16

// follow returns what an alias stands for.
func (l *linker) follow(s *symbol) *symbol {
	for i := 0; s.alias != "" && i < maxAliasDepth; i++ {
		s = l.global(s.alias)
	}
	return s
}

// defineBoundary defines section$start$SEGMENT$section or section$end$SEGMENT$section.
func (l *linker) defineBoundary(g *symbol) {
	parts := strings.SplitN(g.name, "$", 4)
	if len(parts) != 4 || parts[1] != "start" && parts[1] != "end" || parts[2] == "__LINKEDIT" {
		return
	}
	out := l.section(sectionName{parts[2], parts[3]}, uint32(macho.SectionZeroFill))
	g.in, g.state, g.private = &out.start, strong, true
	if parts[1] == "end" {
		g.in = &out.end
	}
}
