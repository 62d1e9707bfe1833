package libcxx

import (
	"strings"
	"testing"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

func newRuntime(tb testing.TB) *Runtime {
	space, err := mem.New(mem.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = space.Close() })
	m, err := cpu.NewMachine(space, cpu.NewABI(cpu.ARM64), cpu.NewSerial(), nil)
	if err != nil {
		tb.Fatal(err)
	}
	return New(Config{Machine: m, Lookup: func(name string) mem.Addr { return m.NewTrap("", name, nil).Addr }})
}

// The tables spell mangled names by hand, where a miscounted length is easy.
func TestEverySymbolIsWellFormed(t *testing.T) {
	r := newRuntime(t)
	checkName := func(symbol string) {
		if _, ok := demangleName(symbol); !ok && strings.HasPrefix(symbol, "_Z") {
			t.Errorf("%s is no mangled name", symbol)
		}
	}
	for _, library := range r.Libraries() {
		for _, funcs := range library.Funcs {
			for symbol := range funcs {
				checkName(symbol)
			}
		}
		for _, vars := range library.Vars {
			for symbol, address := range vars {
				checkName(symbol)
				info := r.typeAt(address())
				if name, ok := strings.CutPrefix(symbol, "_ZTI"); ok && (info.name() != name || info.kind() == otherKind) {
					t.Errorf("%s describes %s, of kind %d", symbol, info.name(), info.kind())
				}
			}
		}
	}
}

func TestAnAbandonedGuardIsFreeAgain(t *testing.T) {
	r := newRuntime(t)
	thread, err := r.config.Machine.NewThread(mem.Alignment)
	if err != nil {
		t.Fatal(err)
	}
	guard := thread.Alloc(8)
	expect := func(want claim) {
		t.Helper()
		if got, err := r.once.acquire(thread, guard); got != want || err != nil {
			t.Fatalf("got %d, %v; want %d", got, err, want)
		}
	}
	expect(granted)
	expect(recursive)
	thread.Abandon()
	expect(granted)
	r.once.release(thread, guard, 1)
	expect(alreadyDone)
}

// Every launch pays for this.
func BenchmarkLibraries(b *testing.B) {
	r := newRuntime(b)
	for b.Loop() {
		r.Libraries()
	}
}
