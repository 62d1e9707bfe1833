package arm64

import "math"

// Reciprocals by Newton's method: an 8-bit estimate, which the architecture
// defines exactly, and the steps that refine it. The steps take zero times
// infinity as zero, so that the method also works for those two values.

// reciprocalOf maps 256 to 511, which stand for 0.5 to 1, to the same range
// standing for 1 to 2.
func reciprocalOf(a uint64) uint64 { return (1<<19/(2*a+1) + 1) / 2 }

// reciprocalRootOf is the same for 128 to 511.
func reciprocalRootOf(a uint64) uint64 {
	middle := choose(a < 256, 2*a+1, 2*(a|1))
	return uint64(math.Ceil(math.Sqrt(1<<28/float64(middle)))) / 2
}

func (l lane) reciprocalEstimate(_, x, _ uint64) uint64 {
	if a := l.bits(x) >> 23; a >= 256 {
		return reciprocalOf(a) << 23
	}
	return ones(32)
}

func (l lane) reciprocalRootEstimate(_, x, _ uint64) uint64 {
	if a := l.bits(x) >> 23; a >= 128 {
		return reciprocalRootOf(a) << 23
	}
	return ones(32)
}

func (f format) reciprocalEstimate(x uint64) uint64 {
	v := f.value(x)
	if v == 0 || math.IsInf(v, 0) || math.IsNaN(v) {
		return f.result(1/v, x)
	}
	fraction, exponent := math.Frexp(math.Abs(v))
	estimate := math.Ldexp(float64(reciprocalOf(uint64(fraction*512)))/256, -exponent)
	if f.is(half) && estimate < 0x1p-14 {
		estimate = math.Trunc(estimate*0x1p24) * 0x1p-24
	}
	if r := f.round(math.Copysign(estimate, v)); f.abs(r) != f.infinity() || f.rounding() == nearestEven {
		return r
	}
	return f.step(f.infinity()|x&f.sign(), choose(v < 0, 1, -1))
}

func (f format) reciprocalRootEstimate(x uint64) uint64 {
	v := f.value(x)
	if v <= 0 || math.IsInf(v, 0) || math.IsNaN(v) {
		return f.result(1/math.Sqrt(v), x)
	}
	fraction, exponent := math.Frexp(v)
	if exponent%2 != 0 {
		fraction, exponent = fraction/2, exponent+1
	}
	return f.round(math.Ldexp(float64(reciprocalRootOf(uint64(fraction*512)))/256, -exponent/2))
}

// reciprocalExponent is frecpx, which inverts the exponent's bits and drops the fraction.
func (f format) reciprocalExponent(x uint64) uint64 {
	if f.isNaN(x) {
		return f.pickNaN(x)
	}
	return x&f.sign() | min(^x&f.infinity(), f.infinity()-1<<f.fractionBits())
}

func (f format) mulExtended(x, y uint64) uint64 {
	if f.zeroTimesInfinity(x, y) {
		return f.round(2) | (x^y)&f.sign()
	}
	return f.mul(x, y)
}

// reciprocalStep is 2 - x*y.
func (f format) reciprocalStep(x, y uint64) uint64 {
	if f.zeroTimesInfinity(x, y) {
		return f.round(2)
	}
	return f.mulAdd(f.round(2), f.negate(x), y)
}

// reciprocalRootStep is (3 - x*y) / 2.
func (f format) reciprocalRootStep(x, y uint64) uint64 {
	if f.zeroTimesInfinity(x, y) {
		return f.round(1.5)
	}
	// Halving the larger factor is exact whenever the product matters.
	large, small := choose(f.abs(x) > f.abs(y), x, y), choose(f.abs(x) > f.abs(y), y, x)
	if f.abs(large) == f.infinity() {
		return f.mul(f.negate(x), y)
	}
	b, c := f.value(large)/-2, f.value(small)
	return f.directSum(f.result(f.fused(1.5, b, c), f.negate(x), y), 1.5, b, c)
}
