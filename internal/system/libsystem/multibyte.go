package libsystem

import (
	"unicode/utf8"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// In the C locale a byte is a character; in the other, text is UTF-8. No state is
// kept between calls, so a character that was incomplete must be offered whole.

func (l *Library) maxCharacterSize(t *cpu.Thread) error {
	if l.utf8.Load() {
		return t.Return(utf8.UTFMax)
	}
	return t.Return(1)
}

func (l *Library) appendEncoded(text []byte, c rune) ([]byte, error) {
	switch {
	case l.utf8.Load() && utf8.ValidRune(c):
		return utf8.AppendRune(text, c), nil
	case uint32(c) <= 0xff:
		return append(text, byte(c)), nil
	}
	return text, EILSEQ
}

// What decode gives in place of a size.
const (
	invalidSequence    = -1
	incompleteSequence = -2
)

func (l *Library) decode(t *cpu.Thread, at mem.Addr, limit uint64) (c rune, size int) {
	text := t.Mem.CStringPrefix(at, min(limit, utf8.UTFMax))
	switch c, size = utf8.DecodeRuneInString(text); {
	case text == "" && limit > 0:
		return 0, 0
	case text != "" && !l.utf8.Load():
		return rune(text[0]), 1
	case !utf8.FullRuneInString(text) && uint64(len(text)) == limit:
		return 0, incompleteSequence
	case c == utf8.RuneError && size == 1:
		setErrno(t, EILSEQ)
		return 0, invalidSequence
	}
	return c, size
}

func (l *Library) singleByte(t *cpu.Thread) error {
	if c := uint32(t.Arg(0)); c < utf8.RuneSelf || c <= 0xff && !l.utf8.Load() {
		return t.Return(uint64(c))
	}
	return t.ReturnInt(eof)
}

// decodeOne reads the text that is argument i, whose limit follows it.
func (l *Library) decodeOne(t *cpu.Thread, to mem.Addr, i int) int {
	if t.Ptr(i) == 0 {
		return 0
	}
	c, size := l.decode(t, t.Ptr(i), t.Arg(i+1))
	if to != 0 && size >= 0 {
		t.Mem.SetU32(to, uint32(c))
	}
	return size
}

func (l *Library) encodeOne(t *cpu.Thread, withoutBuffer int) error {
	if t.Ptr(0) == 0 {
		return t.ReturnInt(withoutBuffer)
	}
	text, err := l.appendEncoded(nil, rune(t.Arg(1)))
	copy(t.Mem.Writable(t.Ptr(0), uint64(len(text))), text)
	return finish(t, len(text), err)
}

// stringConversion fills the room at to, or only counts if to is null. rest is 0
// once the terminator is reached.
type stringConversion func(t *cpu.Thread, to, from mem.Addr, room uint64) (count int, rest mem.Addr, err error)

func converter(convert stringConversion) cpu.Func {
	return func(t *cpu.Thread) error {
		count, _, err := convert(t, t.Ptr(0), t.Ptr(1), t.Arg(2))
		return finish(t, count, err)
	}
}

func resumable(convert stringConversion) cpu.Func {
	return func(t *cpu.Thread) error {
		count, rest, err := convert(t, t.Ptr(0), t.Mem.Ptr(t.Ptr(1)), t.Arg(2))
		if t.Ptr(0) != 0 {
			t.Mem.SetPtr(t.Ptr(1), rest)
		}
		return finish(t, count, err)
	}
}

func (l *Library) decodeString(t *cpu.Thread, to, from mem.Addr, room uint64) (count int, rest mem.Addr, err error) {
	for ; to == 0 || uint64(count) < room; count++ {
		c, size := l.decode(t, from, noLimit)
		if size < 0 {
			return 0, from, EILSEQ
		}
		if to != 0 {
			t.Mem.SetU32(to+mem.Addr(count)*wide, uint32(c))
		}
		if size == 0 {
			return count, 0, nil
		}
		from += mem.Addr(size)
		t.Fuel--
	}
	return count, from, nil
}

func (l *Library) encodeString(t *cpu.Thread, to, from mem.Addr, room uint64) (count int, rest mem.Addr, err error) {
	var text []byte
	for ; ; from += wide {
		c := rune(t.Mem.U32(from))
		if text, err = l.appendEncoded(text[:0], c); err != nil || to != 0 && uint64(count+len(text)) > room {
			return count, from, err
		}
		if to != 0 {
			copy(t.Mem.Writable(to+mem.Addr(count), uint64(len(text))), text)
		}
		if c == 0 {
			return count, 0, nil
		}
		count += len(text)
		t.Fuel--
	}
}
