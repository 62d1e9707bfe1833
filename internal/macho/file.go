package macho

import (
	"fmt"
	"sync"
)

// A FileType is the header's filetype.
type FileType uint32

const (
	TypeObject    FileType = 1
	TypeExecute   FileType = 2
	TypeDylib     FileType = 6
	TypeDylinker  FileType = 7
	TypeBundle    FileType = 8
	TypeDylibStub FileType = 9
	TypeDSYM      FileType = 10
)

// Loadable reports whether dyld maps files of this type.
func (t FileType) Loadable() bool { return t == TypeExecute || t == TypeDylib || t == TypeBundle }

func (t FileType) String() string {
	names := [...]string{
		1: "object file", "executable", "fixed VM library", "core dump", "preloaded executable", "dylib",
		"dynamic linker", "bundle", "dylib stub", "dSYM", "kernel extension", "file set",
	}
	if t == 0 || uint64(t) >= uint64(len(names)) {
		return fmt.Sprintf("file type %#x", uint32(t))
	}
	return names[t]
}

// Flags are the header's MH_* flags.
type Flags uint32

const (
	FlagNoUndefs              Flags = 0x1
	FlagDyldLink              Flags = 0x4
	FlagTwoLevel              Flags = 0x80
	FlagSubsectionsViaSymbols Flags = 0x2000
	FlagWeakDefines           Flags = 0x8000
	FlagBindsToWeak           Flags = 0x10000
	FlagNoReexportedDylibs    Flags = 0x100000
	FlagPIE                   Flags = 0x200000
	FlagHasTLVDescriptors     Flags = 0x800000
	FlagAppExtensionSafe      Flags = 0x2000000
	FlagSimulatorSupport      Flags = 0x8000000
)

// HeaderSize is the size of mach_header_64; the load commands follow it.
const HeaderSize = 32

// A File is one 64-bit Mach-O file. Its fields must not be changed.
//
// Addresses are unslid, as written in the file. Whatever is called an offset
// "from the header" is an address minus Base.
type File struct {
	Data    []byte
	Arch    Arch
	Subtype uint32 // as written, capability bits included
	Type    FileType
	Flags   Flags

	Base     uint64 // address of the header, which is that of __TEXT
	VMSize   uint64 // bytes from the header to the end of the last segment
	Segments []Segment
	Sections []Section // of all segments; symbols number them from 1

	InstallName          string
	CurrentVersion       Version
	CompatibilityVersion Version
	Dependencies         []Dependency // ordinal n is Dependencies[n-1]
	Rpaths               []string     // as written, repeats included
	Environment          []string     // LC_DYLD_ENVIRONMENT, as NAME=value
	LinkerOptions        [][]string   // LC_LINKER_OPTION, such as {"-framework", "UIKit"}

	Builds     []Build // empty in very old files, two in a zippered one
	UUID       UUID
	HasUUID    bool
	Entry      Entry
	Routines   []uint64 // LC_ROUTINES_64 initializers, as offsets from the header
	Encryption Encryption

	linkedit linkedit

	byAddressOnce sync.Once
	byAddress     []symbolAddress
	exportsOnce   sync.Once
	exportsByName map[string]Export
}

// A Dependency is a library that an image loads.
type Dependency struct {
	Path                 string
	Flags                DependencyFlags
	CurrentVersion       Version
	CompatibilityVersion Version
}

// DependencyFlags give the kind of a dependency, whichever command form wrote it.
type DependencyFlags uint32

const (
	DependencyWeak DependencyFlags = 1 << iota
	DependencyReexport
	DependencyUpward
	DependencyDelayInit
)

// Weak reports that the library may be missing.
func (d Dependency) Weak() bool { return d.Flags&DependencyWeak != 0 }

// Reexport reports that the library's exports count as the client's.
func (d Dependency) Reexport() bool { return d.Flags&DependencyReexport != 0 }

// Upward reports that the library need not be initialized first.
func (d Dependency) Upward() bool { return d.Flags&DependencyUpward != 0 }

// DelayInit reports that the library is not initialized until it is opened.
func (d Dependency) DelayInit() bool { return d.Flags&DependencyDelayInit != 0 }

// A UUID identifies one build of an image.
type UUID [16]byte

func (u UUID) String() string {
	return fmt.Sprintf("%X-%X-%X-%X-%X", u[:4], u[4:6], u[6:8], u[8:10], u[10:])
}

// An EntryKind says which command gave an executable its entry point.
type EntryKind uint8

const (
	EntryNone       EntryKind = iota
	EntryMain                 // LC_MAIN: a C main function
	EntryUnixThread           // LC_UNIXTHREAD: a start routine that finds its arguments on the stack
)

// Entry is where an executable starts.
type Entry struct {
	Kind      EntryKind
	Offset    uint64 // from the header
	StackSize uint64 // zero for the default
}

// Encryption is the content of LC_ENCRYPTION_INFO_64.
type Encryption struct {
	Offset, Size uint64 // a range of the file
	ID           uint32
}

// Encrypted reports whether the range of f.Encryption is unreadable.
func (f *File) Encrypted() bool { return f.Encryption.ID == 1 }

// Build returns the first platform that the file names. If it names none, that
// is the macOS version which a Mac assumes.
func (f *File) Build() Build {
	if len(f.Builds) > 0 {
		return f.Builds[0]
	}
	v := NewVersion(10, 5, 0)
	if f.Arch.IsARM64() {
		v = NewVersion(11, 0, 0)
	}
	return Build{MacOS, v, v}
}

// BuildFor returns the file's versions for a platform, if it was built for it.
func (f *File) BuildFor(p Platform) (Build, bool) {
	for _, b := range f.Builds {
		if b.Platform == p {
			return b, true
		}
	}
	b := f.Build()
	return b, b.Platform == p
}

// Parse reads the header and load commands of a thin 64-bit file. Executables,
// dylibs and bundles must also pass the checks that dyld makes whatever the
// SDK; the others are the loader's policy, and File has the facts for them.
func Parse(data []byte) (*File, error) {
	switch kind := Sniff(data); kind {
	case KindThin, KindDSYM:
	case Kind32Bit:
		return nil, Err32Bit
	case KindOther:
		return nil, ErrNotMachO
	default:
		return nil, fmt.Errorf("%w but a %v", ErrNotMachO, kind)
	}
	if len(data) < HeaderSize {
		return nil, errAt(length(data), "truncated: the file ends inside the Mach-O header")
	}
	p := parser{File: &File{
		Data:    data,
		Arch:    archOf(u32(data, 4), u32(data, 8)),
		Subtype: u32(data, 8),
		Type:    FileType(u32(data, 12)),
		Flags:   Flags(u32(data, 24)),
	}}
	if err := p.readCommands(); err != nil {
		return nil, err
	}
	p.layOut()
	if p.Type.Loadable() {
		if err := p.validate(); err != nil {
			return nil, err
		}
	}
	return p.File, nil
}
