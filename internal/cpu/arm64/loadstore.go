package arm64

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// loadStoreInstructions move one register or two. V marks a vector register.
func loadStoreInstructions() []instruction {
	return []instruction{
		{"11 111 0 01 10 iiiiiiiiiiii nnnnn ttttt", nil, planNothing},       // prfm
		{"11 111 0 00 10 0 iiiiiiiii 00 nnnnn ttttt", nil, planNothing},     // prfum
		{"11 111 0 00 10 1 mmmmm e1e s 10 nnnnn ttttt", nil, planNothing},   // prfm
		{"11 011 0 00 iiiiiiiiiiiiiiiiiii ttttt", nil, planNothing},         // prfm
		{"ss 111 V 01 oo iiiiiiiiiiii nnnnn ttttt", moveSingle, planSingle}, // ldr, str
		{"ss 111 1 00 oo 0 iiiiiiiii 10 nnnnn ttttt", nil, nil},
		{"ss 111 V 00 oo 0 iiiiiiiii ww nnnnn ttttt", moveSingle, planSingle},   // ldur, ldtr, and with write-back
		{"ss 111 V 00 oo 1 mmmmm e1e s 10 nnnnn ttttt", moveSingle, planSingle}, // with an index register
		{"11 111 0 00 ki 1 iiiiiiiii w1 nnnnn ttttt", loadAuthenticated, nil},   // ldraa, ldrab
		{"11 011 1 00 iiiiiiiiiiiiiiiiiii ttttt", nil, nil},
		{"ss 011 V 00 iiiiiiiiiiiiiiiiiii ttttt", loadLiteral, planLiteral}, // ldr
		{"11 101 V 0ww l iiiiiii uuuuu nnnnn ttttt", nil, nil},
		{"01 101 0 0ww 0 iiiiiii uuuuu nnnnn ttttt", nil, nil},
		{"01 101 0 000 1 iiiiiii uuuuu nnnnn ttttt", nil, nil},
		{"ss 101 V 0ww l iiiiiii uuuuu nnnnn ttttt", movePair, planPair}, // ldp, stp, ldnp, stnp, ldpsw
	}
}

// A transfer is what moves between a register and memory.
type transfer struct {
	// scale is log2 of the bytes.
	scale        uint
	load, vector bool
	// extendTo is the width to which a load extends the sign, or 0.
	extendTo uint
}

func singleTransfer(w word) transfer {
	t := transfer{scale: w.field(31, 30), load: w.field(23, 22) != 0, vector: w.bit(26)}
	if t.vector {
		t.scale, t.load = t.scale+4*w.field(23, 23), w.bit(22)
	} else if w.bit(23) {
		t.extendTo = 64 >> w.field(22, 22)
	}
	return t
}

// wordTransfer is that of a pair or a literal, which have no forms below 32 bits.
func wordTransfer(w word, load, signed, wide bool) transfer {
	if w.bit(26) {
		return transfer{scale: 2 + w.field(31, 30), load: load, vector: true}
	}
	return transfer{scale: 2 + uint(oneIf(wide)), load: load, extendTo: choose[uint](signed, 64, 0)}
}

func (t transfer) reserved() bool { return t.scale > 4 || t.extendTo != 0 && t.extendTo <= 8<<t.scale }

// read gives 1<<scale bytes of memory, up to 8.
func (c *core) read(a mem.Addr, scale uint) uint64 {
	switch scale {
	case 0:
		return uint64(c.Mem.U8(a))
	case 1:
		return uint64(c.Mem.U16(a))
	case 2:
		return uint64(c.Mem.U32(a))
	}
	return c.Mem.U64(a)
}

func (c *core) write(a mem.Addr, scale uint, v uint64) {
	switch scale {
	case 0:
		c.Mem.SetU8(a, uint8(v))
	case 1:
		c.Mem.SetU16(a, uint16(v))
	case 2:
		c.Mem.SetU32(a, uint32(v))
	default:
		c.Mem.SetU64(a, v)
	}
}

// require faults unless the whole access is allowed, so that an instruction
// with several parts does all of them or none.
func (c *core) require(need mem.Perm, a, size mem.Addr) {
	if !c.may(need, a, size) {
		panic(&mem.Fault{Addr: a, Need: need})
	}
}

// move makes the transfer between register r and memory.
func (c *core) move(t transfer, r uint, a mem.Addr) {
	switch {
	case t.scale == 4 && t.load:
		c.require(mem.Read, a, 16)
		c.V[r] = *(*cpu.Vector)(c.host(a))
	case t.scale == 4:
		c.require(mem.Write, a, 16)
		*(*cpu.Vector)(c.host(a)) = c.V[r]
	case !t.load:
		c.write(a, t.scale, choose(t.vector, c.V[r][0], c.x(r)))
	case t.vector:
		c.V[r] = cpu.Vector{c.read(a, t.scale)}
	default:
		c.setX(r, t.extend(c.read(a, t.scale)))
	}
}

func (t transfer) extend(v uint64) uint64 {
	if t.extendTo == 0 {
		return v
	}
	return uint64(signExtend(v, 8<<t.scale)) & ones(t.extendTo)
}

// addressing gives an access's constant offset from its base register, and what
// is then added to that register. mode is 1 for post-index and 3 for pre-index.
func addressing(imm uint64, mode uint) (offset, step uint64) {
	return choose(mode == 1, 0, imm), choose(mode&1 != 0, imm, 0)
}

func singleAddressing(w word, scale uint) (offset, step uint64) {
	switch {
	case w.bit(24):
		return uint64(w.field(21, 10) << scale), 0
	case w.bit(21):
		return 0, 0
	}
	return addressing(w.signed(20, 12), w.field(11, 10))
}

func hasIndex(w word) bool { return !w.bit(24) && w.bit(21) }

func moveSingle(c *core, w word) {
	t := singleTransfer(w)
	offset, step := singleAddressing(w, t.scale)
	if hasIndex(w) {
		offset = extended(c.x(w.m()), w.field(15, 13)) << (t.scale * w.field(12, 12))
	}
	c.move(t, w.d(), untagged(c.X[w.n()]+offset))
	c.X[w.n()] += step
}

// slot is where an op finds register r of the transfer.
func (t transfer) slot(r uint) slot {
	if t.vector {
		return vectorSlot(r)
	}
	return choose(t.load, target(r), source(r))
}

func (o *op) planAddressing(w word, offset, step uint64) {
	o.n, o.imm, o.mask = slotOrSP(w.n()), offset, step
	o.a = choose(step != 0, o.n, discardSlot)
}

func planSingle(o *op, w word) {
	t := singleTransfer(w)
	if t.reserved() {
		o.kind = opUnknown
		return
	}
	offset, step := singleAddressing(w, t.scale)
	k := t.kind(hasIndex(w), step != 0)
	if k == opGeneral || hasIndex(w) && w.field(15, 13) == sxtw {
		return
	}
	o.planAddressing(w, offset, step)
	o.kind, o.d, o.m = k, t.slot(w.d()), zeroSlot
	if hasIndex(w) {
		o.planOperand(w.m(), 0, t.scale*w.field(12, 12), 8<<w.field(14, 13))
	}
}

// kind is the op for a single transfer.
func (t transfer) kind(indexed, writesBack bool) kind {
	switch plain := !indexed && !writesBack; {
	case t.extendTo != 0:
		return choose(t.scale == 2 && !writesBack, opLoadSigned32, opGeneral)
	case t.vector && t.load && t.scale < 4:
		return choose(t.scale == 3 && !writesBack, opLoadDouble, opGeneral)
	case plain && t.scale == 3:
		return choose(t.load, opLoad64, opStore64)
	case plain && t.scale == 2:
		return choose(t.load, opLoad32, opStore32)
	}
	return choose(t.load, opLoadIndexed8, opStoreIndexed8) + kind(t.scale)
}

func loadAuthenticated(c *core, w word) {
	offset := uint64(signExtend(uint64(w.field(22, 22)<<9|w.field(20, 12)), 10)) * 8
	c.setX(w.d(), c.Mem.U64(untagged(c.X[w.n()]+offset)))
	if w.bit(11) {
		c.X[w.n()] += offset
	}
}

func loadLiteral(c *core, w word) {
	c.move(wordTransfer(w, true, w.bit(31), w.bit(30)), w.d(), c.PC+mem.Addr(w.signed(23, 5)*4))
}

func planLiteral(o *op, w word) {
	if w.field(31, 26) == 0b010110 {
		o.planTarget(opLoadFixed, w.signed(23, 5))
		o.d, o.n, o.mask = target(w.d()), discardSlot, uint64(o.pc)
	}
}

func pairTransfer(w word) (t transfer, offset, step uint64) {
	t = wordTransfer(w, w.bit(22), w.bit(30), w.bit(31))
	offset, step = addressing(w.signed(21, 15)<<t.scale, w.field(24, 23))
	return t, offset, step
}

func movePair(c *core, w word) {
	t, offset, step := pairTransfer(w)
	a := untagged(c.X[w.n()] + offset)
	c.require(choose(t.load, mem.Read, mem.Write), a, 2<<t.scale)
	c.move(t, w.d(), a)
	c.move(t, w.a(), a+1<<t.scale)
	c.X[w.n()] += step
}

func planPair(o *op, w word) {
	t, offset, step := pairTransfer(w)
	switch {
	case t.scale == 4:
		o.kind = choose(t.load, opLoadVectors, opStoreVectors)
	case t.scale == 3 && (!t.vector || !t.load):
		o.kind = choose(t.load, opLoadPair, opStorePair)
	}
	o.planAddressing(w, offset, step)
	o.d, o.m = t.slot(w.d()), t.slot(w.a())
}
