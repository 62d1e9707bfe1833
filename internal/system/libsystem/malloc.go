package libsystem

import (
	"math/bits"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// vmPageSize is the page size that a program is told, whichever the CPU.
func (l *Library) vmPageSize() uint64 {
	if l.machine.ABI.Arch == cpu.ARM64 {
		return 16 << 10
	}
	return 4 << 10
}

func (l *Library) mallocFuncs() builtin.Funcs {
	funcs := l.allocators(0)
	funcs["reallocf"] = l.reallocf
	funcs["posix_memalign"] = l.posixMemalign
	funcs["aligned_alloc"] = l.alignedAlloc
	funcs["malloc_size"] = func(t *cpu.Thread) error { return t.Return(t.Mem.Heap.Size(t.Ptr(0))) }
	funcs["malloc_good_size"] = func(t *cpu.Thread) error { return t.Return(mem.GoodSize(t.Arg(0))) }
	// The typed forms add a last argument, which only picks a part of the heap.
	return withAliases(funcs, "malloc_type_", "", "malloc", "calloc", "valloc", "realloc", "free", "aligned_alloc", "posix_memalign")
}

// allocators are the functions that a zone has too, where their arguments begin at 1.
func (l *Library) allocators(first int) builtin.Funcs {
	return builtin.Funcs{
		"malloc": func(t *cpu.Thread) error { return t.ReturnPtr(l.malloc(t, t.Arg(first))) },
		"calloc": func(t *cpu.Thread) error { return t.ReturnPtr(l.allocate(t, product(t.Arg(first), t.Arg(first+1)))) },
		"valloc": func(t *cpu.Thread) error { return t.ReturnPtr(l.allocateAligned(t, l.vmPageSize(), t.Arg(first))) },
		"realloc": func(t *cpu.Thread) error {
			return t.ReturnPtr(l.reallocate(t, t.Ptr(first), t.Arg(first+1)))
		},
		"free": func(t *cpu.Thread) error {
			t.Free(t.Ptr(first))
			return nil
		},
	}
}

// allocate returns a zeroed block or null. In the sandbox it faults instead:
// a device would have had the memory, so null would mislead the guest.
func (l *Library) allocate(t *cpu.Thread, size uint64) mem.Addr {
	return l.allocated(t, t.Mem.Heap.TryAlloc(&t.Cache, size), size)
}

// malloc is allocate with no promise about the content.
func (l *Library) malloc(t *cpu.Thread, size uint64) mem.Addr {
	return l.allocated(t, t.Mem.Heap.Malloc(&t.Cache, size), size)
}

func (l *Library) allocated(t *cpu.Thread, block mem.Addr, size uint64) mem.Addr {
	if block != 0 {
		charge(t, min(size, mem.SpanSize))
		return block
	}
	if l.host.Sandboxed() {
		panic(&mem.Fault{Cause: mem.ErrOutOfMemory})
	}
	setErrno(t, ENOMEM)
	return 0
}

func (l *Library) allocateAligned(t *cpu.Thread, alignment, size uint64) mem.Addr {
	switch {
	case alignment > mem.SpanSize:
		return l.allocateOverAligned(t, alignment, size)
	case alignment > mem.Quantum && size < mem.SpanSize:
		// A block whose size is a power of two is aligned to it; a larger one, to a span.
		size = 1 << bits.Len64(max(size, alignment)-1)
	}
	return l.allocate(t, size)
}

// allocateOverAligned takes blocks until one happens to be aligned. Their size
// is an odd number of spans, so that they step through every alignment.
func (l *Library) allocateOverAligned(t *cpu.Thread, alignment, size uint64) mem.Addr {
	const maxTries = 1 << 10
	var misses []mem.Addr
	defer func() {
		for _, block := range misses {
			t.Free(block)
		}
	}()
	for range maxTries {
		block := l.allocate(t, max(size, mem.SpanSize))
		if uint64(block)%alignment == 0 {
			return block
		}
		if misses = append(misses, block); t.Mem.Heap.Size(block)/mem.SpanSize%2 == 0 {
			misses = append(misses, l.allocate(t, mem.SpanSize))
		}
	}
	setErrno(t, ENOMEM)
	return 0
}

func (l *Library) reallocate(t *cpu.Thread, old mem.Addr, size uint64) mem.Addr {
	present := liveSize(t, old)
	if old != 0 && size <= present && size > present/2 {
		return old
	}
	block := l.malloc(t, size)
	if block != 0 {
		move(t, block, old, min(size, present))
		t.Free(old)
	}
	return block
}

// grow is realloc for the library's own buffers. The new part is zeroed.
func grow(t *cpu.Thread, old mem.Addr, size uint64) mem.Addr {
	present := liveSize(t, old)
	if size <= present {
		return old
	}
	block := t.Alloc(size)
	move(t, block, old, present)
	t.Free(old)
	return block
}

func liveSize(t *cpu.Thread, block mem.Addr) uint64 {
	size := t.Mem.Heap.Size(block)
	if size == 0 && block != 0 {
		panic(&mem.Fault{Addr: block, Cause: mem.ErrBadFree})
	}
	return size
}

func (l *Library) reallocf(t *cpu.Thread) error {
	block := l.reallocate(t, t.Ptr(0), t.Arg(1))
	if block == 0 {
		t.Free(t.Ptr(0))
	}
	return t.ReturnPtr(block)
}

func validAlignment(alignment uint64) bool { return alignment >= 8 && bits.OnesCount64(alignment) == 1 }

func (l *Library) posixMemalign(t *cpu.Thread) error {
	if !validAlignment(t.Arg(1)) {
		return t.ReturnInt(int(EINVAL))
	}
	block := l.allocateAligned(t, t.Arg(1), t.Arg(2))
	if block == 0 {
		return t.ReturnInt(int(ENOMEM))
	}
	t.Mem.SetPtr(t.Ptr(0), block)
	return t.Return(0)
}

func (l *Library) alignedAlloc(t *cpu.Thread) error {
	if !validAlignment(t.Arg(0)) || t.Arg(1)%t.Arg(0) != 0 {
		return failWith(t, 0, EINVAL)
	}
	return t.ReturnPtr(l.allocateAligned(t, t.Arg(0), t.Arg(1)))
}
