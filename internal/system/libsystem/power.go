package libsystem

import "math"

// Programs count on pow(10, 15) and log10(1000) being exact, as they are on a
// Mac. Go's are not, so powers and logarithms are computed here with about 60
// bits, and rounded once.

// twoPart is the unevaluated sum of a double and a much smaller one.
type twoPart struct{ high, low float64 }

var (
	ln2    = twoPart{math.Ln2, 2.3190468138462996e-17}
	ln10   = twoPart{math.Ln10, -2.1707562233822494e-16}
	log2E  = twoPart{math.Log2E, 2.0355273740931033e-17}
	log10E = twoPart{math.Log10E, 1.098319650216765e-17}
)

func exactSum(a, b float64) twoPart {
	sum := a + b
	fromB := sum - a
	return twoPart{sum, (a - (sum - fromB)) + (b - fromB)}
}

func (a twoPart) plus(b twoPart) twoPart {
	sum := exactSum(a.high, b.high)
	return exactSum(sum.high, sum.low+a.low+b.low)
}

func (a twoPart) times(b twoPart) twoPart {
	// The conversion keeps the compiler from fusing the product into a later sum.
	high := float64(a.high * b.high)
	return exactSum(high, math.FMA(a.high, b.high, -high)+(a.high*b.low+a.low*b.high))
}

// preciseLog needs a positive, finite x. It sums 2*atanh((m-1)/(m+1)) for x's
// mantissa m.
func preciseLog(x float64) twoPart {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = 2*m, exponent-1
	}
	below := exactSum(m, 1)
	s := twoPart{high: (m - 1) / below.high}
	s.low = (math.FMA(-s.high, below.high, m-1) - s.high*below.low) / below.high
	square := s.times(s)
	z := square.high
	tail := z * (1./5 + z*(1./7+z*(1./9+z*(1./11+z*(1./13+z*(1./15+z*(1./17+z*(1./19+z*(1./21+z*(1./23+z/25))))))))))
	third := twoPart{1. / 3, 1.850371707708594e-17}
	half := s.plus(s.times(square).times(third.plus(twoPart{high: tail})))
	return ln2.times(twoPart{high: float64(exponent)}).plus(twoPart{2 * half.high, 2 * half.low})
}

// expOfProduct is e to the power x*factor.
func expOfProduct(x float64, factor twoPart) float64 {
	const beyondRange = 800
	if rough := x * factor.high; !(math.Abs(rough) < beyondRange) {
		return math.Exp(rough)
	}
	power := factor.times(twoPart{high: x})
	doublings := math.Round(power.high * math.Log2E)
	r := power.plus(ln2.times(twoPart{high: -doublings}))
	z := r.high
	tail := z * (1./6 + z*(1./24+z*(1./120+z*(1./720+z*(1./5040+z*(1./40320+z*(1./362880+z*(1./3628800+
		z*(1./39916800+z*(1./479001600+z*(1./6227020800+z*(1./87178291200+z/1307674368000))))))))))))
	sum := twoPart{high: 1}.plus(r.plus(r.times(r).times(exactSum(0.5, tail))))
	return math.Ldexp(sum.high, int(doublings))
}

func isPositiveFinite(x float64) bool { return 0 < x && x <= math.MaxFloat64 }

func scaledLog(x float64, scale twoPart) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return preciseLog(x).times(scale).high
}

func log(x float64) float64   { return scaledLog(x, twoPart{high: 1}) }
func log2(x float64) float64  { return scaledLog(x, log2E) }
func log10(x float64) float64 { return scaledLog(x, log10E) }
func exp(x float64) float64   { return expOfProduct(x, twoPart{high: 1}) }
func exp2(x float64) float64  { return expOfProduct(x, ln2) }
func exp10(x float64) float64 { return expOfProduct(x, ln10) }

func pow(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case !isPositiveFinite(math.Abs(x)) || !isPositiveFinite(math.Abs(y)) || x < 0 && y != math.Trunc(y):
		return math.Pow(x, y)
	case x < 0 && math.Mod(y, 2) != 0:
		return -expOfProduct(y, preciseLog(-x))
	}
	return expOfProduct(y, preciseLog(math.Abs(x)))
}
