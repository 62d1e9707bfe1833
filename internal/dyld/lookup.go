package dyld

import (
	"cmp"
	"fmt"

	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// definition is the result of a symbol lookup. The zero value means "not found".
type definition struct {
	found bool
	image *Image
	addr  mem.Addr
	// resolver, if set, is the function that dlsym must ask for the address.
	resolver          mem.Addr
	weak, placeholder bool
}

// exportWalk is one lookup as it follows re-exports.
type exportWalk struct {
	seen  map[exportKey]bool
	depth int
	// opaque is the first system or missing library met. It may have any symbol,
	// so it is asked only when no real image has this one.
	opaque exportKey
}

type exportKey struct {
	image *Image
	name  string
}

// own finds a symbol in an image's export trie.
func (w *exportWalk) own(image *Image, name string) (definition, error) {
	if image.File == nil {
		if w.opaque.image == nil && !image.Host {
			w.opaque = exportKey{image, name}
		}
		return definition{}, nil
	}
	e, found, err := image.File.LookupExport(name)
	switch {
	case err != nil:
		return definition{}, malformed(image, err)
	case !found:
		return definition{}, nil
	case e.Reexport():
		return w.follow(image, image.Dependencies[e.Ordinal-1].Image, cmp.Or(e.ImportName, name))
	}
	d := definition{found: true, image: image, addr: mem.Addr(e.Offset), weak: e.Weak()}
	if !e.Absolute() {
		d.addr += image.Header
	}
	if e.HasResolver() {
		d.resolver = image.Header + mem.Addr(e.Resolver)
	}
	return d, nil
}

// within finds a symbol in an image, or else in the libraries that it re-exports.
func (w *exportWalk) within(image *Image, name string) (definition, error) {
	d, err := w.own(image, name)
	for i := 0; i < len(image.Dependencies) && !d.found && err == nil; i++ {
		if dependency := &image.Dependencies[i]; dependency.Reexport() {
			d, err = w.follow(image, dependency.Image, name)
		}
	}
	return d, err
}

// follow searches each image for each name once, so a cycle finds nothing.
func (w *exportWalk) follow(from, to *Image, name string) (definition, error) {
	key := exportKey{to, name}
	if to == nil || w.seen[key] {
		return definition{}, nil
	}
	if w.depth == MaxReexportDepth {
		return definition{}, malformed(from, fmt.Errorf("%s is behind more re-exports than the limit of %d", name, MaxReexportDepth))
	}
	if w.seen == nil {
		w.seen = map[exportKey]bool{}
	}
	w.seen[key] = true
	w.depth++
	d, err := w.within(to, name)
	w.depth--
	return d, err
}

// lookUpIn is a two-level lookup.
func (l *Loader) lookUpIn(library *Image, name string, weak bool) (definition, error) {
	var w exportWalk
	d, err := w.within(library, name)
	if d.found || err != nil {
		return d, err
	}
	return l.assume(w.opaque, weak), nil
}

// assume binds to a library whose exports are unknown.
func (l *Loader) assume(key exportKey, weak bool) definition {
	switch {
	case key.image == nil, key.image.Missing && weak:
		return definition{}
	case key.image.Missing:
		return definition{found: true, image: key.image, addr: l.config.System.Placeholder(key.image.InstallName, key.name), placeholder: true}
	}
	s, found := l.config.System.Resolve(key.image.InstallName, key.name, weak)
	return definition{found: found, image: key.image, addr: s.Addr, placeholder: s.Placeholder}
}

func (l *Loader) lookUpBuiltin(name string) definition {
	s, found := l.config.System.Lookup(name)
	if !found {
		return definition{}
	}
	image := cmp.Or(findBuiltin(l.builtins, s.Library), l.builtins[0])
	if image.position == 0 {
		return definition{}
	}
	return definition{found: true, image: image, addr: s.Addr}
}

// lookUpFlat takes the first definition in the load list, weak or not, among the
// images that visible accepts.
func (l *Loader) lookUpFlat(name string, visible func(*Image) bool) (definition, error) {
	builtin := l.lookUpBuiltin(name)
	for _, image := range l.flat.exporters(l, name) {
		if builtin.found && builtin.image.position < image.position {
			break
		}
		if !visible(image) {
			continue
		}
		var w exportWalk
		d, err := w.own(image, name)
		if !d.found && err == nil {
			d = l.assume(w.opaque, false)
		}
		if d.found || err != nil {
			return d, err
		}
	}
	return builtin, nil
}

// lookUpWeak coalesces weak definitions, so that a C++ inline function or static
// has one address in the process: the first strong one wins, else the first weak.
func (l *Loader) lookUpWeak(name string, importer *Image) (definition, error) {
	var best definition
	for _, image := range l.weak.exporters(l, name) {
		if image.delayed && best.found {
			break
		}
		if image.hidden {
			continue
		}
		var w exportWalk
		d, err := w.own(image, name)
		if err != nil || d.found && !d.weak {
			return d, err
		}
		if !best.found {
			best = d
		}
	}
	if importer.hidden && (!best.found || best.image.delayed) {
		var w exportWalk
		if d, err := w.own(importer, name); d.found || err != nil {
			return d, err
		}
	}
	if !best.found {
		best = l.lookUpBuiltin(name)
	}
	return best, nil
}

func definesWeak(image *Image) bool { return image.File.Flags&macho.FlagWeakDefines != 0 }
