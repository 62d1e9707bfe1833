package foundation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

const (
	signatureTypes = 8
	signatureSize  = 16

	invocationSignature = 8
	invocationFrame     = 16
	// invocationRetained is nil, or an array that keeps the arguments alive.
	invocationRetained = 24
	invocationSize     = 32
)

func (l *Library) invocationClasses() []builtin.Class {
	return []builtin.Class{
		l.class("NSMethodSignature", "NSObject", &l.cls.signature, signatureSize, signatureMethods),
		l.class("NSInvocation", "NSObject", &l.cls.invocation, invocationSize, invocationMethods),
	}
}

// signature makes an autoreleased NSMethodSignature.
func (c Call) signature(types string) ID {
	c.convention(types)
	return c.autorelease(c.create(c.cls.signature, c.newString(unitsOf(types))))
}

func (c Call) conventionOf(signature ID) *convention {
	return c.convention(c.Text(c.Mem.Ptr(signature + signatureTypes)))
}

func signatureMethods() []Method {
	own := func(c Call) *convention { return c.conventionOf(c.self()) }
	spell := func(v *convention) string {
		return v.result.String() + strings.Join(mapped(v.args, passing.String), "")
	}
	return []Method{
		Def("+signatureWithObjCTypes:", "@r*", func(c Call) ID {
			if c.Ptr(2) == 0 || c.Mem.U8(c.Ptr(2)) == 0 {
				c.Raise(invalidArgument, "%s: type signature is empty.", c.methodName())
			}
			return c.signature(c.cString(c.Ptr(2)))
		}),
		Def("-numberOfArguments", "Q", func(c Call) int { return len(own(c).args) }),
		Def("-getArgumentTypeAtIndex:", "r*Q", func(c Call) layout.Sel {
			args := own(c).args
			if c.Arg(2) >= size(args) {
				c.Raise(invalidArgument, "%s: index (%d) out of bounds [0, %d]", c.methodName(), c.Arg(2), len(args)-1)
			}
			return c.objects.Sel(args[c.Arg(2)].String())
		}),
		Def("-methodReturnType", "r*", func(c Call) layout.Sel { return c.objects.Sel(own(c).result.String()) }),
		Def("-methodReturnLength", "Q", func(c Call) uint64 { return own(c).result.size }),
		Def("-frameLength", "Q", func(c Call) uint64 {
			// A Mac's frame begins with room for all argument registers.
			const registers = 224
			return registers + mem.RoundUp(own(c).stack, 8)
		}),
		Def("-isOneway", "B", func(c Call) bool { return strings.Contains(own(c).result.Qualifiers, "V") }),
		Def("-isEqual:", "B@", func(c Call) bool {
			return c.inherits(c.Ptr(2), c.cls.signature) && spell(own(c)) == spell(c.conventionOf(c.Ptr(2)))
		}),
		Def("-hash", "Q", func(c Call) uint64 { return hashBytes([]byte(spell(own(c)))) }),
		releasing(signatureTypes),
	}
}

// invocation is a view of an NSInvocation.
type invocation struct {
	Call
	obj ID
	v   *convention
}

func (c Call) invocation(obj ID) invocation {
	return invocation{c, obj, c.conventionOf(c.Mem.Ptr(obj + invocationSignature))}
}

func (c Call) newInvocation(cls mem.Addr, signature ID) invocation {
	frame := c.Alloc(c.conventionOf(signature).frameSize)
	return c.invocation(c.create(cls, c.Retain(signature), frame))
}

func (in invocation) addr(p passing) mem.Addr {
	return in.Mem.Ptr(in.obj+invocationFrame) + mem.Addr(p.frameOffset)
}

func (in invocation) get(p passing) []byte { return slices.Clone(in.bytes(in.addr(p), p.size)) }

func (in invocation) set(p passing, value []byte) {
	in.write(in.addr(p), value[:min(size(value), p.size)])
	if in.Mem.Ptr(in.obj+invocationRetained) != 0 {
		in.keep(p)
	}
}

// keep makes the invocation own a value.
func (in invocation) keep(p passing) {
	value := wordOf(in.get(p))
	var owned ID
	switch {
	case value == 0:
		return
	case p.Kind == encoding.Object:
		owned = in.Retain(value)
	case p.Kind == encoding.Block:
		owned = in.Send(value, "copy")
		in.Mem.SetPtr(in.addr(p), owned)
	case p.Kind == encoding.CString:
		owned = in.newData(in.cls.concreteData, []byte(in.cString(value)+"\x00"))
		in.Mem.SetPtr(in.addr(p), in.Mem.Ptr(owned+dataBytes))
	default:
		return
	}
	in.Send(in.Mem.Ptr(in.obj+invocationRetained), "addObject:", owned)
	in.Release(owned)
}

// at is an argument, or the result for -1.
func (in invocation) at(index int) passing {
	if index < -1 || index >= len(in.v.args) {
		in.Raise(invalidArgument, "%s: index (%d) out of bounds [-1, %d]", in.methodName(), index, len(in.v.args)-1)
	}
	if index < 0 {
		return in.v.result
	}
	return in.v.args[index]
}

// run calls function, or if that is 0, the target.
func (in invocation) run(function mem.Addr) {
	target := wordOf(in.get(in.at(0)))
	switch {
	case target == 0:
		in.set(in.v.result, make([]byte, in.v.result.size))
		return
	case function != 0:
	case len(in.v.args) < 2 || in.v.args[0].Kind == encoding.Block:
		function = object.Block(target).Function(in.Mem)
	default:
		function = in.messenger(in.v)
	}
	in.set(in.v.result, in.invoke(function, in.v, mapped(in.v.args, in.get)))
}

func (in invocation) describe() string {
	text := in.identity(in.obj, ": ") + "\n"
	for i := -1; i < len(in.v.args); i++ {
		p, role := in.at(i), fmt.Sprint("argument ", i)
		if i < 2 {
			role = [...]string{"return value", "target", "selector"}[i+1]
		}
		word := wordOf(in.get(p))
		value := word.String()
		switch {
		case p.Kind == encoding.Void:
			value = "void"
		case p.Kind == encoding.Selector:
			value = in.selName(layout.Sel(word))
		case numberGetter(p.Type) != "":
			value = numberFromBits(p.Kind, uint64(word)).String()
		}
		text += fmt.Sprintf("%s: {%s} %s\n", role, p, value)
	}
	return text
}

func invocationMethods() []Method {
	on := func(name, args string, body func(invocation)) Method {
		return Void(name, args, func(c Call) { body(c.invocation(c.self())) })
	}
	word := func(index int) func(Call) ID {
		return func(c Call) ID {
			in := c.invocation(c.self())
			return wordOf(in.get(in.at(index)))
		}
	}
	buffer := func(in invocation, p passing) mem.Addr {
		if in.Ptr(2) == 0 && p.size > 0 {
			in.Raise(invalidArgument, "%s: NULL address argument", in.methodName())
		}
		return in.Ptr(2)
	}
	get := func(in invocation, p passing) { in.write(buffer(in, p), in.get(p)) }
	set := func(in invocation, p passing) { in.set(p, in.bytes(buffer(in, p), p.size)) }
	return []Method{
		Def("+invocationWithMethodSignature:", "@@", func(c Call) ID {
			if c.Ptr(2) == 0 {
				c.Raise(invalidArgument, "+[NSInvocation _invocationWithMethodSignature:frame:]: method signature argument cannot be nil")
			}
			return c.autorelease(c.newInvocation(c.self(), c.Ptr(2)).obj)
		}),
		Def("-methodSignature", "@", field(invocationSignature)),
		Def("-target", "@", word(0)),
		Def("-selector", ":", word(1)),
		on("-setTarget:", "@", func(in invocation) { in.set(in.at(0), wordBytes(in.Ptr(2))) }),
		on("-setSelector:", ":", func(in invocation) { in.set(in.at(1), wordBytes(in.Ptr(2))) }),
		on("-getArgument:atIndex:", "^vq", func(in invocation) { get(in, in.at(int(in.Arg(3)))) }),
		on("-setArgument:atIndex:", "^vq", func(in invocation) { set(in, in.at(int(in.Arg(3)))) }),
		on("-getReturnValue:", "^v", func(in invocation) { get(in, in.v.result) }),
		on("-setReturnValue:", "^v", func(in invocation) { set(in, in.v.result) }),
		on("-invoke", "", func(in invocation) { in.run(0) }),
		on("-invokeUsingIMP:", "^?", func(in invocation) { in.run(in.Ptr(2)) }),
		on("-invokeWithTarget:", "@", func(in invocation) {
			in.set(in.at(0), wordBytes(in.Ptr(2)))
			in.Send(in.obj, "invoke")
		}),
		Def("-debugDescription", "@", func(c Call) ID { return c.String(c.invocation(c.self()).describe()) }),
		Def("-argumentsRetained", "B", func(c Call) bool { return c.Mem.Ptr(c.self()+invocationRetained) != 0 }),
		on("-retainArguments", "", func(in invocation) {
			if in.Mem.Ptr(in.obj+invocationRetained) == 0 {
				in.Mem.SetPtr(in.obj+invocationRetained, in.newArrayOf(in.cls.arrayM, nil))
				for _, p := range in.v.args {
					in.keep(p)
				}
				in.keep(in.v.result)
			}
		}),
		Void("-dealloc", "", func(c Call) {
			c.Free(c.Mem.Ptr(c.self() + invocationFrame))
			c.dispose(invocationSignature, invocationRetained)
		}),
	}
}
