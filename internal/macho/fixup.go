package macho

import (
	"encoding/binary"
	"fmt"
)

// A FixupStyle is the encoding of an image's fixups.
type FixupStyle uint8

const (
	FixupsClassic FixupStyle = iota // relocations and the indirect symbol table
	FixupsOpcodes                   // LC_DYLD_INFO
	FixupsChained                   // LC_DYLD_CHAINED_FIXUPS
)

func (s FixupStyle) String() string { return [...]string{"classic", "opcodes", "chained"}[s] }

// FixupStyle tells the encoding without reading the fixups.
func (f *File) FixupStyle() FixupStyle {
	switch {
	case f.linkedit.hasChains:
		return FixupsChained
	case f.linkedit.hasOpcodes:
		return FixupsOpcodes
	}
	return FixupsClassic
}

// Library ordinals that name no dependency.
const (
	OrdinalSelf           = 0
	OrdinalMainExecutable = -1
	OrdinalFlat           = -2
	OrdinalWeakDefinition = -3
)

// An Import is a symbol that an image binds to.
type Import struct {
	Name    string // with its leading underscore
	Ordinal int    // within 1..len(Dependencies), or one of the Ordinal constants
	Weak    bool   // may be missing, and is then 0
	Lazy    bool   // bound lazily, so its absence does not stop a launch
	// Coalesce marks a bind of the weak stream, which overwrites an earlier
	// fixup of its slot. If nothing defines the symbol, resolve it to [Unbound].
	Coalesce bool
}

// Unbound, as an import's target, leaves the slots that bind to it alone.
const Unbound = ^uint64(0)

// A Fixup is one pointer-sized slot that the loader writes. Pointer signatures
// are dropped.
type Fixup struct {
	Offset uint64 // of the slot, from the header
	// Value is what is added to the header's address, for a rebase, or to the
	// symbol's, for a bind. It includes the pointer's top byte.
	Value  uint64
	Import int // index in [Fixups.Imports], or [Rebase]
}

// Rebase is the Import of a fixup that points into its own image.
const Rebase = -1

// Fixups are an image's rebases and binds, whatever their encoding. A loader
// resolves each of Imports once, then calls [Fixups.Apply].
type Fixups struct {
	Imports []Import

	file    *File
	addends []int64 // chained: by import, if the import format has them
	order   []int32 // opcodes: the import of each run of binds, in stream order
	classic []classicFixup
}

// Fixups reads the imports. Damage elsewhere shows when the fixups are walked.
func (f *File) Fixups() (*Fixups, error) {
	x := &Fixups{file: f}
	var err error
	switch f.FixupStyle() {
	case FixupsChained:
		err = x.readChainedImports()
	case FixupsOpcodes:
		err = x.readOpcodeImports()
	case FixupsClassic:
		err = x.readClassicImports()
	}
	if err != nil {
		return nil, err
	}
	return x, nil
}

// Walk calls visit for each fixup, in the order in which they are applied,
// reading the slots from the file.
func (x *Fixups) Walk(visit func(Fixup)) error {
	w := x.newWalker(nil)
	w.visit = visit
	return w.walk()
}

// FixupCounts says what applying an image's fixups took.
type FixupCounts struct {
	Rebases, Binds int
	DirtyPages     int // pages written to, of the architecture's size
}

// Apply fixes up a freshly mapped image. image is the memory from the header
// on, at least File.VMSize bytes, of which only the file-backed parts of
// writable segments are touched; base is the header's address in the guest; and
// targets has the address of each of x.Imports, without addends.
func (x *Fixups) Apply(image []byte, base uint64, targets []uint64) (FixupCounts, error) {
	if length(image) < x.file.VMSize || len(targets) != len(x.Imports) {
		return FixupCounts{}, fmt.Errorf("fixups need %d bytes and %d targets, not %d and %d",
			x.file.VMSize, len(x.Imports), len(image), len(targets))
	}
	w := x.newWalker(image)
	w.base, w.targets = base, targets
	err := w.walk()
	return w.counts, err
}

// A walker decodes fixups of any encoding, and applies or reports each.
type walker struct {
	*Fixups
	segments []fixupSegment
	budget   uint64  // fixups that the file may still ask for
	threaded []Fixup // early arm64e: the table that the bind stream builds for its chains

	visit   func(Fixup) // if nil, fixups are applied
	base    uint64
	targets []uint64
	counts  FixupCounts
	damage  error

	pageSize, lastPage uint64
}

// A fixupSegment is the part of a segment that may hold fixups.
type fixupSegment struct {
	data   []byte // empty unless the segment is writable
	offset uint64 // from the header
	dirty  []bool // by page
}

func (x *Fixups) newWalker(image []byte) *walker {
	f := x.file
	w := &walker{
		Fixups:   x,
		segments: make([]fixupSegment, len(f.Segments)),
		// A slot of 8 bytes is written at most once by each of the four streams.
		budget:   length(f.Data) / 2,
		pageSize: f.Arch.PageSize(),
		lastPage: Unbound,
	}
	for i := range f.Segments {
		s := &f.Segments[i]
		if s.Prot&ProtWrite == 0 || s.FileSize == 0 || !fits(s.Addr-f.Base, s.FileSize, f.VMSize) {
			continue
		}
		seg := fixupSegment{data: s.Data, offset: s.Addr - f.Base}
		if image != nil {
			seg.data = span{seg.offset, s.FileSize}.in(image)
			seg.dirty = make([]bool, s.FileSize/w.pageSize+1)
		}
		w.segments[i] = seg
	}
	return w
}

func (w *walker) walk() error {
	switch w.file.FixupStyle() {
	case FixupsChained:
		w.passOver(w.walkChains())
	case FixupsOpcodes:
		w.passOver(w.walkOpcodes())
	default:
		w.walkClassic()
	}
	return w.damage
}

// fix handles one fixup. The slot at off must lie within seg.data.
func (w *walker) fix(seg *fixupSegment, off uint64, imp int, value uint64) {
	if w.visit != nil {
		w.visit(Fixup{seg.offset + off, value, imp})
		return
	}
	if imp == Rebase {
		value += w.base
		w.counts.Rebases++
	} else {
		if w.targets[imp] == Unbound {
			return
		}
		value += w.targets[imp]
		w.counts.Binds++
	}
	binary.LittleEndian.PutUint64(seg.data[off:], value)
	if page := seg.offset + off&^(w.pageSize-1); page != w.lastPage {
		w.lastPage = page
		if dirty := &seg.dirty[off/w.pageSize]; !*dirty {
			*dirty = true
			w.counts.DirtyPages++
		}
	}
}

// rebase handles a slot that holds an unslid address.
func (w *walker) rebase(seg *fixupSegment, off uint64) {
	w.fix(seg, off, Rebase, u64(seg.data, off)-w.file.Base)
}

const (
	msgOutsideSegment = "fixup lies outside the writable segments"
	msgTooManyFixups  = "more fixups than the file has room for"
)

func (f *File) checkOrdinal(at uint64, imp Import) error {
	if imp.Ordinal < OrdinalWeakDefinition || imp.Ordinal > len(f.Dependencies) {
		return errName(at, fmt.Sprintf("library ordinal %d is out of range", imp.Ordinal), imp.Name)
	}
	return nil
}

// An importSet numbers the distinct imports of an encoding that has no table of them.
type importSet map[Import]int32

func (s importSet) intern(x *Fixups, at uint64, imp Import) (int32, error) {
	i, ok := s[imp]
	if !ok {
		if err := x.file.checkOrdinal(at, imp); err != nil {
			return 0, err
		}
		i = int32(len(x.Imports))
		s[imp], x.Imports = i, append(x.Imports, imp)
	}
	return i, nil
}
