package mem

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Windows cannot map a file into part of a reservation, so segments are copied.
const canMapFiles = false

func virtualAlloc(at unsafe.Pointer, size uintptr, kind uint32) (unsafe.Pointer, error) {
	got, err := windows.VirtualAlloc(uintptr(at), size, kind, windows.PAGE_READWRITE)
	return unsafe.Add(nil, got), err
}

func reserveGuest(native bool) (unsafe.Pointer, error) {
	if native {
		return nil, errors.ErrUnsupported
	}
	return virtualAlloc(nil, uintptr(Top), windows.MEM_RESERVE)
}

func releaseGuest(base unsafe.Pointer) error { return free(base, 0) }

func allocate(size uintptr) (unsafe.Pointer, error) {
	return virtualAlloc(nil, size, windows.MEM_RESERVE|windows.MEM_COMMIT)
}

func free(p unsafe.Pointer, _ uintptr) error {
	return windows.VirtualFree(uintptr(p), 0, windows.MEM_RELEASE)
}

func commit(pages []byte) error {
	_, err := virtualAlloc(unsafe.Pointer(&pages[0]), uintptr(len(pages)), windows.MEM_COMMIT)
	return err
}

func discard(pages []byte) error {
	if err := windows.VirtualFree(uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages)), windows.MEM_DECOMMIT); err != nil {
		return err
	}
	return commit(pages)
}

func protect([]byte, Perm) error { return errors.ErrUnsupported }

func mapFile([]byte, *os.File, int64) error { return errors.ErrUnsupported }
