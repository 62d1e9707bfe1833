package libcxx

import (
	"bytes"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// A std::string is three words. Up to 22 characters lie in the words themselves,
// beside a byte for the size; a longer string has a size, the size of its buffer
// and a pointer. One bit tells which. Programs read all this inline, so it is ABI,
// and Apple has two arrangements:
//
//	x86-64  long: buffer size | 1, size, pointer     short: size << 1, characters
//	arm64   long: pointer, size, buffer size | 1<<63  short: characters, size
const (
	stringSize    = 24
	shortCapacity = 22
	maxStringSize = 1<<63 - 17
	npos          = ^uint64(0)
)

type stringLayout struct {
	pointer, buffer      mem.Addr
	longBit              uint64
	shortData, shortSize mem.Addr
	shortShift           uint8
}

type cxxString struct {
	r  *Runtime
	at mem.Addr
	stringLayout
}

func (r *Runtime) stringAt(at mem.Addr) cxxString {
	if r.config.Machine.ABI.Arch == cpu.ARM64 {
		return cxxString{r, at, stringLayout{buffer: 16, longBit: 1 << 63, shortSize: 23}}
	}
	return cxxString{r, at, stringLayout{pointer: 16, longBit: 1, shortData: 1, shortShift: 1}}
}

// newString makes an empty string in raw memory.
func (r *Runtime) newString(at mem.Addr) cxxString {
	clear(r.mem.Writable(at, stringSize))
	return r.stringAt(at)
}

func (s cxxString) isLong() bool { return s.r.mem.U64(s.at+s.buffer)&s.longBit != 0 }

func (s cxxString) data() mem.Addr {
	if s.isLong() {
		return s.r.mem.Ptr(s.at + s.pointer)
	}
	return s.at + s.shortData
}

func (s cxxString) size() uint64 {
	if s.isLong() {
		return s.r.mem.U64(s.at + 8)
	}
	return uint64(s.r.mem.U8(s.at+s.shortSize) >> s.shortShift)
}

func (s cxxString) capacity() uint64 {
	if s.isLong() {
		return s.r.mem.U64(s.at+s.buffer)&^s.longBit - 1
	}
	return shortCapacity
}

func (s cxxString) bytes() []byte { return s.r.mem.Bytes(s.data(), s.size()) }

func (s cxxString) setSize(size uint64) {
	if s.isLong() {
		s.r.mem.SetU64(s.at+8, size)
	} else {
		s.r.mem.SetU8(s.at+s.shortSize, uint8(size)<<s.shortShift)
	}
	s.r.mem.SetU8(s.data()+mem.Addr(size), 0)
}

func (s cxxString) destroy(t *cpu.Thread) error {
	if s.isLong() {
		return s.r.free(t, s.data())
	}
	return nil
}

// clamp gives how many of count characters there are from a position on.
func (s cxxString) clamp(t *cpu.Thread, position, count uint64) (uint64, error) {
	if position > s.size() {
		return 0, s.r.throwStd(t, outOfRange, "basic_string")
	}
	return min(count, s.size()-position), nil
}

func (s cxxString) part(t *cpu.Thread, position, count uint64) ([]byte, error) {
	count, err := s.clamp(t, position, count)
	return s.r.mem.Bytes(s.data()+mem.Addr(position), count), err
}

// text is characters to put in a string: bytes, or if there are none, size times fill.
type text struct {
	bytes []byte
	size  uint64
	fill  byte
}

func textOf(b []byte) text { return text{bytes: b, size: uint64(len(b))} }

func (x text) writeTo(to []byte) {
	for i := copy(to, x.bytes); i < len(to); i++ {
		to[i] = x.fill
	}
}

// edit replaces some characters of a string that has the given size.
type edit struct {
	size, position, removed uint64
	added                   text
}

func (e edit) tail() uint64    { return e.size - e.position - e.removed }
func (e edit) newSize() uint64 { return e.size - e.removed + e.added.size }

// splice is what every change comes to: replace count characters at position.
func (s cxxString) splice(t *cpu.Thread, position, count uint64, added text) error {
	count, err := s.clamp(t, position, count)
	if err != nil {
		return err
	}
	e, m := edit{s.size(), position, count, added}, s.r.mem
	if added.size > maxStringSize-e.size {
		return s.r.throwStd(t, lengthError, "basic_string")
	}
	if e.newSize() > s.capacity() {
		return s.grow(t, e.newSize(), e)
	}
	gap := s.data() + mem.Addr(position)
	if e.tail() > 0 {
		// The added text may be part of what is about to move.
		added.bytes = bytes.Clone(added.bytes)
		m.Copy(gap+mem.Addr(added.size), gap+mem.Addr(count), e.tail())
	}
	added.writeTo(m.Writable(gap, added.size))
	s.setSize(e.newSize())
	return spendOnBytes(t, added.size+e.tail())
}

// grow is move to at least twice the room, so that appending takes linear time.
func (s cxxString) grow(t *cpu.Thread, capacity uint64, e edit) error {
	if s.isLong() || e.size > 0 {
		capacity = max(capacity, 2*s.capacity())
	}
	return s.move(t, capacity, e)
}

// move makes an edit while it copies the string to a new buffer.
func (s cxxString) move(t *cpu.Thread, capacity uint64, e edit) error {
	if capacity > maxStringSize {
		return s.r.throwStd(t, lengthError, "basic_string")
	}
	m, bufferSize := s.r.mem, mem.RoundUp(capacity+1, 16)
	buffer, err := s.r.allocate(t, bufferSize)
	if err != nil {
		return err
	}
	old, gap := s.data(), buffer+mem.Addr(e.position)
	m.Copy(buffer, old, e.position)
	e.added.writeTo(m.Writable(gap, e.added.size))
	m.Copy(gap+mem.Addr(e.added.size), old+mem.Addr(e.position+e.removed), e.tail())
	if err := s.destroy(t); err != nil {
		return err
	}
	m.SetPtr(s.at+s.pointer, buffer)
	m.SetU64(s.at+s.buffer, bufferSize|s.longBit)
	s.setSize(e.newSize())
	return spendOnBytes(t, e.newSize())
}

func (s cxxString) reserve(t *cpu.Thread, capacity uint64) error {
	if capacity <= s.capacity() {
		return nil
	}
	return s.move(t, capacity, edit{size: s.size()})
}

func (s cxxString) append(t *cpu.Thread, added text) error { return s.splice(t, s.size(), 0, added) }

// spendOnBytes charges for copying or searching.
func spendOnBytes(t *cpu.Thread, count uint64) error { return t.Spend(count / 16) }
