package foundation

import (
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
)

// converting is a function of one argument that gives nil for nil.
func converting(name string, convert func(Call, ID) ID) Method {
	return Def(name, "", func(c Call) ID {
		if c.Ptr(0) == 0 {
			return 0
		}
		return convert(c, c.Ptr(0))
	})
}

func runtimeFuncs() []Method {
	nameBy := func(function string) func(Call, ID) ID {
		return func(c Call, subject ID) ID { return c.String(c.cString(c.callC(function, subject))) }
	}
	findBy := func(function string) func(Call, ID) ID {
		return func(c Call, name ID) ID {
			text := c.NewCString(c.Text(name))
			defer c.Free(text)
			return c.callC(function, text)
		}
	}
	logging := func(c Call, text func() string) {
		if c.Ptr(0) == 0 {
			return
		}
		c.inPool(func() { c.config.Log(c.Thread, text()) })
	}
	return []Method{
		Void("NSLog", "", func(c Call) { logging(c, func() string { return c.format(0, c.Variadic(1)) }) }),
		Void("NSLogv", "", func(c Call) { logging(c, func() string { return c.format(0, c.VaList(1)) }) }),
		converting("NSStringFromClass", nameBy("class_getName")),
		converting("NSStringFromSelector", nameBy("sel_getName")),
		converting("NSStringFromProtocol", nameBy("protocol_getName")),
		converting("NSClassFromString", findBy("objc_lookUpClass")),
		converting("NSSelectorFromString", findBy("sel_registerName")),
		converting("NSProtocolFromString", findBy("objc_getProtocol")),
		Def("NSStringFromRange", "", func(c Call) ID { return c.String(c.spanArg(0).String()) }),
		Def("NSGetSizeAndAlignment", "", sizeAndAlignment),
		Def("NSAllocateObject", "", func(c Call) ID { return must(c.objects.CreateInstance(c.Thread, layout.Class(c.Arg(0)), c.Arg(1))) }),
		Void("NSDeallocateObject", "", func(c Call) { c.dispose() }),
		Def("NSDefaultMallocZone", "", func(c Call) mem.Addr { return c.callC("malloc_default_zone") }),
	}
}

// inPool is @autoreleasepool. As there, an exception leaves the pool to an outer one.
func (c Call) inPool(body func()) {
	token := must(c.objects.PushPool(c.Thread))
	body()
	c.Check(c.objects.PopPool(c.Thread, token))
}
