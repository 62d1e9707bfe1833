package foundation

import (
	"slices"
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The encodings of the longer types.
const (
	spanType  = "{_NSRange=QQ}"
	zoneType  = "^{_NSZone=}"
	blockType = "@?"
)

// Method is an entry in a table of methods, or of C functions.
type Method struct {
	// types are those of the result and the declared arguments.
	name, types string
	run         func(Call)
}

// Result is what a method can return in registers.
type Result interface {
	ID | layout.Sel | uint64 | int | bool | float32 | float64 | span
}

// Def is a method with a result. name is as for builtin.Method. types encodes the
// result and the arguments after _cmd, with B for BOOL: Def("-isEqual:", "B@", f).
func Def[R Result](name, types string, f func(Call) R) Method {
	return Method{name, types, func(c Call) { setResult(c, f(c)) }}
}

// Void is a method with no result. args encodes the arguments after _cmd.
func Void(name, args string, f func(Call)) Method { return Method{name, "v" + args, f} }

func setResult[R Result](c Call, result R) {
	switch r := any(result).(type) {
	case ID:
		_ = c.ReturnPtr(r)
	case layout.Sel:
		_ = c.Return(uint64(r))
	case uint64:
		_ = c.Return(r)
	case int:
		_ = c.ReturnInt(r)
	case bool:
		_ = c.ReturnBool(r)
	case float32:
		_ = c.ReturnFloat(r)
	case float64:
		_ = c.ReturnDouble(r)
	case span:
		_ = c.ReturnPair(r.start, r.length)
	}
}

// Func makes a built-in function of a body.
func (l *Library) Func(body func(Call)) cpu.Func {
	return func(t *cpu.Thread) error { return l.Do(t, body) }
}

// Methods makes a class's table.
func (l *Library) Methods(methods ...Method) []builtin.Method {
	table := make([]builtin.Method, len(methods))
	for i, m := range methods {
		table[i] = builtin.Method{Name: m.name, Types: l.spellTypes(m.types)}
		if m.run != nil {
			table[i].Func = l.Func(m.run)
		}
	}
	return table
}

// spellTypes gives the encoding that a compiler would: "B@" becomes "B24@0:8@16".
func (l *Library) spellTypes(short string) string {
	if l.isX86() {
		short = strings.ReplaceAll(short, "B", "c")
	}
	result, rest, _ := encoding.Split(short)
	args, offset := append(make([]byte, 0, 64), "@0:8"...), 16
	for rest != "" {
		var arg string
		arg, rest, _ = encoding.Split(rest)
		args = strconv.AppendInt(append(args, arg...), int64(offset), 10)
		switch {
		case arg[0] == '{':
			offset += 16
		case len(arg) == 1 && strings.ContainsAny(arg, "cCsSiIfB"):
			offset += 4
		default:
			offset += 8
		}
	}
	return result + strconv.Itoa(offset) + string(args)
}

func (l *Library) isX86() bool { return l.objects.Machine.ABI.Arch == cpu.X86_64 }

// A table gives methods. It is not called until its class is needed.
type table func() []Method

// class declares a class. addr, which may be nil, receives its address.
func (l *Library) class(name, super string, addr *mem.Addr, size uint32, tables ...table) builtin.Class {
	return builtin.Class{Name: name, Super: super, Size: size, Addr: addr, LateMethods: func() []builtin.Method {
		var methods []Method
		for _, table := range tables {
			methods = append(methods, table()...)
		}
		return l.Methods(methods...)
	}}
}

func adopting(class builtin.Class, protocols ...string) builtin.Class {
	class.Protocols = protocols
	return class
}

// constantly is a method whose result is fixed.
func constantly[R Result](result R) func(Call) R { return func(Call) R { return result } }

func doNothing(Call) {}

func retainSelf(c Call) ID { return c.Retain(c.self()) }

// field is the getter of the word at an offset.
func field(offset mem.Addr) func(Call) ID {
	return func(c Call) ID { return c.Mem.Ptr(c.self() + offset) }
}

// sending is a method that is another message to self, with no arguments.
func sending(selector string) func(Call) ID {
	return func(c Call) ID { return c.Send(c.self(), selector) }
}

// releasing is a -dealloc for a class whose fields at these offsets are objects.
func releasing(offsets ...mem.Addr) Method {
	return Void("-dealloc", "", func(c Call) { c.dispose(offsets...) })
}

// immortalMethods are for objects that are not on the heap, or never leave it.
func immortalMethods() []Method {
	return []Method{
		Def("-retain", "@", Call.self),
		{"-release", "Vv", doNothing},
		Def("-autorelease", "@", Call.self),
		Def("-retainCount", "Q", constantly(-1)),
		Def("-_tryRetain", "B", constantly(true)),
		Def("-_isDeallocating", "B", constantly(false)),
	}
}

// The public classes of strings and collections are class clusters. +alloc gives
// a placeholder, whose initializers return an instance of a private subclass.
// The public class has all other methods, in terms of a few primitive ones, so
// that a program's own subclass gets them by supplying those.

// abstract is a primitive method.
func abstract(name, types string) Method { return Method{name, types, Call.raiseAbstract} }

func (c Call) raiseAbstract() {
	c.Raise(invalidArgument, "*** -%s only defined for abstract class.  Define %s!", c.selName(c.cmd()), c.methodName())
}

// allocating is +allocWithZone: for the public class at *public.
func allocating(public func(*classes) mem.Addr, placeholder static) Method {
	return Def("+allocWithZone:", "@"+zoneType, func(c Call) ID {
		if c.self() == public(&c.cls) {
			return c.static(placeholder)
		}
		return must(c.objects.RootAlloc(c.Thread, layout.Class(c.self())))
	})
}

// A maker is a way to make an instance from arguments.
type maker[T any] struct {
	// suffix follows "init" in one selector, and the class's noun in another.
	suffix, args string
	content      func(Call) T
}

// makers gives -initWithX: and +nounWithX: for each maker. Both end in initialize.
func makers[T any](noun string, initialize func(c Call, self ID, content T) ID, list ...maker[T]) []Method {
	methods := make([]Method, 0, 2*len(list))
	for _, m := range list {
		methods = append(methods, Def("-init"+m.suffix, "@"+m.args, func(c Call) ID { return initialize(c, c.self(), m.content(c)) }))
		if noun != "" {
			methods = append(methods, Def("+"+noun+m.suffix, "@"+m.args, func(c Call) ID {
				content := m.content(c)
				return c.autorelease(initialize(c, c.Send(c.self(), "alloc"), content))
			}))
		}
	}
	return slices.Clip(methods)
}

// factory is a class method that passes its arguments on to an initializer.
func factory(name, args, initializer string) Method {
	count := strings.Count(initializer, ":")
	return Def(name, "@"+args, func(c Call) ID {
		words := [...]ID{c.Ptr(2), c.Ptr(3), c.Ptr(4), c.Ptr(5)}
		return c.autorelease(c.Send(c.Send(c.self(), "alloc"), initializer, words[:count]...))
	})
}
