package foundation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// objectCategory is what Foundation adds to the runtime's NSObject.
func (l *Library) objectCategory() builtin.Category {
	methods := slices.Concat(describingMethods(), codingMethods(), observingMethods(), deferringMethods(), []Method{
		Def("-className", "@", func(c Call) ID { return c.Send(c.Send(c.self(), "class"), "description") }),
		Def("±methodSignatureForSelector:", "@:", func(c Call) ID { return c.signatureIn(c.objects.GetClass(c.self()), c.selArg(2)) }),
		Def("+instanceMethodSignatureForSelector:", "@:", func(c Call) ID { return c.signatureIn(layout.Class(c.self()), c.selArg(2)) }),
		Void("±doesNotRecognizeSelector:", ":", raiseUnrecognized),
	})
	return builtin.Category{Name: "NSObject", Class: "NSObject", Members: builtin.Members{Methods: l.Methods(methods...)}}
}

// queueCategory gives dispatch queues the description that has their label.
func (l *Library) queueCategory() builtin.Category {
	return builtin.Category{Name: "Description", Class: "OS_dispatch_queue", Members: builtin.Members{Methods: l.Methods(
		Def("-description", "@", func(c Call) ID {
			return c.String("<" + c.className(c.self()) + ": " + c.cString(c.callC("dispatch_queue_get_label", c.self())) + ">")
		}),
	)}}
}

func describingMethods() []Method {
	return []Method{
		Def("+description", "@", func(c Call) ID { return c.String(c.objects.Name(layout.Class(c.self()))) }),
		Def("-description", "@", func(c Call) ID { return c.String(c.identity(c.self(), ": ")) }),
	}
}

// identity is "<Class: address>", with the class that the object claims.
func (c Call) identity(obj ID, separator string) string {
	return fmt.Sprintf("<%s%s%v>", c.objects.Name(must(c.objects.ClaimedClass(c.Thread, obj))), separator, obj)
}

const (
	poolToken = 8
	poolSize  = 16
)

func (l *Library) objectClasses() []builtin.Class {
	return []builtin.Class{
		l.class("NSBlock", "NSObject", &l.cls.block, 0),
		l.jsonClass(),
		l.zombieClass(),
		l.class("NSAutoreleasePool", "NSObject", nil, poolSize, poolMethods),
		adopting(l.class("NSProxy", "", nil, 8, proxyMethods, describingMethods), "NSObject"),
	}
}

func poolMethods() []Method {
	refuse := func(name, reason string) Method {
		return Method{name, "@", func(c Call) { c.Raise(invalidArgument, "*** %s: %s", c.methodName(), reason) }}
	}
	drain := func(c Call) {
		c.Check(c.objects.PopPool(c.Thread, c.Mem.Ptr(c.self()+poolToken)))
		c.dispose()
	}
	return []Method{
		Def("-init", "@", func(c Call) ID {
			c.Mem.SetPtr(c.self()+poolToken, must(c.objects.PushPool(c.Thread)))
			return c.self()
		}),
		Void("-drain", "", drain),
		{"-release", "Vv", drain},
		refuse("-retain", "Cannot retain an autorelease pool"),
		refuse("-autorelease", "Cannot autorelease an autorelease pool"),
		Void("±addObject:", "@", func(c Call) { c.Check(c.objects.RootAutorelease(c.Thread, c.Ptr(2))) }),
		Void("+showPools", "", func(c Call) { c.Check(c.objects.PrintPools(c.Thread)) }),
	}
}

// proxyMethods make a second root class, which forwards even the questions about its kind.
func proxyMethods() []Method {
	methods := []Method{
		Def("-isProxy", "B", constantly(true)),
		Def("-methodSignatureForSelector:", "@:", func(c Call) ID {
			c.Raise(invalidArgument, "*** -[NSProxy methodSignatureForSelector:] called!")
			return 0
		}),
		Void("-forwardInvocation:", "@", func(c Call) { c.Raise(invalidArgument, "*** -[NSProxy forwardInvocation:] called!") }),
		Void("±doesNotRecognizeSelector:", ":", func(c Call) {
			c.Raise(invalidArgument, "*** -[NSProxy doesNotRecognizeSelector:%s] called!", c.selName(c.selArg(2)))
		}),
	}
	for _, question := range [...]struct{ name, types string }{
		{"isKindOfClass:", "B#"}, {"isMemberOfClass:", "B#"}, {"respondsToSelector:", "B:"}, {"conformsToProtocol:", "B@"},
	} {
		methods = append(methods, borrowed("+"+question.name, question.types), Method{"-" + question.name, question.types, func(c Call) {
			c.forwardInvocation(c.self(), c.signature(c.spellTypes(question.types)))
		}})
	}
	return append(methods,
		borrowed("+alloc", "@"), borrowed("+allocWithZone:", "@"+zoneType), borrowed("-dealloc", "v"), borrowed("+initialize", "v"),
		borrowed("±retain", "@"), borrowed("±release", "Vv"), borrowed("±autorelease", "@"), borrowed("±retainCount", "Q"),
		borrowed("±_tryRetain", "B"), borrowed("±_isDeallocating", "B"), borrowed("±allowsWeakReference", "B"), borrowed("±retainWeakReference", "B"),
		borrowed("±class", "#"), borrowed("±superclass", "#"), borrowed("±self", "@"), borrowed("±zone", zoneType),
		borrowed("±hash", "Q"), borrowed("±isEqual:", "B@"), borrowed("±debugDescription", "@"),
		borrowed("+isSubclassOfClass:", "B#"), borrowed("+instancesRespondToSelector:", "B:"), borrowed("+instanceMethodForSelector:", "^?:"),
		borrowed("+resolveInstanceMethod:", "B:"), borrowed("+resolveClassMethod:", "B:"), borrowed("±forwardingTargetForSelector:", "@:"),
		borrowed("±performSelector:", "@:"), borrowed("±performSelector:withObject:", "@:@"), borrowed("±performSelector:withObject:withObject:", "@:@@"),
	)
}

// borrowed is the method that the runtime gives NSObject.
func borrowed(name, types string) Method {
	return Method{name, types, func(c Call) {
		root := c.objects.ClassNamed("NSObject")
		if c.objects.GetClass(c.self()).IsMeta(c.Mem) {
			root = root.Isa(c.Mem)
		}
		method := root.RO(c.Mem).Methods(c.Mem).Find(c.Mem, c.objects.Sel(strings.TrimLeft(name, "±+-")))
		c.Check(c.Jump(c.objects.IMP(method)))
	}}
}
