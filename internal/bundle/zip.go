package bundle

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/edsrzf/mmap-go"
	"github.com/klauspost/compress/zip"
	"golang.org/x/text/encoding/charmap"
)

// A zip is read in place. Its entries appear below the zip's own virtual path,
// a stored one as a window on the zip's mapping, and a compressed one inflated
// into memory when it is first opened.

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

type zipArchive struct {
	data      []byte
	allowance int64         // how much may be inflated
	inflated  *atomic.Int64 // how much has been, counting the zips inside this one
	depth     int           // the number of zips around this one
	names     int           // the files and folders placed so far
}

// mountZip returns the top folder of the zip file n.
func (s *Store) mountZip(n *node) (*node, error) {
	if n.zip != nil {
		return n.zip, nil
	}
	file, err := s.load(n)
	if err != nil {
		return nil, err
	}
	size := int64(len(file.Data))
	archive := &zipArchive{data: file.Data, allowance: max(MinZipAllowance, MaxZipRatio*size), inflated: new(atomic.Int64)}
	if entry, ok := n.source.(zipEntry); ok {
		outer := entry.archive
		archive.allowance, archive.inflated, archive.depth = outer.allowance, outer.inflated, outer.depth+1
	}
	if archive.depth >= MaxZipNesting {
		return nil, s.fault(n, fmt.Errorf("zips are nested deeper than the limit of %d", MaxZipNesting))
	}
	entries, err := readDirectory(file.Data)
	if err != nil {
		return nil, s.fault(n, err)
	}
	top := &node{name: n.name, path: n.path, parent: n.parent, mode: fs.ModeDir, source: zipEntry{}, sealed: true}
	for _, entry := range entries {
		if err := archive.place(top, entry); err != nil {
			return nil, s.fault(n, err)
		}
	}
	n.zip = top
	return top, nil
}

var errLongDirectory = fmt.Errorf("its list of entries is over the limit of %d MiB", MaxZipDirectory>>20)

// directoryReader stops the zip package, which would read a list of any length.
type directoryReader struct {
	data *bytes.Reader
	left int
	done bool // what is read now is the entries
}

func (r *directoryReader) ReadAt(p []byte, offset int64) (int, error) {
	if !r.done {
		if r.left -= len(p); r.left < 0 {
			return 0, errLongDirectory
		}
	}
	return r.data.ReadAt(p, offset)
}

func readDirectory(data []byte) ([]*zip.File, error) {
	source := &directoryReader{data: bytes.NewReader(data), left: MaxZipDirectory}
	reader, err := zip.NewReader(source, int64(len(data)))
	source.done = true
	switch {
	case errors.Is(err, errLongDirectory):
		return nil, err
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return nil, fmt.Errorf("a truncated or damaged zip (%w)", err)
	}
	return reader.File, nil
}

// place adds entry to the tree below top, with the folders that its name implies.
func (z *zipArchive) place(top *node, entry *zip.File) error {
	name := entry.Name
	if len(name) > MaxPathLength {
		return fmt.Errorf("an entry's name is over the limit of %d bytes", MaxPathLength)
	}
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // the format's default; every byte decodes
	}
	name = strings.ReplaceAll(name, `\`, "/")
	parts := slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return part == "" || part == "." })
	if len(parts) == 0 || slices.Contains(parts, "..") || slices.ContainsFunc(parts, isLitter) {
		return nil
	}
	dir, last := top, len(parts)-1
	for _, part := range parts[:last] {
		dir = z.folder(dir, part)
	}
	if mode := entry.Mode(); mode.IsDir() || strings.HasSuffix(name, "/") {
		z.folder(dir, parts[last])
	} else if old := dir.known(parts[last]); old == nil || !old.isDir() {
		dir.add(parts[last], mode&fs.ModeSymlink, zipEntry{z, entry})
		z.names++
	}
	if z.names > MaxZipEntries {
		return fmt.Errorf("its files and folders are over the limit of %d", MaxZipEntries)
	}
	return nil
}

func (z *zipArchive) folder(dir *node, name string) *node {
	if child := dir.known(name); child != nil && child.isDir() {
		return child
	}
	z.names++
	return dir.add(name, fs.ModeDir, zipEntry{})
}

// A zipEntry is a file or link in a zip. The zero value is a folder.
type zipEntry struct {
	archive *zipArchive
	file    *zip.File
}

func (zipEntry) list(*node) error { return nil } // mountZip has placed every entry

func (e zipEntry) readLink(*Store, *node) (string, error) {
	target, err := e.head(maxLinkSize)
	if err != nil {
		return "", err
	}
	return relativeLink(string(target))
}

func (e zipEntry) open() (io.ReadCloser, error) {
	const encrypted = 1 // bit of the general purpose flags
	if e.file.Flags&encrypted != 0 {
		return nil, errors.New("the zip is protected by a password: unpack it first")
	}
	r, err := e.file.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, fmt.Errorf("zip compression method %d is not supported: unpack the zip first", e.file.Method)
	}
	return r, damagedEntry(err)
}

func damagedEntry(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("damaged in its zip (%w)", err)
}

func (e zipEntry) head(n int) ([]byte, error) {
	r, err := e.open()
	if err != nil {
		return nil, err
	}
	data, err := readHead(n, func() (io.ReadCloser, error) { return r, nil })
	return data, damagedEntry(err)
}

func (e zipEntry) load(s *Store) (content, error) {
	size := e.file.UncompressedSize64
	if err := checkSize(size); err != nil || size == 0 {
		return content{}, err
	}
	r, err := e.open()
	if err != nil {
		return content{}, err
	}
	defer r.Close()
	if e.file.Method == zip.Store {
		return e.window()
	}
	if z := e.archive; z.inflated.Add(int64(size)) > z.allowance {
		z.inflated.Add(-int64(size))
		return content{}, fmt.Errorf("inflating its %d MiB would pass the limit of %d MiB for this zip: unpack it first", size>>20, z.allowance>>20)
	}
	// Memory outside the Go heap goes back to the system at Close, not at some later collection.
	data, err := mmap.MapRegion(nil, int(size), mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return content{}, fmt.Errorf("no memory to inflate it: %w", err)
	}
	s.onClose(data.Unmap)
	const step = 4 << 20 // some milliseconds of work
	for chunk := range slices.Chunk(data, step) {
		if err := s.ctx.Err(); err != nil {
			return content{}, err
		}
		if _, err := io.ReadFull(r, chunk); err != nil {
			return content{}, damagedEntry(err)
		}
	}
	_, err = io.Copy(io.Discard, r) // reading the end verifies the checksum
	return content{data: data}, damagedEntry(err)
}

// window returns the bytes of a stored entry where they lie.
func (e zipEntry) window() (content, error) {
	start, err := e.file.DataOffset()
	if err != nil {
		return content{}, damagedEntry(err)
	}
	end := start + int64(e.file.UncompressedSize64)
	if start < 0 || end < start || end > int64(len(e.archive.data)) {
		return content{}, damagedEntry(io.ErrUnexpectedEOF)
	}
	return content{data: e.archive.data[start:end:end]}, nil
}

// inflateAhead inflates the binaries of zipped bundles on all cores, largest
// first. A launch needs them all, and would ask for one at a time. Errors wait
// for whoever opens the file.
func (s *Store) inflateAhead(products []*product) {
	var binaries []*node
	seen := map[*node]bool{}
	for queue := slices.Clone(products); len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		if _, zipped := p.top.source.(zipEntry); !zipped || p.binary == nil || seen[p.binary] {
			continue
		}
		seen[p.binary], binaries = true, append(binaries, p.binary)
		if p.bundle == nil {
			continue
		}
		for _, library := range s.librariesIn(p.bundle, seen, nil) {
			if binary, err := s.binaryOf(library); err == nil {
				binaries = append(binaries, binary)
			}
		}
		programs, _ := s.programsIn(p)
		queue = append(queue, programs...)
	}
	size := func(n *node) uint64 {
		if entry, ok := n.source.(zipEntry); ok && entry.file != nil {
			return entry.file.UncompressedSize64
		}
		return 0
	}
	slices.SortFunc(binaries, func(a, b *node) int { return cmp.Compare(size(b), size(a)) })
	inParallel(len(binaries), func(i int) { _, _ = s.binary(binaries[i]) })
}
