package libsystem

import (
	"sync"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// There is one heap, and every zone that the library makes is a view of it. A
// zone is a table of functions, so those that a program fills in work too.

// The offsets of a malloc_zone_t's fields.
const (
	zoneSize mem.Addr = 16 + 8*iota
	zoneMalloc
	zoneCalloc
	zoneValloc
	zoneFree
	zoneRealloc
	zoneDestroy
	zoneName
	zoneMemalign = 112
	zoneEnd      = 200
)

func (l *Library) zoneFuncs() builtin.Funcs {
	standard := sync.OnceValue(l.newDefaultZone)
	all := sync.OnceValue(func() mem.Addr { return l.newWords(standard()) })
	returnStandard := func(t *cpu.Thread) error { return t.ReturnPtr(standard()) }
	return builtin.Funcs{
		"malloc_default_zone": returnStandard, "malloc_default_purgeable_zone": returnStandard,
		"malloc_zone_malloc": through(zoneMalloc), "malloc_zone_calloc": through(zoneCalloc),
		"malloc_zone_valloc": through(zoneValloc), "malloc_zone_free": through(zoneFree),
		"malloc_zone_realloc": through(zoneRealloc), "malloc_zone_memalign": through(zoneMemalign),
		"malloc_type_zone_malloc": through(zoneMalloc), "malloc_type_zone_calloc": through(zoneCalloc),
		"malloc_type_zone_realloc": through(zoneRealloc), "malloc_type_zone_free": through(zoneFree),
		"malloc_destroy_zone": through(zoneDestroy),
		"malloc_create_zone": func(t *cpu.Thread) error {
			zone := t.Alloc(zoneEnd)
			t.Mem.Copy(zone, standard(), zoneEnd)
			t.Mem.SetPtr(zone+zoneName, 0)
			return t.ReturnPtr(zone)
		},
		"malloc_zone_from_ptr": func(t *cpu.Thread) error {
			if t.Mem.Heap.Size(t.Ptr(0)) == 0 {
				return t.Return(0)
			}
			return t.ReturnPtr(standard())
		},
		"malloc_get_all_zones": func(t *cpu.Thread) error {
			t.Mem.SetPtr(t.Ptr(2), all())
			t.Mem.SetU32(t.Ptr(3), 1)
			return t.Return(0)
		},
		"malloc_get_zone_name": func(t *cpu.Thread) error { return t.ReturnPtr(t.Mem.Ptr(t.Ptr(0) + zoneName)) },
		"malloc_set_zone_name": func(t *cpu.Thread) error {
			t.Mem.SetPtr(t.Ptr(0)+zoneName, t.NewCString(orNull(t, 1)))
			return nil
		},
		"malloc_zone_statistics": zoneStatistics, "mstats": mstats,
		"malloc_zone_check": returns(1), "malloc_zone_pressure_relief": returns(0),
	}
}

// through calls one of the functions of the zone that is argument 0.
func through(field mem.Addr) cpu.Func {
	return func(t *cpu.Thread) error { return t.Jump(t.Mem.Ptr(t.Ptr(0) + field)) }
}

func (l *Library) newDefaultZone() mem.Addr {
	trap := func(name string, f cpu.Func) mem.Addr {
		return l.machine.NewTrap(builtin.LibSystem, "default_zone_"+name, f).Addr
	}
	allocators := l.allocators(1)
	free, ignore := trap("free", allocators["free"]), trap("ignore", returns(0))
	introspection := l.newWords(
		trap("enumerator", enumerateBlocks),
		trap("good_size", func(t *cpu.Thread) error { return t.Return(mem.GoodSize(t.Arg(1))) }),
		trap("check", returns(1)), ignore, ignore, ignore, ignore, trap("statistics", zoneStatistics), ignore)
	// Version 8 is the last whose functions are all here.
	const version = 8
	zone := l.mem.Heap.AllocHidden(zoneEnd, 0)
	setWords(l.mem, zone+zoneSize,
		trap("size", func(t *cpu.Thread) error { return t.Return(t.Mem.Heap.Size(t.Ptr(1))) }),
		trap("malloc", allocators["malloc"]), trap("calloc", allocators["calloc"]), trap("valloc", allocators["valloc"]),
		free, trap("realloc", allocators["realloc"]), ignore, l.mem.Heap.Constant("DefaultMallocZone"), 0, 0, introspection, version,
		trap("memalign", func(t *cpu.Thread) error { return t.ReturnPtr(l.allocateAligned(t, t.Arg(1), t.Arg(2))) }),
		free, ignore)
	return zone
}

func inUse(t *cpu.Thread) (blocks, bytes uint64) {
	blocks, bytes = t.Mem.Heap.InUse()
	charge(t, 64*blocks)
	return blocks, bytes
}

func zoneStatistics(t *cpu.Thread) error {
	blocks, bytes := inUse(t)
	setWords(t.Mem, t.Ptr(1), blocks, bytes, bytes, mem.RoundUp(bytes, mem.SpanSize))
	return nil
}

func mstats(t *cpu.Thread) error {
	to := t.Ptr(0)
	if t.ABI.Arch == cpu.ARM64 {
		to = mem.Addr(t.X[cpu.X8])
	}
	blocks, bytes := inUse(t)
	total := mem.RoundUp(bytes, mem.SpanSize)
	setWords(t.Mem, to, total, blocks, bytes, 0, total-bytes)
	return t.ReturnPtr(to)
}

// enumerateBlocks tells a recorder of the live blocks, as leak checkers ask.
func enumerateBlocks(t *cpu.Thread) error {
	const blocksInUse = 1
	task, context, recorder := t.Arg(0), t.Arg(1), t.Ptr(5)
	if t.Arg(2)&blocksInUse == 0 {
		return t.Return(0)
	}
	// The list lies outside the heap, so that it is not in itself.
	count, _ := inUse(t)
	size := count * 16
	list, err := t.Mem.Allocate(size, mem.ReadWrite)
	if err != nil {
		return err
	}
	var listed uint64
	t.Mem.Heap.Walk(func(block mem.Addr, size uint64) {
		if listed < count {
			setWords(t.Mem, list+mem.Addr(listed)*16, uint64(block), size)
			listed++
		}
	})
	if _, err := t.Call(recorder, task, context, blocksInUse, uint64(list), listed); err != nil {
		return err
	}
	return finish(t, 0, t.Mem.Release(list, size))
}
