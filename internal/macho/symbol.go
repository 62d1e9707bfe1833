package macho

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"sort"
)

// SymbolSize is the size of nlist_64.
const SymbolSize = 16

// A SymbolKind says where a symbol is defined (the N_TYPE bits).
type SymbolKind uint8

const (
	SymbolUndefined SymbolKind = 0x0 // or common, if it has a value
	SymbolAbsolute  SymbolKind = 0x2
	SymbolIndirect  SymbolKind = 0xa // an alias of Symbol.Alias
	SymbolSection   SymbolKind = 0xe
	SymbolDebug     SymbolKind = 0xe0 // a stab, which defines nothing
)

// Bits of a symbol's Type and Desc.
const (
	SymbolExternal        = 0x01
	SymbolPrivateExternal = 0x10

	DescWeakImport     = 0x40
	DescWeakDefinition = 0x80
	DescAltEntry       = 0x200
)

// A Symbol is an entry of the symbol table.
type Symbol struct {
	Name    string // with its leading underscore
	Alias   string // what an indirect symbol stands for
	Value   uint64 // an address, or a common symbol's size
	Desc    uint16
	Type    uint8
	Section uint8 // from 1; 0 for none
}

// Kind says where the symbol is defined.
func (s Symbol) Kind() SymbolKind {
	if s.Type&uint8(SymbolDebug) != 0 {
		return SymbolDebug
	}
	return SymbolKind(s.Type & 0xe)
}

// External reports whether other object files see the symbol.
func (s Symbol) External() bool { return s.Type&SymbolExternal != 0 && s.Kind() != SymbolDebug }

// Hidden reports a private extern, which other images do not see.
func (s Symbol) Hidden() bool { return s.Type&SymbolPrivateExternal != 0 }

// Common reports a tentative definition, of Value bytes.
func (s Symbol) Common() bool { return s.Kind() == SymbolUndefined && s.External() && s.Value != 0 }

// WeakDefinition reports a definition that another may replace.
func (s Symbol) WeakDefinition() bool {
	return s.Kind() == SymbolSection && s.Desc&DescWeakDefinition != 0
}

// WeakImport reports an undefined symbol that may stay missing.
func (s Symbol) WeakImport() bool { return s.Kind() == SymbolUndefined && s.Desc&DescWeakImport != 0 }

// NumSymbols is the number of entries in the symbol table.
func (f *File) NumSymbols() int { return int(f.linkedit.symbols.size / SymbolSize) }

// symbol reads entry i without its name, and returns the name's offset.
func (f *File) symbol(i int) (Symbol, uint64) {
	b := f.Data[f.linkedit.symbols.off+uint64(i)*SymbolSize:][:SymbolSize]
	return Symbol{Type: b[4], Section: b[5], Desc: u16(b, 6), Value: u64(b, 8)}, wide(b, 0)
}

// symbolName aliases the string table.
func (f *File) symbolName(off uint64) []byte {
	table := f.linkedit.strings.in(f.Data)
	if off == 0 || off >= length(table) {
		return nil
	}
	name, _, _ := bytes.Cut(table[off:], []byte{0})
	return name
}

// Symbols yields the symbol table in order, with each entry's index. Each pass
// copies the string table once. A name that lies outside it is empty.
func (f *File) Symbols() iter.Seq2[int, Symbol] {
	return func(yield func(int, Symbol) bool) {
		names := newStringPool(f.linkedit.strings.in(f.Data))
		for i := range f.NumSymbols() {
			s, name := f.symbol(i)
			if name != 0 {
				s.Name, _ = names.at(name)
			}
			if s.Kind() == SymbolIndirect {
				s.Alias, _ = names.at(s.Value)
			}
			if !yield(i, s) {
				return
			}
		}
	}
}

// A symbolAddress is an entry of the index behind [File.SymbolAt].
type symbolAddress struct {
	addr  uint64
	index int
}

// SymbolAt returns the nearest symbol at or before addr in the same section.
// In a stripped image that may be an earlier function: see [File.FunctionAt].
// The first call sorts the symbol table; to name a few known addresses,
// [File.SymbolNames] is faster.
func (f *File) SymbolAt(addr uint64) (Symbol, bool) {
	f.byAddressOnce.Do(f.sortSymbols)
	sorted := f.byAddress
	end := sort.Search(len(sorted), func(i int) bool { return sorted[i].addr > addr })
	if end == 0 {
		return Symbol{}, false
	}
	best := sorted[end-1]
	for i := end - 2; i >= 0 && sorted[i].addr == best.addr; i-- {
		if !f.namesBetter(best.index, sorted[i].index) {
			best = sorted[i]
		}
	}
	s, name := f.symbol(best.index)
	if n := int(s.Section); n == 0 || n > len(f.Sections) || !f.Sections[n-1].Contains(addr) {
		return Symbol{}, false
	}
	s.Name = string(f.symbolName(name))
	return s, true
}

func (f *File) sortSymbols() {
	sorted := make([]symbolAddress, 0, f.NumSymbols())
	for i := range f.NumSymbols() {
		if s, name := f.symbol(i); s.Kind() == SymbolSection && name != 0 {
			sorted = append(sorted, symbolAddress{s.Value, i})
		}
	}
	slices.SortFunc(sorted, func(a, b symbolAddress) int {
		if a.addr != b.addr {
			return cmp.Compare(a.addr, b.addr)
		}
		return a.index - b.index
	})
	f.byAddress = sorted
}

// namesBetter reports whether symbol i is a better name than j for the address
// they share: an external beats a local, which beats an assembler's label.
func (f *File) namesBetter(i, j int) bool {
	rank := func(i int) int {
		s, name := f.symbol(i)
		if s.External() {
			return 2
		}
		if table := f.linkedit.strings.in(f.Data); name < length(table) && (table[name] == 'l' || table[name] == 'L') {
			return 0
		}
		return 1
	}
	return rank(i) > rank(j)
}

// SymbolNames returns the name of the symbol exactly at each address, or "".
// It makes one pass over the symbol table and builds no index.
func (f *File) SymbolNames(addrs []uint64) []string {
	names := make([]string, len(addrs))
	if len(addrs) == 0 {
		return names
	}
	// The filter spares nearly every symbol the map lookup.
	var filter [1024]uint64
	bit := func(addr uint64) (*uint64, uint64) {
		return &filter[addr>>8%uint64(len(filter))], 1 << (addr >> 2 & 63)
	}
	found := make(map[uint64]int, len(addrs))
	for _, addr := range addrs {
		word, mask := bit(addr)
		*word |= mask
		found[addr] = -1
	}
	table := f.linkedit.symbols.in(f.Data)
	for i := range f.NumSymbols() {
		addr := u64(table, uint64(i)*SymbolSize+8)
		if word, mask := bit(addr); *word&mask == 0 {
			continue
		}
		best, wanted := found[addr]
		if s, name := f.symbol(i); wanted && s.Kind() == SymbolSection && name != 0 && (best < 0 || f.namesBetter(i, best)) {
			found[addr] = i
		}
	}
	for i, addr := range addrs {
		if best := found[addr]; best >= 0 {
			_, name := f.symbol(best)
			names[i] = string(f.symbolName(name))
		}
	}
	return names
}

// FunctionStarts yields, in rising order, the addresses in LC_FUNCTION_STARTS,
// which survives stripping. It stops at damage.
func (f *File) FunctionStarts() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		c := cursor{data: f.linkedit.functionStarts.in(f.Data)}
		for addr := f.Base; ; {
			next := addr + c.uleb()
			if next <= addr || !yield(next) {
				return
			}
			addr = next
		}
	}
}

// FunctionAt returns the start of the function that holds addr.
func (f *File) FunctionAt(addr uint64) (start uint64, ok bool) {
	section := f.SectionAt(addr)
	if section == nil {
		return 0, false
	}
	for next := range f.FunctionStarts() {
		if next > addr {
			break
		}
		start, ok = next, section.Contains(next)
	}
	return start, ok
}
