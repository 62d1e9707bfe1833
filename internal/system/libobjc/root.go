package libobjc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

// rootFuncs are NSObject's own behaviour as C functions, for other root classes.
func (l *Library) rootFuncs() builtin.Funcs {
	return builtin.Funcs{
		"_objc_rootAlloc":          l.allocWithZone,
		"_objc_rootAllocWithZone":  l.rootAllocWithZone,
		"_objc_rootInit":           returnFirst,
		"_objc_rootDealloc":        l.rootDealloc,
		"_objc_rootRetain":         l.rootRetain,
		"_objc_rootRelease":        l.rootRelease,
		"_objc_rootAutorelease":    l.rootAutorelease,
		"_objc_rootRetainCount":    l.rootRetainCount,
		"_objc_rootTryRetain":      l.rootTryRetain,
		"_objc_rootIsDeallocating": l.rootIsDeallocating,
		"_objc_rootReleaseWasZero": func(t *cpu.Thread) error { return t.ReturnBool(l.objects.RootReleaseWasZero(t.RegisterArg(0))) },
		"_objc_rootHash":           returnFirst,
		"_objc_rootZone":           l.rootZone,
		"_objc_rootFinalize": func(t *cpu.Thread) error {
			return l.rt.Fatalf("_objc_rootFinalize called with garbage collection off")
		},
		"objc_clear_deallocating":         func(t *cpu.Thread) error { return l.objects.ClearDeallocating(t, t.RegisterArg(0)) },
		"objc_should_deallocate":          always(1),
		"_objc_deallocOnMainThreadHelper": l.sending(object.MsgDealloc),
	}
}

// sending makes a built-in that only passes its receiver another message.
func (l *Library) sending(msg object.Message) cpu.Func {
	return func(t *cpu.Thread) error {
		t.SetArg(2, 0) // a zone
		return l.objects.Tail(t, t.RegisterArg(0), msg, nil)
	}
}

func (l *Library) rootAllocWithZone(t *cpu.Thread) error {
	obj, err := l.objects.RootAlloc(t, classArg(t, 0))
	return l.objects.Tail(t, obj, object.Done, err)
}

func (l *Library) rootDealloc(t *cpu.Thread) error { return l.objects.Dispose(t, t.RegisterArg(0)) }

func (l *Library) rootRetain(t *cpu.Thread) error {
	l.objects.RootRetain(t.RegisterArg(0))
	return returnFirst(t)
}

func (l *Library) rootRelease(t *cpu.Thread) error {
	return l.objects.Tail(t, t.RegisterArg(0), l.objects.BeginRootRelease(t.RegisterArg(0)), nil)
}

func (l *Library) rootAutorelease(t *cpu.Thread) error {
	return l.objects.Tail(t, t.RegisterArg(0), object.Done, l.objects.RootAutorelease(t, t.RegisterArg(0)))
}

func (l *Library) rootRetainCount(t *cpu.Thread) error {
	return t.Return(l.objects.RootRetainCount(t.RegisterArg(0)))
}

func (l *Library) rootTryRetain(t *cpu.Thread) error {
	return t.ReturnBool(l.objects.RootTryRetain(t.RegisterArg(0)))
}

func (l *Library) rootIsDeallocating(t *cpu.Thread) error {
	return t.ReturnBool(l.objects.RootIsDeallocating(t.RegisterArg(0)))
}

func (l *Library) rootZone(t *cpu.Thread) error {
	if platform := l.rt.Program.Platform; platform != macho.MacOS && platform != macho.MacCatalyst {
		return t.Return(0)
	}
	return t.Jump(l.rt.System.Symbol("malloc_default_zone"))
}

// shortcutFuncs are what compilers call instead of sending the commonest
// messages. Each sends its message only if the receiver's class overrides it.
func (l *Library) shortcutFuncs() builtin.Funcs {
	return builtin.Funcs{
		"objc_alloc":         l.alloc,
		"objc_allocWithZone": l.allocWithZone,
		"objc_alloc_init":    l.allocInit,
		"objc_opt_new":       l.unlessOverridden(object.MsgNew, l.allocInit),
		"objc_opt_self": func(t *cpu.Thread) error {
			if obj := t.RegisterArg(0); l.objects.IsCounted(obj) && !l.objects.HasDefault(obj, layout.FastDefaultCore) {
				return l.objects.Tail(t, obj, object.MsgSelf, nil)
			}
			return returnFirst(t)
		},
		"objc_opt_class": returning(l.itsClass),
		"objc_opt_isKindOfClass": l.unlessOverridden(object.MsgIsKindOfClass, func(t *cpu.Thread) error {
			return t.ReturnBool(l.objects.GetClass(t.RegisterArg(0)).DescendsFrom(l.mem, classArg(t, 1)))
		}),
		"objc_opt_respondsToSelector": l.unlessOverridden(object.MsgRespondsToSelector, answering(func(t *cpu.Thread) (bool, error) {
			return l.rt.Responds(t, t.RegisterArg(0), selArg(t, 1), l.rt.ClassOf(t.RegisterArg(0)))
		})),
	}
}

func (l *Library) unlessOverridden(msg object.Message, standard cpu.Func) cpu.Func {
	return func(t *cpu.Thread) error {
		obj := t.RegisterArg(0)
		if obj != 0 && l.objects.HasDefault(obj, layout.FastDefaultCore) {
			return standard(t)
		}
		t.SetArg(2, t.Arg(1))
		return l.objects.Tail(t, obj, msg, nil)
	}
}

func (l *Library) alloc(t *cpu.Thread) error {
	obj, rest, err := l.objects.BeginAlloc(t, classArg(t, 0), object.MsgAlloc)
	return l.objects.Tail(t, obj, rest, err)
}

func (l *Library) allocWithZone(t *cpu.Thread) error {
	obj, rest, err := l.objects.BeginAlloc(t, classArg(t, 0), object.MsgAllocWithZone)
	t.SetArg(2, 0)
	return l.objects.Tail(t, obj, rest, err)
}

func (l *Library) allocInit(t *cpu.Thread) error {
	obj, err := l.objects.Alloc(t, classArg(t, 0))
	return l.objects.Tail(t, obj, object.MsgInit, err)
}
