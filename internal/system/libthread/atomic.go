package libthread

import (
	"bytes"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// atomicFuncs is OSAtomic. Go's atomics are all barriers, so each function and
// its Barrier form are one.
func atomicFuncs() builtin.Funcs {
	funcs := builtin.Funcs{"OSMemoryBarrier": func(t *cpu.Thread) error {
		t.Mem.Atomic64(t.TSD).Add(0)
		return nil
	}}
	add := func(name, barrier string, f cpu.Func) { funcs[name], funcs[barrier] = f, f }

	add("OSAtomicAdd32", "OSAtomicAdd32Barrier", func(t *cpu.Thread) error { return add32(t, 1, t.Int(0)) })
	add("OSAtomicIncrement32", "OSAtomicIncrement32Barrier", func(t *cpu.Thread) error { return add32(t, 0, 1) })
	add("OSAtomicDecrement32", "OSAtomicDecrement32Barrier", func(t *cpu.Thread) error { return add32(t, 0, -1) })
	add("OSAtomicAdd64", "OSAtomicAdd64Barrier", func(t *cpu.Thread) error { return add64(t, 1, int(t.Arg(0))) })
	add("OSAtomicIncrement64", "OSAtomicIncrement64Barrier", func(t *cpu.Thread) error { return add64(t, 0, 1) })
	add("OSAtomicDecrement64", "OSAtomicDecrement64Barrier", func(t *cpu.Thread) error { return add64(t, 0, -1) })

	or, and, xor := func(a, b uint32) uint32 { return a | b }, func(a, b uint32) uint32 { return a & b }, func(a, b uint32) uint32 { return a ^ b }
	add("OSAtomicOr32", "OSAtomicOr32Barrier", combine(or, false))
	add("OSAtomicAnd32", "OSAtomicAnd32Barrier", combine(and, false))
	add("OSAtomicXor32", "OSAtomicXor32Barrier", combine(xor, false))
	add("OSAtomicOr32Orig", "OSAtomicOr32OrigBarrier", combine(or, true))
	add("OSAtomicAnd32Orig", "OSAtomicAnd32OrigBarrier", combine(and, true))
	add("OSAtomicXor32Orig", "OSAtomicXor32OrigBarrier", combine(xor, true))

	add("OSAtomicCompareAndSwap32", "OSAtomicCompareAndSwap32Barrier", swap32)
	add("OSAtomicCompareAndSwapInt", "OSAtomicCompareAndSwapIntBarrier", swap32)
	add("OSAtomicCompareAndSwap64", "OSAtomicCompareAndSwap64Barrier", swap64)
	add("OSAtomicCompareAndSwapLong", "OSAtomicCompareAndSwapLongBarrier", swap64)
	add("OSAtomicCompareAndSwapPtr", "OSAtomicCompareAndSwapPtrBarrier", swap64)

	add("OSAtomicTestAndSet", "OSAtomicTestAndSetBarrier", func(t *cpu.Thread) error { return testAndChange(t, true) })
	add("OSAtomicTestAndClear", "OSAtomicTestAndClearBarrier", func(t *cpu.Thread) error { return testAndChange(t, false) })
	return funcs
}

// largeAtomicFuncs are what the compiler calls for a value that no instruction
// can move. Each takes the size, then the value's address.
func (l *Library) largeAtomicFuncs() builtin.Funcs {
	move := func(t *cpu.Thread, to, from int) {
		t.Mem.Copy(t.Ptr(to), t.Ptr(from), t.Arg(0))
		t.Charge(int64(t.Arg(0) / 16))
	}
	return builtin.Funcs{
		"__atomic_load": l.exclusive(func(t *cpu.Thread) error {
			move(t, 2, 1)
			return nil
		}),
		"__atomic_store": l.exclusive(func(t *cpu.Thread) error {
			move(t, 1, 2)
			return nil
		}),
		"__atomic_exchange": l.exclusive(func(t *cpu.Thread) error {
			old := bytes.Clone(t.Mem.Bytes(t.Ptr(1), t.Arg(0)))
			move(t, 1, 2)
			copy(t.Mem.Writable(t.Ptr(3), t.Arg(0)), old)
			return nil
		}),
		"__atomic_compare_exchange": l.exclusive(func(t *cpu.Thread) error {
			asExpected := bytes.Equal(t.Mem.Bytes(t.Ptr(1), t.Arg(0)), t.Mem.Bytes(t.Ptr(2), t.Arg(0)))
			if asExpected {
				move(t, 1, 3)
			} else {
				move(t, 2, 1)
			}
			return t.ReturnBool(asExpected)
		}),
	}
}

func add32(t *cpu.Thread, pointerArg, amount int) error {
	return t.ReturnInt(int(int32(t.Mem.Atomic32(t.Ptr(pointerArg)).Add(uint32(amount)))))
}

func add64(t *cpu.Thread, pointerArg, amount int) error {
	return t.Return(t.Mem.Atomic64(t.Ptr(pointerArg)).Add(uint64(amount)))
}

func combine(operation func(a, b uint32) uint32, returnsOld bool) cpu.Func {
	return func(t *cpu.Thread) error {
		for word := t.Mem.Atomic32(t.Ptr(1)); ; {
			old := word.Load()
			result := operation(old, uint32(t.Arg(0)))
			if !word.CompareAndSwap(old, result) {
				continue
			}
			if returnsOld {
				result = old
			}
			return t.Return(uint64(result))
		}
	}
}

func swap32(t *cpu.Thread) error {
	return t.ReturnBool(t.Mem.Atomic32(t.Ptr(2)).CompareAndSwap(uint32(t.Arg(0)), uint32(t.Arg(1))))
}

func swap64(t *cpu.Thread) error {
	return t.ReturnBool(t.Mem.Atomic64(t.Ptr(2)).CompareAndSwap(t.Arg(0), t.Arg(1)))
}

// testAndChange counts bits from the most significant of each byte.
func testAndChange(t *cpu.Thread, set bool) error {
	n := uint32(t.Arg(0))
	at := t.Ptr(1) + mem.Addr(n/8)
	word, bit := t.Mem.Atomic32(at&^3), uint32(0x80)>>(n%8)<<(at%4*8)
	if set {
		return t.ReturnBool(word.Or(bit)&bit != 0)
	}
	return t.ReturnBool(word.And(^bit)&bit != 0)
}
