package native

import (
	"os"
	"reflect"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/premain-go/premain/internal/mem"
)

// Available reports whether this host can run the engine: its kernel must let
// programs set the base of %gs themselves.
func Available() bool {
	const hardwareCapabilities2, fsgsbase = 26, 1 << 1
	vector, _ := unix.Auxv()
	return slices.ContainsFunc(vector, func(entry [2]uintptr) bool {
		return entry[0] == hardwareCapabilities2 && entry[1]&fsgsbase != 0
	})
}

// ClaimAddresses makes sure that Go's heap is not where a native guest must be.
// Go puts it at a random address, and one time in a thousand that is in the way.
// Then the only cure is to draw again, so the process starts afresh, with the
// same arguments. Call it from a command, before anything that must not happen twice.
func ClaimAddresses() error {
	// The heap grows upwards, in arenas of this size.
	const arena = 64 << 20
	inTheWay := mem.Range{Start: mem.Bottom - arena, End: mem.Top + arena}
	if !inTheWay.Contains(mem.Addr(reflect.ValueOf(make(chan struct{})).Pointer())) {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return unix.Exec(self, os.Args, os.Environ())
}
