package libobjc

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// kindArg reads the pair of arguments "required" and "instance".
func kindArg(t *cpu.Thread, i int) layout.MethodKind {
	return layout.KindOf(t.Bool(i), sideArg(t, i+1))
}

func (a *api) protocolFuncs() builtin.Funcs {
	rt := a.rt
	compare := func(test func(p, other layout.Protocol) bool) cpu.Func {
		return func(t *cpu.Thread) error { return t.ReturnBool(test(protocolArg(t, 0), protocolArg(t, 1))) }
	}
	change := func(apply func(t *cpu.Thread, p layout.Protocol)) cpu.Func {
		return orNil(func(t *cpu.Thread) error {
			if t.Arg(1) != 0 {
				apply(t, protocolArg(t, 0))
			}
			return nil
		})
	}
	return builtin.Funcs{
		"objc_getProtocol":      getter(func(name mem.Addr, m *mem.Space) layout.Protocol { return rt.ProtocolNamed(m.CStringView(name)) }),
		"objc_copyProtocolList": func(t *cpu.Thread) error { return returnList(t, rt.AllProtocols(), 1, t.Ptr(0)) },
		"protocol_getName": func(t *cpu.Thread) error {
			if t.Arg(0) == 0 {
				return t.ReturnPtr(a.mem.Heap.Constant("nil"))
			}
			return t.ReturnPtr(rt.ProtocolName(protocolArg(t, 0)))
		},
		"protocol_conformsToProtocol":   compare(rt.ProtocolConforms),
		"protocol_isEqual":              compare(rt.ProtocolsEqual),
		"protocol_getMethodDescription": orNil(a.getMethodDescription),
		"_protocol_getMethodTypeEncoding": orNil(func(t *cpu.Thread) error {
			return t.ReturnPtr(rt.ExtendedType(protocolArg(t, 0), selArg(t, 1), kindArg(t, 2)))
		}),
		"protocol_copyMethodDescriptionList": a.copyMethodDescriptions,
		"protocol_getProperty": orNil(func(t *cpu.Thread) error {
			if t.Arg(1) == 0 || !t.Bool(2) {
				return t.Return(0)
			}
			return t.Return(uint64(rt.ProtocolProperty(protocolArg(t, 0), t.CString(1), sideArg(t, 3))))
		}),
		"protocol_copyPropertyList":  func(t *cpu.Thread) error { return copyProtocolProperties(t, true, layout.InstanceSide) },
		"protocol_copyPropertyList2": func(t *cpu.Thread) error { return copyProtocolProperties(t, t.Bool(2), sideArg(t, 3)) },
		"protocol_copyProtocolList": func(t *cpu.Thread) error {
			var adopted []layout.Protocol
			if t.Arg(0) != 0 {
				adopted = rt.Adopted(protocolArg(t, 0))
			}
			return returnList(t, adopted, 1, t.Ptr(1))
		},

		"objc_allocateProtocol": getter(func(name mem.Addr, _ *mem.Space) layout.Protocol { return rt.AllocateProtocol(name) }),
		"objc_registerProtocol": func(t *cpu.Thread) error {
			rt.RegisterProtocol(protocolArg(t, 0))
			return nil
		},
		"protocol_addMethodDescription": change(func(t *cpu.Thread, p layout.Protocol) {
			rt.AddProtocolMethod(p, selArg(t, 1), t.Ptr(2), kindArg(t, 3))
		}),
		"protocol_addProperty": change(func(t *cpu.Thread, p layout.Protocol) {
			rt.AddProtocolProperty(p, t.Ptr(1), attributesArg(t, 2), t.Bool(4), sideArg(t, 5))
		}),
		"protocol_addProtocol": change(func(t *cpu.Thread, p layout.Protocol) { rt.AddAdopted(p, protocolArg(t, 1)) }),
	}
}

func (a *api) getMethodDescription(t *cpu.Thread) error {
	method := a.rt.ProtocolMethod(protocolArg(t, 0), selArg(t, 1), kindArg(t, 2))
	if method == 0 {
		return t.ReturnPair(0, 0)
	}
	return t.ReturnPair(uint64(method.Sel(a.mem)), uint64(method.TypesAddr(a.mem)))
}

func (a *api) copyMethodDescriptions(t *cpu.Thread) error {
	var words []mem.Addr
	if t.Arg(0) != 0 {
		for _, method := range a.rt.ProtocolMethods(protocolArg(t, 0), kindArg(t, 1)) {
			words = append(words, mem.Addr(method.Sel(a.mem)), method.TypesAddr(a.mem))
		}
	}
	return returnList(t, words, 2, t.Ptr(3))
}

// copyProtocolProperties finds no optional properties, since compilers record none.
func copyProtocolProperties(t *cpu.Thread, required bool, side layout.Side) error {
	var properties []layout.Property
	if t.Arg(0) != 0 && required {
		properties = slices.Collect(protocolArg(t, 0).Properties(t.Mem, side).All(t.Mem))
	}
	return returnList(t, properties, 1, t.Ptr(1))
}
