package libsystem

import (
	"encoding/binary"
	"fmt"

	"slices"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (l *Library) exitFuncs() builtin.Funcs {
	leave := func(t *cpu.Thread) error { return &cpu.Exit{Status: t.Int(0) & 0xff} }
	funcs := builtin.Funcs{
		"exit":  func(t *cpu.Thread) error { return l.Exit(t, t.Int(0)) },
		"_exit": leave, "_Exit": leave,
		"atexit":        func(t *cpu.Thread) error { return l.exitList.add(t, exitHandler{function: t.Ptr(0)}) },
		"at_quick_exit": func(t *cpu.Thread) error { return l.exitList.add(t, exitHandler{function: t.Ptr(0), quick: true}) },
		"atexit_b":      l.atexitBlock,
		"quick_exit":    l.quickExit,
		"__cxa_atexit": func(t *cpu.Thread) error {
			return l.exitList.add(t, exitHandler{function: t.Ptr(0), argument: t.Arg(1), image: t.Ptr(2)})
		},
		"__cxa_finalize": l.cxaFinalize,

		"abort":              func(*cpu.Thread) error { return cpu.Abort("abort() called") },
		"abort_with_reason":  func(t *cpu.Thread) error { return cpu.Abort(strings.Clone(orNull(t, 2))) },
		"abort_with_payload": func(t *cpu.Thread) error { return cpu.Abort(strings.Clone(orNull(t, 4))) },
		"__assert_rtn":       l.assertionFailed,
		"__stack_chk_fail":   func(*cpu.Thread) error { return cpu.Abort("stack buffer overflow") },
	}
	l.addDiagnostics(funcs)
	return funcs
}

func (l *Library) exitVars() builtin.Vars {
	return builtin.Vars{"__stack_chk_guard": func() mem.Addr {
		var guard [8]byte
		l.machine.Sched.Random(guard[:])
		// A zero byte stops a string copy that would otherwise carry the guard along.
		guard[1] = 0
		return l.newWords(mem.Addr(binary.LittleEndian.Uint64(guard[:])))
	}}
}

type exitHandler struct {
	function, image mem.Addr
	argument        uint64
	quick           bool
}

type exitList struct {
	mu       sync.Mutex
	handlers []exitHandler
}

const maxExitHandlers = 1 << 20

func (list *exitList) add(t *cpu.Thread, handler exitHandler) error {
	list.mu.Lock()
	defer list.mu.Unlock()
	if len(list.handlers) == maxExitHandlers {
		return fail(t, ENOMEM)
	}
	list.handlers = append(list.handlers, handler)
	return t.Return(0)
}

func (list *exitList) takeLast(wanted func(exitHandler) bool) (exitHandler, bool) {
	list.mu.Lock()
	defer list.mu.Unlock()
	for i, handler := range slices.Backward(list.handlers) {
		if wanted(handler) {
			list.handlers = slices.Delete(list.handlers, i, i+1)
			return handler, true
		}
	}
	return exitHandler{}, false
}

// run calls handlers last first. They may add more.
func (list *exitList) run(t *cpu.Thread, wanted func(exitHandler) bool) error {
	for handler, ok := list.takeLast(wanted); ok; handler, ok = list.takeLast(wanted) {
		if _, err := t.Call(handler.function, handler.argument); err != nil {
			return err
		}
	}
	return nil
}

// AtExit registers a guest function, as __cxa_atexit does. image is the address
// of the header of the image that it belongs to.
func (l *Library) AtExit(function mem.Addr, argument uint64, image mem.Addr) {
	l.exitList.mu.Lock()
	defer l.exitList.mu.Unlock()
	l.exitList.handlers = append(l.exitList.handlers, exitHandler{function: function, argument: argument, image: image})
}

// blockInvoke is the offset of a block's function.
const blockInvoke = 16

// atexitBlock needs the blocks runtime, to keep a block that is on the stack.
func (l *Library) atexitBlock(t *cpu.Thread) (err error) {
	block := t.Ptr(0)
	if l.config.CopyBlock != nil {
		if block, err = l.config.CopyBlock(t, block); err != nil {
			return err
		}
	}
	return l.exitList.add(t, exitHandler{function: t.Mem.Ptr(block + blockInvoke), argument: uint64(block)})
}

func ordinary(handler exitHandler) bool { return !handler.quick }

// Exit does what exit does: it runs the exit handlers, flushes the streams, and
// returns a *cpu.Exit unless something went wrong on the way.
func (l *Library) Exit(t *cpu.Thread, status int) error {
	if l.config.BeforeExit != nil {
		if err := l.config.BeforeExit(t); err != nil {
			return err
		}
	}
	// In the sandbox the launch goes on, so the other images keep their objects.
	if !l.host.Sandboxed() {
		if err := l.exitList.run(t, ordinary); err != nil {
			return err
		}
	}
	if err := l.Flush(t); err != nil {
		return err
	}
	return &cpu.Exit{Status: status & 0xff}
}

func (l *Library) quickExit(t *cpu.Thread) error {
	if err := l.exitList.run(t, func(handler exitHandler) bool { return handler.quick }); err != nil {
		return err
	}
	return &cpu.Exit{Status: t.Int(0) & 0xff}
}

// Finalize runs the exit handlers of an image that is about to be unloaded.
func (l *Library) Finalize(t *cpu.Thread, image mem.Range) error {
	return l.exitList.run(t, func(handler exitHandler) bool {
		return ordinary(handler) && (image.Contains(handler.image) || image.Contains(handler.function))
	})
}

func (l *Library) cxaFinalize(t *cpu.Thread) error {
	if image := t.Ptr(0); image != 0 {
		return l.Finalize(t, mem.Range{Start: image, End: image + 1})
	}
	return l.exitList.run(t, ordinary)
}

func (l *Library) assertionFailed(t *cpu.Thread) error {
	function := ""
	if t.Ptr(0) != 0 {
		function = "function " + t.CString(0) + ", "
	}
	reason := fmt.Sprintf("Assertion failed: (%s), %sfile %s, line %d.", orNull(t, 3), function, orNull(t, 1), t.Int(2))
	if err := l.Stderr(t, reason+"\n"); err != nil {
		return err
	}
	return cpu.Abort(reason)
}

// addDiagnostics adds err, warn and their kin.
func (l *Library) addDiagnostics(funcs builtin.Funcs) {
	for _, family := range [...]struct {
		name  string
		exits int
	}{{"warn", 0}, {"err", 1}} {
		add := func(suffix string, format int, cause func(*cpu.Thread) string) {
			name := family.name + suffix
			addVariadic(funcs, name, "v"+name, format, func(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
				if err := l.warn(t, format, &args, cause(t)); err != nil || family.exits == 0 {
					return err
				}
				return l.Exit(t, t.Int(0))
			})
		}
		add("", family.exits, func(t *cpu.Thread) string { return errno(t).Error() })
		add("c", family.exits+1, func(t *cpu.Thread) string { return Errno(t.Int(family.exits)).Error() })
		add("x", family.exits, func(*cpu.Thread) string { return "" })
	}
}

func (l *Library) warn(t *cpu.Thread, format mem.Addr, args *cpu.VarArgs, cause string) error {
	text, err := message(t, format, args)
	if err != nil {
		return fail(t, err)
	}
	if format != 0 && cause != "" {
		text += ": "
	}
	return l.complain(t, text+cause)
}

// complain prints a line on stderr, after the program's name.
func (l *Library) complain(t *cpu.Thread, text string) error {
	err := l.withStream(t, l.standard(2), func(s *stream) error { return s.write(l.programName(), ": ", text, "\n") })
	if _, harmless := errnoOf(err); harmless {
		return nil
	}
	return err
}
