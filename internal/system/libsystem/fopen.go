package libsystem

import (
	"io"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (l *Library) openStreamFuncs() builtin.Funcs {
	return builtin.Funcs{
		"fopen": l.fopen, "fdopen": l.fdopen, "freopen": l.onArg(2, l.freopen), "fclose": l.onArg(0, l.fclose),
		"fmemopen": l.fmemopen, "open_memstream": l.openMemstream, "funopen": l.funopen,
	}
}

// parseMode turns a mode such as "r+" into the flags of open.
func parseMode(mode string) (flags int, err error) {
	switch {
	case strings.HasPrefix(mode, "r"):
	case strings.HasPrefix(mode, "w"):
		flags = oWriteOnly | oCreate | oTruncate
	case strings.HasPrefix(mode, "a"):
		flags = oWriteOnly | oCreate | oAppend
	default:
		return 0, EINVAL
	}
	if strings.Contains(mode, "+") {
		flags = flags&^oAccess | oReadWrite
	}
	if strings.Contains(mode, "x") {
		flags |= oExclusive
	}
	return flags, nil
}

// returnStream ends a built-in with a new FILE.
func (l *Library) returnStream(t *cpu.Thread, file File, fd, flags int) error {
	table := l.standardStreams()
	table.mu.Lock()
	defer table.mu.Unlock()
	if len(table.others) >= maxStreams {
		return failWith(t, 0, EMFILE)
	}
	s := &stream{addr: t.Alloc(fileSize)}
	s.attach(t.Mem, file, fd, flags&oAccess)
	table.others[s.addr] = s
	return t.ReturnPtr(s.addr)
}

// openForStream opens the path and mode in the first two arguments.
func (l *Library) openForStream(t *cpu.Thread, path string) (fd, flags int, err error) {
	if flags, err = parseMode(t.CString(1)); err != nil {
		return 0, 0, err
	}
	if fd, err = l.open(t, path, flags, l.newPerm(0o666)); err == nil && flags&oAppend != 0 {
		// This is for ftell alone, so a file that cannot seek loses nothing.
		_, _ = descriptorFile{l, fd}.Seek(t, 0, io.SeekEnd)
	}
	return fd, flags, err
}

func (l *Library) fopen(t *cpu.Thread) error {
	fd, flags, err := l.openForStream(t, l.pathArg(t, 0))
	if err != nil {
		return failWith(t, 0, err)
	}
	return l.returnStream(t, descriptorFile{l, fd}, fd, flags)
}

func (l *Library) fdopen(t *cpu.Thread) error {
	flags, err := parseMode(t.CString(1))
	if err == nil {
		_, err = l.file(t.Int(0))
	}
	if err != nil {
		return failWith(t, 0, err)
	}
	return l.returnStream(t, descriptorFile{l, t.Int(0)}, t.Int(0), flags)
}

// freopen keeps the stream's descriptor, so that stdout stays 1.
func (l *Library) freopen(t *cpu.Thread, s *stream) error {
	if err := s.flush(); err != nil {
		return failWith(t, 0, err)
	}
	if t.Ptr(0) == 0 {
		// Only the mode changes, and text and binary are the same.
		return t.ReturnPtr(s.addr)
	}
	fd, flags, err := l.openForStream(t, l.pathArg(t, 0))
	if err != nil {
		return failWith(t, 0, err)
	}
	if file, err := l.file(fd); err == nil && s.fd >= 0 && s.fd != fd {
		_, _ = l.replace(t, s.fd, file), l.replace(t, fd, nil)
		fd = s.fd
	}
	s.attach(t.Mem, descriptorFile{l, fd}, fd, flags&oAccess)
	return t.ReturnPtr(s.addr)
}

func (l *Library) fclose(t *cpu.Thread, s *stream) error {
	err := s.flush()
	if closeErr := s.file.Close(t); err == nil {
		err = closeErr
	}
	t.Free(s.line)
	s.file, s.input, s.line = closedFile{}, nil, 0
	table := &l.streams
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.others[s.addr] == s {
		delete(table.others, s.addr)
		t.Free(s.addr)
	}
	return finish(t, 0, err)
}

// memoryFile is a guest's buffer as a file.
type memoryFile struct {
	device
	data                 mem.Addr
	at, length, capacity int64
	appends, owned       bool
	// These are where open_memstream publishes its buffer, which grows.
	dataOut, lengthOut mem.Addr
}

func (l *Library) fmemopen(t *cpu.Thread) error {
	f := &memoryFile{data: t.Ptr(0), capacity: int64(t.Arg(1))}
	flags, err := parseMode(t.CString(2))
	if err != nil || f.capacity <= 0 || f.data == 0 && flags&oAccess != oReadWrite {
		return failWith(t, 0, EINVAL)
	}
	if f.data == 0 {
		f.data, f.owned = t.Alloc(uint64(f.capacity)), true
	}
	switch {
	case flags&oTruncate != 0:
		t.Mem.SetU8(f.data, 0)
	case flags&oAppend != 0:
		f.length = int64(len(t.Mem.CStringPrefix(f.data, uint64(f.capacity))))
		f.at, f.appends = f.length, true
	default:
		f.length = f.capacity
	}
	if err := l.returnStream(t, f, -1, flags); err != nil || t.X[0] == 0 {
		return err
	}
	// With no buffer between them, a write that does not fit fails at once.
	l.stream(mem.Addr(t.X[0])).mode = unbuffered
	return nil
}

func (l *Library) openMemstream(t *cpu.Thread) error {
	if t.Ptr(0) == 0 || t.Ptr(1) == 0 {
		return failWith(t, 0, EINVAL)
	}
	f := &memoryFile{data: t.Alloc(1), capacity: int64(mem.Top), dataOut: t.Ptr(0), lengthOut: t.Ptr(1)}
	f.publish(t)
	return l.returnStream(t, f, -1, oWriteOnly)
}

func (f *memoryFile) publish(t *cpu.Thread) {
	setOptional(t.Mem, f.dataOut, f.data)
	setOptional(t.Mem, f.lengthOut, min(f.at, f.length))
}

func (f *memoryFile) Read(t *cpu.Thread, into []byte) (int, error) {
	size := max(min(int64(len(into)), f.length-f.at), 0)
	copy(into, t.Mem.Bytes(f.data+mem.Addr(f.at), uint64(size)))
	f.at += size
	return int(size), nil
}

func (f *memoryFile) Write(t *cpu.Thread, data []byte) (int, error) {
	if f.appends {
		f.at = f.length
	}
	size := min(int64(len(data)), f.capacity-f.at)
	if size == 0 {
		return 0, ENOSPC
	}
	if f.dataOut != 0 {
		f.data = grow(t, f.data, uint64(max(f.at+size, f.length)+1))
	}
	copy(t.Mem.Writable(f.data+mem.Addr(f.at), uint64(size)), data)
	f.at += size
	if f.length = max(f.length, f.at); f.length < f.capacity {
		t.Mem.SetU8(f.data+mem.Addr(f.length), 0)
	}
	f.publish(t)
	return int(size), nil
}

func (f *memoryFile) Seek(t *cpu.Thread, offset int64, whence int) (int64, error) {
	offset += [...]int64{io.SeekStart: 0, io.SeekCurrent: f.at, io.SeekEnd: f.length}[whence]
	if offset < 0 || offset > f.capacity {
		return 0, EINVAL
	}
	f.at = offset
	f.publish(t)
	return offset, nil
}

func (f *memoryFile) Close(t *cpu.Thread) error {
	if f.owned {
		t.Free(f.data)
	}
	return nil
}

// callbackFile is funopen's: guest functions do the work.
type callbackFile struct {
	device
	cookie                   uint64
	read, write, seek, close mem.Addr
}

func (l *Library) funopen(t *cpu.Thread) error {
	f := callbackFile{cookie: t.Arg(0), read: t.Ptr(1), write: t.Ptr(2), seek: t.Ptr(3), close: t.Ptr(4)}
	switch {
	case f.read == 0 && f.write == 0:
		return failWith(t, 0, EINVAL)
	case f.read == 0:
		return l.returnStream(t, f, -1, oWriteOnly)
	case f.write == 0:
		return l.returnStream(t, f, -1, oReadOnly)
	}
	return l.returnStream(t, f, -1, oReadWrite)
}

// transfer calls the read or write function with a copy of data, and leaves
// that copy's new content in data.
func (f callbackFile) transfer(t *cpu.Thread, function mem.Addr, data []byte) (int, error) {
	size := uint64(len(data))
	block := t.Alloc(size)
	defer t.Free(block)
	copy(t.Mem.Writable(block, size), data)
	result, err := t.Call(function, f.cookie, uint64(block), size)
	if err == nil && int32(result) < 0 {
		err = errno(t)
	}
	if err != nil {
		return 0, err
	}
	return copy(data, t.Mem.Bytes(block, min(uint64(int32(result)), size))), nil
}

func (f callbackFile) Read(t *cpu.Thread, into []byte) (int, error) {
	return f.transfer(t, f.read, into)
}

func (f callbackFile) Write(t *cpu.Thread, data []byte) (int, error) {
	return f.transfer(t, f.write, data)
}

func (f callbackFile) Seek(t *cpu.Thread, offset int64, whence int) (int64, error) {
	if f.seek == 0 {
		return 0, ESPIPE
	}
	at, err := t.Call(f.seek, f.cookie, uint64(offset), uint64(whence))
	if err == nil && int64(at) < 0 {
		err = errno(t)
	}
	return int64(at), err
}

func (f callbackFile) Close(t *cpu.Thread) error {
	if f.close == 0 {
		return nil
	}
	result, err := t.Call(f.close, f.cookie)
	if err == nil && int32(result) != 0 {
		err = errno(t)
	}
	return err
}
