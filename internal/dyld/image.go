package dyld

import (
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/debuginfo"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
)

// Image is an executable or a library in the address space. Its exported fields
// do not change once it is in the load list.
type Image struct {
	// ImageRef has Name, Path (for reports), Header, UUID, System and Host.
	event.ImageRef
	// RealPath is the path that the guest sees.
	RealPath    string
	InstallName string

	// File and Source are nil for a system library and for the host.
	File   *macho.File
	Source *bundle.File
	// Debug is nil unless there is a dSYM or a link map.
	Debug *debuginfo.Image
	// Slide is what is added to an address of the file. It may wrap.
	Slide    mem.Addr
	Segments []Segment
	Sections []Section
	// Dependencies are by ordinal, less one.
	Dependencies []Dependency
	Fixups       macho.FixupCounts
	// Encrypted is the range that cannot be read, or is empty.
	Encrypted mem.Range

	// Placeholder marks a system library that is not built in, or a Missing one,
	// which is only ever seen among Dependencies.
	Placeholder, Missing bool
	// Static marks an image that Config.Link made.
	Static   bool
	Inserted bool
	// Opened says that the image came after the launch, through dlopen.
	Opened bool
	// Parent is the image that first needed or opened this one, if any did.
	Parent *Image

	ranges       []mem.Range
	hasObjC      bool
	onDemand     bool
	builtinInit  cpu.Func
	lateSections func() []Section

	// These belong to the holder of Loader.mu.
	position          int // in the load list and then the delayed list, from 1; 0 if in neither
	expanded          bool
	hidden, delayed   bool
	interposes        bool
	permanent         bool
	keepMapped        bool
	openCount         int
	dynamicReferences map[*Image]struct{}

	// initialized belongs to the holder of Loader.lock.
	initialized bool
}

// Dependency is a library that an image names, and what was found for it.
type Dependency struct {
	macho.Dependency
	// Image is nil for a weak library that is absent.
	Image *Image
}

// Segment is a mapped segment.
type Segment struct {
	Name string
	mem.Range
	Perm mem.Perm
	// readOnly says that the segment loses its write permission once it is bound.
	readOnly bool
}

// Section is a mapped section.
type Section struct {
	Segment, Name string
	mem.Range
	Type macho.SectionType
}

// IsEncrypted reports whether a part of the image cannot be read.
func (image *Image) IsEncrypted() bool { return image.Encrypted.Size() > 0 }

// HasObjC reports whether the image is announced to the Objective-C runtime.
func (image *Image) HasObjC() bool { return image.hasObjC }

// IsBuiltin reports whether the image is a library that is written in Go.
func (image *Image) IsBuiltin() bool { return image.System && !image.Placeholder }

// Contains reports whether an address lies in the image's memory.
func (image *Image) Contains(a mem.Addr) bool {
	return slices.ContainsFunc(image.ranges, func(r mem.Range) bool { return r.Contains(a) })
}

// Section finds a section; an empty segment name matches any. The range is zero
// if there is none.
func (image *Image) Section(segment, name string) mem.Range {
	for i := range image.Sections {
		if s := &image.Sections[i]; s.Name == name && (segment == "" || s.Segment == segment) {
			return s.Range
		}
	}
	return mem.Range{}
}

// DataSection is Section for any of the data segments, among which linkers
// spread the Objective-C sections.
func (image *Image) DataSection(name string) mem.Range {
	for i := range image.Sections {
		if s := &image.Sections[i]; s.Name == name && isDataSegment(s.Segment) {
			return s.Range
		}
	}
	return mem.Range{}
}

// DataRanges are the addresses at which the image may hold a class.
func (image *Image) DataRanges() (ranges []mem.Range) {
	if image.IsBuiltin() {
		return image.ranges
	}
	for _, segment := range image.Segments {
		if isDataSegment(segment.Name) {
			ranges = append(ranges, segment.Range)
		}
	}
	return ranges
}

func isDataSegment(name string) bool {
	return strings.HasPrefix(name, "__DATA") || strings.HasPrefix(name, "__AUTH")
}

func (image *Image) hasSection(t macho.SectionType) bool {
	return slices.ContainsFunc(image.Sections, func(s Section) bool { return s.Type == t })
}

// Chain leads from the executable to the image, by way of its parents.
func (image *Image) Chain() []event.ImageRef {
	var chain []event.ImageRef
	for ; image != nil; image = image.Parent {
		chain = append(chain, image.ImageRef)
	}
	slices.Reverse(chain)
	return chain
}

// refer records that a flat or weak-definition lookup bound image to another,
// which must then live as long as it does.
func (image *Image) refer(to *Image) {
	if to == nil || to == image || to.System {
		return
	}
	if image.dynamicReferences == nil {
		image.dynamicReferences = map[*Image]struct{}{}
	}
	image.dynamicReferences[to] = struct{}{}
}

// reachable is the images that the roots lead to, by dynamic references and by
// the dependencies that follow accepts.
func reachable(roots []*Image, follow func(Dependency) bool) map[*Image]bool {
	seen := map[*Image]bool{}
	for stack := roots; len(stack) > 0; {
		image := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[image] {
			continue
		}
		seen[image] = true
		for _, d := range image.Dependencies {
			if d.Image != nil && follow(d) {
				stack = append(stack, d.Image)
			}
		}
		for other := range image.dynamicReferences {
			stack = append(stack, other)
		}
	}
	return seen
}

func filter(images []*Image, keep func(*Image) bool) (kept []*Image) {
	for _, image := range images {
		if keep(image) {
			kept = append(kept, image)
		}
	}
	return kept
}
