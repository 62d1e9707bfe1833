package bundle

import (
	"errors"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// An Embedded is a framework or dylib that lies in a bundle, linked or not.
type Embedded struct {
	Display string // of its binary, or of the framework if it has none
	File    *File  // may be static
	Err     error  // why File is nil
}

// Embedded returns the libraries in the plan's own bundles: those in Frameworks
// and its like, and beside the executable. An extension's does not include its
// app's, which are in Host. The first call opens them all, on all cores.
func (p *Plan) Embedded() []Embedded { return p.embedded() }

func (p *Plan) findEmbedded() []Embedded {
	seen := map[*node]bool{}
	for _, product := range p.products {
		seen[product.binary], seen[product.bundle] = true, true
	}
	var libraries []*node
	for _, product := range p.products {
		if product.bundle != nil {
			libraries = p.Store.librariesIn(product.bundle, seen, libraries)
		}
	}
	embedded := make([]Embedded, len(libraries))
	inParallel(len(libraries), func(i int) { embedded[i] = p.Store.openEmbedded(libraries[i]) })

	// A link turned into text is a second name for a library.
	listed := map[*File]bool{}
	return slices.DeleteFunc(embedded, func(e Embedded) bool {
		again := e.File != nil && listed[e.File]
		listed[e.File] = true
		return again
	})
}

func (s *Store) librariesIn(bundle *node, seen map[*node]bool, libraries []*node) []*node {
	home, folders := bundle, []string{".", "Frameworks", "SharedFrameworks", "ReexportedBinaries"}
	if contents := s.findDir(bundle, "Contents"); contents != nil {
		home, folders[0] = contents, "MacOS"
	}
	for _, folder := range folders {
		for _, n := range s.contents(s.findDir(home, folder)) {
			isFramework := n.isDir() && hasSuffix(n.name, ".framework")
			if seen[n] || !isFramework && !hasSuffix(n.name, ".dylib") {
				continue
			}
			seen[n], libraries = true, append(libraries, n)
			if isFramework {
				libraries = s.librariesIn(n, seen, libraries)
			}
		}
	}
	return libraries
}

// inParallel calls work for each index below n, starting them in order.
func inParallel(n int, work func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
				work(int(i))
			}
		})
	}
	workers.Wait()
}

// binaryOf returns the binary of a framework, or the file itself.
func (s *Store) binaryOf(library *node) (*node, error) {
	// Nearly every framework's binary has its name, which saves reading its plist.
	if library.isDir() {
		if binary := s.fileIn(library, stem(library.name)); binary != nil {
			return binary, nil
		}
	}
	p, err := s.libraryAt(library)
	if err != nil {
		return nil, err
	}
	return p.binary, nil
}

func (s *Store) openEmbedded(library *node) Embedded {
	var file *File
	binary, err := s.binaryOf(library)
	if err == nil {
		file, err = s.Open(binary.path)
	}
	if fault, ok := errors.AsType[*Error](err); ok {
		return Embedded{Display: fault.Path, Err: fault.Err}
	}
	return Embedded{Display: file.Display(), File: file}
}

// Locate returns the binaries, anywhere in the outermost bundles of the plan,
// whose name is the last component of an install name, in any letter case. It
// answers where a library that the loader missed really is.
func (p *Plan) Locate(installName string) []*File {
	var files []*File
	for _, n := range p.byName()[foldName(path.Base(installName))] {
		if file, err := p.Store.Open(n.path); err == nil && !file.isExecutable() && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

func (p *Plan) indexByName() map[string][]*node {
	if p.Host != nil {
		return p.Host.byName()
	}
	byName := map[string][]*node{}
	for _, product := range p.products {
		if top := outermost(product.binary); top.isDir() && !hasSuffix(top.name, ".xcframework") {
			eachFile(top, func(n *node) bool {
				byName[foldName(n.name)] = append(byName[foldName(n.name)], n)
				return true
			})
		}
	}
	return byName
}

// Beside seeks a dependency next to the library that needs it, as for a launch
// without an executable: in the library's folder and beside each bundle around
// it, where it may also be an .xcframework of the same name. It returns nil if
// there is none.
func (p *Plan) Beside(client *File, installName string) *File {
	s, tail := p.Store, path.Base(installName)
	if i := strings.LastIndex("/"+installName, "/"+tail+".framework/"); i >= 0 {
		tail = installName[i:]
	}
	name := stem(strings.SplitN(tail, "/", 2)[0])
	for n := client.node; n.parent != nil; n = n.parent {
		if n != client.node && !hasSuffix(n.name, bundleSuffixes...) {
			continue
		}
		if file, err := p.Open(n.parent.path + "/" + tail); err == nil && file != client {
			return file
		}
		if dir := s.findDir(n.parent, name+".xcframework"); dir != nil {
			if file := p.openXCFramework(dir); file != nil && file != client {
				return file
			}
		}
	}
	return nil
}

func (p *Plan) openXCFramework(dir *node) *File {
	library, err := p.Store.bundleAt(dir)
	if err == nil {
		library, err = p.Store.variantFor(library, p.Target)
	}
	if err != nil {
		return nil
	}
	file, _ := p.Store.binary(library.binary)
	return file
}
