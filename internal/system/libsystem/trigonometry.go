package libsystem

import "math"

// Go reduces an angle with too few bits of π, so that sin(M_PI) is wrong from its
// 15th digit on, and sin(1000*M_PI) from its 11th. These reduce it first.

// quarterTurns gives x as a count of right angles and a rest of at most half of one.
func quarterTurns(x float64) (count int, rest twoPart) {
	halfPi, further := twoPart{math.Pi / 2, 6.123233995736766e-17}, -1.4973849048591698e-33
	turns := twoPart{high: -math.Round(x * (2 / math.Pi))}
	rest = twoPart{high: x}.plus(turns.times(twoPart{high: halfPi.high}))
	rest = rest.plus(turns.times(twoPart{halfPi.low, further}))
	return int(-turns.high), rest
}

// needsReduction leaves huge angles to Go, which has another method for them.
func needsReduction(x float64) bool { return math.Pi/4 < math.Abs(x) && math.Abs(x) < 1<<29 }

func sinOf(count int, rest twoPart) float64 {
	sign := float64(1 - count&2)
	if count&1 == 0 {
		return sign * (math.Sin(rest.high) + rest.low)
	}
	return sign * (math.Cos(rest.high) - rest.low*rest.high)
}

func sin(x float64) float64 {
	if !needsReduction(x) {
		return math.Sin(x)
	}
	return sinOf(quarterTurns(x))
}

func cos(x float64) float64 {
	if !needsReduction(x) {
		return math.Cos(x)
	}
	count, rest := quarterTurns(x)
	return sinOf(count+1, rest)
}

func tan(x float64) float64 {
	if !needsReduction(x) {
		return math.Tan(x)
	}
	count, rest := quarterTurns(x)
	return sinOf(count, rest) / sinOf(count+1, rest)
}

// Near 1, Go's asin and acos subtract nearly equal numbers.

func asin(x float64) float64 { return math.Atan2(x, math.Sqrt((1-x)*(1+x))) }
func acos(x float64) float64 { return math.Atan2(math.Sqrt((1-x)*(1+x)), x) }

func sinPi(x float64) float64 {
	if x = math.Remainder(x, 2); math.Abs(x) > 0.5 {
		x = math.Copysign(1, x) - x
	}
	return sin(x * math.Pi)
}

func cosPi(x float64) float64 { return sinPi(0.5 - math.Abs(math.Remainder(x, 2))) }
