package unwind

import (
	"math"

	"github.com/premain-go/premain/internal/mem"
)

// malformed ends the decoding of a table, as a bad access to it would.
func malformed(at mem.Addr, reason string) {
	panic(&mem.Fault{Cause: &FormatError{Addr: at, Reason: reason}})
}

// reader reads the variable-length fields of DWARF and the LSDA.
type reader struct {
	mem     *mem.Space
	at, end mem.Addr
}

// unbounded reads a table that does not state its length.
func unbounded(m *mem.Space, at mem.Addr) reader { return reader{m, at, math.MaxUint64} }

func (r *reader) more() bool { return r.at < r.end }

// skip passes over size bytes and gives their address.
func (r *reader) skip(size uint64) mem.Addr {
	if r.at > r.end || size > uint64(r.end-r.at) {
		malformed(r.at, "a field runs past the end of its record")
	}
	r.at += mem.Addr(size)
	return r.at - mem.Addr(size)
}

// block passes over size bytes and gives a reader of them.
func (r *reader) block(size uint64) reader {
	start := r.skip(size)
	return reader{r.mem, start, r.at}
}

func (r *reader) u8() uint8   { return r.mem.U8(r.skip(1)) }
func (r *reader) u16() uint16 { return r.mem.U16(r.skip(2)) }
func (r *reader) u32() uint32 { return r.mem.U32(r.skip(4)) }
func (r *reader) u64() uint64 { return r.mem.U64(r.skip(8)) }

func (r *reader) leb() (value uint64, bits uint) {
	// Assemblers pad numbers to align what follows, so some are longer than need be.
	const maxBits = 16 * 7
	for bits < maxBits {
		b := r.u8()
		value |= uint64(b&0x7f) << bits
		if bits += 7; b < 0x80 {
			return value, bits
		}
	}
	malformed(r.at, "a number has no end")
	return 0, 0
}

func (r *reader) uleb() uint64 {
	value, _ := r.leb()
	return value
}

func (r *reader) sleb() int64 {
	value, bits := r.leb()
	unused := 64 - min(bits, 64)
	return int64(value<<unused) >> unused
}

// pointerEncoding is a DW_EH_PE value: a number format, and what it counts from.
type pointerEncoding uint8

const (
	formatMask pointerEncoding = 0x0f
	baseMask   pointerEncoding = 0x70
	pcRelative pointerEncoding = 0x10
	indirect   pointerEncoding = 0x80
	omitted    pointerEncoding = 0xff

	formatPointer pointerEncoding = 0x0
	formatULEB    pointerEncoding = 0x1
	formatU16     pointerEncoding = 0x2
	formatU32     pointerEncoding = 0x3
	formatU64     pointerEncoding = 0x4
	formatSLEB    pointerEncoding = 0x9
	formatS16     pointerEncoding = 0xa
	formatS32     pointerEncoding = 0xb
	formatS64     pointerEncoding = 0xc
)

func (r *reader) encoding() pointerEncoding { return pointerEncoding(r.u8()) }

// size is the length of a field in a format of fixed size, and otherwise 0.
func (e pointerEncoding) size() mem.Addr {
	switch e & formatMask {
	case formatU16, formatS16:
		return 2
	case formatU32, formatS32:
		return 4
	case formatPointer, formatU64, formatS64:
		return 8
	}
	return 0
}

func (r *reader) number(e pointerEncoding) mem.Addr {
	switch e & formatMask {
	case formatPointer, formatU64, formatS64:
		return mem.Addr(r.u64())
	case formatULEB:
		return mem.Addr(r.uleb())
	case formatSLEB:
		return mem.Addr(r.sleb())
	case formatU16:
		return mem.Addr(r.u16())
	case formatS16:
		return mem.Addr(int16(r.u16()))
	case formatU32:
		return mem.Addr(r.u32())
	case formatS32:
		return mem.Addr(int32(r.u32()))
	}
	malformed(r.at, "unknown number format")
	return 0
}

// pointer reads an address. A stored 0 is null in every encoding.
func (r *reader) pointer(e pointerEncoding) mem.Addr {
	if e == omitted {
		return 0
	}
	field := r.at
	value := r.number(e)
	if value == 0 {
		return 0
	}
	switch e & baseMask {
	case 0:
	case pcRelative:
		value += field
	default:
		malformed(field, "a pointer counts from a base that Mach-O does not have")
	}
	if e&indirect != 0 {
		return r.mem.Ptr(value)
	}
	return value
}
