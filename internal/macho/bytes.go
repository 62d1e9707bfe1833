package macho

import (
	"bytes"
	"encoding/binary"
	"strings"
)

func u16(b []byte, off uint64) uint16 { return binary.LittleEndian.Uint16(b[off:]) }
func u32(b []byte, off uint64) uint32 { return binary.LittleEndian.Uint32(b[off:]) }
func u64(b []byte, off uint64) uint64 { return binary.LittleEndian.Uint64(b[off:]) }

// wide reads a 32-bit field that is about to take part in offset arithmetic.
func wide(b []byte, off uint64) uint64 { return uint64(u32(b, off)) }

func length(b []byte) uint64 { return uint64(len(b)) }

// fits reports whether [off, off+size) lies within limit, without overflow.
func fits(off, size, limit uint64) bool { return off <= limit && size <= limit-off }

// untilNUL returns s up to its first NUL, or all of it.
func untilNUL(s string) string {
	if n := strings.IndexByte(s, 0); n >= 0 {
		return s[:n]
	}
	return s
}

// A span is a range of the file, checked when its load command was read.
type span struct{ off, size uint64 }

func (s span) in(data []byte) []byte { return data[s.off : s.off+s.size : s.off+s.size] }

// A cursor reads variable-length values. A read past the end returns zero and
// sets failed, so that a decoder checks once for each record.
type cursor struct {
	data   []byte
	pos    int
	failed bool
}

func (c *cursor) more() bool { return c.pos < len(c.data) }

func (c *cursor) fail() {
	c.pos, c.failed = len(c.data), true
}

func (c *cursor) byte() byte {
	if c.pos >= len(c.data) {
		c.failed = true
		return 0
	}
	c.pos++
	return c.data[c.pos-1]
}

func (c *cursor) uleb() uint64 {
	var v uint64
	for shift := uint(0); shift < 64 && c.pos < len(c.data); shift += 7 {
		b := c.data[c.pos]
		c.pos++
		v |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return v
		}
	}
	c.fail()
	return 0
}

func (c *cursor) sleb() int64 {
	start := c.pos
	v := int64(c.uleb())
	if unused := 64 - 7*(c.pos-start); unused > 0 {
		return v << unused >> unused
	}
	return v
}

func (c *cursor) cstring() []byte {
	rest := c.data[c.pos:]
	n := bytes.IndexByte(rest, 0)
	if n < 0 {
		c.fail()
		return nil
	}
	c.pos += n + 1
	return rest[:n]
}

// A stringPool hands out the C strings of a table, which it copies once.
type stringPool struct {
	text   string
	budget uint64
}

// Entries may share a string, so a hostile table could make its reader scan
// one huge name millions of times. Real tables stay far below this budget.
const (
	poolBudgetFactor = 64
	poolBudgetFloor  = 16 << 20
)

func newStringPool(table []byte) stringPool {
	return stringPool{string(table), poolBudgetFloor + poolBudgetFactor*length(table)}
}

func (p *stringPool) at(off uint64) (string, bool) {
	if off > uint64(len(p.text)) {
		return "", false
	}
	s := untilNUL(p.text[off:])
	if uint64(len(s)) > p.budget {
		return "", false
	}
	p.budget -= uint64(len(s))
	return s, true
}
