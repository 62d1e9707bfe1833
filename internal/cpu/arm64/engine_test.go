package arm64

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

func (g *guest) expect(want uint64, args ...uint64) {
	g.t.Helper()
	if got, err := g.thread.Call(codeAt, args...); err != nil || got != want {
		g.t.Errorf("got %#x, %v; want %#x", got, err, want)
	}
}

// crash runs the code, and gives the error and the place.
func (g *guest) crash(args ...uint64) (mem.Addr, error) {
	g.t.Helper()
	_, err := g.thread.Call(codeAt, args...)
	crash, ok := errors.AsType[*cpu.Crash](err)
	if !ok {
		g.t.Fatalf("got %v, want a crash", err)
	}
	return crash.Frames[0], crash.Cause
}

func TestFaults(t *testing.T) {
	const end = dataAt + mem.PageSize
	for _, test := range []struct {
		code         string
		x0, pc       mem.Addr
		want         mem.Fault
		instructions uint64
	}{
		{"nop; ldr x1, [x0]", 0, codeAt + 4, mem.Fault{Need: mem.Read}, 2},
		{"ldr x1, [x0]", end - 4, codeAt, mem.Fault{Addr: end - 4, Need: mem.Read}, 1},
		{"ldrb w1, [x0]", mem.Top, codeAt, mem.Fault{Addr: mem.Top, Need: mem.Read}, 1},
		{"ldr q1, [x0]", 1<<56 - 1, codeAt, mem.Fault{Addr: 1<<56 - 1, Need: mem.Read}, 1},
		{"stp x1, x2, [x0]", end - 8, codeAt, mem.Fault{Addr: end - 8, Need: mem.Write}, 1},
		{"st1 {v0.16b-v3.16b}, [x0]", end - 63, codeAt, mem.Fault{Addr: end - 63, Need: mem.Write}, 1},
		{"str w1, [x0]", codeAt, codeAt, mem.Fault{Addr: codeAt, Need: mem.Write}, 1},
		{"stadd x1, [x0]", codeAt, codeAt, mem.Fault{Addr: codeAt, Need: mem.Write}, 1},
		{"ldar x1, [x0]", dataAt + 12, codeAt, mem.Fault{Addr: dataAt + 12, Cause: errMisaligned}, 1},
		{"br x0", dataAt, dataAt, mem.Fault{Addr: dataAt, Need: mem.Exec}, 1},
		{"br x0", codeAt + 2, codeAt + 2, mem.Fault{Addr: codeAt + 2, Need: mem.Exec}, 1},
		{"adrp x1, data; nop; ldr x1, [x1, #4096]", 0, codeAt + 8, mem.Fault{Addr: end, Need: mem.Read}, 3},
		{"bl 1f; 1: adrp x16, data+4096; ldr x16, [x16]; br x16", 0, codeAt + 8, mem.Fault{Addr: end, Need: mem.Read}, 3},
	} {
		t.Run(test.code, func(t *testing.T) {
			t.Parallel()
			g := newGuest(t)
			g.assemble(test.code)
			pc, err := g.crash(uint64(test.x0), 1, 1)
			if fault, ok := errors.AsType[*mem.Fault](err); !ok || *fault != test.want || pc != test.pc {
				t.Errorf("got %v at %v, want %v at %v", err, pc, &test.want, test.pc)
			}
			if got := g.thread.Instructions(); got != test.instructions {
				t.Errorf("counted %d instructions, want %d", got, test.instructions)
			}
			if g.space.U64(end-8) != 0 {
				t.Error("part of the store was made")
			}
		})
	}
}

func TestExceptions(t *testing.T) {
	for code, want := range map[string]struct {
		signal int
		text   string
	}{
		"brk #1":                   {cpu.SIGTRAP, "brk #0x1"},
		"udf #7":                   {cpu.SIGILL, "udf #0x7"},
		"hvc #3":                   {cpu.SIGILL, "unknown instruction 0xd4000062"},
		"eret":                     {cpu.SIGILL, "(eret)"},
		"mov x16, #4; svc #0x80":   {0, "system call 4 "},
		"mov x16, #-26; svc #0x80": {0, "Mach trap 26 "},
	} {
		g := newGuest(t)
		g.assemble(code)
		_, err := g.crash()
		signal, isSignal := errors.AsType[*cpu.Signal](err)
		if !strings.Contains(err.Error(), want.text) || isSignal != (want.signal != 0) || isSignal && signal.Number != want.signal {
			t.Errorf("%s: got %v, want %v", code, err, want)
		}
	}
}

func TestSystemCallHook(t *testing.T) {
	g := newGuest(t)
	g.engine.SystemCall = func(t *cpu.Thread, number int64) (bool, error) { return number != 20, t.Return(9) }
	g.assemble("mov x16, x0; svc #0x80; cneg x0, x0, cs; ret")
	g.expect(9, 20)
	g.expect(1<<64-9, 5)
}

func TestPointersAreNeitherSignedNorTagged(t *testing.T) {
	g := newGuest(t)
	g.space.SetU64(dataAt+8, 42)
	g.assemble(`
		bti c
		pacibsp
		mov x20, x30
		pacda x0, x1
		autdb x0, x1
		adr x2, 1f
		paciza x2
		blraa x2, x1
		mov x30, x20
		retab
	1:	ldraa x2, [x0, #8]!
		ldr x3, [x0]
		add x0, x2, x3
		braaz x30`)
	g.expect(84, uint64(dataAt)|0xab<<56, 77)
}

func TestSystemRegisters(t *testing.T) {
	g := newGuest(t)
	g.assemble(`
		mrs x1, cntvct_el0
		str x1, [x0]
		mrs x1, cntvct_el0
		str x1, [x0, #8]
		add x0, x0, #70
		dc zva, x0
		mrs x0, tpidrro_el0
		ret`)
	g.machine.Sched = cpu.NewSerial()
	for _, at := range []mem.Addr{56, 64, 120, 128} {
		g.space.SetU64(dataAt+at, 1)
	}
	g.expect(uint64(g.thread.TSD), uint64(dataAt))
	if ticks := g.space.U64(dataAt+8) - g.space.U64(dataAt); ticks != 24 {
		t.Errorf("the sandbox's microsecond took %d ticks", ticks)
	}
	for at, want := range map[mem.Addr]uint64{56: 1, 64: 0, 120: 0, 128: 1} {
		if got := g.space.U64(dataAt + at); got != want {
			t.Errorf("dc zva left %d at offset %d", got, at)
		}
	}
}

func TestCountsEveryInstruction(t *testing.T) {
	g := newGuest(t)
	g.space.SetPtr(dataAt, g.machine.NewTrap("", "double", func(t *cpu.Thread) error { return t.Return(2 * t.Arg(0)) }).Addr)
	g.assemble(`
		mov x20, x30
	1:	mov x2, #1
		movk x2, #2, lsl #16
		.rept 100
		nop
		.endr
		bl 2f
		bl 3f
		subs x1, x1, #1
		b.gt 1b
		ret x20
	2:	adrp x16, data
		ldr x16, [x16]
		br x16
	3:	nop
		ldr x16, 4f
		br x16
	5:	ret
		.balign 8
	4:	.quad 5b`)
	const rounds, each = 5000, 2 + 100 + (1 + 3 + 1) + (1 + 3 + 1) + 2
	g.expect(1<<10, 1, 10)
	before := g.thread.Instructions()
	g.expect(0, 1, rounds)
	if got := g.thread.Instructions() - before; before != 2+10*each || got != 2+rounds*each {
		t.Errorf("counted %d and %d instructions", before, got)
	}
}

func TestBudgetStopsLoops(t *testing.T) {
	for _, code := range []string{"b .", "adr x0, .; br x0", "cbz xzr, .", "1: cmp x0, x0; b.eq 1b"} {
		g := newGuest(t)
		g.assemble(code)
		g.thread.SetBudget(1000)
		if _, err := g.crash(); !errors.Is(err, cpu.ErrBudget) || g.thread.Instructions()-1000 > 2 {
			t.Errorf("%s: %v after %d instructions", code, err, g.thread.Instructions())
		}
	}
}

func TestChangedCodeIsDecodedAgain(t *testing.T) {
	const patched, movTwo = codeAt + mem.PageSize, 0xd2800040
	g := newGuest(t)
	// The caller is in the middle of its loop, and has linked to the old code.
	g.assemble(`
		mov x20, x30
		mov x21, x0
		mov x22, #0
	1:	bl 2f
		add x22, x0, x22, lsl #4
		blr x21
		tbz x22, #12, 1b
		mov x0, x22
		ret x20
		.balign 4096
	2:	mov x0, #1
		ret`)
	calls := 0
	patch := g.machine.NewTrap("", "patch", func(*cpu.Thread) error {
		if calls++; calls != 3 {
			return nil
		}
		check(t, g.space.Protect(patched, 4, mem.ReadWrite))
		g.space.SetU32(patched, movTwo)
		return g.space.Protect(patched, 4, mem.Read|mem.Exec)
	})
	g.expect(0x1112, uint64(patch.Addr))

	check(t, g.space.Unmap(patched, mem.PageSize))
	if pc, err := g.crash(uint64(patch.Addr)); pc != patched {
		t.Errorf("unmapped code gave %v at %v", err, pc)
	}
}

func TestThreadsShareCodeAndCountAtomically(t *testing.T) {
	const threads, rounds = 4, 10000
	g := newGuest(t)
	g.assemble(`
		mov x9, #1
		add x10, x0, #8
		add x11, x0, #10
		add x12, x0, #16
	1:	ldaxr x2, [x0]
		add x2, x2, #1
		stlxr w3, x2, [x0]
		cbnz w3, 1b
		ldaddh w9, w2, [x10]
		ldaddalh w9, w2, [x11]
	2:	mov x2, x6
		add x4, x6, #1
		add x5, x7, #2
		caspal x6, x7, x4, x5, [x12]
		cmp x2, x6
		b.ne 2b
		subs x1, x1, #1
		b.ne 1b
		ret`)
	var running sync.WaitGroup
	for range threads {
		thread, err := g.machine.NewThread(cpu.ThreadStackSize)
		check(t, err)
		running.Go(func() {
			for range 10 {
				if _, err := thread.Call(codeAt, uint64(dataAt), rounds/10); err != nil {
					t.Error(err)
				}
				g.engine.Invalidate(mem.Range{Start: codeAt, End: codeAt + 1})
			}
		})
	}
	running.Wait()
	const total = threads * rounds
	for i, want := range []uint64{total, total<<16 | total, total, 2 * total} {
		if got := g.space.U64(dataAt + mem.Addr(i)*8); got != want {
			t.Errorf("counter %d is %#x, want %#x", i, got, want)
		}
	}
}

func TestFencedPairsDoNotTear(t *testing.T) {
	g := newGuest(t)
	g.assemble(`
	1:	dmb ish
		stp x1, x1, [x0]
		ldp x2, x3, [x0]
		dmb ishld
		cmp x2, x3
		b.ne 2f
		subs x1, x1, #1
		b.ne 1b
	2:	mov x0, x1
		ret`)
	other, err := g.machine.NewThread(cpu.ThreadStackSize)
	check(t, err)
	var running sync.WaitGroup
	for _, thread := range []*cpu.Thread{g.thread, other} {
		running.Go(func() {
			if left, err := thread.Call(codeAt, uint64(dataAt), 100_000); left != 0 || err != nil {
				t.Errorf("stopped with %d rounds left: %v", left, err)
			}
		})
	}
	running.Wait()
}

func TestDecodedCodeIsBounded(t *testing.T) {
	const addOne, ret, length = 0x91000400, 0xd65f03c0, maxOps + maxOps/4
	g := newGuest(t)
	g.place(codeAt, append(slices.Repeat([]word{addOne}, length), ret)...)
	g.expect(length, 0)
	if g.engine.allocated > maxOps {
		t.Errorf("%d ops are kept", g.engine.allocated)
	}
}
