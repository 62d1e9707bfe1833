// Package report is the data model of a launch, and the recorder that builds it
// from a process's events.
//
// A report is plain data. It refers to no process and no file, survives a round
// trip through JSON, and holds no address or timing: the same input gives the
// same bytes. A list without omitempty is never nil, so that it prints as [].
package report

import "github.com/premain-go/premain/internal/event"

// Schema is the version of the JSON form. Adding a field does not change it.
const Schema = 1

// Report is all the launches that some paths call for.
type Report struct {
	Schema int `json:"schema"`
	// Launches has a program before those inside it, such as its extensions.
	Launches []*Launch `json:"launches"`
	// Ignored has the rules whose findings were dropped.
	Ignored []string `json:"ignored,omitempty"`
}

// New makes a report of the current schema.
func New(launches []*Launch) *Report { return &Report{Schema: Schema, Launches: launches} }

// Launch is what one process does before main.
type Launch struct {
	// Root is what was launched: "Demo.app", "Demo.app/PlugIns/Widget.appex".
	Root     string `json:"root"`
	Arch     string `json:"arch"`
	Platform string `json:"platform"`
	// MinOS is the oldest OS version that the process can be started on.
	MinOS string `json:"minOS,omitempty"`
	// OSVersion is that of the device, or empty for the newest.
	OSVersion string `json:"osVersion,omitempty"`
	// Hosted says that there was no executable, so the libraries were linked into
	// an empty app, which is not one of Images.
	Hosted bool `json:"hosted"`
	// Executed says that the initializers were run, and not only listed.
	Executed bool   `json:"executed"`
	Totals   Totals `json:"totals"`

	// Images are in load-list order.
	Images []Image `json:"images"`
	// Realized are in the order in which realization began, so a class precedes a
	// superclass that it needed. Metaclasses are left out.
	Realized []Realized `json:"realized"`
	// Initializers are in call order. Those of built-in libraries are left out.
	Initializers []Initializer `json:"initializers"`
	// Later is what ran after the initializers: the work that they queued, the
	// messages that were asked for, and the work that those queued.
	Later []Initializer `json:"later"`
	// Swizzles are in the order in which they were made.
	Swizzles []Swizzle `json:"swizzles"`
	// Hooks has each swizzled method once, as it ended up.
	Hooks    []Hook    `json:"hooks"`
	Findings []Finding `json:"findings"`
	// Accepted has the findings that a baseline took out of Findings.
	Accepted []Finding `json:"accepted,omitempty"`

	NotChecked []NotChecked `json:"notChecked"`
	// Notes tell what was skipped or guessed in the input.
	Notes []string `json:"notes"`
}

// Totals are sums over the images that are not the system's.
type Totals struct {
	Images int `json:"images"`
	Counts
	Rebases    int `json:"rebases"`
	Binds      int `json:"binds"`
	DirtyPages int `json:"dirtyPages"`
	// Realized counts the entries of Launch.Realized that are not the system's.
	Realized     int    `json:"realized"`
	LoadMethods  int    `json:"loadMethods"`
	Functions    int    `json:"functions"`
	Instructions uint64 `json:"instructions"`
}

// Image is an executable or a library in the process.
type Image struct {
	// Name is the file's own name.
	Name string `json:"name"`
	// Path is relative to the folder of the input, or a system library's install name.
	Path        string    `json:"path"`
	System      bool      `json:"system"`
	Kind        ImageKind `json:"kind"`
	InstallName string    `json:"installName,omitempty"`
	UUID        string    `json:"uuid,omitempty"`
	MinOS       string    `json:"minOS,omitempty"`
	SDK         string    `json:"sdk,omitempty"`
	Counts
	// Fixups is zero for a system library. For a static one it is what a dynamic
	// library of all its members would have.
	Fixups Fixups `json:"fixups,omitzero"`

	// Dependencies are in the order of the load commands.
	Dependencies []Dependency `json:"dependencies"`
	// LoadedBy names the image that first needed or opened this one.
	LoadedBy string `json:"loadedBy,omitempty"`
	// Inserted is by DYLD_INSERT_LIBRARIES, and Opened by dlopen.
	Inserted bool `json:"inserted,omitempty"`
	Opened   bool `json:"opened,omitempty"`
	// Delayed says that the image is bound, but waits for a dlopen to be initialized.
	Delayed   bool `json:"delayed,omitempty"`
	Encrypted bool `json:"encrypted,omitempty"`
}

// ImageKind is what an image was made from.
type ImageKind string

// The kinds of image. The last two are system libraries.
const (
	Executable ImageKind = "executable"
	Dylib      ImageKind = "dylib"
	Bundle     ImageKind = "bundle"
	// Static is an archive or an object file, with all its members linked.
	Static ImageKind = "static"
	// Builtin is a library that premain implements, at least in part.
	Builtin ImageKind = "builtin"
	// Placeholder is a library that is assumed to have whatever is asked of it.
	Placeholder ImageKind = "placeholder"
)

// Counts are the entries of an image's __objc_*list sections.
type Counts struct {
	Classes int `json:"classes"`
	// Categories includes those on Swift class stubs, in __objc_catlist2.
	Categories        int `json:"categories"`
	Protocols         int `json:"protocols"`
	NonLazyClasses    int `json:"nonLazyClasses"`
	NonLazyCategories int `json:"nonLazyCategories"`
	SelectorRefs      int `json:"selectorRefs"`
}

// Fixups are the pointers that the loader writes into an image.
type Fixups struct {
	// Format is "chained", "opcodes" or "classic".
	Format  string `json:"format"`
	Rebases int    `json:"rebases"`
	Binds   int    `json:"binds"`
	// DirtyPages counts the pages that they lie in, each of PageSize bytes.
	DirtyPages int `json:"dirtyPages"`
	PageSize   int `json:"pageSize"`
}

// Dependency is a library that an image names.
type Dependency struct {
	InstallName string `json:"installName"`
	// Image and Path are those of the library. They are empty if it was not loaded.
	Image     string `json:"image,omitempty"`
	Path      string `json:"path,omitempty"`
	Weak      bool   `json:"weak,omitempty"`
	Reexport  bool   `json:"reexport,omitempty"`
	Upward    bool   `json:"upward,omitempty"`
	DelayInit bool   `json:"delayInit,omitempty"`
}

// Realized is a class that the runtime laid out and linked before main.
type Realized struct {
	Class string `json:"class"`
	// Image is empty for a class that was made at run time.
	Image  string       `json:"image"`
	Reason event.Reason `json:"reason"`
	// For is the subclass that needed it, when the reason is "superclass".
	For string `json:"for,omitempty"`
	// By is the initializer that was running, if one was.
	By         string `json:"by,omitempty"`
	Superclass string `json:"superclass,omitempty"`
	// Origin is known only from a dSYM or a link map.
	Origin Origin `json:"origin,omitzero"`
	// System marks a built-in class or a placeholder.
	System bool `json:"system,omitempty"`
	// Assumed marks a Swift class, which was realized without the Swift runtime.
	Assumed bool `json:"assumed,omitempty"`
	// OffsetsAssumed says that the size of a superclass is not known, so that the
	// ivars may lie elsewhere on a device.
	OffsetsAssumed bool   `json:"offsetsAssumed,omitempty"`
	Slide          *Slide `json:"slide,omitempty"`
}

// Slide is the move of a class's ivars, past a superclass that has grown since
// the class was compiled.
type Slide struct {
	// SuperclassWas and SuperclassIs are sizes in bytes.
	SuperclassWas uint32     `json:"superclassWas"`
	SuperclassIs  uint32     `json:"superclassIs"`
	Distance      uint32     `json:"distance"`
	Ivars         []SlidIvar `json:"ivars"`
}

// SlidIvar is an ivar's offset before and after a slide.
type SlidIvar struct {
	Name string `json:"name"`
	From uint32 `json:"from"`
	To   uint32 `json:"to"`
}
