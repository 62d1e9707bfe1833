package libsystem

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

func TestPrintedDoublesScanBackExactly(t *testing.T) {
	g, random := newGuest(t), rand.New(rand.NewPCG(3, 4))
	text, back, scan := g.Alloc(2048), g.Alloc(8), g.text("%lf")
	for _, format := range []string{"%.17g", "%a", "%+030.16E", "%.1074f"} {
		at := g.text(format)
		for range 500 {
			bits := random.Uint64() >> random.IntN(2)
			if math.IsNaN(math.Float64frombits(bits)) {
				continue
			}
			g.V[0] = cpu.Vector{bits}
			_, printed := g.call("sprintf", uint64(text), at)
			n, scanned := g.call("sscanf", uint64(text), scan, uint64(back))
			if printed != nil || scanned != nil || n != 1 || g.Mem.U64(back) != bits {
				t.Fatalf("%s of %#x gave %q and then %#x (%v, %v)", format, bits, g.Mem.CString(text), g.Mem.U64(back), printed, scanned)
			}
		}
	}
}

func TestDivisionOf128Bits(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	whole := func(n uint128) *big.Int { return new(big.Int).SetBits([]big.Word{big.Word(n.low), big.Word(n.high)}) }
	for range 10000 {
		a, b := uint128{random.Uint64(), random.Uint64() >> random.IntN(65)}, uint128{random.Uint64() | 1, random.Uint64() >> random.IntN(80)}
		q, r := a.dividedBy(b)
		if wantQ, wantR := new(big.Int).QuoRem(whole(a), whole(b), new(big.Int)); whole(q).Cmp(wantQ) != 0 || whole(r).Cmp(wantR) != 0 {
			t.Fatalf("%v / %v = %v, rest %v", whole(a), whole(b), whole(q), whole(r))
		}
	}
}

func TestPowIsExactWhereADoubleCanBe(t *testing.T) {
	for base := 2.0; base < 1000; base++ {
		for exponent, want := 1.0, base; want < 1<<53; exponent, want = exponent+1, want*base {
			if got := pow(base, exponent); got != want {
				t.Fatalf("pow(%v, %v) = %v, want %v", base, exponent, got, want)
			}
		}
	}
}

// FuzzFormats gives one format and one text to each function that interprets formats.
func FuzzFormats(f *testing.F) {
	f.Add("%2$*1$.3lld %#a %ls %", "0x1.8p3 nan(")
	f.Add("%5[^]a-z]%n%Lf%c", "abc 1e")
	f.Add("%Ey %-d %+ %b %p", "24 3 March")
	f.Fuzz(func(t *testing.T, format, text string) {
		g := newGuest(t)
		const size = 256
		at, input, out := g.text(format), g.text(text), g.Alloc(2*size)
		g.Mem.SetU8(out+size, 1)
		if _, _ = g.call("snprintf", uint64(out), size, at, input, 3, input); g.Mem.U8(out+size) != 1 {
			t.Error("snprintf wrote past its size")
		}
		date := g.Alloc(mem.PageSize)
		_, _ = g.call("strptime", input, at, uint64(date))
		if n, err := g.call("strftime", uint64(out), size, at, uint64(date)); err == nil && n >= size || g.Mem.U8(out+size) != 1 {
			t.Error("strftime wrote past its size")
		}
		_, _ = g.call("sscanf", input, at, uint64(date), uint64(date), uint64(date), uint64(date))
	})
}

func BenchmarkSnprintf(b *testing.B) {
	g := newGuest(b)
	out, format, word := uint64(g.Alloc(128)), g.text("%d %s %08x %.2f\n"), g.text("word")
	g.V[0] = cpu.Vector{math.Float64bits(1234.5678)}
	if _, err := g.call("snprintf", out, 128, format, 1, word, 2); err != nil {
		b.Fatal(err)
	}
	g.SetBudget(math.MaxUint64)
	for trap := g.traps["snprintf"]; b.Loop(); {
		_, _ = g.Call(trap, out, 128, format, 123456, word, 0xbeef)
	}
}

func BenchmarkTables(b *testing.B) {
	machine := newGuest(b).Machine
	for b.Loop() {
		New(machine, Config{Host: NewRealHost(nil, nil, nil)}).Builtin()
	}
}
