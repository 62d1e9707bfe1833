package arm64

import "math"

// Floating-point arithmetic is done on the host's float64, which holds any half
// or single exactly and has bits enough that rounding twice does no harm. What
// differs between CPUs is handled here: which NaN results, and what a conversion
// gives when it is out of range.

// format is a floating-point type, named by its width, and above that the way
// in which results are rounded. Values are bit patterns.
type format uint

const (
	half   format = 16
	single format = 32
	double format = 64
)

func (f format) width() uint               { return uint(f & 0xff) }
func (f format) rounding() rounding        { return rounding(f >> 8) }
func (f format) rounded(r rounding) format { return f&0xff | format(r)<<8 }
func (f format) is(other format) bool      { return f.width() == other.width() }

func (f format) fractionBits() uint { return [4]uint{10, 23, 52, 52}[f/32&3] }
func (f format) sign() uint64       { return 1 << ((f - 1) & 63) }
func (f format) quietBit() uint64   { return 1 << (f.fractionBits() - 1) }
func (f format) infinity() uint64   { return f.sign() - 1<<f.fractionBits() }
func (f format) defaultNaN() uint64 { return f.infinity() | f.quietBit() }
func (f format) bias() int          { return int(f.infinity() >> f.fractionBits() >> 1) }

func (f format) abs(x uint64) uint64        { return x & (f.sign() - 1) }
func (f format) negate(x uint64) uint64     { return x ^ f.sign() }
func (f format) isNaN(x uint64) bool        { return f.abs(x) > f.infinity() }
func (f format) isSignalling(x uint64) bool { return f.isNaN(x) && x&f.quietBit() == 0 }

// value widens x, exactly.
func (f format) value(x uint64) float64 {
	switch format(f.width()) {
	case double:
		return math.Float64frombits(x)
	case single:
		return float64(math.Float32frombits(uint32(x)))
	}
	// A half's bits, moved into a double's fields, are off by the biases.
	magnitude := math.Float64frombits(f.abs(x)<<42) * 0x1p1008
	if f.abs(x) >= f.infinity() {
		magnitude = choose(f.isNaN(x), math.NaN(), math.Inf(1))
	}
	return choose(x&f.sign() != 0, -magnitude, magnitude)
}

// round gives the nearest value of the format.
func (f format) round(v float64) uint64 {
	switch {
	case math.IsNaN(v):
		return f.defaultNaN()
	case f.is(double):
		return math.Float64bits(v)
	case f.is(single):
		return uint64(math.Float32bits(float32(v)))
	}
	sign, magnitude := oneIf(math.Signbit(v))*f.sign(), min(math.Abs(v), 0x1p16)
	_, exponent := math.Frexp(max(magnitude, 0x1p-14))
	// A significand that rounds up carries into the exponent, and on to infinity.
	return sign | (uint64(exponent+13)<<10 + uint64(math.RoundToEven(math.Ldexp(magnitude, 11-exponent))))
}

// result rounds v. If it is a NaN, the first signalling operand wins, then the
// first quiet one, and the default NaN comes last.
func (f format) result(v float64, operands ...uint64) uint64 {
	if !math.IsNaN(v) {
		return f.round(v)
	}
	return f.pickNaN(operands...)
}

func (f format) pickNaN(operands ...uint64) uint64 {
	for _, x := range operands {
		if f.isSignalling(x) {
			return x | f.quietBit()
		}
	}
	for _, x := range operands {
		if f.isNaN(x) {
			return x
		}
	}
	return f.defaultNaN()
}

func (f format) add(x, y uint64) uint64 {
	a, b := f.value(x), f.value(y)
	return f.directSum(f.result(a+b, x, y), a, b, 1)
}

func (f format) sub(x, y uint64) uint64 {
	a, b := f.value(x), f.value(y)
	return f.directSum(f.result(a-b, x, y), a, b, -1)
}

func (f format) mul(x, y uint64) uint64 {
	a, b := f.value(x), f.value(y)
	return f.directSum(f.result(a*b, x, y), math.Copysign(0, a*b), a, b)
}

func (f format) div(x, y uint64) uint64 {
	a, b := f.value(x), f.value(y)
	return f.directQuotient(f.result(a/b, x, y), a, b)
}

func (f format) sqrt(x uint64) uint64 {
	r := f.result(math.Sqrt(f.value(x)), x)
	return f.directQuotient(r, f.value(x), f.value(r))
}

func (f format) max(x, y uint64) uint64 { return f.result(max(f.value(x), f.value(y)), x, y) }
func (f format) min(x, y uint64) uint64 { return f.result(min(f.value(x), f.value(y)), x, y) }

func (f format) negatedMul(x, y uint64) uint64 { return f.negate(f.mul(x, y)) }
func (f format) maxNumber(x, y uint64) uint64  { return f.max(f.numbers(x, y)) }
func (f format) minNumber(x, y uint64) uint64  { return f.min(f.numbers(x, y)) }

// numbers replaces a lone quiet NaN with the other operand.
func (f format) numbers(x, y uint64) (uint64, uint64) {
	switch {
	case f.isSignalling(x) || f.isSignalling(y) || f.isNaN(x) == f.isNaN(y):
		return x, y
	case f.isNaN(x):
		return y, y
	}
	return x, x
}

func (f format) zeroTimesInfinity(x, y uint64) bool {
	return min(f.abs(x), f.abs(y)) == 0 && max(f.abs(x), f.abs(y)) == f.infinity()
}

// mulAdd is a + x*y, rounded once.
func (f format) mulAdd(a, x, y uint64) uint64 {
	if f.zeroTimesInfinity(x, y) && !f.isSignalling(a) {
		return f.defaultNaN()
	}
	addend, b, c := f.value(a), f.value(x), f.value(y)
	return f.directSum(f.result(f.fused(addend, b, c), a, x, y), addend, b, c)
}

// fused is a + x*y, in a form that rounds to the format as the exact result does.
func (f format) fused(a, x, y float64) float64 {
	if f.is(double) {
		return math.FMA(x, y, a)
	}
	product := float64(x * y) // exact
	sum := product + a
	part := sum - a
	return toOdd(sum, (product-part)+(a-(sum-part)))
}

// toOdd turns v, the nearest double to v+lost, into the neighbour of v+lost whose
// last bit is set. That bit tells a later rounding that the value was no tie.
func toOdd(v, lost float64) float64 {
	if math.Abs(lost) > 0 && math.Float64bits(v)&1 == 0 {
		return math.Nextafter(v, math.Copysign(math.Inf(1), lost))
	}
	return v
}

// compare gives the flags of fcmp.
func (f format) compare(x, y uint64) uint64 {
	switch a, b := f.value(x), f.value(y); {
	case a < b:
		return flagN
	case a > b:
		return flagC
	case a == b:
		return flagZ | flagC
	}
	return flagC | flagV
}

// convert changes a value's format. A NaN keeps its sign and its payload's top.
func (f format) convert(x uint64, to format) uint64 {
	if !f.isNaN(x) {
		v := f.value(x)
		return to.directSum(to.round(v), math.Copysign(0, v), v, 1)
	}
	payload := x << (64 - f.fractionBits()) >> (64 - to.fractionBits())
	return oneIf(x&f.sign() != 0)*to.sign() | to.defaultNaN() | payload
}

func (f format) whole(x uint64, r rounding) uint64 { return f.result(r.apply(f.value(x)), x) }

// wholeWithin is whole for frint32 and frint64, where whatever does not fit an
// integer of that width becomes the most negative one.
func (f format) wholeWithin(x uint64, r rounding, width uint) uint64 {
	v, limit := r.apply(f.value(x)), powerOfTwo(int(width)-1)
	return f.round(choose(-limit <= v && v < limit, v, -limit))
}

func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+double.bias()) << 52) }

// fixed is an integer type, with perhaps some bits after the binary point.
type fixed struct {
	width, fraction uint
	unsigned        bool
}

// toFixed saturates, and turns a NaN into zero.
func (f format) toFixed(x uint64, to fixed, r rounding) uint64 {
	v := r.apply(f.value(x) * powerOfTwo(int(to.fraction)))
	magnitudeBits := to.width - uint(oneIf(!to.unsigned))
	switch limit := powerOfTwo(int(magnitudeBits)); {
	case math.IsNaN(v) || to.unsigned && v < 0:
		return 0
	case v >= limit:
		return ones(magnitudeBits)
	case to.unsigned:
		return uint64(v)
	default:
		return uint64(int64(max(v, -limit))) & ones(to.width)
	}
}

func (f format) fromFixed(x uint64, from fixed) uint64 {
	negative := !from.unsigned && signExtend(x, from.width) < 0
	magnitude := choose(negative, -x, x) & ones(from.width)
	// Two doubles hold the exact value.
	unit := choose[float64](negative, -1, 1) * powerOfTwo(-int(from.fraction))
	high, low := float64(magnitude&^ones(32))*unit, float64(magnitude&ones(32))
	return f.directSum(f.round(f.fused(high, low, unit)), high, low, unit)
}

// expand decodes the 8-bit constant of fmov: a sign, 3 bits of exponent, 4 of fraction.
func (f format) expand(imm uint) uint64 {
	v := float64(16+imm&15) * powerOfTwo(int(imm>>4&7^4)-7)
	return f.round(choose(imm&0x80 != 0, -v, v))
}
