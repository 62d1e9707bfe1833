package libcxx

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// resultInMemory gives the address for a result of class type, and the index of
// the first real argument.
func resultInMemory(t *cpu.Thread) (result mem.Addr, firstArgument int) {
	if t.ABI.Arch == cpu.ARM64 {
		return mem.Addr(t.X[cpu.X8]), 0
	}
	return t.Ptr(0), 1
}

// returnThis is a constructor or destructor with nothing to do. On arm64, Apple's
// ABI has all of them return the object.
func returnThis(t *cpu.Thread) error { return t.Return(t.Arg(0)) }

// thenThis ends a member function that returns its object, unless it has failed.
func thenThis(t *cpu.Thread, err error) error {
	if err != nil {
		return err
	}
	return returnThis(t)
}

// addConstructor exports a constructor under its two names: for a complete
// object, and for a base. class is the mangled prefix of the class's members.
func addConstructor(funcs builtin.Funcs, class, parameters string, f cpu.Func) {
	funcs[class+"C1E"+parameters], funcs[class+"C2E"+parameters] = f, f
}

// addDestructor is addConstructor for a destructor.
func addDestructor(funcs builtin.Funcs, class string, f cpu.Func) {
	funcs[class+"D1Ev"], funcs[class+"D2Ev"] = f, f
}

// callVirtual calls the function in a slot of an object's vtable.
func callVirtual(t *cpu.Thread, object mem.Addr, slot int) (uint64, error) {
	return t.Call(t.Mem.Ptr(t.Mem.Ptr(object)+mem.Addr(8*slot)), uint64(object))
}

// vtableHeader is the size of what precedes a vtable's functions, and hence the
// address that objects hold: the offset to the whole object, and the type info.
const vtableHeader = 16
