package arm64

import (
	"math/bits"

	"github.com/premain-go/premain/internal/cpu"
)

// vectorMoveInstructions make constants and rearrange lanes.
func vectorMoveInstructions() []instruction {
	permuting := encoding{[]string{"0 q 0 01110 zz 0 mmmmm 0 ??? 10 nnnnn ddddd"}, sizeField, secondRegister}
	return append([]instruction{
		{"0 0 1 0111100000 iii 1111 01 iiiii ddddd", nil, nil},
		{"0 q o 0111100000 iii cccc 01 iiiii ddddd", combineWithConstant, planVectorConstant}, // movi, mvni, orr, bic, fmov
		{"0 q 0 0111100000 iii 1111 11 iiiii ddddd", combineWithConstant, planVectorConstant}, // fmov, halves
		{"0 x x x111100000 xxx xxxx x1 xxxxx xxxxx", nil, nil},

		{"0 q 0 s1110000 iiiii 0 0000 1 nnnnn ddddd", duplicateLane, (vAll | scalarAll).only(copyScale)},      // dup
		{"0 q 0 01110000 iiiii 0 0001 1 nnnnn ddddd", duplicateInteger, vAll.only(copyScale)},                 // dup
		{"0 1 0 01110000 iiiii 0 0011 1 nnnnn ddddd", insertInteger, vAll.only(copyScale)},                    // ins
		{"0 1 1 01110000 iiiii 0 jjjj 1 nnnnn ddddd", insertLane, vAll.only(copyScale)},                       // ins
		{"0 q 0 01110000 iiiii 0 0101 1 nnnnn ddddd", laneToInteger, (vB | vH | v4S).only(copyScale)},         // smov
		{"0 q 0 01110000 iiiii 0 0111 1 nnnnn ddddd", laneToInteger, (v8B | v4H | v2S | v2D).only(copyScale)}, // umov

		{"0 q 0 01110101 mmmmm 0 0011 1 nnnnn ddddd", vectorOr, planVectorMove}, // orr

		{"0 0 1 01110000 mmmmm 0 1iii 0 nnnnn ddddd", nil, nil},
		{"0 q 1 01110000 mmmmm 0 iiii 0 nnnnn ddddd", extractBytes, nil}, // ext
		{"0 q 0 01110000 mmmmm 0 llo0 0 nnnnn ddddd", lookUp, nil},       // tbl, tbx
	}, permuting.instructions([]product{
		{"p01", vAll, permutation(func(i, part, _ uint) uint { return 2*i + part }), nil},                       // uzp
		{"p10", vAll, permutation(func(i, part, count uint) uint { return i%2*count + i&^1 + part }), nil},      // trn
		{"p11", vAll, permutation(func(i, part, count uint) uint { return i%2*count + (i+part*count)/2 }), nil}, // zip
	})...)
}

// vectorConstant gives each half of the constant.
func vectorConstant(w word) (pattern uint64) {
	imm, mode, inverted := w.field(18, 16)<<5|w.field(9, 5), w.field(15, 12), w.bit(29)
	switch {
	case mode < 0b1000:
		pattern = replicate(uint64(imm)<<(mode/2*8), 32)
	case mode < 0b1100:
		pattern = replicate(uint64(imm)<<(mode/2%2*8), 16)
	case mode < 0b1110: // ones are shifted in
		pattern = replicate(uint64(imm+1)<<(8<<(mode%2))-1, 32)
	case mode == 0b1111:
		f := choose(inverted, double, choose(w.bit(11), half, single))
		pattern = replicate(f.expand(imm), f.width())
	case inverted: // a byte for each bit
		for ; imm != 0; imm &= imm - 1 {
			pattern |= 0xff << (8 * bits.TrailingZeros(imm))
		}
	default:
		pattern = replicate(uint64(imm), 8)
	}
	return pattern ^ -oneIf(inverted && mode < 0b1110)
}

func planVectorConstant(o *op, w word) {
	if mode := w.field(15, 12); mode >= 0b1100 || mode%2 == 0 {
		o.planVector(opSetVector, w)
		o.imm = vectorConstant(w)
	}
}

func (o *op) planVector(k kind, w word) {
	o.kind, o.d, o.n, o.mask = k, vectorSlot(w.d()), vectorSlot(w.n()), -oneIf(w.full())
}

// planVectorMove knows mov, which is an orr of a register with itself.
func planVectorMove(o *op, w word) {
	if w.n() == w.m() {
		o.planVector(opMoveVector, w)
	}
}

// combineWithConstant is orr and bic.
func combineWithConstant(c *core, w word) {
	if d, pattern := &c.V[w.d()], vectorConstant(w); w.bit(29) {
		c.setVector(w, cpu.Vector{d[0] & pattern, d[1] & pattern})
	} else {
		c.setVector(w, cpu.Vector{d[0] | pattern, d[1] | pattern})
	}
}

func vectorOr(c *core, w word) {
	n, m := &c.V[w.n()], &c.V[w.m()]
	c.setVector(w, cpu.Vector{n[0] | m[0], n[1] | m[1]})
}

// A copy names a lane in one field: the lowest set bit is its size, and the bits
// above are its index.
func copyScale(w word) uint { return uint(bits.TrailingZeros(w.field(19, 16) | 16)) }

func namedLane(w word) (l lane, index uint) {
	return bitsOf(copyScale(w)), w.field(20, 17) >> copyScale(w)
}

func duplicateLane(c *core, w word) {
	l, i := namedLane(w)
	x := l.get(&c.V[w.n()], i)
	c.setVector(w, choose(w.scalar(), cpu.Vector{x}, l.broadcast(x)))
}

func duplicateInteger(c *core, w word) { c.setVector(w, bitsOf(copyScale(w)).broadcast(c.x(w.n()))) }

func insertInteger(c *core, w word) {
	l, i := namedLane(w)
	l.set(&c.V[w.d()], i, c.x(w.n()))
}

func insertLane(c *core, w word) {
	l, i := namedLane(w)
	l.set(&c.V[w.d()], i, l.get(&c.V[w.n()], w.field(14, 11)>>copyScale(w)))
}

func laneToInteger(c *core, w word) {
	l, i := namedLane(w)
	l.unsigned = w.bit(12)
	c.setX(w.d(), l.get(&c.V[w.n()], i)&ones(32<<w.field(30, 30)))
}

// permutation takes lane i from the place that from gives, in the two operands
// set end to end. part is 0 for zip1 and 1 for zip2.
func permutation(from func(i, part, count uint) uint) layout {
	return func(v operands, _ operation) (r cpu.Vector) {
		count := v.count(v.word)
		for i := range count {
			v.set(&r, i, v.joined(from(i, v.word.field(14, 14), count)))
		}
		return r
	}
}

func extractBytes(c *core, w word) {
	n, m := c.V[w.n()], c.V[w.m()]
	all := choose(w.full(), [4]uint64{n[0], n[1], m[0], m[1]}, [4]uint64{n[0], m[0]})
	first, by := w.field(14, 14), w.field(13, 11)*8
	c.setVector(w, cpu.Vector{all[first]>>by | all[first+1]<<(64-by), all[first+1]>>by | all[first+2]<<(64-by)})
}

func lookUp(c *core, w word) {
	bytes, r := bitsOf(0), choose(w.bit(12), c.V[w.d()], cpu.Vector{})
	for i := range bytes.count(w) {
		if index := uint(bytes.get(&c.V[w.m()], i)); index/16 <= w.field(14, 13) {
			bytes.set(&r, i, bytes.get(&c.V[(w.n()+index/16)%32], index%16))
		}
	}
	c.setVector(w, r)
}
