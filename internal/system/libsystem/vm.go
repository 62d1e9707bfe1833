package libsystem

import (
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The flags of mmap.
const (
	mapShared    = 0x1
	mapPrivate   = 0x2
	mapFixed     = 0x10
	mapAnonymous = 0x1000
)

// region is pages that the guest mapped itself. It can unmap no others.
type region struct {
	mem.Range
	// A file's pages are a copy. If the mapping is shared, the copy is written
	// back by msync and munmap, and at exit.
	shared *openFile
	offset int64
}

type regionTable struct {
	mu sync.Mutex
	// sorted is in order of address.
	sorted []region
}

func (l *Library) vmFuncs() builtin.Funcs {
	return builtin.Funcs{
		"mmap":     l.mmap,
		"munmap":   func(t *cpu.Thread) error { return finish(t, 0, l.unmap(t, t.Ptr(0), t.Arg(1))) },
		"mprotect": func(t *cpu.Thread) error { return finish(t, 0, l.protect(t, t.Ptr(0), t.Arg(1), t.Int(2))) },
		"msync":    func(t *cpu.Thread) error { return finish(t, 0, l.syncRegions(t)) },
		"madvise":  returns(0), "posix_madvise": returns(0), "mlock": returns(0), "munlock": returns(0),

		"sys_icache_invalidate": invalidateCode, "sys_dcache_flush": nothing, "pthread_jit_write_protect_np": nothing,
		"__clear_cache": func(t *cpu.Thread) error {
			t.SetArg(1, t.Arg(1)-t.Arg(0))
			return invalidateCode(t)
		},
	}
}

// find gives the index of the region that holds all the pages.
func (table *regionTable) find(pages mem.Range) (int, bool) {
	i, found := slices.BinarySearchFunc(table.sorted, pages.Start, func(r region, a mem.Addr) int {
		switch {
		case r.End <= a:
			return -1
		case r.Start > a:
			return 1
		}
		return 0
	})
	return i, found && pages.End <= table.sorted[i].End
}

// pagesAt checks that a range begins a page, and rounds its end up.
func pagesAt(t *cpu.Thread, start mem.Addr, size uint64) (mem.Range, error) {
	if start%mem.PageSize != 0 || start >= mem.Top || size > uint64(mem.Top) {
		return mem.Range{}, EINVAL
	}
	charge(t, size/mem.PageSize)
	return mem.Range{Start: start, End: start + mem.Addr(mem.RoundUp(size, mem.PageSize))}, nil
}

// outOfMemory stops a guest in the sandbox, and is ENOMEM to any other.
func (l *Library) outOfMemory(err error) error {
	if err == nil || errors.Is(err, mem.ErrOutOfMemory) && l.host.Sandboxed() {
		return err
	}
	return ENOMEM
}

// A mapping of arenaSize is an allocator reserving addresses. Even in the sandbox
// it only fails, since the allocator can go on with less.
const arenaSize = 256 << 20

// mapPages gives zeroed, writable pages: at fixed, or anywhere if that is 0.
func (l *Library) mapPages(t *cpu.Thread, fixed mem.Addr, size uint64, backing region) (mem.Range, error) {
	if size > uint64(mem.Top) {
		return mem.Range{}, l.outOfMemory(mem.ErrOutOfMemory)
	}
	pages, err := pagesAt(t, fixed, mem.RoundUp(size, l.vmPageSize()))
	if err != nil || size == 0 {
		return pages, EINVAL
	}
	table := &l.regions
	table.mu.Lock()
	defer table.mu.Unlock()
	if fixed != 0 {
		if _, own := table.find(pages); !own || backing.shared != nil {
			return pages, ENOMEM
		}
		return pages, l.outOfMemory(errors.Join(l.mem.Unmap(fixed, pages.Size()), l.mem.Map(fixed, pages.Size(), mem.ReadWrite)))
	}
	start, err := l.mem.Allocate(pages.Size(), mem.ReadWrite)
	if err != nil && size >= arenaSize {
		return pages, ENOMEM
	} else if err != nil {
		return pages, l.outOfMemory(err)
	}
	backing.Range = mem.Range{Start: start, End: start + pages.End}
	if backing.shared != nil {
		backing.shared.users.Add(1)
	}
	i, _ := table.find(backing.Range)
	table.sorted = slices.Insert(table.sorted, i, backing)
	return backing.Range, nil
}

func (l *Library) mmap(t *cpu.Thread) error {
	perm, flags, offset := mem.Perm(t.Int(2))&(mem.ReadWrite|mem.Exec), t.Int(3), int64(t.Arg(5))
	var fixed mem.Addr
	if flags&mapFixed != 0 {
		fixed = t.Ptr(0)
	}
	var content io.ReaderAt
	var backing region
	if flags&mapAnonymous == 0 {
		file, err := l.file(t.Int(4))
		if err != nil {
			return fail(t, err)
		}
		host, isHosts := file.File.(hostFile)
		if !isHosts || offset < 0 || offset%mem.PageSize != 0 || flags&(mapShared|mapPrivate) == 0 {
			return fail(t, EINVAL)
		}
		if content = host.File; flags&mapShared != 0 && perm&mem.Write != 0 {
			if file.flags.Load()&oAccess != oReadWrite {
				return fail(t, EACCES)
			}
			backing = region{shared: file, offset: offset}
		}
	}
	pages, err := l.mapPages(t, fixed, t.Arg(1), backing)
	if err == nil && content != nil {
		_, err = withoutEOF(content.ReadAt(t.Mem.Writable(pages.Start, pages.Size()), offset))
	}
	if err == nil {
		err = l.protect(t, pages.Start, pages.Size(), int(perm))
	}
	return finish(t, int(pages.Start), err)
}

// writeBack stores the pages of a shared mapping that differ from the file. It
// never makes the file longer.
func (r region) writeBack(m *mem.Space) error {
	if r.shared == nil {
		return nil
	}
	file, stored := r.shared.File.(hostFile).File, make([]byte, mem.PageSize)
	for page := r.Start; page < r.End; page += mem.PageSize {
		offset := r.offset + int64(page-r.Start)
		n, err := withoutEOF(file.ReadAt(stored, offset))
		if err == nil && m.Accessible(page, 1, mem.Read) != 0 && !slices.Equal(stored[:n], m.Bytes(page, uint64(n))) {
			_, err = file.WriteAt(m.Bytes(page, uint64(n)), offset)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *Library) syncRegions(t *cpu.Thread) (err error) {
	l.regions.mu.Lock()
	defer l.regions.mu.Unlock()
	charge(t, 16*len(l.regions.sorted))
	for _, r := range l.regions.sorted {
		err = errors.Join(err, r.writeBack(l.mem))
	}
	return err
}

func (l *Library) unmap(t *cpu.Thread, start mem.Addr, size uint64) error {
	pages, err := pagesAt(t, start, size)
	if err != nil || size == 0 {
		return EINVAL
	}
	table := &l.regions
	table.mu.Lock()
	defer table.mu.Unlock()
	i, own := table.find(pages)
	if !own {
		return EINVAL
	}
	r := table.sorted[i]
	pages.End = min(mem.RoundUp(pages.End, mem.Addr(l.vmPageSize())), r.End)
	if err := errors.Join(r.writeBack(l.mem), l.mem.Unmap(start, pages.Size())); err != nil {
		return EIO
	}
	for page := r.Start; page < r.End; page += mem.PageSize {
		if _, isMapped := l.mem.Perm(page); isMapped {
			return nil
		}
	}
	if table.sorted = slices.Delete(table.sorted, i, i+1); r.shared != nil {
		err = r.shared.release(t)
	}
	return errors.Join(err, l.mem.Release(r.Start, r.Size()))
}

// protect lets the guest do as it likes with its own regions and with whole pages
// of its own heap blocks. Images and stacks stay readable, since the runtime holds
// views of them. The traps and the rest of the heap cannot be changed.
func (l *Library) protect(t *cpu.Thread, start mem.Addr, size uint64, protection int) error {
	pages, err := pagesAt(t, start, size)
	if err != nil || size == 0 {
		return err
	}
	perm := mem.Perm(protection) & (mem.ReadWrite | mem.Exec)
	l.regions.mu.Lock()
	defer l.regions.mu.Unlock()
	i, own := l.regions.find(pages)
	traps, block := l.machine.Traps(), l.mem.Heap.BlockAround(start)
	switch {
	case own:
		pages.End = min(mem.RoundUp(pages.End, mem.Addr(l.vmPageSize())), l.regions.sorted[i].End)
	case block.Contains(start) && pages.End <= block.End:
	case l.mem.Heap.Range().Contains(pages.End-1) || pages.Start < traps.End && traps.Start < pages.End:
		return EACCES
	default:
		perm |= mem.Read
	}
	if perm != 0 {
		// Neither CPU has pages that can be written or run but not read.
		perm |= mem.Read
	}
	if l.mem.Protect(start, pages.Size(), perm) != nil {
		return ENOMEM
	}
	return nil
}

// invalidateCode tells an engine that keeps decoded code that it has changed.
func invalidateCode(t *cpu.Thread) error {
	if engine, ok := t.Machine.Engine.(interface{ Invalidate(mem.Range) }); ok {
		engine.Invalidate(mem.Range{Start: t.Ptr(0), End: t.Ptr(0) + mem.Addr(t.Mem.Accessible(t.Ptr(0), t.Arg(1), mem.Read))})
	}
	return t.Spend(mem.PageSize)
}
