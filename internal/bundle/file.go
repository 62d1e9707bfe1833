package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/macho"
)

// A File is a binary in a [Store], valid until the store is closed. One file is
// one *File, by whatever path it was reached, so pointers compare for identity.
// Its fields must not be changed.
type File struct {
	Path   string // the real virtual path
	Name   string // the last component of Path
	Data   []byte // read-only
	Slices []macho.Slice

	// OS is the host's file, from which segments can be mapped at their offsets
	// in Data. It is nil for an entry of a zip or an fs.FS.
	OS *os.File

	store *Store
	node  *node

	slicing  sync.Once
	sliceErr error
	images   []func() (*macho.File, error) // one for each slice
	archives []func() (*macho.Archive, error)
}

// Display returns the path that reports show, such as "Demo.app/Frameworks/Kit.framework/Kit".
func (f *File) Display() string { return f.store.Display(f.Path) }

// Image parses one of f.Slices as a Mach-O file, once.
func (f *File) Image(slice macho.Slice) (*macho.File, error) { return f.images[f.indexOf(slice)]() }

// Archive parses one of f.Slices as a static library, once.
func (f *File) Archive(slice macho.Slice) (*macho.Archive, error) {
	return f.archives[f.indexOf(slice)]()
}

func (f *File) indexOf(slice macho.Slice) int {
	return slices.IndexFunc(f.Slices, func(s macho.Slice) bool { return s.Offset == slice.Offset })
}

// IsStatic reports whether f is for the static linker: an archive or an object file.
func (f *File) IsStatic() bool {
	return f.hasType(macho.TypeObject) ||
		slices.ContainsFunc(f.Slices, func(s macho.Slice) bool { return s.Kind == macho.KindArchive })
}

func (f *File) isExecutable() bool { return f.hasType(macho.TypeExecute) }

// hasType reads the header alone, which works for 32-bit and malformed files too.
func (f *File) hasType(t macho.FileType) bool {
	const typeOffset = 12
	return slices.ContainsFunc(f.Slices, func(s macho.Slice) bool {
		return (s.Kind == macho.KindThin || s.Kind == macho.Kind32Bit) &&
			len(s.Data) > typeOffset && macho.FileType(s.Data[typeOffset]) == t
	})
}

// binary loads n and lists its slices. Anything else is refused by its first
// bytes, before it is mapped or inflated.
func (s *Store) binary(n *node) (*File, error) {
	head, err := n.head()
	if err == nil {
		err = whyNoBinary(head)
	}
	if err != nil {
		return nil, s.fault(n, err)
	}
	f, err := s.load(n)
	if err != nil {
		return nil, err
	}
	f.slicing.Do(func() {
		f.Slices, f.sliceErr = macho.Slices(f.Data)
		for _, slice := range f.Slices {
			f.images = append(f.images, sync.OnceValues(func() (*macho.File, error) { return macho.Parse(slice.Data) }))
			f.archives = append(f.archives, sync.OnceValues(func() (*macho.Archive, error) { return macho.ParseArchive(slice.Data) }))
		}
	})
	if f.sliceErr != nil {
		return nil, s.fault(n, damaged(f.sliceErr))
	}
	return f, nil
}

func damaged(err error) error {
	if strings.HasPrefix(err.Error(), "truncated") {
		return err
	}
	return fmt.Errorf("truncated or malformed: %w", err)
}

func isBinary(n *node) bool {
	head, err := n.head()
	return err == nil && whyNoBinary(head) == nil
}

var (
	errDSYM = errors.New("a dSYM, which has debug symbols but no code: name the app or library that it belongs to")
	errLFS  = fmt.Errorf("%w but a Git LFS pointer: run \"git lfs pull\" to get the real file", macho.ErrNotMachO)
)

func isLFSPointer(head []byte) bool {
	return bytes.HasPrefix(head, []byte("version https://git-lfs."))
}

// whyNoBinary names what a file is, by its first bytes, unless it is a binary.
func whyNoBinary(head []byte) error {
	switch macho.Sniff(head) {
	case macho.KindThin, macho.KindFat, macho.Kind32Bit, macho.KindArchive:
		return nil
	case macho.KindDSYM:
		return errDSYM
	case macho.KindBitcode:
		return fmt.Errorf("%w but LLVM bitcode: build it without -flto", macho.ErrNotMachO)
	}
	if isLFSPointer(head) {
		return errLFS
	}
	if len(head) == 0 {
		return fmt.Errorf("%w: it is empty", macho.ErrNotMachO)
	}
	for _, format := range [...]struct{ magic, name string }{
		{"\x7fELF", "an ELF file, as for Linux or Android"},
		{"MZ", "a Windows program"},
		{"#!", "a script"},
		{"PK\x03\x04", "a zip"},
		{"\x1f\x8b", "a gzip file: unpack it first"},
		{"BZh", "a bzip2 file: unpack it first"},
		{"\xfd7zXZ", "an xz file: unpack it first"},
		{"7z\xbc\xaf", "a 7-Zip file: unpack it first"},
		{"xar!", "an installer package: unpack it first"},
		{"!<thin>", "a thin archive, whose members lie elsewhere: name those"},
		{"--- !tapi", "a .tbd stub, which lists symbols but has no code"},
		{"book\x00\x00\x00\x00mark", "a Finder alias: name its original"},
	} {
		if bytes.HasPrefix(head, []byte(format.magic)) {
			return fmt.Errorf("%w but %s", macho.ErrNotMachO, format.name)
		}
	}
	if target, ok := textLink(head); ok && bytes.HasPrefix(head, []byte("Versions/")) {
		return fmt.Errorf("%w but a symbolic link turned into text, whose target %q is missing", macho.ErrNotMachO, target)
	}
	return macho.ErrNotMachO
}
