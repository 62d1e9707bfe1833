package libobjc

import (
	"cmp"
	"fmt"
	"io"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (a *api) hookFuncs(openMessageLog func() (io.Writer, error)) builtin.Funcs {
	rt := a.rt
	addLoadImageFunc := func(t *cpu.Thread) error { return rt.AddLoadImageFunc(t, t.Ptr(0)) }
	return builtin.Funcs{
		"objc_setHook_getClass":          a.setHook(&rt.Hooks.GetClass, "empty_getClass", always(0)),
		"objc_setHook_getImageName":      a.setHook(&rt.Hooks.ImageName, "internal_class_getImageName", a.defaultImageName),
		"objc_setHook_lazyClassNamer":    a.setHook(&rt.Hooks.LazyClassNamer, "empty_lazyClassNamer", always(0)),
		"_objc_setHook_msgSendCacheMiss": a.setHook(&rt.Hooks.CacheMiss, "", nil),
		"objc_addLoadImageFunc":          addLoadImageFunc,
		"objc_addLoadImageFunc2":         addLoadImageFunc,
		"_objc_addWillInitializeClassFunc": func(t *cpu.Thread) error {
			return rt.AddWillInitializeFunc(t, t.Ptr(0), t.Ptr(1))
		},
		"_objc_setClassCopyFixupHandler": func(t *cpu.Thread) error {
			rt.AddCopyFixupFunc(t.Ptr(0))
			return nil
		},
		"instrumentObjcMessageSends": func(t *cpu.Thread) error {
			a.logMessages(t.Bool(0), openMessageLog)
			return nil
		},
		"_objcInit":                     doNothing,
		"_objc_getFreedObjectClass":     always(0),
		"_objc_supportsLazyRealization": always(0),
	}
}

// setHook makes a hook's setter. The first caller gets the runtime's own
// behaviour, if it has one, as the function to chain to.
func (a *api) setHook(hook *objc.Hook, name string, initial cpu.Func) cpu.Func {
	return func(t *cpu.Thread) error {
		a.mu.Lock()
		defer a.mu.Unlock()
		previous := hook.Get()
		if previous == 0 && initial != nil {
			previous = t.Machine.NewTrap(builtin.LibObjC, name, initial).Addr
		}
		a.mem.SetPtr(t.Ptr(1), previous)
		hook.Set(t.Ptr(0))
		return nil
	}
}

func (a *api) defaultImageName(t *cpu.Thread) error {
	name := a.imageNameOf(classArg(t, 0))
	a.mem.SetPtr(t.Ptr(1), name)
	return t.ReturnBool(name != 0)
}

// logMessages logs nothing if the file cannot be made, as on a Mac.
func (a *api) logMessages(enabled bool, open func() (io.Writer, error)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if enabled && a.messageLog == nil && open != nil {
		if log, err := open(); err == nil {
			a.messageLog = log
		}
	}
	log := a.messageLog
	if !enabled || log == nil {
		a.rt.LogMessages(nil)
		return
	}
	a.rt.LogMessages(func(cls, implementer event.Class, selector string) {
		sign := "-"
		if cls.IsMeta {
			sign = "+"
		}
		_, _ = fmt.Fprintln(log, sign, cls.Name, cmp.Or(implementer.Name, cls.Name), selector)
	})
}
