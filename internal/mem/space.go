// Package mem is the guest's address space and heap.
//
// A launch owns one contiguous reservation of host memory, and a guest address
// is an offset into it. A table of page permissions decides what the guest may
// touch, so nothing that a binary contains can reach the rest of the host.
//
// The accessors (U64, Bytes, CString...) do not return errors. Like the C code
// that they stand in for, they fault: they panic with a *Fault, which Catch
// turns into an error at the edge of a built-in function or a loading step.
// Code that reads guest memory therefore releases its locks with defer.
package mem

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"
)

// Addr is a guest address.
type Addr uint64

// String formats the address as C's %p does.
func (a Addr) String() string { return fmt.Sprintf("%#x", uint64(a)) }

// Range is the addresses from Start up to, but not including, End.
type Range struct{ Start, End Addr }

// Contains reports whether a lies in the range.
func (r Range) Contains(a Addr) bool { return r.Start <= a && a < r.End }

// Size is the range's length in bytes.
func (r Range) Size() uint64 { return uint64(r.End - r.Start) }

// Perm is a set of page permissions, with the bit values of Mach-O and mmap.
type Perm uint8

// The permissions of a page.
const (
	Read Perm = 1 << iota
	Write
	Exec
	// mapped tells a page with no permissions from a hole.
	mapped

	ReadWrite = Read | Write
)

// The shape of the address space.
const (
	PageShift = 12
	PageSize  = 1 << PageShift
	// Bottom is the lowest usable address, where executables ask to be.
	// Below it lies __PAGEZERO.
	Bottom Addr = 1 << 32
	// Top bounds guest addresses, so that they fit the class field of arm64's isa.
	Top Addr = 1 << 36
	// ExecutableRoom is what Reserve leaves free at Bottom for the executable.
	ExecutableRoom = 2 << 30
	// Alignment is that of every reservation. No host has larger pages.
	Alignment = 64 << 10

	heapBottom Addr = Top / 2
)

// PageTable holds the permissions of each page. The entry past Top lets an
// access check its last byte with no second comparison.
type PageTable [Top>>PageShift + 1]Perm

// ErrOutOfMemory means that the guest reached its memory limit.
var ErrOutOfMemory = errors.New("the guest's memory limit is reached")

// Options configure a Space.
type Options struct {
	// Limit caps the bytes of anonymous memory mapped at once; 0 means no cap.
	Limit uint64
	// Native makes guest and host addresses equal, and has the host enforce the
	// page permissions, so that the CPU can run guest code. A process can hold
	// one such Space at a time.
	Native bool
}

// Space is one guest address space. It is safe for concurrent use.
type Space struct {
	base  unsafe.Pointer
	perms *PageTable
	// Heap is the guest's malloc.
	Heap Heap

	options Options
	tables  *sideTables

	mu           sync.Mutex
	next         Addr
	released     map[uint64][]Addr
	anonymous    uint64
	withheld     uint64
	refusals     int
	files        []Range
	codeObserver func(Range)
}

// sideTables are large and sparse, so they live in a mapping of their own,
// where untouched parts cost nothing.
type sideTables struct {
	perms PageTable
	spans spanTable
}

// New reserves an empty address space. Close gives it back.
func New(options Options) (*Space, error) {
	base, err := reserveGuest(options.Native)
	if err != nil {
		return nil, fmt.Errorf("reserving the guest's %d GiB of address space: %w", Top>>30, err)
	}
	tables, err := allocate(unsafe.Sizeof(sideTables{}))
	if err != nil {
		return nil, errors.Join(err, releaseGuest(base))
	}
	s := &Space{base: base, options: options, tables: (*sideTables)(tables), next: Bottom + ExecutableRoom}
	s.perms = &s.tables.perms
	s.Heap.init(s)
	return s, nil
}

// Close frees all guest memory. Every view and slice of it dies with it.
func (s *Space) Close() error {
	return errors.Join(releaseGuest(s.base), free(unsafe.Pointer(s.tables), unsafe.Sizeof(sideTables{})))
}

// Raw gives an engine what it needs to check and make accesses itself.
func (s *Space) Raw() (base unsafe.Pointer, perms *PageTable) { return s.base, s.perms }

// ObserveCode names a function to call after executable pages change their
// mapping or permissions, so that an engine can drop what it has decoded.
func (s *Space) ObserveCode(changed func(Range)) { s.codeObserver = changed }

// RoundUp rounds n up to a multiple of align, a power of two.
func RoundUp[N ~uint64 | ~uint32 | ~int](n, align N) N { return (n + align - 1) &^ (align - 1) }

// ErrNativeTaken means that the host process already uses the addresses that a
// native guest needs.
var ErrNativeTaken = errors.New("the addresses of a native guest are in use")
