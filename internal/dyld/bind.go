package dyld

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// resolvedImage is an image whose imports have addresses, not yet written.
type resolvedImage struct {
	image   *Image
	fixups  *macho.Fixups
	targets []uint64
}

// unboundImport is a lazy flat import that a later dlopen may yet supply.
type unboundImport struct {
	image  *Image
	fixups *macho.Fixups
	index  int
	// fault is still to be reported, if the import stays unbound.
	fault *event.MissingSymbol
}

// binder resolves the imports of one image.
type binder struct {
	*operation
	resolvedImage
	unknownExports bool
}

func (op *operation) resolveImports() error {
	// This reads only the files, so another core can fill the memory meanwhile.
	var reading sync.WaitGroup
	defer reading.Wait()
	added := op.added()
	reading.Go(func() { op.readIn(added) })

	unknownExports := op.hasUnknownExports()
	for _, image := range added {
		if image.File == nil {
			continue
		}
		fixups, err := image.File.Fixups()
		if err != nil {
			return malformed(image, err)
		}
		b := binder{op, resolvedImage{image, fixups, make([]uint64, len(fixups.Imports))}, unknownExports}
		for i := range fixups.Imports {
			if b.targets[i], err = b.resolve(i); err != nil {
				return err
			}
		}
		op.resolved = append(op.resolved, b.resolvedImage)
	}
	return nil
}

func (b *binder) resolve(index int) (uint64, error) {
	imp := &b.fixups.Imports[index]
	scope, library := b.scopeOf(imp)
	var d definition
	var err error
	switch {
	case scope == event.FlatNamespace:
		d, err = b.lookUpFlat(imp.Name, b.image.sees)
		b.image.refer(d.image)
	case scope == event.WeakDefinition:
		d, err = b.lookUpWeak(imp.Name, b.image)
		b.image.refer(d.image)
	case library != nil:
		d, err = b.lookUpIn(library, imp.Name, imp.Weak)
	}
	switch {
	case err != nil:
		return 0, err
	case d.found:
	case imp.Coalesce:
		return macho.Unbound, nil
	case b.isUnchecked(imp, scope, library):
		d = b.bindUnchecked(index, scope)
	case !imp.Weak:
		return b.bindMissing(index, scope, library)
	}
	if b.events.Bound.Observed() {
		e := event.SymbolBinding{
			Symbol: imp.Name, Importer: b.image.ImageRef, Addr: d.addr, Scope: scope,
			Weak: imp.Weak, Lazy: imp.Lazy, Placeholder: d.placeholder,
		}
		if d.image != nil {
			e.Provider = d.image.ImageRef
		}
		b.events.Bound.Emit(e)
	}
	return uint64(d.addr), nil
}

// sees reports whether another image takes part in this one's flat lookups.
func (image *Image) sees(other *Image) bool { return !other.hidden || other == image }

func (b *binder) scopeOf(imp *macho.Import) (event.SymbolScope, *Image) {
	switch imp.Ordinal {
	case macho.OrdinalFlat:
		return event.FlatNamespace, nil
	case macho.OrdinalWeakDefinition:
		return event.WeakDefinition, nil
	case macho.OrdinalMainExecutable:
		return event.TwoLevel, b.main
	case macho.OrdinalSelf:
		return event.TwoLevel, b.image
	}
	return event.TwoLevel, b.image.Dependencies[imp.Ordinal-1].Image
}

// isUnchecked reports whether something that is not here may define a symbol.
func (b *binder) isUnchecked(imp *macho.Import, scope event.SymbolScope, library *Image) bool {
	switch {
	case b.image.Static:
		return true
	case imp.Weak:
		return false
	case scope == event.TwoLevel:
		return library != nil && library.Host
	}
	// The built-in libc++ and Foundation are a small part of the real ones. A
	// program that is run learns of a misspelt flat import at once, as on a Mac.
	return b.unknownExports || (b.keepGoing || scope == event.WeakDefinition) && b.image.linksPartialBuiltin()
}

func (image *Image) linksPartialBuiltin() bool {
	return slices.ContainsFunc(image.Dependencies, func(d Dependency) bool {
		return d.Image != nil && d.Image.IsBuiltin() && (d.Image.Name == "Foundation" || strings.HasPrefix(d.Image.Name, "libc++"))
	})
}

func (b *binder) bindUnchecked(index int, scope event.SymbolScope) definition {
	imp := &b.fixups.Imports[index]
	s, found := b.config.System.Resolve("", imp.Name, imp.Weak)
	if !found && !imp.Weak {
		s = SystemSymbol{Addr: b.config.System.Placeholder("", imp.Name), Placeholder: true}
	}
	if b.keepGoing {
		b.events.UncheckedSymbol.Emit(event.MissingSymbol{Symbol: imp.Name, Importer: b.image.ImageRef, Scope: scope, Lazy: imp.Lazy})
	}
	if imp.Lazy && scope == event.FlatNamespace {
		b.deferBinding(index, nil)
	}
	return definition{addr: s.Addr, placeholder: s.Placeholder}
}

func (b *binder) bindMissing(index int, scope event.SymbolScope, library *Image) (uint64, error) {
	imp := &b.fixups.Imports[index]
	fault := &event.MissingSymbol{
		Symbol: imp.Name, Importer: b.image.ImageRef, Scope: scope, Lazy: imp.Lazy && !b.bindNow,
		Message: b.symbolMessage(scope, imp.Name, b.image, library),
	}
	if library != nil {
		fault.Provider = library.ImageRef
	}
	if imp.Ordinal > 0 {
		fault.Library = b.image.Dependencies[imp.Ordinal-1].Path
	}
	mayYetBind := fault.Lazy && scope == event.FlatNamespace
	switch {
	case b.keepGoing && mayYetBind:
		b.deferBinding(index, fault)
	case b.keepGoing:
		b.events.MissingSymbol.Emit(*fault)
	case mayYetBind:
		b.deferBinding(index, nil)
		return 0, nil
	case fault.Lazy:
		return 0, nil
	default:
		return 0, &Error{ReasonSymbolMissing, fault.Message}
	}
	return uint64(b.config.System.Placeholder(fault.Library, imp.Name)), nil
}

func (b *binder) deferBinding(index int, fault *event.MissingSymbol) {
	b.unbound = append(b.unbound, unboundImport{b.image, b.fixups, index, fault})
}

// applyFixups writes every pointer of the new images.
func (op *operation) applyFixups() (err error) {
	base, _ := op.mem.Raw()
	for _, r := range op.resolved {
		if len(op.interposers) > 0 {
			for i, target := range r.targets {
				r.targets[i] = uint64(op.interposed(mem.Addr(target), r.image))
			}
		}
		// Apply touches only the writable segments, which are mapped.
		memory := unsafe.Slice((*byte)(unsafe.Add(base, r.image.Header)), r.image.File.VMSize)
		if r.image.Fixups, err = r.fixups.Apply(memory, uint64(r.image.Header), r.targets); err != nil {
			if op.Salvage == nil {
				return malformed(r.image, err)
			}
			op.Salvage(r.image, err)
		}
	}
	return op.protectConstants(op.added(), false)
}

// retryUnbound binds the lazy flat imports that the new images define.
func (op *operation) retryUnbound() error {
	var remaining []unboundImport
	supplied := map[*macho.Fixups]map[int]mem.Addr{}
	var clients []unboundImport
	for _, u := range op.unbound {
		d, err := op.lookUpFlat(u.fixups.Imports[u.index].Name, u.image.sees)
		if err != nil {
			return err
		}
		if !d.found {
			remaining = append(remaining, u)
			continue
		}
		if supplied[u.fixups] == nil {
			supplied[u.fixups], clients = map[int]mem.Addr{}, append(clients, u)
		}
		supplied[u.fixups][u.index] = op.interposed(d.addr, u.image)
		u.image.refer(d.image)
	}
	op.unbound = remaining
	for _, u := range clients {
		if err := op.rebind(u.image, u.fixups, supplied[u.fixups]); err != nil {
			return err
		}
	}
	return nil
}

func (l *Loader) rebind(image *Image, fixups *macho.Fixups, targets map[int]mem.Addr) error {
	images := []*Image{image}
	return inOrder(
		func() error { return l.protectConstants(images, true) },
		func() error {
			return fixups.Walk(func(f macho.Fixup) {
				if target, ok := targets[f.Import]; ok {
					l.mem.SetPtr(image.Header+mem.Addr(f.Offset), target+mem.Addr(f.Value))
				}
			})
		},
		func() error { return l.protectConstants(images, false) },
	)
}

// reportUnbound announces the lazy flat imports that nothing came to supply.
func (l *Loader) reportUnbound() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range l.unbound {
		if u := &l.unbound[i]; u.fault != nil {
			l.events.MissingSymbol.Emit(*u.fault)
			u.fault = nil
		}
	}
}
