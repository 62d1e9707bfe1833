package libsystem

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"sync"
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/printf"
)

// A FILE's buffers are on the Go side. The guest's structure shows no room in
// them, so that macros such as getc_unlocked always call the library, and holds
// only the flags and the descriptor, which other macros read.
const (
	fileSize       = 152
	fileReadRoom   = 8
	fileWriteRoom  = 12
	fileFlags      = 16
	fileDescriptor = 18

	flagEOF   = 0x20
	flagError = 0x40
)

// buffering has the values of setvbuf's modes.
type buffering int

const (
	fullyBuffered buffering = iota
	lineBuffered
	unbuffered
	// undecided lasts until the first use, which looks at the kind of file.
	undecided
)

// The sizes of buffers are what stat suggests on a Mac. They decide how stdout
// and stderr interleave, and how much output a crash loses.
const (
	fileBufferSize = 4096
	pipeBufferSize = 16384
	// maxBufferSize bounds what setvbuf and ungetc can make the host hold.
	maxBufferSize = 64 << 10
	maxStreams    = 1024
)

// stream is a FILE. Its methods need its lock.
type stream struct {
	lock cpu.Lock
	// thread is the holder of the lock.
	thread *cpu.Thread
	addr   mem.Addr
	file   File
	fd     int
	access int
	mode   buffering
	size   int
	// output waits to be written; input was read ahead, or pushed back.
	output, input []byte
	inputSpace    []byte
	// quiet is the length up to which output may grow with nothing else to do.
	quiet int
	// line is the block in which fgetln returns text.
	line mem.Addr
	// orientation is fwide's answer.
	orientation int
	printer     printf.Printer
}

type streamTable struct {
	once sync.Once
	// pointers holds the variables stdin, stdout and stderr.
	pointers mem.Addr
	standard [3]*stream

	mu     sync.Mutex
	others map[mem.Addr]*stream
}

func (l *Library) standardStreams() *streamTable {
	table := &l.streams
	table.once.Do(func() {
		files := l.mem.Heap.AllocHidden(3*fileSize, 0)
		for fd := range table.standard {
			table.standard[fd] = &stream{addr: files + mem.Addr(fd)*fileSize}
			table.standard[fd].attach(l.mem, descriptorFile{l, fd}, fd, min(fd, oWriteOnly))
		}
		table.standard[2].mode = unbuffered
		if l.host.Sandboxed() {
			// Output belongs to the initializer that printed it, not to a later one.
			table.standard[1].mode = unbuffered
		}
		table.others = map[mem.Addr]*stream{}
		table.pointers = l.newWords(files, files+fileSize, files+2*fileSize)
	})
	if table.pointers == 0 {
		panic(&mem.Fault{Cause: mem.ErrOutOfMemory})
	}
	return table
}

// standard is the value of stdin, stdout or stderr, which a program may assign.
func (l *Library) standard(fd int) mem.Addr {
	return l.mem.Ptr(l.standardStreams().pointers + mem.Addr(fd)*8)
}

func (s *stream) attach(m *mem.Space, file File, fd, access int) {
	s.file, s.fd, s.access = file, fd, access
	s.mode, s.size, s.output, s.input, s.orientation = undecided, fileBufferSize, nil, nil, 0
	m.SetU16(s.addr+fileFlags, 0)
	m.SetU16(s.addr+fileDescriptor, uint16(fd))
}

// stream finds a FILE. What is none faults, as it would on a device.
func (l *Library) stream(addr mem.Addr) *stream {
	table := l.standardStreams()
	for _, s := range table.standard {
		if s.addr == addr {
			return s
		}
	}
	table.mu.Lock()
	defer table.mu.Unlock()
	if s := table.others[addr]; s != nil {
		return s
	}
	l.mem.U64(addr)
	return &stream{addr: addr, file: closedFile{}, fd: -1, mode: unbuffered, size: 1}
}

// withStream runs f with a FILE locked.
func (l *Library) withStream(t *cpu.Thread, addr mem.Addr, f func(*stream) error) error {
	s := l.stream(addr)
	if l.threaded.Load() {
		if err := s.lock.Lock(t); err != nil {
			return err
		}
		defer s.lock.Unlock()
	}
	s.thread, s.quiet = t, 0
	err := f(s)
	if s.mode == fullyBuffered && s.access != oReadOnly && len(s.input) == 0 {
		s.quiet = min(cap(s.output), s.size-1)
	}
	return err
}

// The layout of a stream, for the fast paths that append to stdout.
const (
	StreamFile   = unsafe.Offsetof(stream{}.addr)
	StreamOutput = unsafe.Offsetof(stream{}.output)
	StreamQuiet  = unsafe.Offsetof(stream{}.quiet)
)

// Stdout gives the host's address of the first standard output stream, and the
// guest's address of the variable stdout.
func (l *Library) Stdout() (stream uintptr, variable mem.Addr) {
	table := l.standardStreams()
	return uintptr(unsafe.Pointer(table.standard[1])), table.pointers + 8
}

// Flush writes out what all streams hold, as fflush(NULL) does.
func (l *Library) Flush(t *cpu.Thread) error {
	table := l.standardStreams()
	table.mu.Lock()
	all := slices.Sorted(maps.Keys(table.others))
	table.mu.Unlock()
	for _, addr := range append([]mem.Addr{table.standard[1].addr, table.standard[2].addr}, all...) {
		if l.stream(addr).access == oReadOnly {
			continue
		}
		err := l.withStream(t, addr, (*stream).flush)
		if _, harmless := errnoOf(err); err != nil && !harmless {
			return err
		}
	}
	return nil
}

func (s *stream) flags() uint16 { return s.thread.Mem.U16(s.addr + fileFlags) }

func (s *stream) setFlags(flags uint16) { s.thread.Mem.SetU16(s.addr+fileFlags, flags) }

// failed notes an error for ferror, and returns it.
func (s *stream) failed(err error) error {
	s.setFlags(s.flags() | flagError)
	return err
}

func (s *stream) decide() {
	if s.mode != undecided {
		return
	}
	s.mode = fullyBuffered
	if s.file.IsTerminal() {
		s.mode = lineBuffered
	} else if info := s.file.Stat(); s.fd >= 0 && (info == nil || !info.Mode().IsRegular()) {
		s.size = pipeBufferSize
	}
}

// beginOutput prepares for text to be appended to s.output.
func (s *stream) beginOutput() error {
	if s.access == oReadOnly {
		return s.failed(EBADF)
	}
	s.decide()
	if len(s.input) > 0 {
		// A file that cannot seek just loses what was read ahead.
		_, _ = s.file.Seek(s.thread, -int64(len(s.input)), io.SeekCurrent)
		s.input = nil
	}
	return nil
}

// endOutput writes as much of s.output as the buffering asks for.
func (s *stream) endOutput() error {
	if s.mode == fullyBuffered && len(s.output) <= s.size {
		return nil
	}
	due := 0
	if len(s.output) > s.size {
		due = len(s.output) / s.size * s.size
	}
	switch s.mode {
	case unbuffered:
		due = len(s.output)
	case lineBuffered:
		due = max(due, bytes.LastIndexByte(s.output, '\n')+1)
	}
	return s.emit(due)
}

// Drain implements printf.Sink.
func (s *stream) Drain(text []byte) ([]byte, error) {
	s.output = text
	err := s.endOutput()
	return s.output, err
}

func (s *stream) emit(n int) error {
	if n == 0 {
		return nil
	}
	// The file may be guest code that uses this very stream.
	all := s.output
	s.output = nil
	for due := all[:n]; len(due) > 0; {
		written, err := s.file.Write(s.thread, due)
		if err == nil && written == 0 {
			err = EIO
		}
		if err != nil {
			return s.failed(err)
		}
		due = due[written:]
	}
	s.output = all[:copy(all, all[n:])]
	return nil
}

func (s *stream) flush() error { return s.emit(len(s.output)) }

// write is the output of one call, which an unbuffered stream writes in one piece.
func (s *stream) write(pieces ...string) error {
	if err := s.beginOutput(); err != nil {
		return err
	}
	for _, text := range pieces {
		charge(s.thread, len(text))
		for ; len(text) > maxBufferSize; text = text[maxBufferSize:] {
			s.output = append(s.output, text[:maxBufferSize]...)
			if err := s.endOutput(); err != nil {
				return err
			}
		}
		s.output = append(s.output, text...)
	}
	return s.endOutput()
}

// fill makes sure of some input, unless the file is at its end.
func (l *Library) fill(s *stream) error {
	if len(s.input) > 0 || s.flags()&flagEOF != 0 {
		return nil
	}
	if s.access == oWriteOnly {
		return s.failed(EBADF)
	}
	if err := s.flush(); err != nil {
		return err
	}
	size := 1
	if s.decide(); s.mode != unbuffered {
		size = s.size
	}
	if err := l.showPrompt(s); err != nil {
		return err
	}
	s.inputSpace = slices.Grow(s.inputSpace[:0], size)[:size]
	space := s.inputSpace
	n, err := s.file.Read(s.thread, space)
	if err != nil {
		return s.failed(err)
	}
	if s.input = space[:n]; n == 0 {
		s.setFlags(s.flags() | flagEOF)
	}
	return s.thread.Spend(1)
}

// showPrompt flushes a terminal's unfinished line before s waits for its user.
func (l *Library) showPrompt(s *stream) error {
	if s.mode == fullyBuffered {
		return nil
	}
	return l.withStream(s.thread, l.standard(1), func(out *stream) error {
		if out.mode != lineBuffered {
			return nil
		}
		return out.flush()
	})
}

const eof = -1

func (l *Library) readByte(s *stream) (int, error) {
	if err := l.fill(s); err != nil || len(s.input) == 0 {
		return eof, err
	}
	c := s.input[0]
	s.input = s.input[1:]
	return int(c), nil
}

func (s *stream) unread(text ...byte) bool {
	if len(s.input) > 2*maxBufferSize {
		return false
	}
	s.setFlags(s.flags() &^ flagEOF)
	// Mostly there is room just before the input, where the bytes came from.
	if start := cap(s.inputSpace) - cap(s.input) - len(text); len(s.input) > 0 && start >= 0 &&
		&s.inputSpace[:cap(s.inputSpace)][start+len(text)] == &s.input[0] {
		s.input = s.inputSpace[start : start+len(text)+len(s.input)]
		copy(s.input, text)
	} else {
		s.input = slices.Concat(text, s.input)
	}
	return true
}

func (s *stream) tell() (int64, error) {
	if err := s.flush(); err != nil {
		return 0, err
	}
	at, err := s.file.Seek(s.thread, 0, io.SeekCurrent)
	return at - int64(len(s.input)), err
}

func (s *stream) seek(offset int64, whence int) error {
	if whence < io.SeekStart || whence > io.SeekEnd {
		return EINVAL
	}
	if err := s.flush(); err != nil {
		return err
	}
	if whence == io.SeekCurrent {
		offset -= int64(len(s.input))
	}
	if _, err := s.file.Seek(s.thread, offset, whence); err != nil {
		return err
	}
	s.input = nil
	s.setFlags(s.flags() &^ flagEOF)
	return nil
}
