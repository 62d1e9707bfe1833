package foundation

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A string on the heap begins like the literals that compilers emit. Its
// characters are bytes while all are ASCII, and UTF-16 otherwise; either way a
// zero follows them.
const (
	stringFlags      = 8
	stringCharacters = 16
	stringLength     = 24
	literalSize      = 32
	stringCapacity   = 32
	stringSize       = 40

	narrowLiteral = 0x7c8
	isWide        = 0x10
	isMutable     = 0x01
)

type stringClasses struct {
	string, mutableString, cfString, constantString, taggedString mem.Addr
	placeholderString, placeholderMutableString, simpleString     mem.Addr
}

func (l *Library) stringClasses() []builtin.Class {
	cls := &l.cls
	literal := l.class("__NSCFConstantString", "__NSCFString", &cls.constantString, 0, immortalMethods)
	literal.Symbol = "__CFConstantStringClassReference"
	simple := l.class("NSConstantString", "NSSimpleCString", &cls.simpleString, 0, storedStringMethods, immortalMethods)
	simple.Symbol = "_NSConstantStringClassReference"
	return []builtin.Class{
		adopting(l.class("NSString", "NSObject", &cls.string, 0,
			stringMakers, stringMethods, conversionMethods, searchMethods, pathMethods), copying, mutableCopying, secureCoding),
		l.class("NSMutableString", "NSString", &cls.mutableString, 0, mutableStringMethods),
		l.class("NSPlaceholderString", "NSString", &cls.placeholderString, 0, placeholderStringMethods, immortalMethods),
		l.class("NSPlaceholderMutableString", "NSMutableString", &cls.placeholderMutableString, 0, placeholderStringMethods, immortalMethods),
		// As on a Mac, this one class serves mutable and immutable strings.
		l.class("__NSCFString", "NSMutableString", &cls.cfString, stringSize, storedStringMethods, heapStringMethods),
		l.class("NSTaggedPointerString", "NSString", &cls.taggedString, 0, storedStringMethods, immortalMethods),
		l.class("NSSimpleCString", "NSString", nil, 24),
		literal, simple,
	}
}

func placeholderStringMethods() []Method {
	return []Method{Def("-init", "@", func(c Call) ID { return c.initString(c.self(), nil) })}
}

func storedStringMethods() []Method {
	return []Method{
		Def("-length", "Q", func(c Call) uint64 { return c.stored(c.self()).length() }),
		Def("-characterAtIndex:", "SQ", func(c Call) uint64 {
			s := c.stored(c.self())
			if c.Arg(2) >= s.length() {
				c.raiseOutOfString()
			}
			return uint64(s.at(c.Arg(2)))
		}),
		Def("-copyWithZone:", "@"+zoneType, func(c Call) ID {
			if c.isMutableString(c.self()) {
				return c.newString(c.units(c.self()))
			}
			return retainSelf(c)
		}),
	}
}

func heapStringMethods() []Method {
	return append(editingMethods(),
		Void("-replaceCharactersInRange:withString:", spanType+"@", func(c Call) { c.edit(c.spanArg(2), c.stringArg(4)) }),
		Void("-dealloc", "", func(c Call) {
			c.Free(c.Mem.Ptr(c.self() + stringCharacters))
			c.dispose()
		}),
	)
}

func (c Call) raiseOutOfString() {
	c.Raise(rangeException, "%s: Range or index out of bounds", c.methodName())
}

// units is text in UTF-16, by which NSString counts.
type units []uint16

func unitsOf(text string) units {
	u := make(units, 0, len(text))
	for _, r := range text {
		u = utf16.AppendRune(u, r)
	}
	return u
}

func (u units) String() string { return string(utf16.Decode(u)) }

func (u units) isASCII() bool {
	return !slices.ContainsFunc(u, func(unit uint16) bool { return unit >= utf8.RuneSelf })
}

// characters is a view of a built-in string's storage.
type characters struct {
	raw  []byte
	wide bool
}

func (s characters) length() uint64 {
	if s.wide {
		return size(s.raw) / 2
	}
	return size(s.raw)
}

func (s characters) at(i uint64) uint16 {
	if s.wide {
		return binary.LittleEndian.Uint16(s.raw[2*i:])
	}
	return uint16(s.raw[i])
}

func (s characters) units() units {
	u := make(units, s.length())
	for i := range u {
		u[i] = s.at(uint64(i))
	}
	return u
}

func (c Call) isStoredString(obj ID) bool {
	cls := c.classOf(obj)
	return cls == c.cls.constantString || cls == c.cls.cfString || cls == c.cls.taggedString || cls == c.cls.simpleString
}

func (c Call) isString(obj ID) bool { return c.inherits(obj, c.cls.string) }

func (c Call) isMutableString(obj ID) bool {
	return c.inherits(obj, c.cls.cfString) && c.Mem.U8(obj+stringFlags)&isMutable != 0
}

func (c Call) stored(obj ID) characters {
	if c.objects.IsTagged(obj) {
		_, payload := c.objects.Target.Tagged.Open(uint64(obj))
		return characters{raw: unpackString(payload)}
	}
	if c.classOf(obj) == c.cls.simpleString {
		return characters{raw: c.Mem.Bytes(c.Mem.Ptr(obj+8), uint64(c.Mem.U32(obj+16)))}
	}
	start, length := c.Mem.Ptr(obj+stringCharacters), min(c.Mem.U64(obj+stringLength), uint64(mem.Top))
	if c.Mem.U8(obj+stringFlags)&isWide != 0 {
		return characters{c.Mem.Bytes(start, 2*length), true}
	}
	return characters{raw: c.Mem.Bytes(start, length)}
}

// units reads any string. Like a message to it, nil is empty.
func (c Call) units(obj ID) (u units) {
	if c.isStoredString(obj) {
		s := c.stored(obj)
		c.spend(s.length())
		return s.units()
	}
	length := c.Send(obj, "length")
	c.spend(uint64(length))
	for i := range length {
		u = append(u, uint16(c.Send(obj, "characterAtIndex:", i)))
	}
	return u
}

// Text reads an NSString. It is empty for nil.
func (c Call) Text(obj ID) string {
	if c.isStoredString(obj) {
		if s := c.stored(obj); !s.wide {
			c.spend(s.length())
			return string(s.raw)
		}
	}
	return c.units(obj).String()
}

// stringArg reads an argument that must not be nil.
func (c Call) stringArg(i int) units {
	if c.Ptr(i) == 0 {
		c.Raise(invalidArgument, "*** %s: nil argument", c.methodName())
	}
	return c.units(c.Ptr(i))
}

// String makes an autoreleased NSString.
func (c Call) String(text string) ID { return c.substring(unitsOf(text)) }

func (c Call) substring(u units) ID { return c.autorelease(c.newString(u)) }

func (c Call) newString(u units) ID {
	if len(u) == 0 {
		return c.static(emptyString)
	}
	if payload, fits := packString(u); fits && c.tagsPointers() {
		return ID(c.objects.Target.Tagged.Make(stringTag, payload))
	}
	return c.newHeapString(u, 0)
}

func (c Call) newHeapString(u units, flags ID) ID {
	obj := c.create(c.cls.cfString, flags)
	c.replaceStored(obj, span{}, u)
	return obj
}

// replaceStored changes a part of a string on the heap.
func (c Call) replaceStored(obj ID, part span, with units) {
	m := c.Mem
	flags, length := m.U8(obj+stringFlags), m.U64(obj+stringLength)
	if flags&isWide == 0 && !with.isASCII() {
		if length > 0 {
			old := c.stored(obj).units()
			c.spend(length)
			with = slices.Concat(old[:part.start], with, old[part.end():])
		}
		flags, part, length = flags|isWide, span{}, 0
		m.SetU8(obj+stringFlags, flags)
	}
	width := uint64(1 + flags&isWide/isWide)
	tail, newLength := length-part.end(), length-part.length+size(with)
	c.spend(size(with) + tail/8)
	start := c.reserve(obj+stringCharacters, obj+stringCapacity, length*width, (newLength+1)*width)
	buffer := m.Writable(start, (max(length, newLength)+1)*width)
	copy(buffer[(part.start+size(with))*width:], buffer[part.end()*width:length*width])
	for i, unit := range with {
		if at := (part.start + uint64(i)) * width; width == 1 {
			buffer[at] = byte(unit)
		} else {
			binary.LittleEndian.PutUint16(buffer[at:], unit)
		}
	}
	clear(buffer[newLength*width:][:width])
	m.SetU64(obj+stringLength, newLength)
}

// reserve makes the block in one field hold need bytes, and keeps its first used.
// The other field is its capacity in bytes.
func (c Call) reserve(blockField, capacityField mem.Addr, used, need uint64) mem.Addr {
	old, capacity := c.Mem.Ptr(blockField), c.Mem.U64(capacityField)
	if need <= capacity {
		return old
	}
	capacity = max(need, 2*capacity)
	block := c.Alloc(capacity)
	c.write(block, c.bytes(old, min(used, capacity)))
	c.Free(old)
	c.Mem.SetPtr(blockField, block)
	c.Mem.SetU64(capacityField, capacity)
	return block
}

// A short ASCII string is its own pointer. The payload has the length in its low
// four bits. Up to 7 characters take a byte each; up to 9, six bits; up to 11,
// five, as indexes into an alphabet that has the commonest first.
const (
	stringTag       layout.Tag = 2
	taggedAlphabet             = "eilotrm.apdnsIc ufkMShjTRxgC4013bDNvwyUL2O856P-B79AFKEWV_zGJ/HYX"
	maxByteTagged              = 7
	maxTaggedLength            = 11
)

func bitsPerTaggedCharacter(length int) int { return 56 / length }

func packString(u units) (payload uint64, fits bool) {
	if len(u) > maxTaggedLength || !u.isASCII() || slices.Contains(u, 0) {
		return 0, false
	}
	for i, unit := range u {
		if len(u) <= maxByteTagged {
			payload |= uint64(unit) << (8 * i)
			continue
		}
		bits, index := min(bitsPerTaggedCharacter(len(u)), 6), strings.IndexByte(taggedAlphabet, byte(unit))
		if index < 0 || index >= 1<<bits {
			return 0, false
		}
		payload = payload<<bits | uint64(index)
	}
	return payload<<4 | size(u), true
}

func unpackString(payload uint64) []byte {
	text := make([]byte, payload&15)
	payload >>= 4
	for i := range text {
		if len(text) <= maxByteTagged {
			text[i] = byte(payload >> (8 * i))
			continue
		}
		bits := min(bitsPerTaggedCharacter(len(text)), 6)
		text[i] = taggedAlphabet[payload>>(bits*(len(text)-1-i))&(1<<bits-1)]
	}
	return text
}
