package libsystem

import (
	"io/fs"
	"os"
	"time"

	"github.com/premain-go/premain/internal/cpu"
)

// Host is everything outside the guest's process. There are two: NewRealHost,
// and NewSandbox. Neither offers sockets or other processes.
//
// The methods for paths are those of package os, with its errors.
type Host interface {
	// Sandboxed reports that the answers are made up.
	Sandboxed() bool
	Identity() Identity
	// Location is the time zone that a value of TZ names; nil is an unset TZ.
	Location(tz *string) *time.Location
	// CPUTime is how long the process has computed, if the host can tell.
	CPUTime() (time.Duration, bool)
	// Standard opens descriptor 0, 1 or 2.
	Standard(fd int) File
	// Log takes one line of a log such as os_log.
	Log(t *cpu.Thread, source, line string)

	OpenFile(path string, flag int, perm fs.FileMode) (*os.File, error)
	Stat(path string) (fs.FileInfo, error)
	Lstat(path string) (fs.FileInfo, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	Readlink(path string) (string, error)
	// Realpath makes a path absolute and resolves its symbolic links.
	Realpath(path string) (string, error)
	Mkdir(path string, perm fs.FileMode) error
	Remove(path string) error
	Rename(from, to string) error
	Link(from, to string) error
	Symlink(target, path string) error
	Chmod(path string, perm fs.FileMode) error
	Chtimes(path string, accessed, modified time.Time) error
	Chdir(path string) error
}

// Identity is who and where a process is.
type Identity struct {
	PID, ParentPID, UID, GID int
	User, Home, Hostname     string
	TempDir                  string
	CPUs                     int
}

// File is what a descriptor or a stream reads and writes. At the end, Read
// returns 0 and no error.
type File interface {
	Read(t *cpu.Thread, into []byte) (int, error)
	Write(t *cpu.Thread, data []byte) (int, error)
	Seek(t *cpu.Thread, offset int64, whence int) (int64, error)
	Close(t *cpu.Thread) error
	// Stat gives nil for what is no file of the host's.
	Stat() fs.FileInfo
	IsTerminal() bool
}

// device supplies the methods of a File that can do nothing.
type device struct{}

func (device) Read(*cpu.Thread, []byte) (int, error)       { return 0, EBADF }
func (device) Write(*cpu.Thread, []byte) (int, error)      { return 0, EBADF }
func (device) Seek(*cpu.Thread, int64, int) (int64, error) { return 0, ESPIPE }
func (device) Close(*cpu.Thread) error                     { return nil }
func (device) Stat() fs.FileInfo                           { return nil }
func (device) IsTerminal() bool                            { return false }

// inode is what stat tells of a file beyond fs.FileInfo.
type inode struct {
	device, links, uid, gid int
	number                  uint64
}
