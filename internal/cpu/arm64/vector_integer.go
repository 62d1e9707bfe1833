package arm64

import (
	"math/bits"
	"slices"

	"github.com/premain-go/premain/internal/cpu"
)

func vectorIntegerInstructions() []instruction {
	return slices.Concat(bitwiseInstructions(), sameWidthInstructions(), mixedWidthInstructions(),
		oneOperandInstructions(), shiftInstructions(), byElementInstructions())
}

func bitwiseInstructions() []instruction {
	doubleword := func(word) uint { return 3 }
	binary := encoding{[]string{"0 q ? 01110 ?? 1 mmmmm 000111 nnnnn ddddd"}, doubleword, secondRegister}
	return binary.instructions([]product{
		{"0 00", v1D | v2D, each, func(_ lane, _, x, y uint64) uint64 { return x & y }},
		{"0 01", v1D | v2D, each, func(_ lane, _, x, y uint64) uint64 { return x &^ y }},
		{"0 11", v1D | v2D, each, func(_ lane, _, x, y uint64) uint64 { return x | ^y }},
		{"1 00", v1D | v2D, each, func(_ lane, _, x, y uint64) uint64 { return x ^ y }},
		{"1 01", v1D | v2D, each, func(_ lane, d, x, y uint64) uint64 { return blend(d, x, y) }}, // bsl
		{"1 10", v1D | v2D, each, func(_ lane, d, x, y uint64) uint64 { return blend(y, x, d) }}, // bit
		{"1 11", v1D | v2D, each, func(_ lane, d, x, y uint64) uint64 { return blend(y, d, x) }}, // bif
	})
}

func sameWidthInstructions() []instruction {
	same := encoding{[]string{"0 q ? s1110 zz 1 mmmmm ????? 1 nnnnn ddddd"}, sizeField, secondRegister}
	extra := encoding{[]string{"0 q ? s1110 zz 0 mmmmm 1 ???? 1 nnnnn ddddd"}, sizeField, secondRegister}
	return append(same.instructions([]product{
		{"0 10000", vAll | scalarD, each, lane.add},
		{"1 10000", vAll | scalarD, each, lane.sub},
		{"0 10011", vBHS, each, lane.multiply},
		{"1 10011", vB, each, lane.multiplyPolynomials},
		{"0 10010", vBHS, each, accumulating(lane.multiply, lane.add)},
		{"1 10010", vBHS, each, accumulating(lane.multiply, lane.sub)},
		{"u 00000", vBHS, each, func(_ lane, _, x, y uint64) uint64 { return (x + y) >> 1 }},     // hadd
		{"u 00010", vBHS, each, func(_ lane, _, x, y uint64) uint64 { return (x + y + 1) >> 1 }}, // rhadd
		{"u 00100", vBHS, each, func(_ lane, _, x, y uint64) uint64 { return (x - y) >> 1 }},     // hsub
		{"u 00001", vAll | scalarAll, each, lane.addSaturating},
		{"u 00101", vAll | scalarAll, each, lane.subSaturating},
		{"u 00110", vAll | scalarD, each, lane.greater},
		{"u 00111", vAll | scalarD, each, lane.atLeast},
		{"1 10001", vAll | scalarD, each, lane.equal},
		{"0 10001", vAll | scalarD, each, func(_ lane, _, x, y uint64) uint64 { return -oneIf(x&y != 0) }}, // cmtst
		{"u 01000", vAll | scalarD, each, lane.shift},
		{"u 01010", vAll | scalarD, each, lane.shiftRounding},
		{"u 01001", vAll | scalarAll, each, saturatingLeft(lane.shift)},
		{"u 01011", vAll | scalarAll, each, saturatingLeft(lane.shiftRounding)},
		{"u 01100", vBHS, each, lane.max},
		{"u 01101", vBHS, each, lane.min},
		{"u 01110", vBHS, each, lane.distance},
		{"u 01111", vBHS, each, accumulating(lane.distance, lane.add)},
		{"u 10100", vBHS, pairs, lane.max},
		{"u 10101", vBHS, pairs, lane.min},
		{"0 10111", vAll, pairs, lane.add},
		{"0 10110", vHS | scalarHS, each, lane.multiplyFractions},
		{"1 10110", vHS | scalarHS, each, roundingFractions(0, 1)},
	}), extra.instructions([]product{
		{"1 0000", vHS | scalarHS, each, roundingFractions(1, 1)},  // sqrdmlah
		{"1 0001", vHS | scalarHS, each, roundingFractions(1, -1)}, // sqrdmlsh
	})...)
}

func mixedWidthInstructions() []instruction {
	different := encoding{[]string{"0 q ? s1110 zz 1 mmmmm ???? 00 nnnnn ddddd"}, sizeField, secondRegister}
	return different.instructions([]product{
		{"u 0000", vBHS, long, lane.add},
		{"u 0001", vBHS, wide, lane.add},
		{"u 0010", vBHS, long, lane.sub},
		{"u 0011", vBHS, wide, lane.sub},
		{"u 0100", vBHS, narrow, highHalf(lane.add)},
		{"u 0110", vBHS, narrow, highHalf(lane.sub)},
		{"u 0111", vBHS, long, lane.distance},
		{"u 0101", vBHS, long, accumulating(lane.distance, lane.add)},
		{"u 1100", vBHS, long, lane.multiply},
		{"u 1000", vBHS, long, accumulating(lane.multiply, lane.add)},
		{"u 1010", vBHS, long, accumulating(lane.multiply, lane.sub)},
		{"0 1101", vHS | scalarHS, long, lane.multiplyDoubling},
		{"0 1001", vHS | scalarHS, long, accumulating(lane.multiplyDoubling, lane.addSaturating)},
		{"0 1011", vHS | scalarHS, long, accumulating(lane.multiplyDoubling, lane.subSaturating)},
		{"0 1110", vB | v1D | v2D, polynomialsLong, lane.multiplyPolynomials},
	})
}

func oneOperandInstructions() []instruction {
	unary := encoding{[]string{"0 q ? s1110 zz 10000 ????? 10 nnnnn ddddd"}, sizeField, zero}
	bytes := encoding{[]string{"0 q ? 01110 ?? 10000 00101 10 nnnnn ddddd"}, func(word) uint { return 0 }, zero}
	reducing := encoding{[]string{"0 q ? 01110 zz 11000 ????? 10 nnnnn ddddd"}, sizeField, zero}
	pair := encoding{[]string{"0 1 ? 11110 zz 11000 ????? 10 nnnnn ddddd"}, sizeField, zero}
	return slices.Concat(unary.instructions([]product{
		{"0 00000", vBHS, reversedWithin(64), nil},
		{"1 00000", vB | vH, reversedWithin(32), nil},
		{"0 00001", vB, reversedWithin(16), nil},
		{"u 00010", vBHS, pairsLong, lane.add},
		{"u 00110", vBHS, pairsLong, accumulating(lane.add, lane.add)},
		{"0 00011", vAll | scalarAll, each, lane.addUnsignedToSigned},
		{"1 00011", vAll | scalarAll, each, lane.addSignedToUnsigned},
		{"0 00100", vBHS, each, func(l lane, _, x, _ uint64) uint64 { return leadingSigns(x, l.width) }},
		{"1 00100", vBHS, each, func(l lane, _, x, _ uint64) uint64 { return leadingZeros(x, l.width) }},
		{"0 01000", vAll | scalarD, each, lane.greater},
		{"1 01000", vAll | scalarD, each, lane.atLeast},
		{"0 01001", vAll | scalarD, each, lane.equal},
		{"1 01001", vAll | scalarD, each, swapped(lane.atLeast)},
		{"0 01010", vAll | scalarD, each, swapped(lane.greater)},
		{"0 01011", vAll | scalarD, each, lane.distance},     // abs
		{"1 01011", vAll | scalarD, each, swapped(lane.sub)}, // neg
		{"0 00111", vAll | scalarAll, each, lane.absSaturating},
		{"1 00111", vAll | scalarAll, each, swapped(lane.subSaturating)},
		{"0 10010", vBHS, narrow, lane.add},                                                           // xtn
		{"u 10100", vBHS | scalarBHS, narrow, fitting(lane.add)},                                      // sqxtn, uqxtn
		{"1 10010", vBHS | scalarBHS, narrow, fittingUnsigned(lane.add)},                              // sqxtun
		{"1 10011", vBHS, long, func(l lane, _, x, _ uint64) uint64 { return x << l.halved().width }}, // shll
	}), bytes.instructions([]product{
		{"0 00", vB, each, func(_ lane, _, x, _ uint64) uint64 { return uint64(bits.OnesCount8(uint8(x))) }},
		{"1 00", vB, each, func(_ lane, _, x, _ uint64) uint64 { return ^x }},
		{"1 01", vB, each, func(_ lane, _, x, _ uint64) uint64 { return uint64(bits.Reverse8(uint8(x))) }},
	}), reducing.instructions([]product{
		{"0 11011", vB | vH | v4S, across, lane.add},
		{"u 00011", vB | vH | v4S, acrossLong, lane.add},
		{"u 01010", vB | vH | v4S, across, lane.max},
		{"u 11010", vB | vH | v4S, across, lane.min},
	}), pair.instructions([]product{{"0 11011", scalarD, pairs, lane.add}}))
}

// A shift by a constant has one field for both the lane's width and the amount.
// Its second operand is what a register would hold for the same shift: the
// amount in the low byte of each lane, and negative for the right.
func shiftScale(w word) uint { return uint(bits.Len(w.field(22, 20))) }

func leftAmount(c *core, w word, l lane) *cpu.Vector {
	return c.repeated(bitsOf(0), uint64(w.field(22, 16)-l.width))
}

func rightAmount(c *core, w word, l lane) *cpu.Vector {
	return c.repeated(bitsOf(0), uint64(w.field(22, 16)-2*l.width))
}

const shiftPattern = "0 q ? s11110 hhhh bbb ????? 1 nnnnn ddddd"

func shiftInstructions() []instruction {
	left := encoding{[]string{shiftPattern}, shiftScale, leftAmount}
	right := encoding{[]string{shiftPattern}, shiftScale, rightAmount}
	return append(left.instructions([]product{
		{"0 01010", vAll | scalarD, each, lane.shift},
		{"1 01010", vAll | scalarD, each, lane.shiftInserting},
		{"u 01110", vAll | scalarAll, each, saturatingLeft(lane.shift)},
		{"1 01100", vAll | scalarAll, each, lane.shiftToUnsigned},
		{"u 10100", vBHS, long, lane.shift},
	}), right.instructions([]product{
		{"u 00000", vAll | scalarD, each, lane.shift},
		{"u 00010", vAll | scalarD, each, accumulating(lane.shift, lane.add)},
		{"u 00100", vAll | scalarD, each, lane.shiftRounding},
		{"u 00110", vAll | scalarD, each, accumulating(lane.shiftRounding, lane.add)},
		{"1 01000", vAll | scalarD, each, lane.shiftInserting},
		{"0 10000", vBHS, narrow, lane.shift},
		{"0 10001", vBHS, narrow, lane.shiftRounding},
		{"u 10010", vBHS | scalarBHS, narrow, fitting(lane.shift)},
		{"u 10011", vBHS | scalarBHS, narrow, fitting(lane.shiftRounding)},
		{"1 10000", vBHS | scalarBHS, narrow, fittingUnsigned(lane.shift)},
		{"1 10001", vBHS | scalarBHS, narrow, fittingUnsigned(lane.shiftRounding)},
	})...)
}

func byElementInstructions() []instruction {
	byElement := encoding{[]string{"0 q ? s1111 zz l mmmmm ???? h 0 nnnnn ddddd"}, sizeField, element}
	return byElement.instructions([]product{
		{"0 1000", vHS, each, lane.multiply},
		{"1 0000", vHS, each, accumulating(lane.multiply, lane.add)},
		{"1 0100", vHS, each, accumulating(lane.multiply, lane.sub)},
		{"u 1010", vHS, long, lane.multiply},
		{"u 0010", vHS, long, accumulating(lane.multiply, lane.add)},
		{"u 0110", vHS, long, accumulating(lane.multiply, lane.sub)},
		{"0 1011", vHS | scalarHS, long, lane.multiplyDoubling},
		{"0 0011", vHS | scalarHS, long, accumulating(lane.multiplyDoubling, lane.addSaturating)},
		{"0 0111", vHS | scalarHS, long, accumulating(lane.multiplyDoubling, lane.subSaturating)},
		{"0 1100", vHS | scalarHS, each, lane.multiplyFractions},
		{"0 1101", vHS | scalarHS, each, roundingFractions(0, 1)},
		{"1 1101", vHS | scalarHS, each, roundingFractions(1, 1)},
		{"1 1111", vHS | scalarHS, each, roundingFractions(1, -1)},
	})
}

// reversedWithin turns the lanes round in each group of so many bits.
func reversedWithin(group uint) layout {
	return func(v operands, _ operation) (r cpu.Vector) {
		for i := range v.count(v.word) {
			v.set(&r, i, v.get(v.n, i^(group/v.width-1)))
		}
		return r
	}
}

// polynomialsLong is long, but also for 64-bit lanes, whose product fills the register.
func polynomialsLong(v operands, f operation) cpu.Vector {
	if v.unsigned = true; v.width < 64 {
		return long(v, f)
	}
	part := oneIf(v.word.full())
	return carrylessProduct(v.n[part], v.m[part])
}
