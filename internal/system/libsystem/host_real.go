package libsystem

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/premain-go/premain/internal/cpu"
)

type realHost struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// writing keeps threads apart, since both writers may be one bytes.Buffer.
	writing sync.Mutex
}

// NewRealHost gives the guest this machine's files, with the given standard
// streams. A nil stream is /dev/null.
func NewRealHost(stdin io.Reader, stdout, stderr io.Writer) Host {
	return &realHost{stdin: stdin, stdout: stdout, stderr: stderr}
}

func (*realHost) Sandboxed() bool { return false }

func (*realHost) Identity() Identity {
	// A name that the host cannot give stays empty.
	hostname, _ := os.Hostname()
	home, _ := os.UserHomeDir()
	return Identity{
		PID: os.Getpid(), ParentPID: os.Getppid(), UID: max(os.Getuid(), 0), GID: max(os.Getgid(), 0),
		User: filepath.Base(home), Home: home, Hostname: hostname, TempDir: os.TempDir(), CPUs: runtime.NumCPU(),
	}
}

func (*realHost) Location(tz *string) *time.Location {
	if tz == nil {
		return time.Local
	}
	if location, err := time.LoadLocation(strings.TrimPrefix(*tz, ":")); err == nil {
		return location
	}
	return posixZone(*tz)
}

func (h *realHost) Standard(fd int) File {
	if fd == 0 {
		switch in := h.stdin.(type) {
		case nil:
			return nullDevice{}
		case *os.File:
			file := hostFile{File: in, borrowed: true}
			if info := file.Stat(); info != nil && info.Mode().IsRegular() {
				return file
			}
			return slowInput{file}
		}
		return slowInput{reader{from: h.stdin}}
	}
	to := [...]io.Writer{1: h.stdout, 2: h.stderr}[fd]
	switch out := to.(type) {
	case nil:
		return nullDevice{}
	case *os.File:
		return hostFile{File: out, borrowed: true}
	}
	return writer{to: to, mu: &h.writing}
}

func (h *realHost) Log(t *cpu.Thread, _, line string) {
	// Like the system's log, it has nobody to tell of a failure.
	_, _ = h.Standard(2).Write(t, []byte(line))
}

func (*realHost) OpenFile(path string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(path, flag, perm)
}

func (*realHost) Realpath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		dir, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = dir + string(filepath.Separator) + path
	}
	if _, err := os.Stat(path); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func (*realHost) Stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }
func (*realHost) Lstat(path string) (fs.FileInfo, error)     { return os.Lstat(path) }
func (*realHost) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (*realHost) Readlink(path string) (string, error)       { return os.Readlink(path) }
func (*realHost) Mkdir(path string, perm fs.FileMode) error  { return os.Mkdir(path, perm) }
func (*realHost) Remove(path string) error                   { return os.Remove(path) }
func (*realHost) Rename(from, to string) error               { return os.Rename(from, to) }
func (*realHost) Link(from, to string) error                 { return os.Link(from, to) }
func (*realHost) Symlink(target, path string) error          { return os.Symlink(target, path) }
func (*realHost) Chmod(path string, perm fs.FileMode) error  { return os.Chmod(path, perm) }
func (*realHost) Chdir(path string) error                    { return os.Chdir(path) }
func (*realHost) Chtimes(path string, accessed, modified time.Time) error {
	return os.Chtimes(path, accessed, modified)
}

// hostFile is an open file of the host's.
type hostFile struct {
	File *os.File
	// borrowed files stay open for their owner when the guest closes them.
	borrowed bool
}

func (f hostFile) Read(_ *cpu.Thread, into []byte) (int, error) { return withoutEOF(f.File.Read(into)) }

func (f hostFile) Write(_ *cpu.Thread, data []byte) (int, error) { return f.File.Write(data) }

func (f hostFile) Seek(_ *cpu.Thread, offset int64, whence int) (int64, error) {
	return f.File.Seek(offset, whence)
}

func (f hostFile) Close(*cpu.Thread) error {
	if f.borrowed {
		return nil
	}
	return f.File.Close()
}

func (f hostFile) Stat() fs.FileInfo {
	info, _ := f.File.Stat()
	return info
}

func (f hostFile) IsTerminal() bool { return term.IsTerminal(int(f.File.Fd())) }

func withoutEOF(n int, err error) (int, error) {
	if n > 0 || errors.Is(err, io.EOF) {
		return n, nil
	}
	return n, err
}

// slowInput may wait for ever. It reads on a goroutine of its own, so that the
// guest's thread can still be stopped when another ends the process.
type slowInput struct{ File }

func (s slowInput) Read(t *cpu.Thread, into []byte) (int, error) {
	var (
		n    int
		err  error
		done atomic.Bool
	)
	// The guest's memory may be gone before the read ends.
	data := make([]byte, min(len(into), maxBufferSize))
	go func() {
		n, err = s.File.Read(t, data)
		done.Store(true)
		t.Machine.Sched.Unpark(t)
	}()
	for !done.Load() {
		if stopped := t.Machine.Sched.Park(t, time.Time{}); stopped != nil {
			return 0, stopped
		}
	}
	return copy(into, data[:n]), err
}

// reader and writer are standard streams that are not files. They pass for pipes.
type reader struct {
	device
	from io.Reader
}

func (r reader) Read(_ *cpu.Thread, into []byte) (int, error) {
	n, err := withoutEOF(io.ReadAtLeast(r.from, into, min(len(into), 1)))
	if err != nil {
		return 0, EIO
	}
	return n, nil
}

type writer struct {
	device
	to io.Writer
	mu *sync.Mutex
}

func (w writer) Write(_ *cpu.Thread, data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	n, err := w.to.Write(data)
	if err != nil {
		return n, EIO
	}
	return n, nil
}
