package arm64

import (
	"math/bits"

	"github.com/premain-go/premain/internal/mem"
)

// immediateInstructions are the integer instructions with a constant operand.
func immediateInstructions() []instruction {
	return []instruction{
		{"p ii 10000 iiiiiiiiiiiiiiiiiii ddddd", nil, planAddress},                // adr, adrp
		{"x 01 100010 h iiiiiiiiiiii nnnnn ddddd", addImmediateSettingFlags, nil}, // adds
		{"x os 100010 h iiiiiiiiiiii nnnnn ddddd", nil, planAddImmediate},         // add, sub, subs
		{"x oo 100100 N rrrrrr ssssss nnnnn ddddd", nil, planLogicalImmediate},    // and, orr, eor, ands
		{"x 01 100101 hh iiiiiiiiiiiiiiii ddddd", nil, nil},
		{"0 oo 100101 1h iiiiiiiiiiiiiiii ddddd", nil, nil},
		{"x oo 100101 hh iiiiiiiiiiiiiiii ddddd", nil, planMoveWide}, // movn, movz, movk
		{"x 11 100110 N rrrrrr ssssss nnnnn ddddd", nil, nil},
		{"0 oo 100110 0 0rrrrr 0sssss nnnnn ddddd", insertBitfield, planBitfield}, // sbfm, bfm, ubfm
		{"1 oo 100110 1 rrrrrr ssssss nnnnn ddddd", insertBitfield, planBitfield},
		{"0 00 100111 00 mmmmm 0sssss nnnnn ddddd", extract, nil}, // extr
		{"1 00 100111 10 mmmmm ssssss nnnnn ddddd", extract, nil},
	}
}

// planInteger fills in an op of the form d = n ∘ imm, cut to the instruction's width.
func (o *op) planInteger(k kind, w word, imm uint64) {
	o.kind, o.d, o.n, o.m = k, target(w.d()), source(w.n()), zeroSlot
	o.imm, o.mask = imm, ones(w.width())
	if k == opSubFlags || k == opAndFlags {
		o.shift = uint8(64 - w.width())
	}
}

// planOperand makes the operand length bits of register r, moved from one position to another.
func (o *op) planOperand(r, from, to, length uint) {
	o.m, o.shift, o.bias = source(r), uint8(to-from)%64, ones(length)<<to
}

func relativeAddress(pc mem.Addr, w word) uint64 {
	offset := w.signed(23, 5)<<2 | uint64(w.field(30, 29))
	if w.bit(31) {
		return uint64(pc)&^0xfff + offset<<12
	}
	return uint64(pc) + offset
}

func planAddress(o *op, w word) { o.planInteger(opConstant, w, relativeAddress(o.pc, w)) }

func arithmeticImmediate(w word) uint64 { return uint64(w.field(21, 10) << (12 * w.field(22, 22))) }

func planAddImmediate(o *op, w word) {
	if imm := arithmeticImmediate(w); w.bit(29) {
		o.planInteger(opSubFlags, w, imm)
	} else {
		o.planInteger(opAddImm, w, choose(w.bit(30), -imm, imm))
		o.d = slotOrSP(w.d())
	}
	o.n = slotOrSP(w.n())
}

func addImmediateSettingFlags(c *core, w word) {
	c.result(w, c.addOrSubtract(w, c.X[w.n()], arithmeticImmediate(w)))
}

func rotateRight(v uint64, by, width uint) uint64 {
	v &= ones(width)
	return (v>>by | v<<(width-by)) & ones(width)
}

// replicate fills 64 bits with copies of an element.
func replicate(element uint64, width uint) uint64 {
	for element &= ones(width); width < 64; width *= 2 {
		element |= element << width
	}
	return element
}

// planLogicalImmediate decodes a constant that is a rotated run of ones, repeated.
func planLogicalImmediate(o *op, w word) {
	width := uint(1) << bits.Len(w.field(22, 22)<<6|^w.field(15, 10)&63) >> 1
	run := w.field(15, 10)&(width-1) + 1
	if width < 2 || width > w.width() || run == width {
		return
	}
	imm := replicate(rotateRight(ones(run), w.field(21, 16)&(width-1), width), width)
	o.planInteger(logicalKind(w), w, imm)
	if o.kind != opAndFlags {
		o.d = slotOrSP(w.d())
	}
}

func logicalKind(w word) kind { return [4]kind{opAnd, opOr, opXor, opAndFlags}[w.field(30, 29)] }

func planMoveWide(o *op, w word) {
	position := w.field(22, 21) * 16
	imm := uint64(w.field(20, 5)) << position
	switch w.field(30, 29) {
	case 0b00:
		o.planInteger(opConstant, w, ^imm&ones(w.width()))
	case 0b10:
		o.planInteger(opConstant, w, imm)
	default:
		o.planInteger(opInsert, w, imm)
		o.mask &^= 0xffff << position
	}
}

// bitfield says that length bits move from one position to another. Shifts and
// extensions are all special cases.
func bitfield(w word) (from, to, length uint) {
	rotation, top := w.field(21, 16), w.field(15, 10)
	if top >= rotation {
		return rotation, 0, top - rotation + 1
	}
	return 0, w.width() - rotation, top + 1
}

func planBitfield(o *op, w word) {
	from, to, length := bitfield(w)
	switch unsigned := w.bit(30); {
	case w.bit(29):
	case unsigned:
		o.planInteger(opShift, w, 0)
		o.planOperand(w.n(), from, to, length)
	default:
		o.planInteger(opShiftSigned, w, uint64(64-from-length))
		o.shift, o.mask = uint8(64-length-to), o.mask>>to<<to
	}
}

func insertBitfield(c *core, w word) {
	from, to, length := bitfield(w)
	field := ones(length) << to
	c.result(w, c.x(w.d())&^field|c.x(w.n())>>from<<to&field)
}

func extract(c *core, w word) {
	by := w.field(15, 10)
	c.result(w, c.x(w.m())&ones(w.width())>>by|c.x(w.n())<<(w.width()-by))
}
