package libobjc

import (
	"math"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

func methodArg(t *cpu.Thread, i int) layout.Method { return layout.Method(t.Arg(i)) }

func (a *api) classMethodFuncs() builtin.Funcs {
	rt := a.rt
	ofClass, ofObject := func(t *cpu.Thread) layout.Class { return classArg(t, 0) }, func(t *cpu.Thread) layout.Class { return rt.ClassOf(t.Ptr(0)) }
	implementation := a.implementation(ofClass, "_objc_msgForward")
	responds := answering(func(t *cpu.Thread) (bool, error) { return rt.Responds(t, 0, selArg(t, 1), classArg(t, 0)) })
	funcs := builtin.Funcs{
		"class_getInstanceMethod": returning(func(t *cpu.Thread) (layout.Method, error) {
			return rt.Method(t, classArg(t, 0), selArg(t, 1))
		}),
		"class_getClassMethod": orNil(returning(func(t *cpu.Thread) (layout.Method, error) {
			return rt.Method(t, classArg(t, 0).Meta(a.mem), selArg(t, 1))
		})),
		"class_getMethodImplementation":  implementation,
		"object_getMethodImplementation": a.implementation(ofObject, "_objc_msgForward"),
		"class_lookupMethod": a.obsolete("class_lookupMethod", "class_getMethodImplementation", func(t *cpu.Thread) error {
			if t.Arg(1) == 0 {
				return rt.Fatalf("%s: invalid selector (null)", rt.Name(classArg(t, 0)))
			}
			return implementation(t)
		}),
		"class_respondsToSelector": responds,
		"class_respondsToMethod":   a.obsolete("class_respondsToMethod", "class_respondsToSelector", responds),
		"class_copyMethodList":     listing(rt.Methods),
		"class_copyImpCache":       a.copyImpCache,
		"class_addMethod":          orNil(func(t *cpu.Thread) error { return a.addMethod(t, false) }),
		"class_replaceMethod":      orNil(func(t *cpu.Thread) error { return a.addMethod(t, true) }),
		"class_addMethodsBulk":     a.addMethodsBulk,
		"class_replaceMethodsBulk": func(t *cpu.Thread) error {
			_, err := rt.AddMethods(t, classArg(t, 0), bulkMethods(t), true)
			return err
		},
		"_objc_flush_caches": func(t *cpu.Thread) error {
			rt.FlushCaches(classArg(t, 0))
			return nil
		},
	}
	if rt.Machine.ABI.Arch == cpu.X86_64 {
		funcs["class_getMethodImplementation_stret"] = a.implementation(ofClass, "_objc_msgForward_stret")
		funcs["object_getMethodImplementation_stret"] = a.implementation(ofObject, "_objc_msgForward_stret")
	}
	return funcs
}

// implementation makes a function that gives what a message would reach, or else a forwarder.
func (a *api) implementation(class func(*cpu.Thread) layout.Class, forwarder string) cpu.Func {
	return orNil(returning(func(t *cpu.Thread) (mem.Addr, error) {
		if t.Arg(1) == 0 {
			return 0, nil
		}
		imp, err := a.rt.Dispatch(t, 0, selArg(t, 1), class(t))
		if imp == a.rt.Forwarder {
			imp = a.rt.System.Symbol(forwarder)
		}
		return imp, err
	}))
}

func (a *api) copyImpCache(t *cpu.Thread) error {
	var words []mem.Addr
	for sel, imp := range a.rt.Target.Cache.All(a.mem, classArg(t, 0)) {
		words = append(words, mem.Addr(sel), imp)
	}
	return returnList(t, words, 2, t.Ptr(1))
}

// addMethod answers whether it added the method, or if replace is set, with the old implementation.
func (a *api) addMethod(t *cpu.Thread, replace bool) error {
	existing, err := a.rt.AddMethods(t, classArg(t, 0), []layout.MethodValue{{Sel: selArg(t, 1), IMP: t.Ptr(2), Types: t.Ptr(3)}}, replace)
	switch {
	case err != nil:
		return err
	case !replace:
		return t.ReturnBool(len(existing) == 0)
	case len(existing) == 0:
		return t.Return(0)
	}
	return t.ReturnPtr(existing[0].IMP)
}

// bulkMethods reads the arguments selectors, implementations, types and count.
func bulkMethods(t *cpu.Thread) (methods []layout.MethodValue) {
	m := t.Mem
	for i := range mem.Addr(uint32(t.Arg(4))) {
		methods = append(methods, layout.MethodValue{Sel: layout.Sel(m.Ptr(t.Ptr(1) + 8*i)), IMP: m.Ptr(t.Ptr(2) + 8*i), Types: m.Ptr(t.Ptr(3) + 8*i)})
	}
	return methods
}

func (a *api) addMethodsBulk(t *cpu.Thread) error {
	methods := bulkMethods(t)
	existing, err := a.rt.AddMethods(t, classArg(t, 0), methods, false)
	if err != nil {
		return err
	}
	var failed []layout.Sel
	for _, method := range existing {
		failed = append(failed, method.Sel)
	}
	for i := 0; t.Arg(0) == 0 && i < len(methods); i++ {
		failed = append(failed, methods[i].Sel)
	}
	return returnList(t, failed, 1, t.Ptr(5))
}

func (a *api) methodFuncs() builtin.Funcs {
	rt := a.rt
	result := func(_ *cpu.Thread, types string) (string, error) {
		first, _, err := encoding.Split(types)
		return first, err
	}
	argument := func(t *cpu.Thread, types string) (string, error) { return encoding.Argument(types, uint32(t.Arg(1))) }
	return builtin.Funcs{
		"method_getName":           getter(layout.Method.Sel),
		"method_getTypeEncoding":   getter(layout.Method.TypesAddr),
		"method_getImplementation": func(t *cpu.Thread) error { return t.ReturnPtr(rt.IMP(methodArg(t, 0))) },
		"method_getDescription":    orNil(a.getDescription),
		"method_setImplementation": func(t *cpu.Thread) error { return t.ReturnPtr(rt.SetIMP(methodArg(t, 0), t.Ptr(1))) },
		"method_exchangeImplementations": func(t *cpu.Thread) error {
			rt.Exchange(methodArg(t, 0), methodArg(t, 1))
			return nil
		},
		"_method_setImplementationRawUnsafe": func(t *cpu.Thread) error {
			rt.SetIMPUnsafely(methodArg(t, 0), t.Ptr(1))
			return nil
		},
		"method_getNumberOfArguments": orNil(func(t *cpu.Thread) error {
			count, err := encoding.ArgumentCount(methodArg(t, 0).Types(a.mem))
			if err != nil {
				return rt.Fatalf("%v", err)
			}
			return t.ReturnInt(count)
		}),
		"method_copyReturnType":   a.copyType(result),
		"method_copyArgumentType": a.copyType(argument),
		"method_getReturnType":    a.getType(result, 1),
		"method_getArgumentType":  a.getType(argument, 2),
	}
}

// getDescription is the entry itself for a big method, whose first two words
// are a description.
func (a *api) getDescription(t *cpu.Thread) error {
	method := methodArg(t, 0)
	if !method.IsSmall() {
		return t.Return(uint64(method))
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.descriptions[method] == 0 {
		a.descriptions[method] = t.Alloc(layout.MethodSize)
	}
	layout.Method(a.descriptions[method]).Fill(a.mem, method.Value(a.mem))
	return t.ReturnPtr(a.descriptions[method])
}

// typePicker takes one type out of a method's, or "" if there is none.
type typePicker func(t *cpu.Thread, types string) (string, error)

func (a *api) pickType(t *cpu.Thread, pick typePicker) (string, error) {
	if t.Arg(0) == 0 {
		return "", nil
	}
	picked, err := pick(t, methodArg(t, 0).Types(a.mem))
	if err != nil {
		return "", a.rt.Fatalf("%v", err)
	}
	return picked, nil
}

func (a *api) copyType(pick typePicker) cpu.Func {
	return returning(func(t *cpu.Thread) (mem.Addr, error) {
		picked, err := a.pickType(t, pick)
		if picked == "" {
			return 0, err
		}
		return t.NewCString(picked), nil
	})
}

// getType fills a buffer as strncpy does. Its length is the argument after it.
func (a *api) getType(pick typePicker, buffer int) cpu.Func {
	return func(t *cpu.Thread) error {
		picked, err := a.pickType(t, pick)
		if err == nil && t.Arg(buffer) != 0 {
			to := a.mem.Writable(t.Ptr(buffer), min(t.Arg(buffer+1), math.MaxUint32))
			clear(to[copy(to, picked):])
		}
		return err
	}
}

func (a *api) selectorFuncs() builtin.Funcs {
	named := func(find func(string) layout.Sel) cpu.Func {
		return getter(func(name mem.Addr, m *mem.Space) layout.Sel { return find(m.CStringView(name)) })
	}
	return builtin.Funcs{
		"sel_registerName": named(a.rt.RegisterName),
		"sel_getUid":       named(a.rt.RegisterName),
		"sel_lookUpByName": named(a.rt.FindSel),
		"sel_isEqual":      func(t *cpu.Thread) error { return t.ReturnBool(t.Arg(0) == t.Arg(1)) },
		"sel_isMapped":     predicate(func(sel layout.Sel, m *mem.Space) bool { return a.rt.FindSel(sel.Name(m)) == sel }),
		"sel_getName": func(t *cpu.Thread) error {
			if t.Arg(0) == 0 {
				return t.ReturnPtr(a.mem.Heap.Constant("<null selector>"))
			}
			return t.Return(t.Arg(0))
		},
	}
}
