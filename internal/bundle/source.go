package bundle

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/edsrzf/mmap-go"
)

// A source is where one node's content lies: on the host, in a zip or in an fs.FS.
type source interface {
	// list adds the entries of the folder to dir, keeping those that it has.
	list(dir *node) error
	// readLink returns the link's target as a virtual path.
	readLink(s *Store, link *node) (string, error)
	// head returns the first n bytes of the file, or all of a shorter one.
	head(n int) ([]byte, error)
	// load returns the whole file. What it acquires, it hands to s to release.
	load(s *Store) (content, error)
}

type content struct {
	data []byte
	file *os.File // set when data maps a whole file of the host
}

// A hostPath is a file or folder of the machine that we run on.
type hostPath string

func (p hostPath) join(name string) hostPath { return hostPath(filepath.Join(string(p), name)) }

func (p hostPath) list(dir *node) error {
	entries, err := os.ReadDir(string(p))
	addEntries(dir, entries, func(name string) source { return p.join(name) })
	return cause(err)
}

func addEntries(dir *node, entries []fs.DirEntry, sourceOf func(name string) source) {
	for _, entry := range entries {
		if name := entry.Name(); !isLitter(name) && dir.known(name) == nil {
			dir.add(name, entry.Type(), sourceOf(name))
		}
	}
}

func (p hostPath) readLink(s *Store, _ *node) (string, error) {
	target, err := os.Readlink(string(p))
	if err != nil {
		return "", cause(err)
	}
	if filepath.IsAbs(target) {
		return s.virtualPath(target)
	}
	return relativeLink(filepath.ToSlash(target))
}

func relativeLink(target string) (string, error) {
	if path.IsAbs(target) {
		return "", ErrOutside
	}
	return target, nil
}

func (p hostPath) head(n int) ([]byte, error) {
	return readHead(n, func() (io.ReadCloser, error) { return os.Open(string(p)) })
}

func readHead(n int, open func() (io.ReadCloser, error)) ([]byte, error) {
	r, err := open()
	if err != nil {
		return nil, cause(err)
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, int64(n)))
	return data, cause(err)
}

func (p hostPath) load(s *Store) (content, error) {
	file, err := os.Open(string(p))
	if err != nil {
		return content{}, cause(err)
	}
	s.onClose(file.Close)
	info, err := file.Stat()
	if err != nil {
		return content{}, cause(err)
	}
	if err := checkSize(uint64(info.Size())); err != nil || info.Size() == 0 {
		return content{}, err
	}
	data, err := mmap.MapRegion(file, int(info.Size()), mmap.RDONLY, 0, 0)
	if err != nil {
		return content{}, fmt.Errorf("cannot be mapped: %w", err)
	}
	s.onClose(data.Unmap)
	return content{data: data, file: file}, nil
}

func checkSize(size uint64) error {
	if size > MaxFileSize {
		return fmt.Errorf("its %d MiB are over the limit of %d MiB for one file", size>>20, MaxFileSize>>20)
	}
	return nil
}

// cause drops the host's path from err: our own messages name files by display path.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// An fsPath is a file or folder of an [fs.FS].
type fsPath struct {
	fsys fs.FS
	name string
}

func (p fsPath) list(dir *node) error {
	entries, err := fs.ReadDir(p.fsys, p.name)
	addEntries(dir, entries, func(name string) source { return fsPath{p.fsys, path.Join(p.name, name)} })
	return cause(err)
}

func (p fsPath) readLink(*Store, *node) (string, error) {
	target, err := fs.ReadLink(p.fsys, p.name)
	if err != nil {
		return "", cause(err)
	}
	return relativeLink(target)
}

func (p fsPath) head(n int) ([]byte, error) {
	return readHead(n, func() (io.ReadCloser, error) { return p.fsys.Open(p.name) })
}

func (p fsPath) load(*Store) (content, error) {
	data, err := fs.ReadFile(p.fsys, p.name)
	return content{data: data}, cause(err)
}
