package mem

import (
	"bytes"
	"fmt"
	"strings"
	"sync/atomic"
	"unsafe"
)

// Fault is a use of memory that would crash on a device.
type Fault struct {
	Addr Addr
	// Need is the permission that the access lacked.
	Need Perm
	// Cause is set, in place of Need, when the heap refused a request.
	Cause error
}

func (f *Fault) Error() string {
	switch {
	case f.Cause != nil && f.Addr != 0:
		return fmt.Sprintf("%v: %v", f.Addr, f.Cause)
	case f.Cause != nil:
		return f.Cause.Error()
	case f.Need&Write != 0:
		return fmt.Sprintf("bad write at %v", f.Addr)
	case f.Need&Exec != 0:
		return fmt.Sprintf("bad jump to %v", f.Addr)
	}
	return fmt.Sprintf("bad read at %v", f.Addr)
}

func (f *Fault) Unwrap() error { return f.Cause }

// Catch, when deferred, turns a fault in the function into its error.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Fault:
		*err = r
	default:
		panic(r)
	}
}

// Try runs f and returns the fault that ended it, if any.
func Try(f func()) (err error) {
	defer Catch(&err)
	f()
	return nil
}

// scalar checks an access that ends at a+last, within a page of its start.
func (s *Space) scalar(a, last Addr, need Perm) unsafe.Pointer {
	if a >= Top || s.perms[a>>PageShift]&s.perms[(a+last)>>PageShift]&need == 0 {
		panic(&Fault{Addr: a, Need: need})
	}
	return unsafe.Add(s.base, a)
}

// Guests and supported hosts are all little-endian, and allow unaligned access.

// U8 reads a byte.
func (s *Space) U8(a Addr) uint8 { return *(*uint8)(s.scalar(a, 0, Read)) }

// U16 reads two bytes.
func (s *Space) U16(a Addr) uint16 { return *(*uint16)(s.scalar(a, 1, Read)) }

// U32 reads four bytes.
func (s *Space) U32(a Addr) uint32 { return *(*uint32)(s.scalar(a, 3, Read)) }

// U64 reads eight bytes.
func (s *Space) U64(a Addr) uint64 { return *(*uint64)(s.scalar(a, 7, Read)) }

// Ptr reads a pointer.
func (s *Space) Ptr(a Addr) Addr { return *(*Addr)(s.scalar(a, 7, Read)) }

// Pair is two pointers in guest memory, for reading, at the cost of one check.
func (s *Space) Pair(a Addr) *[2]Addr { return (*[2]Addr)(s.scalar(a, 15, Read)) }

// SetU8 writes a byte.
func (s *Space) SetU8(a Addr, v uint8) { *(*uint8)(s.scalar(a, 0, Write)) = v }

// SetU16 writes two bytes.
func (s *Space) SetU16(a Addr, v uint16) { *(*uint16)(s.scalar(a, 1, Write)) = v }

// SetU32 writes four bytes.
func (s *Space) SetU32(a Addr, v uint32) { *(*uint32)(s.scalar(a, 3, Write)) = v }

// SetU64 writes eight bytes.
func (s *Space) SetU64(a Addr, v uint64) { *(*uint64)(s.scalar(a, 7, Write)) = v }

// SetPtr writes a pointer.
func (s *Space) SetPtr(a, v Addr) { *(*Addr)(s.scalar(a, 7, Write)) = v }

// Atomic64 is the aligned, writable word at a.
func (s *Space) Atomic64(a Addr) *atomic.Uint64 { return (*atomic.Uint64)(s.aligned(a, 7)) }

// Atomic32 is the aligned, writable half word at a.
func (s *Space) Atomic32(a Addr) *atomic.Uint32 { return (*atomic.Uint32)(s.aligned(a, 3)) }

func (s *Space) aligned(a, mask Addr) unsafe.Pointer {
	if a&(^(Top-1)|mask) != 0 || s.perms[a>>PageShift]&Write == 0 {
		panic(&Fault{Addr: a, Need: Write})
	}
	return unsafe.Add(s.base, a)
}

// Accessible gives how many of the size bytes at a have the permission.
func (s *Space) Accessible(a Addr, size uint64, need Perm) uint64 {
	if a >= Top {
		return 0
	}
	end := a + Addr(min(size, uint64(Top-a)))
	for page := a &^ (PageSize - 1); page < end; page += PageSize {
		if s.perms[page>>PageShift]&need == 0 {
			return uint64(max(page, a) - a)
		}
	}
	return uint64(end - a)
}

func (s *Space) slice(a Addr, size uint64, need Perm) []byte {
	if size == 0 {
		return nil
	}
	if good := s.Accessible(a, size, need); good != size {
		panic(&Fault{Addr: a + Addr(good), Need: need})
	}
	return unsafe.Slice((*byte)(unsafe.Add(s.base, a)), size)
}

// Bytes is guest memory itself, for reading.
func (s *Space) Bytes(a Addr, size uint64) []byte { return s.slice(a, size, Read) }

// Writable is guest memory itself, for writing.
func (s *Space) Writable(a Addr, size uint64) []byte { return s.slice(a, size, Write) }

// Copy moves bytes within the guest, as memmove does.
func (s *Space) Copy(to, from Addr, size uint64) { copy(s.Writable(to, size), s.Bytes(from, size)) }

// CString copies the C string at a.
func (s *Space) CString(a Addr) string { return strings.Clone(s.CStringView(a)) }

// CStringView is the C string at a, in place. It changes when the guest changes
// it and dies with the Space, so whoever keeps it for longer clones it.
func (s *Space) CStringView(a Addr) string {
	start := (*byte)(s.scalar(a, 0, Read))
	for at := a; ; {
		rest := PageSize - at%PageSize
		page := unsafe.Slice((*byte)(s.scalar(at, 0, Read)), rest)
		if i := bytes.IndexByte(page, 0); i >= 0 {
			return unsafe.String(start, int(at-a)+i)
		}
		at += rest
	}
}

// CStringPrefix is CStringView cut to limit bytes. It reads no page beyond them,
// so the text needs no terminator.
func (s *Space) CStringPrefix(a Addr, limit uint64) string {
	var length uint64
	for length < limit {
		at := a + Addr(length)
		page := s.Bytes(at, min(uint64(PageSize-at%PageSize), limit-length))
		if i := bytes.IndexByte(page, 0); i >= 0 {
			length += uint64(i)
			break
		}
		length += uint64(len(page))
	}
	return unsafe.String(unsafe.SliceData(s.Bytes(a, length)), length)
}

// SetCString writes text and its terminator.
func (s *Space) SetCString(a Addr, text string) {
	to := s.Writable(a, uint64(len(text))+1)
	to[copy(to, text)] = 0
}
