package foundation

import (
	"fmt"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/index"
)

// AbsentMethod is a method that a system class has on a device, or may have, and lacks here.
type AbsentMethod struct {
	Receiver ID
	Sel      layout.Sel
	// Name is as in "-[NSString lowercaseString]", with the system's class.
	Name string
	// Known is what the index says. Its Class is 0 if the index says nothing.
	Known index.Method
	// Stret says that the address for the result comes before the receiver.
	Stret bool
}

func failAbsent(_ *cpu.Thread, method AbsentMethod) error {
	return &builtin.UnimplementedError{Name: method.Name}
}

// absentMethod reports whether the system may have the method that a message missed.
func (c Call) absentMethod(receiver ID, sel layout.Sel, stret bool) (method AbsentMethod, possible bool) {
	cls, selector := c.objects.GetClass(receiver), c.selName(sel)
	side := layout.SideOf(c.Mem, cls)
	// A method whose implementation is _objc_msgForward is there, and asks to be forwarded.
	// Any other is an override that has called super.
	if found, _ := c.objects.FindMethod(cls, sel); found != 0 && c.isForwarder(c.objects.IMP(found)) {
		return method, false
	}
	method = AbsentMethod{Receiver: receiver, Sel: sel, Stret: stret}
	for ancestor := range cls.Lineage(c.Mem) {
		isPlaceholder := c.objects.System.IsPlaceholder(ancestor)
		if image := c.objects.ImageOf(ancestor.Addr()); !isPlaceholder && (image == nil || !image.IsSystem) {
			continue
		}
		name := c.objects.Name(ancestor)
		if !possible {
			// An app may use private methods, which the index lacks. A running
			// program is more likely to be trying what an unknown selector does.
			mayBePrivate := c.objects.Analyze && (ancestor.Superclass(c.Mem) != 0 && name != "NSObject" || strings.HasPrefix(selector, "_"))
			method.Name, possible = side.MethodName(name, selector), isPlaceholder || mayBePrivate
		}
		// Names mean the same on every platform.
		if public, ok := index.For(macho.IOS).Class(name); ok {
			method.Known, ok = public.Lookup(selector, side == layout.ClassSide)
			if !ok {
				return method, possible
			}
			owner := method.Known.Class.Name()
			method.Name = side.MethodName(owner, selector)
			return method, possible || !method.Known.Uncertain || owner != "NSObject"
		}
	}
	return method, possible
}

// forward is ___forwarding___: where a message with no method ends up. The
// receiver is argument first, which is 1 if the address for the result precedes it.
func (c Call) forward(first int) {
	receiver, sel := c.Ptr(first), c.selArg(first+1)
	c.rejectZombie(receiver, sel)
	absent, mayBeAbsent := c.absentMethod(receiver, sel, first == 1)
	if mayBeAbsent && absent.Known.Class != 0 && !absent.Known.Uncertain {
		c.Check(c.Absent(c.Thread, absent))
		return
	}

	// The fast way: another object takes the very same message.
	if c.implements(receiver, "forwardingTargetForSelector:") {
		if target := c.Send(receiver, "forwardingTargetForSelector:", ID(sel)); target != 0 && target != receiver {
			c.SetArg(first, uint64(target))
			c.Check(c.Jump(c.objects.System.Symbol([...]string{"objc_msgSend", "objc_msgSend_stret"}[first])))
			return
		}
	}

	// The full way: the message becomes an object.
	var signature ID
	if c.mustImplement(receiver, "methodSignatureForSelector:", "trouble ahead") {
		signature = c.Send(receiver, "methodSignatureForSelector:", ID(sel))
	}
	switch {
	// A protocol gives a signature too, for a method that an absent superclass implements.
	case signature != 0 && (!mayBeAbsent || c.forwardsInvocations(receiver)):
		c.forwardInvocation(receiver, signature)
	case mayBeAbsent:
		c.Check(c.Absent(c.Thread, absent))
	default:
		if c.mustImplement(receiver, "doesNotRecognizeSelector:", "abort") {
			c.Send(receiver, "doesNotRecognizeSelector:", ID(sel))
		}
		c.Check(&cpu.Signal{Number: cpu.SIGTRAP, Reason: c.messageName(receiver, sel) + " was not recognized, and no exception was raised"})
	}
}

func (c Call) isForwarder(imp mem.Addr) bool {
	trap := c.Machine.TrapAt(imp)
	return trap != nil && strings.HasPrefix(trap.Name, "_objc_msgForward")
}

// forwardsInvocations reports whether more than NSObject's -forwardInvocation: would get the message.
func (c Call) forwardsInvocations(receiver ID) bool {
	cls := c.objects.GetClass(receiver)
	method, _ := c.objects.FindMethod(cls, c.objects.Sel("forwardInvocation:"))
	return method != 0 && !c.Machine.Traps().Contains(c.objects.IMP(method))
}

func (c Call) mustImplement(receiver ID, selector, consequence string) bool {
	implements := c.implements(receiver, selector)
	if !implements {
		c.log("*** NSForwarding: warning: object %v of class '%s' does not implement %s -- %s", receiver, c.className(receiver), selector, consequence)
	}
	return implements
}

func (c Call) forwardInvocation(receiver, signature ID) {
	in := c.newInvocation(c.cls.invocation, signature)
	c.autorelease(in.obj)
	for i, value := range c.receive(in.v) {
		in.set(in.v.args[i], value)
	}
	// A class's resolver sees this question on a Mac too.
	if c.implements(receiver, "_forwardStackInvocation:") {
		c.Send(receiver, "_forwardStackInvocation:", in.obj)
	} else if c.mustImplement(receiver, "forwardInvocation:", "dropping message") {
		c.Send(receiver, "forwardInvocation:", in.obj)
	}
	c.answer(in.v, in.get(in.v.result))
}

// signatureIn is that of a class's method, or else of one that its protocols declare.
func (c Call) signatureIn(cls layout.Class, sel layout.Sel) ID {
	if sel == 0 {
		return 0
	}
	method := must(c.objects.Method(c.Thread, cls, sel))
	for ancestor := range cls.Lineage(c.Mem) {
		for _, protocol := range must(c.objects.Protocols(c.Thread, ancestor)) {
			for _, required := range [...]bool{true, false} {
				if method == 0 {
					method = c.objects.ProtocolMethod(protocol, sel, layout.KindOf(required, layout.SideOf(c.Mem, cls)))
				}
			}
		}
	}
	if types := c.typesOf(method); types != "" {
		return c.signature(types)
	}
	return 0
}

func (c Call) typesOf(method layout.Method) string {
	if method == 0 || method.Value(c.Mem).Types == 0 {
		return ""
	}
	return c.cString(method.Value(c.Mem).Types)
}

func raiseUnrecognized(c Call) {
	kind := "instance"
	if c.objects.GetClass(c.self()).IsMeta(c.Mem) {
		kind = "class"
	}
	reason := fmt.Sprintf("%s: unrecognized selector sent to %s %v", c.messageName(c.self(), c.selArg(2)), kind, c.self())
	c.log("%s", reason)
	c.Raise(invalidArgument, "%s", reason)
}
