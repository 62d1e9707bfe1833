package arm64

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
)

const (
	vFloats   = vHS | v2D
	allFloats = vFloats | scalarHS | scalarD
)

func vectorFloatInstructions() []instruction {
	return slices.Concat(floatPairInstructions(), floatUnaryInstructions(), floatReducingInstructions(),
		floatElementInstructions(), complexInstructions())
}

// Halves came later, and have encodings of their own beside those whose z bit
// chooses between singles and doubles.
func floatScale(w word, isHalf bool) uint { return choose(isHalf, 1, 2+w.field(22, 22)) }

func floatPairInstructions() []instruction {
	same := encoding{[]string{
		"0 q ? s1110 ? z1 mmmmm 11 ??? 1 nnnnn ddddd",
		"0 q ? s1110 ? 10 mmmmm 00 ??? 1 nnnnn ddddd",
	}, func(w word) uint { return floatScale(w, !w.bit(21)) }, secondRegister}
	widening := encoding{[]string{"0 q ? 01110 ? 01 mmmmm 11 ??? 1 nnnnn ddddd"}, halfScale, secondRegister}
	return append(same.instructions([]product{
		{"0 0 010", vFloats, each, onFloats(format.add)},
		{"0 1 010", vFloats, each, onFloats(format.sub)},
		{"1 0 011", vFloats, each, onFloats(format.mul)},
		{"1 0 111", vFloats, each, onFloats(format.div)},
		{"0 0 001", vFloats, each, lane.fusedAdd},
		{"0 1 001", vFloats, each, lane.fusedSub},
		{"0 0 110", vFloats, each, onFloats(format.max)},
		{"0 1 110", vFloats, each, onFloats(format.min)},
		{"0 0 000", vFloats, each, onFloats(format.maxNumber)},
		{"0 1 000", vFloats, each, onFloats(format.minNumber)},
		{"1 0 010", vFloats, pairs, onFloats(format.add)},
		{"1 0 110", vFloats, pairs, onFloats(format.max)},
		{"1 1 110", vFloats, pairs, onFloats(format.min)},
		{"1 0 000", vFloats, pairs, onFloats(format.maxNumber)},
		{"1 1 000", vFloats, pairs, onFloats(format.minNumber)},
		{"0 0 011", allFloats, each, onFloats(format.mulExtended)},
		{"0 0 111", allFloats, each, onFloats(format.reciprocalStep)},
		{"0 1 111", allFloats, each, onFloats(format.reciprocalRootStep)},
		{"1 1 010", allFloats, each, onFloats(func(f format, x, y uint64) uint64 { return f.abs(f.sub(x, y)) })},
		{"0 0 100", allFloats, each, onFloats(format.equal)},
		{"1 0 100", allFloats, each, onFloats(format.atLeast)},
		{"1 1 100", allFloats, each, onFloats(format.greater)},
		{"1 0 101", allFloats, each, onFloats(func(f format, x, y uint64) uint64 { return f.atLeast(f.abs(x), f.abs(y)) })},
		{"1 1 101", allFloats, each, onFloats(func(f format, x, y uint64) uint64 { return f.greater(f.abs(x), f.abs(y)) })},
	}), widening.instructions([]product{
		{"0 0 101", vH, fromHalves, lane.fusedAdd}, // fmlal
		{"0 1 101", vH, fromHalves, lane.fusedSub},
		{"1 0 001", vH, fromHalves, lane.fusedAdd}, // fmlal2
		{"1 1 001", vH, fromHalves, lane.fusedSub},
	})...)
}

func halfScale(word) uint { return 1 }

func floatUnaryInstructions() []instruction {
	unary := encoding{[]string{
		"0 q ? s1110 ? z 10000 ????? 10 nnnnn ddddd",
		"0 q ? s1110 ? 1 11100 ????? 10 nnnnn ddddd",
	}, func(w word) uint { return floatScale(w, w.bit(20)) }, zero}
	noHalves := encoding{unary.patterns[:1], unary.scale, zero}
	resizing := encoding{[]string{"0 q ? s1110 0 z 10000 ????? 10 nnnnn ddddd"}, func(w word) uint { return 1 + w.field(22, 22) }, zero}
	fixedPoint := encoding{[]string{shiftPattern}, shiftScale, rightAmount}
	return slices.Concat(unary.instructions([]product{
		{"0 1 01111", vFloats, each, onFloat(format.abs)},
		{"1 1 01111", vFloats, each, onFloat(format.negate)},
		{"1 1 11111", vFloats, each, onFloat(format.sqrt)},
		{"0 1 01100", allFloats, each, onFloats(format.greater)},
		{"1 1 01100", allFloats, each, onFloats(format.atLeast)},
		{"0 1 01101", allFloats, each, onFloats(format.equal)},
		{"1 1 01101", allFloats, each, swapped(onFloats(format.atLeast))},
		{"0 1 01110", allFloats, each, swapped(onFloats(format.greater))},
		{"0 0 11000", vFloats, each, nearestEven.toWhole},
		{"0 1 11000", vFloats, each, upward.toWhole},
		{"0 0 11001", vFloats, each, downward.toWhole},
		{"0 1 11001", vFloats, each, towardZero.toWhole},
		{"1 0 11000", vFloats, each, nearestAway.toWhole},
		{"1 x 11001", vFloats, each, func(l lane, d, x, y uint64) uint64 { return l.rounding.toWhole(l, d, x, y) }},
		{"u 0 11010", allFloats, each, nearestEven.toFixed},
		{"u 1 11010", allFloats, each, upward.toFixed},
		{"u 0 11011", allFloats, each, downward.toFixed},
		{"u 1 11011", allFloats, each, towardZero.toFixed},
		{"u 0 11100", allFloats, each, nearestAway.toFixed},
		{"u 0 11101", allFloats, each, lane.fromFixed},
		{"0 1 11101", allFloats, each, onFloat(format.reciprocalEstimate)},
		{"1 1 11101", allFloats, each, onFloat(format.reciprocalRootEstimate)},
		{"0 1 11111", scalarHS | scalarD, each, onFloat(format.reciprocalExponent)},
	}), noHalves.instructions([]product{
		{"u 0 11110", vS | v2D, each, toWholeWithin(32)},
		{"u 0 11111", vS | v2D, each, toWholeWithin(64)},
		{"0 1 11100", vS, each, lane.reciprocalEstimate},
		{"1 1 11100", vS, each, lane.reciprocalRootEstimate},
	}), resizing.instructions([]product{
		{"0 10110", vHS, narrow, onFloat(func(f format, x uint64) uint64 { return f.convert(x, f.halved()) })},
		{"1 10110", vS | scalarS, narrow, onFloat(format.narrowToOdd)},
		{"0 10111", vHS, long, onFloat(format.widenTo)},
	}), fixedPoint.instructions([]product{
		{"u 11100", allFloats, each, lane.fromFixed},
		{"u 11111", allFloats, each, towardZero.toFixed},
	}))
}

func floatReducingInstructions() []instruction {
	scale := func(w word) uint { return floatScale(w, !w.bit(29)) }
	vector := encoding{[]string{
		"0 q 1 01110 ? 0 11000 ????? 10 nnnnn ddddd",
		"0 q 0 01110 ? 0 11000 ????? 10 nnnnn ddddd",
	}, scale, zero}
	pair := encoding{[]string{
		"0 1 1 11110 ? z 11000 ????? 10 nnnnn ddddd",
		"0 1 0 11110 ? 0 11000 ????? 10 nnnnn ddddd",
	}, scale, zero}
	return append(vector.instructions([]product{
		{"0 01111", vH | v4S, across, onFloats(format.max)},
		{"1 01111", vH | v4S, across, onFloats(format.min)},
		{"0 01100", vH | v4S, across, onFloats(format.maxNumber)},
		{"1 01100", vH | v4S, across, onFloats(format.minNumber)},
	}), pair.instructions([]product{
		{"0 01101", allFloats, pairs, onFloats(format.add)},
		{"0 01111", allFloats, pairs, onFloats(format.max)},
		{"1 01111", allFloats, pairs, onFloats(format.min)},
		{"0 01100", allFloats, pairs, onFloats(format.maxNumber)},
		{"1 01100", allFloats, pairs, onFloats(format.minNumber)},
	})...)
}

func floatElementInstructions() []instruction {
	byElement := encoding{[]string{
		"0 q ? s1111 00 l mmmmm ???? h 0 nnnnn ddddd",
		"0 q ? s1111 10 l mmmmm ???? h 0 nnnnn ddddd",
		"0 q ? s1111 11 0 mmmmm ???? h 0 nnnnn ddddd",
	}, func(w word) uint { return floatScale(w, !w.bit(23)) }, element}
	widening := encoding{[]string{"0 q ? 01111 10 l mmmmm ???? h 0 nnnnn ddddd"}, halfScale, element}
	return append(byElement.instructions([]product{
		{"0 1001", allFloats, each, onFloats(format.mul)},
		{"1 1001", allFloats, each, onFloats(format.mulExtended)},
		{"0 0001", allFloats, each, lane.fusedAdd},
		{"0 0101", allFloats, each, lane.fusedSub},
	}), widening.instructions([]product{
		{"0 0000", vH, fromHalves, lane.fusedAdd},
		{"0 0100", vH, fromHalves, lane.fusedSub},
		{"1 1000", vH, fromHalves, lane.fusedAdd},
		{"1 1100", vH, fromHalves, lane.fusedSub},
	})...)
}

// In complexInstructions, a pair of lanes is a number's real and imaginary parts.
func complexInstructions() []instruction {
	vector := encoding{[]string{"0 q 1 01110 zz 0 mmmmm 1 ???? 1 nnnnn ddddd"}, sizeField, secondRegister}
	byElement := encoding{[]string{
		"0 1 1 01111 01 l mmmmm ???? h 0 nnnnn ddddd",
		"0 0 1 01111 01 l mmmmm ???? 0 0 nnnnn ddddd",
		"0 1 1 01111 10 0 mmmmm ???? h 0 nnnnn ddddd",
	}, sizeField, func(c *core, w word, l lane) *cpu.Vector { return element(c, w, l.doubled()) }}
	return append(vector.instructions([]product{
		{"10rr", vFloats, complexProduct, lane.fusedAdd},    // fcmla
		{"11r0", vFloats, complexSum, onFloats(format.add)}, // fcadd
	}), byElement.instructions([]product{{"0rr1", vHS, complexProduct, lane.fusedAdd}})...)
}

// turned is lane i of the second operand times the imaginary unit, so many times.
func (v *operands) turned(i, quarters uint) uint64 {
	return v.get(v.m, i^quarters%2) ^ oneIf((quarters+1-i%2)&2 != 0)*v.signBit()
}

func complexProduct(v operands, f operation) (r cpu.Vector) {
	quarters := choose(v.word.bit(24), v.word.field(14, 13), v.word.field(12, 11))
	for i := range v.count(v.word) {
		v.set(&r, i, f(v.lane, v.get(v.d, i), v.get(v.n, i&^1+quarters%2), v.turned(i, quarters)))
	}
	return r
}

func complexSum(v operands, f operation) (r cpu.Vector) {
	for i := range v.count(v.word) {
		v.set(&r, i, f(v.lane, 0, v.get(v.n, i), v.turned(i, v.word.field(12, 12)*2+1)))
	}
	return r
}

// fromHalves works on singles made from the lower or, by the U bit, upper halves.
func fromHalves(v operands, f operation) (r cpu.Vector) {
	big := v.doubled()
	count := big.count(v.word)
	for i := range count {
		at := i + count*v.word.field(29, 29)
		big.set(&r, i, f(big, big.get(v.d, i), widenHalf(v.get(v.n, at)), widenHalf(v.get(v.m, at))))
	}
	return r
}

// widenHalf leaves a signalling NaN as one, for the operation to choose.
func widenHalf(x uint64) uint64 {
	return single.widenTo(x) &^ (oneIf(half.isSignalling(x)) * single.quietBit())
}

func (l lane) format() format       { return format(l.width).rounded(l.rounding) }
func (l lane) bits(x uint64) uint64 { return x & ones(l.width) }

func onFloat(f func(format, uint64) uint64) operation {
	return func(l lane, _, x, _ uint64) uint64 { return f(l.format(), l.bits(x)) }
}

func onFloats(f func(format, uint64, uint64) uint64) operation {
	return func(l lane, _, x, y uint64) uint64 { return f(l.format(), l.bits(x), l.bits(y)) }
}

func (l lane) fusedAdd(d, x, y uint64) uint64 {
	return l.format().mulAdd(l.bits(d), l.bits(x), l.bits(y))
}
func (l lane) fusedSub(d, x, y uint64) uint64 { return l.fusedAdd(d, x^l.signBit(), y) }

func (f format) equal(x, y uint64) uint64   { return -oneIf(f.value(x) == f.value(y)) }
func (f format) atLeast(x, y uint64) uint64 { return -oneIf(f.value(x) >= f.value(y)) }
func (f format) greater(x, y uint64) uint64 { return -oneIf(f.value(x) > f.value(y)) }

func (f format) halved() format { return format(f.width() / 2).rounded(f.rounding()) }

// widenTo converts a value of half this format's width.
func (f format) widenTo(x uint64) uint64 { return f.halved().convert(x&ones(f.width()/2), f) }

// narrowToOdd is fcvtxn: it truncates, and sets the last bit if anything was lost.
func (f format) narrowToOdd(x uint64) uint64 {
	r := f.convert(x, single)
	back := f.widenTo(r)
	if f.isNaN(x) || back == x {
		return r
	}
	return (r - oneIf(f.abs(back) > f.abs(x))) | 1
}

func (r rounding) toWhole(l lane, _, x, _ uint64) uint64 { return l.format().whole(l.bits(x), r) }

// toWholeWithin's U bit chooses FPCR's rounding.
func toWholeWithin(width uint) operation {
	return func(l lane, _, x, _ uint64) uint64 {
		return l.format().wholeWithin(l.bits(x), choose(l.unsigned, l.rounding, towardZero), width)
	}
}

// fixed takes the bits of fraction from a right shift's amount, which may be zero.
func (l lane) fixed(amount uint64) fixed { return fixed{l.width, uint(uint8(-amount)), l.unsigned} }

func (r rounding) toFixed(l lane, _, x, y uint64) uint64 {
	return l.format().toFixed(l.bits(x), l.fixed(y), r)
}

func (l lane) fromFixed(_, x, y uint64) uint64 { return l.format().fromFixed(x, l.fixed(y)) }
