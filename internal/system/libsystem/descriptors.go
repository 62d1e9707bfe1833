package libsystem

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
)

// The flags of open.
const (
	oReadOnly  = 0
	oWriteOnly = 1
	oReadWrite = 2
	oAccess    = 3
	oNonblock  = 0x4
	oAppend    = 0x8
	oNoFollow  = 0x100
	oCreate    = 0x200
	oTruncate  = 0x400
	oExclusive = 0x800
	oDirectory = 0x100000
)

const (
	// maxDescriptors is macOS's soft limit.
	maxDescriptors = 256
	pathMax        = 1024
)

// openFile is what dup shares between descriptors.
type openFile struct {
	File
	// path is absolute, or empty for what has no name.
	path  string
	flags atomic.Int32
	users atomic.Int32
}

func newOpenFile(file File, path string, flags int) *openFile {
	f := &openFile{File: file, path: path}
	f.flags.Store(int32(flags))
	return f
}

func (f *openFile) release(t *cpu.Thread) error {
	if f.users.Add(-1) > 0 {
		return nil
	}
	return f.Close(t)
}

type descriptor struct {
	file        *openFile
	closeOnExec bool
}

type descriptorTable struct {
	mu    sync.Mutex
	slots []descriptor
}

// lockDescriptors gives the table, with the standard descriptors open at first.
func (l *Library) lockDescriptors() *descriptorTable {
	table := &l.descriptors
	table.mu.Lock()
	if table.slots == nil {
		table.slots = make([]descriptor, maxDescriptors)
		for fd := range 3 {
			table.set(fd, newOpenFile(l.host.Standard(fd), "", oReadWrite))
		}
	}
	return table
}

func (table *descriptorTable) set(fd int, file *openFile) {
	file.users.Add(1)
	table.slots[fd] = descriptor{file: file}
}

func (l *Library) file(fd int) (*openFile, error) {
	table := l.lockDescriptors()
	defer table.mu.Unlock()
	if fd < 0 || fd >= maxDescriptors || table.slots[fd].file == nil {
		return nil, EBADF
	}
	return table.slots[fd].file, nil
}

// install gives a file the first free descriptor from lowest on.
func (l *Library) install(file *openFile, lowest int) (int, error) {
	table := l.lockDescriptors()
	defer table.mu.Unlock()
	for fd := max(lowest, 0); fd < maxDescriptors; fd++ {
		if table.slots[fd].file == nil {
			table.set(fd, file)
			return fd, nil
		}
	}
	return 0, EMFILE
}

// replace closes a descriptor, and makes it stand for file unless that is nil.
func (l *Library) replace(t *cpu.Thread, fd int, file *openFile) error {
	if fd < 0 || fd >= maxDescriptors {
		return EBADF
	}
	table := l.lockDescriptors()
	old := table.slots[fd].file
	if table.slots[fd] = (descriptor{}); file != nil {
		table.set(fd, file)
	}
	table.mu.Unlock()
	switch {
	case old != nil:
		return old.release(t)
	case file == nil:
		return EBADF
	}
	return nil
}

// Close does what the kernel does after a process: it completes the writes to
// shared mappings, and closes the files that were left open. It flushes no stream.
// No thread may be running.
func (l *Library) Close() (err error) {
	for _, r := range l.regions.sorted {
		err = errors.Join(err, r.writeBack(l.mem))
	}
	for _, slot := range l.descriptors.slots {
		if slot.file == nil {
			continue
		}
		if file, ok := slot.file.File.(hostFile); ok {
			// One that dup shares is closed twice, harmlessly.
			_ = file.Close(nil)
		}
	}
	return err
}

// pathArg reads argument i as a path, and announces it.
func (l *Library) pathArg(t *cpu.Thread, i int) string {
	path := strings.Clone(t.Mem.CStringPrefix(t.Ptr(i), 4*pathMax))
	if path != versionFile {
		l.announce(t, event.FileRequest, path)
	}
	return path
}

func (l *Library) open(t *cpu.Thread, path string, flags int, perm fs.FileMode) (int, error) {
	file, err := l.openPath(path, flags, perm)
	if err != nil {
		return 0, err
	}
	fd, err := l.install(file, 0)
	if err != nil && file.users.Load() == 0 {
		_ = file.Close(t)
	}
	return fd, err
}

func (l *Library) openPath(path string, flags int, perm fs.FileMode) (*openFile, error) {
	switch path {
	case "/dev/null":
		return newOpenFile(nullDevice{}, path, flags), nil
	case "/dev/zero":
		return newOpenFile(zeroDevice{}, path, flags), nil
	case "/dev/random", "/dev/urandom":
		return newOpenFile(randomDevice{}, path, flags), nil
	case versionFile:
		return newOpenFile(l.newVersionFile(), path, flags), nil
	case "/dev/stdin":
		return l.file(0)
	case "/dev/stdout":
		return l.file(1)
	case "/dev/stderr":
		return l.file(2)
	}
	if err := l.checkKind(path, flags); err != nil {
		return nil, err
	}
	file, err := l.host.OpenFile(path, hostFlags(flags), perm)
	if err != nil {
		return nil, err
	}
	if absolute, err := l.host.Realpath(path); err == nil {
		path = absolute
	}
	return newOpenFile(hostFile{File: file}, path, flags), nil
}

// checkKind does the work of the flags that package os lacks.
func (l *Library) checkKind(path string, flags int) error {
	if flags&oAccess == oAccess {
		return EINVAL
	}
	if flags&oNoFollow != 0 {
		if info, err := l.host.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return ELOOP
		}
	}
	if flags&oDirectory != 0 {
		if info, err := l.host.Stat(path); err == nil && !info.IsDir() {
			return ENOTDIR
		}
	}
	return nil
}

func hostFlags(flags int) int {
	host := [...]int{os.O_RDONLY, os.O_WRONLY, os.O_RDWR}[flags&oAccess]
	for _, pair := range [...][2]int{{oAppend, os.O_APPEND}, {oCreate, os.O_CREATE}, {oTruncate, os.O_TRUNC}, {oExclusive, os.O_EXCL}} {
		if flags&pair[0] != 0 {
			host |= pair[1]
		}
	}
	return host
}

// descriptorFile is whatever file a descriptor stands for at each moment, so
// that dup2 redirects a stream.
type descriptorFile struct {
	l  *Library
	fd int
}

func (d descriptorFile) current() File {
	if file, err := d.l.file(d.fd); err == nil {
		return file.File
	}
	return closedFile{}
}

func (d descriptorFile) Read(t *cpu.Thread, into []byte) (int, error) {
	charge(t, len(into))
	return d.current().Read(t, into)
}

func (d descriptorFile) Write(t *cpu.Thread, data []byte) (int, error) {
	charge(t, len(data))
	n, err := d.current().Write(t, data)
	return n, d.l.checkPipe(t, err)
}

func (d descriptorFile) Seek(t *cpu.Thread, offset int64, whence int) (int64, error) {
	return d.current().Seek(t, offset, whence)
}

func (d descriptorFile) Close(t *cpu.Thread) error { return d.l.replace(t, d.fd, nil) }
func (d descriptorFile) Stat() fs.FileInfo         { return d.current().Stat() }
func (d descriptorFile) IsTerminal() bool          { return d.current().IsTerminal() }

// Stderr writes text straight to descriptor 2, as the runtime's logs do.
func (l *Library) Stderr(t *cpu.Thread, text string) error {
	_, err := descriptorFile{l, 2}.Write(t, []byte(text))
	if _, harmless := errnoOf(err); harmless {
		return nil
	}
	return err
}

// Log adds a line to one of the system's logs, such as "NSLog". In a real run
// that is stderr.
func (l *Library) Log(t *cpu.Thread, source, line string) {
	charge(t, 16*len(line))
	l.host.Log(t, source, strings.TrimSuffix(line, "\n")+"\n")
}

type closedFile struct{ device }

func (closedFile) Seek(*cpu.Thread, int64, int) (int64, error) { return 0, EBADF }

type nullDevice struct{ device }

func (nullDevice) Read(*cpu.Thread, []byte) (int, error)         { return 0, nil }
func (nullDevice) Write(_ *cpu.Thread, data []byte) (int, error) { return len(data), nil }
func (nullDevice) Seek(*cpu.Thread, int64, int) (int64, error)   { return 0, nil }

type zeroDevice struct{ nullDevice }

func (zeroDevice) Read(_ *cpu.Thread, into []byte) (int, error) {
	clear(into)
	return len(into), nil
}

type randomDevice struct{ nullDevice }

func (randomDevice) Read(t *cpu.Thread, into []byte) (int, error) {
	t.Machine.Sched.Random(into)
	return len(into), nil
}
