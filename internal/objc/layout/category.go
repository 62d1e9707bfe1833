package layout

import "github.com/premain-go/premain/internal/mem"

// Side is the instance or the class half of a class, category or protocol.
type Side uint8

// The two sides.
const (
	InstanceSide Side = iota
	ClassSide
)

// SideOf gives the side that a class or a metaclass holds.
func SideOf(m *mem.Space, c Class) Side { return SideFor(c.IsMeta(m)) }

// SideFor is ClassSide for a metaclass, and otherwise InstanceSide.
func SideFor(isMeta bool) Side {
	if isMeta {
		return ClassSide
	}
	return InstanceSide
}

// String is "-" or "+".
func (s Side) String() string { return "-+"[s : s+1] }

// MethodName is such as "-[UIView layoutSubviews]". The owner may name a category too.
func (s Side) MethodName(owner, selector string) string {
	return s.String() + "[" + owner + " " + selector + "]"
}

// Category is a compiled category (category_t).
type Category mem.Addr

// The fields of a category.
const (
	CategoryName      = 0
	CategoryClass     = 8
	CategoryMethods   = 16 // the instance side, then the class side
	CategoryProtocols = 32
	// CategoryProperties has a class side only if the image's flags say so.
	CategoryProperties = 40
	CategorySize       = 56
)

// Name is the name, as a view of guest memory.
func (c Category) Name(m *mem.Space) string {
	return optionalString(m, m.Ptr(mem.Addr(c)+CategoryName))
}

// Class is the target as linked: a class, a stub, or 0 if it is weak and missing.
func (c Category) Class(m *mem.Space) Class { return Class(m.Ptr(mem.Addr(c) + CategoryClass)) }

// Methods is one side's method list.
func (c Category) Methods(m *mem.Space, side Side) MethodList {
	return MethodList(m.Ptr(mem.Addr(c) + CategoryMethods + 8*mem.Addr(side)))
}

// Protocols is the list of adopted protocols.
func (c Category) Protocols(m *mem.Space) ProtocolList {
	return ProtocolList(m.Ptr(mem.Addr(c) + CategoryProtocols))
}

// Properties is one side's property list. flags are those of the category's image.
func (c Category) Properties(m *mem.Space, side Side, flags ImageFlags) PropertyList {
	if side == ClassSide && flags&ImageHasClassProperties == 0 {
		return 0
	}
	return PropertyList(m.Ptr(mem.Addr(c) + CategoryProperties + 8*mem.Addr(side)))
}

// ImageFlags are the second word of __objc_imageinfo.
type ImageFlags uint32

// The image flags that the runtime reads.
const (
	ImageSupportsGC         ImageFlags = 1 << 1
	ImageRequiresGC         ImageFlags = 1 << 2
	ImageHasClassProperties ImageFlags = 1 << 6
)
