package libobjc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// otherClasses are libobjc's classes but NSObject.
func (l *Library) otherClasses() []builtin.Class {
	m := builtin.M
	const descriptionTypes = "^{objc_method_description=:*}24@0:8:16"
	const protocolHash = 23
	return []builtin.Class{
		{Name: "Protocol", Super: "NSObject", NonLazy: true, Addr: &l.protocolClass, Members: l.methods(
			m("-name", "r*16@0:8", func(t *cpu.Thread) error { return t.ReturnPtr(l.rt.ProtocolName(protocolArg(t, 0))) }),
			m("-conformsTo:", askObjectTypes, func(t *cpu.Thread) error {
				return t.ReturnBool(l.rt.ProtocolConforms(protocolArg(t, 0), protocolArg(t, 2)))
			}),
			m("-descriptionForInstanceMethod:", descriptionTypes, l.describeRequired(layout.RequiredInstance)),
			m("-descriptionForClassMethod:", descriptionTypes, l.describeRequired(layout.RequiredClass)),
			m("-isEqual:", askObjectTypes, func(t *cpu.Thread) error {
				isProtocol := l.objects.GetClass(t.Ptr(2)).DescendsFrom(l.mem, layout.Class(l.protocolClass))
				return t.ReturnBool(isProtocol && l.rt.ProtocolsEqual(protocolArg(t, 0), protocolArg(t, 2)))
			}),
			m("-hash", countTypes, always(protocolHash)),
		)},
		{Name: "__IncompleteProtocol", Super: "NSObject", NonLazy: true},
		{Name: "__NSUnrecognizedTaggedPointer", Super: "NSObject", NonLazy: true, Members: l.methods(
			m("-retain", objectTypes, returnFirst),
			m("-release", releaseTypes, doNothing),
			m("-autorelease", objectTypes, returnFirst),
		)},
		// Object was the root class before NSObject. Only enough is left for old programs to link.
		{Name: "Object", Size: 8, Ivars: []builtin.Ivar{{Name: "isa", Type: "#", Size: 8}}, NonLazy: true, Members: l.methods(
			m("+initialize", objectTypes, returnFirst),
			m("+class", objectTypes, returnFirst),
			m("-retain", objectTypes, l.rootRetain),
			m("-release", voidTypes, l.rootRelease),
			m("-autorelease", objectTypes, l.rootAutorelease),
			m("+retain", objectTypes, returnFirst),
			m("+release", voidTypes, doNothing),
			m("+autorelease", objectTypes, returnFirst),
		)},
	}
}

func protocolArg(t *cpu.Thread, i int) layout.Protocol { return layout.Protocol(t.Arg(i)) }

func (l *Library) describeRequired(kind layout.MethodKind) cpu.Func {
	return func(t *cpu.Thread) error {
		t.SetArg(0, uint64(l.rt.ProtocolMethod(protocolArg(t, 0), selArg(t, 2), kind)))
		return t.Jump(l.rt.System.Symbol("method_getDescription"))
	}
}
