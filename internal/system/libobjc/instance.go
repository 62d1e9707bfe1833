package libobjc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (l *Library) instanceFuncs() builtin.Funcs {
	create := returning(func(t *cpu.Thread) (object.ID, error) { return l.objects.CreateInstance(t, classArg(t, 0), t.Arg(1)) })
	duplicate := returning(func(t *cpu.Thread) (object.ID, error) { return l.objects.Copy(t, t.Ptr(0), t.Arg(1)) })
	return builtin.Funcs{
		"class_createInstance":         create,
		"class_createInstanceFromZone": create,
		"class_createInstances":        returning(l.createInstances),
		"objc_constructInstance": returning(func(t *cpu.Thread) (object.ID, error) {
			return l.objects.ConstructInstance(t, classArg(t, 0), t.Ptr(1))
		}),
		"objc_destructInstance": returning(func(t *cpu.Thread) (object.ID, error) { return t.Ptr(0), l.objects.Destruct(t, t.Ptr(0)) }),
		"object_dispose":        returning(func(t *cpu.Thread) (object.ID, error) { return 0, l.objects.Dispose(t, t.Ptr(0)) }),
		"object_copy":           duplicate,
		"object_copyFromZone":   duplicate,
		"_objc_setBadAllocHandler": func(t *cpu.Thread) error {
			l.objects.BadAllocHandler.Set(t.Ptr(0))
			return nil
		},

		"object_getClass": l.getClass,
		"object_getClassName": func(t *cpu.Thread) error {
			t.SetArg(0, uint64(l.objects.GetClass(t.Ptr(0))))
			return t.Jump(l.rt.System.Symbol("class_getName"))
		},
		"object_setClass": returning(func(t *cpu.Thread) (layout.Class, error) { return l.objects.SetClass(t, t.Ptr(0), classArg(t, 1)) }),
		"object_isClass": func(t *cpu.Thread) error {
			return t.ReturnBool(l.objects.IsCounted(t.Ptr(0)) && l.objects.GetClass(t.Ptr(0)).IsMeta(l.mem))
		},
		"object_getIndexedIvars": returning(func(t *cpu.Thread) (mem.Addr, error) { return l.objects.IndexedIvars(t, t.Ptr(0)) }),

		"objc_retainedObject":    returnFirst,
		"objc_unretainedObject":  returnFirst,
		"objc_unretainedPointer": returnFirst,

		"objc_enumerationMutation": l.enumerationMutation,
		"objc_setEnumerationMutationHandler": func(t *cpu.Thread) error {
			l.objects.MutationHandler.Set(t.Ptr(0))
			return nil
		},
	}
}

func (l *Library) getClass(t *cpu.Thread) error {
	return t.ReturnPtr(l.objects.GetClass(t.Ptr(0)).Addr())
}

func (l *Library) createInstances(t *cpu.Thread) (made uint64, err error) {
	cls, extra, results := classArg(t, 0), t.Arg(1), t.Ptr(2)
	for i := uint32(0); i < uint32(t.Arg(3)) && err == nil; i++ {
		var obj object.ID
		if obj, err = l.objects.CreatePlainInstance(t, cls, extra); obj != 0 {
			l.mem.SetPtr(results+8*mem.Addr(made), obj)
			made++
		}
		if err == nil {
			err = t.Spend(1)
		}
	}
	return made, err
}

func (l *Library) enumerationMutation(t *cpu.Thread) error {
	if handler := l.objects.MutationHandler.Get(); handler != 0 {
		return t.Jump(handler)
	}
	return l.rt.Fatalf("mutation detected during 'for(... in ...)' enumeration of object %v.", t.Ptr(0))
}

func (l *Library) ivarFuncs() builtin.Funcs {
	set := func(assumed object.Ownership) cpu.Func {
		return func(t *cpu.Thread) error {
			return l.objects.SetIvar(t, t.Ptr(0), layout.Ivar(t.Arg(1)), t.Ptr(2), assumed)
		}
	}
	setByName := func(assumed object.Ownership) cpu.Func {
		return returning(func(t *cpu.Thread) (layout.Ivar, error) {
			ivar, err := l.ivarByName(t)
			if err != nil {
				return 0, err
			}
			return ivar, l.objects.SetIvar(t, t.Ptr(0), ivar, t.Ptr(2), assumed)
		})
	}
	return builtin.Funcs{
		"object_getIvar":                  returning(func(t *cpu.Thread) (object.ID, error) { return l.objects.GetIvar(t, t.Ptr(0), layout.Ivar(t.Arg(1))) }),
		"object_setIvar":                  set(object.Unretained),
		"object_setIvarWithStrongDefault": set(object.Strong),

		"object_getInstanceVariable":                  returning(l.getIvarByName),
		"object_setInstanceVariable":                  setByName(object.Unretained),
		"object_setInstanceVariableWithStrongDefault": setByName(object.Strong),

		"_class_getIvarMemoryManagement": returning(func(t *cpu.Thread) (uint64, error) {
			ownership, err := l.objects.IvarOwnership(t, classArg(t, 0), layout.Ivar(t.Arg(1)))
			return uint64(ownership), err
		}),
	}
}

// ivarByName takes the object and the name from the first two arguments.
func (l *Library) ivarByName(t *cpu.Thread) (layout.Ivar, error) {
	if !l.objects.IsCounted(t.Ptr(0)) || t.Ptr(1) == 0 {
		return 0, nil
	}
	cls, err := l.rt.Realize(t, l.rt.ClassOf(t.Ptr(0)))
	if err != nil {
		return 0, err
	}
	ivar, _ := l.rt.FindIvar(cls, l.mem.CStringView(t.Ptr(1)))
	return ivar, nil
}

func (l *Library) getIvarByName(t *cpu.Thread) (layout.Ivar, error) {
	ivar, err := l.ivarByName(t)
	if err != nil || t.Ptr(2) == 0 {
		return ivar, err
	}
	value, err := l.objects.GetIvar(t, t.Ptr(0), ivar)
	l.mem.SetPtr(t.Ptr(2), value)
	return ivar, err
}

func (l *Library) associationFuncs() builtin.Funcs {
	return builtin.Funcs{
		"objc_setAssociatedObject": func(t *cpu.Thread) error {
			return l.objects.Associate(t, t.Ptr(0), t.Ptr(1), t.Ptr(2), object.Policy(t.Arg(3)))
		},
		"objc_getAssociatedObject": func(t *cpu.Thread) error {
			value, owned, err := l.objects.Associated(t, t.RegisterArg(0), t.RegisterArg(1))
			if owned && err == nil {
				return l.autorelease(t, value)
			}
			return l.objects.Tail(t, value, object.Done, err)
		},
		"objc_removeAssociatedObjects":     func(t *cpu.Thread) error { return l.objects.RemoveAssociations(t, t.Ptr(0), false) },
		"objc_setHook_setAssociatedObject": doNothing,
	}
}

func (l *Library) syncFuncs() builtin.Funcs {
	return builtin.Funcs{
		"objc_sync_enter": func(t *cpu.Thread) error {
			if err := l.objects.SyncEnter(t, t.RegisterArg(0)); err != nil {
				return err
			}
			return t.Return(0)
		},
		"objc_sync_try_enter": answering(func(t *cpu.Thread) (bool, error) { return l.objects.SyncTryEnter(t, t.Ptr(0)) }),
		"objc_sync_exit": func(t *cpu.Thread) error {
			const notOwner = -1
			if held, err := l.objects.SyncExit(t, t.RegisterArg(0)); err != nil {
				return err
			} else if !held {
				return t.ReturnInt(notOwner)
			}
			return t.Return(0)
		},
	}
}
