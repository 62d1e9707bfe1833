package libobjc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (a *api) classFuncs() builtin.Funcs {
	rt := a.rt
	return builtin.Funcs{
		"class_getName": returning(func(t *cpu.Thread) (mem.Addr, error) {
			if t.Arg(0) == 0 {
				return a.mem.Heap.Constant("nil"), nil
			}
			return rt.ClassName(t, classArg(t, 0))
		}),
		"class_isMetaClass":    predicate(layout.Class.IsMeta),
		"_class_isSwift":       predicate(layout.Class.IsSwiftStable),
		"_class_isFutureClass": predicate(func(cls layout.Class, m *mem.Space) bool { return cls.Has(m, layout.RWFuture) }),
		"class_getSuperclass":  getter(layout.Class.Superclass),
		"class_setSuperclass": returning(func(t *cpu.Thread) (layout.Class, error) {
			return rt.SetSuperclass(t, classArg(t, 0), classArg(t, 1))
		}),
		"class_getVersion":      orNil(func(t *cpu.Thread) error { return t.Return(uint64(rt.Version(classArg(t, 0)))) }),
		"class_setVersion":      func(t *cpu.Thread) error { return rt.SetVersion(t, classArg(t, 0), uint32(t.Arg(1))) },
		"class_getInstanceSize": a.onRealized(func(t *cpu.Thread, cls layout.Class) error { return t.Return(cls.InstanceSize(a.mem)) }),
		"class_conformsToProtocol": answering(func(t *cpu.Thread) (bool, error) {
			return rt.ClassConforms(classArg(t, 0), protocolArg(t, 1))
		}),
		"class_addProtocol": answering(func(t *cpu.Thread) (bool, error) {
			return rt.AddProtocol(t, classArg(t, 0), protocolArg(t, 1))
		}),
		"class_copyProtocolList":            listing(rt.Protocols),
		"_class_setCustomDeallocInitiation": func(t *cpu.Thread) error { return rt.SetCustomDealloc(t, classArg(t, 0)) },
	}
}

// onRealized makes a function whose first argument is a class that it realizes, unless it is nil.
func (a *api) onRealized(f func(*cpu.Thread, layout.Class) error) cpu.Func {
	return orNil(func(t *cpu.Thread) error {
		cls, err := a.rt.Realize(t, classArg(t, 0))
		switch {
		case err != nil:
			return err
		case cls == 0:
			return t.Return(0)
		}
		return f(t, cls)
	})
}

func (a *api) pairFuncs() builtin.Funcs {
	rt := a.rt
	return builtin.Funcs{
		"objc_allocateClassPair": returning(func(t *cpu.Thread) (layout.Class, error) {
			return rt.AllocatePair(t, classArg(t, 0), t.Ptr(1), t.Arg(2), objc.Pair{})
		}),
		"objc_initializeClassPair": returning(func(t *cpu.Thread) (layout.Class, error) {
			return rt.AllocatePair(t, classArg(t, 0), t.Ptr(1), 0, objc.Pair{Class: classArg(t, 2), Meta: classArg(t, 3)})
		}),
		"objc_registerClassPair": func(t *cpu.Thread) error { return rt.RegisterPair(t, classArg(t, 0)) },
		"objc_disposeClassPair":  a.disposeClassPair,
		"objc_duplicateClass": returning(func(t *cpu.Thread) (layout.Class, error) {
			return rt.Duplicate(t, classArg(t, 0), t.Ptr(1), t.Arg(2))
		}),
		"objc_readClassPair": returning(func(t *cpu.Thread) (layout.Class, error) { return rt.ReadPair(t, classArg(t, 0)) }),
		"_objc_realizeClassFromSwift": returning(func(t *cpu.Thread) (layout.Class, error) {
			return rt.RealizeFromSwift(t, classArg(t, 0), classArg(t, 1))
		}),
	}
}

func (a *api) disposeClassPair(t *cpu.Thread) error {
	cls := classArg(t, 0)
	if objc.IsMadePair(a.mem, cls) && !cls.IsMeta(a.mem) {
		for _, c := range [...]layout.Class{cls, cls.Isa(a.mem)} {
			if err := a.objects.RemoveAssociations(t, object.ID(c), true); err != nil {
				return err
			}
		}
	}
	return a.rt.DisposePair(cls)
}

func (a *api) classIvarFuncs() builtin.Funcs {
	m := a.mem
	find := func(t *cpu.Thread, cls layout.Class) error {
		if t.Arg(1) == 0 {
			return t.Return(0)
		}
		ivar, _ := a.rt.FindIvar(cls, m.CStringView(t.Ptr(1)))
		return t.Return(uint64(ivar))
	}
	getLayout := func(field layout.ROField) cpu.Func {
		return getter(func(cls layout.Class, m *mem.Space) mem.Addr {
			if cls.IsMeta(m) {
				return 0
			}
			return cls.RO(m).Get(m, field)
		})
	}
	setLayout := func(field layout.ROField) cpu.Func {
		return func(t *cpu.Thread) error { return a.rt.SetIvarLayout(t, classArg(t, 0), field, t.Ptr(1)) }
	}
	return builtin.Funcs{
		"class_getInstanceVariable": a.onRealized(find),
		"class_getClassVariable":    a.onRealized(func(t *cpu.Thread, cls layout.Class) error { return find(t, cls.Isa(m)) }),
		"class_copyIvarList":        listing(a.namedIvars),
		"class_addIvar": answering(func(t *cpu.Thread) (bool, error) {
			return a.rt.AddIvar(t, classArg(t, 0), t.Ptr(1), t.Arg(2), uint8(t.Arg(3)), t.Ptr(4))
		}),
		"class_getIvarLayout":     getLayout(layout.ROIvarLayout),
		"class_getWeakIvarLayout": getLayout(layout.ROWeakIvarLayout),
		"class_setIvarLayout":     setLayout(layout.ROIvarLayout),
		"class_setWeakIvarLayout": setLayout(layout.ROWeakIvarLayout),
		"ivar_getName":            getter(layout.Ivar.NameAddr),
		"ivar_getTypeEncoding":    getter(layout.Ivar.TypeAddr),
		"ivar_getOffset":          getter(func(v layout.Ivar, m *mem.Space) uint64 { return uint64(v.Offset(m)) }),
	}
}

func (a *api) namedIvars(t *cpu.Thread, cls layout.Class) (ivars []layout.Ivar, err error) {
	if cls != 0 {
		cls, err = a.rt.Realize(t, cls)
	}
	if cls == 0 {
		return nil, err
	}
	for ivar := range cls.RO(a.mem).Ivars(a.mem).All(a.mem) {
		if ivar.OffsetVariable(a.mem) != 0 {
			ivars = append(ivars, ivar)
		}
	}
	return ivars, nil
}
