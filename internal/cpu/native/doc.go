// Package native runs x86-64 guest code on the host's own CPU, on linux/amd64.
//
// It is no sandbox: guest code can do whatever the host process can. It needs a
// mem.Space made with Options.Native, so a process runs one guest at a time.
// switch_linux_amd64.s explains how Go and the guest take turns. A guest that
// never traps is stopped by Go's preemption signal, which GODEBUG=asyncpreemptoff=1
// would turn off.
package native

import "errors"

// ErrUnsupported means that this host cannot run x86-64 code natively.
var ErrUnsupported = errors.New("running x86-64 code takes Linux 5.9 or later on an x86-64 CPU")

// FastPath is assembly that handles the common case of one built-in function,
// with no trap. The engine copies it into the guest, to the built-in's own
// address. So callers reach it with no further jump, and to the rest of the
// process, Thread.Call included, the built-in is the same as ever.
//
// The code is a NOSPLIT|NOFRAME function. It follows the guest's calling
// convention, may be preempted like any guest code, finds the thread's specific
// data at %gs, and refers to no symbol, since it is moved. testdata/example
// shows one.
type FastPath struct {
	// Entry is the function's address, which only assembly can take.
	Entry uintptr
	// Constants are values, such as addresses, that are known only at run time.
	Constants []uint64
}

// The placeholders in a FastPath's code, which the engine fills in.
const (
	// FallBackMark, twice in a row, becomes the trap. The code runs into it where it
	// gives up, with the arguments and the stack as they came.
	FallBackMark = 0x0b0fcccc_cccc0b0f
	// ConstantMark plus i, as the operand of a MOVQ, becomes Constants[i].
	ConstantMark = 0x7ac057a9_75c00000
)

// Options configure the engine.
type Options struct {
	// FastPath, if set, is asked about each built-in when it gets its address. It
	// must not make a trap itself.
	FastPath func(library, name string) (FastPath, bool)
}
