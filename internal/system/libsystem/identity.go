package libsystem

import (
	"strconv"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The platforms of LC_BUILD_VERSION that the library tells apart.
const (
	macOS    = 1
	iOS      = 2
	catalyst = 6
	visionOS = 11
)

// memorySize is the memory that the machine claims.
const memorySize = 8 << 30

func (l *Library) identityFuncs() builtin.Funcs {
	number := func(of func(Identity) int) cpu.Func {
		return func(t *cpu.Thread) error { return t.ReturnInt(of(l.identity())) }
	}
	uid, gid := number(func(i Identity) int { return i.UID }), number(func(i Identity) int { return i.GID })
	return builtin.Funcs{
		"getpid": number(func(i Identity) int { return i.PID }), "getppid": number(func(i Identity) int { return i.ParentPID }),
		"getuid": uid, "geteuid": uid, "getgid": gid, "getegid": gid, "issetugid": returns(0),
		"getlogin": func(t *cpu.Thread) error { return t.ReturnPtr(l.mem.Heap.Constant(l.identity().User)) },
		"getpwuid": l.getpwuid, "uname": l.uname, "gethostname": l.gethostname, "confstr": l.confstr,
		"getpagesize": returns(int(l.vmPageSize())), "sysconf": l.sysconf,
		"sysctl": l.sysctl, "sysctlbyname": l.sysctlByName, "getrlimit": getrlimit, "setrlimit": returns(0),

		"__isOSVersionAtLeast": func(t *cpu.Thread) error { return t.ReturnBool(l.osVersion() >= versionArg(t, 0)) },
		"__isPlatformVersionAtLeast": func(t *cpu.Thread) error {
			return t.ReturnBool(l.isAtLeast(uint32(t.Arg(0)), versionArg(t, 1)))
		},
		"_availability_version_check": l.checkAvailability,
	}
}

// versionArg packs the major, minor and patch numbers that begin at argument i.
func versionArg(t *cpu.Thread, i int) uint32 {
	return uint32(min(t.Int(i), 0xffff)<<16 | min(t.Int(i+1), 0xff)<<8 | min(t.Int(i+2), 0xff))
}

func (l *Library) osVersion() uint32 {
	const lastUpdate = 0xffff
	if l.config.OSVersion == 0 {
		return newestRelease | lastUpdate
	}
	return l.config.OSVersion
}

// family is the platform that @available names: a simulator counts as its device.
func family(platform uint32) uint32 {
	const iOSSimulator, watchOSSimulator, visionOSSimulator = 7, 9, 12
	switch {
	case platform == 0:
		return macOS
	case platform == catalyst:
		return iOS
	case iOSSimulator <= platform && platform <= watchOSSimulator:
		return platform - iOSSimulator + iOS
	case platform == visionOSSimulator:
		return visionOS
	}
	return platform
}

// isAtLeast is true of other platforms, as the * of @available is.
func (l *Library) isAtLeast(platform, version uint32) bool {
	return family(platform) != family(l.config.Platform) || l.osVersion() >= version
}

func (l *Library) checkAvailability(t *cpu.Thread) error {
	for i := range mem.Addr(min(t.Int(0), 64) & 0x7f) {
		if entry := t.Ptr(1) + 8*i; !l.isAtLeast(t.Mem.U32(entry), t.Mem.U32(entry+4)) {
			return t.ReturnBool(false)
		}
	}
	return t.ReturnBool(true)
}

func (l *Library) getpwuid(t *cpu.Thread) error {
	who := l.identity()
	if l.announce(t, event.DeviceRequest, strconv.Itoa(t.Int(0))); t.Int(0) != who.UID {
		return t.Return(0)
	}
	name, at := l.mem.Heap.Constant(who.User), l.buffer(t, userBuffer)
	setWords(t.Mem, at, name, l.mem.Heap.Constant("*"), mem.Addr(who.UID|who.GID<<32), 0, l.mem.Heap.Constant(""), name,
		l.mem.Heap.Constant(who.Home), l.mem.Heap.Constant("/bin/sh"), 0)
	return t.ReturnPtr(at)
}

func (l *Library) uname(t *cpu.Thread) error {
	const fieldSize = 256
	l.emit(t, event.DeviceRequest, "", true)
	for i, name := range [...]string{"kern.ostype", "kern.hostname", "kern.osrelease", "kern.version", "hw.machine"} {
		copyTruncated(t.Mem, t.Ptr(0)+mem.Addr(i)*fieldSize, fieldSize, l.systemText(name))
	}
	return t.Return(0)
}

func (l *Library) gethostname(t *cpu.Thread) error {
	l.announce(t, event.DeviceRequest, "")
	copyTruncated(t.Mem, t.Ptr(0), t.Arg(1), l.identity().Hostname)
	return t.Return(0)
}

func (l *Library) confstr(t *cpu.Thread) error {
	const searchPath, temporary, cache = 1, 65537, 65538
	text := "/usr/bin:/bin:/usr/sbin:/sbin"
	if name := t.Int(0); name == temporary || name == cache {
		text = l.identity().TempDir + "/"
	} else if name != searchPath {
		return failWith(t, 0, EINVAL)
	}
	copyTruncated(t.Mem, t.Ptr(1), t.Arg(2), text)
	return t.ReturnInt(len(text) + 1)
}

func (l *Library) sysconf(t *cpu.Thread) error {
	const argumentBytes, ticks, openFiles, pageSize, processors, online, passwordBytes, pages = 1, 3, 5, 29, 57, 58, 71, 200
	switch t.Int(0) {
	case argumentBytes:
		return t.Return(1 << 20)
	case ticks:
		return t.Return(100)
	case openFiles:
		return t.Return(maxDescriptors)
	case pageSize:
		return t.Return(l.vmPageSize())
	case processors, online:
		return t.ReturnInt(l.identity().CPUs)
	case passwordBytes:
		return t.Return(4096)
	case pages:
		return t.Return(memorySize / l.vmPageSize())
	}
	return fail(t, EINVAL)
}

func getrlimit(t *cpu.Thread) error {
	const stack, core, openFiles, unlimited = 3, 4, 8, 1<<63 - 1
	limit := uint64(unlimited)
	switch t.Int(0) {
	case stack:
		limit = cpu.MainStackSize
	case core:
		limit = 0
	case openFiles:
		limit = maxDescriptors
	}
	setWords(t.Mem, t.Ptr(1), limit, unlimited)
	return t.Return(0)
}
