package arm64

import "math/bits"

// condition has a bit for each of the 16 values of NZCV.
type condition uint16

// The flags in Status.NZCV.
const (
	flagV = 1 << iota
	flagC
	flagZ
	flagN
)

// conditionOf decodes eq, ne, cs, cc, mi, pl, vs, vc, hi, ls, ge, lt, gt, le, al, nv.
func conditionOf(code uint) condition {
	const n, z, c, v, always condition = 0xff00, 0xf0f0, 0xcccc, 0xaaaa, 0xffff
	holds := [8]condition{z, c, n, v, c &^ z, ^(n ^ v), ^(n ^ v) &^ z, always}[code>>1&7]
	if code&1 != 0 && holds != always {
		return ^holds
	}
	return holds
}

func (c *core) holds(when condition) bool { return uint32(when)>>(c.flags()&31)&1 != 0 }

// Most flags come from a comparison, and are used only by the branch that is
// fused with it. So a subtraction just notes its operands, and sets NZCV to
// pending plus the bits by which they fall short of 64.
const pending = 64

// subtract executes opSubFlags, and gives its operands.
func (c *core) subtract(o *op) (x, y uint64) {
	x, y = *c.at(o.n)&o.mask, (*c.at(o.m)+o.imm)&o.mask
	*c.at(o.d) = (x - y) & o.mask
	c.Status.Compared[0], c.Status.Compared[1], c.Status.NZCV = x, y, pending+uint64(o.shift)
	return x, y
}

// flags is NZCV, worked out if need be.
func (c *core) flags() uint64 {
	if s := &c.Status; s.NZCV >= pending {
		s.NZCV = subtractionFlags(s.Compared[0]<<(s.NZCV%pending), s.Compared[1]<<(s.NZCV%pending))
	}
	return c.Status.NZCV
}

// The functions for flags take 32-bit values in the high half of 64 bits.

func signAndZero(result uint64) uint64 { return result>>63*flagN + oneIf(result == 0)*flagZ }

func subtractionFlags(x, y uint64) uint64 {
	return signAndZero(x-y) + oneIf(x >= y)*flagC + ((x^y)&(x^(x-y)))>>63*flagV
}

// addWithCarry is the adder behind every addition and subtraction that sets flags.
func addWithCarry(x, y, carry uint64, width uint) (sum, flags uint64) {
	spare := 64 - width
	x, y = x<<spare, y<<spare
	// Ones below a narrow operand pass the carry up to it.
	sum, carry = bits.Add64(x|(1<<spare-1), y, carry)
	overflow := (x ^ sum) & (y ^ sum) >> 63
	sum >>= spare
	return sum, signAndZero(sum<<spare) | carry*flagC | overflow*flagV
}
