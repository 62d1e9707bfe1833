package native_test

import (
	"debug/macho"
	"errors"
	"log"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"testing"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/cpu/native"
	"github.com/premain-go/premain/internal/cpu/native/testdata/example"
	"github.com/premain-go/premain/internal/fixture"
	"github.com/premain-go/premain/internal/mem"
)

func TestMain(m *testing.M) {
	if err := native.ClaimAddresses(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// guest is a machine with one function in it. There can be only one at a time,
// so no test here is parallel.
type guest struct {
	*cpu.Machine
	tb    testing.TB
	main  *cpu.Thread
	entry mem.Addr
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// newGuest takes C source with one function, which refers to no data.
func newGuest(tb testing.TB, options native.Options, source string) *guest {
	tb.Helper()
	object := fixture.New(tb, fixture.Target{Arch: "x86_64"}).Object("code.o", source, "-O1", "-fno-stack-protector")
	file, err := macho.Open(object)
	check(tb, err)
	defer file.Close()
	code, err := file.Section("__text").Data()
	check(tb, err)

	space, err := mem.New(mem.Options{Native: true})
	check(tb, err)
	check(tb, space.MapCopy(mem.Bottom, mem.Alignment, code, mem.Read|mem.Exec))
	g := &guest{tb: tb, entry: mem.Bottom}
	g.Machine, err = cpu.NewMachine(space, cpu.NewABI(cpu.X86_64), cpu.Parallel{}, options.New)
	check(tb, err)
	g.main, err = g.NewThread(cpu.MainStackSize)
	check(tb, err)
	tb.Cleanup(func() {
		g.Shutdown(g.main)
		check(tb, space.Close())
	})
	return g
}

func (g *guest) trap(f cpu.Func) uint64 { return uint64(g.NewTrap("", "test", f).Addr) }

func (g *guest) expect(want uint64, args ...uint64) {
	g.tb.Helper()
	got, err := g.main.Call(g.entry, args...)
	if err != nil || got != want {
		g.tb.Fatalf("got %d, %v; want %d", got, err, want)
	}
}

// start calls the function on new threads, and gives their errors.
func (g *guest) start(count int, body cpu.Func) <-chan error {
	results := make(chan error, count)
	for range count {
		thread, err := g.NewThread(cpu.ThreadStackSize)
		check(g.tb, err)
		thread.Start(body, func(err error) { results <- err })
	}
	return results
}

func TestValuesCrossATrap(t *testing.T) {
	g := newGuest(t, native.Options{}, `
		long f(double (*mix)(long, double, long, long, long, long, long, long), long double (*half)(long), long kept) {
			long sum = 0;
			for (long i = 0; i < 20; i++) sum += (long)mix(1, kept, 2, 3, 4, 5, 6, 7) + (long)(half(i) + half(i));
			return sum + kept;
		}`)
	mix := g.trap(func(t *cpu.Thread) error { return t.ReturnDouble(t.Double(0) + float64(t.Arg(0)+t.Arg(5)*t.Arg(6))) })
	half := g.trap(func(t *cpu.Thread) error { return t.ReturnLongDouble(float64(t.Arg(0)) / 2) })
	g.expect(20*(1000+1+42)+190+1000, mix, half, 1000)
}

func TestTheRoundingModeIsTheGuestsOwn(t *testing.T) {
	g := newGuest(t, native.Options{}, `
		long f(long (*roundsToNearest)(double, double), long one, long three) {
			__builtin_ia32_ldmxcsr(0x5f80); // upwards
			return roundsToNearest(one, three) && __builtin_ia32_stmxcsr() >> 6 == 0x5f80 >> 6;
		}`)
	g.expect(1, g.trap(func(t *cpu.Thread) error { return t.ReturnBool(t.Double(0)/t.Double(1) == 1.0/3) }), 1, 3)
}

func TestGoAndGuestFramesAlternate(t *testing.T) {
	g := newGuest(t, native.Options{}, `long f(long (*down)(void *, long), long n) { return n ? n + down(down, n - 1) : 0; }`)
	const depth = 5000 // The goroutine's stack moves several times.
	down := g.trap(func(t *cpu.Thread) error {
		if t.Arg(1)%1000 == 0 {
			runtime.GC()
		}
		sum, err := t.Call(g.entry, t.Arg(0), t.Arg(1))
		if err != nil {
			return err
		}
		return t.Return(sum)
	})
	g.expect(depth*(depth+1)/2, down, depth)
}

func TestFaultsBecomeErrors(t *testing.T) {
	g := newGuest(t, native.Options{}, `
		long f(long what, volatile long *p) {
			switch (what) {
			default: if (what == 0) return *p;
				if (what == 1) return *p = 1;
				if (what == 2) return ((long (*)(void))p)() + 1;
				if (what == 3) __builtin_trap();
				if (what == 4) __builtin_debugtrap();
				if (what == 5) return what / (long)p;
				if (what == 6) return f(what, &what) + 1;
				return 77;
			}
		}`)
	faultAt := func(at mem.Addr, need mem.Perm) func(error) bool {
		return func(err error) bool {
			fault, ok := errors.AsType[*mem.Fault](err)
			return ok && fault.Addr&^(mem.PageSize-1) == at&^(mem.PageSize-1) && fault.Need == need
		}
	}
	signal := func(number int) func(error) bool {
		return func(err error) bool {
			signal, ok := errors.AsType[*cpu.Signal](err)
			return ok && signal.Number == number
		}
	}
	for _, c := range []struct {
		name      string
		what, arg uint64
		is        func(error) bool
	}{
		{"read of null", 0, 8, faultAt(8, mem.Read)},
		{"wild pointer", 0, 0xdead << 48, signal(cpu.SIGSEGV)},
		{"write to code", 1, uint64(g.entry), faultAt(g.entry, mem.Write)},
		{"call of null", 2, 0, faultAt(0, mem.Exec)},
		{"call of data", 2, uint64(g.main.TSD), faultAt(g.main.TSD, mem.Exec)},
		{"trap", 3, 0, signal(cpu.SIGILL)},
		{"breakpoint", 4, 0, signal(cpu.SIGTRAP)},
		{"division", 5, 0, signal(cpu.SIGFPE)},
		{"stack overflow", 6, 0, faultAt(g.main.Stack.Start-1, mem.Write)},
	} {
		if _, err := g.main.Call(g.entry, c.what, c.arg); !c.is(err) {
			t.Errorf("%s: %v", c.name, err)
		}
		g.expect(77, 7)
	}
}

func TestGoKeepsItsOwnFaults(t *testing.T) {
	g := newGuest(t, native.Options{}, `long f(long (*builtin)(void)) { return builtin() + 1; }`)
	var nowhere *cpu.Thread
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("a nil dereference in a built-in did not panic")
		}
	}()
	g.expect(0, g.trap(func(t *cpu.Thread) error { return t.Return(nowhere.ID) }))
}

func TestAHandledFaultIsTriedAgain(t *testing.T) {
	// The carry flag and xmm12 are live across the faulting load.
	g := newGuest(t, native.Options{}, `
		long f(long *p) {
			long sum = 0, kept = 40;
			__asm__("movq %1, %%xmm12; stc; adcq %2, %0; movq %%xmm12, %1" : "+r"(sum), "+r"(kept) : "m"(*p) : "xmm12");
			return sum + kept;
		}`)
	page, err := g.Mem.Allocate(mem.PageSize, 0)
	check(t, err)
	g.Deliver = func(t *cpu.Thread, _ error) error {
		if _, err := t.Call(g.entry, uint64(t.TSD)); err != nil {
			return err
		}
		return g.Mem.Protect(page, mem.PageSize, mem.Read)
	}
	g.expect(41, uint64(page))
}

// Each thread keeps values in flags, vectors, the x87 stack, the red zone and
// %gs while it spins, and the collector stops it again and again.
func TestSpinningThreadsSurvivePreemption(t *testing.T) {
	g := newGuest(t, native.Options{}, `
		long f(volatile long *stop, long id) {
			long sum = 0, fromVector, fromX87 = id, fromRedZone, fromTSD;
			__asm__ volatile(
				"movq %[id], %%gs:800; movq %[id], %%xmm15; fildq %[x87]; movq %[id], -128(%%rsp); stc;"
				"1: movq %[stop], %%rcx; jrcxz 1b;"
				"adcq $0, %[sum]; movq %%xmm15, %[vector]; fistpq %[x87]; movq -128(%%rsp), %[zone]; movq %%gs:800, %[tsd]"
				: [sum] "+&r"(sum), [vector] "=&r"(fromVector), [x87] "+m"(fromX87), [zone] "=&r"(fromRedZone), [tsd] "=&r"(fromTSD)
				: [id] "r"(id), [stop] "m"(*stop) : "rcx", "xmm15");
			return sum == 1 && fromVector == id && fromX87 == id && fromRedZone == id && fromTSD == id;
		}`)
	stop := g.main.Alloc(8)
	threads := runtime.GOMAXPROCS(0) + 2
	results := g.start(threads, func(t *cpu.Thread) error {
		intact, err := t.Call(g.entry, uint64(stop), t.ID)
		if err == nil && intact != 1 {
			return errors.New("the thread's state changed")
		}
		return err
	})
	for range 5 {
		runtime.GC()
	}
	g.Mem.Atomic64(stop).Store(1)
	for range threads {
		check(t, <-results)
	}
}

func TestStopReachesASpinningThread(t *testing.T) {
	g := newGuest(t, native.Options{}, `void f(void) { for (;;) __asm__ volatile(""); }`)
	cause := errors.New("enough")
	time.AfterFunc(time.Millisecond, func() { g.Stop(cause) })
	if _, err := g.main.Call(g.entry); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestManyThreadsTrapWhileGarbageIsCollected(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	g := newGuest(t, native.Options{}, `
		long f(long (*id)(void), long expected) {
			__asm__ volatile("movq %0, %%gs:800" : : "r"(expected));
			for (long i = 0, own; i < 3000; i++) {
				if (id() != expected) return 0;
				__asm__ volatile("movq %%gs:800, %0" : "=r"(own));
				if (own != expected) return 0;
			}
			return 1;
		}`)
	var garbage atomic.Pointer[[256]byte]
	id := g.trap(func(t *cpu.Thread) error {
		garbage.Store(new([256]byte))
		runtime.Gosched()
		return t.Return(t.ID)
	})
	const threads = 32
	results := g.start(threads, func(t *cpu.Thread) error {
		intact, err := t.Call(g.entry, id, t.ID)
		if err == nil && intact != 1 {
			return errors.New("a thread saw another's data")
		}
		return err
	})
	for range threads {
		check(t, <-results)
	}
}

func withAdd(_, name string) native.FastPath {
	return map[string]native.FastPath{"add": example.Add}[name]
}

func TestFastPath(t *testing.T) {
	g := newGuest(t, native.Options{FastPath: withAdd}, `long f(long (*add)(long *), long *p) { return add(p) + 1; }`)
	add := g.NewTrap("", "add", func(t *cpu.Thread) error { return t.Return(50) })
	after := g.trap(func(t *cpu.Thread) error { return t.Return(60) })
	word := g.main.Alloc(8)
	g.Mem.SetU64(word, 7)
	g.expect(1008, uint64(add.Addr), uint64(word))
	g.expect(51, uint64(add.Addr), 0)
	g.expect(61, after, 0)
	// A fault falls back too.
	g.expect(51, uint64(add.Addr), 8)
}

func BenchmarkTrap(b *testing.B) {
	g := newGuest(b, native.Options{}, `long f(void (*builtin)(void), long n) { while (n--) builtin(); return 0; }`)
	nothing := g.trap(func(*cpu.Thread) error { return nil })
	b.ResetTimer()
	g.expect(0, nothing, uint64(b.N))
}

func BenchmarkCall(b *testing.B) {
	g := newGuest(b, native.Options{}, `long f(void) { return 0; }`)
	for b.Loop() {
		if _, err := g.main.Call(g.entry); err != nil {
			b.Fatal(err)
		}
	}
}
