package libsystem

import (
	"math"
	"math/big"
	"math/bits"
	"math/cmplx"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/system/builtin"
)

// arithmeticFuncs are stdlib.h's for integers, complex.h's, and those that the
// compiler calls where the CPU has no instruction.
func arithmeticFuncs() builtin.Funcs {
	return builtin.Funcs{
		"abs":  func(t *cpu.Thread) error { return t.ReturnInt(max(t.Int(0), -t.Int(0))) },
		"labs": labs, "llabs": labs, "imaxabs": labs,
		"div": div, "ldiv": ldiv, "lldiv": ldiv, "imaxdiv": ldiv,

		"__udivti3": division(false, quotient), "__umodti3": division(false, remainder),
		"__divti3": division(true, quotient), "__modti3": division(true, remainder),
		"__floattidf": fromInt128(true, double), "__floatuntidf": fromInt128(false, double),
		"__floattisf": fromInt128(true, single), "__floatuntisf": fromInt128(false, single),
		"__fixdfti": toInt128(double), "__fixunsdfti": toInt128(double),
		"__fixsfti": toInt128(single), "__fixunssfti": toInt128(single),
		"__powidf2": powi(double), "__powisf2": powi(single),

		"__muldc3": complexOperator(double, multiply), "__mulsc3": complexOperator(single, multiply),
		"__divdc3": complexOperator(double, divide), "__divsc3": complexOperator(single, divide),
		"cpow": complexOperator(double, cmplx.Pow),
		"cexp": complexFunction(cmplx.Exp), "clog": complexFunction(cmplx.Log), "csqrt": complexFunction(cmplx.Sqrt),
		"csin": complexFunction(cmplx.Sin), "ccos": complexFunction(cmplx.Cos), "ctan": complexFunction(cmplx.Tan),
		"conj": complexFunction(cmplx.Conj), "creal": nothing, "crealf": nothing,
		"cimag": func(t *cpu.Thread) error { return t.ReturnDouble(t.Double(1)) }, "cimagf": cimagf,
		"cabs": func(t *cpu.Thread) error { return t.ReturnDouble(hypot(t.Double(0), t.Double(1))) },
		"carg": func(t *cpu.Thread) error { return t.ReturnDouble(math.Atan2(t.Double(1), t.Double(0))) },

		// These probe a large frame page by page, and must change no register.
		"__chkstk_darwin": nothing, "___chkstk_darwin": nothing,
	}
}

func nothing(*cpu.Thread) error { return nil }

func labs(t *cpu.Thread) error { return t.ReturnInt(max(int(t.Arg(0)), -int(t.Arg(0)))) }

func divisionByZero() error { return &cpu.Signal{Number: cpu.SIGFPE, Reason: "division by zero"} }

func div(t *cpu.Thread) error {
	if t.Int(1) == 0 {
		return divisionByZero()
	}
	return t.Return(uint64(uint32(t.Int(0)/t.Int(1))) | uint64(t.Int(0)%t.Int(1))<<32)
}

func ldiv(t *cpu.Thread) error {
	a, b := int64(t.Arg(0)), int64(t.Arg(1))
	if b == 0 {
		return divisionByZero()
	}
	return t.ReturnPair(uint64(a/b), uint64(a%b))
}

type uint128 struct{ low, high uint64 }

func (a uint128) minus(b uint128) (difference uint128, borrowed bool) {
	low, borrow := bits.Sub64(a.low, b.low, 0)
	high, borrow := bits.Sub64(a.high, b.high, borrow)
	return uint128{low, high}, borrow != 0
}

func (a uint128) negatedIf(negative bool) uint128 {
	if negative {
		a, _ = uint128{}.minus(a)
	}
	return a
}

func (a uint128) dividedBy(b uint128) (q, r uint128) {
	if b.high == 0 {
		q.high = a.high / b.low
		q.low, r.low = bits.Div64(a.high%b.low, a.low, b.low)
		return q, r
	}
	// Dividing by b's top 64 bits gives the quotient, or one more (Hacker's Delight, 9-5).
	shift := bits.LeadingZeros64(b.high)
	estimate, _ := bits.Div64(a.high>>1, a.high<<63|a.low>>1, b.high<<shift|b.low>>(64-shift))
	q.low = max(estimate>>(63-shift), 1) - 1
	high, low := bits.Mul64(b.low, q.low)
	r, _ = a.minus(uint128{low, high + b.high*q.low})
	if less, borrowed := r.minus(b); !borrowed {
		q.low, r = q.low+1, less
	}
	return q, r
}

// magnitudeArg reads the 128-bit integer in arguments i and i+1.
func magnitudeArg(t *cpu.Thread, i int, signed bool) (magnitude uint128, negative bool) {
	negative = signed && int64(t.Arg(i+1)) < 0
	return uint128{t.Arg(i), t.Arg(i + 1)}.negatedIf(negative), negative
}

const (
	quotient = iota
	remainder
)

func division(signed bool, part int) cpu.Func {
	return func(t *cpu.Thread) error {
		a, aNegative := magnitudeArg(t, 0, signed)
		b, bNegative := magnitudeArg(t, 2, signed)
		if b == (uint128{}) {
			return divisionByZero()
		}
		q, r := a.dividedBy(b)
		result := [...]uint128{quotient: q.negatedIf(aNegative != bNegative), remainder: r.negatedIf(aNegative)}[part]
		return t.ReturnPair(result.low, result.high)
	}
}

func fromInt128(signed bool, p precision) cpu.Func {
	return func(t *cpu.Thread) error {
		n, negative := magnitudeArg(t, 0, signed)
		whole := new(big.Int).SetBits([]big.Word{big.Word(n.low), big.Word(n.high)})
		if negative {
			whole.Neg(whole)
		}
		if p == single {
			value, _ := new(big.Float).SetInt(whole).Float32()
			return t.ReturnFloat(value)
		}
		value, _ := whole.Float64()
		return t.ReturnDouble(value)
	}
}

func toInt128(p precision) cpu.Func {
	return func(t *cpu.Thread) error {
		x := p.arg(t, 0)
		n := uint128{uint64(math.Mod(math.Abs(x), 0x1p64)), uint64(math.Abs(x) / 0x1p64)}.negatedIf(x < 0)
		return t.ReturnPair(n.low, n.high)
	}
}

func powi(p precision) cpu.Func {
	return func(t *cpu.Thread) error { return p.result(t, pow(p.arg(t, 0), float64(t.Int(0)))) }
}

func multiply(a, b complex128) complex128 { return a * b }
func divide(a, b complex128) complex128   { return a / b }

func complexOperator(p precision, f func(a, b complex128) complex128) cpu.Func {
	return func(t *cpu.Thread) error {
		z := f(complex(p.arg(t, 0), p.arg(t, 1)), complex(p.arg(t, 2), p.arg(t, 3)))
		return p.pair(t, real(z), imag(z))
	}
}

func complexFunction(f func(complex128) complex128) cpu.Func {
	return complexOperator(double, func(z, _ complex128) complex128 { return f(z) })
}

func cimagf(t *cpu.Thread) error {
	if t.ABI.Arch == cpu.X86_64 {
		return t.ReturnFloat(math.Float32frombits(uint32(t.V[0][0] >> 32)))
	}
	return t.ReturnFloat(t.Float(1))
}
