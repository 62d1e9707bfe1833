package foundation

import (
	"cmp"
	"strings"

	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/objc/layout"
)

// An observed object moves to a subclass that is made at run time, whose setters
// announce the change and whose -class hides it.
const notifyingPrefix = "NSKVONotifying_"

// notifyingClass is that subclass, if the object is in one.
func (c Call) notifyingClass(obj ID) layout.Class {
	for cls := range c.objects.GetClass(obj).Lineage(c.Mem) {
		if strings.HasPrefix(c.objects.Name(cls), notifyingPrefix) {
			return cls
		}
	}
	return 0
}

// baseClass is the class that the receiver had before it was observed.
func (c Call) baseClass() layout.Class {
	if cls := c.notifyingClass(c.self()); cls != 0 {
		return cls.Superclass(c.Mem)
	}
	return c.objects.GetClass(c.self())
}

func (c Call) interceptSetter(obj ID, key string) {
	cls := c.notifyingClass(obj)
	if cls == 0 {
		base := c.objects.GetClass(obj)
		name := notifyingPrefix + c.objects.Name(base)
		if cls = c.objects.ClassNamed(name); cls == 0 {
			cls = c.newNotifyingClass(name, base)
		}
		if cls.Superclass(c.Mem) != base || base.IsMeta(c.Mem) {
			c.log("[general] KVO failed to allocate class pair for name %s, automatic key-value observing will not work for this class", name)
			return
		}
		must(c.objects.SetClass(c.Thread, obj, cls))
	}
	sel, v := c.setter(obj, key)
	if sel == 0 {
		return
	}
	if method := must(c.objects.Method(c.Thread, cls, sel)); method == must(c.objects.Method(c.Thread, cls.Superclass(c.Mem), sel)) {
		c.addMethod(cls, sel, c.typesOf(method), "_NSSet"+typeName(v.args[2].Type)+"ValueAndNotify", func(c Call) {
			args := c.receive(v)
			c.changing(c.self(), key, func() { c.invoke(must(c.objects.Dispatch(c.Thread, c.self(), sel, c.baseClass())), v, args) })
		})
	}
}

func typeName(t *encoding.Type) string {
	return cmp.Or(map[encoding.Kind]string{
		'B': "Bool", 'c': "Char", 's': "Short", 'i': "Int", 'l': "Long", 'q': "LongLong", 'f': "Float", 'd': "Double",
		'C': "UnsignedChar", 'S': "UnsignedShort", 'I': "UnsignedInt", 'L': "UnsignedLong", 'Q': "UnsignedLongLong",
		'{': strings.TrimPrefix(strings.TrimPrefix(t.Name, "_NS"), "CG"),
	}[t.Kind], "Object")
}

func (c Call) newNotifyingClass(name string, base layout.Class) layout.Class {
	cls := layout.Class(c.callC("objc_allocateClassPair", base.Addr(), ID(c.objects.Sel(name)), 0))
	c.callC("objc_registerClassPair", cls.Addr())
	add := func(function string, m Method) {
		c.addMethod(cls, c.objects.Sel(m.name), c.spellTypes(m.types), function, m.run)
	}
	add("NSKVOIsAutonotifying", Def("_isKVOA", "B", constantly(true)))
	add("NSKVODeallocate", Void("dealloc", "", func(c Call) { c.Check(c.Jump(must(c.objects.Dispatch(c.Thread, c.self(), c.cmd(), base)))) }))
	add("NSKVOClass", Def("class", "#", constantly(base.Addr())))
	return cls
}

func (c Call) addMethod(cls layout.Class, sel layout.Sel, types, function string, body func(Call)) {
	c.callC("class_addMethod", cls.Addr(), ID(sel), c.trap(function, body), ID(c.objects.Sel(types)))
}

func (c Call) stopIntercepting(obj ID) {
	if cls := c.objects.GetClass(obj); cls == c.notifyingClass(obj) {
		must(c.objects.SetClass(c.Thread, obj, cls.Superclass(c.Mem)))
	}
}
