package libsystem

import (
	"bytes"
	"io"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// streamFunc is a built-in that works on one locked FILE.
type streamFunc func(*cpu.Thread, *stream) error

func (l *Library) stdioFuncs() builtin.Funcs {
	funcs := builtin.Funcs{
		"fputc": l.onArg(1, fputc), "putc": l.onArg(1, fputc), "putchar": l.onStandard(1, fputc),
		"__swbuf": l.onArg(1, swbuf), "fputs": l.onArg(1, fputs), "puts": l.onStandard(1, puts),
		"fwrite": l.onArg(3, fwrite), "perror": l.onStandard(2, perror), "fflush": l.fflush,
		"fgetc": l.onArg(0, l.fgetc), "getc": l.onArg(0, l.fgetc), "getchar": l.onStandard(0, l.fgetc),
		"__srget": l.onArg(0, l.srget), "ungetc": l.onArg(1, ungetc), "fgets": l.onArg(2, l.fgets),
		"fgetln":   l.onArg(0, l.fgetln),
		"fread":    l.onArg(3, l.fread),
		"getline":  l.onArg(2, func(t *cpu.Thread, s *stream) error { return l.getdelim(t, s, '\n') }),
		"getdelim": l.onArg(3, func(t *cpu.Thread, s *stream) error { return l.getdelim(t, s, byte(t.Arg(2))) }),

		"fseek": l.onArg(0, fseek), "fseeko": l.onArg(0, fseek), "ftell": l.onArg(0, ftell), "ftello": l.onArg(0, ftell),
		"rewind": l.onArg(0, rewind), "fgetpos": l.onArg(0, fgetpos), "fsetpos": l.onArg(0, fsetpos),

		"feof":     l.onArg(0, func(t *cpu.Thread, s *stream) error { return t.ReturnBool(s.flags()&flagEOF != 0) }),
		"ferror":   l.onArg(0, func(t *cpu.Thread, s *stream) error { return t.ReturnBool(s.flags()&flagError != 0) }),
		"clearerr": l.onArg(0, func(_ *cpu.Thread, s *stream) error { s.setFlags(0); return nil }),
		"fileno":   l.onArg(0, func(t *cpu.Thread, s *stream) error { return t.ReturnInt(s.fd) }),
		"fpurge":   l.onArg(0, func(t *cpu.Thread, s *stream) error { s.input, s.output = nil, nil; return t.Return(0) }),

		"setvbuf":    l.onArg(0, func(t *cpu.Thread, s *stream) error { return setvbuf(t, s, buffering(t.Int(2)), t.Arg(3)) }),
		"setbuf":     l.onArg(0, func(t *cpu.Thread, s *stream) error { return setbuffer(t, s, 1024) }),
		"setbuffer":  l.onArg(0, func(t *cpu.Thread, s *stream) error { return setbuffer(t, s, uint64(t.Int(2))) }),
		"setlinebuf": l.onArg(0, func(t *cpu.Thread, s *stream) error { return setvbuf(t, s, lineBuffered, 0) }),
		"flockfile":  l.flockfile, "funlockfile": l.funlockfile,
	}
	return withAliases(funcs, "", "_unlocked", "putc", "putchar", "getc", "getchar", "feof", "ferror", "clearerr", "fileno")
}

func (l *Library) stdioVars() builtin.Vars {
	return builtin.Vars{
		"__stdinp":  func() mem.Addr { return l.standardStreams().pointers },
		"__stdoutp": func() mem.Addr { return l.standardStreams().pointers + 8 },
		"__stderrp": func() mem.Addr { return l.standardStreams().pointers + 16 },
		"__sF":      func() mem.Addr { return l.standardStreams().standard[0].addr },
	}
}

// onArg makes a built-in whose argument i is the FILE.
func (l *Library) onArg(i int, f streamFunc) cpu.Func {
	return func(t *cpu.Thread) error {
		return l.withStream(t, t.Ptr(i), func(s *stream) error { return f(t, s) })
	}
}

// onStandard makes a built-in that works on stdin, stdout or stderr.
func (l *Library) onStandard(fd int, f streamFunc) cpu.Func {
	return func(t *cpu.Thread) error {
		return l.withStream(t, l.standard(fd), func(s *stream) error { return f(t, s) })
	}
}

// view is bytes as text, with no copy.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func fputc(t *cpu.Thread, s *stream) error {
	if err := s.beginOutput(); err != nil {
		return fail(t, err)
	}
	c := byte(t.Arg(0))
	s.output = append(s.output, c)
	return finish(t, int(c), s.endOutput())
}

// swbuf and srget are what the macros call when they have counted the room down to -1.
func swbuf(t *cpu.Thread, s *stream) error {
	t.Mem.SetU32(s.addr+fileWriteRoom, 0)
	return fputc(t, s)
}

func (l *Library) srget(t *cpu.Thread, s *stream) error {
	t.Mem.SetU32(s.addr+fileReadRoom, 0)
	return l.fgetc(t, s)
}

func orNull(t *cpu.Thread, i int) string {
	if t.Ptr(i) == 0 {
		return "(null)"
	}
	return t.Mem.CStringView(t.Ptr(i))
}

func fputs(t *cpu.Thread, s *stream) error {
	text := orNull(t, 0)
	return finish(t, len(text), s.write(text))
}

func puts(t *cpu.Thread, s *stream) error { return finish(t, int('\n'), s.write(orNull(t, 0), "\n")) }

func perror(t *cpu.Thread, s *stream) error {
	prefix := ""
	if t.Ptr(0) != 0 && t.Mem.U8(t.Ptr(0)) != 0 {
		prefix = t.CString(0) + ": "
	}
	return finish(t, 0, s.write(prefix, errno(t).Error(), "\n"))
}

// product is the size of an array, or more than any guest has.
func product(count, size uint64) uint64 {
	if high, low := bits.Mul64(count, size); high == 0 {
		return low
	}
	return 1<<64 - 1
}

func fwrite(t *cpu.Thread, s *stream) error {
	data := t.Mem.Bytes(t.Ptr(0), product(t.Arg(1), t.Arg(2)))
	if len(data) == 0 {
		return t.Return(0)
	}
	if err := s.write(view(data)); err != nil {
		return failWith(t, 0, err)
	}
	return t.Return(t.Arg(2))
}

func (l *Library) fflush(t *cpu.Thread) error {
	if t.Ptr(0) == 0 {
		return finish(t, 0, l.Flush(t))
	}
	return finish(t, 0, l.withStream(t, t.Ptr(0), (*stream).flush))
}

func (l *Library) fgetc(t *cpu.Thread, s *stream) error {
	c, err := l.readByte(s)
	return finish(t, c, err)
}

func ungetc(t *cpu.Thread, s *stream) error {
	if t.Int(0) == eof || s.access == oWriteOnly || !s.unread(byte(t.Arg(0))) {
		return t.ReturnInt(eof)
	}
	return t.Return(uint64(byte(t.Arg(0))))
}

// noDelimiter makes readUntil read up to its limit.
const noDelimiter = -1

// readUntil passes on input in pieces, through the delimiter or up to the limit.
func (l *Library) readUntil(s *stream, delimiter int, limit uint64, take func(offset uint64, piece []byte)) (uint64, error) {
	var total uint64
	for found := false; !found && total < limit; {
		if err := l.fill(s); err != nil || len(s.input) == 0 {
			return total, err
		}
		piece := s.input[:min(uint64(len(s.input)), limit-total)]
		if delimiter != noDelimiter {
			if i := bytes.IndexByte(piece, byte(delimiter)); i >= 0 {
				piece, found = piece[:i+1], true
			}
		}
		take(total, piece)
		s.input, total = s.input[len(piece):], total+uint64(len(piece))
	}
	return total, nil
}

func (l *Library) readInto(s *stream, to mem.Addr, delimiter int, limit uint64) (uint64, error) {
	return l.readUntil(s, delimiter, limit, func(offset uint64, piece []byte) {
		copy(l.mem.Writable(to+mem.Addr(offset), uint64(len(piece))), piece)
	})
}

func (l *Library) fread(t *cpu.Thread, s *stream) error {
	n, err := l.readInto(s, t.Ptr(0), noDelimiter, product(t.Arg(1), t.Arg(2)))
	count := n / max(t.Arg(1), 1)
	if err != nil {
		return failWith(t, int(count), err)
	}
	return t.Return(count)
}

func (l *Library) fgets(t *cpu.Thread, s *stream) error {
	to, size := t.Ptr(0), t.Int(1)
	if size <= 0 {
		return t.Return(0)
	}
	n, err := l.readInto(s, to, '\n', uint64(size-1))
	switch {
	case err != nil:
		return failWith(t, 0, err)
	case n == 0 && size > 1:
		return t.Return(0)
	}
	t.Mem.SetU8(to+mem.Addr(n), 0)
	return t.ReturnPtr(to)
}

func (l *Library) getdelim(t *cpu.Thread, s *stream, delimiter byte) error {
	m, line, capacity := t.Mem, t.Ptr(0), t.Ptr(1)
	if line == 0 || capacity == 0 {
		return fail(t, EINVAL)
	}
	store := func(offset uint64, piece []byte) {
		if need := offset + uint64(len(piece)) + 1; m.Ptr(line) == 0 || m.U64(capacity) < need {
			size := uint64(1) << bits.Len64(need)
			m.SetPtr(line, grow(t, m.Ptr(line), size))
			m.SetU64(capacity, size)
		}
		m.SetCString(m.Ptr(line)+mem.Addr(offset), view(piece))
	}
	n, err := l.readUntil(s, int(delimiter), uint64(mem.Top), store)
	if n == 0 && err == nil {
		store(0, nil)
		return t.ReturnInt(eof)
	}
	return finish(t, int(n), err)
}

func (l *Library) fgetln(t *cpu.Thread, s *stream) error {
	n, err := l.readUntil(s, '\n', uint64(mem.Top), func(offset uint64, piece []byte) {
		s.line = grow(t, s.line, offset+uint64(len(piece)))
		copy(t.Mem.Writable(s.line+mem.Addr(offset), uint64(len(piece))), piece)
	})
	switch t.Mem.SetU64(t.Ptr(1), n); {
	case err != nil:
		return failWith(t, 0, err)
	case n == 0:
		return t.Return(0)
	}
	return t.ReturnPtr(s.line)
}

func fseek(t *cpu.Thread, s *stream) error { return finish(t, 0, s.seek(int64(t.Arg(1)), t.Int(2))) }

func ftell(t *cpu.Thread, s *stream) error {
	at, err := s.tell()
	return finish(t, at, err)
}

func rewind(t *cpu.Thread, s *stream) error {
	err := s.seek(0, io.SeekStart)
	s.setFlags(0)
	return finish(t, 0, err)
}

func fgetpos(t *cpu.Thread, s *stream) error {
	at, err := s.tell()
	t.Mem.SetU64(t.Ptr(1), uint64(at))
	return finish(t, 0, err)
}

func fsetpos(t *cpu.Thread, s *stream) error {
	return finish(t, 0, s.seek(int64(t.Mem.U64(t.Ptr(1))), io.SeekStart))
}

func setvbuf(t *cpu.Thread, s *stream, mode buffering, size uint64) error {
	if mode < fullyBuffered || mode > unbuffered {
		return t.ReturnInt(eof)
	}
	s.decide()
	if s.mode = mode; size > 0 {
		s.size = int(min(size, maxBufferSize))
	}
	return finish(t, 0, s.flush())
}

func setbuffer(t *cpu.Thread, s *stream, size uint64) error {
	if t.Ptr(1) == 0 {
		return setvbuf(t, s, unbuffered, 0)
	}
	return setvbuf(t, s, fullyBuffered, size)
}

func (l *Library) flockfile(t *cpu.Thread) error {
	s, state := l.stream(t.Ptr(0)), l.threads.Of(t)
	if err := s.lock.Lock(t); err != nil {
		return err
	}
	state.locked = append(state.locked, s)
	return t.Spend(16)
}

func (l *Library) funlockfile(t *cpu.Thread) error {
	s, state := l.stream(t.Ptr(0)), l.threads.Of(t)
	if i := slices.Index(state.locked, s); i >= 0 {
		state.locked = slices.Delete(state.locked, i, i+1)
		s.lock.Unlock()
	}
	return nil
}

func (l *Library) unlockStreams(t *cpu.Thread) {
	state := l.threads.Of(t)
	for _, s := range state.locked {
		s.lock.Unlock()
	}
	state.locked = nil
}
