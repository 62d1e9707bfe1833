package objc

import (
	"slices"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// A protocol under construction is told apart by its isa.
const (
	completeProtocol   = "Protocol"
	incompleteProtocol = "__IncompleteProtocol"
)

func (rt *Runtime) isa(p layout.Protocol, class string) bool {
	return layout.Class(rt.Mem.Ptr(mem.Addr(p))) == rt.classes.named[class]
}

// AllocateProtocol is objc_allocateProtocol. The name is not reserved.
func (rt *Runtime) AllocateProtocol(name mem.Addr) layout.Protocol {
	if rt.ProtocolNamed(rt.Mem.CStringView(name)) != 0 {
		return 0
	}
	rt.mu.Lock()
	defer rt.mu.Unlock()
	p := layout.NewProtocol(rt.Mem, rt.keep(name))
	rt.Mem.SetPtr(mem.Addr(p), rt.classes.named[incompleteProtocol].Addr())
	return p
}

// RegisterProtocol is objc_registerProtocol.
func (rt *Runtime) RegisterProtocol(p layout.Protocol) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	name := p.MangledName(rt.Mem)
	switch {
	case rt.isa(p, completeProtocol):
		rt.Logf("objc_registerProtocol: protocol '%s' was already registered!", DemangleProtocol(name))
	case !rt.isa(p, incompleteProtocol):
		rt.Logf("objc_registerProtocol: protocol '%s' was not allocated with objc_allocateProtocol!", DemangleProtocol(name))
	default:
		rt.Mem.SetPtr(mem.Addr(p), rt.classes.named[completeProtocol].Addr())
		if rt.protocols[name] == 0 {
			rt.protocols[name] = p
		}
	}
}

// changeProtocol runs change if p is under construction, and else complains in
// the name of the API's function.
func (rt *Runtime) changeProtocol(complaint string, p layout.Protocol, change func()) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if rt.isa(p, incompleteProtocol) {
		change()
	} else {
		rt.Logf("%s '%s' is not under construction!", complaint, DemangleProtocol(p.MangledName(rt.Mem)))
	}
}

// grow adds an entry to the list whose pointer is at field.
func (rt *Runtime) grow(field mem.Addr, entrySize uint32) (entry mem.Addr) {
	list, entry := layout.GrowList(rt.Mem, rt.Mem.Ptr(field), entrySize)
	rt.Mem.SetPtr(field, list)
	return entry
}

// AddProtocolMethod is protocol_addMethodDescription.
func (rt *Runtime) AddProtocolMethod(p layout.Protocol, sel layout.Sel, types mem.Addr, kind layout.MethodKind) {
	rt.changeProtocol("protocol_addMethodDescription: protocol", p, func() {
		layout.Method(rt.grow(p.MethodsField(kind), layout.MethodSize)).Fill(rt.Mem, layout.MethodValue{Sel: sel, Types: rt.keep(types)})
	})
}

// AddProtocolProperty is protocol_addProperty. An optional property is dropped.
func (rt *Runtime) AddProtocolProperty(p layout.Protocol, name mem.Addr, attributes string, required bool, side layout.Side) {
	rt.changeProtocol("protocol_addProperty: protocol", p, func() {
		if required {
			entry := rt.grow(p.PropertiesField(side), layout.PropertySize)
			layout.Property(entry).Fill(rt.Mem, rt.keep(name), rt.Mem.Heap.NewCString(nil, attributes))
		}
	})
}

// AddAdopted is protocol_addProtocol.
func (rt *Runtime) AddAdopted(p, adopted layout.Protocol) {
	m := rt.Mem
	rt.changeProtocol("protocol_addProtocol: modified protocol", p, func() {
		if rt.isa(adopted, incompleteProtocol) {
			rt.Logf("protocol_addProtocol: added protocol '%s' is still under construction!", DemangleProtocol(adopted.MangledName(m)))
			return
		}
		old := p.Adopted(m)
		m.SetPtr(mem.Addr(p)+layout.ProtocolAdopted, mem.Addr(layout.NewProtocolList(m, append(slices.Collect(old.All(m)), adopted)...)))
		rt.freeIfOnHeap(mem.Addr(old))
	})
}
