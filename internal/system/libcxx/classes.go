package libcxx

import (
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// stdClass is a polymorphic class of the standard library, by its name within std.
type stdClass string

const (
	stdException      stdClass = "exception"
	logicError        stdClass = "logic_error"
	runtimeError      stdClass = "runtime_error"
	lengthError       stdClass = "length_error"
	outOfRange        stdClass = "out_of_range"
	invalidArgument   stdClass = "invalid_argument"
	overflowError     stdClass = "overflow_error"
	systemError       stdClass = "system_error"
	badAlloc          stdClass = "bad_alloc"
	badArrayNewLength stdClass = "bad_array_new_length"
	badCast           stdClass = "bad_cast"
	badTypeid         stdClass = "bad_typeid"
	nestedException   stdClass = "nested_exception"
	badWeakPtr        stdClass = "bad_weak_ptr"
	badFunctionCall   stdClass = "bad_function_call"
)

func stdClasses() []stdClass {
	return []stdClass{
		stdException, logicError, runtimeError, lengthError, outOfRange, invalidArgument, "domain_error", overflowError,
		"underflow_error", "range_error", systemError, badAlloc, badArrayNewLength, badCast, badTypeid, "bad_exception",
		nestedException, badWeakPtr, badFunctionCall, "bad_optional_access", "bad_variant_access", "bad_any_cast",
	}
}

// base is empty for a root.
func (c stdClass) base() stdClass {
	switch c {
	case stdException, nestedException:
		return ""
	case lengthError, outOfRange, invalidArgument, "domain_error":
		return logicError
	case overflowError, "underflow_error", "range_error", systemError:
		return runtimeError
	case badArrayNewLength:
		return badAlloc
	case "bad_any_cast":
		return badCast
	}
	return stdException
}

// hasMessage says that an object holds, after its vtable, a string of its own.
func (c stdClass) hasMessage() bool {
	return c == logicError || c == runtimeError || c != "" && c.base().hasMessage()
}

// fixedMessage is what the other classes' what() returns.
func (c stdClass) fixedMessage() string {
	switch c {
	case badArrayNewLength, badWeakPtr, "bad_optional_access", "bad_variant_access":
		return string(c)
	case "bad_any_cast":
		return "bad any cast"
	}
	return "std::" + string(c)
}

// scope is the mangled name without the N and E that enclose a nested one.
func (c stdClass) scope() string {
	if c == badWeakPtr || c == badFunctionCall || c == systemError {
		return "St3__1" + strconv.Itoa(len(c)) + string(c)
	}
	return "St" + strconv.Itoa(len(c)) + string(c)
}

func (c stdClass) mangledName() string {
	scope := c.scope()
	if strings.HasPrefix(scope, "St3__1") {
		return "N" + scope + "E"
	}
	return scope
}

const (
	// memberField follows the vtable: the message, or nested_exception's pointer.
	memberField = 8
	// classSize is that of the largest class, system_error.
	classSize = 32
	// whatSlot follows the two destructors.
	whatSlot = 2
)

func (r *Runtime) classTables() (builtin.Funcs, builtin.Vars) {
	classes := stdClasses()
	funcs, vars := make(builtin.Funcs, 7*len(classes)), make(builtin.Vars, 2*len(classes))
	for _, c := range classes {
		name, members := c.mangledName(), "_ZN"+c.scope()
		vars["_ZTI"+name] = func() mem.Addr { return r.classInfo(outside, c) }
		vars["_ZTV"+name] = func() mem.Addr { return r.classVtable(c) - vtableHeader }
		addDestructor(funcs, members, r.destructor(c))
		funcs[members+"D0Ev"] = r.deletingDestructor(c)
		if c != nestedException {
			funcs["_ZNK"+c.scope()+"4whatEv"] = r.what(c)
		}
		if c == logicError || c == runtimeError {
			r.addMessageMembers(funcs, c, members)
		} else if !c.hasMessage() {
			addConstructor(funcs, members, "v", r.defaultConstructor(c))
		}
	}
	thrower := func(c stdClass) cpu.Func { return func(t *cpu.Thread) error { return r.throwStd(t, c, "") } }
	funcs["__cxa_bad_cast"] = thrower(badCast)
	funcs["__cxa_bad_typeid"] = thrower(badTypeid)
	funcs["__cxa_throw_bad_array_new_length"] = thrower(badArrayNewLength)
	funcs["_ZSt17__throw_bad_allocv"] = thrower(badAlloc)
	funcs["_ZNSt3__121__throw_runtime_errorEPKc"] = func(t *cpu.Thread) error { return r.throwStd(t, runtimeError, t.CString(0)) }
	vars["_ZSt7nothrow"] = func() mem.Addr { return r.staticString(outside, "") }
	return funcs, vars
}

func (r *Runtime) classInfo(b builder, c stdClass) mem.Addr {
	if c == "" {
		return 0
	}
	return r.newClassInfo(b, c.mangledName(), r.classInfo(b, c.base()))
}

// classVtable is the address that an object of the class holds first.
func (r *Runtime) classVtable(c stdClass) mem.Addr {
	return vtableHeader + r.static(outside, "_ZTV"+string(c), vtableHeader+3*8, func(b builder, at mem.Addr) {
		scope := "std::" + string(c) + "::"
		destructor := scope + "~" + string(c) + "()"
		r.setWords(at, 0, r.classInfo(b, c), r.trap(destructor, r.destructor(c)), r.trap(destructor, r.deletingDestructor(c)),
			r.trap(scope+"what() const", r.what(c)))
	})
}

func (r *Runtime) defaultConstructor(c stdClass) cpu.Func {
	return func(t *cpu.Thread) error {
		r.mem.SetPtr(t.Ptr(0), r.classVtable(c))
		if c == nestedException {
			r.mem.SetPtr(t.Ptr(0)+memberField, r.retainCurrent(t))
		}
		return returnThis(t)
	}
}

func (r *Runtime) addMessageMembers(funcs builtin.Funcs, c stdClass, members string) {
	construct := func(message func(argument mem.Addr) mem.Addr) cpu.Func {
		return func(t *cpu.Thread) error {
			r.setWords(t.Ptr(0), r.classVtable(c), t.NewCString(r.mem.CStringView(message(t.Ptr(1)))))
			return returnThis(t)
		}
	}
	addConstructor(funcs, members, "PKc", construct(func(text mem.Addr) mem.Addr { return text }))
	addConstructor(funcs, members, "RKS_", construct(func(other mem.Addr) mem.Addr { return r.mem.Ptr(other + memberField) }))
	addConstructor(funcs, members, "RKNSt3__112basic_stringIcNS0_11char_traitsIcEENS0_9allocatorIcEEEE",
		construct(func(text mem.Addr) mem.Addr { return r.stringAt(text).data() }))
	funcs[members+"aSERKS_"] = func(t *cpu.Thread) error {
		old := r.mem.Ptr(t.Ptr(0) + memberField)
		r.mem.SetPtr(t.Ptr(0)+memberField, t.NewCString(r.mem.CStringView(r.mem.Ptr(t.Ptr(1)+memberField))))
		t.Free(old)
		return returnThis(t)
	}
}

func (r *Runtime) destroy(t *cpu.Thread, c stdClass, object mem.Addr) error {
	if c == nestedException {
		return r.releaseValue(t, r.mem.Ptr(object+memberField))
	}
	if c.hasMessage() {
		t.Free(r.mem.Ptr(object + memberField))
	}
	return nil
}

func (r *Runtime) destructor(c stdClass) cpu.Func {
	return func(t *cpu.Thread) error { return thenThis(t, r.destroy(t, c, t.Ptr(0))) }
}

func (r *Runtime) deletingDestructor(c stdClass) cpu.Func {
	return func(t *cpu.Thread) error {
		if err := r.destroy(t, c, t.Ptr(0)); err != nil {
			return err
		}
		return r.free(t, t.Ptr(0))
	}
}

func (r *Runtime) what(c stdClass) cpu.Func {
	return func(t *cpu.Thread) error {
		if c.hasMessage() {
			return t.ReturnPtr(r.mem.Ptr(t.Ptr(0) + memberField))
		}
		return t.ReturnPtr(r.staticString(outside, c.fixedMessage()))
	}
}

// throwStd throws a new object of a standard class. It never returns nil.
func (r *Runtime) throwStd(t *cpu.Thread, c stdClass, message string) error {
	return r.throwMade(t, c, r.newStd(t, c, message))
}

func (r *Runtime) throwMade(t *cpu.Thread, c stdClass, object mem.Addr) error {
	destructor := r.mem.Ptr(r.classVtable(c))
	return r.throw(t, object, r.classInfo(outside, c), destructor)
}

func (r *Runtime) newStd(t *cpu.Thread, c stdClass, message string) mem.Addr {
	object := r.allocateException(t, classSize)
	r.mem.SetPtr(object, r.classVtable(c))
	if c.hasMessage() {
		r.mem.SetPtr(object+memberField, t.NewCString(message))
	}
	return object
}
