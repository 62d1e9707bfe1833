package arm64

import (
	"math"

	"github.com/premain-go/premain/internal/cpu"
)

// floatInstructions work on one floating-point number. ff is its format.
func floatInstructions() []instruction {
	return []instruction{
		{"1 00 11110 10 1 01 11o 000000 nnnnn ddddd", moveUpperHalf, nil}, // fmov with v.d[1]
		{"x 00 1111x 10 x xxxxx xxxxxx xxxxx xxxxx", nil, nil},

		{"0 00 11110 ff 1 mmmmm 0000 10 nnnnn ddddd", floatBinary(format.mul), planDouble(opFloatMul)},
		{"0 00 11110 ff 1 mmmmm 0001 10 nnnnn ddddd", floatBinary(format.div), planDouble(opFloatDiv)},
		{"0 00 11110 ff 1 mmmmm 0010 10 nnnnn ddddd", floatBinary(format.add), planDouble(opFloatAdd)},
		{"0 00 11110 ff 1 mmmmm 0011 10 nnnnn ddddd", floatBinary(format.sub), planDouble(opFloatSub)},
		{"0 00 11110 ff 1 mmmmm 0100 10 nnnnn ddddd", floatBinary(format.max), nil},
		{"0 00 11110 ff 1 mmmmm 0101 10 nnnnn ddddd", floatBinary(format.min), nil},
		{"0 00 11110 ff 1 mmmmm 0110 10 nnnnn ddddd", floatBinary(format.maxNumber), nil},
		{"0 00 11110 ff 1 mmmmm 0111 10 nnnnn ddddd", floatBinary(format.minNumber), nil},
		{"0 00 11110 ff 1 mmmmm 1000 10 nnnnn ddddd", floatBinary(format.negatedMul), nil},
		{"0 00 11111 ff o mmmmm o aaaaa nnnnn ddddd", floatMultiplyAdd, planDouble(opFloatMulAdd)}, // fmadd, fmsub, fnmadd, fnmsub

		{"0 00 11110 ff 1 000000 10000 nnnnn ddddd", floatUnary(func(_ format, x uint64) uint64 { return x }), planFloatMove}, // fmov
		{"0 00 11110 ff 1 000001 10000 nnnnn ddddd", floatUnary(format.abs), nil},
		{"0 00 11110 ff 1 000010 10000 nnnnn ddddd", floatUnary(format.negate), nil},
		{"0 00 11110 ff 1 000011 10000 nnnnn ddddd", floatUnary(format.sqrt), nil},
		{"0 00 11110 f1 1 000100 10000 nnnnn ddddd", floatConvert, nil}, // fcvt
		{"0 00 11110 00 1 0001t1 10000 nnnnn ddddd", floatConvert, nil},
		{"0 00 11110 11 1 000101 10000 nnnnn ddddd", floatConvert, nil},
		{"0 00 11110 01 1 000111 10000 nnnnn ddddd", floatConvert, nil},
		{"0 00 11110 01 1 000110 10000 nnnnn ddddd", convertToBfloat, nil}, // bfcvt
		{"0 00 11110 ff 1 001101 10000 nnnnn ddddd", nil, nil},
		{"0 00 11110 ff 1 001rrr 10000 nnnnn ddddd", floatRound, nil},       // frintn, p, m, z, a, x, i
		{"0 00 11110 0f 1 0100wr 10000 nnnnn ddddd", floatRoundWithin, nil}, // frint32z, 32x, 64z, 64x

		{"0 00 11110 ff 1 mmmmm 001000 nnnnn e0000", floatCompare, nil},             // fcmp, fcmpe
		{"0 00 11110 ff 1 00000 001000 nnnnn e1000", floatCompare, nil},             // with zero
		{"0 00 11110 ff 1 mmmmm cccc 01 nnnnn effff", floatConditionalCompare, nil}, // fccmp, fccmpe
		{"0 00 11110 ff 1 mmmmm cccc 11 nnnnn ddddd", floatSelect, nil},             // fcsel
		{"0 00 11110 ff 1 iiiiiiii 100 00000 ddddd", floatConstant, nil},            // fmov

		{"x 00 11110 ff 1 rr 00u 000000 nnnnn ddddd", floatToInteger, nil},   // fcvtn, p, m, z
		{"x 00 11110 ff 1 00 10u 000000 nnnnn ddddd", floatToInteger, nil},   // fcvta
		{"x 00 11110 ff 1 00 01u 000000 nnnnn ddddd", floatFromInteger, nil}, // scvtf, ucvtf
		{"0 00 11110 ff 0 xx xxx 0sssss nnnnn ddddd", nil, nil},
		{"x 00 11110 ff 0 11 00u ssssss nnnnn ddddd", floatToInteger, nil},   // fcvtz, fixed-point
		{"x 00 11110 ff 0 00 01u ssssss nnnnn ddddd", floatFromInteger, nil}, // scvtf, ucvtf, fixed-point
		{"0 00 11110 00 1 00 11o 000000 nnnnn ddddd", moveFloatBits, nil},    // fmov
		{"1 00 11110 01 1 00 11o 000000 nnnnn ddddd", moveFloatBits, nil},
		{"x 00 11110 11 1 00 11o 000000 nnnnn ddddd", moveFloatBits, nil},
		{"0 00 11110 01 1 11 110 000000 nnnnn ddddd", convertForJavaScript, nil}, // fjcvtzs
	}
}

func formatOf(code uint) format { return [4]format{single, double, double, half}[code&3] }
func (w word) format() format   { return formatOf(w.field(23, 22)) }

// format is the instruction's, rounded as FPCR says.
func (c *core) format(w word) format { return w.format().rounded(c.rounding()) }

func (c *core) float(r uint, f format) uint64 { return c.V[r&31][0] & ones(f.width()) }

// setFloat writes the destination, and like every scalar write clears the rest of it.
func (c *core) setFloat(w word, x uint64) { c.V[w.d()] = cpu.Vector{x} }

// planDouble gives the loop the arithmetic on doubles. It comes back to the
// general function for a NaN, or for a rounding other than to nearest.
func planDouble(k kind) func(*op, word) {
	return func(o *op, w word) {
		if w.format() == double {
			o.kind, o.d, o.n, o.m, o.a = k, vectorSlot(w.d()), vectorSlot(w.n()), vectorSlot(w.m()), vectorSlot(w.a())
			o.imm, o.mask = oneIf(w.bit(21))<<63, oneIf(w.bit(21) != w.bit(15))<<63
		}
	}
}

func planFloatMove(o *op, w word) {
	if w.format() == double {
		o.planVector(opMoveVector, w)
	}
}

func floatUnary(operation func(format, uint64) uint64) func(*core, word) {
	return func(c *core, w word) { c.setFloat(w, operation(c.format(w), c.float(w.n(), w.format()))) }
}

func floatBinary(operation func(format, uint64, uint64) uint64) func(*core, word) {
	return func(c *core, w word) {
		f := c.format(w)
		c.setFloat(w, operation(f, c.float(w.n(), f), c.float(w.m(), f)))
	}
}

func floatMultiplyAdd(c *core, w word) {
	f := c.format(w)
	a := c.float(w.a(), f) ^ oneIf(w.bit(21))*f.sign()
	x := c.float(w.n(), f) ^ oneIf(w.bit(21) != w.bit(15))*f.sign()
	c.setFloat(w, f.mulAdd(a, x, c.float(w.m(), f)))
}

func floatConvert(c *core, w word) {
	f := w.format()
	c.setFloat(w, f.convert(c.float(w.n(), f), formatOf(w.field(16, 15)).rounded(c.rounding())))
}

func floatRound(c *core, w word) {
	f, r := w.format(), rounding(w.field(17, 15))
	c.setFloat(w, f.whole(c.float(w.n(), f), choose(r > nearestAway, c.rounding(), r)))
}

func floatRoundWithin(c *core, w word) {
	f := w.format()
	c.setFloat(w, f.wholeWithin(c.float(w.n(), f), choose(w.bit(15), c.rounding(), towardZero), 32<<w.field(16, 16)))
}

func floatCompare(c *core, w word) {
	f := w.format()
	c.Status.NZCV = f.compare(c.float(w.n(), f), choose(w.bit(3), 0, c.float(w.m(), f)))
}

func floatConditionalCompare(c *core, w word) {
	f := w.format()
	c.Status.NZCV = choose(c.passes(w), f.compare(c.float(w.n(), f), c.float(w.m(), f)), uint64(w.field(3, 0)))
}

func floatSelect(c *core, w word) {
	c.setFloat(w, c.float(choose(c.passes(w), w.n(), w.m()), w.format()))
}

func floatConstant(c *core, w word) { c.setFloat(w, w.format().expand(w.field(20, 13))) }

func (w word) fixed() fixed {
	return fixed{width: w.width(), fraction: choose(w.bit(21), 0, 64-w.field(15, 10)), unsigned: w.bit(16)}
}

func floatToInteger(c *core, w word) {
	f, r := w.format(), choose(w.bit(18), nearestAway, rounding(w.field(20, 19)))
	c.result(w, f.toFixed(c.float(w.n(), f), w.fixed(), r))
}

func floatFromInteger(c *core, w word) { c.setFloat(w, c.format(w).fromFixed(c.x(w.n()), w.fixed())) }

func moveFloatBits(c *core, w word) {
	if f := w.format(); w.bit(16) {
		c.setFloat(w, c.x(w.n())&ones(f.width()))
	} else {
		c.result(w, c.float(w.n(), f))
	}
}

func moveUpperHalf(c *core, w word) {
	if w.bit(16) {
		c.V[w.d()][1] = c.x(w.n())
	} else {
		c.result(w, c.V[w.n()][1])
	}
}

// convertForJavaScript truncates modulo 2^32, and sets Z if nothing was lost.
func convertForJavaScript(c *core, w word) {
	x := c.float(w.n(), double)
	var result int32
	if v := math.Mod(double.value(x), 0x1p32); !math.IsNaN(v) {
		result = int32(int64(v))
	}
	c.result(w, uint64(result))
	c.Status.NZCV = oneIf(double.round(float64(result)) == x) * flagZ
}
