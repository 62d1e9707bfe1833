package arm64

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Every few instructions, Objective-C code sends a message. So the loop itself
// does what the assembly of Apple's objc_msgSend does: it looks in the class's
// method cache and, on a hit, jumps. All else is left to the built-in: nil,
// tagged pointers, misses and bad addresses. objc/layout.Cache has the format.
const (
	superclassOffset = 8
	cacheOffset      = 16
	cacheMaskShift   = 48
	bucketSize       = 16
	// maxProbes keeps a damaged cache from holding the loop.
	maxProbes = 4
)

type bucket struct{ implementation, selector mem.Addr }

// planSend makes the op for a trap into one that tries the cache first.
func (o *op) planSend(sends cpu.Sends) {
	if o.trap.Library != sends.Library || sends.ClassMask == 0 {
		return
	}
	switch o.mask = sends.ClassMask; o.trap.Name {
	case "objc_msgSend":
		o.kind = opSend
	case "objc_msgSendSuper2":
		o.kind = opSendSuper
	}
}

// pointer reads guest memory. The caller has asked may.
func (c *core) pointer(a mem.Addr) mem.Addr { return *(*mem.Addr)(c.host(a)) }
