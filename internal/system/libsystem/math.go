package libsystem

import (
	"math"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// precision is a floating-point type. All are computed as doubles, which is
// what a long double is on arm64.
type precision uint8

const (
	double precision = iota
	single
	extended
)

func (p precision) onX87(t *cpu.Thread) bool { return p == extended && t.ABI.Arch == cpu.X86_64 }

// arg is the i-th floating-point argument.
func (p precision) arg(t *cpu.Thread, i int) float64 {
	switch {
	case p == single:
		return float64(t.Float(i))
	case p.onX87(t):
		stack := t.Variadic(0)
		for range i {
			stack.LongDouble()
		}
		return stack.LongDouble()
	}
	return t.Double(i)
}

func (p precision) result(t *cpu.Thread, value float64) error {
	switch p {
	case single:
		return t.ReturnFloat(float32(value))
	case extended:
		return t.ReturnLongDouble(value)
	}
	return t.ReturnDouble(value)
}

// pair ends a built-in with a structure of two floats or two doubles.
func (p precision) pair(t *cpu.Thread, first, second float64) error {
	a, b := math.Float64bits(first), math.Float64bits(second)
	if p == single {
		a, b = uint64(math.Float32bits(float32(first))), uint64(math.Float32bits(float32(second)))
		if t.ABI.Arch == cpu.X86_64 {
			a |= b << 32
		}
	}
	t.V[0], t.V[1] = cpu.Vector{a}, cpu.Vector{b}
	return nil
}

func (p precision) store(t *cpu.Thread, to mem.Addr, value float64) {
	switch {
	case p == single:
		t.Mem.SetU32(to, math.Float32bits(float32(value)))
	case p.onX87(t):
		const bias, special = 16383, 0x7fff
		fraction, exponent := math.Frexp(math.Abs(value))
		mantissa, top := uint64(fraction*(1<<53))<<11, exponent-1+bias
		if value == 0 {
			top = 0
		} else if !(fraction < 1) {
			mantissa, top = math.Float64bits(value)<<11|1<<63, special
		}
		t.Mem.SetU64(to, mantissa)
		t.Mem.SetU16(to+8, uint16(top)|uint16(math.Float64bits(value)>>48)&0x8000)
	default:
		t.Mem.SetU64(to, math.Float64bits(value))
	}
}

type mathFunc func(*cpu.Thread, precision) error

// mathTable adds each function in its three precisions.
type mathTable builtin.Funcs

func (table mathTable) add(name string, f mathFunc) {
	table[name] = func(t *cpu.Thread) error { return f(t, double) }
	table[name+"f"] = func(t *cpu.Thread) error { return f(t, single) }
	table[name+"l"] = func(t *cpu.Thread) error { return f(t, extended) }
}

func mathFuncs() builtin.Funcs {
	table := make(mathTable, 256)
	for _, f := range [...]struct {
		name string
		of   func(float64) float64
	}{
		{"sin", sin}, {"cos", cos}, {"tan", tan}, {"asin", asin}, {"acos", acos}, {"atan", math.Atan},
		{"sinh", math.Sinh}, {"cosh", math.Cosh}, {"tanh", math.Tanh},
		{"asinh", math.Asinh}, {"acosh", math.Acosh}, {"atanh", math.Atanh},
		{"exp", exp}, {"exp2", exp2}, {"__exp10", exp10}, {"expm1", math.Expm1},
		{"log", log}, {"log2", log2}, {"log10", log10}, {"log1p", math.Log1p}, {"logb", math.Logb},
		{"sqrt", math.Sqrt}, {"cbrt", math.Cbrt}, {"fabs", math.Abs},
		{"erf", math.Erf}, {"erfc", math.Erfc}, {"tgamma", math.Gamma}, {"lgamma", lgamma},
		{"floor", math.Floor}, {"ceil", math.Ceil}, {"trunc", math.Trunc}, {"round", math.Round},
		{"rint", math.RoundToEven}, {"nearbyint", math.RoundToEven},
		{"j0", math.J0}, {"j1", math.J1}, {"y0", math.Y0}, {"y1", math.Y1}, {"__sinpi", sinPi}, {"__cospi", cosPi},
	} {
		table.add(f.name, func(t *cpu.Thread, p precision) error { return p.result(t, f.of(p.arg(t, 0))) })
	}
	for _, f := range [...]struct {
		name string
		of   func(x, y float64) float64
	}{
		{"pow", pow}, {"atan2", math.Atan2}, {"hypot", hypot}, {"fmod", math.Mod}, {"remainder", math.Remainder},
		{"copysign", math.Copysign}, {"fdim", fdim}, {"fmax", fmax}, {"fmin", fmin},
	} {
		table.add(f.name, func(t *cpu.Thread, p precision) error { return p.result(t, f.of(p.arg(t, 0), p.arg(t, 1))) })
	}
	for _, f := range [...]struct {
		name string
		of   mathFunc
	}{
		{"lround", toInteger(math.Round)}, {"llround", toInteger(math.Round)},
		{"lrint", toInteger(math.RoundToEven)}, {"llrint", toInteger(math.RoundToEven)},
		{"fma", fma}, {"ldexp", ldexp}, {"scalbn", ldexp}, {"scalbln", scalbln}, {"frexp", frexp}, {"modf", modf},
		{"ilogb", ilogb}, {"nextafter", nextafter}, {"remquo", remquo}, {"nan", nan}, {"__fpclassify", fpclassify},
	} {
		table.add(f.name, f.of)
	}
	table["__fpclassifyd"] = table["__fpclassify"]
	table["__sincos_stret"] = func(t *cpu.Thread) error { return sincos(t, double) }
	table["__sincosf_stret"] = func(t *cpu.Thread) error { return sincos(t, single) }
	table["fegetround"] = returns(0)
	return builtin.Funcs(table)
}

func sincos(t *cpu.Thread, p precision) error {
	x := p.arg(t, 0)
	return p.pair(t, sin(x), cos(x))
}

func hypot(x, y float64) float64 {
	if sum := math.FMA(x, x, y*y); 0x1p-900 < sum && sum < 0x1p900 {
		return math.Sqrt(sum)
	}
	return math.Hypot(x, y)
}

func lgamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

func fdim(x, y float64) float64 {
	if x <= y {
		return 0
	}
	return x - y
}

func fmax(x, y float64) float64 {
	if math.IsNaN(x) || y > x {
		return y
	}
	return x
}

func fmin(x, y float64) float64 { return -fmax(-x, -y) }

func toInteger(round func(float64) float64) mathFunc {
	return func(t *cpu.Thread, p precision) error { return t.ReturnInt(int(round(p.arg(t, 0)))) }
}

func fma(t *cpu.Thread, p precision) error {
	return p.result(t, math.FMA(p.arg(t, 0), p.arg(t, 1), p.arg(t, 2)))
}

func ldexp(t *cpu.Thread, p precision) error { return p.result(t, math.Ldexp(p.arg(t, 0), t.Int(0))) }

func scalbln(t *cpu.Thread, p precision) error {
	return p.result(t, math.Ldexp(p.arg(t, 0), min(max(int(t.Arg(0)), math.MinInt32), math.MaxInt32)))
}

func frexp(t *cpu.Thread, p precision) error {
	fraction, exponent := math.Frexp(p.arg(t, 0))
	setInts(t.Mem, t.Ptr(0), exponent)
	return p.result(t, fraction)
}

func modf(t *cpu.Thread, p precision) error {
	whole, fraction := math.Modf(p.arg(t, 0))
	if p.store(t, t.Ptr(0), whole); math.IsInf(whole, 0) {
		fraction = math.Copysign(0, whole)
	}
	return p.result(t, fraction)
}

func ilogb(t *cpu.Thread, p precision) error {
	if x := p.arg(t, 0); !math.IsNaN(x) {
		return t.ReturnInt(math.Ilogb(x))
	}
	return t.ReturnInt(math.MinInt32)
}

func nextafter(t *cpu.Thread, p precision) error {
	if p == single {
		return t.ReturnFloat(math.Nextafter32(t.Float(0), t.Float(1)))
	}
	return p.result(t, math.Nextafter(p.arg(t, 0), p.arg(t, 1)))
}

func remquo(t *cpu.Thread, p precision) error {
	x, y := p.arg(t, 0), p.arg(t, 1)
	rest := math.Remainder(x, y)
	// Only the quotient's last bits are promised, and reducing x first keeps them exact.
	setInts(t.Mem, t.Ptr(0), int(math.Round((math.Mod(x, 128*y)-rest)/y)))
	return p.result(t, rest)
}

func nan(t *cpu.Thread, p precision) error { return p.result(t, quietNaN()) }

func fpclassify(t *cpu.Thread, p precision) error {
	const notANumber, infinite, zero, normal, subnormal = 1, 2, 3, 4, 5
	switch x := math.Abs(p.arg(t, 0)); {
	case math.IsNaN(x):
		return t.Return(notANumber)
	case math.IsInf(x, 0):
		return t.Return(infinite)
	case x == 0:
		return t.Return(zero)
	case x < 0x1p-1022 || p == single && x < 0x1p-126:
		return t.Return(subnormal)
	}
	return t.Return(normal)
}
