//go:build unix

package mem

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	canMapFiles = true
	anonymous   = unix.MAP_PRIVATE | unix.MAP_ANON | unix.MAP_NORESERVE
	readWrite   = unix.PROT_READ | unix.PROT_WRITE
	guestSize   = uintptr(Top - Bottom)
)

// reserveGuest returns the host address of guest address 0.
func reserveGuest(native bool) (unsafe.Pointer, error) {
	if !native {
		return unix.MmapPtr(-1, 0, nil, uintptr(Top), unix.PROT_NONE, anonymous)
	}
	want := unsafe.Add(nil, Bottom)
	got, err := unix.MmapPtr(-1, 0, want, guestSize, unix.PROT_NONE, anonymous)
	if err == nil && got != want {
		err = errors.Join(ErrNativeTaken, unix.MunmapPtr(got, guestSize))
	}
	return nil, err
}

func releaseGuest(base unsafe.Pointer) error {
	if base == nil {
		return unix.MunmapPtr(unsafe.Add(nil, Bottom), guestSize)
	}
	return unix.MunmapPtr(base, uintptr(Top))
}

func allocate(size uintptr) (unsafe.Pointer, error) {
	return unix.MmapPtr(-1, 0, nil, size, readWrite, anonymous)
}

func free(p unsafe.Pointer, size uintptr) error { return unix.MunmapPtr(p, size) }

func commit(pages []byte) error { return unix.Mprotect(pages, readWrite) }

func protect(pages []byte, perm Perm) error { return unix.Mprotect(pages, int(perm)) }

func discard(pages []byte) error { return mapOver(pages, -1, 0, anonymous) }

func mapFile(pages []byte, file *os.File, offset int64) error {
	return mapOver(pages, int(file.Fd()), offset, unix.MAP_PRIVATE)
}

func mapOver(pages []byte, fd int, offset int64, flags int) error {
	_, err := unix.MmapPtr(fd, offset, unsafe.Pointer(&pages[0]), uintptr(len(pages)), readWrite, flags|unix.MAP_FIXED)
	return err
}
