package bundle

import (
	"errors"
	"fmt"
	"path"
	"strings"
)

// A product is one thing that a build makes: a bundle, an .xcframework or a bare file.
type product struct {
	top      *node // the folder or file that reports name
	bundle   *node // nil for a bare file
	binary   *node // nil for an .xcframework
	info     Info
	variants []variant // of an .xcframework
	notes    []string
}

var errNoBinary = errors.New("a folder with no Mach-O binary in it")

func (s *Store) isDSYM(dir *node) bool { return s.findDir(dir, "Contents/Resources/DWARF") != nil }

// bundleAt interprets a folder as a bundle. It returns nil for a plain folder.
func (s *Store) bundleAt(dir *node) (*product, error) {
	if s.isDSYM(dir) {
		return nil, s.fault(dir, errDSYM)
	}
	p := &product{top: dir, bundle: dir}
	info, infoErr := s.infoOf(dir)
	p.info = info
	if _, listed := info.Dictionary["AvailableLibraries"]; listed || hasSuffix(dir.name, ".xcframework") {
		var err error
		p.variants, err = s.variantsOf(dir, info)
		return p, err
	}

	home, declared := s.findDir(dir, "Contents/MacOS"), info.String("CFBundleExecutable")
	if home == nil {
		isWrapper := s.findDir(dir, "Wrapper") != nil // an iOS app installed on a Mac
		if isWrapper || declared == "" && !hasSuffix(dir.name, bundleSuffixes...) {
			return nil, nil
		}
		home = dir
	}
	if p.binary = s.fileIn(home, declared); p.binary != nil {
		return p, nil
	}

	reason := infoErr
	if declared != "" {
		reason = fmt.Errorf("its Info.plist names the executable %q, which is not in it", declared)
	}
	if p.binary = s.guessBinary(home, stem(dir.name)); p.binary == nil {
		for _, err := range [...]error{reason, home.list(), errNoBinary} {
			if err != nil {
				return nil, s.fault(dir, err)
			}
		}
	}
	if reason != nil {
		p.notes = append(p.notes, fmt.Sprintf("%s: %v; took %q as its binary", dir.name, reason, p.binary.name))
	}
	return p, nil
}

// fileIn returns the file of that name in dir, or nil. The name may come from a plist.
func (s *Store) fileIn(dir *node, name string) *node {
	if name == "" || strings.Contains(name, "..") && path.Base(name) != name || path.IsAbs(name) {
		return nil
	}
	n := s.find(dir, name)
	if n == nil || n.isDir() {
		return nil
	}
	w := walk{store: s}
	n, _ = w.followText(n)
	return n
}

// guessBinary finds a bundle's binary without its Info.plist: the file that is
// named as the bundle is, or else the only binary without a library's suffix.
func (s *Store) guessBinary(home *node, name string) *node {
	if n := s.fileIn(home, name); n != nil {
		return n
	}
	var only *node
	for _, n := range s.contents(home) {
		if n != only && !hasSuffix(n.name, ".dylib") && isBinary(n) {
			if only != nil {
				return nil
			}
			only = n
		}
	}
	return only
}

// productOfFile makes a product of a named file, with its bundle if it is a bundle's binary.
func (s *Store) productOfFile(n *node) *product {
	for dir := n.parent; dir != nil && dir.source != nil; dir = dir.parent {
		if hasSuffix(dir.name, bundleSuffixes...) {
			if p, _ := s.bundleAt(dir); p != nil && p.binary == n {
				p.top = n
				return p
			}
			break
		}
	}
	return &product{top: n, binary: n}
}

// outermost returns the last bundle around n, or n.
func outermost(n *node) *node {
	for dir := n.parent; dir != nil && dir.source != nil; dir = dir.parent {
		if hasSuffix(dir.name, bundleSuffixes...) && dir.parent != nil && dir.path != Mount {
			n = dir
		}
	}
	return n
}
