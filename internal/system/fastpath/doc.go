// Package fastpath is the common case of the hottest built-ins, in assembly, for
// the native engine.
//
// A trap into Go costs more than all the work of a message send or a retain. So
// each of these built-ins begins with code that does what is usual, on the very
// structures that the Go implementation uses, and runs into the trap for anything
// else. Go remains the definition of every one: a program must behave the same
// with no fast paths at all, and the test suite runs both ways.
//
// Read fastpath.h first, and then send_linux_amd64.s. docs/native.md has the rules.
package fastpath

import (
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/libsystem"
	"github.com/premain-go/premain/internal/system/libthread"
)

// Libraries are those whose structures the fast paths share.
type Libraries struct {
	Objects *object.Manager
	C       *libsystem.Library
	Threads *libthread.Library
}
