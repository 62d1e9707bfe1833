package libobjc

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The type encodings of methods, by their results or what they take.
const (
	voidTypes      = "v16@0:8"
	releaseTypes   = "Vv16@0:8"
	objectTypes    = "@16@0:8"
	classTypes     = "#16@0:8"
	boolTypes      = "B16@0:8"
	countTypes     = "Q16@0:8"
	zoneTypes      = "@24@0:8^{_NSZone=}16"
	getZoneTypes   = "^{_NSZone=}16@0:8"
	askObjectTypes = "B24@0:8@16"
	askClassTypes  = "B24@0:8#16"
	askSelTypes    = "B24@0:8:16"
	impTypes       = "^?24@0:8:16"
	withSelTypes   = "@24@0:8:16"
	withOneTypes   = "@32@0:8:16@24"
	withTwoTypes   = "@40@0:8:16@24@32"
)

// methods spells BOOL as the CPU does.
func (l *Library) methods(methods ...builtin.Method) builtin.Members {
	for i, method := range methods {
		if l.rt.Machine.ABI.Arch == cpu.X86_64 && method.Types[0] == 'B' {
			methods[i].Types = "c" + method.Types[1:]
		}
	}
	return builtin.Members{Methods: methods}
}

func nsObjectProperties() []builtin.Property {
	return []builtin.Property{
		{Name: "hash", Attributes: "TQ,R"},
		{Name: "superclass", Attributes: "T#,R"},
		{Name: "description", Attributes: `T@"NSString",R,C`},
		{Name: "debugDescription", Attributes: `T@"NSString",?,R,C`},
	}
}

func (l *Library) nsObjectProtocol() builtin.Protocol {
	members := l.methods([]builtin.Method{
		{Name: "-isEqual:", Types: askObjectTypes},
		{Name: "-hash", Types: countTypes},
		{Name: "-superclass", Types: classTypes},
		{Name: "-class", Types: classTypes},
		{Name: "-self", Types: objectTypes},
		{Name: "-performSelector:", Types: withSelTypes},
		{Name: "-performSelector:withObject:", Types: withOneTypes},
		{Name: "-performSelector:withObject:withObject:", Types: withTwoTypes},
		{Name: "-isProxy", Types: boolTypes},
		{Name: "-isKindOfClass:", Types: askClassTypes},
		{Name: "-isMemberOfClass:", Types: askClassTypes},
		{Name: "-conformsToProtocol:", Types: askObjectTypes},
		{Name: "-respondsToSelector:", Types: askSelTypes},
		{Name: "-retain", Types: objectTypes},
		{Name: "-release", Types: releaseTypes},
		{Name: "-autorelease", Types: objectTypes},
		{Name: "-retainCount", Types: countTypes},
		{Name: "-zone", Types: getZoneTypes},
		{Name: "-description", Types: objectTypes},
	}...)
	members.Properties = nsObjectProperties()
	return builtin.Protocol{Name: "NSObject", Members: members, Optional: []builtin.Method{{Name: "-debugDescription", Types: objectTypes}}}
}

func (l *Library) nsObject() builtin.Class {
	members := l.methods(slices.Concat(l.lifeMethods(), l.kindMethods(), l.messageMethods())...)
	members.Properties, members.Protocols = nsObjectProperties(), []string{"NSObject"}
	return builtin.Class{Name: "NSObject", Size: 8, Ivars: []builtin.Ivar{{Name: "isa", Type: "#", Size: 8}}, Members: members, NonLazy: true}
}

// lifeMethods make, count and copy objects. A class is immortal, and its own copy.
func (l *Library) lifeMethods() []builtin.Method {
	m := builtin.M
	return []builtin.Method{
		m("+initialize", voidTypes, doNothing),
		m("+alloc", objectTypes, l.allocWithZone),
		m("+allocWithZone:", zoneTypes, l.rootAllocWithZone),
		m("+new", objectTypes, l.allocInit),
		m("±init", objectTypes, returnFirst),
		m("-dealloc", voidTypes, l.rootDealloc),
		m("+dealloc", voidTypes, doNothing),
		m("-finalize", voidTypes, doNothing),
		m("±zone", getZoneTypes, l.rootZone),

		m("-retain", objectTypes, l.rootRetain),
		m("-release", releaseTypes, l.rootRelease),
		m("-autorelease", objectTypes, l.rootAutorelease),
		m("-retainCount", countTypes, l.rootRetainCount),
		m("-_tryRetain", boolTypes, l.rootTryRetain),
		m("-_isDeallocating", boolTypes, l.rootIsDeallocating),
		m("-retainWeakReference", boolTypes, l.sending(object.MsgTryRetain)),
		m("-allowsWeakReference", boolTypes, answering(func(t *cpu.Thread) (bool, error) {
			deallocating, err := l.objects.Finish(t, t.Ptr(0), object.MsgIsDeallocating)
			return uint8(deallocating) == 0, err
		})),
		m("+retain", objectTypes, returnFirst),
		m("+release", releaseTypes, doNothing),
		m("+autorelease", objectTypes, returnFirst),
		m("+retainCount", countTypes, always(1<<64-1)),
		m("+_tryRetain", boolTypes, always(1)),
		m("+_isDeallocating", boolTypes, always(0)),
		m("+retainWeakReference", boolTypes, always(1)),
		m("+allowsWeakReference", boolTypes, always(1)),

		m("-copy", objectTypes, l.sending(object.MsgCopyWithZone)),
		m("-mutableCopy", objectTypes, l.sending(object.MsgMutableCopyWithZone)),
		m("+copy", objectTypes, returnFirst),
		m("+mutableCopy", objectTypes, returnFirst),
		m("+copyWithZone:", zoneTypes, returnFirst),
		m("+mutableCopyWithZone:", zoneTypes, returnFirst),
	}
}

// A subject is the class about which a method answers.
type subject func(t *cpu.Thread) (layout.Class, error)

func theReceiver(t *cpu.Thread) (layout.Class, error) { return classArg(t, 0), nil }

func (l *Library) itsIsa(t *cpu.Thread) (layout.Class, error) {
	return l.objects.GetClass(t.Ptr(0)), nil
}

// itsClass is [self class], which an object may override to hide its isa.
func (l *Library) itsClass(t *cpu.Thread) (layout.Class, error) {
	return l.objects.ClaimedClass(t, t.Ptr(0))
}

// about makes a method of a subject and of what to say about it.
func about(subject subject, answer func(*cpu.Thread, layout.Class) error) cpu.Func {
	return func(t *cpu.Thread) error {
		cls, err := subject(t)
		if err != nil {
			return err
		}
		return answer(t, cls)
	}
}

// kindMethods say what an object is.
func (l *Library) kindMethods() []builtin.Method {
	isMember := func(t *cpu.Thread, cls layout.Class) error { return t.ReturnBool(cls == classArg(t, 2)) }
	isKind := func(t *cpu.Thread, cls layout.Class) error {
		return t.ReturnBool(cls.DescendsFrom(l.mem, classArg(t, 2)))
	}
	superclass := func(t *cpu.Thread, cls layout.Class) error { return t.ReturnPtr(cls.Superclass(l.mem).Addr()) }
	m := builtin.M
	return []builtin.Method{
		m("±self", objectTypes, returnFirst),
		m("-class", classTypes, l.getClass),
		m("+class", classTypes, returnFirst),
		m("-superclass", classTypes, about(l.itsClass, superclass)),
		m("+superclass", classTypes, about(theReceiver, superclass)),
		m("-isMemberOfClass:", askClassTypes, about(l.itsClass, isMember)),
		m("+isMemberOfClass:", askClassTypes, about(l.itsIsa, isMember)),
		m("-isKindOfClass:", askClassTypes, about(l.itsClass, isKind)),
		m("+isKindOfClass:", askClassTypes, about(l.itsIsa, isKind)),
		m("+isSubclassOfClass:", askClassTypes, about(theReceiver, isKind)),
		m("+isAncestorOfObject:", askObjectTypes, answering(func(t *cpu.Thread) (bool, error) {
			cls, err := l.objects.ClaimedClass(t, t.Ptr(2))
			return cls.DescendsFrom(l.mem, classArg(t, 0)), err
		})),
		m("-conformsToProtocol:", askObjectTypes, about(l.itsClass, l.lineageConforms)),
		m("+conformsToProtocol:", askObjectTypes, about(theReceiver, l.lineageConforms)),

		m("±hash", countTypes, returnFirst),
		m("±isEqual:", askObjectTypes, func(t *cpu.Thread) error { return t.ReturnBool(t.Arg(0) == t.Arg(2)) }),
		m("±isProxy", boolTypes, always(0)),
		m("±isFault", boolTypes, always(0)),
		// Strings belong to Foundation, which replaces this.
		m("±description", objectTypes, always(0)),
		m("±debugDescription", objectTypes, l.sending(object.MsgDescription)),
	}
}

func (l *Library) lineageConforms(t *cpu.Thread, cls layout.Class) error {
	for ancestor := range cls.Lineage(l.mem) {
		if conforms, err := l.rt.ClassConforms(ancestor, layout.Protocol(t.Arg(2))); err != nil {
			return err
		} else if conforms {
			return t.ReturnBool(true)
		}
	}
	if unsure := &l.rt.Events.Unsure; unsure.Observed() && l.inheritsUnknown(cls) {
		unsure.Emit("conformsToProtocol:")
	}
	return t.ReturnBool(false)
}

// messageMethods find, send and forward messages.
func (l *Library) messageMethods() []builtin.Method {
	responds := func(t *cpu.Thread, cls layout.Class) error {
		responds, err := l.rt.Responds(t, l.ownerOf(t, cls), selArg(t, 2), cls)
		if err != nil {
			return err
		}
		return t.ReturnBool(responds)
	}
	m := builtin.M
	return []builtin.Method{
		m("-respondsToSelector:", askSelTypes, about(l.itsClass, responds)),
		m("+respondsToSelector:", askSelTypes, about(l.itsIsa, responds)),
		m("+instancesRespondToSelector:", askSelTypes, about(theReceiver, responds)),
		m("±methodForSelector:", impTypes, about(l.itsIsa, l.methodForSelector)),
		m("+instanceMethodForSelector:", impTypes, about(theReceiver, l.methodForSelector)),
		m("±performSelector:", withSelTypes, l.performSelector),
		m("±performSelector:withObject:", withOneTypes, l.performSelector),
		m("±performSelector:withObject:withObject:", withTwoTypes, l.performSelector),

		m("+resolveInstanceMethod:", askSelTypes, always(0)),
		m("+resolveClassMethod:", askSelTypes, always(0)),
		m("±forwardingTargetForSelector:", withSelTypes, always(0)),
		m("±methodSignatureForSelector:", withSelTypes, l.needsCoreFoundation),
		m("+instanceMethodSignatureForSelector:", withSelTypes, l.needsCoreFoundation),
		m("±forwardInvocation:", "v24@0:8@16", func(t *cpu.Thread) error {
			sel, err := l.objects.Finish(t, t.Ptr(2), object.MsgSelector)
			t.SetArg(2, uint64(sel))
			return l.objects.Tail(t, t.Ptr(0), object.MsgDoesNotRecognize, err)
		}),
		m("±doesNotRecognizeSelector:", "v24@0:8:16", func(t *cpu.Thread) error {
			return l.rt.Fatalf("%s: unrecognized selector sent to instance %v", l.messageName(t.Ptr(0), selArg(t, 2)), t.Ptr(0))
		}),
	}
}

// messageName is "-[Class selector]".
func (l *Library) messageName(obj object.ID, sel layout.Sel) string {
	name, cls := "<null selector>", l.objects.GetClass(obj)
	if sel != 0 {
		name = sel.Name(l.mem)
	}
	side := layout.InstanceSide
	if cls != 0 {
		side = layout.SideOf(l.mem, cls)
	}
	return side.MethodName(l.rt.Name(cls), name)
}

func (l *Library) needsCoreFoundation(t *cpu.Thread) error {
	return l.rt.Fatalf("%v[NSObject %s] not available without CoreFoundation", layout.SideOf(l.mem, l.objects.GetClass(t.Ptr(0))), selArg(t, 1).Name(l.mem))
}

func (l *Library) rejectNullSelector(t *cpu.Thread) (err error) {
	if selArg(t, 2) == 0 {
		_, err = l.objects.Finish(t, t.Ptr(0), object.MsgDoesNotRecognize)
	}
	return err
}

func (l *Library) methodForSelector(t *cpu.Thread, cls layout.Class) error {
	if err := l.rejectNullSelector(t); err != nil || selArg(t, 2) == 0 {
		return l.objects.Tail(t, 0, object.Done, err)
	}
	imp, err := l.rt.Dispatch(t, l.ownerOf(t, cls), selArg(t, 2), cls)
	if imp == l.rt.Forwarder {
		imp = l.rt.System.Symbol("_objc_msgForward")
	}
	return l.objects.Tail(t, imp, object.Done, err)
}

// ownerOf is the receiver if it is an instance of cls. It spares the lookup a
// search for the class of a metaclass.
func (l *Library) ownerOf(t *cpu.Thread, cls layout.Class) mem.Addr {
	if l.objects.GetClass(t.Ptr(0)) != cls {
		return 0
	}
	return t.Ptr(0)
}

// performSelector moves every argument down a place, and sends.
func (l *Library) performSelector(t *cpu.Thread) error {
	if err := l.rejectNullSelector(t); err != nil {
		return err
	}
	for i := 1; i < 4; i++ {
		t.SetArg(i, t.Arg(i+1))
	}
	return l.msgSend(t)
}
