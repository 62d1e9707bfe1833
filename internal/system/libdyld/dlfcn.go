package libdyld

import (
	"errors"
	"fmt"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// handle is one of the special values, or an image's header with firstOnly.
type handle int64

const (
	rtldNext     handle = -1
	rtldDefault  handle = -2
	rtldSelf     handle = -3
	rtldMainOnly handle = -5
	firstOnly    handle = 1
)

func (l *Library) dlfcnFuncs() builtin.Funcs {
	return builtin.Funcs{
		"dlopen": l.dlopen, "dlopen_preflight": l.preflight, "dlclose": l.dlclose,
		"dlsym": l.dlsym, "dladdr": l.dladdr, "dlerror": l.dlerror,
		"_dyld_get_dlopen_image_header": func(t *cpu.Thread) error { return returnHeader(t, l.imageOf(handle(t.Arg(0)))) },
	}
}

func (l *Library) imageOf(h handle) *dyld.Image {
	if h == rtldMainOnly {
		return l.loader.Main()
	}
	return l.imageWithHeader(mem.Addr(h &^ firstOnly))
}

// begin starts a call that dlerror will tell about, and returns it as in C.
func (l *Library) begin(t *cpu.Thread, format string, args ...any) string {
	call := fmt.Sprintf(format, args...)
	l.thread.Of(t).pending = false
	l.events.Called.Emit(call)
	return call
}

// fail ends a call with result, leaving a message for dlerror. An error that is
// not the loader's, such as an initializer's crash, is passed on instead.
func (l *Library) fail(t *cpu.Thread, call string, err error, result int) error {
	failure, ok := errors.AsType[*dyld.Error](err)
	if !ok {
		return err
	}
	state := l.thread.Of(t)
	t.Free(state.message)
	state.message, state.pending = t.NewCString(call+": "+failure.Message), true
	return t.ReturnInt(result)
}

func refusal(message string) error { return &dyld.Error{Reason: dyld.ReasonOther, Message: message} }

func (l *Library) dlerror(t *cpu.Thread) error {
	state := l.thread.Of(t)
	if !state.pending {
		return t.Return(0)
	}
	state.pending = false
	return t.ReturnPtr(state.message)
}

func (l *Library) dlopen(t *cpu.Thread) error {
	mode := dyld.Mode(t.Arg(1))
	if t.Ptr(0) == 0 {
		l.begin(t, "dlopen(NULL, 0x%04X)", mode)
		if mode&dyld.First != 0 {
			return t.ReturnInt(int(rtldMainOnly))
		}
		return t.ReturnInt(int(rtldDefault))
	}
	path := t.CString(0)
	call := l.begin(t, "dlopen(%s, 0x%04X)", path, mode)
	l.events.Opening.Emit(path)
	image, err := l.loader.Open(t, path, mode, l.loader.ImageAt(t.Caller()))
	if err != nil {
		return l.fail(t, call, err, 0)
	}
	// What an initializer left behind is not about this call.
	l.thread.Of(t).pending = false
	if image != nil && mode&dyld.First != 0 {
		return t.ReturnPtr(image.Header | mem.Addr(firstOnly))
	}
	return returnHeader(t, image)
}

func (l *Library) preflight(t *cpu.Thread) error {
	path := t.CString(0)
	call := l.begin(t, "dlopen_preflight(%s)", path)
	if err := l.loader.Preflight(path, l.loader.ImageAt(t.Caller())); err != nil {
		return l.fail(t, call, err, 0)
	}
	return t.ReturnBool(true)
}

func (l *Library) dlclose(t *cpu.Thread) error {
	h := handle(t.Arg(0))
	call := l.begin(t, "dlclose(%v)", t.Ptr(0))
	if h == rtldDefault || h == rtldMainOnly {
		return t.Return(0)
	}
	image := l.imageOf(h)
	if image == nil {
		return l.fail(t, call, refusal("invalid handle"), -1)
	}
	if err := l.loader.Close(t, image); err != nil {
		return err
	}
	return t.Return(0)
}

func (l *Library) dlsym(t *cpu.Thread) error {
	h, name, caller := handle(t.Arg(0)), t.CString(1), l.loader.ImageAt(t.Caller())
	scope, start, label := dyld.ImageAndDependencies, caller, t.Ptr(0).String()
	switch h {
	case rtldDefault:
		scope, start, label = dyld.Everywhere, l.loader.Main(), "RTLD_DEFAULT"
	case rtldMainOnly:
		scope, start, label = dyld.ImageOnly, l.loader.Main(), "RTLD_MAIN_ONLY"
	case rtldNext:
		scope, label = dyld.DependenciesOnly, "RTLD_NEXT"
	case rtldSelf:
		label = "RTLD_SELF"
	default:
		if start = l.imageOf(h); h&firstOnly != 0 {
			scope = dyld.ImageOnly
		}
	}
	call := l.begin(t, "dlsym(%s, %s)", label, name)
	if start == nil {
		return l.fail(t, call, refusal("invalid handle"), 0)
	}
	addr, found, err := l.loader.Lookup(t, scope, start, "_"+name, caller)
	if err == nil && !found {
		err = refusal("symbol not found")
	}
	if err != nil {
		return l.fail(t, call, err, 0)
	}
	return t.ReturnPtr(addr)
}

func (l *Library) dladdr(t *cpu.Thread) error {
	symbol, info := l.loader.OwnSymbol(t.Ptr(0)), t.Ptr(1)
	if symbol.Image == nil || info == 0 {
		return t.Return(0)
	}
	if t.Ptr(0) == symbol.Image.Header {
		symbol.Name, symbol.Addr = "__dso_handle", symbol.Image.Header
	}
	fields := [...]mem.Addr{t.Mem.Heap.Constant(symbol.Image.RealPath), symbol.Image.Header, 0, 0}
	if symbol.Name != "" {
		fields[2], fields[3] = t.Mem.Heap.Constant(symbol.Name), symbol.Addr
	}
	for i, field := range fields {
		t.Mem.SetPtr(info+mem.Addr(8*i), field)
	}
	return t.Return(1)
}
