package arm64

import (
	"math/bits"

	"github.com/premain-go/premain/internal/cpu"
)

// The operations on integer lanes. See operation for their arguments.

func (lane) add(_, x, y uint64) uint64      { return x + y }
func (lane) sub(_, x, y uint64) uint64      { return x - y }
func (lane) multiply(_, x, y uint64) uint64 { return x * y }

func (l lane) less(x, y uint64) bool { return choose(l.unsigned, x < y, int64(x) < int64(y)) }

func (lane) equal(_, x, y uint64) uint64      { return -oneIf(x == y) }
func (l lane) greater(_, x, y uint64) uint64  { return -oneIf(l.less(y, x)) }
func (l lane) atLeast(_, x, y uint64) uint64  { return -oneIf(!l.less(x, y)) }
func (l lane) max(_, x, y uint64) uint64      { return choose(l.less(x, y), y, x) }
func (l lane) min(_, x, y uint64) uint64      { return choose(l.less(x, y), x, y) }
func (l lane) distance(_, x, y uint64) uint64 { return choose(l.less(x, y), y-x, x-y) }

// blend takes bits from yes where the mask has ones, and otherwise from no.
func blend(mask, yes, no uint64) uint64 { return yes&mask | no&^mask }

// accumulating combines the destination with f's result.
func accumulating(f, combine operation) operation {
	return func(l lane, d, x, y uint64) uint64 { return combine(l, 0, d, f(l, 0, x, y)) }
}

func swapped(f operation) operation {
	return func(l lane, d, x, y uint64) uint64 { return f(l, d, y, x) }
}

// highHalf is for addhn and subhn. Their U bit asks for rounding.
func highHalf(f operation) operation {
	return func(l lane, d, x, y uint64) uint64 {
		return (f(l, d, x, y) + oneIf(l.unsigned)<<(l.width/2-1)) >> (l.width / 2)
	}
}

func (l lane) signBit() uint64 { return 1 << (l.width - 1) }

// limit is the end of the lane's range that lies beyond x.
func (l lane) limit(x uint64) uint64 {
	if l.unsigned {
		return ones(l.width)
	}
	return choose(int64(x) < 0, -l.signBit(), l.signBit()-1)
}

func (l lane) saturate(x uint64) uint64 { return choose(l.extend(x) == x, x, l.limit(x)) }

func (l lane) addSaturating(_, x, y uint64) uint64 {
	sum := l.extend(x + y)
	return choose(l.less(sum, x) != l.less(y, 0), l.limit(x), sum)
}

func (l lane) subSaturating(_, x, y uint64) uint64 {
	difference := l.extend(x - y)
	if l.less(x, difference) == l.less(y, 0) {
		return difference
	}
	return choose(l.unsigned, 0, l.limit(x))
}

func (l lane) absSaturating(_, x, _ uint64) uint64 { return l.max(0, x, l.subSaturating(0, 0, x)) }

// Flipping the sign bit maps the signed range onto the unsigned one, in order.
func (l lane) addFlipped(d, x uint64) uint64 {
	return l.addSaturating(0, l.extend(d^l.signBit()), l.extend(x)) ^ l.signBit()
}

func (l lane) addUnsignedToSigned(d, x, _ uint64) uint64 { return l.asUnsigned().addFlipped(d, x) }
func (l lane) addSignedToUnsigned(d, x, _ uint64) uint64 { return l.asSigned().addFlipped(d, x) }

// fitting saturates f's result to half the width.
func fitting(f operation) operation {
	return func(l lane, d, x, y uint64) uint64 { return l.halved().saturate(f(l, d, x, y)) }
}

func fittingUnsigned(f operation) operation {
	return func(l lane, d, x, y uint64) uint64 {
		return l.halved().asUnsigned().saturate(l.max(0, f(l, d, x, y), 0))
	}
}

func (l lane) shiftRight(x uint64, by int) uint64 {
	return choose(l.unsigned, x>>by, uint64(int64(x)>>by))
}

// shift goes left by y's low byte, or right if that is negative.
func (l lane) shift(_, x, y uint64) uint64 {
	by := int(int8(y))
	if by < 0 {
		return l.shiftRight(x, -by)
	}
	return x << by
}

func (l lane) shiftRounding(_, x, y uint64) uint64 {
	if int8(y) < 0 {
		return l.shift(0, x, y) + l.shift(0, x, y+1)&1
	}
	return l.shift(0, x, y)
}

func saturatingLeft(shift operation) operation {
	return func(l lane, d, x, y uint64) uint64 {
		result := l.extend(shift(l, d, x, y))
		if by := int(int8(y)); by > 0 && l.shiftRight(result, by) != x {
			return l.limit(x)
		}
		return result
	}
}

func (l lane) shiftToUnsigned(d, x, y uint64) uint64 {
	return saturatingLeft(lane.shift)(l.asUnsigned(), d, l.max(0, x, 0), y)
}

// shiftInserting keeps the destination's bits where the shift leaves a gap.
func (l lane) shiftInserting(d, x, y uint64) uint64 {
	l = l.asUnsigned()
	return blend(l.shift(0, ones(l.width), y), l.shift(0, l.extend(x), y), d)
}

func (l lane) multiplyDoubling(_, x, y uint64) uint64 { return l.addSaturating(0, x*y, x*y) }

// multiplyFractions takes lanes as fixed-point numbers from -1 to 1.
func (l lane) multiplyFractions(_, x, y uint64) uint64 {
	return l.saturate(uint64(int64(x*y) >> (l.width - 1)))
}

// roundingFractions is keep*d + sign*x*y for such numbers, rounded to nearest.
func roundingFractions(keep, sign int64) operation {
	return func(l lane, d, x, y uint64) uint64 {
		return l.saturate(uint64(keep*int64(d) + (sign*int64(x*y)+1<<(l.width-2))>>(l.width-1)))
	}
}

func (lane) multiplyPolynomials(_, x, y uint64) uint64 { return carrylessProduct(x, y&0xff)[0] }

func carrylessProduct(x, y uint64) (r cpu.Vector) {
	for ; y != 0; y &= y - 1 {
		at := bits.TrailingZeros64(y)
		r[0] ^= x << at
		r[1] ^= x >> (64 - at)
	}
	return r
}
