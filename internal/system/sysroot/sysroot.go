// Package sysroot answers questions about system libraries from a folder that
// the user supplies: an SDK with its .tbd files, or a tree of real libraries,
// such as a simulator runtime.
//
// Nothing is read until it is asked about, and nothing twice. Everything is
// safe for concurrent use.
package sysroot

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/macho"
)

// A Root is an open sysroot.
type Root struct {
	store   *bundle.Store
	files   func() []string // every file that may be a library
	stubs   memo[string, []stub]
	systems memo[bundle.Target, *System]
}

// Open opens the folder that stands for the device's "/".
func Open(dir string) (*Root, error) {
	store, err := bundle.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	r := &Root{store: store}
	r.files = sync.OnceValue(func() []string { return slices.Collect(r.eachFile) })
	// With the wrong folder, every system library would be reported missing.
	for range r.eachFile {
		return r, nil
	}
	return nil, errors.Join(&bundle.Error{Path: dir, Err: errors.New("not a sysroot: it has no library below usr/lib or System")}, store.Close())
}

// Close releases the files. Nothing may be asked afterwards.
func (r *Root) Close() error { return r.store.Close() }

func (r *Root) eachFile(yield func(string) bool) {
	for _, top := range [...]string{"/usr/lib", "/System"} {
		for name := range r.store.Walk(bundle.Mount + top) {
			leaf := path.Base(name)
			ext := path.Ext(leaf)
			isLibrary := ext == ".tbd" || ext == ".dylib" || strings.Contains(name, "/"+leaf+".framework/")
			if isLibrary && !yield(name) {
				return
			}
		}
	}
}

// stubsIn parses a .tbd file, once.
func (r *Root) stubsIn(name string) ([]stub, error) {
	return r.stubs.get(name, func() ([]stub, error) {
		data, err := r.store.Read(name)
		if err != nil {
			return nil, err
		}
		stubs, err := parseTBD(data)
		if err != nil {
			return nil, &bundle.Error{Path: r.store.Display(name), Err: err}
		}
		return stubs, nil
	})
}

// A System is a sysroot as a process of one architecture and platform sees it.
type System struct {
	root      *Root
	target    bundle.Target
	files     memo[string, []*Library] // by virtual path
	libraries memo[string, *Library]   // by install name
	mentions  memo[string, []*Library] // see mentioning
	classes   func() map[string]*Library
}

// For returns the view for an architecture and platform.
func (r *Root) For(arch macho.Arch, platform macho.Platform) *System {
	target := bundle.Target{Arch: arch, Platform: platform}
	system, _ := r.systems.get(target, func() (*System, error) {
		s := &System{root: r, target: target}
		s.classes = sync.OnceValue(s.findClasses)
		return s, nil
	})
	return system
}

// Library returns the library with an absolute install name.
//
// An error that wraps [fs.ErrNotExist] means that the sysroot has none. Any
// other means that its file is damaged or for another target: nothing is known.
func (s *System) Library(installName string) (*Library, error) {
	return s.libraries.get(installName, func() (*Library, error) {
		clean := path.Clean("/" + installName)
		names := []string{strings.TrimSuffix(clean, ".dylib") + ".tbd", clean}
		if s.target.Platform == macho.MacCatalyst {
			names = slices.Insert(names, 0, "/System/iOSSupport"+names[0], "/System/iOSSupport"+names[1])
		}
		for _, name := range names {
			if libraries, err := s.read(bundle.Mount + name); err == nil {
				return libraries[0], nil
			} else if !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		for _, library := range s.mentioning(installName) {
			if library.InstallName == installName || slices.Contains(library.formerNames, installName) {
				return library, nil
			}
		}
		return nil, &bundle.Error{Path: installName, Err: fmt.Errorf("%w in the sysroot", fs.ErrNotExist)}
	})
}

// read returns the libraries in a file, its own first.
func (s *System) read(name string) ([]*Library, error) {
	return s.files.get(name, func() ([]*Library, error) {
		if path.Ext(name) == ".tbd" {
			return s.readStubs(name)
		}
		library, err := s.readBinary(name)
		return []*Library{library}, err
	})
}

// mentioning returns the libraries of the .tbd files that contain an install
// name. It serves the rare library that has no file of its own, by a search of
// the text, which is far faster than parsing every file.
func (s *System) mentioning(installName string) []*Library {
	found, _ := s.mentions.get(installName, func() (found []*Library, _ error) {
		for _, name := range s.root.files() {
			if path.Ext(name) != ".tbd" {
				continue
			}
			if data, err := s.root.store.Read(name); err == nil && bytes.Contains(data, []byte(installName)) {
				libraries, _ := s.read(name) // what cannot be read adds nothing
				found = append(found, libraries...)
			}
		}
		return found, nil
	})
	return found
}

// ClassLibrary returns the library, anywhere in the sysroot, that exports a
// class. The first call reads every library, on all cores; to ask only about
// those that a process loads, use [Library.Classes].
func (s *System) ClassLibrary(class string) (*Library, bool) {
	library, ok := s.classes()[class]
	return library, ok
}

func (s *System) findClasses() map[string]*Library {
	files := s.root.files()
	byFile := make([][]*Library, len(files))
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range files {
		reading.Go(func() error {
			if libraries, err := s.read(name); err == nil {
				byFile[i] = libraries
			}
			return nil
		})
	}
	_ = reading.Wait() // what cannot be read adds nothing
	classes := map[string]*Library{}
	for _, library := range slices.Concat(byFile...) {
		for class := range library.ownClasses {
			if classes[class] == nil {
				classes[class] = library
			}
		}
	}
	return classes
}

// A memo computes the value for each key once.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	once, ok := m.values[key]
	if !ok {
		if m.values == nil {
			m.values = map[K]func() (V, error){}
		}
		once = sync.OnceValues(compute)
		m.values[key] = once
	}
	m.mu.Unlock()
	return once()
}
