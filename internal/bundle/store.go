package bundle

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// An Error says why an input cannot be used.
type Error struct {
	Path string // as the user would name it
	Err  error
}

func (e *Error) Error() string {
	if e.Path == "" {
		return e.Err.Error()
	}
	return e.Path + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// A Store is a read-only virtual file system that maps each file at most once.
// It is safe for concurrent use.
type Store struct {
	ctx         context.Context // ends the inflating of zip entries, the one slow job
	root, mount *node
	hostTop     string // the host's folder at mount, slash-separated and with a final slash

	// These are written only while planning.
	spellings map[string]string // how the user typed each named virtual path
	anchors   []string          // the folders from which display paths start

	mu      sync.Mutex
	files   map[string]func() (*File, error) // by real virtual path
	closers []func() error
}

func newStore(ctx context.Context, unconfined bool) *Store {
	root := &node{path: "/", mode: fs.ModeDir}
	s := &Store{ctx: ctx, root: root, mount: root, spellings: map[string]string{}, files: map[string]func() (*File, error){}}
	if !unconfined {
		s.mount = root.add(path.Base(Mount), fs.ModeDir, nil)
	}
	return s
}

// OpenFolder returns a confined store that shows one folder of the host at [Mount].
func OpenFolder(dir string) (*Store, error) {
	a, err := newArgument(dir)
	if err != nil {
		return nil, err
	}
	if !a.mode.IsDir() {
		return nil, &Error{Path: dir, Err: errors.New("not a folder")}
	}
	a.reach, a.top = a.real, a.real
	s := newStore(context.Background(), false)
	s.graft([]argument{a})
	s.spellings = nil
	return s, nil
}

func (s *Store) unconfined() bool { return s.mount == s.root }

// Open returns the binary at a virtual path, after symbolic links: a Mach-O
// file, a fat file or an archive. The same file always gives the same *File.
//
// The error is an [*Error]. It wraps [fs.ErrNotExist], [ErrOutside] or
// [ErrNotFile], or else says why the file is no binary.
func (s *Store) Open(name string) (*File, error) { return s.open(name, exactCase) }

func (s *Store) open(name string, letters letterCase) (*File, error) {
	n, err := s.lookUp(name, letters)
	if err != nil {
		return nil, err
	}
	return s.binary(n)
}

// Read returns the content of any file. It is valid until Close, and must not be changed.
func (s *Store) Read(name string) ([]byte, error) {
	n, err := s.lookUp(name, exactCase)
	if err != nil {
		return nil, err
	}
	file, err := s.load(n)
	if err != nil {
		return nil, err
	}
	return file.Data, nil
}

func (s *Store) lookUp(name string, letters letterCase) (*node, error) {
	if s.unconfined() {
		if n := hostNode(name); n != nil {
			return n, nil
		}
	}
	w := walk{store: s, letters: letters}
	n, err := w.resolve(s.root, name)
	if err == nil {
		n, err = w.followText(n)
	}
	if s.unconfined() && errors.Is(err, ErrOutside) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, &Error{Path: s.Display(name), Err: err}
	}
	return n, nil
}

// hostNode asks the host afresh, since a running program may have written the file.
func hostNode(name string) *node {
	if rest := strings.TrimPrefix(name, "/"); filepath.VolumeName(rest) != "" {
		name = rest
	}
	resolved, err := realPath(filepath.FromSlash(name))
	if err != nil {
		return nil
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return nil
	}
	virtual := path.Join("/", filepath.ToSlash(resolved))
	return &node{name: path.Base(virtual), path: virtual, mode: info.Mode().Type(), source: hostPath(resolved)}
}

// load maps or inflates the file n, once.
func (s *Store) load(n *node) (*File, error) {
	if _, err := n.head(); err != nil {
		return nil, s.fault(n, err)
	}
	s.mu.Lock()
	once, ok := s.files[n.path]
	if !ok {
		once = sync.OnceValues(func() (*File, error) {
			c, err := n.source.load(s)
			return &File{Path: n.path, Name: n.name, Data: c.data, OS: c.file, store: s, node: n}, err
		})
		s.files[n.path] = once
	}
	s.mu.Unlock()
	file, err := once()
	if err != nil {
		return nil, s.fault(n, err)
	}
	return file, nil
}

// Walk yields the virtual path of each regular file below a virtual folder, in order.
func (s *Store) Walk(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if n, err := s.lookUp(dir, exactCase); err == nil {
			eachFile(n, func(file *node) bool { return yield(file.path) })
		}
	}
}

func eachFile(n *node, yield func(*node) bool) bool {
	if n.mode.IsRegular() {
		return yield(n)
	}
	return !slices.ContainsFunc(n.entries(), func(entry *node) bool { return !eachFile(entry, yield) })
}

// Display shortens a virtual path, which need not exist, to what a report
// shows: "Demo.app/Frameworks/Kit.framework/Kit", whether or not the app came
// in a zip. A path outside the store, such as an install name, stays as it is.
func (s *Store) Display(name string) string {
	shortest := name
	if !s.unconfined() {
		shortest = strings.TrimPrefix(name, Mount+"/")
	}
	for _, anchor := range s.anchors {
		if rest, ok := strings.CutPrefix(name, anchor); ok && len(rest) < len(shortest) {
			shortest = rest
		}
	}
	return shortest
}

// fault blames n. While planning it names n by way of the user's own words;
// later errors may end up in a report, which must not depend on those.
func (s *Store) fault(n *node, err error) error {
	for above := n; above != nil; above = above.parent {
		if spelling, ok := s.spellings[above.path]; ok {
			if rest := strings.TrimPrefix(n.path, above.path); rest != "" {
				spelling = strings.TrimRight(spelling, `/\`) + filepath.FromSlash(rest)
			}
			return &Error{Path: spelling, Err: err}
		}
	}
	return &Error{Path: s.Display(n.path), Err: err}
}

func (s *Store) onClose(release func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closers = append(s.closers, release)
}

// Close unmaps and closes every file. Nothing that refers to their bytes may be
// used afterwards.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	for _, release := range slices.Backward(s.closers) {
		errs = append(errs, release())
	}
	s.closers = nil
	clear(s.files)
	return errors.Join(errs...)
}
