package bundle

import (
	"context"
	"io/fs"
	"strings"
)

// Browse opens files that are no products, such as dSYMs. It gives the file at a path,
// or else those in the folder or zip there whose virtual path is wanted. A zip that is
// wanted is looked into as well. The path is the host's, unless fsys is set.
//
// The files have no Slices, and are valid until the store is closed.
func Browse(ctx context.Context, fsys fs.FS, name string, wanted func(path string) bool) (*Store, []*File, error) {
	s := newStore(ctx, false)
	var top *node
	if fsys == nil {
		a, err := newArgument(name)
		if err != nil {
			return nil, nil, err
		}
		top = s.graft([]argument{a})[0]
	} else {
		s.mount.source = fsPath{fsys, "."}
		w := walk{store: s}
		var err error
		if top, err = w.resolve(s.mount, "./"+name); err != nil {
			return nil, nil, &Error{Path: name, Err: err}
		}
	}
	b := browser{Store: s, wanted: wanted, seen: map[*node]bool{}}
	if err := b.visit(top, true); err != nil {
		_ = s.Close()
		return nil, nil, err
	}
	return s, b.found, nil
}

type browser struct {
	*Store
	wanted func(path string) bool
	seen   map[*node]bool
	found  []*File
}

func (b *browser) visit(n *node, named bool) (err error) {
	if b.seen[n] || !named && !n.isDir() && (strings.HasPrefix(n.name, "._") || !b.wanted(n.path)) {
		return nil
	}
	b.seen[n] = true
	if head, _ := n.head(); isZip(head) {
		if n, err = b.mountZip(n); err != nil {
			return err
		}
	}
	if !n.isDir() {
		file, err := b.load(n)
		b.found = append(b.found, file)
		return err
	}
	for _, entry := range b.contents(n) {
		if err := b.visit(entry, false); err != nil {
			return err
		}
	}
	return nil
}
