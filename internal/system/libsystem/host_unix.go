//go:build unix

package libsystem

import (
	"io/fs"
	"syscall"
	"time"
)

func (*realHost) CPUTime() (time.Duration, bool) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err == nil
}

func inodeOf(info fs.FileInfo) inode {
	if s, ok := info.Sys().(*syscall.Stat_t); ok {
		return inode{device: int(s.Dev), number: s.Ino, links: int(s.Nlink), uid: int(s.Uid), gid: int(s.Gid)}
	}
	return inode{links: 1}
}
