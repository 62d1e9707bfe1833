package libsystem

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"strconv"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// refusedFuncs are what no host offers: other processes, and the network. Each is
// announced, and fails in a way that programs expect.
func (l *Library) refusedFuncs() builtin.Funcs {
	refuse := func(kind event.RequestKind, subject func(*cpu.Thread) string, result int, e Errno) cpu.Func {
		return func(t *cpu.Thread) error {
			l.emit(t, kind, subject(t), true)
			return failWith(t, result, e)
		}
	}
	none := func(*cpu.Thread) string { return "" }
	number := func(t *cpu.Thread) string { return strconv.Itoa(t.Int(0)) }
	text := func(i int) func(*cpu.Thread) string {
		return func(t *cpu.Thread) string {
			if t.Ptr(i) == 0 {
				return ""
			}
			return prefixArg(t, i, 4*pathMax)
		}
	}
	const unknownHost = 8
	funcs := builtin.Funcs{
		"popen":       refuse(event.ProcessRequest, text(0), 0, ENOSYS),
		"syscall":     refuse(event.ProcessRequest, number, -1, ENOSYS),
		"socket":      refuse(event.NetworkRequest, socketText, -1, EPERM),
		"getaddrinfo": refuse(event.NetworkRequest, text(0), unknownHost, EPERM),
		"getifaddrs":  refuse(event.NetworkRequest, none, -1, EPERM),
		"freeifaddrs": nothing, "freeaddrinfo": nothing,
		"gethostbyname": refuse(event.NetworkRequest, text(0), 0, EPERM),
		"inet_pton":     inetPton, "inet_ntop": inetNtop,
		"system": func(t *cpu.Thread) error {
			if t.Ptr(0) == 0 {
				// That asks whether there is a shell.
				return t.Return(0)
			}
			return refuse(event.ProcessRequest, text(0), -1, ENOSYS)(t)
		},
		"ptrace": func(t *cpu.Thread) error {
			const denyAttach = 31
			if t.Int(0) != denyAttach {
				return refuse(event.ProcessRequest, number, -1, EPERM)(t)
			}
			l.emit(t, event.ProcessRequest, "PT_DENY_ATTACH", false)
			return t.Return(0)
		},
	}
	add := func(f cpu.Func, names ...string) {
		for _, name := range names {
			funcs[name] = f
		}
	}
	add(refuse(event.ProcessRequest, none, -1, ENOSYS), "fork", "vfork", "daemon")
	add(refuse(event.ProcessRequest, text(0), -1, ENOSYS), "execl", "execlp", "execle", "execv", "execvp", "execve")
	add(refuse(event.ProcessRequest, text(1), int(ENOSYS), ENOSYS), "posix_spawn", "posix_spawnp")
	add(func(t *cpu.Thread) error { return fail(t, ECHILD) }, "wait", "waitpid", "wait4", "pclose")
	add(refuse(event.NetworkRequest, socketAddress, -1, ENOTSOCK), "connect", "bind")
	add(func(t *cpu.Thread) error { return fail(t, ENOTSOCK) }, "listen", "accept", "send", "sendto", "recv", "recvfrom",
		"shutdown", "setsockopt", "getsockopt", "getsockname", "getpeername")
	add(refuse(event.FileRequest, text(0), -1, ENOTSUP), "getxattr", "setxattr", "listxattr", "removexattr", "statfs", "mkfifo")
	return funcs
}

// The address families.
const (
	localFamily = 1
	inetFamily  = 2
	inet6Family = 30
)

func socketText(t *cpu.Thread) string { return fmt.Sprintf("family %d, type %d", t.Int(0), t.Int(1)) }

func socketAddress(t *cpu.Thread) string {
	const headerSize, longestPath = 8, 104
	at := t.Ptr(1)
	if t.Mem.Accessible(at, headerSize, mem.Read) < headerSize {
		return ""
	}
	port := binary.BigEndian.Uint16(t.Mem.Bytes(at+2, 2))
	switch family := int(t.Mem.U8(at + 1)); family {
	case localFamily:
		return t.Mem.CStringPrefix(at+2, longestPath)
	case inetFamily:
		return netip.AddrPortFrom(readAddress(t.Mem, family, at+4), port).String()
	case inet6Family:
		return netip.AddrPortFrom(readAddress(t.Mem, family, at+8), port).String()
	}
	return ""
}

func readAddress(m *mem.Space, family int, at mem.Addr) netip.Addr {
	if family == inetFamily {
		return netip.AddrFrom4([4]byte(m.Bytes(at, 4)))
	}
	return netip.AddrFrom16([16]byte(m.Bytes(at, 16)))
}

func inetPton(t *cpu.Thread) error {
	if t.Int(0) != inetFamily && t.Int(0) != inet6Family {
		return fail(t, EAFNOSUPPORT)
	}
	address, err := netip.ParseAddr(prefixArg(t, 1, pathMax))
	if err != nil || address.Is4() != (t.Int(0) == inetFamily) {
		return t.Return(0)
	}
	copy(t.Mem.Writable(t.Ptr(2), uint64(address.BitLen()/8)), address.AsSlice())
	return t.Return(1)
}

func inetNtop(t *cpu.Thread) error {
	if t.Int(0) != inetFamily && t.Int(0) != inet6Family {
		return failWith(t, 0, EAFNOSUPPORT)
	}
	if !copyTruncated(t.Mem, t.Ptr(2), uint64(uint32(t.Arg(3))), readAddress(t.Mem, t.Int(0), t.Ptr(1)).String()) {
		return failWith(t, 0, ENOSPC)
	}
	return t.Return(t.Arg(2))
}
