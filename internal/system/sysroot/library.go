package sysroot

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/macho"
)

// A Library is a system library, for one target.
type Library struct {
	InstallName string

	system    *System
	reexports []string
	inlined   []*Library // all those of its .tbd file
	closure   func() ([]*Library, error)

	image   *macho.File     // of a real library
	symbols map[string]bool // of a stub

	// From the directives of a stub:
	added       []string
	formerNames []string            // install names that the library once had
	moved       map[string][]string // for a symbol, the libraries that it was in before
}

func (s *System) newLibrary(installName string) *Library {
	l := &Library{InstallName: installName, system: s}
	l.closure = sync.OnceValues(l.findClosure)
	return l
}

// choose returns the index of the target to use. An SDK may list only arm64e
// for libraries that arm64 apps use too, and Catalyst uses those of macOS.
func (s *System) choose(have []bundle.Target) (int, bool) {
	want := s.target
	platforms := []macho.Platform{want.Platform}
	if want.Platform == macho.MacCatalyst {
		platforms = append(platforms, macho.MacOS)
	}
	for _, platform := range platforms {
		for _, exactly := range [...]bool{true, false} {
			if i := slices.IndexFunc(have, func(t bundle.Target) bool {
				return t.Platform == platform && (t.Arch == want.Arch || !exactly && t.Arch.CPU() == want.Arch.CPU())
			}); i >= 0 {
				return i, true
			}
		}
	}
	return 0, false
}

func (s *System) wrongTarget(name string) error {
	return &bundle.Error{Path: s.root.store.Display(name), Err: fmt.Errorf("the sysroot's library is not for %v", s.target)}
}

func (s *System) readBinary(name string) (*Library, error) {
	file, err := s.root.store.Open(name)
	if err != nil {
		return nil, err
	}
	var targets []bundle.Target
	var images []*macho.File
	for _, slice := range file.Slices {
		if slice.Kind != macho.KindThin || slice.Arch.CPU() != s.target.Arch.CPU() {
			continue
		}
		image, err := file.Image(slice)
		if err != nil {
			return nil, &bundle.Error{Path: file.Display(), Err: err}
		}
		for _, build := range append([]macho.Build{image.Build()}, image.Builds...) {
			targets, images = append(targets, bundle.Target{Arch: slice.Arch, Platform: build.Platform}), append(images, image)
		}
	}
	i, ok := s.choose(targets)
	if !ok {
		return nil, s.wrongTarget(name)
	}
	l := s.newLibrary(images[i].InstallName)
	l.image = images[i]
	for _, dependency := range l.image.Dependencies {
		if dependency.Reexport() {
			l.reexports = append(l.reexports, dependency.Path)
		}
	}
	return l, nil
}

func (s *System) readStubs(name string) ([]*Library, error) {
	stubs, err := s.root.stubsIn(name)
	if err != nil {
		return nil, err
	}
	var libraries []*Library
	for _, stub := range stubs {
		i, ok := s.choose(stub.targets)
		if !ok && libraries == nil {
			return nil, s.wrongTarget(name)
		} else if !ok {
			continue
		}
		l := s.newLibrary(stub.installName)
		l.symbols, l.moved = map[string]bool{}, map[string][]string{}
		for _, g := range stub.groups {
			if slices.Contains(g.targets, stub.targets[i]) {
				l.addGroup(g)
			}
		}
		libraries = append(libraries, l)
	}
	for _, l := range libraries {
		l.inlined = libraries
	}
	return libraries, nil
}

// addGroup also reads the "$ld$" symbols, which tell the linker to bind as if
// for an older OS. Apps that were linked so must keep running, so whatever
// those symbols promise is still there at run time. What they hide is there too.
func (l *Library) addGroup(g group) {
	l.reexports = append(l.reexports, g.reexports...)
	for _, symbol := range g.symbols {
		directive, ok := strings.CutPrefix(symbol, "$ld$")
		if !ok {
			l.symbols[symbol] = true
			continue
		}
		action, rest, _ := strings.Cut(directive, "$")
		first, rest, _ := strings.Cut(rest, "$")
		switch action {
		case "add": // $ld$add$os9.0$symbol
			l.added = append(l.added, rest)
		case "install_name": // $ld$install_name$os9.0$path
			l.formerNames = append(l.formerNames, rest)
		case "previous": // $ld$previous$path$compatibility$platform$from$to$symbol$, where the symbol may be empty
			if fields := strings.SplitN(strings.TrimSuffix(rest, "$"), "$", 5); len(fields) == 5 && fields[4] != "" {
				l.moved[fields[4]] = append(l.moved[fields[4]], first)
			} else {
				l.formerNames = append(l.formerNames, first)
			}
		}
	}
}

// findClosure returns l and all that it re-exports, and the first error for one that cannot be read.
func (l *Library) findClosure() (closure []*Library, firstErr error) {
	closure = []*Library{l}
	for i := 0; i < len(closure); i++ {
		for _, name := range closure[i].reexports {
			next, err := closure[i].reexported(name)
			if err == nil && !slices.Contains(closure, next) {
				closure = append(closure, next)
			} else if err != nil && firstErr == nil {
				firstErr = fmt.Errorf("%s re-exports %w", closure[i].InstallName, err)
			}
		}
	}
	return closure, firstErr
}

func (l *Library) reexported(installName string) (*Library, error) {
	for _, other := range l.inlined {
		if other.InstallName == installName {
			return other, nil
		}
	}
	return l.system.Library(installName)
}

// Exports reports whether a symbol, such as "_NSLog", can be bound to the
// library or to one that it re-exports. With an error the answer is unknown,
// because one of those is missing or damaged.
func (l *Library) Exports(symbol string) (bool, error) {
	closure, unknown := l.closure()
	for _, library := range closure {
		found := library.symbols[symbol] || slices.Contains(library.added, symbol)
		if library.image != nil {
			var err error
			if _, found, err = library.image.LookupExport(symbol); err != nil {
				unknown = &bundle.Error{Path: library.InstallName, Err: err}
			}
		}
		if found {
			return true, nil
		}
	}
	if l.image == nil {
		for _, other := range l.system.mentioning(l.InstallName) {
			if slices.Contains(other.moved[symbol], l.InstallName) ||
				other.symbols[symbol] && slices.Contains(other.formerNames, l.InstallName) {
				return true, nil
			}
		}
	}
	return false, unknown
}

// Classes yields the classes that the library and those that it re-exports
// define and export, in no order, each with the library that defines it.
func (l *Library) Classes() iter.Seq2[string, *Library] {
	return func(yield func(string, *Library) bool) {
		closure, _ := l.closure() // what cannot be read adds nothing
		for _, library := range closure {
			for class := range library.ownClasses {
				if !yield(class, library) {
					return
				}
			}
		}
	}
}

func (l *Library) ownClasses(yield func(string) bool) {
	for symbol := range l.symbols {
		if class, ok := strings.CutPrefix(symbol, classPrefix); ok && !yield(class) {
			return
		}
	}
	if l.image == nil {
		return
	}
	for export, err := range l.image.Exports() {
		class, ok := strings.CutPrefix(export.Name, classPrefix)
		if err != nil || ok && !export.Reexport() && !yield(class) {
			return
		}
	}
}
