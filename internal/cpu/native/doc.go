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
// The value is the address of a NOSPLIT|NOFRAME function, or 0 for none. The code
// follows the guest's calling convention, may be preempted like any guest code,
// finds the thread's specific data at %gs, and refers to no symbol, since it is
// moved. Wherever it may fault it keeps the arguments and the stack as they came,
// because a fault makes it fall back. It calls other code only from a frame that
// %rbp points at, and leaves the other callee-saved registers alone.
type FastPath uintptr

// FallBackMark, twice in a row in a FastPath's code, becomes the trap. The code
// runs into it where it gives up.
const FallBackMark = 0x0b0fcccc_cccc0b0f

// Options configure the engine.
type Options struct {
	// FastPath, if set, is asked about each built-in when it gets its address. It
	// must not make a trap itself.
	FastPath func(library, name string) FastPath
}
