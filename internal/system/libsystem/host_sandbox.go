package libsystem

import (
	"io/fs"
	"os"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
)

// sandbox is a device on which no file exists and none can be made.
type sandbox struct{ output *event.Topic[event.Output] }

// NewSandbox gives the guest nothing of this machine. What it prints becomes events.
func NewSandbox(events *event.System) Host { return sandbox{&events.Output} }

func (sandbox) Sandboxed() bool { return true }

func (sandbox) Identity() Identity {
	return Identity{
		PID: 4242, ParentPID: 1, UID: 501, GID: 501,
		User: "mobile", Home: "/var/mobile", Hostname: "localhost", TempDir: "/private/var/tmp", CPUs: 6,
	}
}

func (sandbox) Location(tz *string) *time.Location {
	if tz == nil {
		return time.UTC
	}
	return posixZone(*tz)
}

func (sandbox) CPUTime() (time.Duration, bool) { return 0, false }

func (s sandbox) Standard(fd int) File {
	if fd == 0 {
		return nullDevice{}
	}
	return recorder{host: s, source: [...]string{1: "stdout", 2: "stderr"}[fd]}
}

func (s sandbox) Log(t *cpu.Thread, source, line string) {
	s.output.Emit(event.Output{Thread: t, Source: source, Text: line})
}

func (sandbox) OpenFile(_ string, flag int, _ fs.FileMode) (*os.File, error) {
	if flag&os.O_CREATE != 0 {
		return nil, EPERM
	}
	return nil, ENOENT
}

func (sandbox) Stat(string) (fs.FileInfo, error)           { return nil, ENOENT }
func (sandbox) Lstat(string) (fs.FileInfo, error)          { return nil, ENOENT }
func (sandbox) ReadDir(string) ([]fs.DirEntry, error)      { return nil, ENOENT }
func (sandbox) Readlink(string) (string, error)            { return "", ENOENT }
func (sandbox) Mkdir(string, fs.FileMode) error            { return EPERM }
func (sandbox) Remove(string) error                        { return ENOENT }
func (sandbox) Rename(_, _ string) error                   { return ENOENT }
func (sandbox) Link(_, _ string) error                     { return ENOENT }
func (sandbox) Symlink(_, _ string) error                  { return EPERM }
func (sandbox) Chmod(string, fs.FileMode) error            { return ENOENT }
func (sandbox) Chtimes(string, time.Time, time.Time) error { return ENOENT }
func (sandbox) Chdir(string) error                         { return ENOENT }

// Realpath knows only the working directory, which for an app is the root.
func (sandbox) Realpath(path string) (string, error) {
	if path == "." || path == "/" {
		return "/", nil
	}
	return "", ENOENT
}

// recorder is the sandbox's stdout or stderr.
type recorder struct {
	device
	host   sandbox
	source string
}

func (r recorder) Write(t *cpu.Thread, data []byte) (int, error) {
	if err := t.Spend(uint64(len(data))); err != nil {
		return 0, err
	}
	r.host.Log(t, r.source, string(data))
	return len(data), nil
}
