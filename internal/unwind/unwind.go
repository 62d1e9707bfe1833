// Package unwind walks a guest's stack.
//
// To leave a function early, one must undo its prologue: find where it saved
// the caller's registers and its return address. The linker records that in
// __unwind_info, as one 32-bit "compact encoding" for each function; a prologue
// too unusual for 32 bits gets a DWARF program in __eh_frame. A function with
// catch clauses or destructors also names a personality routine and an LSDA, the
// table that says for each call where to land if the callee throws.
//
// All of this depends on the return address alone. So it is decoded once, into a
// Site, and a walk is a Cursor that steps from site to site. Built-in functions
// have no guest frame: where one called guest code, the cursor goes on from the
// registers with which the built-in was entered.
package unwind

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Tables is where one image keeps its unwind information. Either range may be empty.
type Tables struct {
	// Header is the address of the Mach header, from which offsets count.
	Header mem.Addr
	// Compact is __TEXT,__unwind_info, and DWARF is __TEXT,__eh_frame.
	Compact, DWARF mem.Range
}

// ErrNoInfo means that no table describes an address.
var ErrNoInfo = errors.New("no unwind information")

// FormatError is a fault in an image's unwind tables.
type FormatError struct {
	Addr   mem.Addr
	Reason string
}

func (e *FormatError) Error() string {
	return fmt.Sprintf("bad unwind table at %v: %s", e.Addr, e.Reason)
}

// Site is all that the tables say about one return address. It never changes.
type Site struct {
	pc mem.Addr
	// Err says why the frame cannot be unwound, and is otherwise nil.
	Err error
	// Function is the function's start. Without an LSDA it may be that of an
	// earlier neighbour with the same prologue.
	Function mem.Addr
	// Personality and LSDA are 0 for a function that has nothing to do on a throw.
	Personality, LSDA mem.Addr
	// Call is what the LSDA says of this call, if it has the format of C++.
	Call CallSite

	layout layout
}

const cacheBits = 10

// Unwinder decodes and remembers sites. It is safe for concurrent use.
type Unwinder struct {
	machine *cpu.Machine
	find    func(pc mem.Addr) (Tables, bool)
	cache   [1 << cacheBits]atomic.Pointer[Site]
}

// New makes an unwinder. find gives the tables of the image that holds an address.
func New(m *cpu.Machine, find func(pc mem.Addr) (Tables, bool)) *Unwinder {
	return &Unwinder{machine: m, find: find}
}

// Forget drops what has been decoded. Call it when an image is unloaded.
func (u *Unwinder) Forget() {
	for i := range u.cache {
		u.cache[i].Store(nil)
	}
}

// SiteOf describes the call that returns to pc.
func (u *Unwinder) SiteOf(pc mem.Addr) *Site {
	const goldenRatio = 0x9E3779B97F4A7C15
	slot := &u.cache[uint64(pc)*goldenRatio>>(64-cacheBits)]
	if site := slot.Load(); site != nil && site.pc == pc {
		return site
	}
	if abi := u.machine.ABI; u.machine.Traps().Contains(pc) {
		// A built-in's fast path calls out from a plain frame.
		return &Site{pc: pc, layout: frameRecord(register(abi.FP), returnRegister(abi.Arch))}
	}
	// A call may be its function's last instruction, so look at the call itself.
	tables, known := u.find(pc - 1)
	if !known {
		return &Site{pc: pc, Err: ErrNoInfo}
	}
	site := decode(u.machine.Mem, u.machine.ABI, tables, pc-1)
	site.pc = pc
	slot.Store(site)
	return site
}

// decode reads everything about the instruction at pc.
func decode(m *mem.Space, abi *cpu.ABI, tables Tables, pc mem.Addr) *Site {
	site := &Site{}
	site.Err = mem.Try(func() { site.decodeFrame(m, abi, tables, pc) })
	if site.Err == nil && site.LSDA != 0 {
		site.Call.Err = mem.Try(func() { site.Call = decodeCallSite(m, site.LSDA, site.Function, pc) })
	}
	return site
}

func (s *Site) decodeFrame(m *mem.Space, abi *cpu.ABI, tables Tables, pc mem.Addr) {
	entry := findCompact(m, tables, pc)
	offset, inDWARF := entry.encoding.dwarfOffset(abi.Arch)
	if entry.encoding != 0 && !inDWARF {
		s.Function, s.Personality, s.LSDA = entry.function, entry.personality, entry.lsda
		s.layout = entry.layout(m, abi.Arch)
		return
	}
	description, found := findFDE(m, tables.DWARF, offset, pc)
	if !found {
		panic(&mem.Fault{Cause: ErrNoInfo})
	}
	s.Function, s.Personality, s.LSDA = description.function.Start, description.personality, description.lsda
	s.layout = description.layoutAt(abi, pc)
}
