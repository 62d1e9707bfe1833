package event

import (
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Runtime is what the Objective-C runtime announces about images and classes.
type Runtime struct {
	// Log is a line that the runtime prints whether or not it was asked to:
	// misuse, and the last words of a fatal error.
	Log Topic[string]
	// Step ends each step of _objc_init and each pass of map_images.
	Step Topic[Step]

	ImagesMapping  Topic[int]
	ImageAdded     Topic[RuntimeImage]
	ImageLoading   Topic[RuntimeImage]
	ImageUnmapping Topic[RuntimeImage]
	// LaunchClasses is the number of classes in the first batch of images.
	LaunchClasses Topic[int]
	// Skipped is a list entry that a runtime told to keep going has passed over.
	Skipped Topic[Skipped]

	ClassRead         Topic[Class]
	DuplicateClass    Topic[DuplicateClass]
	MissingSuperclass Topic[Class]
	ClassDisabled     Topic[Class]
	ClassRemapped     Topic[Remapping]
	FutureReserved    Topic[FutureReservation]
	SwiftInitializer  Topic[Class]
	Realizing         Topic[Realizing]
	RawIsa            Topic[RawIsa]
	IvarsSlid         Topic[IvarsSlid]
	Methodizing       Topic[Class]
	ExtensionAdded    Topic[Class]
	ClassCreated      Topic[ClassCreated]

	ProtocolRead Topic[ProtocolRead]

	InitialAttach   Topic[struct{}]
	CategoryIgnored Topic[Category]
	CategoryQueued  Topic[Category]
	Attaching       Topic[Attaching]
	MethodReplaced  Topic[MethodReplaced]

	LoadScheduled   Topic[Initializer]
	LoadUnscheduled Topic[Initializer]
	// CategoriesWaiting is how many +load methods of categories were queued during a round of them.
	CategoriesWaiting Topic[int]
	Initialize        Topic[Initialize]

	// Missed is the selector of a message that was not in the method cache.
	Missed        Topic[mem.Addr]
	Resolved      Topic[Resolved]
	CacheGrew     Topic[CacheGrew]
	BecameCustom  Topic[BecameCustom]
	MethodChanged Topic[MethodChanged]

	Exception Topic[Exception]
	// ClassNotFound is the name in a lookup that found nothing.
	ClassNotFound Topic[string]
	// Unsure names a function that has told less of a system class or protocol than a device might.
	Unsure Topic[string]
}

// Step is a finished piece of the runtime's own work.
type Step struct {
	Name string
	Took time.Duration
}

// RuntimeImage is an image as the runtime sees it.
type RuntimeImage struct {
	Path                         string
	Header                       mem.Addr
	IsBundle, HasClassProperties bool
	// IsSystem marks a built-in library.
	IsSystem bool
}

// Skipped is an entry of an Objective-C section that is damaged, or that would
// have been fatal.
type Skipped struct {
	Image   mem.Addr
	Section string
	Index   int
	Err     error
}

// Class is a class or a metaclass, under its demangled name.
type Class struct {
	Addr   mem.Addr
	Name   string
	IsMeta bool
}

// Category is a category and the class or metaclass that it is for. The target's
// name is empty if it is missing or a Swift stub.
type Category struct {
	Addr, Image mem.Addr
	Name        string
	Target      Class
}

// DuplicateClass is a second class with a name that is taken.
type DuplicateClass struct{ Winner, Loser Class }

// Remapping says that references to Old now mean New, which may be 0.
type Remapping struct {
	Old Class
	New mem.Addr
}

// FutureReservation is a class structure set aside for a name not yet loaded.
type FutureReservation struct {
	Class Class
	// Existing says that an earlier call made the reservation.
	Existing bool
}

// Reason is why a class was realized.
type Reason string

// The reasons.
const (
	NonLazy      Reason = "non-lazy"
	Superclass   Reason = "superclass"
	CategoryLoad Reason = "category-load"
	Message      Reason = "message"
	API          Reason = "api"
)

// Realizing comes as realization begins, so a class precedes the superclass
// that it causes to be realized.
type Realizing struct {
	Class  Class
	RO     mem.Addr
	Reason Reason
	// For is the subclass, when the reason is Superclass.
	For                      mem.Addr
	SwiftStable, SwiftLegacy bool
}

// RawIsa says that a class's instances get a plain class pointer as their isa.
type RawIsa struct {
	Class     Class
	Inherited bool
}

// IvarsSlid says that a superclass is larger than it was when Class was compiled.
type IvarsSlid struct {
	Class                    Class
	CompiledStart, SuperSize uint32
	Distance                 uint32
	Ivars                    []SlidIvar
}

// SlidIvar is an ivar with its offset before the slide.
type SlidIvar struct {
	Name                    string
	Offset, Size, Alignment uint32
}

// ClassCreated is a class made at run time, once it has its name.
type ClassCreated struct{ Class, Superclass Class }

// ProtocolRead is a protocol definition. Winner differs from Addr for a duplicate.
type ProtocolRead struct {
	Addr, Winner mem.Addr
	Name         string
}

// Attaching is categories about to go onto a class or metaclass, oldest first.
type Attaching struct {
	Class      Class
	Categories []Category
	// Existing says that the class was realized before they were found.
	Existing bool
}

// MethodReplaced is a category method that hides one of the same class.
type MethodReplaced struct {
	Category       Category
	Selector       string
	OldIMP, NewIMP mem.Addr
}

// InitializeStage is how far a class's +initialize has come.
type InitializeStage uint8

// The stages, in order. A class either finishes or throws; it waits for its
// superclass only when that one's +initialize caused its own.
const (
	InitializeLocking InitializeStage = iota
	InitializeCalling
	InitializeFinished
	InitializeThrew
	InitializeWaitsForSuperclass
	InitializeComplete
)

// Initialize is a class reaching a stage.
type Initialize struct {
	Thread            *cpu.Thread
	Stage             InitializeStage
	Class, Superclass Class
}

// Resolved is a resolver that answered YES. IMP is 0 if it added no method.
type Resolved struct {
	Class    Class
	Selector string
	IMP      mem.Addr
}

// CacheGrew is a method cache being replaced by a larger one.
type CacheGrew struct {
	Class    Class
	Capacity uint64
}

// BecameCustom says that a class overrides one of the groups of methods that the
// runtime otherwise short-cuts: "RR", "AWZ" or "Core".
type BecameCustom struct {
	Class     Class
	Group     string
	Inherited bool
}

// Change is how a method came to have another implementation.
type Change uint8

// The changes. An exchange is two events in a row, one for each method.
const (
	MethodAdded Change = iota
	MethodSet
	MethodExchanged
)

// MethodChanged is a change made through the runtime's API. For an added method,
// OldIMP is the inherited implementation, or 0.
type MethodChanged struct {
	Change         Change
	Class          Class
	Method         mem.Addr
	Selector       string
	OldIMP, NewIMP mem.Addr
}
