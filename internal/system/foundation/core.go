package foundation

import "github.com/premain-go/premain/internal/cpu"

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
	return []Method{
		checked("CFRetain", Call.Retain),
		checked("CFRelease", func(c Call, obj ID) ID { c.Release(obj); return 0 }),
		checked("CFAutorelease", Call.autorelease),
		checked("CFGetRetainCount", func(c Call, obj ID) ID { return c.Send(obj, "retainCount") & notFound }),
		checked("CFCopyDescription", func(c Call, obj ID) ID { return c.copyOf(c.Send(obj, "description")) }),
		message("CFEqual", "isEqual:"),
		message("CFHash", "hash"),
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
