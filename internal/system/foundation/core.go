package foundation

import (
	"fmt"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/system/builtin"
)

// coreFuncs are CoreFoundation's. Its types are Foundation's objects, toll-free.
func coreFuncs() []Method {
	checked := func(name string, f func(Call, ID) ID) Method {
		return Def(name, "", func(c Call) ID {
			if c.Ptr(0) == 0 {
				c.Check(&cpu.Signal{Number: cpu.SIGTRAP, Reason: "*** " + name + "() called with NULL ***"})
			}
			return f(c, c.Ptr(0))
		})
	}
	message := func(name, selector string) Method {
		return checked(name, func(c Call, obj ID) ID { return c.Send(obj, selector, c.Ptr(1), c.Ptr(2)) })
	}
	fromCString := func(c Call) ID {
		return c.Send(c.Send(c.cls.string, "alloc"), "initWithCString:encoding:", c.Ptr(1), c.encodingArg(2))
	}
	return []Method{
		checked("CFRetain", Call.Retain),
		checked("CFRelease", func(c Call, obj ID) ID { c.Release(obj); return 0 }),
		checked("CFAutorelease", Call.autorelease),
		checked("CFGetRetainCount", func(c Call, obj ID) ID { return c.Send(obj, "retainCount") & notFound }),
		checked("CFCopyDescription", func(c Call, obj ID) ID { return c.copyOf(c.Send(obj, "description")) }),
		message("CFEqual", "isEqual:"),
		message("CFHash", "hash"),
		message("CFStringGetLength", "length"),
		message("CFStringGetCharacterAtIndex", "characterAtIndex:"),
		message("CFStringCompare", "compare:options:"),
		message("CFArrayGetCount", "count"),
		message("CFArrayGetValueAtIndex", "objectAtIndex:"),
		message("CFDictionaryGetCount", "count"),
		message("CFDictionaryGetValue", "objectForKey:"),
		message("CFBooleanGetValue", "boolValue"),
		Def("CFStringCreateWithCString", "", fromCString),
		Def("CFStringCreateWithCStringNoCopy", "", fromCString),
		Def("CFStringCreateWithFormat", "", func(c Call) ID { return c.newString(unitsOf(c.format(2, c.Variadic(3)))) }),
		Def("CFStringGetCString", "", func(c Call) ID {
			return c.Send(c.Ptr(0), "getCString:maxLength:encoding:", c.Ptr(1), c.Ptr(2), c.encodingArg(3))
		}),
		Def("CFStringGetCStringPtr", "", func(c Call) ID { return c.ownCString(c.Ptr(0)) }),
		Def("CFBridgingRetain", "", func(c Call) ID { return c.Retain(c.Ptr(0)) }),
		Def("CFBridgingRelease", "", func(c Call) ID { return c.autorelease(c.Ptr(0)) }),
		Void("CFShow", "", func(c Call) {
			c.inPool(func() {
				line := c.cStringOf(c.String(c.Describe(c.Ptr(0))+"\n"), utf8Encoding)
				c.callC("fputs", line, c.Mem.Ptr(c.objects.System.Symbol("__stderrp")))
			})
		}),
	}
}

// encodingArg turns a CFStringEncoding into Foundation's.
func (c Call) encodingArg(i int) ID {
	encoding, known := map[uint32]stringEncoding{0x600: asciiEncoding, 0x201: latin1Encoding, 0x8000100: utf8Encoding}[uint32(c.Arg(i))]
	if !known {
		c.Check(&builtin.UnimplementedError{Name: fmt.Sprintf("the CFStringEncoding %#x", uint32(c.Arg(i)))})
	}
	return ID(encoding)
}
