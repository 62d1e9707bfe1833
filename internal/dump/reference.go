package dump

import (
	"strings"

	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

const rootClass = "NSObject"

// classAt names the class that a pointer of the current image leads to. It is
// empty if the pointer is nil in the file, or leads to a stub with no symbol.
func (r *reader) classAt(slot mem.Addr) string {
	cls := layout.Class(r.mem.Ptr(slot))
	if name, known := r.classNames[cls]; known {
		return name
	}
	var name string
	err := mem.Try(func() { name = r.nameClass(cls) })
	if name != "" {
		return name
	}

	// What is absent, or is Swift's to set up, has only the name that it was linked by.
	link, linked := r.link(slot)
	if linked && link.symbol == "" {
		if err = mem.Try(func() { name = r.nameClass(layout.Class(link.target)) }); name != "" {
			return name
		}
		link.symbol = "_" + r.process.Loader.Symbolize(link.target).Name
	}
	if name = r.text.keep(classOfSymbol(link.symbol)); name != "" {
		r.part.named = append(r.part.named, External{Name: name, Superclass: rootClass, Library: r.text.keep(link.library)})
	} else if err != nil {
		panic(err)
	}
	return name
}

// nameClass names a class, and adds it and its superclasses to those referred to.
func (r *reader) nameClass(cls layout.Class) string {
	m := r.mem
	if cls == 0 || cls.IsStub(m) {
		return ""
	}
	chain := []External{r.external(cls)}
	r.classNames[cls] = chain[0].Name
	// A superclass that cannot be read is marked where its own subclass is dumped.
	_ = mem.Try(func() {
		for super := cls.Superclass(m); super != 0; super = super.Superclass(m) {
			name, known := r.classNames[super]
			if known {
				chain[len(chain)-1].Superclass = name
				return
			}
			class := r.external(super)
			chain[len(chain)-1].Superclass, r.classNames[super] = class.Name, class.Name
			chain = append(chain, class)
		}
	})
	r.part.named = append(r.part.named, chain...)
	return r.classNames[cls]
}

func (r *reader) external(cls layout.Class) External {
	name := r.text.keep(Demangle(r.mem.CStringView(cls.RO(r.mem).Name(r.mem))))
	home := r.process.HomeOf(cls)
	return External{Name: name, Library: r.text.keep(home.InstallName), System: home.System}
}

// link is what the linker put in a pointer: a symbol of a library, or an address.
type link struct {
	symbol, library string
	target          mem.Addr
}

// links are an image's pointers, by address.
type links map[mem.Addr]link

// link looks a pointer up among the current image's fixups. It keeps only those
// that no longer lead to a class, since no others are asked for.
func (r *reader) link(slot mem.Addr) (link, bool) {
	if r.links == nil {
		r.links = links{}
		if fixups, err := r.image.File.Fixups(); err == nil {
			// The loader has reported any damage; what comes before it is still good.
			_ = fixups.Walk(func(fixup macho.Fixup) { r.addLink(fixups, fixup) })
		}
	}
	found, ok := r.links[slot]
	return found, ok
}

func (r *reader) addLink(fixups *macho.Fixups, fixup macho.Fixup) {
	image := r.image
	slot := image.Header + mem.Addr(fixup.Offset)
	if fixup.Import == macho.Rebase {
		target := image.Header + mem.Addr(fixup.Value)
		readable := func(a mem.Addr) bool { return r.mem.Accessible(a, 8, mem.Read) == 8 }
		if readable(slot) && readable(target) && (r.mem.Ptr(slot) == 0 || layout.Class(target).IsStub(r.mem)) {
			r.links[slot] = link{target: target}
		}
		return
	}
	symbol := fixups.Imports[fixup.Import]
	bound := link{symbol: symbol.Name}
	if symbol.Ordinal > 0 && symbol.Ordinal <= len(image.Dependencies) {
		bound.library = image.Dependencies[symbol.Ordinal-1].Path
	}
	r.links[slot] = bound
}

// classOfSymbol is the class that a symbol is the class object or the stub of.
func classOfSymbol(symbol string) string {
	if name, ok := strings.CutPrefix(symbol, "_OBJC_CLASS_$_"); ok {
		return Demangle(name)
	}
	return demangleSymbol(strings.TrimPrefix(symbol, "_"))
}
