package arm64

import (
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// word is an instruction.
type word uint32

// field is bits high down to low.
func (w word) field(high, low uint) uint { return uint(w) >> low & (1<<(high-low+1) - 1) }

// signed is a field as a two's complement number.
func (w word) signed(high, low uint) uint64 {
	return uint64(signExtend(uint64(w.field(high, low)), high-low+1))
}

func (w word) bit(n uint) bool { return w>>n&1 != 0 }

// The register fields: the destination, and up to three sources.
func (w word) d() uint { return uint(w) & 31 }
func (w word) n() uint { return uint(w) >> 5 & 31 }
func (w word) a() uint { return uint(w) >> 10 & 31 }
func (w word) m() uint { return uint(w) >> 16 & 31 }

// width is that of an integer instruction's registers: 32 for w, 64 for x.
func (w word) width() uint { return 32 << (w >> 31) }

// ones is a mask of 1 to 64 low bits.
func ones(width uint) uint64 { return ^uint64(0) >> (-width & 63) }

func signExtend(v uint64, width uint) int64 { return int64(v<<(-width&63)) >> (-width & 63) }

func oneIf(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// choose is C's conditional operator.
func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// core is a thread, as instructions see it.
type core cpu.Thread

// Register 31 is the stack pointer in some fields, and reads as zero in the
// others. Code indexes c.X for the former, and calls x and setX for the latter.
const zeroRegister = 31

func (c *core) x(r uint) uint64 {
	if r == zeroRegister {
		return 0
	}
	return c.X[r&31]
}

func (c *core) setX(r uint, v uint64) {
	if r != zeroRegister {
		c.X[r&31] = v
	}
}

// result writes an integer instruction's destination.
func (c *core) result(w word, v uint64) { c.setX(w.d(), v&ones(w.width())) }

func (c *core) engine() *Engine { return c.Machine.Engine.(*Engine) }

// untagged drops an address's top byte, which loads and stores ignore.
func untagged(address uint64) mem.Addr { return mem.Addr(address << 8 >> 8) }

// slot is where in a core an op finds a register, as an offset in bytes. Decoding
// thus settles, once, what register 31 means.
type slot uint16

const (
	zeroSlot    = slot(unsafe.Offsetof(core{}.Status) + unsafe.Offsetof(cpu.Status{}.Zero))
	discardSlot = slot(unsafe.Offsetof(core{}.Status) + unsafe.Offsetof(cpu.Status{}.Discard))
)

func slotOrSP(r uint) slot   { return slot(unsafe.Offsetof(core{}.X)) + slot(r*8) }
func vectorSlot(r uint) slot { return slot(unsafe.Offsetof(core{}.V)) + slot(r*16) }
func source(r uint) slot     { return choose(r == zeroRegister, zeroSlot, slotOrSP(r)) }
func target(r uint) slot     { return choose(r == zeroRegister, discardSlot, slotOrSP(r)) }

func (c *core) at(s slot) *uint64 { return (*uint64)(unsafe.Add(unsafe.Pointer(c), s)) }

func (c *core) vectorAt(s slot) *cpu.Vector { return (*cpu.Vector)(unsafe.Add(unsafe.Pointer(c), s)) }
