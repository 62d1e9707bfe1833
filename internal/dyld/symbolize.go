package dyld

import (
	"strings"

	"github.com/premain-go/premain/internal/mem"
)

// Symbol is what an address belongs to.
type Symbol struct {
	// Image is nil for an address that is in none.
	Image *Image
	// Name is as in C, without the leading underscore. It is empty if it was stripped.
	Name string
	// Addr is the start of the function or variable, or 0 if even that is unknown.
	Addr mem.Addr
}

// Symbolize names an address for a person: it is OwnSymbol, helped by a dSYM or a link map.
func (l *Loader) Symbolize(a mem.Addr) Symbol {
	s := l.OwnSymbol(a)
	if s.Name == "" && s.Image != nil {
		if name, start, ok := s.Image.Debug.SymbolAt(uint64(a - s.Image.Slide)); ok && mem.Addr(start)+s.Image.Slide >= s.Addr {
			s.Name, s.Addr = strings.TrimPrefix(name, "_"), mem.Addr(start)+s.Image.Slide
		}
	}
	return s
}

// OwnSymbol names an address as the guest can, from the image alone. It does not blame
// a stripped function on the symbol before it.
func (l *Loader) OwnSymbol(a mem.Addr) Symbol {
	s := Symbol{Image: l.ImageAt(a)}
	if trap := l.config.Machine.TrapAround(a); trap != nil {
		s.Name, s.Addr = trap.Name, trap.Addr
		return s
	}
	if s.Image == nil || s.Image.File == nil {
		return s
	}
	file, unslid := s.Image.File, uint64(a-s.Image.Slide)
	function, inFunction := file.FunctionAt(unslid)
	if symbol, ok := file.SymbolAt(unslid); ok && (!inFunction || symbol.Value >= function) {
		s.Name, s.Addr = strings.TrimPrefix(symbol.Name, "_"), mem.Addr(symbol.Value)+s.Image.Slide
	} else if inFunction {
		s.Addr = mem.Addr(function) + s.Image.Slide
	}
	return s
}

// NamesAt is the Name of the symbol exactly at each of some addresses of the
// image. For a few addresses it is much faster than Symbolize, which sorts the
// symbol table.
func (image *Image) NamesAt(addrs []mem.Addr) []string {
	if image.File == nil {
		return make([]string, len(addrs))
	}
	unslid := make([]uint64, len(addrs))
	for i, a := range addrs {
		unslid[i] = uint64(a - image.Slide)
	}
	names := image.File.SymbolNames(unslid)
	for i, name := range names {
		if name == "" {
			if found, start, ok := image.Debug.SymbolAt(unslid[i]); ok && start == unslid[i] {
				name = found
			}
		}
		names[i] = strings.TrimPrefix(name, "_")
	}
	return names
}
