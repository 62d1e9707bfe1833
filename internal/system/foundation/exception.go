package foundation

import (
	"fmt"
	"path"
	"slices"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The names of the exceptions that Foundation raises.
const (
	genericException = "NSGenericException"
	rangeException   = "NSRangeException"
	invalidArgument  = "NSInvalidArgumentException"
	inconsistency    = "NSInternalInconsistencyException"
	unknownKey       = "NSUnknownKeyException"
)

const (
	exceptionName     = 8
	exceptionReason   = 16
	exceptionUserInfo = 24
	// exceptionStack is an NSData of addresses, from the first throw on.
	exceptionStack = 32
	exceptionSize  = 40
)

func (l *Library) exceptionClasses() []builtin.Class {
	return []builtin.Class{
		adopting(l.class("NSException", "NSObject", &l.cls.exception, exceptionSize, exceptionMethods, immutableMethods), copying, secureCoding),
		l.class("NSAssertionHandler", "NSObject", &l.cls.assertionHandler, 0, assertionMethods),
		adopting(l.class("NSError", "NSObject", &l.cls.error, errorSize, errorMethods, immutableMethods), copying, secureCoding),
	}
}

// Raise throws an NSException. It does not return.
func (c Call) Raise(name, format string, args ...any) {
	c.throw(c.Send(c.cls.exception, "exceptionWithName:reason:userInfo:", c.String(name), c.String(fmt.Sprintf(format, args...)), 0))
}

func (c Call) throw(exception ID) { c.Check(c.config.Throw(c.Thread, exception)) }

func exceptionMethods() []Method {
	raise := func(c Call, reason string) {
		c.throw(c.Send(c.self(), "exceptionWithName:reason:userInfo:", c.Ptr(2), c.String(reason), 0))
	}
	fromStack := func(convert func(Call, []mem.Addr) ID) func(Call) ID {
		return func(c Call) ID {
			stack := c.Mem.Ptr(c.self() + exceptionStack)
			if stack == 0 {
				return 0
			}
			return convert(c, c.readWords(c.Mem.Ptr(stack+dataBytes), c.Mem.U64(stack+dataLength)/8))
		}
	}
	return []Method{
		factory("+exceptionWithName:reason:userInfo:", "@@@", "initWithName:reason:userInfo:"),
		Def("-initWithName:reason:userInfo:", "@@@@", func(c Call) ID {
			c.writeWords(c.self()+exceptionName, mapped([]ID{c.Ptr(2), c.Ptr(3), c.Ptr(4)}, c.copyOf))
			return c.self()
		}),
		Void("+raise:format:", "@@", func(c Call) { raise(c, c.format(3, c.Variadic(4))) }),
		Void("+raise:format:arguments:", "@@*", func(c Call) { raise(c, c.format(3, c.VaList(4))) }),
		Void("-raise", "", func(c Call) { c.throw(c.self()) }),
		Def("-name", "@", field(exceptionName)),
		Def("-reason", "@", field(exceptionReason)),
		Def("-userInfo", "@", field(exceptionUserInfo)),
		Def("-description", "@", func(c Call) ID {
			if reason := c.Send(c.self(), "reason"); reason != 0 {
				return reason
			}
			return c.Send(c.self(), "name")
		}),
		Def("-callStackReturnAddresses", "@", fromStack(Call.stackAddresses)),
		Def("-callStackSymbols", "@", fromStack(Call.stackSymbols)),
		releasing(exceptionName, exceptionReason, exceptionUserInfo, exceptionStack),
	}
}

func (c Call) stackAddresses(stack []mem.Addr) ID {
	return c.Array(mapped(stack, func(addr mem.Addr) ID { return c.Number(Integer(int64(addr))) })...)
}

func (c Call) stackSymbols(stack []mem.Addr) ID {
	lines := make([]ID, len(stack))
	for i, frame := range c.config.Symbolize(stack) {
		lines[i] = c.String(fmt.Sprintf("%-3d %-35s 0x%016x %s + %d", i, frame.Image, uint64(stack[i]), frame.Function, frame.Offset))
	}
	return c.autorelease(c.newArrayOf(c.cls.callStackArray, lines))
}

func callStackMethods() []Method {
	return []Method{Def("-descriptionWithLocale:indent:", "@@Q", func(c Call) ID {
		return c.String("(\n\t" + c.join(mapped(c.storedElements(c.self()), c.Text), "\n\t") + "\n)")
	})}
}

// recordCallStack sees every object that is thrown.
func recordCallStack(c Call) {
	if thrown := c.Ptr(0); c.inherits(thrown, c.cls.exception) && c.Mem.Ptr(thrown+exceptionStack) == 0 {
		c.Mem.SetPtr(thrown+exceptionStack, c.newData(c.cls.concreteData, slices.Concat(mapped(c.Backtrace(), wordBytes)...)))
	}
	setResult(c, c.Ptr(0))
}

func reportUncaught(c Call) {
	thrown := c.Ptr(0)
	if !c.inherits(thrown, c.cls.exception) {
		c.log("*** Terminating app due to uncaught exception of class '%s'", c.className(thrown))
		return
	}
	if handler := c.uncaughtHandler.Load(); handler != 0 {
		c.call(mem.Addr(handler), thrown)
	}
	property := func(name string) string { return c.Describe(c.Send(thrown, name)) }
	c.log("*** Terminating app due to uncaught exception '%s', reason: '%s'\n*** First throw call stack:\n%s",
		property("name"), property("reason"), property("callStackSymbols"))
}

func exceptionFuncs() []Method {
	return []Method{
		Void("NSSetUncaughtExceptionHandler", "", func(c Call) {
			if c.uncaughtHandler.Store(c.Arg(0)); c.Ptr(0) != 0 {
				c.config.Events.Observing.Emit(event.Observer{Of: "uncaught exceptions", Function: c.Ptr(0)})
			}
		}),
		Def("NSGetUncaughtExceptionHandler", "", func(c Call) uint64 { return c.uncaughtHandler.Load() }),
	}
}

func assertionMethods() []Method {
	// The file is argument i, and the line and the description follow it.
	fail := func(c Call, place string, i int) {
		c.log("*** Assertion failure in %s, %s:%d", place, path.Base(c.Text(c.Ptr(i))), c.Int(i+1))
		reason := ""
		if c.Ptr(i+2) != 0 {
			reason = c.format(i+2, c.Variadic(i+3))
		}
		c.Raise(inconsistency, "%s", reason)
	}
	return []Method{
		Def("+currentHandler", "@", func(c Call) ID { return c.autorelease(c.create(c.cls.assertionHandler)) }),
		Void("-handleFailureInMethod:object:file:lineNumber:description:", ":@@q@", func(c Call) { fail(c, c.messageName(c.Ptr(3), c.selArg(2)), 4) }),
		Void("-handleFailureInFunction:file:lineNumber:description:", "@@q@", func(c Call) { fail(c, c.Text(c.Ptr(2)), 3) }),
	}
}
