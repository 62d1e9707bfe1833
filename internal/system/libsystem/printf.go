package libsystem

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/printf"
)

// formatFunc is a built-in that takes a format, with "..." or with a va_list.
type formatFunc func(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error

// addVariadic adds both forms of a function whose last named argument, at index
// format, is its format. Inlined, its closures would put the arguments on the heap.
//
//go:noinline
func addVariadic(funcs builtin.Funcs, name, listName string, format int, f formatFunc) {
	funcs[name] = func(t *cpu.Thread) error { return f(t, t.Ptr(format), *t.Variadic(format + 1)) }
	funcs[listName] = func(t *cpu.Thread) error { return f(t, t.Ptr(format), *t.VaList(format + 1)) }
}

func (l *Library) printfFuncs() builtin.Funcs {
	funcs := builtin.Funcs{"printf": l.printf, "vprintf": l.vprintf}
	addVariadic(funcs, "fprintf", "vfprintf", 1, l.fprintf)
	addVariadic(funcs, "fprintf_l", "vfprintf_l", 2, l.fprintf)
	addVariadic(funcs, "dprintf", "vdprintf", 1, l.dprintf)
	addVariadic(funcs, "sprintf", "vsprintf", 1, l.sprintf)
	addVariadic(funcs, "snprintf", "vsnprintf", 2, l.snprintf)
	addVariadic(funcs, "snprintf_l", "vsnprintf_l", 3, l.snprintf)
	addVariadic(funcs, "asprintf", "vasprintf", 1, l.asprintf)
	addVariadic(funcs, "asprintf_l", "vasprintf_l", 2, l.asprintf)
	addVariadic(funcs, "__sprintf_chk", "__vsprintf_chk", 3, l.checkedSprintf)
	addVariadic(funcs, "__snprintf_chk", "__vsnprintf_chk", 4, l.checkedSnprintf)
	return funcs
}

func (l *Library) printf(t *cpu.Thread) error {
	return l.printToFile(t, l.standard(1), t.Ptr(0), t.Variadic(1))
}

func (l *Library) vprintf(t *cpu.Thread) error {
	return l.printToFile(t, l.standard(1), t.Ptr(0), t.VaList(1))
}

func (l *Library) fprintf(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
	return l.printToFile(t, t.Ptr(0), format, &args)
}

func (l *Library) printToFile(t *cpu.Thread, file, format mem.Addr, args *cpu.VarArgs) error {
	return l.withStream(t, file, func(s *stream) error { return l.printTo(s, format, args) })
}

func (l *Library) dprintf(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
	s := &stream{thread: t, addr: t.Alloc(fileSize)}
	defer t.Free(s.addr)
	s.attach(t.Mem, descriptorFile{l, t.Int(0)}, t.Int(0), oWriteOnly)
	s.mode = unbuffered
	return l.printTo(s, format, &args)
}

// printTo formats straight into the stream's buffer.
func (l *Library) printTo(s *stream, format mem.Addr, args *cpu.VarArgs) error {
	t := s.thread
	if err := s.beginOutput(); err != nil {
		return fail(t, err)
	}
	p := &s.printer
	p.Thread, p.Buf, p.Sink, p.Source, p.Latin1 = t, s.output, s, format, !l.utf8.Load()
	n, err := p.Print(t.Mem.CStringView(format), args)
	if s.output = p.Buf; err == nil {
		err = s.endOutput()
	}
	return finish(t, n, err)
}

// memorySink is the array that snprintf fills.
type memorySink struct {
	mem  *mem.Space
	at   mem.Addr
	room uint64
}

// Drain implements printf.Sink.
func (s *memorySink) Drain(text []byte) ([]byte, error) {
	size := min(uint64(len(text)), s.room)
	copy(s.mem.Writable(s.at, size), text)
	s.at, s.room = s.at+mem.Addr(size), s.room-size
	return text[:0], nil
}

func (l *Library) printToMemory(t *cpu.Thread, to mem.Addr, size uint64, format mem.Addr, args *cpu.VarArgs) (int, error) {
	state := l.threads.Of(t)
	state.target = memorySink{t.Mem, to, max(size, 1) - 1}
	p := &state.printer
	p.Thread, p.Buf, p.Sink, p.Source, p.Latin1 = t, p.Buf[:0], &state.target, format, !l.utf8.Load()
	n, err := p.Print(t.Mem.CStringView(format), args)
	if _, _ = state.target.Drain(p.Buf); size > 0 {
		t.Mem.SetU8(state.target.at, 0)
	}
	return n, err
}

func (l *Library) sprintf(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
	n, err := l.printToMemory(t, t.Ptr(0), uint64(mem.Top), format, &args)
	return finish(t, n, err)
}

func (l *Library) snprintf(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
	n, err := l.printToMemory(t, t.Ptr(0), t.Arg(1), format, &args)
	return finish(t, n, err)
}

func (l *Library) checkedSprintf(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
	n, err := l.printToMemory(t, t.Ptr(0), t.Arg(2), format, &args)
	if err == nil && uint64(n) >= t.Arg(2) {
		return bufferOverflow()
	}
	return finish(t, n, err)
}

func (l *Library) checkedSnprintf(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
	if t.Arg(1) > t.Arg(3) {
		return bufferOverflow()
	}
	return l.snprintf(t, format, args)
}

// asprintf measures first, so that the text only ever lies in the guest's memory.
func (l *Library) asprintf(t *cpu.Thread, format mem.Addr, args cpu.VarArgs) error {
	again := args
	n, err := l.printToMemory(t, 0, 0, format, &args)
	var text mem.Addr
	if err == nil {
		text = t.Alloc(uint64(n) + 1)
		_, err = l.printToMemory(t, text, uint64(n)+1, format, &again)
	}
	t.Mem.SetPtr(t.Ptr(0), text)
	return finish(t, n, err)
}

// message formats the text of a diagnostic, whose format may be null.
func message(t *cpu.Thread, format mem.Addr, args *cpu.VarArgs) (string, error) {
	if format == 0 {
		return "", nil
	}
	return printf.Sprint(t, t.Mem.CStringView(format), args, nil)
}
