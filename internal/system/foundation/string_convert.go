package foundation

import (
	"bytes"
	"encoding/binary"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

func conversionMethods() []Method {
	integer := func(bits int) func(Call) int {
		return func(c Call) int { return leadingInteger(c.Text(c.self()), bits) }
	}
	encoded := func(c Call, i int) ([]byte, bool) { return stringEncoding(c.Arg(i)).encode(c.units(c.self())) }
	return []Method{
		Def("-UTF8String", "r*", func(c Call) ID { return c.cStringOf(c.self(), utf8Encoding) }),
		Def("-fileSystemRepresentation", "r*", sending("UTF8String")),
		Def("-cStringUsingEncoding:", "r*Q", func(c Call) ID { return c.cStringOf(c.self(), stringEncoding(c.Arg(2))) }),
		Def("-getCString:maxLength:encoding:", "B*QQ", func(c Call) bool {
			raw, ok := encoded(c, 4)
			if ok = ok && size(raw) < c.Arg(3); ok {
				c.write(c.Ptr(2), append(raw, 0))
			}
			return ok
		}),
		Def("-lengthOfBytesUsingEncoding:", "QQ", func(c Call) int {
			raw, _ := encoded(c, 2)
			return len(raw)
		}),
		Def("-dataUsingEncoding:", "@Q", func(c Call) ID {
			raw, ok := encoded(c, 2)
			if !ok {
				return 0
			}
			if stringEncoding(c.Arg(2)) == utf16Encoding {
				raw = append([]byte(littleEndianMark), raw...)
			}
			return c.Data(raw)
		}),
		Def("-intValue", "i", integer(32)),
		Def("-integerValue", "q", integer(64)),
		Def("-longLongValue", "q", integer(64)),
		Def("-doubleValue", "d", func(c Call) float64 { return leadingFloat(c.Text(c.self())) }),
		Def("-floatValue", "f", func(c Call) float32 { return float32(leadingFloat(c.Text(c.self()))) }),
		Def("-boolValue", "B", func(c Call) bool {
			text := strings.TrimLeftFunc(c.Text(c.self()), unicode.IsSpace)
			text = strings.TrimLeft(text[signLength(text):], "0")
			return text != "" && strings.ContainsAny(text[:1], "YyTt123456789")
		}),
	}
}

// ownCString is the storage of an immutable ASCII string, or else 0.
func (c Call) ownCString(obj ID) mem.Addr {
	if cls := c.classOf(obj); (cls == c.cls.constantString || cls == c.cls.cfString) && c.Mem.U8(obj+stringFlags)&(isWide|isMutable) == 0 {
		return c.Mem.Ptr(obj + stringCharacters)
	}
	return 0
}

// cStringOf lives as long as the string, or else as the present pool.
func (c Call) cStringOf(obj ID, encoding stringEncoding) mem.Addr {
	if own := c.ownCString(obj); own != 0 && encoding == utf8Encoding {
		return own
	}
	raw, ok := encoding.encode(c.units(obj))
	if !ok {
		return 0
	}
	return c.Mem.Ptr(c.Data(append(raw, 0, 0)) + dataBytes)
}

// stringEncoding is an NSStringEncoding.
type stringEncoding uint64

const (
	asciiEncoding   stringEncoding = 1
	utf8Encoding    stringEncoding = 4
	latin1Encoding  stringEncoding = 5
	utf16Encoding   stringEncoding = 10
	utf16BEEncoding stringEncoding = 0x90000100
	utf16LEEncoding stringEncoding = 0x94000100

	littleEndianMark = "\xff\xfe"
	bigEndianMark    = "\xfe\xff"
)

func (e stringEncoding) unimplemented() failure {
	return failure{&builtin.UnimplementedError{Name: "the string encoding " + strconv.FormatUint(uint64(e), 10)}}
}

func (e stringEncoding) decode(raw []byte) stringContent {
	switch e {
	case utf8Encoding:
		if !utf8.Valid(raw) {
			return nil
		}
		return new(unitsOf(string(raw)))
	case asciiEncoding, latin1Encoding:
		return new(characters{raw: raw}.units())
	case utf16Encoding:
		if rest, isLittle := bytes.CutPrefix(raw, []byte(littleEndianMark)); isLittle {
			return utf16LEEncoding.decode(rest)
		}
		return utf16BEEncoding.decode(bytes.TrimPrefix(raw, []byte(bigEndianMark)))
	case utf16LEEncoding, utf16BEEncoding:
		u := make(units, len(raw)/2)
		must(binary.Decode(raw, e.byteOrder(), []uint16(u)))
		return &u
	}
	panic(e.unimplemented())
}

func (e stringEncoding) byteOrder() binary.ByteOrder {
	if e == utf16BEEncoding {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func (e stringEncoding) encode(u units) (raw []byte, ok bool) {
	switch e {
	case utf8Encoding:
		return []byte(u.String()), true
	case asciiEncoding, latin1Encoding:
		for _, unit := range u {
			if unit > unicode.MaxLatin1 || e == asciiEncoding && unit > unicode.MaxASCII {
				return nil, false
			}
			raw = append(raw, byte(unit))
		}
		return raw, true
	case utf16Encoding, utf16LEEncoding, utf16BEEncoding:
		return must(binary.Append(nil, e.byteOrder(), []uint16(u))), true
	}
	panic(e.unimplemented())
}

func signLength(text string) int {
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		return 1
	}
	return 0
}

func skipDigits(text string, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

func isDigit[T byte | uint16](character T) bool { return '0' <= character && character <= '9' }

// leadingInteger is 0 if there is none, and the nearest if it is too large.
func leadingInteger(text string, bits int) int {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	value, _ := strconv.ParseInt(text[:skipDigits(text, signLength(text))], 10, bits)
	return int(value)
}

func leadingFloat(text string) float64 {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	end := skipDigits(text, signLength(text))
	if strings.HasPrefix(text[end:], ".") {
		end = skipDigits(text, end+1)
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		if digits := end + 1 + signLength(text[end+1:]); skipDigits(text, digits) > digits {
			end = skipDigits(text, digits)
		}
	}
	value, _ := strconv.ParseFloat(text[:end], 64)
	return value
}
