package libsystem

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"syscall"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/printf"
)

// Errno is one of Darwin's error numbers.
type Errno int

// The errors that the library itself reports.
const (
	EPERM        Errno = 1
	ENOENT       Errno = 2
	ESRCH        Errno = 3
	EINTR        Errno = 4
	EIO          Errno = 5
	EBADF        Errno = 9
	ECHILD       Errno = 10
	ENOMEM       Errno = 12
	EACCES       Errno = 13
	EFAULT       Errno = 14
	EEXIST       Errno = 17
	EXDEV        Errno = 18
	ENODEV       Errno = 19
	ENOTDIR      Errno = 20
	EISDIR       Errno = 21
	EINVAL       Errno = 22
	EMFILE       Errno = 24
	ENOTTY       Errno = 25
	ENOSPC       Errno = 28
	ESPIPE       Errno = 29
	EROFS        Errno = 30
	EPIPE        Errno = 32
	EDOM         Errno = 33
	ERANGE       Errno = 34
	EAGAIN       Errno = 35
	ENOTSOCK     Errno = 38
	ENOTSUP      Errno = 45
	EAFNOSUPPORT Errno = 47
	ELOOP        Errno = 62
	ENAMETOOLONG Errno = 63
	ENOTEMPTY    Errno = 66
	ENOSYS       Errno = 78
	EOVERFLOW    Errno = 84
	EILSEQ       Errno = 92
)

// TSDErrno is where errno lies in a thread's specific data.
const TSDErrno = 8

func (l *Library) errnoFuncs() builtin.Funcs {
	return builtin.Funcs{
		"__error":    func(t *cpu.Thread) error { return t.ReturnPtr(t.TSD + TSDErrno) },
		"strerror":   l.strerror,
		"strerror_r": strerrorR,
	}
}

func setErrno(t *cpu.Thread, e Errno) { t.Mem.SetU32(t.TSD+TSDErrno, uint32(e)) }

func errno(t *cpu.Thread) Errno { return Errno(int32(t.Mem.U32(t.TSD + TSDErrno))) }

// failWith ends a built-in with value, and with errno set for err. An error that
// has no number, such as a fault or a spent budget, is passed on.
func failWith(t *cpu.Thread, value int, err error) error {
	e, ok := errnoOf(err)
	if !ok {
		return err
	}
	setErrno(t, e)
	return t.ReturnInt(value)
}

// fail is failWith for the many functions that return -1.
func fail(t *cpu.Thread, err error) error { return failWith(t, -1, err) }

// finish ends a built-in with value, or with -1 after an error.
func finish[N int | int64](t *cpu.Thread, value N, err error) error {
	if err != nil {
		return fail(t, err)
	}
	return t.ReturnInt(int(value))
}

func errnoOf(err error) (Errno, bool) {
	if _, crashed := errors.AsType[*cpu.Crash](err); crashed {
		return 0, false
	}
	if e, ok := errors.AsType[Errno](err); ok {
		return e, true
	}
	for _, known := range [...]struct {
		err   error
		errno Errno
	}{
		{printf.ErrEncoding, EILSEQ}, {printf.ErrOverflow, EOVERFLOW},
		{syscall.EPERM, EPERM}, {syscall.ENOTEMPTY, ENOTEMPTY}, {syscall.EBADF, EBADF}, {syscall.EXDEV, EXDEV},
		{fs.ErrNotExist, ENOENT}, {fs.ErrExist, EEXIST}, {fs.ErrPermission, EACCES}, {fs.ErrClosed, EBADF},
		{syscall.ENOTDIR, ENOTDIR}, {syscall.EISDIR, EISDIR}, {syscall.EINVAL, EINVAL}, {syscall.EMFILE, EMFILE},
		{syscall.ENOSPC, ENOSPC}, {syscall.ESPIPE, ESPIPE}, {syscall.EROFS, EROFS}, {syscall.EPIPE, EPIPE},
		{syscall.ELOOP, ELOOP}, {syscall.ENAMETOOLONG, ENAMETOOLONG},
	} {
		if errors.Is(err, known.err) {
			return known.errno, true
		}
	}
	_, path := errors.AsType[*fs.PathError](err)
	_, link := errors.AsType[*os.LinkError](err)
	_, raw := errors.AsType[syscall.Errno](err)
	return EIO, path || link || raw
}

func (l *Library) strerror(t *cpu.Thread) error {
	e := Errno(t.Int(0))
	if e.known() {
		return t.ReturnPtr(l.mem.Heap.Constant(e.Error()))
	}
	setErrno(t, EINVAL)
	return l.returnText(t, errorBuffer, e.Error())
}

func strerrorR(t *cpu.Thread) error {
	e := Errno(t.Int(0))
	fits := copyTruncated(t.Mem, t.Ptr(1), t.Arg(2), e.Error())
	switch {
	case !e.known():
		return t.ReturnInt(int(EINVAL))
	case !fits:
		return t.ReturnInt(int(ERANGE))
	}
	return t.Return(0)
}

func (e Errno) known() bool { return 0 <= e && int(e) < len(errorTexts) }

// Error is strerror's text.
func (e Errno) Error() string {
	if e.known() {
		return errorTexts[e]
	}
	return "Unknown error: " + strconv.Itoa(int(e))
}

var errorTexts = [...]string{
	"Undefined error: 0", "Operation not permitted", "No such file or directory", "No such process",
	"Interrupted system call", "Input/output error", "Device not configured", "Argument list too long",
	"Exec format error", "Bad file descriptor", "No child processes", "Resource deadlock avoided",
	"Cannot allocate memory", "Permission denied", "Bad address", "Block device required", "Resource busy",
	"File exists", "Cross-device link", "Operation not supported by device", "Not a directory", "Is a directory",
	"Invalid argument", "Too many open files in system", "Too many open files", "Inappropriate ioctl for device",
	"Text file busy", "File too large", "No space left on device", "Illegal seek", "Read-only file system",
	"Too many links", "Broken pipe", "Numerical argument out of domain", "Result too large",
	"Resource temporarily unavailable", "Operation now in progress", "Operation already in progress",
	"Socket operation on non-socket", "Destination address required", "Message too long",
	"Protocol wrong type for socket", "Protocol not available", "Protocol not supported", "Socket type not supported",
	"Operation not supported", "Protocol family not supported", "Address family not supported by protocol family",
	"Address already in use", "Can't assign requested address", "Network is down", "Network is unreachable",
	"Network dropped connection on reset", "Software caused connection abort", "Connection reset by peer",
	"No buffer space available", "Socket is already connected", "Socket is not connected",
	"Can't send after socket shutdown", "Too many references: can't splice", "Operation timed out",
	"Connection refused", "Too many levels of symbolic links", "File name too long", "Host is down",
	"No route to host", "Directory not empty", "Too many processes", "Too many users", "Disc quota exceeded",
	"Stale NFS file handle", "Too many levels of remote in path", "RPC struct is bad", "RPC version wrong",
	"RPC prog. not avail", "Program version wrong", "Bad procedure for program", "No locks available",
	"Function not implemented", "Inappropriate file type or format", "Authentication error", "Need authenticator",
	"Device power is off", "Device error", "Value too large to be stored in data type",
	"Bad executable (or shared library)", "Bad CPU type in executable", "Shared library version mismatch",
	"Malformed Mach-o file", "Operation canceled", "Identifier removed", "No message of desired type",
	"Illegal byte sequence", "Attribute not found", "Bad message", "EMULTIHOP (Reserved)",
	"No message available on STREAM", "ENOLINK (Reserved)", "No STREAM resources", "Not a STREAM", "Protocol error",
	"STREAM ioctl timeout", "Operation not supported on socket", "Policy not found", "State not recoverable",
	"Previous owner died", "Interface output queue is full",
}
