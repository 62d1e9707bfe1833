package arm64

import "github.com/premain-go/premain/internal/cpu"

// Most Advanced SIMD instructions are a product of three choices:
//
//   - an encoding, which says how wide the lanes are and where the second operand
//     comes from: a register, one lane of a register, or a constant;
//   - a layout, which says which lanes meet and where their result goes;
//   - an operation on one lane.
//
// So "smlal2 v0.4s, v1.8h, v2.h[3]" is the encoding byElement, the layout long and
// the operation multiplyAdd. The tables list which products exist.

// lane is the type of a vector's elements. Operations get values that are
// extended to 64 bits as it says, and their results are cut to its width.
type lane struct {
	width    uint
	unsigned bool
	// rounding is FPCR's, for the instructions that ask.
	rounding rounding
}

func (l lane) extend(x uint64) uint64 {
	if l.unsigned {
		return x & ones(l.width)
	}
	return uint64(signExtend(x, l.width))
}

func (l lane) get(v *cpu.Vector, i uint) uint64 {
	at := i * l.width
	return l.extend(v[at/64&1] >> (at % 64))
}

func (l lane) set(v *cpu.Vector, i uint, x uint64) {
	at, mask := i*l.width, ones(l.width)
	v[at/64&1] = v[at/64&1]&^(mask<<(at%64)) | x&mask<<(at%64)
}

func (l lane) doubled() lane    { return lane{2 * l.width, l.unsigned, l.rounding} }
func (l lane) halved() lane     { return lane{l.width / 2, l.unsigned, l.rounding} }
func (l lane) asSigned() lane   { return lane{l.width, false, l.rounding} }
func (l lane) asUnsigned() lane { return lane{l.width, true, l.rounding} }

// bitsOf is the lane of an instruction that only moves data.
func bitsOf(scale uint) lane { return lane{width: 8 << scale, unsigned: true} }

func (l lane) broadcast(x uint64) cpu.Vector {
	x = replicate(x, l.width)
	return cpu.Vector{x, x}
}

// full is the Q bit: all 128 bits, or for a widening instruction the upper half.
func (w word) full() bool { return w.bit(30) && !w.scalar() }

// scalar marks the forms that work on the first lane alone.
func (w word) scalar() bool { return w.bit(28) }

// count is how many lanes the instruction works on.
func (l lane) count(w word) uint {
	if w.scalar() {
		return 1
	}
	return 64 << w.field(30, 30) / l.width
}

// setVector writes the destination, whose upper half a 64-bit form clears.
func (c *core) setVector(w word, v cpu.Vector) {
	c.V[w.d()] = cpu.Vector{v[0], choose(w.full(), v[1], 0)}
}

// shapes is a set of register shapes: for each lane size, a 64-bit vector, a
// 128-bit vector and a scalar.
type shapes uint16

const (
	v8B shapes = 1 << iota
	v16B
	scalarB
	v4H
	v8H
	scalarH
	v2S
	v4S
	scalarS
	v1D
	v2D
	scalarD

	vB, vH, vS = v8B | v16B, v4H | v8H, v2S | v4S
	vHS        = vH | vS
	vBHS       = vB | vHS
	vAll       = vBHS | v2D
	scalarHS   = scalarH | scalarS
	scalarBHS  = scalarB | scalarHS
	scalarAll  = scalarBHS | scalarD
)

func (s shapes) allow(w word, scale uint) bool {
	return s>>(3*scale+w.field(30, 30)+w.field(28, 28))&1 != 0
}

// only makes a plan that rejects the other shapes.
func (s shapes) only(scale func(word) uint) func(*op, word) {
	return func(o *op, w word) {
		if !s.allow(w, scale(w)) {
			o.kind = opUnknown
		}
	}
}

// sizeField is the usual place for log2 of a lane's bytes.
func sizeField(w word) uint { return w.field(23, 22) }

// An operation gives a lane of the result from those of the destination's old
// value and the two operands.
type operation func(l lane, d, x, y uint64) uint64

// operands are an instruction's registers, as a layout gets them.
type operands struct {
	lane
	word    word
	d, n, m *cpu.Vector
}

type layout func(operands, operation) cpu.Vector

// A product is a row of an encoding's table.
type product struct {
	// opcode fills the encoding's question marks. If it starts with u, that bit
	// says that the lanes are unsigned. Otherwise they are signed.
	opcode    string
	shapes    shapes
	layout    layout
	operation operation
}

type encoding struct {
	patterns []string
	scale    func(word) uint
	// second gives the second operand.
	second func(*core, word, lane) *cpu.Vector
}

func secondRegister(c *core, w word, _ lane) *cpu.Vector { return &c.V[w.m()] }
func zero(c *core, _ word, l lane) *cpu.Vector           { return c.repeated(l, 0) }

// repeated is an operand that is in no register.
func (c *core) repeated(l lane, x uint64) *cpu.Vector {
	x = replicate(x, l.width)
	c.Status.Operand[0], c.Status.Operand[1] = x, x
	return &c.Status.Operand
}

// element is the lane that a by-element instruction names, in every lane.
func element(c *core, w word, l lane) *cpu.Vector {
	index, register := w.field(11, 11)<<2|w.field(21, 20), w.m()
	if l.width == 16 {
		register &= 15
	}
	return c.repeated(l, l.get(&c.V[register], index/(l.width/16)))
}

func (e encoding) instructions(products []product) []instruction {
	rows := make([]instruction, 0, len(products)*len(e.patterns))
	for _, p := range products {
		execute, plan := e.executor(p), p.shapes.only(e.scale)
		for _, pattern := range e.patterns {
			rows = append(rows, instruction{fill(pattern, p.opcode), execute, plan})
		}
	}
	return rows
}

func (e encoding) executor(p product) func(*core, word) {
	return func(c *core, w word) {
		l := lane{8 << e.scale(w), p.opcode[0] == 'u' && w.bit(29), c.rounding()}
		v := operands{lane: l, word: w, d: &c.V[w.d()], n: &c.V[w.n()], m: e.second(c, w, l)}
		*v.d = p.layout(v, p.operation)
	}
}

func fill(pattern, opcode string) string {
	filled, at := []byte(pattern), 0
	for _, letter := range []byte(opcode) {
		if letter == ' ' {
			continue
		}
		for filled[at] != '?' {
			at++
		}
		filled[at] = letter
	}
	return string(filled)
}

// each works lane by lane.
func each(v operands, f operation) (r cpu.Vector) {
	for i := range v.count(v.word) {
		v.set(&r, i, f(v.lane, v.get(v.d, i), v.get(v.n, i), v.get(v.m, i)))
	}
	return r
}

// joined is lane i of the two operands, set end to end.
func (v *operands) joined(i uint) uint64 {
	if count := max(v.count(v.word), 2); i >= count {
		return v.get(v.m, i-count)
	}
	return v.get(v.n, i)
}

// pairs combines neighbours, first those of one operand and then of the other.
func pairs(v operands, f operation) (r cpu.Vector) {
	for i := range v.count(v.word) {
		v.set(&r, i, f(v.lane, 0, v.joined(2*i), v.joined(2*i+1)))
	}
	return r
}

// pairsLong combines neighbours into lanes of twice the width.
func pairsLong(v operands, f operation) (r cpu.Vector) {
	big := v.doubled()
	for i := range big.count(v.word) {
		big.set(&r, i, f(big, big.get(v.d, i), v.get(v.n, 2*i), v.get(v.n, 2*i+1)))
	}
	return r
}

func (v *operands) reduce(f operation, first, count uint) uint64 {
	if count == 1 {
		return v.get(v.n, first)
	}
	return f(v.lane, 0, v.reduce(f, first, count/2), v.reduce(f, first+count/2, count/2))
}

// across combines all lanes into one. acrossLong keeps twice the width.
func across(v operands, f operation) cpu.Vector {
	return cpu.Vector{v.reduce(f, 0, v.count(v.word)) & ones(v.width)}
}

func acrossLong(v operands, f operation) cpu.Vector {
	return cpu.Vector{v.reduce(f, 0, v.count(v.word)) & ones(2*v.width)}
}

// halfLanes are the narrow lanes that match a register of lanes twice as wide.
func (v *operands) halfLanes() (first, count uint) {
	count = choose(v.word.scalar(), 1, 64/v.width)
	return choose(v.word.full(), count, 0), count
}

// long widens both operands. In wide, the first is wide already.
func long(v operands, f operation) (r cpu.Vector) {
	big := v.doubled()
	first, count := v.halfLanes()
	for i := range count {
		big.set(&r, i, f(big, big.get(v.d, i), v.get(v.n, first+i), v.get(v.m, first+i)))
	}
	return r
}

func wide(v operands, f operation) (r cpu.Vector) {
	big := v.doubled()
	first, count := v.halfLanes()
	for i := range count {
		big.set(&r, i, f(big, 0, big.get(v.n, i), v.get(v.m, first+i)))
	}
	return r
}

// narrow works on wide lanes, and puts their low halves in half of the destination.
func narrow(v operands, f operation) (r cpu.Vector) {
	big := v.doubled()
	first, count := v.halfLanes()
	if first != 0 {
		r = *v.d
	}
	for i := range count {
		v.set(&r, first+i, f(big, 0, big.get(v.n, i), big.get(v.m, i)))
	}
	return r
}
