package event

import (
	"slices"

	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// Loader is what the dynamic loader announces.
type Loader struct {
	// Searching comes before the attempts to find a library that is not loaded.
	Searching Topic[LibrarySearch]
	Attempted Topic[LibraryAttempt]
	// Loaded comes when an image joins the load list, before it is bound.
	Loaded        Topic[ImageRef]
	Unloaded      Topic[ImageRef]
	SegmentMapped Topic[SegmentMapping]
	// Bound comes once for each import that was found, however many slots use it.
	Bound      Topic[SymbolBinding]
	Interposed Topic[Interposition]
	// Initializing comes before each initializer function; +load is the runtime's.
	Initializing Topic[InitializerCall]
	Notified     Topic[LoaderNotification]
	// Called is a call of dlopen or its kin, written as in C.
	Called Topic[string]
	// Opening is the path that a guest passes to dlopen.
	Opening Topic[string]
	// Watching is a function that a guest wants called for each image.
	Watching Topic[mem.Addr]

	// The rest come only from a loader that keeps going, and never from a
	// guest's own dlopen, which is free to fail.

	// MissingLibrary comes once for each required library that cannot be loaded.
	MissingLibrary Topic[MissingLibrary]
	// AbsentLibrary is a weak library that cannot be loaded, which is no fault.
	AbsentLibrary Topic[MissingLibrary]
	// NewerLibrary is a required library that the system supplies to this launch,
	// but that nothing supplies on the oldest OS versions which the plan supports.
	NewerLibrary  Topic[MissingLibrary]
	MissingSymbol Topic[MissingSymbol]
	// UncheckedSymbol is a symbol that no image defines, but that a placeholder
	// library, the host app or the final link may.
	UncheckedSymbol Topic[MissingSymbol]
	Malformed       Topic[MalformedImage]
	Encrypted       Topic[EncryptedImage]
}

// ImageRef names an image in an event.
type ImageRef struct {
	// Name is the file's own name, and Path its path as reports show it.
	Name, Path string
	Header     mem.Addr
	UUID       macho.UUID
	// System marks a built-in or placeholder library, and Host the empty app
	// into which libraries are linked when there is no executable.
	System, Host bool
}

// LibrarySearch is a request for a library.
type LibrarySearch struct {
	Path   string
	Client ImageRef
}

// Refusal is why a path did not give a library.
type Refusal string

// The reasons for which a path is refused.
const (
	NoSuchFile Refusal = "no-such-file"
	// OutOfReach is a path outside the system and outside what the user named. It
	// was not looked up: on a Mac it may exist, on other devices it does not.
	OutOfReach    Refusal = "out-of-reach"
	NotALibrary   Refusal = "not-a-library"
	WrongArch     Refusal = "wrong-architecture"
	WrongPlatform Refusal = "wrong-platform"
	InvalidImage  Refusal = "malformed"
	Undecryptable Refusal = "encrypted"
)

// LibraryAttempt is one path tried for a library.
type LibraryAttempt struct {
	Path string
	// Source is where the path came from, such as "@rpath" or "DYLD_LIBRARY_PATH".
	Source string
	// Refusal is empty if the library was found, and Reason is dyld's text for it.
	Refusal Refusal
	Reason  string
	// Have and Need are the architectures or platforms that did not match.
	Have, Need []string
}

// FileExists reports whether there is a file at the path.
func (a LibraryAttempt) FileExists() bool { return a.Refusal != NoSuchFile && a.Refusal != OutOfReach }

// MissingLibrary is a dependency, or a library that the user named, that could
// not be loaded.
type MissingLibrary struct {
	// Path is the install name as the client wrote it.
	Path string
	// Chain leads from the executable or host to the client, which is last.
	Chain []ImageRef
	// Attempts are the distinct paths tried, in order.
	Attempts []LibraryAttempt
	// Rpaths are the distinct run paths in force, as written.
	Rpaths []string
	// Since is the OS version from which the system supplies the library, or 0.
	Since macho.Version
	// Named says that the library is one of the plan's, not a dependency.
	Named bool
	// HostMaySupply says that there is no executable, and no file was found.
	HostMaySupply bool
	// Message is what dyld prints.
	Message string
}

// Client is the image that needs the library.
func (m MissingLibrary) Client() ImageRef { return m.Chain[len(m.Chain)-1] }

// Refused is the first attempt that found a file, which tells a library that is
// unfit from one that is not there.
func (m MissingLibrary) Refused() (LibraryAttempt, bool) {
	if i := slices.IndexFunc(m.Attempts, LibraryAttempt.FileExists); i >= 0 {
		return m.Attempts[i], true
	}
	return LibraryAttempt{}, false
}

// SymbolScope is where an import is sought.
type SymbolScope string

// The scopes of an import.
const (
	TwoLevel       SymbolScope = "two-level"
	FlatNamespace  SymbolScope = "flat"
	WeakDefinition SymbolScope = "weak-definition"
	// Dlsym is a guest's call of dlsym.
	Dlsym SymbolScope = "dlsym"
)

// MissingSymbol is an import that nothing defines. A weak import is never one,
// nor is an import from a missing library.
type MissingSymbol struct {
	Symbol   string // with its leading underscore
	Importer ImageRef
	// Scope, unless it is TwoLevel, includes the built-in libraries, which have
	// only a part of what the real ones export.
	Scope SymbolScope
	// Library is the install name that a two-level import names, and Provider the
	// image found for it. Provider is zero if the library is weak and absent.
	Library  string
	Provider ImageRef
	// Lazy says that the launch survives, and the first call crashes.
	Lazy bool
	// Message is what dyld prints.
	Message string
}

// SymbolBinding is an import and its definition.
type SymbolBinding struct {
	Symbol   string
	Importer ImageRef
	// Provider is zero for an unchecked symbol. Addr is 0 for an absent weak import.
	Provider                ImageRef
	Addr                    mem.Addr
	Scope                   SymbolScope
	Weak, Lazy, Placeholder bool
}

// Flaw is a way in which an image can be malformed.
type Flaw string

// The flaws whose gravity depends on an image's SDK.
const (
	RepeatedRpath      Flaw = "repeated-rpath"
	RepeatedDependency Flaw = "repeated-dependency"
	RepeatedSegment    Flaw = "repeated-segment"
	NoUUID             Flaw = "no-uuid"
	NoDependency       Flaw = "no-dependency"
	WritableDataConst  Flaw = "writable-data-const"
)

// MalformedImage is a flaw in an image that was loaded all the same.
type MalformedImage struct {
	Image ImageRef
	Flaw  Flaw
	// Subject is the repeated run path, install name or segment name.
	Subject string
	// Fatal says that dyld refuses the flaw in an image with this SDK. Otherwise
	// only macOS 15.4 did.
	Fatal bool
	Build macho.Build
	// Message is what dyld prints.
	Message string
}

// EncryptedImage is an image of which a part cannot be read.
type EncryptedImage struct {
	Image ImageRef
	Range mem.Range
	// Sections are those that the range touches, such as "__TEXT,__objc_methname".
	Sections []string
}

// SegmentMapping is a segment placed in the address space.
type SegmentMapping struct {
	Image ImageRef
	Name  string
	Range mem.Range
	Perm  mem.Perm
}

// Interposition is one tuple of an interposing library.
type Interposition struct {
	Image                 ImageRef
	Original, Replacement mem.Addr
	// Symbol is the original's name, if it is an import.
	Symbol string
}

// InitializerCall is an initializer function that is about to run.
type InitializerCall struct {
	Image ImageRef
	Addr  mem.Addr
}

// LoaderNotification is a call of one of the runtime's or the guest's image callbacks.
type LoaderNotification struct {
	// Callback is "objc-mapped", "objc-init", "objc-unmapped", "add" or "remove".
	Callback string
	Image    ImageRef
}
