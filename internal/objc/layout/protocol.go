package layout

import "github.com/premain-go/premain/internal/mem"

// Protocol is a protocol definition (protocol_t). It is also an object.
type Protocol mem.Addr

// The fields of a protocol. Those after its size exist only if its size covers them.
const (
	ProtocolName            = 8
	ProtocolAdopted         = 16
	protocolMethods         = 24
	protocolProperties      = 56
	ProtocolOwnSize         = 64
	protocolExtendedTypes   = 72
	protocolClassProperties = 88
	ProtocolSize            = 96
)

// MethodKind picks one of a protocol's four method lists.
type MethodKind uint8

// The lists, in the order of their fields and of the extended types.
const (
	RequiredInstance MethodKind = iota
	RequiredClass
	OptionalInstance
	OptionalClass
	MethodKinds
)

// KindOf is the list for a side.
func KindOf(required bool, side Side) MethodKind {
	if required {
		return MethodKind(side)
	}
	return OptionalInstance + MethodKind(side)
}

// Has reports whether the structure is large enough for an optional field.
func (p Protocol) Has(m *mem.Space, field uint32) bool {
	return m.U32(mem.Addr(p)+ProtocolOwnSize) > field
}

// NameAddr is the address of the mangled name.
func (p Protocol) NameAddr(m *mem.Space) mem.Addr { return m.Ptr(mem.Addr(p) + ProtocolName) }

// MangledName is the name, as a view of guest memory.
func (p Protocol) MangledName(m *mem.Space) string { return m.CStringView(p.NameAddr(m)) }

// Adopted is the list of the protocols that this one adopts.
func (p Protocol) Adopted(m *mem.Space) ProtocolList {
	return ProtocolList(m.Ptr(mem.Addr(p) + ProtocolAdopted))
}

// MethodsField is the address of the pointer to one method list.
func (p Protocol) MethodsField(kind MethodKind) mem.Addr {
	return mem.Addr(p) + protocolMethods + 8*mem.Addr(kind)
}

// Methods is one of the four method lists.
func (p Protocol) Methods(m *mem.Space, kind MethodKind) MethodList {
	return MethodList(m.Ptr(p.MethodsField(kind)))
}

// PropertiesField is the address of the pointer to one side's property list.
func (p Protocol) PropertiesField(side Side) mem.Addr {
	if side == ClassSide {
		return mem.Addr(p) + protocolClassProperties
	}
	return mem.Addr(p) + protocolProperties
}

// Properties is one side's property list.
func (p Protocol) Properties(m *mem.Space, side Side) PropertyList {
	if side == ClassSide && !p.Has(m, protocolClassProperties) {
		return 0
	}
	return PropertyList(m.Ptr(p.PropertiesField(side)))
}

// ExtendedTypes is the address of the string pointers, one for each method of a
// list, whose types name classes and blocks in full. It is 0 if there are none.
func (p Protocol) ExtendedTypes(m *mem.Space, kind MethodKind) mem.Addr {
	if !p.Has(m, protocolExtendedTypes) {
		return 0
	}
	types := m.Ptr(mem.Addr(p) + protocolExtendedTypes)
	for earlier := RequiredInstance; earlier < kind && types != 0; earlier++ {
		types += 8 * mem.Addr(p.Methods(m, earlier).Len(m))
	}
	return types
}

// NewProtocol allocates an empty protocol.
func NewProtocol(m *mem.Space, name mem.Addr) Protocol {
	a := m.Heap.Alloc(nil, ProtocolSize)
	m.SetPtr(a+ProtocolName, name)
	m.SetU32(a+ProtocolOwnSize, ProtocolSize)
	return Protocol(a)
}
