package libcxx

import (
	"fmt"
	"path"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// unwindFuncs is the interface of the Itanium ABI's level 1, which every
// language's exceptions rest on.
func (r *Runtime) unwindFuncs() builtin.Funcs {
	get := func(value func(*Frame) mem.Addr) cpu.Func {
		return func(t *cpu.Thread) error { return t.ReturnPtr(value(r.context(t, 0))) }
	}
	return builtin.Funcs{
		string(C):                   r.Personality(C),
		"_Unwind_RaiseException":    r.raiseException,
		"_Unwind_Resume_or_Rethrow": r.raiseException,
		"_Unwind_Resume":            func(t *cpu.Thread) error { return r.unwinding(t, header(t.Ptr(0))) },
		"_Unwind_DeleteException":   func(t *cpu.Thread) error { return r.deleteException(t, header(t.Ptr(0))) },
		"_Unwind_Backtrace":         r.unwindBacktrace,

		"_Unwind_GetIP":                   get(func(f *Frame) mem.Addr { return f.PC }),
		"_Unwind_GetCFA":                  get((*Frame).SP),
		"_Unwind_GetRegionStart":          get(func(f *Frame) mem.Addr { return f.Site.Function }),
		"_Unwind_GetLanguageSpecificData": get(func(f *Frame) mem.Addr { return f.Site.LSDA }),
		"_Unwind_GetIPInfo": func(t *cpu.Thread) error {
			r.mem.SetU32(t.Ptr(1), 0) // the address is that after a call, never of a signal
			return t.ReturnPtr(r.context(t, 0).PC)
		},
		"_Unwind_GetGR": func(t *cpu.Thread) error { return t.Return(*r.context(t, 0).Register(t.Int(1))) },
		"_Unwind_SetGR": func(t *cpu.Thread) error {
			*r.context(t, 0).Register(t.Int(1)) = t.Arg(2)
			return nil
		},
		"_Unwind_SetIP": func(t *cpu.Thread) error {
			r.context(t, 0).PC = t.Ptr(1)
			return nil
		},
		"_Unwind_FindEnclosingFunction": func(t *cpu.Thread) error {
			return t.ReturnPtr(r.config.Unwinder.SiteOf(t.Ptr(0) + 1).Function)
		},
	}
}

func (r *Runtime) raiseException(t *cpu.Thread) error {
	h := header(t.Ptr(0))
	found, err := r.search(t, h)
	switch {
	case err != nil:
		return err
	case found:
		return r.unwinding(t, h)
	}
	return t.ReturnInt(int(endOfStack))
}

// deleteException disposes of an exception on behalf of another language.
func (r *Runtime) deleteException(t *cpu.Thread, h header) (err error) {
	if r.isNative(h) {
		return r.finish(t, exceptionOf(h))
	}
	if cleanup := r.mem.Ptr(h.field(headerCleanup)); cleanup != 0 {
		_, err = t.Call(cleanup, uint64(foreignCaught), uint64(h))
	}
	return err
}

// eachCaller visits the guest frames outside the present built-in, for as long as
// visit says true and the tables lead on.
func (r *Runtime) eachCaller(t *cpu.Thread, visit func(*Frame) (bool, error)) error {
	var f Frame
	for f.Start(r.config.Unwinder, t); ; {
		for f.InBuiltin() {
			if f.LeaveBuiltin() == 0 {
				return nil
			}
		}
		f.Site = f.Cursor.Site()
		if goOn, err := visit(&f); err != nil || !goOn || f.Step(f.Site) != nil {
			return err
		}
	}
}

func (r *Runtime) unwindBacktrace(t *cpu.Thread) error {
	callback, argument, result := t.Ptr(0), t.Arg(1), endOfStack
	err := r.eachCaller(t, func(f *Frame) (bool, error) {
		answer, err := r.withContext(t, f, func(context uint64) (uint64, error) { return t.Call(callback, context, argument) })
		if answer != 0 {
			result = answer
		}
		return answer == 0, err
	})
	if err != nil {
		return err
	}
	return t.ReturnInt(int(result))
}

// backtraceFuncs is <execinfo.h>.
func (r *Runtime) backtraceFuncs() builtin.Funcs {
	return builtin.Funcs{
		"backtrace":            r.backtrace,
		"backtrace_symbols":    r.backtraceSymbols,
		"backtrace_symbols_fd": r.backtraceSymbolsToFile,
	}
}

func (r *Runtime) backtrace(t *cpu.Thread) error {
	callers := r.config.Unwinder.Backtrace(t)[1:]
	callers = callers[:min(len(callers), max(t.Int(1), 0))]
	r.setWords(t.Ptr(0), callers...)
	return t.ReturnInt(len(callers))
}

// backtraceSymbols returns one block: the array, and then its strings.
func (r *Runtime) backtraceSymbols(t *cpu.Thread) error {
	lines, err := r.describeFrames(t)
	if err != nil {
		return err
	}
	size := 8 * len(lines)
	for _, line := range lines {
		size += len(line) + 1
	}
	block := t.Alloc(uint64(size))
	text := block + mem.Addr(8*len(lines))
	for i, line := range lines {
		r.mem.SetPtr(block+mem.Addr(8*i), text)
		r.mem.SetCString(text, line)
		text += mem.Addr(len(line) + 1)
	}
	return t.ReturnPtr(block)
}

func (r *Runtime) backtraceSymbolsToFile(t *cpu.Thread) error {
	lines, err := r.describeFrames(t)
	for i := 0; i < len(lines) && err == nil; i++ {
		text := t.NewCString(lines[i] + "\n")
		_, err = r.call(t, "write", t.Arg(2), uint64(text), uint64(len(lines[i])+1))
		t.Free(text)
	}
	return err
}

// describeFrames words the addresses that the first two arguments give.
func (r *Runtime) describeFrames(t *cpu.Thread) (lines []string, err error) {
	// The fields of a Dl_info.
	const imagePath, imageBase, symbolName, symbolAddr, infoSize = 0, 8, 16, 24, 32
	info := t.Alloc(infoSize)
	defer t.Free(info)
	for i := range t.Int(1) {
		pc := r.mem.Ptr(t.Ptr(0) + mem.Addr(8*i))
		clear(r.mem.Writable(info, infoSize))
		if _, err := r.call(t, "dladdr", uint64(pc), uint64(info)); err != nil {
			return nil, err
		}
		image, symbol, start := "???", "0x0", mem.Addr(0)
		if name := r.mem.Ptr(info + imagePath); name != 0 {
			image = path.Base(r.mem.CString(name))
			symbol, start = image, r.mem.Ptr(info+imageBase)
		}
		if name := r.mem.Ptr(info + symbolName); name != 0 {
			symbol, start = r.mem.CString(name), r.mem.Ptr(info+symbolAddr)
		}
		lines = append(lines, fmt.Sprintf("%-4d%-35s 0x%016x %s + %d", i, image, uint64(pc), symbol, uint64(pc-start)))
	}
	return lines, nil
}
