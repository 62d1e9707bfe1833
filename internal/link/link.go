// Package link turns a static library or an object file into a dylib, in
// memory, so that the loader and the runtime need no second way to read code.
//
// It links as if with -all_load and -undefined dynamic_lookup: every member is
// kept whole and in order, nothing is stripped or coalesced, and whatever stays
// undefined becomes a flat import, since the final link would supply it.
package link

import (
	"errors"
	"fmt"
	"sort"

	"github.com/premain-go/premain/internal/macho"
)

// An Image is the result of a link. Its header is at address 0, so addresses
// and offsets from the header are the same.
type Image struct {
	Data    []byte   // an MH_DYLIB; it does not alias the input
	Members []Member // in archive order

	// Duplicates are the symbols with two strong definitions, which a real link
	// refuses if it loads both members.
	Duplicates []Duplicate
	// Approximated are undefined symbols that code addresses directly, as it may
	// only within one image. Such a reference gets the address of a stub, which
	// is right for a function and not for data.
	Approximated []string
	// Frameworks and Libraries are what the members ask to be linked with.
	Frameworks, Libraries []string

	extents []extent // by address
}

// A Duplicate is a symbol that a later member defines again.
type Duplicate struct {
	Symbol        string
	Winner, Loser int // indexes in [Image.Members]
}

type extent struct {
	start, end uint64
	member     int
}

// MemberAt returns the member that contributed the byte at an offset from the
// header, or nil for what the linker made.
func (img *Image) MemberAt(offset uint64) *Member {
	i := sort.Search(len(img.extents), func(i int) bool { return img.extents[i].end > offset })
	if i == len(img.extents) || offset < img.extents[i].start {
		return nil
	}
	return &img.Members[img.extents[i].member]
}

// ErrOnlyBitcode reports a library with no machine code at all.
var ErrOnlyBitcode = errors.New("it holds only LLVM bitcode, which cannot be read: build it without link-time optimization")

// A linker holds the state of one link.
type linker struct {
	Image
	name    string
	arch    macho.Arch
	subtype uint32
	objects []*object

	globals  map[string]*symbol
	ordered  []*symbol // the globals, in order of first mention
	sections []*section
	byName   map[sectionName]*section
	segments []*segment

	synthetic
	unwind  unwindTables
	fixups  []fixup
	tlvBase uint64 // start of the thread-local template
}

// Link links one slice, an archive or an object file. Its install name is
// @rpath/name, which also names a lone object file's one member.
func Link(name string, data []byte) (*Image, error) {
	l := &linker{name: name, globals: map[string]*symbol{}, byName: map[sectionName]*section{}}
	// Read the members, gathering their sections and symbols.
	if err := l.readMembers(data); err != nil {
		return nil, err
	}
	// Settle aliases, commons and the symbols that a linker defines.
	l.resolveSymbols()
	// Find which symbols need a GOT slot or a stub, and make room for those.
	if err := l.eachInput(l.scanRelocations); err != nil {
		return nil, err
	}
	l.reserveSynthetic()
	// Give everything an address, and copy the content there.
	if err := l.layOut(len(data)); err != nil {
		return nil, err
	}
	// Patch the references, noting those that dyld must finish.
	if err := l.eachInput(l.relocate); err != nil {
		return nil, err
	}
	l.writeSynthetic()
	l.writeUnwindInfo()
	// Describe the result in __LINKEDIT and the load commands.
	l.writeHeader(l.writeLinkedit())
	l.describeMembers()
	image := l.Image
	return &image, nil
}

func (l *linker) eachInput(pass func(*input) error) error {
	for _, o := range l.objects {
		for _, in := range o.inputs {
			if in == nil {
				continue
			}
			if err := pass(in); err != nil {
				return fmt.Errorf("member %q, section %q: %w", l.Members[o.member].Name, in.source.Name, err)
			}
		}
	}
	return nil
}
