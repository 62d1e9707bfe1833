package libobjc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

// accessorFuncs are the bodies of synthesized getters and setters. They take self
// and _cmd first, and an offset of 0 means the isa.
func (l *Library) accessorFuncs() builtin.Funcs {
	setter := func(acquire object.Message, atomic bool) cpu.Func {
		return func(t *cpu.Thread) error {
			return l.setProperty(t, t.RegisterArg(3), t.RegisterArg(2), acquire, atomic)
		}
	}
	return builtin.Funcs{
		"objc_getProperty": l.getProperty,
		"objc_setProperty": func(t *cpu.Thread) error {
			const retains, copiesMutably = 0, 2
			acquire := object.MsgCopyWithZone
			switch uint8(t.Arg(5)) {
			case retains:
				acquire = object.MsgRetain
			case copiesMutably:
				acquire = object.MsgMutableCopyWithZone
			}
			return l.setProperty(t, t.RegisterArg(2), t.RegisterArg(3), acquire, t.Bool(4))
		},
		"objc_setProperty_atomic":         setter(object.MsgRetain, true),
		"objc_setProperty_nonatomic":      setter(object.MsgRetain, false),
		"objc_setProperty_atomic_copy":    setter(object.MsgCopyWithZone, true),
		"objc_setProperty_nonatomic_copy": setter(object.MsgCopyWithZone, false),
		"objc_copyStruct": func(t *cpu.Thread) error {
			if t.Bool(3) {
				return l.objects.CopyStructAtomically(t, t.RegisterArg(0), t.RegisterArg(1), t.Arg(2))
			}
			l.mem.Copy(t.RegisterArg(0), t.RegisterArg(1), t.Arg(2))
			return nil
		},
		"objc_copyCppObjectAtomic": func(t *cpu.Thread) error {
			return l.objects.CopyCppObjectAtomically(t, t.RegisterArg(0), t.RegisterArg(1), t.RegisterArg(2))
		},
	}
}

func (l *Library) getProperty(t *cpu.Thread) error {
	obj, offset, atomic := t.RegisterArg(0), t.RegisterArg(2), t.Bool(3)
	if offset == 0 {
		return l.getClass(t)
	}
	if !atomic {
		return t.ReturnPtr(l.mem.Ptr(obj + offset))
	}
	value, err := l.objects.LoadAtomic(t, obj+offset)
	if err != nil {
		return err
	}
	return l.objects.ReturnAutoreleased(t, value)
}

func (l *Library) setProperty(t *cpu.Thread, offset mem.Addr, value object.ID, acquire object.Message, atomic bool) error {
	if offset == 0 {
		_, err := l.objects.SetClass(t, t.RegisterArg(0), layout.Class(value))
		return err
	}
	old, err := l.objects.BeginSetProperty(t, t.RegisterArg(0)+offset, value, acquire, atomic)
	return l.releaseOld(t, old, err)
}
