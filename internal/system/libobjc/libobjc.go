// Package libobjc is the built-in /usr/lib/libobjc.A.dylib: the C functions and
// the classes through which guest code reaches the runtime.
//
// It only adapts. Each file is a table for one subject, whose functions read
// their arguments, call package objc or objc/object, and return the result.
package libobjc

import (
	"sync"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

// Library is the library's state in one launch.
type Library struct {
	rt      *objc.Runtime
	objects *object.Manager
	mem     *mem.Space

	protocolClass mem.Addr
	releaseEntry  func() mem.Addr
	// x87Zeroes is x86-64 code that pushes two zeroes on the x87 stack and returns.
	x87Zeroes func() (mem.Addr, error)
}

// New makes the library. It leaves guest memory alone.
func New(objects *object.Manager) *Library {
	l := &Library{rt: objects.Runtime, objects: objects, mem: objects.Mem}
	l.rt.Machine.Sends = cpu.Sends{Library: builtin.LibObjC, ClassMask: l.rt.Target.Isa.ClassMask}
	l.x87Zeroes = sync.OnceValues(l.mapX87Zeroes)
	l.releaseEntry = sync.OnceValue(func() mem.Addr { return l.rt.System.Symbol("objc_release") })
	return l
}

// Builtin is what libobjc exports.
func (l *Library) Builtin() builtin.Library {
	return builtin.Library{
		InstallName: builtin.LibObjC,
		Funcs: []builtin.Funcs{
			l.sendFuncs(),
			l.countFuncs(),
			l.poolFuncs(),
			l.weakFuncs(),
			l.rootFuncs(),
			l.shortcutFuncs(),
			l.instanceFuncs(),
			l.ivarFuncs(),
			l.accessorFuncs(),
			l.associationFuncs(),
			l.syncFuncs(),
			l.blockIMPFuncs(),
			l.taggedFuncs(),
		},
		Vars: []builtin.Vars{
			l.layoutVars(),
		},
		Classes:   append([]builtin.Class{l.nsObject()}, l.otherClasses()...),
		Protocols: []builtin.Protocol{l.nsObjectProtocol()},
	}
}

func classArg(t *cpu.Thread, i int) layout.Class { return layout.Class(t.RegisterArg(i)) }

func selArg(t *cpu.Thread, i int) layout.Sel { return layout.Sel(t.RegisterArg(i)) }

// returning makes a built-in of a function with a pointer, or another word, as its result.
func returning[W ~uint64](f func(t *cpu.Thread) (W, error)) cpu.Func {
	return func(t *cpu.Thread) error {
		result, err := f(t)
		if err != nil {
			return err
		}
		return t.Return(uint64(result))
	}
}

// answering makes a built-in of a function with a BOOL as its result.
func answering(f func(t *cpu.Thread) (bool, error)) cpu.Func {
	return func(t *cpu.Thread) error {
		result, err := f(t)
		if err != nil {
			return err
		}
		return t.ReturnBool(result)
	}
}

// always makes a built-in with a fixed result.
func always(result uint64) cpu.Func { return func(t *cpu.Thread) error { return t.Return(result) } }

func returnFirst(t *cpu.Thread) error { return t.ReturnPtr(t.RegisterArg(0)) }

func doNothing(*cpu.Thread) error { return nil }
