package arm64

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// The parts of the loop in run.go: small ones that are inlined, and slow ones
// that are kept out of its way.

// leaveSlowly finds the next block when fuel is out or no link leads there.
func (c *core) leaveSlowly(from *op, pc mem.Addr) (*op, error) {
	c.PC = pc
	if c.Fuel < 0 {
		if err := (*cpu.Thread)(c).Refuel(); err != nil {
			return nil, err
		}
	}
	if block := c.engine().cached(pc); block != nil && (from == nil || from.link.Load() != nil) {
		return block, nil
	}
	return c.engine().resolve(from, pc)
}

// fault describes an op's bad access, and leaves the thread at the load or
// store itself, even if that was fused with other instructions.
func (c *core) fault(o *op) error {
	a := o.target
	c.PC = o.pc
	c.Fuel -= int64(o.count)
	switch o.kind {
	case opLoadFixed:
		c.PC = mem.Addr(o.mask)
	case opBranchStub:
		c.PC, c.X[x16] = mem.Addr(o.mask), uint64(a&^(mem.PageSize-1))
		c.Fuel++
	}
	return &mem.Fault{Addr: a, Need: mem.Read}
}

func (c *core) operand(o *op) uint64 {
	return bits.RotateLeft64(*c.at(o.m), int(o.shift))&o.bias ^ o.imm
}
func (c *core) offset(o *op) mem.Addr  { return mem.Addr(*c.at(o.n) + o.imm) }
func (c *core) indexed(o *op) mem.Addr { return mem.Addr(*c.at(o.n) + c.operand(o)) }
func (c *core) writeBack(o *op)        { *c.at(o.a) = *c.at(o.n) + o.mask }

func (c *core) double(s slot, flip uint64) float64 { return math.Float64frombits(*c.at(s) ^ flip) }

// setDouble writes the host's result, if it is sure to be the guest's too.
func (c *core) setDouble(o *op, v float64) bool {
	if math.IsNaN(v) || c.Status.FPCR != 0 {
		return false
	}
	*c.at(o.d), *c.at(o.d + 8) = math.Float64bits(v), 0
	return true
}

// may reports whether the guest may access size bytes, at most a page, at a.
func (c *core) may(need mem.Perm, a, size mem.Addr) bool {
	page, perms := a>>mem.PageShift, unsafe.Pointer(c.Status.Perms)
	return page < mem.Top>>mem.PageShift &&
		*(*mem.Perm)(unsafe.Add(perms, page))&*(*mem.Perm)(unsafe.Add(perms, (a+size-1)>>mem.PageShift))&need != 0
}

// host is where a guest address lies in the host. The caller has asked may.
func (c *core) host(a mem.Addr) unsafe.Pointer {
	return unsafe.Add(c.Status.Base, a)
}

// wordsAt is guest code in place. It need not be readable by the guest.
func wordsAt(space *mem.Space, a mem.Addr, count int) []word {
	base, _ := space.Raw()
	return unsafe.Slice((*word)(unsafe.Add(base, a)), count)
}
