package libobjc

import (
	"math"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (a *api) findFuncs() builtin.Funcs {
	return builtin.Funcs{
		"objc_getClass":         returning(a.getClass),
		"objc_lookUpClass":      returning(a.getClass),
		"objc_getMetaClass":     orNil(returning(a.getMetaClass)),
		"objc_getRequiredClass": returning(a.getRequiredClass),
		"objc_getFutureClass":   returning(a.getFutureClass),
		"objc_loadClassref":     a.loadClassref,
		"objc_getClassList":     a.getClassList,
		"objc_copyClassList": func(t *cpu.Thread) error {
			classes, err := a.rt.AllClasses(t)
			if err != nil {
				return err
			}
			return returnList(t, classes, 1, t.Ptr(0))
		},
		"objc_copyRealizedClassList": func(t *cpu.Thread) error { return returnList(t, a.rt.RealizedClasses(), 1, t.Ptr(0)) },
		"_objc_getRealizedClassList_trylock": func(t *cpu.Thread) error {
			classes, ok := a.rt.TryRealizedClasses()
			if !ok {
				return t.Return(math.MaxUint64)
			}
			return fillClassList(t, classes, t.Arg(1))
		},
	}
}

func (a *api) getClass(t *cpu.Thread) (layout.Class, error) {
	if t.Arg(0) == 0 {
		return 0, nil
	}
	return a.rt.LookUpClass(t, a.mem.CStringView(t.Ptr(0)))
}

func (a *api) getMetaClass(t *cpu.Thread) (layout.Class, error) {
	cls, err := a.getClass(t)
	if cls != 0 {
		return cls.Isa(a.mem), nil
	}
	if err == nil {
		a.rt.Logf("class `%s' not linked into application", t.CString(0))
	}
	return 0, err
}

func (a *api) getRequiredClass(t *cpu.Thread) (layout.Class, error) {
	cls, err := a.getClass(t)
	if cls == 0 && err == nil {
		err = a.rt.Fatalf("link error: class '%s' not found.", t.CString(0))
	}
	return cls, err
}

func (a *api) getFutureClass(t *cpu.Thread) (layout.Class, error) {
	cls := a.rt.FutureClass(t.CString(0))
	if cls.Has(a.mem, layout.RWFuture) {
		return cls, nil
	}
	return a.rt.Realize(t, cls)
}

// loadClassref resolves a reference that may, with bit 0 set, lead to a Swift class stub.
func (a *api) loadClassref(t *cpu.Thread) error {
	reference := t.Ptr(0)
	word := a.mem.U64(reference)
	if word&1 == 0 {
		return t.Return(word)
	}
	stub := layout.Class(word - 1)
	cls, err := t.Call(stub.StubInitializer(a.mem), uint64(stub), 0)
	if err != nil {
		return err
	}
	a.mem.SetU64(reference, cls)
	return t.Return(cls)
}

func (a *api) getClassList(t *cpu.Thread) error {
	classes, err := a.rt.AllClasses(t)
	if err != nil {
		return err
	}
	return fillClassList(t, classes, uint64(max(t.Int(1), 0)))
}

// fillClassList fills the buffer in the first argument, if any, and returns the total.
func fillClassList(t *cpu.Thread, classes []layout.Class, room uint64) error {
	for i := range min(uint64(len(classes)), room) {
		if buffer := t.Ptr(0); buffer != 0 {
			t.Mem.SetPtr(buffer+8*mem.Addr(i), classes[i].Addr())
		}
	}
	return t.ReturnInt(len(classes))
}
