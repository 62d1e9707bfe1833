package libobjc

import (
	"strconv"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

// countFuncs are the calls that ARC emits for strong references.
func (l *Library) countFuncs() builtin.Funcs {
	funcs := builtin.Funcs{
		"objc_retain":             func(t *cpu.Thread) error { return l.retain(t, t.RegisterArg(0)) },
		"objc_release":            func(t *cpu.Thread) error { return l.release(t, t.RegisterArg(0)) },
		"objc_autorelease":        func(t *cpu.Thread) error { return l.autorelease(t, t.RegisterArg(0)) },
		"objc_retainAutorelease":  l.retainAutorelease,
		"objc_retain_autorelease": l.retainAutorelease,
		"objc_retainBlock":        l.copyBlock,
		"objc_storeStrong": func(t *cpu.Thread) error {
			old, err := l.objects.BeginStoreStrong(t, t.RegisterArg(0), t.RegisterArg(1))
			return l.releaseOld(t, old, err)
		},
		"objc_isUniquelyReferenced": answering(func(t *cpu.Thread) (bool, error) { return l.objects.IsUniquelyReferenced(t, t.RegisterArg(0)) }),

		"objc_autoreleaseReturnValue":        func(t *cpu.Thread) error { return l.objects.ReturnAutoreleased(t, t.RegisterArg(0)) },
		"objc_retainAutoreleaseReturnValue":  func(t *cpu.Thread) error { return l.objects.ReturnBorrowed(t, t.RegisterArg(0)) },
		"objc_retainAutoreleasedReturnValue": func(t *cpu.Thread) error { return l.claim(t, true) },
		"objc_claimAutoreleasedReturnValue":  func(t *cpu.Thread) error { return l.claim(t, false) },
		"objc_unsafeClaimAutoreleasedReturnValue": func(t *cpu.Thread) error {
			owned, err := l.objects.Claim(t, true)
			if owned {
				err = l.objects.Release(t, t.RegisterArg(0))
			}
			return l.objects.Tail(t, t.RegisterArg(0), object.Done, err)
		},
	}
	if l.rt.Machine.ABI.Arch == cpu.ARM64 {
		// These save the caller a move. x16 to x18 belong to the linker and the system.
		for register := range uint8(cpu.FP) {
			if register < 16 || register > 18 {
				number := strconv.Itoa(int(register))
				funcs["objc_retain_x"+number] = func(t *cpu.Thread) error { return l.retain(t, mem.Addr(t.X[register])) }
				funcs["objc_release_x"+number] = func(t *cpu.Thread) error { return l.release(t, mem.Addr(t.X[register])) }
			}
		}
	}
	return funcs
}

func (l *Library) retain(t *cpu.Thread, obj object.ID) error {
	if rest := l.objects.BeginRetain(obj); rest != object.Done {
		return l.objects.Tail(t, obj, rest, nil)
	}
	return t.ReturnPtr(obj)
}

func (l *Library) release(t *cpu.Thread, obj object.ID) error {
	if rest := l.objects.BeginRelease(obj); rest != object.Done {
		return l.objects.Tail(t, obj, rest, nil)
	}
	return nil
}

// releaseOld ends a built-in with a tail call of objc_release, as on a device, so
// that a crash in it is shown there.
func (l *Library) releaseOld(t *cpu.Thread, old object.ID, err error) error {
	if err != nil || old == 0 {
		return err
	}
	t.PC = l.releaseEntry()
	return l.release(t, old)
}

func (l *Library) autorelease(t *cpu.Thread, obj object.ID) error {
	rest, err := l.objects.BeginAutorelease(t, obj)
	return l.objects.Tail(t, obj, rest, err)
}

func (l *Library) retainAutorelease(t *cpu.Thread) error {
	obj, err := l.objects.Retain(t, t.RegisterArg(0))
	if err != nil {
		return err
	}
	return l.autorelease(t, obj)
}

// claim ends with a reference to the returned object: the callee's, or a new one.
func (l *Library) claim(t *cpu.Thread, marked bool) error {
	obj := t.RegisterArg(0)
	if owned, err := l.objects.Claim(t, marked); owned || err != nil {
		return l.objects.Tail(t, obj, object.Done, err)
	}
	return l.retain(t, obj)
}

func (l *Library) poolFuncs() builtin.Funcs {
	push := returning(l.objects.PushPool)
	pop := func(t *cpu.Thread) error { return l.objects.PopPool(t, t.RegisterArg(0)) }
	return builtin.Funcs{
		"objc_autoreleasePoolPush":   push,
		"_objc_autoreleasePoolPush":  push,
		"objc_autoreleasePoolPop":    pop,
		"_objc_autoreleasePoolPop":   pop,
		"_objc_autoreleasePoolPrint": l.objects.PrintPools,
	}
}

func (l *Library) weakFuncs() builtin.Funcs {
	store := func(how object.WeakStore) cpu.Func {
		return returning(func(t *cpu.Thread) (object.ID, error) {
			return l.objects.StoreWeak(t, t.RegisterArg(0), t.RegisterArg(1), how)
		})
	}
	return builtin.Funcs{
		"objc_storeWeak":        store(0),
		"objc_storeWeakOrNil":   store(object.WeakOrNil),
		"objc_initWeak":         store(object.WeakInit),
		"objc_initWeakOrNil":    store(object.WeakInit | object.WeakOrNil),
		"objc_destroyWeak":      func(t *cpu.Thread) error { return l.objects.DestroyWeak(t.RegisterArg(0)) },
		"objc_copyWeak":         func(t *cpu.Thread) error { return l.objects.CopyWeak(t, t.RegisterArg(0), t.RegisterArg(1)) },
		"objc_moveWeak":         func(t *cpu.Thread) error { return l.objects.MoveWeak(t.RegisterArg(0), t.RegisterArg(1)) },
		"objc_loadWeak":         returning(func(t *cpu.Thread) (object.ID, error) { return l.objects.LoadWeak(t, t.RegisterArg(0)) }),
		"objc_loadWeakRetained": returning(func(t *cpu.Thread) (object.ID, error) { return l.objects.LoadWeakRetained(t, t.RegisterArg(0)) }),
	}
}
