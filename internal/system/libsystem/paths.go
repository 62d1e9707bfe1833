package libsystem

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// wideInodes ends the names that x86-64 programs link against.
const wideInodes = "$INODE64"

func (l *Library) pathFuncs() builtin.Funcs {
	on := func(f func(t *cpu.Thread, path string) error) cpu.Func {
		return func(t *cpu.Thread) error { return finish(t, 0, f(t, l.pathArg(t, 0))) }
	}
	stat := func(look func(Host, string) (fs.FileInfo, error)) cpu.Func {
		return on(func(t *cpu.Thread, path string) error {
			info, err := look(l.host, path)
			if err != nil {
				return err
			}
			return writeStat(t.Mem, t.Ptr(1), info, nil)
		})
	}
	funcs := builtin.Funcs{
		"open": func(t *cpu.Thread) error { return l.returnOpened(t, t.Int(1), t.Variadic(2).Word()) },
		"creat": func(t *cpu.Thread) error {
			return l.returnOpened(t, oWriteOnly|oCreate|oTruncate, t.Arg(1))
		},
		"stat": stat(Host.Stat), "lstat": stat(Host.Lstat), "access": on(l.access),
		"mkdir":    on(func(t *cpu.Thread, path string) error { return l.host.Mkdir(path, l.newPerm(t.Arg(1))) }),
		"chmod":    on(func(t *cpu.Thread, path string) error { return l.host.Chmod(path, permArg(t.Arg(1))) }),
		"chdir":    on(func(_ *cpu.Thread, path string) error { return l.host.Chdir(path) }),
		"remove":   on(func(_ *cpu.Thread, path string) error { return l.host.Remove(path) }),
		"unlink":   on(func(_ *cpu.Thread, path string) error { return l.removeOnly(path, false, EPERM) }),
		"rmdir":    on(func(_ *cpu.Thread, path string) error { return l.removeOnly(path, true, ENOTDIR) }),
		"rename":   on(func(t *cpu.Thread, path string) error { return l.host.Rename(path, l.pathArg(t, 1)) }),
		"link":     on(func(t *cpu.Thread, path string) error { return l.host.Link(path, l.pathArg(t, 1)) }),
		"symlink":  on(func(t *cpu.Thread, path string) error { return l.host.Symlink(path, l.pathArg(t, 1)) }),
		"truncate": on(l.truncate), "utimes": on(l.utimes),
		"readlink": l.readlink, "realpath": l.realpath, "getcwd": l.getcwd,
		"umask": func(t *cpu.Thread) error { return t.Return(uint64(l.umask.Swap(uint32(t.Arg(0)) & 0o777))) },

		"mkstemp":  func(t *cpu.Thread) error { return l.mkstemp(t, 0) },
		"mkstemps": func(t *cpu.Thread) error { return l.mkstemp(t, t.Int(1)) },
		"mkdtemp":  l.namer(func(path string) error { return l.host.Mkdir(path, 0o700) }),
		"mktemp": l.namer(func(path string) error {
			if _, err := l.host.Lstat(path); err == nil {
				return fs.ErrExist
			}
			return nil
		}),
		"tmpfile": l.tmpfile,

		"basename": func(t *cpu.Thread) error { _, base := splitPath(t); return l.returnText(t, baseBuffer, base) },
		"dirname":  func(t *cpu.Thread) error { dir, _ := splitPath(t); return l.returnText(t, pathBuffer, dir) },
	}
	return withAliases(funcs, "", wideInodes, "stat", "lstat")
}

func permArg(mode uint64) fs.FileMode { return fs.FileMode(mode) & fs.ModePerm }

// newPerm applies the guest's umask. The host's applies too.
func (l *Library) newPerm(mode uint64) fs.FileMode { return permArg(mode &^ uint64(l.umask.Load())) }

func (l *Library) returnOpened(t *cpu.Thread, flags int, mode uint64) error {
	fd, err := l.open(t, l.pathArg(t, 0), flags, l.newPerm(mode))
	return finish(t, fd, err)
}

// The kinds of file in st_mode. A directory entry's type is the same, shifted.
const (
	kindPipe      = 0o010000
	kindCharacter = 0o020000
	kindDirectory = 0o040000
	kindBlock     = 0o060000
	kindRegular   = 0o100000
	kindLink      = 0o120000
	kindSocket    = 0o140000
	kindShift     = 12
)

func kindOf(mode fs.FileMode) int {
	switch mode.Type() {
	case fs.ModeDir:
		return kindDirectory
	case fs.ModeSymlink:
		return kindLink
	case fs.ModeNamedPipe:
		return kindPipe
	case fs.ModeSocket:
		return kindSocket
	case fs.ModeDevice:
		return kindBlock
	case fs.ModeDevice | fs.ModeCharDevice:
		return kindCharacter
	}
	return kindRegular
}

// writeStat describes a file of the host's, or with no info, one of the library's own.
func writeStat(m *mem.Space, at mem.Addr, info fs.FileInfo, own File) error {
	const size, mode, inodeField, owner, times, length, blockSize = 144, 4, 8, 16, 32, 96, 112
	if m.Accessible(at, size, mem.Write) < size {
		return EFAULT
	}
	clear(m.Writable(at, size))
	m.SetU32(at+blockSize, fileBufferSize)
	if info == nil {
		switch own.(type) {
		case nullDevice, zeroDevice, randomDevice:
			m.SetU16(at+mode, kindCharacter|0o666)
		default:
			m.SetU16(at+mode, kindPipe|0o660)
		}
		return nil
	}
	node := inodeOf(info)
	setInts(m, at, node.device, kindOf(info.Mode())|int(info.Mode().Perm())|node.links<<16)
	m.SetU64(at+inodeField, node.number)
	setInts(m, at+owner, node.uid, node.gid)
	// Of a file's four times, every host knows only this one.
	for i := range mem.Addr(4) {
		setWords(m, at+times+16*i, info.ModTime().Unix(), int64(info.ModTime().Nanosecond()))
	}
	setWords(m, at+length, info.Size(), (info.Size()+511)/512)
	return nil
}

func (l *Library) access(t *cpu.Thread, path string) error {
	info, err := l.host.Stat(path)
	if err != nil {
		return err
	}
	perm, node := int(info.Mode().Perm()), inodeOf(info)
	switch who := l.identity(); {
	case who.UID == 0:
		perm |= 0o6 | perm>>3 | perm>>6
	case who.UID == node.uid:
		perm >>= 6
	case who.GID == node.gid:
		perm >>= 3
	}
	if t.Int(1)&0o7&^perm != 0 {
		return EACCES
	}
	return nil
}

func (l *Library) removeOnly(path string, directory bool, otherwise Errno) error {
	if info, err := l.host.Lstat(path); err == nil && info.IsDir() != directory {
		return otherwise
	}
	return l.host.Remove(path)
}

func (l *Library) truncate(t *cpu.Thread, path string) error {
	file, err := l.host.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Truncate(int64(t.Arg(1))), file.Close())
}

func (l *Library) utimes(t *cpu.Thread, path string) error {
	moment := func(offset mem.Addr) time.Time {
		if t.Ptr(1) == 0 {
			return t.Machine.Sched.Now()
		}
		return time.Unix(int64(t.Mem.U64(t.Ptr(1)+offset)), 1000*int64(t.Mem.U32(t.Ptr(1)+offset+8)))
	}
	return l.host.Chtimes(path, moment(0), moment(16))
}

func (l *Library) readlink(t *cpu.Thread) error {
	target, err := l.host.Readlink(l.pathArg(t, 0))
	return finish(t, copy(t.Mem.Writable(t.Ptr(1), min(t.Arg(2), uint64(len(target)))), target), err)
}

// returnResolved stores a path's real form at to, or in a new block if that is null.
func (l *Library) returnResolved(t *cpu.Thread, path string, to mem.Addr, size uint64) error {
	resolved, err := l.host.Realpath(path)
	switch resolved = filepath.ToSlash(resolved); {
	case err != nil:
		return failWith(t, 0, err)
	case to == 0:
		return t.ReturnPtr(t.NewCString(resolved))
	case !copyTruncated(t.Mem, to, size, resolved):
		return failWith(t, 0, ERANGE)
	}
	return t.ReturnPtr(to)
}

func (l *Library) realpath(t *cpu.Thread) error {
	return l.returnResolved(t, l.pathArg(t, 0), t.Ptr(1), pathMax)
}

func (l *Library) getcwd(t *cpu.Thread) error {
	l.announce(t, event.FileRequest, ".")
	return l.returnResolved(t, ".", t.Ptr(0), t.Arg(1))
}

// createUnique replaces the Xs before a pattern's suffix until create finds the name free.
func createUnique(t *cpu.Thread, pattern string, suffix int, create func(path string) error) (path string, err error) {
	const letters, tries = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", 100
	end := len(pattern) - suffix
	if suffix < 0 || end <= 0 {
		return pattern, EINVAL
	}
	name := []byte(pattern)
	for range tries {
		for i := end - 1; i >= 0 && pattern[i] == 'X'; i-- {
			name[i] = letters[random64(t)%uint64(len(letters))]
		}
		if err = create(string(name)); !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return string(name), err
}

func (l *Library) openUnique(t *cpu.Thread, pattern string, suffix int) (fd int, path string, err error) {
	path, err = createUnique(t, pattern, suffix, func(path string) (err error) {
		fd, err = l.open(t, path, oReadWrite|oCreate|oExclusive, 0o600)
		return err
	})
	return fd, path, err
}

func (l *Library) mkstemp(t *cpu.Thread, suffix int) error {
	fd, path, err := l.openUnique(t, l.pathArg(t, 0), suffix)
	t.Mem.SetCString(t.Ptr(0), path)
	return finish(t, fd, err)
}

// namer makes a function that fills in a pattern and returns it.
func (l *Library) namer(create func(path string) error) cpu.Func {
	return func(t *cpu.Thread) error {
		path, err := createUnique(t, l.pathArg(t, 0), 0, create)
		if err != nil {
			return failWith(t, 0, err)
		}
		t.Mem.SetCString(t.Ptr(0), path)
		return t.Return(t.Arg(0))
	}
}

func (l *Library) tmpfile(t *cpu.Thread) error {
	pattern := l.identity().TempDir + "/tmp.XXXXXXXX"
	l.announce(t, event.FileRequest, pattern)
	fd, path, err := l.openUnique(t, pattern, 0)
	if err != nil {
		return failWith(t, 0, err)
	}
	// Windows cannot remove an open file, and keeps it.
	_ = l.host.Remove(path)
	return l.returnStream(t, descriptorFile{l, fd}, fd, oReadWrite)
}

func splitPath(t *cpu.Thread) (dir, base string) {
	if t.Ptr(0) == 0 || t.Mem.U8(t.Ptr(0)) == 0 {
		return ".", "."
	}
	path := strings.TrimRight(textArg(t, 0), "/")
	i := strings.LastIndexByte(path, '/')
	switch dir, base = strings.TrimRight(path[:i+1], "/"), path[i+1:]; {
	case path == "":
		return "/", "/"
	case i < 0:
		return ".", base
	case dir == "":
		return "/", base
	}
	return dir, base
}
