package sandbox

import (
	"strconv"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
)

// systemCall stands in for the kernel. Code that bypasses the C library usually
// probes for a jailbreak or a debugger, so what it asks for is worth reporting.
// Every call fails.
func (s *Sandbox) systemCall(t *cpu.Thread, number int64) (failed bool, err error) {
	const exit, indirect, notPermitted, noSuchFile = 1, 0, 1, 2
	first := 0
	if number == indirect {
		number, first = int64(t.Int(0)), 1
	}
	name, takesPath := systemCallName(number)
	request := event.Request{Thread: t, Kind: event.SyscallRequest, Function: name, MadeUp: true}
	const longestPath = 1024
	errno := uint64(notPermitted)
	if takesPath {
		errno = noSuchFile
		_ = mem.Try(func() { request.Argument = t.Mem.CStringPrefix(t.Ptr(first), longestPath) })
	}
	s.Events.System.Request.Emit(request)
	if number == exit {
		return true, &cpu.Exit{Status: t.Int(first)}
	}
	return true, t.Return(errno)
}

func systemCallName(number int64) (name string, takesPath bool) {
	if name, ok := map[int64]string{
		5: "open", 9: "link", 10: "unlink", 12: "chdir", 15: "chmod", 33: "access", 57: "symlink", 58: "readlink",
		59: "execve", 128: "rename", 136: "mkdir", 137: "rmdir", 157: "statfs", 188: "stat", 190: "lstat",
		338: "stat64", 340: "lstat64", 345: "statfs64",
	}[number]; ok {
		return name, true
	}
	if name, ok := map[int64]string{
		1: "exit", 2: "fork", 3: "read", 4: "write", 6: "close", 20: "getpid", 24: "getuid", 26: "ptrace", 37: "kill",
		39: "getppid", 54: "ioctl", 73: "munmap", 74: "mprotect", 92: "fcntl", 97: "socket", 98: "connect",
		169: "csops", 197: "mmap", 202: "sysctl", 244: "posix_spawn", 274: "sysctlbyname", 463: "openat",
	}[number]; ok {
		return name, false
	}
	if number < 0 {
		return "Mach trap " + strconv.FormatInt(-number, 10), false
	}
	return "system call " + strconv.FormatInt(number, 10), false
}
