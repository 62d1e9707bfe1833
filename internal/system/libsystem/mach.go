package libsystem

import (
	"math/bits"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The results of Mach's calls.
const (
	kernSuccess = iota
	kernInvalidAddress
	kernProtectionFailure
	kernNoSpace
	kernInvalidArgument
)

const hostPort = 0xa03

func (l *Library) machFuncs() builtin.Funcs {
	funcs := builtin.Funcs{
		"vm_allocate": l.vmAllocate,
		"vm_deallocate": func(t *cpu.Thread) error {
			if t.Arg(2) == 0 {
				return t.Return(kernSuccess)
			}
			start, size := enclosingPages(t)
			return kernResult(t, l.unmap(t, start, size))
		},
		"vm_protect": func(t *cpu.Thread) error {
			if setMaximum := t.Int(3) != 0; setMaximum {
				return t.Return(kernSuccess)
			}
			start, size := enclosingPages(t)
			return kernResult(t, l.protect(t, start, size, t.Int(4)))
		},
		"vm_read_overwrite": vmReadOverwrite,
		"vm_copy":           func(t *cpu.Thread) error { return t.Return(tryCopy(t, t.Ptr(3), t.Ptr(1), t.Arg(2))) },
		"vm_write":          func(t *cpu.Thread) error { return t.Return(tryCopy(t, t.Ptr(1), t.Ptr(2), uint64(uint32(t.Arg(3))))) },
		"vm_region":         vmRegion,

		"mach_host_self": returns(hostPort),
		"host_page_size": func(t *cpu.Thread) error {
			t.Mem.SetU64(t.Ptr(1), l.vmPageSize())
			return t.Return(kernSuccess)
		},
		"task_info": l.taskInfo, "mach_error_string": l.machErrorString,
	}
	funcs["vm_region_64"] = vmRegion
	return withAliases(funcs, "mach_", "", "vm_allocate", "vm_deallocate", "vm_protect", "vm_read_overwrite",
		"vm_copy", "vm_write", "vm_region")
}

func (l *Library) machVars() builtin.Vars {
	size := mem.Addr(l.vmPageSize())
	return builtin.Vars{
		"vm_page_size": l.variable(size), "vm_kernel_page_size": l.variable(size),
		"vm_page_mask": l.variable(size - 1), "vm_page_shift": l.variable(mem.Addr(bits.TrailingZeros64(uint64(size)))),
	}
}

// enclosingPages reads arguments 1 and 2. Unlike mmap's kin, Mach takes any address.
func enclosingPages(t *cpu.Thread) (start mem.Addr, size uint64) {
	offset := t.Ptr(1) % mem.PageSize
	return t.Ptr(1) - offset, t.Arg(2) + uint64(offset)
}

func kernResult(t *cpu.Thread, err error) error {
	switch e, isErrno := errnoOf(err); {
	case err == nil:
		return t.Return(kernSuccess)
	case !isErrno:
		return err
	case e == EACCES:
		return t.Return(kernProtectionFailure)
	}
	return t.Return(kernInvalidAddress)
}

func (l *Library) vmAllocate(t *cpu.Thread) error {
	const anywhere, overwrite = 0x1, 0x4000
	var fixed mem.Addr
	switch flags := t.Int(3); {
	case t.Arg(2) == 0:
		t.Mem.SetPtr(t.Ptr(1), 0)
		return t.Return(kernSuccess)
	case flags&anywhere == 0:
		fixed = t.Mem.Ptr(t.Ptr(1))
		if _, taken := t.Mem.Perm(fixed); taken && flags&overwrite == 0 {
			return t.Return(kernNoSpace)
		}
	}
	pages, err := l.mapPages(t, fixed, t.Arg(2), region{})
	if _, refused := errnoOf(err); refused {
		return t.Return(kernNoSpace)
	}
	t.Mem.SetPtr(t.Ptr(1), pages.Start)
	return kernResult(t, err)
}

func tryCopy(t *cpu.Thread, to, from mem.Addr, size uint64) uint64 {
	if mem.Try(func() { move(t, to, from, size) }) != nil {
		return kernInvalidAddress
	}
	return kernSuccess
}

// vmReadOverwrite is how crash reporters read memory that may not be there.
func vmReadOverwrite(t *cpu.Thread) error {
	result := tryCopy(t, t.Ptr(3), t.Ptr(1), t.Arg(2))
	if result == kernSuccess {
		t.Mem.SetU64(t.Ptr(4), t.Arg(2))
	}
	return t.Return(result)
}

// vmRegion describes the run of like pages that holds an address, or the next one.
func vmRegion(t *cpu.Thread) error {
	const basicInfo64, words, inheritCopy = 9, 9, 1
	if t.Int(3) != basicInfo64 {
		return t.Return(kernInvalidArgument)
	}
	from := max(t.Mem.Ptr(t.Ptr(1)), mem.Bottom) &^ (mem.PageSize - 1)
	start := from
	perm, isMapped := t.Mem.Perm(start)
	for ; !isMapped && start < mem.Top; perm, isMapped = t.Mem.Perm(start) {
		start += mem.PageSize
	}
	alike := func(page mem.Addr) bool {
		other, isMapped := t.Mem.Perm(page)
		return isMapped && other == perm
	}
	end := start
	for alike(end) {
		end += mem.PageSize
	}
	for alike(start - mem.PageSize) {
		start -= mem.PageSize
	}
	if charge(t, uint64(end-min(start, from))/(mem.PageSize/16)); !isMapped {
		return t.Return(kernInvalidAddress)
	}
	t.Mem.SetPtr(t.Ptr(1), start)
	t.Mem.SetPtr(t.Ptr(2), end-start)
	setInts(t.Mem, t.Ptr(4), int(perm), int(mem.ReadWrite|mem.Exec), inheritCopy, 0, 0, 0, 0, 0, 0)
	setInts(t.Mem, t.Ptr(5), words)
	return t.Return(kernSuccess)
}

// taskInfo answers the flavours with which programs measure their memory.
func (l *Library) taskInfo(t *cpu.Thread) error {
	const basicInfo, vmInfo = 20, 22
	_, bytes := inUse(t)
	var info []uint64
	switch t.Int(1) {
	case basicInfo:
		info = []uint64{uint64(mem.Top), bytes, bytes, 0, 0, 0}
	case vmInfo:
		const footprint = 18
		info = []uint64{uint64(mem.Top), l.vmPageSize() << 32, bytes, bytes, footprint: bytes}
	}
	if info == nil || int(t.Mem.U32(t.Ptr(3))) < 2*len(info) {
		return t.Return(kernInvalidArgument)
	}
	setWords(t.Mem, t.Ptr(2), info...)
	setInts(t.Mem, t.Ptr(3), 2*len(info))
	return t.Return(kernSuccess)
}

func (l *Library) machErrorString(t *cpu.Thread) error {
	texts := [...]string{"successful", "invalid address", "protection failure", "no space available", "invalid argument", "failure"}
	if result := uint32(t.Arg(0)); result < uint32(len(texts)) {
		return t.ReturnPtr(l.mem.Heap.Constant("(os/kern) " + texts[result]))
	}
	return t.ReturnPtr(l.mem.Heap.Constant("unknown error code"))
}
