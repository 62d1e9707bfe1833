package link

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// An object's __eh_frame points at functions and their catch tables with
// pc-relative fields. The x86_64 assembler resolves those itself and leaves no
// relocation, so the linker has to find them by reading the records.

const (
	ehFrame    = "__eh_frame"
	minFDESize = 16

	encodingPCRel = 0x10
	encodingOmit  = 0xff
)

var errFrames = errors.New("it has a damaged or unsupported record")

// A cie says how its FDEs encode their two pointers.
type cie struct {
	function, lsda byte
	augmented      bool
}

func encodedSize(encoding byte) uint8 {
	switch encoding & 0xf {
	case 0x0, 0x4, 0xc:
		return 8
	case 0x3, 0xb:
		return 4
	}
	return 0
}

// skipLEB drops one LEB128 number.
func skipLEB(b []byte) []byte {
	_, n := binary.Uvarint(b)
	return b[max(n, 0):]
}

// readCIE reads a record from its version on.
func readCIE(b []byte) (cie, bool) {
	c := cie{lsda: encodingOmit}
	augmentation, b, ok := bytes.Cut(b, []byte{0})
	if !ok || len(augmentation) < 2 || augmentation[1] != 'z' {
		return c, ok
	}
	c.augmented = true
	// Code and data alignment, the return register, and the length of what follows.
	b = skipLEB(skipLEB(skipLEB(skipLEB(b))))
	for _, letter := range augmentation[2:] {
		if letter != 'P' && letter != 'L' && letter != 'R' {
			continue
		}
		if len(b) == 0 {
			return c, false
		}
		size := 1
		switch letter {
		case 'P':
			size += int(encodedSize(b[0]))
		case 'L':
			c.lsda = b[0]
		case 'R':
			c.function = b[0]
		}
		b = b[min(size, len(b)):]
	}
	return c, true
}

// A frameTable is one object's __eh_frame, at its place in the output.
type frameTable struct {
	in        *input
	data      []byte
	relocated map[uint64]bool
}

func (l *linker) relocateFrames(in *input) error {
	t := frameTable{in, l.bytes(in), map[uint64]bool{}}
	err := l.references(in, func(ref reference) error {
		t.relocated[ref.offset] = true
		return l.apply(in, ref)
	})
	if err != nil {
		return err
	}
	cies := map[uint64]cie{}
	for at, size := uint64(0), uint64(len(t.data)); at+8 <= size; {
		end, id := at+4+uint64(le.Uint32(t.data[at:])), uint64(le.Uint32(t.data[at+4:]))
		if end == at+4 {
			break
		}
		ok := end >= at+8 && end <= size
		if ok && id == 0 {
			cies[at], ok = readCIE(t.data[at+8 : end])
		} else if c, known := cies[at+4-id]; ok {
			ok = known && l.relocateFDE(t, c, at, end)
		}
		if !ok {
			return errFrames
		}
		at = end
	}
	return nil
}

func (l *linker) relocateFDE(t frameTable, c cie, at, end uint64) bool {
	size := uint64(encodedSize(c.function))
	rest := at + 8 + 2*size
	if rest > end {
		return false
	}
	start, ok := t.relocateField(at+8, end, c.function)
	if !ok {
		return false
	}
	l.unwind.frames = append(l.unwind.frames, unwindEntry{
		start:    start,
		length:   signed(t.data[at+8+size:], uint8(size)),
		encoding: uint32(t.in.addr + at - t.in.out.start.addr),
	})
	if c.augmented && c.lsda != encodingOmit && rest < end && t.data[rest] != 0 {
		_, ok = t.relocateField(end-uint64(len(skipLEB(t.data[rest:end]))), end, c.lsda)
	}
	return ok
}

// relocateField corrects a pc-relative field that has no relocation, and returns its target.
func (t frameTable) relocateField(at, end uint64, encoding byte) (uint64, bool) {
	size := encodedSize(encoding)
	if size == 0 || encoding&0xf0 != encodingPCRel || at+uint64(size) > end {
		return 0, false
	}
	pc, value := t.in.addr+at, signed(t.data[at:], size)
	if t.relocated[at] || value == 0 {
		return pc + value, true
	}
	old := t.in.source.Addr + at + value
	for _, in := range t.in.object.inputs {
		if in != nil && in.source.Contains(old) {
			target := in.origin.addr() + old
			return target, putSigned(t.data[at:], size, target-pc) == nil
		}
	}
	return 0, false
}
