package foundation

import (
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
)

// codingMethods are key-value coding: properties by name, through accessors if
// there are any and else straight to the ivars, with C values boxed.
func codingMethods() []Method {
	undefined := func(c Call, key ID) {
		// On a device, a system class has accessors and ivars that it lacks here.
		if absent, possible := c.absentMethod(c.self(), c.objects.Sel(c.Text(key)), false); possible && c.objects.Analyze {
			absent.Name = "-[" + c.className(c.self()) + " " + strings.Replace(c.selName(c.cmd()), "Undefined", "", 1) + "]"
			c.Check(c.Absent(c.Thread, absent))
			return
		}
		reason := "[" + c.identity(c.self(), " ") + " " + c.selName(c.cmd()) +
			"]: this class is not key value coding-compliant for the key " + c.Text(key) + "."
		info := c.Dictionary(Entry{c.String("NSTargetObjectUserInfoKey"), c.self()}, Entry{c.String("NSUnknownUserInfoKey"), key})
		c.throw(c.Send(c.cls.exception, "exceptionWithName:reason:userInfo:", c.String(unknownKey), c.String(reason), info))
	}
	return []Method{
		Def("+accessInstanceVariablesDirectly", "B", constantly(true)),
		Def("-valueForKey:", "@@", func(c Call) ID { return c.accessValue(c.self(), c.keyArg(2, "retrieve")) }),
		Void("-setValue:forKey:", "@@", func(c Call) { c.assignValue(c.self(), c.keyArg(3, "set"), c.Ptr(2)) }),
		Def("-valueForKeyPath:", "@@", valueForKeyPath),
		Void("-setValue:forKeyPath:", "@@", func(c Call) {
			if key, rest, isPath := strings.Cut(c.Text(c.Ptr(3)), "."); isPath {
				c.Send(c.Send(c.self(), "valueForKey:", c.String(key)), "setValue:forKeyPath:", c.Ptr(2), c.String(rest))
			} else {
				c.Send(c.self(), "setValue:forKey:", c.Ptr(2), c.Ptr(3))
			}
		}),
		{"-valueForUndefinedKey:", "@@", func(c Call) { undefined(c, c.Ptr(2)) }},
		Void("-setValue:forUndefinedKey:", "@@", func(c Call) { undefined(c, c.Ptr(3)) }),
		Void("-setNilValueForKey:", "@", func(c Call) {
			c.Raise(invalidArgument, "[%s setNilValueForKey]: could not set nil as the value for the key %s.", c.identity(c.self(), " "), c.Text(c.Ptr(2)))
		}),
		Void("-setValuesForKeysWithDictionary:", "@", func(c Call) {
			for _, e := range c.Entries(c.Ptr(2)) {
				if e.Value == c.Null() {
					e.Value = 0
				}
				c.Send(c.self(), "setValue:forKey:", e.Value, e.Key)
			}
		}),
		Def("-dictionaryWithValuesForKeys:", "@@", func(c Call) ID {
			return c.Dictionary(mapped(c.Elements(c.Ptr(2)), func(key ID) Entry { return Entry{key, c.orNull(c.Send(c.self(), "valueForKey:", key))} })...)
		}),
	}
}

func (c Call) keyArg(i int, verb string) string {
	if c.Ptr(i) == 0 {
		c.Raise(invalidArgument, "*** %s: attempt to %s a value for a nil key", c.methodName(), verb)
	}
	return c.Text(c.Ptr(i))
}

func (c Call) orNull(value ID) ID {
	if value == 0 {
		return c.Null()
	}
	return value
}

func upperFirst(key string) string {
	return strings.ToUpper(key[:min(1, len(key))]) + key[min(1, len(key)):]
}

// accessor is the first of these methods that the object has.
func (c Call) accessor(obj ID, arguments int, names ...string) (layout.Sel, *convention) {
	for _, name := range names {
		if !c.implements(obj, name) {
			continue
		}
		sel := c.objects.Sel(name)
		if types := c.typesOf(must(c.objects.Method(c.Thread, c.objects.GetClass(obj), sel))); types != "" {
			if v := c.convention(types); len(v.args) == 2+arguments {
				return sel, v
			}
		}
	}
	return 0, nil
}

func (c Call) setter(obj ID, key string) (layout.Sel, *convention) {
	key = upperFirst(key) + ":"
	return c.accessor(obj, 1, "set"+key, "_set"+key, "setIs"+key)
}

func (c Call) ivarFor(obj ID, key string) layout.Ivar {
	if !c.ask(c.classOf(obj), "accessInstanceVariablesDirectly") {
		return 0
	}
	for _, name := range [...]string{"_" + key, "_is" + upperFirst(key), key, "is" + upperFirst(key)} {
		if ivar, _ := c.objects.FindIvar(c.objects.GetClass(obj), name); ivar != 0 {
			return ivar
		}
	}
	return 0
}

// ivarIn is the address and type of an object's ivar.
func (c Call) ivarIn(obj ID, ivar layout.Ivar) (mem.Addr, *encoding.Type) {
	return obj + c.callC("ivar_getOffset", ID(ivar)), c.parseType(c.cString(c.callC("ivar_getTypeEncoding", ID(ivar))))
}

func (c Call) accessValue(obj ID, key string) ID {
	if sel, v := c.accessor(obj, 0, "get"+upperFirst(key), key, "is"+upperFirst(key), "_get"+upperFirst(key), "_"+key); sel != 0 {
		return c.box(v.result.Type, c.invoke(c.messenger(v), v, [][]byte{wordBytes(obj), wordBytes(ID(sel))}))
	}
	ivar := c.ivarFor(obj, key)
	if ivar == 0 {
		return c.Send(obj, "valueForUndefinedKey:", c.String(key))
	}
	at, t := c.ivarIn(obj, ivar)
	if isObject(t) {
		return must(c.objects.GetIvar(c.Thread, obj, ivar))
	}
	return c.box(t, c.bytes(at, c.layoutOf(t).Size))
}

func (c Call) assignValue(obj ID, key string, value ID) {
	var t *encoding.Type
	var assign func()
	if sel, v := c.setter(obj, key); sel != 0 {
		t = v.args[2].Type
		assign = func() { c.invoke(c.messenger(v), v, [][]byte{wordBytes(obj), wordBytes(ID(sel)), c.unbox(t, value)}) }
	} else if ivar := c.ivarFor(obj, key); ivar != 0 {
		var at mem.Addr
		at, t = c.ivarIn(obj, ivar)
		assign = func() {
			c.changing(obj, key, func() {
				if isObject(t) {
					c.Check(c.objects.SetIvar(c.Thread, obj, ivar, value, object.Strong))
				} else {
					c.write(at, c.unbox(t, value))
				}
			})
		}
	}
	switch {
	case t == nil:
		c.Send(obj, "setValue:forUndefinedKey:", value, c.String(key))
	case value == 0 && !isObject(t):
		c.Send(obj, "setNilValueForKey:", c.String(key))
	default:
		assign()
	}
}

func isObject(t *encoding.Type) bool {
	return t.Kind == encoding.Object || t.Kind == encoding.Class || t.Kind == encoding.Block
}

// numberGetter is the message that gives a number or a string as a C type, or "".
func numberGetter(t *encoding.Type) string {
	switch {
	case t.Kind == encoding.Bool:
		return "boolValue"
	case isReal(t.Kind):
		return "doubleValue"
	case strings.ContainsRune("cCsSiIlLqQ", rune(t.Kind)):
		return "longLongValue"
	}
	return ""
}

func (c Call) box(t *encoding.Type, raw []byte) ID {
	switch {
	case isObject(t) || t.Kind == encoding.Void:
		return wordOf(raw)
	case numberGetter(t) != "":
		return c.Number(numberFromBits(t.Kind, uint64(wordOf(raw))))
	}
	return c.value(raw, withoutNames(t).String())
}

// withoutNames is an ivar's type as @encode gives it.
func withoutNames(t *encoding.Type) *encoding.Type {
	plain := *t
	if t.Fields != nil {
		plain.Fields = mapped(t.Fields, func(f encoding.Field) encoding.Field { return encoding.Field{Type: withoutNames(f.Type)} })
	}
	return &plain
}

func (c Call) unbox(t *encoding.Type, value ID) []byte {
	var raw []byte
	switch getter := numberGetter(t); {
	case isObject(t):
		raw = wordBytes(value)
	case getter == "":
		raw = c.bytesOfValue(value)
	case isReal(t.Kind):
		raw = wordBytes(ID(Real(c.sendForDouble(value, getter)).as(t.Kind).rawBits()))
	default:
		raw = wordBytes(c.Send(value, getter))
	}
	return fit(raw, c.layoutOf(t).Size)
}

func (c Call) sendForDouble(receiver ID, selector string) float64 {
	v := c.convention("d@:")
	result := c.invoke(c.messenger(v), v, [][]byte{wordBytes(receiver), wordBytes(ID(c.objects.Sel(selector)))})
	return numberFromBits(encoding.Double, uint64(wordOf(result))).Float()
}

// valueOfEach is -valueForKey: of an array or a set.
func (c Call) valueOfEach(collect func(Call, ...ID) ID) ID {
	if key, isOwn := strings.CutPrefix(c.Text(c.Ptr(2)), "@"); isOwn {
		return c.accessValue(c.self(), key)
	}
	return collect(c, mapped(c.Elements(c.self()), func(obj ID) ID { return c.orNull(c.Send(obj, "valueForKey:", c.Ptr(2))) })...)
}

func valueForKeyPath(c Call) ID {
	key, rest, isPath := strings.Cut(c.Text(c.Ptr(2)), ".")
	switch {
	case !isPath:
		return c.Send(c.self(), "valueForKey:", c.Ptr(2))
	case strings.HasPrefix(key, "@") && (c.inherits(c.self(), c.cls.array) || c.inherits(c.self(), c.cls.set)):
		values := mapped(c.Elements(c.self()), func(obj ID) ID { return c.Send(obj, "valueForKeyPath:", c.String(rest)) })
		return c.aggregate(key[1:], slices.DeleteFunc(values, func(value ID) bool { return value == 0 }))
	}
	return c.Send(c.Send(c.self(), "valueForKey:", c.String(key)), "valueForKeyPath:", c.String(rest))
}

// aggregate applies a collection operator.
func (c Call) aggregate(operator string, values []ID) ID {
	compare := func(a, b ID) int { return int(c.Send(a, "compare:", b)) }
	sum := func() (total float64) {
		for _, value := range values {
			total += c.sendForDouble(value, "doubleValue")
		}
		return total
	}
	switch operator {
	case "count":
		return c.Number(Integer(int64(c.count(c.self()))))
	case "sum":
		return c.Number(Real(sum()))
	case "unionOfObjects":
		return c.Array(values...)
	case "distinctUnionOfObjects":
		return c.Send(c.Set(values...), "allObjects")
	case "avg", "min", "max":
		switch {
		case len(values) == 0:
			return 0
		case operator == "min":
			return slices.MinFunc(values, compare)
		case operator == "max":
			return slices.MaxFunc(values, compare)
		}
		return c.Number(Real(sum() / float64(len(values))))
	}
	c.Raise(invalidArgument, "[%s valueForKeyPath:]: this class does not implement the %s operation.", c.identity(c.self(), " "), operator)
	return 0
}
