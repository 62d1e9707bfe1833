package arm64

import (
	"hash/crc32"
	"math/bits"
)

// registerInstructions are the integer instructions whose operands are registers.
func registerInstructions() []instruction {
	return []instruction{
		{"0 oo 0101x ss 0 mmmmm 1iiiii nnnnn ddddd", nil, nil},
		{"0 oo 01010 ss 1 mmmmm 1iiiii nnnnn ddddd", nil, nil},
		{"x oo 01010 ss N mmmmm iiiiii nnnnn ddddd", logicalShifted, planLogical}, // and, bic, orr, orn, eor, eon, ands, bics
		{"x os 01011 11 0 mmmmm iiiiii nnnnn ddddd", nil, nil},
		{"x os 01011 ss 0 mmmmm iiiiii nnnnn ddddd", addShifted, planAdd},          // add, sub
		{"x os 01011 001 mmmmm eee 0ii nnnnn ddddd", addExtended, planAddExtended}, // add, sub
		{"x os 01011 001 mmmmm eee 100 nnnnn ddddd", addExtended, planAddExtended},
		{"x o0 11010100 mmmmm cccc 0o nnnnn ddddd", nil, planSelect},         // csel, csinc, csinv, csneg
		{"x o1 11010010 mmmmm cccc i0 nnnnn 0ffff", conditionalCompare, nil}, // ccmn, ccmp
		{"x os 11010000 mmmmm 000000 nnnnn ddddd", addCarrying, nil},         // adc, sbc
		{"1 01 11010000 iiiiii 00001 nnnnn 0ffff", rotateIntoFlags, nil},     // rmif
		{"0 01 11010000 000000 s 0010 nnnnn 01101", setFlagsFromNarrow, nil}, // setf8, setf16

		{"x 00 11011 000 mmmmm o aaaaa nnnnn ddddd", nil, planMultiplyAdd}, // madd, msub
		{"1 00 11011 u01 mmmmm o aaaaa nnnnn ddddd", multiplyLong, nil},    // smaddl, umaddl, smsubl, umsubl
		{"1 00 11011 u10 mmmmm 0 11111 nnnnn ddddd", multiplyHigh, nil},    // smulh, umulh

		{"x 00 11010110 mmmmm 00001s nnnnn ddddd", divide, nil},        // udiv, sdiv
		{"x 00 11010110 mmmmm 0010ss nnnnn ddddd", shiftVariable, nil}, // lslv, lsrv, asrv, rorv
		{"0 00 11010110 mmmmm 010c11 nnnnn ddddd", nil, nil},
		{"0 00 11010110 mmmmm 010css nnnnn ddddd", checksum, nil}, // crc32, crc32c
		{"1 00 11010110 mmmmm 010c11 nnnnn ddddd", checksum, nil},
		{"1 00 11010110 mmmmm 001100 nnnnn ddddd", func(c *core, w word) { c.result(w, 0) }, nil}, // pacga

		{"0 10 11010110 00000 000011 nnnnn ddddd", nil, nil},
		{"x 10 11010110 00000 0000ss nnnnn ddddd", reverse, nil},      // rbit, rev16, rev32, rev
		{"x 10 11010110 00000 00010s nnnnn ddddd", countLeading, nil}, // clz, cls
		{"1 10 11010110 00001 000ooo nnnnn ddddd", nil, planNothing},  // pacia, autia...
		{"1 10 11010110 00001 001ooo 11111 ddddd", nil, planNothing},  // paciza, autiza...
		{"1 10 11010110 00001 01000o 11111 ddddd", nil, planNothing},  // xpaci, xpacd
	}
}

func planNothing(o *op, _ word) { o.kind = opNothing }

// shifted applies lsl, lsr, asr or ror.
func shifted(v uint64, how, by, width uint) uint64 {
	switch how {
	case 0:
		return v << by
	case 1:
		return v & ones(width) >> by
	case 2:
		return uint64(signExtend(v, width) >> by)
	}
	return rotateRight(v, by, width)
}

// extended applies uxtb, uxth, uxtw, uxtx, sxtb, sxth, sxtw or sxtx.
func extended(v uint64, how uint) uint64 {
	width := uint(8) << (how & 3)
	return choose(how&4 != 0, uint64(signExtend(v, width)), v&ones(width))
}

func (c *core) shiftedOperand(w word) uint64 {
	return shifted(c.x(w.m()), w.field(23, 22), w.field(15, 10), w.width())
}

// planShifted plans an instruction whose second operand is shifted with zeroes.
// One that sets flags is planned only without a shift.
func (o *op) planShifted(k kind, w word, invert bool) {
	by, how := w.field(15, 10), w.field(23, 22)
	switch {
	case k == opSubFlags || k == opAndFlags:
		if by == 0 && !invert {
			o.planInteger(k, w, 0)
			o.m = source(w.m())
		}
	case how < 2:
		o.planInteger(k, w, -oneIf(invert))
		o.planOperand(w.m(), by*how, by*(1-how), w.width()-by)
	}
}

func planLogical(o *op, w word) {
	o.planShifted(logicalKind(w), w, w.bit(21))
	if o.kind == opOr && o.n == zeroSlot && o.shift == 0 && o.imm == 0 { // mov
		o.kind, o.n = opAddImm, o.m
	}
}

func logicalShifted(c *core, w word) {
	x, y := c.x(w.n()), c.shiftedOperand(w)^-oneIf(w.bit(21))
	switch logicalKind(w) {
	case opOr:
		x |= y
	case opXor:
		x ^= y
	case opAndFlags:
		c.Status.NZCV = signAndZero((x & y) << (64 - w.width()))
		fallthrough
	default:
		x &= y
	}
	c.result(w, x)
}

// addOrSubtract does what bits 30 (subtract) and 29 (set flags) say.
func (c *core) addOrSubtract(w word, x, y uint64) uint64 {
	return c.add(w, x, y, oneIf(w.bit(30)))
}

func (c *core) add(w word, x, y, carry uint64) uint64 {
	sum, flags := addWithCarry(x, y^-oneIf(w.bit(30)), carry, w.width())
	if w.bit(29) {
		c.Status.NZCV = flags
	}
	return sum
}

func planAdd(o *op, w word) {
	if k := [4]kind{opAdd, opGeneral, opSub, opSubFlags}[w.field(30, 29)]; k != opGeneral {
		o.planShifted(k, w, false)
	}
}

func addShifted(c *core, w word) { c.result(w, c.addOrSubtract(w, c.x(w.n()), c.shiftedOperand(w))) }

// The ways to extend a register that ops treat specially.
const uxtw, sxtw = 2, 6

func planAddExtended(o *op, w word) {
	switch how := w.field(15, 13); {
	case w.bit(29):
		return
	case how < 4:
		o.planInteger(choose(w.bit(30), opSub, opAdd), w, 0)
	case how == sxtw && !w.bit(30):
		o.planInteger(opAddWord, w, 0)
	default:
		return
	}
	o.d, o.n = slotOrSP(w.d()), slotOrSP(w.n())
	o.planOperand(w.m(), 0, w.field(12, 10), 8<<w.field(14, 13))
}

func addExtended(c *core, w word) {
	sum := c.addOrSubtract(w, c.X[w.n()], extended(c.x(w.m()), w.field(15, 13))<<w.field(12, 10))
	if w.bit(29) {
		c.result(w, sum)
	} else {
		c.X[w.d()] = sum
	}
}

func addCarrying(c *core, w word) {
	c.result(w, c.add(w, c.x(w.n()), c.x(w.m()), c.flags()/flagC&1))
}

func planSelect(o *op, w word) {
	o.planInteger(opSelect, w, oneIf(w.bit(10)))
	o.m, o.bias, o.when = source(w.m()), -oneIf(w.bit(30)), conditionOf(w.field(15, 12))
}

func (c *core) passes(w word) bool { return c.holds(conditionOf(w.field(15, 12))) }

func conditionalCompare(c *core, w word) {
	if c.passes(w) {
		c.addOrSubtract(w, c.x(w.n()), choose(w.bit(11), uint64(w.m()), c.x(w.m())))
	} else {
		c.Status.NZCV = uint64(w.field(3, 0))
	}
}

func rotateIntoFlags(c *core, w word) {
	chosen := uint64(w.field(3, 0))
	c.Status.NZCV = c.flags()&^chosen | rotateRight(c.x(w.n()), w.field(20, 15), 64)&chosen
}

func setFlagsFromNarrow(c *core, w word) {
	v, width := c.x(w.n()), uint(8)<<w.field(14, 14)
	c.Status.NZCV = c.flags()&flagC | signAndZero(v<<(64-width)) | (v>>width^v>>(width-1))&1*flagV
}

func planMultiplyAdd(o *op, w word) {
	o.planInteger(opMultiplyAdd, w, 1-2*oneIf(w.bit(15)))
	o.m, o.a = source(w.m()), source(w.a())
}

func multiplyLong(c *core, w word) {
	how := choose[uint](w.bit(23), uxtw, sxtw)
	product := extended(c.x(w.n()), how) * extended(c.x(w.m()), how)
	c.result(w, c.x(w.a())+choose(w.bit(15), -product, product))
}

func multiplyHigh(c *core, w word) {
	x, y := c.x(w.n()), c.x(w.m())
	high, _ := bits.Mul64(x, y)
	if !w.bit(23) {
		high -= x>>63*y + y>>63*x
	}
	c.result(w, high)
}

func divide(c *core, w word) {
	width := w.width()
	switch x, y := c.x(w.n())&ones(width), c.x(w.m())&ones(width); {
	case y == 0:
		c.result(w, 0)
	case w.bit(10):
		c.result(w, uint64(signExtend(x, width)/signExtend(y, width)))
	default:
		c.result(w, x/y)
	}
}

func shiftVariable(c *core, w word) {
	c.result(w, shifted(c.x(w.n()), w.field(11, 10), uint(c.x(w.m()))&(w.width()-1), w.width()))
}

func checksum(c *core, w word) {
	polynomial, width := choose[uint64](w.bit(12), crc32.Castagnoli, crc32.IEEE), uint(8)<<w.field(11, 10)
	sum := c.x(w.n())&ones(32) ^ c.x(w.m())&ones(width)
	for range width {
		sum = sum>>1 ^ sum&1*polynomial
	}
	c.result(w, sum)
}

func reverse(c *core, w word) {
	switch v := c.x(w.n()); w.field(11, 10) {
	case 0:
		c.result(w, bits.Reverse64(v)>>(64-w.width()))
	case 1:
		const lowBytes = 0x00ff00ff00ff00ff
		c.result(w, v>>8&lowBytes|v&lowBytes<<8)
	case 2:
		c.result(w, bits.RotateLeft64(bits.ReverseBytes64(v), 32))
	default:
		c.result(w, bits.ReverseBytes64(v))
	}
}

func leadingZeros(v uint64, width uint) uint64 {
	return uint64(width) - uint64(bits.Len64(v&ones(width)))
}

// leadingSigns counts the bits after the sign that equal it.
func leadingSigns(v uint64, width uint) uint64 { return leadingZeros(v^v>>1, width-1) }

func countLeading(c *core, w word) {
	c.result(w, choose(w.bit(10), leadingSigns, leadingZeros)(c.x(w.n()), w.width()))
}
