// Package layout gives typed views of the Objective-C runtime's structures in
// guest memory, with the offsets that Apple's compiler and runtime use.
//
// A view is only an address. Its methods take the address space, and fault as
// package mem describes when the address is bad.
//
// A class reaches its contents in up to three steps. As compiled, its data word
// points at a class_ro. Realization puts a class_rw in between, and the first
// change to the class's lists adds a class_rw_ext:
//
//	class → RO
//	class → RW → RO
//	class → RW → RWE → RO
package layout

import (
	"errors"
	"iter"

	"github.com/premain-go/premain/internal/mem"
)

// Sel is a selector: the one address chosen for a method name.
type Sel mem.Addr

// Name is the selector's text, as a view of guest memory.
func (s Sel) Name(m *mem.Space) string { return m.CStringView(mem.Addr(s)) }

// Class is a class or a metaclass (objc_class).
type Class mem.Addr

// The fields of a class.
const (
	ClassIsa        = 0
	ClassSuperclass = 8
	ClassCache      = 16
	ClassCacheMask  = 24
	ClassOccupied   = 28
	ClassFastFlags  = 30
	ClassData       = 32
	ClassSize       = 40

	swiftFlags        = 40
	swiftClassSize    = 56
	swiftAddressPoint = 60
	swiftDescriptor   = 64
)

// The bits of a class's data word.
const (
	DataSwiftLegacy = 1 << 0
	DataSwiftStable = 1 << 1
	DataDefaultRR   = 1 << 2
	DataAddress     = 0x0f007ffffffffff8
	DataIsRW        = 1 << 63
)

// Addr is the class's address.
func (c Class) Addr() mem.Addr { return mem.Addr(c) }

// Isa is the metaclass, or 0 for a disabled class.
func (c Class) Isa(m *mem.Space) Class { return Class(m.Ptr(c.Addr() + ClassIsa)) }

// SetIsa sets the metaclass.
func (c Class) SetIsa(m *mem.Space, isa Class) { m.SetPtr(c.Addr()+ClassIsa, isa.Addr()) }

// Superclass is 0 for a root class, and for a missing weak superclass.
func (c Class) Superclass(m *mem.Space) Class { return Class(m.Ptr(c.Addr() + ClassSuperclass)) }

// SetSuperclass sets the field alone.
func (c Class) SetSuperclass(m *mem.Space, super Class) {
	m.SetPtr(c.Addr()+ClassSuperclass, super.Addr())
}

// Data is the data word.
func (c Class) Data(m *mem.Space) uint64 { return m.U64(c.Addr() + ClassData) }

// SetData sets the data word. Other threads read it without a lock.
func (c Class) SetData(m *mem.Space, word uint64) { m.Atomic64(c.Addr() + ClassData).Store(word) }

// RW is the class_rw of a realized or future class, else 0.
func (c Class) RW(m *mem.Space) RW {
	if word := c.Data(m); word&DataIsRW != 0 {
		return RW(word & DataAddress)
	}
	return 0
}

// SetRW points the data word at rw, and keeps its flags.
func (c Class) SetRW(m *mem.Space, rw RW) { c.SetData(m, c.Data(m)&7|uint64(rw)|DataIsRW) }

// RO is the class_ro, whether or not the class is realized.
func (c Class) RO(m *mem.Space) RO {
	word := c.Data(m)
	if word&DataIsRW != 0 {
		return RW(word & DataAddress).RO(m)
	}
	return RO(word & DataAddress)
}

// Has reports whether the class has a class_rw with any of the flags.
func (c Class) Has(m *mem.Space, flags RWFlags) bool {
	rw := c.RW(m)
	return rw != 0 && rw.Flags(m)&flags != 0
}

// IsRealized reports whether the class is laid out and linked.
func (c Class) IsRealized(m *mem.Space) bool { return !c.IsStub(m) && c.Has(m, RWRealized) }

// IsStub reports whether this is a Swift class stub, which has only two words.
func (c Class) IsStub(m *mem.Space) bool { return c.Isa(m)-1 < 15 }

// StubInitializer is the function that gives a stub's class.
func (c Class) StubInitializer(m *mem.Space) mem.Addr { return m.Ptr(c.Addr() + 8) }

// IsMeta reports whether this is a metaclass.
func (c Class) IsMeta(m *mem.Space) bool { return c.RO(m).Flags(m)&ROMeta != 0 }

// Meta is the metaclass, or the class itself if it is one.
func (c Class) Meta(m *mem.Space) Class {
	if c.IsMeta(m) {
		return c
	}
	return c.Isa(m)
}

// IsInitialized reports whether +initialize has finished, for a class or its metaclass.
func (c Class) IsInitialized(m *mem.Space) bool { return c.Meta(m).Has(m, RWInitialized) }

// IsSwift reports whether this is a Swift class of any ABI.
func (c Class) IsSwift(m *mem.Space) bool { return c.Data(m)&(DataSwiftLegacy|DataSwiftStable) != 0 }

// IsSwiftStable reports whether this is a Swift class of the stable ABI. One
// built for older systems pretends to be pre-stable until it is read.
func (c Class) IsSwiftStable(m *mem.Space) bool {
	const trulyPreStable = 1
	word := c.Data(m)
	return word&DataSwiftStable != 0 || word&DataSwiftLegacy != 0 && m.U32(c.Addr()+swiftFlags)&trulyPreStable == 0
}

// Extent is the class object with the Swift data before and after it.
func (c Class) Extent(m *mem.Space) mem.Range {
	if !c.IsSwift(m) {
		return mem.Range{Start: c.Addr(), End: c.Addr() + ClassSize}
	}
	start := c.Addr() - mem.Addr(m.U32(c.Addr()+swiftAddressPoint))
	return mem.Range{Start: start, End: start + mem.Addr(m.U32(c.Addr()+swiftClassSize))}
}

// ClearSwiftDescriptor marks a copy of a Swift class as an artificial subclass.
func (c Class) ClearSwiftDescriptor(m *mem.Space) { m.SetPtr(c.Addr()+swiftDescriptor, 0) }

// MangledName is the name in the class_ro, as a view of guest memory. It is
// empty for a Swift class that is named on demand.
func (c Class) MangledName(m *mem.Space) string { return optionalString(m, c.RO(m).Name(m)) }

// InstanceSize is the class_ro's, rounded up to a word.
func (c Class) InstanceSize(m *mem.Space) uint64 {
	return mem.RoundUp(uint64(c.RO(m).InstanceSize(m)), 8)
}

// ErrClassCycle is the cause of the fault that ends a walk of classes that
// cannot be a hierarchy.
var ErrClassCycle = errors.New("the class hierarchy has a cycle")

// MaxDepth bounds a chain of superclasses.
const MaxDepth = 4096

// Lineage yields the class and then its superclasses.
func (c Class) Lineage(m *mem.Space) iter.Seq[Class] {
	return func(yield func(Class) bool) {
		for at, depth := c, 0; at != 0 && yield(at); at, depth = at.Superclass(m), depth+1 {
			if depth > MaxDepth {
				panic(&mem.Fault{Addr: c.Addr(), Cause: ErrClassCycle})
			}
		}
	}
}

// DescendsFrom reports whether ancestor is the class or one of its superclasses.
func (c Class) DescendsFrom(m *mem.Space, ancestor Class) bool {
	for at := range c.Lineage(m) {
		if at == ancestor {
			return true
		}
	}
	return false
}

// FastFlags are the bits beside a class's method cache that the allocation and
// dispatch fast paths read. Bits 0 and 2 differ by CPU; see Target.
type FastFlags uint16

// The fast flags that both CPUs share.
const (
	FastCxxConstructor FastFlags = 1 << 1
	// FastSizeMask covers the word-aligned instance size + 8, or 0 if that is too large.
	FastSizeMask      FastFlags = 0x0ff8
	FastCustomDealloc FastFlags = 1 << 12
	FastRawIsa        FastFlags = 1 << 13
	FastDefaultAWZ    FastFlags = 1 << 14
	FastDefaultCore   FastFlags = 1 << 15
)

// FastFlags are all zero until the class is realized.
func (c Class) FastFlags(m *mem.Space) FastFlags { return FastFlags(m.U16(c.Addr() + ClassFastFlags)) }

// SetFastFlags needs the runtime lock.
func (c Class) SetFastFlags(m *mem.Space, flags FastFlags) {
	m.SetU16(c.Addr()+ClassFastFlags, uint16(flags))
}

// HasDefaultRR reports whether retain and release may skip the message.
func (c Class) HasDefaultRR(m *mem.Space) bool { return c.Data(m)&DataDefaultRR != 0 }

func optionalString(m *mem.Space, a mem.Addr) string {
	if a == 0 {
		return ""
	}
	return m.CStringView(a)
}

// Pair links a new class and metaclass, which each have a class_ro, to each other
// and under super, or as a root if that is 0. size is that of an instance, or 0
// if the class adds no ivars.
func Pair(m *mem.Space, cls, meta, super Class, size uint32) {
	ro, metaRO := cls.RO(m), meta.RO(m)
	cls.SetIsa(m, meta)
	metaRO.SetFlags(m, ROMeta)
	metaRO.SetInstanceRange(m, ClassSize, ClassSize)
	metaRO.Set(m, ROIvarLayout, cls.Addr())
	if super == 0 {
		ro.SetFlags(m, RORoot)
		ro.SetInstanceRange(m, 0, max(size, 8))
		metaRO.SetFlags(m, ROMeta|RORoot)
		meta.SetIsa(m, meta)
		meta.SetSuperclass(m, cls)
		return
	}
	start := super.RO(m).InstanceSize(m)
	cls.SetSuperclass(m, super)
	ro.SetInstanceRange(m, start, max(size, start))
	meta.SetIsa(m, super.Isa(m).Isa(m))
	meta.SetSuperclass(m, super.Isa(m))
}
