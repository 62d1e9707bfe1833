package libsystem

import (
	"bytes"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

func memoryFuncs() builtin.Funcs {
	funcs := builtin.Funcs{
		"memcpy": memmove, "memmove": memmove, "bcopy": bcopy, "memccpy": memccpy,
		"memset": memset, "memset_s": memsetS, "bzero": bzero, "__bzero": bzero,
		"memset_pattern4": memsetPattern(4), "memset_pattern8": memsetPattern(8), "memset_pattern16": memsetPattern(16),
		"memcmp": memcmp, "bcmp": memcmp, "timingsafe_bcmp": memcmp, "memchr": memchr, "memmem": memmem, "swab": swab,
		"__memcpy_chk": checked(2, memmove), "__memmove_chk": checked(2, memmove),
		"__memset_chk": checked(2, memset), "__memccpy_chk": checked(3, memccpy),
	}
	return withAliases(funcs, "_platform_", "", "memmove", "memccpy", "memset", "bzero", "memcmp", "memchr",
		"memset_pattern4", "memset_pattern8", "memset_pattern16")
}

// bufferOverflow is how _FORTIFY_SOURCE ends a program.
func bufferOverflow() error {
	return &cpu.Signal{Number: cpu.SIGTRAP, Reason: "detected buffer overflow"}
}

// checked makes a _chk variant, whose size argument is followed by the size of
// the destination.
func checked(size int, f cpu.Func) cpu.Func {
	return func(t *cpu.Thread) error {
		if t.Arg(size) > t.Arg(size+1) {
			return bufferOverflow()
		}
		return f(t)
	}
}

func move(t *cpu.Thread, to, from mem.Addr, size uint64) {
	t.Mem.Copy(to, from, size)
	charge(t, size)
}

func memmove(t *cpu.Thread) error {
	move(t, t.Ptr(0), t.Ptr(1), t.Arg(2))
	return t.Return(t.Arg(0))
}

func bcopy(t *cpu.Thread) error {
	move(t, t.Ptr(1), t.Ptr(0), t.Arg(2))
	return nil
}

func memccpy(t *cpu.Thread) error {
	to, from, size := t.Ptr(0), t.Ptr(1), t.Arg(3)
	found := findByte(t, from, byte(t.Arg(2)), size)
	if found == 0 {
		move(t, to, from, size)
		return t.Return(0)
	}
	move(t, to, from, uint64(found+1-from))
	return t.ReturnPtr(to + found + 1 - from)
}

// repeat fills memory with a pattern.
func repeat(t *cpu.Thread, at mem.Addr, size uint64, pattern ...byte) {
	to := t.Mem.Writable(at, size)
	charge(t, size)
	if len(pattern) == 1 && pattern[0] == 0 {
		clear(to)
		return
	}
	for filled := copy(to, pattern); filled < len(to); {
		filled += copy(to[filled:], to[:min(filled, 8<<10)])
	}
}

func memset(t *cpu.Thread) error {
	repeat(t, t.Ptr(0), t.Arg(2), byte(t.Arg(1)))
	return t.Return(t.Arg(0))
}

func memsetS(t *cpu.Thread) error {
	if t.Ptr(0) == 0 {
		return t.ReturnInt(int(EINVAL))
	}
	repeat(t, t.Ptr(0), min(t.Arg(1), t.Arg(3)), byte(t.Arg(2)))
	if t.Arg(3) > t.Arg(1) {
		return t.ReturnInt(int(EOVERFLOW))
	}
	return t.Return(0)
}

func bzero(t *cpu.Thread) error {
	repeat(t, t.Ptr(0), t.Arg(1), 0)
	return nil
}

func memsetPattern(size uint64) cpu.Func {
	return func(t *cpu.Thread) error {
		repeat(t, t.Ptr(0), t.Arg(2), t.Mem.Bytes(t.Ptr(1), size)...)
		return nil
	}
}

// restOfPage is how much can be read at a without knowing how far an array goes.
func restOfPage(a mem.Addr) uint64 { return uint64(mem.PageSize - a%mem.PageSize) }

func memcmp(t *cpu.Thread) error {
	for a, b, left := t.Ptr(0), t.Ptr(1), t.Arg(2); left > 0; {
		size := min(left, restOfPage(a), restOfPage(b))
		x, y := t.Mem.Bytes(a, size), t.Mem.Bytes(b, size)
		if !bytes.Equal(x, y) {
			i := 0
			// Another thread may have made them equal meanwhile.
			for i < len(x)-1 && x[i] == y[i] {
				i++
			}
			charge(t, i)
			return t.ReturnInt(int(x[i]) - int(y[i]))
		}
		charge(t, size)
		a, b, left = a+mem.Addr(size), b+mem.Addr(size), left-size
	}
	return t.Return(0)
}

// findByte reads no page beyond the byte that it finds. It returns 0 for none.
func findByte(t *cpu.Thread, at mem.Addr, c byte, left uint64) mem.Addr {
	for left > 0 {
		size := min(left, restOfPage(at))
		if i := bytes.IndexByte(t.Mem.Bytes(at, size), c); i >= 0 {
			return at + mem.Addr(i)
		}
		charge(t, size)
		at, left = at+mem.Addr(size), left-size
	}
	return 0
}

func memchr(t *cpu.Thread) error { return t.ReturnPtr(findByte(t, t.Ptr(0), byte(t.Arg(1)), t.Arg(2))) }

// returnIndex ends a search of argument 0 with a pointer, null for a negative index.
func returnIndex(t *cpu.Thread, i int) error {
	if i < 0 {
		return t.Return(0)
	}
	return t.ReturnPtr(t.Ptr(0) + mem.Addr(i))
}

func memmem(t *cpu.Thread) error {
	if t.Arg(3) == 0 {
		return t.Return(0)
	}
	haystack := t.Mem.Bytes(t.Ptr(0), t.Arg(1))
	charge(t, len(haystack))
	return returnIndex(t, bytes.Index(haystack, t.Mem.Bytes(t.Ptr(2), t.Arg(3))))
}

func swab(t *cpu.Thread) error {
	size := uint64(max(int64(t.Arg(2)), 0)) &^ 1
	from, to := t.Mem.Bytes(t.Ptr(0), size), t.Mem.Writable(t.Ptr(1), size)
	for i := 0; i < len(from); i += 2 {
		to[i], to[i+1] = from[i+1], from[i]
	}
	return t.Spend(size)
}
