package arm64

import (
	"math"
	"math/big"
)

// rounding is a way to choose between two neighbouring values, in the order of FPCR's field.
type rounding uint

const (
	nearestEven rounding = iota
	upward
	downward
	towardZero
	nearestAway
)

func (c *core) rounding() rounding { return rounding(c.Status.FPCR >> 22 & 3) }

func (r rounding) apply(v float64) float64 {
	switch r {
	case nearestEven:
		return math.RoundToEven(v)
	case upward:
		return math.Ceil(v)
	case downward:
		return math.Floor(v)
	case towardZero:
		return math.Trunc(v)
	}
	return math.Round(v)
}

// The host rounds only to nearest. After fesetround, a result is corrected: it is
// compared with the exact value, and moves one step if it fell on the wrong side.

// directSum corrects r, which is the value nearest to a + x*y.
func (f format) directSum(r uint64, a, x, y float64) uint64 {
	if f.rounding() == nearestEven {
		return r
	}
	return f.correctSum(r, a, x, y)
}

func (f format) correctSum(r uint64, a, x, y float64) uint64 {
	if !finite(a) || !finite(x) || !finite(y) {
		return r
	}
	exact := exactSum(a, x, y)
	if exact.Sign() == 0 && f.rounding() == downward && math.Signbit(a) != math.Signbit(x*y) {
		return f.sign()
	}
	return f.step(r, exact.Cmp(big.NewFloat(f.value(r))))
}

// directQuotient corrects r, which is the value nearest to x / y.
func (f format) directQuotient(r uint64, x, y float64) uint64 {
	if f.rounding() == nearestEven || !finite(x) || !finite(y) || y == 0 {
		return r
	}
	return f.step(r, exactSum(x, -f.value(r), y).Sign()*choose(y < 0, -1, 1))
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func exactSum(a, x, y float64) *big.Float {
	const enoughBits = 3 * 2100
	sum := new(big.Float).SetPrec(enoughBits).Mul(big.NewFloat(x), big.NewFloat(y))
	return sum.Add(sum, big.NewFloat(a))
}

// step moves r toward the exact value, if the rounding goes that way. side is 1
// if the exact value is greater, -1 if it is less, and 0 if it is r.
func (f format) step(r uint64, side int) uint64 {
	outward := choose(r&f.sign() != 0, -1, 1)
	if side != [...]int{upward: 1, downward: -1, towardZero: -outward}[f.rounding()] {
		return r
	}
	return r + uint64(side*outward)
}
