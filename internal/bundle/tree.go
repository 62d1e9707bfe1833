package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// Errors of [Store.Open]. ErrOutside is also an [fs.ErrNotExist].
var (
	ErrOutside  error = outsideError{}
	ErrNotFile        = errors.New("not a file")
	errLinkLoop       = fmt.Errorf("more than %d levels of symbolic links", MaxSymlinks)
)

type outsideError struct{}

func (outsideError) Error() string        { return "outside the paths that were named" }
func (outsideError) Is(target error) bool { return target == fs.ErrNotExist }

// A node is a name in the virtual file system. Every lookup walks nodes, and
// nodes come only from listing a folder that is within reach, so confinement
// holds by construction and no verdict depends on how the host compares names.
type node struct {
	name   string
	path   string // the real virtual path
	parent *node
	mode   fs.FileMode // type bits only
	source source      // nil for a folder that only leads to what was named
	sealed bool        // the top of a zip: ".." stops here

	// named holds the children on the way to what the user named. They are
	// found without listing their folder, which may be huge or unreadable.
	named map[string]*node

	listing  sync.Once
	children map[string]*node // by name in NFC
	listErr  error

	sniffing sync.Once
	start    []byte
	startErr error

	zip *node // the entries of a file that was opened as a zip, while planning
}

func (n *node) isDir() bool  { return n.mode.IsDir() }
func (n *node) isLink() bool { return n.mode&fs.ModeSymlink != 0 }

// add gives n a child, in place of any other of that name.
func (n *node) add(name string, mode fs.FileMode, src source) *node {
	child := &node{name: name, path: path.Join(n.path, name), parent: n, mode: mode.Type(), source: src}
	if n.children == nil {
		n.children = map[string]*node{}
	}
	n.children[norm.NFC.String(name)] = child
	return child
}

// known returns a child that n already has, without listing n.
func (n *node) known(name string) *node { return n.children[norm.NFC.String(name)] }

// head returns enough of the start of a file to tell what it is.
func (n *node) head() ([]byte, error) {
	n.sniffing.Do(func() {
		switch {
		case n.isDir():
			n.startErr = ErrNotFile
		case !n.mode.IsRegular():
			n.startErr = errIrregular // opening a FIFO would block
		default:
			n.start, n.startErr = n.source.head(maxLinkSize + 1)
		}
	})
	return n.start, n.startErr
}

// list reads the folder, once.
func (n *node) list() error {
	n.listing.Do(func() {
		if n.source != nil && n.isDir() {
			n.listErr = n.source.list(n)
			mendFramework(n)
		}
	})
	return n.listErr
}

// entries returns the children of n, sorted by name.
func (n *node) entries() []*node {
	_ = n.list() // what could be read still counts; callers that find nothing ask for the error
	entries := make([]*node, 0, len(n.children))
	for _, key := range slices.Sorted(maps.Keys(n.children)) {
		entries = append(entries, n.children[key])
	}
	return entries
}

// letterCase says whether a lookup tells "kit" from "Kit".
type letterCase bool

const (
	exactCase letterCase = false
	anyCase   letterCase = true
)

// child looks up one name. Like Apple's file systems, it ignores Unicode normalization.
func (n *node) child(name string, letters letterCase) (*node, error) {
	if found := n.named[name]; found != nil {
		return found, nil
	}
	listErr := n.list()
	name = norm.NFC.String(name)
	found := n.children[name]
	if found == nil && letters == anyCase {
		for key, child := range n.children {
			if strings.EqualFold(key, name) && (found == nil || child.name < found.name) {
				found = child
			}
		}
	}
	switch {
	case found != nil:
		return found, nil
	case listErr != nil:
		return nil, listErr
	case n.source == nil:
		return nil, ErrOutside
	}
	return nil, fs.ErrNotExist
}

// within reports whether n is dir or lies below it.
func (n *node) within(dir *node) bool {
	for ; n != nil; n = n.parent {
		if n == dir {
			return true
		}
	}
	return false
}

// A walk resolves one path, following symbolic links.
type walk struct {
	store   *Store
	letters letterCase
	links   int
}

func (w *walk) resolve(at *node, name string) (*node, error) {
	if path.IsAbs(name) {
		at = w.store.root
	}
	for part := range strings.SplitSeq(name, "/") {
		var err error
		switch part {
		case "", ".":
		case "..":
			if at.sealed || at.parent == nil {
				return nil, ErrOutside
			}
			at = at.parent
		default:
			at, err = w.descend(at, part)
		}
		if err != nil {
			return nil, err
		}
	}
	return at, nil
}

func (w *walk) descend(dir *node, name string) (*node, error) {
	if dir.zip != nil {
		dir = dir.zip
	}
	if !dir.isDir() {
		target, err := w.followText(dir)
		if err != nil || !target.isDir() {
			return nil, fs.ErrNotExist
		}
		dir = target
	}
	child, err := dir.child(name, w.letters)
	if err != nil {
		return nil, err
	}
	return w.follow(child)
}

// follow returns what n points to, or n if it is no link.
func (w *walk) follow(n *node) (*node, error) {
	if !n.isLink() {
		return n, nil
	}
	if w.links++; w.links > MaxSymlinks {
		return nil, errLinkLoop
	}
	target, err := n.source.readLink(w.store, n)
	if err != nil {
		return nil, err
	}
	return w.resolve(n.parent, target)
}

// find looks for a part of a bundle, in any letter case. It returns nil if there is none.
func (s *Store) find(dir *node, name string) *node {
	w := walk{store: s, letters: anyCase}
	n, _ := w.resolve(dir, name)
	return n
}

// findDir is find for folders.
func (s *Store) findDir(dir *node, name string) *node {
	if n := s.find(dir, name); n != nil && n.isDir() {
		return n
	}
	return nil
}

// contents returns what the entries of dir lead to, without broken links. dir may be nil.
func (s *Store) contents(dir *node) []*node {
	if dir == nil {
		return nil
	}
	var found []*node
	for _, entry := range dir.entries() {
		w := walk{store: s}
		if n, err := w.follow(entry); err == nil {
			found = append(found, n)
		}
	}
	return found
}

// hasSuffix reports whether name ends in one of the suffixes, in any letter case.
func hasSuffix(name string, suffixes ...string) bool {
	ext := path.Ext(name)
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.EqualFold(ext, suffix) })
}

// stem returns name without its suffix.
func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// foldName returns one spelling for all the names that a Mac takes to be the same.
func foldName(name string) string { return strings.ToLower(norm.NFC.String(name)) }
