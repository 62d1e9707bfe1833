package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Mount is the virtual folder in which a confined store shows what was named.
const Mount = "/premain"

var bundleSuffixes = []string{
	".app", ".appex", ".xpc", ".systemextension", ".framework", ".xcframework", ".bundle", ".plugin", ".xctest",
}

// prefixFolders are the parts of an installation prefix, whose binaries refer to one another.
var prefixFolders = []string{"bin", "sbin", "libexec", "lib", "Frameworks"}

// An argument is one PATH of the command line.
type argument struct {
	arg   string      // as it was typed
	real  string      // on the host, absolute and slash-separated
	mode  fs.FileMode // of real
	reach string      // the file or folder that naming it opens to the launch
	top   string      // the folder above which no name is shown
}

func newArgument(arg string) (argument, error) {
	resolved, err := realPath(arg)
	if err != nil {
		return argument{}, &Error{Path: arg, Err: cause(err)}
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return argument{}, &Error{Path: arg, Err: cause(err)}
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return argument{}, &Error{Path: arg, Err: errIrregular}
	}
	a := argument{arg: arg, real: filepath.ToSlash(resolved), mode: info.Mode()}
	a.reach, a.top = reachOf(a.real, info.IsDir())
	return a, nil
}

var errIrregular = fmt.Errorf("%w but a pipe, socket or device: save it to a file first", ErrNotFile)

func realPath(name string) (string, error) {
	if name == "" {
		return "", errors.New("an empty path")
	}
	if !filepath.IsAbs(name) {
		dir, err := os.Getwd()
		if err != nil {
			return "", err
		}
		if filepath.VolumeName(name) != "" || os.IsPathSeparator(name[0]) { // Windows: C:x or \x
			name, err = filepath.Abs(name)
		} else {
			name = dir + string(filepath.Separator) + name // not Join: ".." must follow links
		}
		if err != nil {
			return "", err
		}
	}
	return filepath.EvalSymlinks(name)
}

// reachOf applies the rules of the package comment to a real path.
func reachOf(name string, isDir bool) (reach, top string) {
	product := outermostBundle(name)
	folder := path.Dir(product)
	isLibrary := hasSuffix(product, ".framework", ".xcframework", ".bundle", ".plugin", ".xctest")
	if (isDir || product != name) && !isLibrary {
		return product, folder
	}
	if slices.Contains(prefixFolders, path.Base(folder)) {
		folder = path.Dir(folder)
	}
	return folder, folder
}

// outermostBundle returns the last bundle around name, or name. A folder whose
// name merely ends like a bundle's, such as com.example.app, does not count.
func outermostBundle(name string) string {
	outermost := name
	for dir := path.Dir(name); dir != path.Dir(dir); dir = path.Dir(dir) {
		if hasSuffix(dir, bundleSuffixes...) && slices.ContainsFunc(
			[]string{"Info.plist", "Contents", "Versions", stem(path.Base(dir))},
			func(mark string) bool {
				_, err := os.Lstat(filepath.FromSlash(dir + "/" + mark))
				return err == nil
			}) {
			outermost = dir
		}
	}
	return outermost
}

func withSlash(dir string) string { return strings.TrimSuffix(dir, "/") + "/" }

// graft builds the tree down to each argument and returns their nodes. All keep
// their places relative to one another, below their deepest common folder.
func (s *Store) graft(args []argument) []*node {
	s.hostTop = withSlash(args[0].top)
	if s.unconfined() {
		s.hostTop = "/" // where paths start with a drive, the loop shortens this to ""
	}
	for _, a := range args {
		for !strings.HasPrefix(withSlash(a.top), s.hostTop) {
			s.hostTop, _ = path.Split(strings.TrimSuffix(s.hostTop, "/"))
		}
	}
	sourceOf := func(host string) source {
		if slices.ContainsFunc(args, func(a argument) bool { return strings.HasPrefix(withSlash(host), withSlash(a.reach)) }) {
			return hostPath(filepath.FromSlash(host))
		}
		return nil
	}
	s.mount.source = sourceOf(s.hostTop)
	nodes := make([]*node, len(args))
	for i, a := range args {
		at, host := s.mount, s.hostTop
		for part := range strings.FieldsFuncSeq(strings.TrimPrefix(withSlash(a.real), s.hostTop), func(r rune) bool { return r == '/' }) {
			host += part
			next := at.named[part]
			if next == nil {
				mode := fs.ModeDir
				if host == a.real {
					mode = a.mode
				}
				next = at.add(part, mode, sourceOf(host))
				if at.named == nil {
					at.named = map[string]*node{}
				}
				at.named[part] = next
			}
			at, host = next, host+"/"
		}
		nodes[i], s.spellings[at.path] = at, a.arg
	}
	return nodes
}

// virtualPath translates the absolute target of a link on the host.
func (s *Store) virtualPath(host string) (string, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(host), s.hostTop); ok {
		return s.mount.path + "/" + rest, nil
	}
	return "", ErrOutside
}
