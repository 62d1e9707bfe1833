package libsystem

import (
	"errors"
	"io"
	"os"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// fileFunc is a built-in whose first argument is an open descriptor.
type fileFunc func(*cpu.Thread, *openFile) (int, error)

func (l *Library) fileFuncs() builtin.Funcs {
	on := func(f fileFunc) cpu.Func {
		return func(t *cpu.Thread) error {
			file, err := l.file(t.Int(0))
			if err != nil {
				return fail(t, err)
			}
			result, err := f(t, file)
			return finish(t, result, l.checkPipe(t, err))
		}
	}
	succeed := on(func(*cpu.Thread, *openFile) (int, error) { return 0, nil })
	funcs := builtin.Funcs{
		"read":  on(func(t *cpu.Thread, f *openFile) (int, error) { return f.read(t, t.Ptr(1), t.Arg(2)) }),
		"write": on(func(t *cpu.Thread, f *openFile) (int, error) { return f.write(t, t.Ptr(1), t.Arg(2)) }),
		"readv": on(vectored((*openFile).read)), "writev": on(vectored((*openFile).write)),
		"pread": on(pread), "pwrite": on(pwrite), "lseek": on(lseek), "fcntl": on(l.fcntl),
		"close": func(t *cpu.Thread) error { return finish(t, 0, l.replace(t, t.Int(0), nil)) },
		"dup":   on(func(_ *cpu.Thread, f *openFile) (int, error) { return l.install(f, 0) }),
		"dup2":  on(func(t *cpu.Thread, f *openFile) (int, error) { return t.Int(1), l.replace(t, t.Int(1), f) }),
		"fstat": on(func(t *cpu.Thread, f *openFile) (int, error) { return 0, writeStat(t.Mem, t.Ptr(1), f.Stat(), f.File) }),
		"ftruncate": on(func(t *cpu.Thread, f *openFile) (int, error) {
			return f.onHost(EINVAL, func(file *os.File) (int, error) { return 0, file.Truncate(int64(t.Arg(1))) })
		}),
		"fchmod": on(func(t *cpu.Thread, f *openFile) (int, error) {
			return f.onHost(EINVAL, func(file *os.File) (int, error) { return 0, file.Chmod(permArg(t.Arg(1))) })
		}),
		"fsync": on(func(_ *cpu.Thread, f *openFile) (int, error) {
			return f.onHost(EINVAL, func(file *os.File) (int, error) { return 0, file.Sync() })
		}),
		// A guest is one process, so its locks have nobody to keep out.
		"flock":  succeed,
		"ioctl":  on(func(*cpu.Thread, *openFile) (int, error) { return 0, ENOTTY }),
		"isatty": l.isatty, "getdtablesize": returns(maxDescriptors),
		"pipe": l.pipe, "poll": l.poll, "select": l.selectDescriptors,
	}
	return withAliases(funcs, "", wideInodes, "fstat")
}

// checkPipe raises SIGPIPE for a write that nobody will read.
func (l *Library) checkPipe(t *cpu.Thread, err error) error {
	if errors.Is(err, EPIPE) {
		if fatal := l.raise(t, sigPipe); fatal != nil {
			return fatal
		}
	}
	return err
}

// guestBuffer is memory for the kernel, which refuses a bad address and does not fault.
func guestBuffer(t *cpu.Thread, at mem.Addr, size uint64, need mem.Perm) ([]byte, error) {
	if t.Mem.Accessible(at, size, need) < size {
		return nil, EFAULT
	}
	charge(t, size)
	return t.Mem.Bytes(at, size), nil
}

func (f *openFile) read(t *cpu.Thread, at mem.Addr, size uint64) (int, error) {
	into, err := guestBuffer(t, at, size, mem.Write)
	if err != nil || size == 0 {
		return 0, err
	}
	if f.flags.Load()&oNonblock != 0 && readiness(f.File)&(pollIn|pollHangUp) == 0 {
		return 0, EAGAIN
	}
	return f.Read(t, into)
}

func (f *openFile) write(t *cpu.Thread, at mem.Addr, size uint64) (int, error) {
	data, err := guestBuffer(t, at, size, mem.Read)
	if err != nil || size == 0 {
		return 0, err
	}
	if end, isPipe := f.File.(writeEnd); isPipe && f.flags.Load()&oNonblock != 0 {
		return end.write(t, data, false)
	}
	return f.Write(t, data)
}

func vectored(transfer func(*openFile, *cpu.Thread, mem.Addr, uint64) (int, error)) fileFunc {
	return func(t *cpu.Thread, f *openFile) (total int, err error) {
		const maxVectors = 1024
		if t.Int(2) <= 0 || t.Int(2) > maxVectors {
			return 0, EINVAL
		}
		for i := range mem.Addr(t.Int(2)) {
			vector := t.Ptr(1) + 16*i
			n, err := transfer(f, t, t.Mem.Ptr(vector), t.Mem.U64(vector+8))
			if total += n; err != nil || uint64(n) < t.Mem.U64(vector+8) {
				return total, err
			}
		}
		return total, nil
	}
}

// onHost does what only a file of the host's can.
func (f *openFile) onHost(otherwise Errno, do func(*os.File) (int, error)) (int, error) {
	if file, ok := f.File.(hostFile); ok {
		return do(file.File)
	}
	return 0, otherwise
}

func positioned(t *cpu.Thread, f *openFile, need mem.Perm, do func(*os.File, []byte, int64) (int, error)) (int, error) {
	data, err := guestBuffer(t, t.Ptr(1), t.Arg(2), need)
	if err != nil {
		return 0, err
	}
	if int64(t.Arg(3)) < 0 || need == mem.Read && f.flags.Load()&oAppend != 0 {
		return 0, EINVAL
	}
	return f.onHost(ESPIPE, func(file *os.File) (int, error) { return withoutEOF(do(file, data, int64(t.Arg(3)))) })
}

func pread(t *cpu.Thread, f *openFile) (int, error) {
	return positioned(t, f, mem.Write, (*os.File).ReadAt)
}

func pwrite(t *cpu.Thread, f *openFile) (int, error) {
	return positioned(t, f, mem.Read, (*os.File).WriteAt)
}

func lseek(t *cpu.Thread, f *openFile) (int, error) {
	if t.Int(2) < io.SeekStart || t.Int(2) > io.SeekEnd {
		return 0, EINVAL
	}
	at, err := f.Seek(t, int64(t.Arg(1)), t.Int(2))
	return int(at), err
}

func (l *Library) isatty(t *cpu.Thread) error {
	file, err := l.file(t.Int(0))
	switch {
	case err != nil:
		return failWith(t, 0, err)
	case !file.IsTerminal():
		return failWith(t, 0, ENOTTY)
	}
	return t.Return(1)
}

func (l *Library) fcntl(t *cpu.Thread, f *openFile) (int, error) {
	const duplicate, getFD, setFD, getFlags, setFlags, setLock, setLockWaiting = 0, 1, 2, 3, 4, 8, 9
	const noCache, getPath, fullSync, duplicateCloseOnExec = 48, 50, 51, 67
	argument := t.Variadic(2).Word()
	switch command := t.Int(1); command {
	case duplicate, duplicateCloseOnExec:
		return l.install(f, int(int32(argument)))
	case getFD, setFD:
		table := l.lockDescriptors()
		defer table.mu.Unlock()
		if slot := &table.slots[t.Int(0)]; command == setFD {
			slot.closeOnExec = argument&1 != 0
		} else if slot.closeOnExec {
			return 1, nil
		}
	case getFlags:
		return int(f.flags.Load() & (oAccess | oNonblock | oAppend)), nil
	case setFlags:
		f.flags.Store(f.flags.Load()&^oNonblock | int32(argument)&oNonblock)
	case getPath:
		if f.path == "" {
			return 0, EBADF
		}
		copyTruncated(t.Mem, mem.Addr(argument), pathMax, f.path)
	case setLock, setLockWaiting, noCache, fullSync:
	default:
		return 0, EINVAL
	}
	return 0, nil
}
