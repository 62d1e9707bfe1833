package standin

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// swiftFunction is the little of the Swift runtime that initializers call, or nil.
// Swift objects are never freed, so counting references to them does nothing.
func (s *StandIn) swiftFunction(name string) cpu.Func {
	first := func(t *cpu.Thread) error { return t.Return(t.Arg(0)) }
	switch name {
	case "swift_retain", "swift_retain_n", "swift_release", "swift_release_n", "swift_bridgeObjectRetain",
		"swift_bridgeObjectRetain_n", "swift_bridgeObjectRelease", "swift_bridgeObjectRelease_n", "swift_unknownObjectRetain_n",
		"swift_unknownObjectRelease", "swift_unknownObjectRelease_n", "swift_errorRetain", "swift_errorRelease",
		"swift_beginAccess", "swift_endAccess", "swift_setDeallocating",
		// Xcode links a library for older systems whose initializer registers these.
		"swift_registerProtocolConformances", "swift_registerProtocols", "swift_registerTypeMetadataRecords",
		// A wrapper is not needed by code that only converts it back.
		"swift_getObjCClassMetadata", "swift_getObjCClassFromMetadata":
		return first
	case "swift_unknownObjectRetain":
		return func(t *cpu.Thread) error { return t.Jump(s.System.Symbol("objc_retain")) }
	case "swift_getInitializedObjCClass":
		return func(t *cpu.Thread) error { return t.Jump(s.System.Symbol("objc_opt_self")) }
	case "swift_getObjectType":
		return func(t *cpu.Thread) error { return t.Jump(s.System.Symbol("object_getClass")) }
	case "swift_once":
		return func(t *cpu.Thread) error {
			function, context := t.Arg(1), t.Arg(2)
			t.SetArg(1, context)
			t.SetArg(2, function)
			return t.Jump(s.System.Symbol("dispatch_once_f"))
		}
	case "swift_slowAlloc":
		return func(t *cpu.Thread) error { return t.ReturnPtr(t.Alloc(t.Arg(0))) }
	case "swift_slowDealloc":
		return func(t *cpu.Thread) error { return t.Jump(s.System.Symbol("free")) }
	case "swift_allocObject":
		return func(t *cpu.Thread) error { return initSwiftObject(t, t.Alloc(max(t.Arg(1), 16))) }
	case "swift_initStackObject", "swift_initStaticObject":
		return func(t *cpu.Thread) error { return initSwiftObject(t, t.Ptr(1)) }
	case "$ss26_stdlib_isOSVersionAtLeastyBi1_Bw_BwBwtF", "$ss042_stdlib_isOSVersionAtLeastOrVariantVersiondE0yBi1_Bw_BwBwBwBwBwtF":
		return func(t *cpu.Thread) error { return t.Jump(s.System.Symbol("__isOSVersionAtLeast")) }
	}
	return nil
}

// initSwiftObject writes the header: the metadata, and a count of one.
func initSwiftObject(t *cpu.Thread, obj mem.Addr) error {
	const oneReference = 3
	t.Mem.SetU64(obj, t.Arg(0))
	t.Mem.SetU64(obj+8, oneReference)
	return t.ReturnPtr(obj)
}
