package bundle

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// productsIn returns what a named file or folder holds: at least one product.
func (s *Store) productsIn(n *node) ([]*product, error) {
	if !n.isDir() {
		w := walk{store: s}
		file, err := w.followText(n)
		if err != nil {
			return nil, s.fault(n, err)
		}
		if file.isDir() {
			return s.productsIn(file)
		}
		if head, _ := file.head(); !isZip(head) {
			return []*product{s.productOfFile(file)}, nil
		}
		if n, err = s.mountZip(file); err != nil {
			return nil, err
		}
	}
	if p, err := s.bundleAt(n); p != nil || err != nil {
		return []*product{p}, err
	}
	return s.search(n)
}

// A search looks through a plain folder, level by level, and stops at the
// first level that has products.
type search struct {
	*Store
	seen     map[*node]bool
	products []*product
	folders  []*node // the next level
	zips     []*node // tried only if there is nothing else
	excuse   error   // why the first thing that looked like a product was none
}

func (s *Store) search(top *node) ([]*product, error) {
	f := search{Store: s, seen: map[*node]bool{top: true}, folders: []*node{top}}
	for depth := 0; depth < MaxNesting && len(f.folders) > 0; depth++ {
		level := f.folders
		f.folders = nil
		for _, dir := range level {
			if err := f.examine(dir); err != nil {
				return nil, err
			}
			if len(f.seen) > MaxSearched {
				return nil, s.fault(top, fmt.Errorf("searched the limit of %d files: name the app or library itself", MaxSearched))
			}
		}
		if len(f.products) > 0 {
			f.noteDeeper()
			return s.programsFirst(f.products), nil
		}
	}
	if len(f.zips) == 1 {
		return s.productsIn(f.zips[0])
	}
	switch {
	case f.excuse != nil:
		return nil, f.excuse
	case len(f.folders) > 0:
		return nil, s.fault(top, fmt.Errorf("no Mach-O binary within the limit of %d levels of folders: name the app or library itself", MaxNesting))
	case len(f.zips) > 0:
		return nil, s.fault(top, fmt.Errorf("it holds no binary but %d zips: name one of them", len(f.zips)))
	case top.sealed:
		return nil, s.fault(top, errors.New("a zip with no Mach-O binary in it"))
	}
	return nil, s.fault(top, errNoBinary)
}

// noteDeeper tells of the libraries that a search for libraries has stopped short of.
// They are not taken, since they may as well be other builds of the same ones.
func (f *search) noteDeeper() {
	if slices.ContainsFunc(f.products, f.isProgram) {
		return
	}
	var names []string
	for _, dir := range f.folders {
		if f.holdsLibrary(dir, MaxNesting) {
			names = append(names, dir.name)
		}
	}
	if first := f.products[0]; len(names) > 0 {
		first.notes = append(first.notes, "left out the libraries further down, in "+strings.Join(names, ", ")+": name those folders too")
	}
}

// holdsLibrary goes by names alone, so as to open no file.
func (f *search) holdsLibrary(dir *node, depth int) bool {
	if depth == 0 || len(f.seen) > MaxSearched || dir.list() != nil {
		return false
	}
	return slices.ContainsFunc(f.contents(dir), func(n *node) bool {
		isNew := !f.seen[n]
		f.seen[n] = true
		return isNew && (hasSuffix(n.name, ".framework", ".xcframework", ".a", ".dylib") || n.isDir() && f.holdsLibrary(n, depth-1))
	})
}

func (f *search) examine(dir *node) error {
	// The rest of an .ipa or .xcarchive is support files and symbols.
	if payload := f.findDir(dir, "Payload"); payload != nil {
		dir = payload
	} else if products := f.findDir(dir, "Products"); products != nil && f.find(dir, "Info.plist") != nil || hasSuffix(dir.name, ".xcarchive") && products != nil {
		dir = products
	}
	if err := dir.list(); err != nil {
		f.remember(f.fault(dir, err))
	}
	for _, n := range f.contents(dir) {
		if f.seen[n] || n.name == ".git" {
			continue
		}
		f.seen[n] = true
		if !n.isDir() {
			f.examineFile(n)
			continue
		}
		switch p, err := f.bundleAt(n); {
		case errors.Is(err, errDSYM), err != nil && hasSuffix(n.name, ".bundle"): // symbols, or resources
			f.remember(err)
		case err != nil:
			return err
		case p != nil:
			f.products = append(f.products, p)
		default:
			f.folders = append(f.folders, n)
		}
	}
	return nil
}

func (f *search) examineFile(n *node) {
	switch head, err := n.head(); {
	case err != nil:
		if n.mode.IsRegular() {
			f.remember(f.fault(n, err))
		}
	case isBinary(n):
		f.products = append(f.products, &product{top: n, binary: n})
	case isZip(head):
		f.zips = append(f.zips, n)
	case isLFSPointer(head):
		f.remember(f.fault(n, errLFS))
	}
}

func (f *search) remember(err error) {
	if f.excuse == nil {
		f.excuse = err
	}
}

// programsFirst keeps only the programs, if there are any: the libraries
// beside a program are its to load, as in a folder of build products.
func (s *Store) programsFirst(products []*product) []*product {
	if len(products) == 1 || !slices.ContainsFunc(products, s.isProgram) {
		return products
	}
	return slices.DeleteFunc(products, func(p *product) bool { return !s.isProgram(p) })
}

// isProgram reports whether p is an executable, or an app whose binary cannot be read.
func (s *Store) isProgram(p *product) bool {
	if p.binary == nil {
		return false
	}
	file, err := s.binary(p.binary)
	if err != nil {
		return hasSuffix(p.top.name, programSuffixes...)
	}
	return file.isExecutable()
}

var programSuffixes = []string{".app", ".appex", ".xpc", ".systemextension"}

// programsIn returns the programs that lie directly in a bundle. Each may have its own.
func (s *Store) programsIn(p *product) ([]*product, error) {
	if p.top != p.bundle {
		return nil, nil
	}
	home, folders := p.bundle, []string{"PlugIns", "Extensions", "AppClips", "Watch", "XPCServices"}
	if contents := s.findDir(home, "Contents"); contents != nil {
		home = contents
		folders = append(folders, "Library/LoginItems", "Library/LaunchServices", "Library/SystemExtensions",
			"Helpers", "MacOS", "Frameworks")
	} else if version := s.findDir(home, "Versions/Current"); version != nil {
		home, folders = version, append(folders, ".", "Helpers")
	}
	var programs []*product
	for _, folder := range folders {
		for _, n := range s.contents(s.findDir(home, folder)) {
			found, err := s.programsAt(n, p)
			if err != nil {
				return nil, err
			}
			programs = append(programs, found...)
		}
	}
	return programs, nil
}

// programsAt interprets one entry of a folder in which host keeps programs.
func (s *Store) programsAt(n *node, host *product) ([]*product, error) {
	switch {
	case n == host.binary || !n.within(host.bundle) || n == host.bundle:
	case !n.isDir():
		if p := (&product{top: n, binary: n}); !hasSuffix(n.name, ".dylib") && isBinary(n) && s.isProgram(p) {
			return []*product{p}, nil
		}
	case hasSuffix(n.name, ".framework"):
		if s.findDir(n, "Versions/Current") != nil {
			return s.programsIn(&product{top: n, bundle: n, binary: s.fileIn(n, stem(n.name))})
		}
	case hasSuffix(n.name, programSuffixes...):
		if p, err := s.bundleAt(n); p != nil || err != nil {
			return []*product{p}, err
		}
	}
	return nil, nil
}
