package layout

import "github.com/premain-go/premain/internal/mem"

// RO is what the compiler knew of a class (class_ro_t).
type RO mem.Addr

// ROFlags are the flags of a class_ro.
type ROFlags uint32

// The flags of a class_ro. None announces +load.
const (
	ROMeta              ROFlags = 1 << 0
	RORoot              ROFlags = 1 << 1
	ROCxxStructors      ROFlags = 1 << 2
	ROHidden            ROFlags = 1 << 4
	ROException         ROFlags = 1 << 5
	ROSwiftInitializer  ROFlags = 1 << 6
	ROARC               ROFlags = 1 << 7
	ROCxxDestructorOnly ROFlags = 1 << 8
	ROWeakWithoutARC    ROFlags = 1 << 9
	RONoAssociations    ROFlags = 1 << 10
	ROFromBundle        ROFlags = 1 << 29
	ROFuture            ROFlags = 1 << 30
	RORealized          ROFlags = 1 << 31
)

// ROField is a pointer field of a class_ro.
type ROField mem.Addr

// The pointer fields of a class_ro.
const (
	// ROIvarLayout holds, in a metaclass, nil or a pointer to its class.
	ROIvarLayout     ROField = 16
	ROName           ROField = 24
	ROMethods        ROField = 32
	ROProtocols      ROField = 40
	ROIvars          ROField = 48
	ROWeakIvarLayout ROField = 56
	ROProperties     ROField = 64
	roSwiftInit      ROField = 72

	// ROSize is the size of a class_ro with no Swift initializer.
	ROSize = 72
)

// Get reads a pointer field.
func (r RO) Get(m *mem.Space, field ROField) mem.Addr { return m.Ptr(mem.Addr(r) + mem.Addr(field)) }

// Set writes a pointer field.
func (r RO) Set(m *mem.Space, field ROField, v mem.Addr) { m.SetPtr(mem.Addr(r)+mem.Addr(field), v) }

// Flags are the class_ro's flags.
func (r RO) Flags(m *mem.Space) ROFlags { return ROFlags(m.U32(mem.Addr(r))) }

// SetFlags replaces the flags.
func (r RO) SetFlags(m *mem.Space, flags ROFlags) { m.SetU32(mem.Addr(r), uint32(flags)) }

// InstanceStart is where the class's own ivars begin.
func (r RO) InstanceStart(m *mem.Space) uint32 { return m.U32(mem.Addr(r) + 4) }

// InstanceSize is where they end, not rounded.
func (r RO) InstanceSize(m *mem.Space) uint32 { return m.U32(mem.Addr(r) + 8) }

// SetInstanceRange sets InstanceStart and InstanceSize.
func (r RO) SetInstanceRange(m *mem.Space, start, size uint32) {
	m.SetU32(mem.Addr(r)+4, start)
	m.SetU32(mem.Addr(r)+8, size)
}

// Name is the address of the mangled name.
func (r RO) Name(m *mem.Space) mem.Addr { return r.Get(m, ROName) }

// Methods is the base method list.
func (r RO) Methods(m *mem.Space) MethodList { return MethodList(r.Get(m, ROMethods)) }

// Protocols is the base protocol list.
func (r RO) Protocols(m *mem.Space) ProtocolList { return ProtocolList(r.Get(m, ROProtocols)) }

// Ivars is the ivar list.
func (r RO) Ivars(m *mem.Space) IvarList { return IvarList(r.Get(m, ROIvars)) }

// Properties is the base property list.
func (r RO) Properties(m *mem.Space) PropertyList { return PropertyList(r.Get(m, ROProperties)) }

// SwiftInitializer is the metadata initializer, or 0.
func (r RO) SwiftInitializer(m *mem.Space) mem.Addr {
	if r.Flags(m)&ROSwiftInitializer == 0 {
		return 0
	}
	return r.Get(m, roSwiftInit)
}

// Size is the structure's own size.
func (r RO) Size(m *mem.Space) uint64 {
	if r.Flags(m)&ROSwiftInitializer != 0 {
		return ROSize + 8
	}
	return ROSize
}
