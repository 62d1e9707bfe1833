package libobjc

import (
	"io"
	"sync"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// api is the functions that inspect and change classes, methods and protocols.
type api struct {
	*Library

	mu sync.Mutex
	// descriptions holds the results of method_getDescription for small methods.
	descriptions map[layout.Method]mem.Addr
	messageLog   io.Writer
}

// API is the part of libobjc that concerns classes rather than instances.
// openMessageLog makes the file of instrumentObjcMessageSends, and may be nil.
func (l *Library) API(openMessageLog func() (io.Writer, error)) builtin.Library {
	a := &api{Library: l, descriptions: map[layout.Method]mem.Addr{}}
	return builtin.Library{
		InstallName: builtin.LibObjC,
		Funcs: a.announceUnsure([]builtin.Funcs{
			a.findFuncs(), a.imageFuncs(), a.classFuncs(), a.pairFuncs(), a.classMethodFuncs(), a.methodFuncs(),
			a.selectorFuncs(), a.classIvarFuncs(), a.propertyFuncs(), a.protocolFuncs(),
			a.hookFuncs(openMessageLog), a.mapTableFuncs(),
		}),
		Vars: []builtin.Vars{a.debuggerVars()},
	}
}

// orNil gives a function the API's rule for nil: no effect, and a zero result.
func orNil(f cpu.Func) cpu.Func {
	return func(t *cpu.Thread) error {
		if t.Arg(0) == 0 {
			return t.ReturnPair(0, 0)
		}
		return f(t)
	}
}

// getter makes a built-in that reads a word from its first argument, unless that is nil.
func getter[A, R ~uint64](read func(A, *mem.Space) R) cpu.Func {
	return orNil(func(t *cpu.Thread) error { return t.Return(uint64(read(A(t.Arg(0)), t.Mem))) })
}

// predicate is getter for a BOOL.
func predicate[A ~uint64](test func(A, *mem.Space) bool) cpu.Func {
	return orNil(func(t *cpu.Thread) error { return t.ReturnBool(test(A(t.Arg(0)), t.Mem)) })
}

// newArray copies words to a malloc block, and ends it with a zero entry of
// width words. count, unless NULL, receives the number of entries.
func newArray[W ~uint64](t *cpu.Thread, words []W, width int, count mem.Addr) mem.Addr {
	if count != 0 {
		t.Mem.SetU32(count, uint32(len(words)/width))
	}
	block := t.Alloc(8 * uint64(len(words)+width))
	for i, word := range words {
		t.Mem.SetU64(block+8*mem.Addr(i), uint64(word))
	}
	return block
}

// returnList ends a copy...List function, whose empty result is NULL.
func returnList[W ~uint64](t *cpu.Thread, words []W, width int, count mem.Addr) error {
	if len(words) > 0 {
		return t.ReturnPtr(newArray(t, words, width, count))
	}
	if count != 0 {
		t.Mem.SetU32(count, 0)
	}
	return t.Return(0)
}

// listing makes a copy...List function whose arguments are a class, which may be nil, and the count.
func listing[W ~uint64](list func(*cpu.Thread, layout.Class) ([]W, error)) cpu.Func {
	return func(t *cpu.Thread) error {
		words, err := list(t, classArg(t, 0))
		if err != nil {
			return err
		}
		return returnList(t, words, 1, t.Ptr(1))
	}
}

func sideArg(t *cpu.Thread, isInstance int) layout.Side {
	if t.Bool(isInstance) {
		return layout.InstanceSide
	}
	return layout.ClassSide
}

// obsolete makes the old name of a function.
func (a *api) obsolete(old, current string, f cpu.Func) cpu.Func {
	return func(t *cpu.Thread) error {
		if a.rt.Options.On(objc.PrintDeprecationWarnings) {
			a.rt.Logf("The function %s is obsolete. Use %s instead.", old, current)
		}
		return f(t)
	}
}
