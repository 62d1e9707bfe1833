package arm64

import (
	"math"
	"slices"

	"github.com/premain-go/premain/internal/cpu"
)

// matrixInstructions are the dot products and small matrix products that machine
// learning uses, on bytes and on bfloat16, which is the top half of a single.
func matrixInstructions() []instruction {
	words := func(word) uint { return 2 }
	vector := encoding{[]string{"0 q ? 01110 ?? 0 mmmmm 1 ???? 1 nnnnn ddddd"}, words, secondRegister}
	byElement := encoding{[]string{"0 q ? 01111 ?? l mmmmm ???? h 0 nnnnn ddddd"}, words, element}
	byHalfElement := encoding{byElement.patterns, words, func(c *core, w word, l lane) *cpu.Vector { return element(c, w, l.halved()) }}
	narrowing := encoding{[]string{"0 q ? 01110 10 10000 10110 10 nnnnn ddddd"}, halfScale, zero}
	return slices.Concat(vector.instructions([]product{
		{"0 10 0010", vS, each, dotProduct(false, false)},    // sdot
		{"1 10 0010", vS, each, dotProduct(true, true)},      // udot
		{"0 10 0011", vS, each, dotProduct(true, false)},     // usdot
		{"1 01 1111", vS, each, bfloatDotProduct},            // bfdot
		{"0 10 0100", v4S, matrix, dotProduct(false, false)}, // smmla
		{"1 10 0100", v4S, matrix, dotProduct(true, true)},   // ummla
		{"0 10 0101", v4S, matrix, dotProduct(true, false)},  // usmmla
		{"1 01 1101", v4S, matrix, bfloatDotProduct},         // bfmmla
		{"1 11 1111", vS, fromBfloats, lane.fusedAdd},        // bfmlalb, bfmlalt
	}), byElement.instructions([]product{
		{"0 10 1110", vS, each, dotProduct(false, false)},
		{"1 10 1110", vS, each, dotProduct(true, true)},
		{"0 10 1111", vS, each, dotProduct(true, false)},
		{"0 00 1111", vS, each, dotProduct(false, true)},
		{"0 01 1111", vS, each, bfloatDotProduct},
	}), byHalfElement.instructions([]product{{"0 11 1111", vS, fromBfloats, lane.fusedAdd}}),
		narrowing.instructions([]product{{"0", vH, narrow, onFloat(format.toBfloat)}})) // bfcvtn
}

// dotProduct takes a lane as four bytes.
func dotProduct(xUnsigned, yUnsigned bool) operation {
	return func(_ lane, d, x, y uint64) uint64 {
		for range 4 {
			d += lane{width: 8, unsigned: xUnsigned}.extend(x) * lane{width: 8, unsigned: yUnsigned}.extend(y)
			x, y = x>>8, y>>8
		}
		return d
	}
}

// matrix takes each half of the first operand as a row, and of the second as a column.
func matrix(v operands, dot operation) (r cpu.Vector) {
	for i := range uint(4) {
		sum := v.get(v.d, i)
		for k := range uint(2) {
			sum = dot(v.lane, sum, v.get(v.n, i&2+k), v.get(v.m, i%2*2+k))
		}
		v.set(&r, i, sum)
	}
	return r
}

// fromBfloats works on singles made from the even or, by the Q bit, odd halves.
func fromBfloats(v operands, f operation) (r cpu.Vector) {
	for i := range uint(4) {
		at := 2*i + v.word.field(30, 30)
		v.set(&r, i, f(v.lane, v.get(v.d, i), v.halved().get(v.n, at)<<16, v.halved().get(v.m, at)<<16))
	}
	return r
}

// bfloatDotProduct is not IEEE arithmetic: each step rounds to odd, takes
// subnormal numbers as zero, and gives the default NaN.
func bfloatDotProduct(_ lane, d, x, y uint64) uint64 {
	flush := func(v float64) float64 { return choose(math.Abs(v) < 0x1p-126, math.Copysign(0, v), v) }
	value := func(x uint64) float64 { return flush(single.value(x)) }
	round := func(v float64) uint64 {
		if !(math.Abs(v) < 0x1p128) {
			return single.round(v)
		}
		return double.narrowToOdd(math.Float64bits(flush(v)))
	}
	add := func(x, y uint64) uint64 { return round(single.fused(value(x), value(y), 1)) }
	const top = 0xffff0000
	return add(d, add(round(value(x<<16)*value(y<<16)), round(value(x&top)*value(y&top))))
}

// toBfloat narrows a single.
func (f format) toBfloat(x uint64) uint64 {
	switch {
	case f.isNaN(x):
		x |= f.quietBit()
	case f.rounding() == nearestEven:
		x += 0x7fff + x>>16&1
	case f.rounding() == choose(x&f.sign() != 0, downward, upward):
		x += 0xffff
	}
	return x >> 16
}

func convertToBfloat(c *core, w word) {
	c.setFloat(w, single.rounded(c.rounding()).toBfloat(c.float(w.n(), single)))
}
