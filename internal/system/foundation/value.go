package foundation

import (
	"bytes"
	"encoding/binary"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A value is two NSData: its bytes, and its type as a C string.
const (
	valueData = 8
	valueType = 16
	valueSize = 24
)

func (l *Library) valueClasses() []builtin.Class {
	return []builtin.Class{
		adopting(l.class("NSValue", "NSObject", &l.cls.value, 0, valueMethods, geometryMethods), copying, secureCoding),
		l.class("NSConcreteValue", "NSValue", &l.cls.concreteValue, valueSize, concreteValueMethods),
		adopting(l.class("NSNull", "NSObject", &l.cls.null, 0, nullMethods, immortalMethods), copying, secureCoding),
	}
}

func nullMethods() []Method {
	return []Method{
		Def("+null", "@", Call.Null),
		Def("+allocWithZone:", "@"+zoneType, Call.Null),
		Def("-copyWithZone:", "@"+zoneType, Call.self),
		Def("-description", "@", func(c Call) ID { return c.String("<null>") }),
		Def("-valueForKey:", "@@", Call.self),
	}
}

// Null is [NSNull null].
func (c Call) Null() ID { return c.static(null) }

func valueMethods() []Method {
	fromBytes := func(c Call) ID {
		types := c.cString(c.Ptr(3))
		return c.value(c.bytes(c.Ptr(2), c.layoutOf(c.parseType(types)).Size), types)
	}
	fromPointer := func(c Call) ID { return c.value(binary.LittleEndian.AppendUint64(nil, c.Arg(2)), "^v") }
	pointer := func(c Call) uint64 { return c.valueWords().start }
	isEqual := func(c Call) bool {
		other := c.Ptr(2)
		return c.inherits(other, c.cls.value) && c.typeOfValue(other) == c.typeOfValue(c.self()) &&
			bytes.Equal(c.bytesOfValue(other), c.bytesOfValue(c.self()))
	}
	return []Method{
		abstract("-objCType", "r*"),
		abstract("-getValue:", "v^v"),
		Def("+valueWithBytes:objCType:", "@r^vr*", fromBytes),
		Def("+value:withObjCType:", "@r^vr*", fromBytes),
		Def("-initWithBytes:objCType:", "@r^vr*", func(c Call) ID {
			c.Release(c.self())
			return c.Retain(fromBytes(c))
		}),
		Def("+valueWithPointer:", "@r^v", fromPointer),
		Def("+valueWithNonretainedObject:", "@@", fromPointer),
		Def("+valueWithRange:", "@"+spanType, func(c Call) ID {
			return c.value(must(binary.Append(nil, binary.LittleEndian, []uint64{c.Arg(2), c.Arg(3)})), spanType)
		}),
		Def("-pointerValue", "^v", pointer),
		Def("-nonretainedObjectValue", "@", pointer),
		Def("-rangeValue", spanType, Call.valueWords),
		Void("-getValue:size:", "^vQ", func(c Call) {
			raw := c.bytesOfValue(c.self())
			if size(raw) != c.Arg(3) {
				c.Raise(invalidArgument, "Cannot get value with size %d. The type encoded as %s is expected to be %d bytes",
					c.Arg(3), c.typeOfValue(c.self()), len(raw))
			}
			c.write(c.Ptr(2), raw)
		}),
		Def("-isEqual:", "B@", isEqual),
		Def("-isEqualToValue:", "B@", isEqual),
		Def("-hash", "Q", func(c Call) uint64 { return hashBytes(c.bytesOfValue(c.self())) }),
		Def("-copyWithZone:", "@"+zoneType, retainSelf),
	}
}

func concreteValueMethods() []Method {
	return []Method{
		Def("-objCType", "r*", func(c Call) ID { return c.Mem.Ptr(c.Mem.Ptr(c.self()+valueType) + dataBytes) }),
		Void("-getValue:", "^v", func(c Call) { c.write(c.Ptr(2), c.BytesOf(c.Mem.Ptr(c.self()+valueData))) }),
		Def("-description", "@", func(c Call) ID {
			types := c.typeOfValue(c.self())
			if types == spanType {
				return c.String("NSRange: " + c.valueWords().String())
			}
			for _, shape := range shapes() {
				if types == shape.types {
					return c.String("NS" + shape.name + ": " + describeShape(c.bytesOfValue(c.self())))
				}
			}
			return c.Send(c.Mem.Ptr(c.self()+valueData), "description")
		}),
		releasing(valueData, valueType),
	}
}

// value makes an autoreleased NSValue.
func (c Call) value(raw []byte, types string) ID {
	return c.autorelease(c.create(c.cls.concreteValue, c.newData(c.cls.concreteData, raw), c.newData(c.cls.concreteData, []byte(types+"\x00"))))
}

func (c Call) typeOfValue(value ID) string { return c.cString(c.Send(value, "objCType")) }

func (c Call) bytesOfValue(value ID) []byte {
	length := c.layoutOf(c.parseType(c.typeOfValue(value))).Size
	buffer := c.Alloc(length)
	defer c.Free(buffer)
	c.Send(value, "getValue:", buffer)
	return bytes.Clone(c.bytes(buffer, length))
}

// valueWords are the receiver's first two.
func (c Call) valueWords() span {
	raw := fit(c.bytesOfValue(c.self()), 16)
	return span{binary.LittleEndian.Uint64(raw), binary.LittleEndian.Uint64(raw[8:])}
}

func (c Call) parseType(types string) *encoding.Type {
	parsed, _, err := encoding.ParsePrefix(types)
	if err != nil {
		c.raiseUnsupportedType(types)
	}
	return parsed
}

func (c Call) layoutOf(t *encoding.Type) encoding.Layout {
	model := encoding.ARM64()
	if c.isX86() {
		model = encoding.X86_64()
	}
	measured, ok := model.Layout(t)
	if !ok && t.Kind != encoding.Void {
		c.raiseUnsupportedType(t.String())
	}
	c.limit(measured.Size)
	return measured
}

func (c Call) raiseUnsupportedType(types string) {
	c.Raise(invalidArgument, "NSGetSizeAndAlignment(): unsupported type encoding spec '%.1s' at '%s' in '%[2]s'", types, types)
}

func sizeAndAlignment(c Call) mem.Addr {
	parsed := c.parseType(c.cString(c.Ptr(0)))
	measured := c.layoutOf(parsed)
	c.setOptional(c.Ptr(1), ID(measured.Size))
	c.setOptional(c.Ptr(2), ID(measured.Align))
	return c.Ptr(0) + mem.Addr(len(parsed.String()))
}
