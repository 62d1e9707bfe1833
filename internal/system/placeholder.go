package system

import (
	"strings"
	"unicode"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/index"
)

// placeholders stand in for the symbols that are neither built in nor in a file:
// a class for a class, a trap for a function, and something harmless for data.
type placeholders struct {
	// classArena holds nothing but the classes, so that one is known by its address.
	classArena, dataArena *arena
	bySymbol              map[string]mem.Addr
	classes               map[string]layout.Class
	origins               map[layout.Class]origin
	// zeroes names the variables whose values are unknown.
	zeroes map[mem.Addr]string
}

// origin is the library that should have supplied a symbol.
type origin struct {
	library string
	// isSystem is false for a library of the user's that is missing, or lacks the symbol.
	isSystem bool
}

// placeholderRoom is enough for a million of each.
const placeholderRoom = 256 << 20

func (p *placeholders) init(m *mem.Space) (err error) {
	p.bySymbol, p.classes, p.origins = map[string]mem.Addr{}, map[string]layout.Class{}, map[layout.Class]origin{}
	p.zeroes = map[mem.Addr]string{}
	if p.classArena, err = newArena(m, placeholderRoom); err != nil {
		return err
	}
	p.dataArena, err = newArena(m, placeholderRoom)
	return err
}

// placeholder needs s.mu, as do the functions that it calls.
func (s *System) placeholder(from origin, symbol string) mem.Addr {
	name := strings.TrimPrefix(symbol, "_")
	if class, ok := strings.CutPrefix(name, classPrefix); ok {
		return s.placeholderClass(from, class).Addr()
	}
	if class, ok := strings.CutPrefix(name, metaclassPrefix); ok {
		return s.placeholderClass(from, class).Isa(s.mem).Addr()
	}
	addr, ok := s.placeholders.bySymbol[name]
	if !ok {
		name = strings.Clone(name)
		addr = s.newPlaceholder(from, symbol, name)
		s.placeholders.bySymbol[name] = addr
	}
	return addr
}

func (s *System) newPlaceholder(from origin, symbol, name string) mem.Addr {
	data := s.placeholders.dataArena
	if class, ok := strings.CutPrefix(name, typeInfoPrefix); ok {
		info := data.alloc(24)
		s.mem.SetPtr(info, s.Symbol("objc_ehtype_vtable")+16)
		s.mem.SetPtr(info+8, data.text(class))
		s.mem.SetPtr(info+16, s.placeholderClass(from, class).Addr())
		return info
	}
	switch shapeOf(symbol, name) {
	case stringConstant:
		// Such constants are used as dictionary keys, so they must differ and not be nil.
		const utf8Literal = 0x7c8
		variable, object := data.alloc(8), data.alloc(32)
		s.mem.SetPtr(variable, object)
		s.mem.SetPtr(object, s.Symbol("__CFConstantStringClassReference"))
		s.mem.SetU64(object+8, utf8Literal)
		s.mem.SetPtr(object+16, data.text(name))
		s.mem.SetU64(object+24, uint64(len(name)))
		return variable
	case zeroes:
		// Enough for a CATransform3D, the largest constant in common use.
		addr := data.alloc(128)
		s.placeholders.zeroes[addr] = name
		return addr
	}
	addr := s.config.Machine.NewTrap(from.library, name, func(t *cpu.Thread) error {
		if s.CallPlaceholder == nil {
			return &builtin.UnimplementedError{Name: name}
		}
		return s.CallPlaceholder(t, name)
	}).Addr
	if s.config.Analyze {
		// It may be a variable after all. The interpreter knows a trap by its address alone.
		clear(s.mem.Writable(addr, cpu.TrapSize))
		s.placeholders.zeroes[addr] = name
	}
	return addr
}

// shape is what a symbol is taken to be. A bind does not say.
type shape uint8

const (
	function shape = iota
	stringConstant
	zeroes
)

func shapeOf(symbol, name string) shape {
	// Names mean the same on every platform, though versions do not.
	if known, ok := index.For(macho.IOS).Symbol(symbol); ok {
		switch {
		case known.IsFunction:
			return function
		case known.Value.Kind == index.Object && known.Value.Class != 0 && known.Value.Class.Name() == "NSString":
			return stringConstant
		}
		return zeroes
	}
	hasAny := func(has func(string, string) bool, affixes ...string) bool {
		for _, affix := range affixes {
			if has(name, affix) {
				return true
			}
		}
		return false
	}
	switch {
	case hasAny(strings.HasPrefix, "$s", "$S"):
		// Swift's type metadata, descriptors and witness tables.
		if hasAny(strings.HasSuffix, "N", "Mp", "Mn", "Mc", "Mo", "Mu", "Mm", "MV", "WP", "WV", "Wp", "Wvd", "Tq", "Tb", "Tn", "Tl", "Tu") {
			return zeroes
		}
		return function
	case hasAny(strings.HasPrefix, ivarPrefix, "_ZTV", "_ZTI", "_ZTS", "_ZTT", "_swift_FORCE_LOAD", "_swiftEmpty"):
		return zeroes
	case len(name) > 1 && name[0] == 'k' && unicode.IsUpper(rune(name[1])):
		return stringConstant
	case hasAny(strings.Contains, "Get", "Set", "Copy", "Create", "Make", "Post", "_"):
		return function
	case hasAny(strings.HasSuffix, "Key", "Notification", "Name", "Domain", "Exception", "Mode", "Identifier"):
		return stringConstant
	}
	return function
}

// placeholderClass is the class of that name: the built-in one, or a placeholder
// under the superclass that the index gives it.
func (s *System) placeholderClass(from origin, name string) layout.Class {
	if cls := s.builtinClass(name); cls != 0 {
		return cls
	}
	p := &s.placeholders
	if cls, ok := p.classes[name]; ok {
		return cls
	}
	super := s.builtinClass("NSObject")
	if known, ok := s.Index.Class(name); ok {
		super = 0
		if parent, ok := known.Superclass(); ok {
			super = s.placeholderClass(origin{parent.Library().InstallName, true}, parent.Name())
		}
		if from.library == "" {
			from = origin{known.Library().InstallName, true}
		}
	}
	// It adds no ivars, so nothing slides because of it.
	cls := p.classArena.newPair(name)
	layout.Pair(s.mem, cls, cls.Isa(s.mem), super, 0)
	p.classes[strings.Clone(name)], p.origins[cls] = cls, from
	return cls
}

func (s *System) builtinClass(name string) layout.Class {
	if e := s.export(classPrefix + name); e != nil {
		return layout.Class(e.addr)
	}
	return 0
}

// Class implements objc.System. A launch that stands for a device finds every
// public class; a running program finds those that it imports.
func (s *System) Class(name string) layout.Class {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cls, ok := s.placeholders.classes[name]; ok && s.placeholders.origins[cls].isSystem {
		return cls
	}
	known, ok := s.Index.Class(name)
	if !ok || !s.config.Analyze || s.config.OSVersion != 0 && known.Since() > s.config.OSVersion {
		return 0
	}
	return s.placeholderClass(origin{known.Library().InstallName, true}, name)
}

// IsPlaceholder implements objc.System.
func (s *System) IsPlaceholder(cls layout.Class) bool {
	return s.placeholders.classArena.Contains(cls.Addr())
}

// PlaceholderLibrary is the install name of the library that a placeholder class
// stands in for, which is empty if the import named none.
func (s *System) PlaceholderLibrary(cls layout.Class) (installName string, isSystem bool) {
	if cls.IsMeta(s.mem) {
		cls = layout.Class(cls.RO(s.mem).Get(s.mem, layout.ROIvarLayout))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	from := s.placeholders.origins[cls]
	return from.library, from.isSystem
}

// UnknownVariable is the name of the absent variable whose zeroes are at addr, or "".
func (s *System) UnknownVariable(addr mem.Addr) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.placeholders.zeroes[addr]
}

// PlaceholderNamed is the placeholder that some import has bound to under a class
// name, or 0. Unlike Class, it also finds those of missing libraries.
func (s *System) PlaceholderNamed(name string) layout.Class {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.placeholders.classes[name]
}
