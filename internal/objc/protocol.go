package objc

import (
	"iter"
	"maps"
	"slices"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// readProtocol enters a protocol. Every image that uses one carries its own
// definition; the first wins, and the others are neither compared nor merged.
func (rt *Runtime) readProtocol(p layout.Protocol, isa layout.Class) {
	name := p.MangledName(rt.Mem)
	winner, known := rt.protocols[name]
	if !known {
		winner, rt.protocols[name] = p, p
		rt.Mem.SetPtr(mem.Addr(p), isa.Addr())
	}
	if rt.Events.ProtocolRead.Observed() {
		rt.Events.ProtocolRead.Emit(event.ProtocolRead{Addr: mem.Addr(p), Winner: mem.Addr(winner), Name: DemangleProtocol(name)})
	}
}

// remapProtocol is the winning definition of a protocol's name.
func (rt *Runtime) remapProtocol(p layout.Protocol) layout.Protocol {
	if winner, ok := rt.protocols[p.MangledName(rt.Mem)]; ok {
		return winner
	}
	return p
}

// ProtocolNamed is objc_getProtocol.
func (rt *Runtime) ProtocolNamed(name string) layout.Protocol {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if mangled, ok := mangle(name, swiftProtocol); ok && rt.protocols[name] == 0 {
		name = mangled
	}
	return rt.protocols[name]
}

// AllProtocols is objc_copyProtocolList.
func (rt *Runtime) AllProtocols() []layout.Protocol {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return slices.Sorted(maps.Values(rt.protocols))
}

// ProtocolName is protocol_getName: the address of the demangled name.
func (rt *Runtime) ProtocolName(p layout.Protocol) mem.Addr {
	m, mangled := rt.Mem, p.MangledName(rt.Mem)
	if name := DemangleProtocol(mangled); name != mangled {
		return m.Heap.Constant(name)
	}
	return p.NameAddr(m)
}

// withAdopted yields a protocol and all that it adopts, depth first, each once.
func (rt *Runtime) withAdopted(first layout.Protocol) iter.Seq[layout.Protocol] {
	return func(yield func(layout.Protocol) bool) {
		seen := map[layout.Protocol]bool{}
		for stack := []layout.Protocol{first}; len(stack) > 0; {
			p := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if seen[p] {
				continue
			}
			seen[p] = true
			if !yield(p) {
				return
			}
			adopted := rt.winners(p.Adopted(rt.Mem))
			slices.Reverse(adopted)
			stack = append(stack, adopted...)
		}
	}
}

func (rt *Runtime) winners(list layout.ProtocolList) (protocols []layout.Protocol) {
	for p := range list.All(rt.Mem) {
		protocols = append(protocols, rt.remapProtocol(p))
	}
	return protocols
}

// Adopted is protocol_copyProtocolList.
func (rt *Runtime) Adopted(p layout.Protocol) []layout.Protocol {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return rt.winners(p.Adopted(rt.Mem))
}

func (rt *Runtime) protocolConforms(p, other layout.Protocol) bool {
	name := other.MangledName(rt.Mem)
	for candidate := range rt.withAdopted(p) {
		if candidate.MangledName(rt.Mem) == name {
			return true
		}
	}
	return false
}

// ProtocolConforms is protocol_conformsToProtocol. Names decide, not addresses.
func (rt *Runtime) ProtocolConforms(p, other layout.Protocol) bool {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return p != 0 && other != 0 && rt.protocolConforms(p, other)
}

// ProtocolsEqual is protocol_isEqual.
func (rt *Runtime) ProtocolsEqual(p, other layout.Protocol) bool {
	return p == other || rt.ProtocolConforms(p, other) && rt.ProtocolConforms(other, p)
}

// protocolMethods is one of a protocol's lists, fixed up on first use (fixupProtocol).
func (rt *Runtime) protocolMethods(p layout.Protocol, kind layout.MethodKind) layout.MethodList {
	m := rt.Mem
	list := p.Methods(m, kind)
	rt.fixUpMethods(list, true, p.ExtendedTypes(m, kind))
	return list
}

// ProtocolMethods is the list behind protocol_copyMethodDescriptionList.
func (rt *Runtime) ProtocolMethods(p layout.Protocol, kind layout.MethodKind) []layout.Method {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return slices.Collect(rt.protocolMethods(p, kind).All(rt.Mem))
}

// ProtocolMethod is protocol_getMethod: a method of a protocol or of one that it adopts.
func (rt *Runtime) ProtocolMethod(first layout.Protocol, sel layout.Sel, kind layout.MethodKind) layout.Method {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	for p := range rt.withAdopted(first) {
		if method := rt.protocolMethods(p, kind).Find(rt.Mem, sel); method != 0 {
			return method
		}
	}
	return 0
}

// ExtendedType is _protocol_getMethodTypeEncoding.
func (rt *Runtime) ExtendedType(first layout.Protocol, sel layout.Sel, kind layout.MethodKind) mem.Addr {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	m := rt.Mem
	for p := range rt.withAdopted(first) {
		list, types := rt.protocolMethods(p, kind), p.ExtendedTypes(m, kind)
		if method := list.Find(m, sel); method != 0 && types != 0 {
			return m.Ptr(types + 8*mem.Addr(list.Index(m, method)))
		}
	}
	return 0
}

// ProtocolProperty is protocol_getProperty for a required property.
func (rt *Runtime) ProtocolProperty(first layout.Protocol, name string, side layout.Side) layout.Property {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	for p := range rt.withAdopted(first) {
		if property := propertyNamed(rt.Mem, p.Properties(rt.Mem, side), name); property != 0 {
			return property
		}
	}
	return 0
}

func propertyNamed(m *mem.Space, list layout.PropertyList, name string) layout.Property {
	for property := range list.All(m) {
		if property.Name(m) == name {
			return property
		}
	}
	return 0
}

// ClassConforms is class_conformsToProtocol: it does not search superclasses,
// and sees the categories of a class that is not realized.
func (rt *Runtime) ClassConforms(cls layout.Class, p layout.Protocol) (bool, error) {
	if cls == 0 || p == 0 {
		return false, nil
	}
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if err := rt.checkKnown(cls); err != nil {
		return false, err
	}
	return rt.classConforms(cls, p), nil
}

func (rt *Runtime) classConforms(cls layout.Class, p layout.Protocol) bool {
	conforms := func(list layout.ProtocolList) bool {
		for own := range list.All(rt.Mem) {
			if rt.protocolConforms(rt.remapProtocol(own), p) {
				return true
			}
		}
		return false
	}
	for list := range rt.protocolLists(cls) {
		if conforms(list) {
			return true
		}
	}
	for _, waiting := range rt.categories.waiting[cls] {
		if waiting.side == layout.InstanceSide && conforms(waiting.Protocols(rt.Mem)) {
			return true
		}
	}
	return false
}
