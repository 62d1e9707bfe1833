package foundation

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// Number is the value of an NSNumber.
type Number struct {
	Kind encoding.Kind
	// bits are those of a 64-bit integer, or of a double.
	bits uint64
}

// Integer is a long long.
func Integer(value int64) Number { return Number{encoding.LongLong, uint64(value)} }

// Real is a double.
func Real(value float64) Number { return Number{encoding.Double, math.Float64bits(value)} }

// Boolean is @YES or @NO.
func Boolean(value bool) Number {
	if value {
		return Number{encoding.Bool, 1}
	}
	return Number{Kind: encoding.Bool}
}

func isReal(kind encoding.Kind) bool { return kind == encoding.Float || kind == encoding.Double }

// Int is the value as C converts it.
func (n Number) Int() int64 {
	if !isReal(n.Kind) {
		return int64(n.bits)
	}
	// Go leaves the result to the host's CPU when it does not fit.
	switch f := n.Float(); {
	case math.IsNaN(f):
		return 0
	case f >= math.MaxInt64:
		return math.MaxInt64
	default:
		return int64(max(f, math.MinInt64))
	}
}

// Float is the value as a double.
func (n Number) Float() float64 {
	switch {
	case isReal(n.Kind):
		return math.Float64frombits(n.bits)
	case n.Kind == encoding.ULongLong:
		return float64(n.bits)
	}
	return float64(int64(n.bits))
}

// as converts to another C type.
func (n Number) as(kind encoding.Kind) Number {
	value := n.Int()
	switch kind {
	case encoding.Double:
		return Real(n.Float())
	case encoding.Float:
		return Number{kind, math.Float64bits(float64(float32(n.Float())))}
	case encoding.Bool:
		return Boolean(n.Float() != 0)
	case encoding.Char:
		value = int64(int8(value))
	case encoding.UChar:
		value = int64(uint8(value))
	case encoding.Short:
		value = int64(int16(value))
	case encoding.UShort:
		value = int64(uint16(value))
	case encoding.Int, encoding.Long:
		value = int64(int32(value))
	case encoding.UInt, encoding.ULong:
		value = int64(uint32(value))
	}
	return Number{kind, uint64(value)}
}

// numberFromBits takes a value as it lies in a register, or in memory.
func numberFromBits(kind encoding.Kind, bits uint64) Number {
	switch kind {
	case encoding.Double:
		return Number{kind, bits}
	case encoding.Float:
		return Real(float64(math.Float32frombits(uint32(bits)))).as(kind)
	case encoding.Bool:
		return Boolean(uint8(bits) != 0)
	}
	return Integer(int64(bits)).as(kind)
}

// rawBits is the inverse of numberFromBits.
func (n Number) rawBits() uint64 {
	if n.Kind == encoding.Float {
		return uint64(math.Float32bits(float32(n.Float())))
	}
	return n.bits
}

// canonical is the number as it is stored: in a signed type if one has room.
func (n Number) canonical() Number {
	switch n.Kind {
	case encoding.UChar:
		n.Kind = encoding.Short
	case encoding.UShort, encoding.Long:
		n.Kind = encoding.Int
	case encoding.UInt, encoding.ULong, encoding.ULongLong:
		if int64(n.bits) >= 0 {
			n.Kind = encoding.LongLong
		}
	}
	return n
}

func (n Number) exact() *big.Float {
	switch {
	case isReal(n.Kind):
		return big.NewFloat(n.Float())
	case n.Kind == encoding.ULongLong:
		return new(big.Float).SetUint64(n.bits)
	}
	return new(big.Float).SetInt64(n.Int())
}

func (n Number) compare(other Number) int {
	const exactInDouble = 1 << 53
	a, b := n.Float(), other.Float()
	if a != b || math.Abs(a) < exactInDouble {
		return cmp.Compare(a, b)
	}
	return n.exact().Cmp(other.exact())
}

func (n Number) String() string {
	switch f := n.Float(); {
	case n.Kind == encoding.ULongLong:
		return strconv.FormatUint(n.bits, 10)
	case !isReal(n.Kind):
		return strconv.FormatInt(n.Int(), 10)
	case math.IsNaN(f) || math.IsInf(f, 0):
		return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(f, 'g', -1, 64), "+"))
	case n.Kind == encoding.Float:
		return strconv.FormatFloat(f, 'g', 7, 64)
	default:
		return strconv.FormatFloat(f, 'g', 16, 64)
	}
}

// A number on the heap has its kind and its bits. A whole number of 56 bits is a
// tagged pointer, with its kind's place in taggedKinds in the low four bits.
const (
	numberKind = 8
	numberBits = 16
	numberSize = 24

	numberTag   layout.Tag = 3
	taggedKinds            = "csiqfd"
)

type numberClasses struct {
	number, placeholderNumber, cfNumber, boolean   mem.Addr
	constantInteger, constantFloat, constantDouble mem.Addr
}

func (l *Library) numberClasses() []builtin.Class {
	cls := &l.cls
	return []builtin.Class{
		l.class("NSNumber", "NSValue", &cls.number, 0, numberMethods),
		l.class("NSPlaceholderNumber", "NSNumber", &cls.placeholderNumber, 0, immortalMethods, func() []Method {
			return []Method{Def("-init", "@", constantly(ID(0)))}
		}),
		l.class("__NSCFNumber", "NSNumber", &cls.cfNumber, numberSize, storedNumberMethods, func() []Method {
			return []Method{Def("-retainCount", "Q", func(c Call) uint64 {
				if c.objects.IsTagged(c.self()) {
					return math.MaxInt64
				}
				return c.objects.RootRetainCount(c.self())
			})}
		}),
		l.class("__NSCFBoolean", "NSNumber", &cls.boolean, 0, storedNumberMethods, immortalMethods),
		l.class("NSConstantIntegerNumber", "NSNumber", &cls.constantInteger, 0, storedNumberMethods, immortalMethods),
		l.class("NSConstantFloatNumber", "NSNumber", &cls.constantFloat, 0, storedNumberMethods, immortalMethods),
		l.class("NSConstantDoubleNumber", "NSNumber", &cls.constantDouble, 0, storedNumberMethods, immortalMethods),
	}
}

func storedNumberMethods() []Method {
	visible := func(c Call) Number {
		n := c.NumberOf(c.self())
		if n.Kind == encoding.Bool {
			n.Kind = encoding.Char
		}
		return n
	}
	return []Method{
		// A selector is a C string that lives for ever.
		Def("-objCType", "r*", func(c Call) layout.Sel { return c.objects.Sel(string(rune(visible(c).Kind))) }),
		Void("-getValue:", "^v", func(c Call) {
			n := visible(c)
			c.write(c.Ptr(2), binary.LittleEndian.AppendUint64(nil, n.rawBits())[:c.layoutOf(&encoding.Type{Kind: n.Kind}).Size])
		}),
	}
}

func numberMethods() []Method {
	isEqual := func(c Call) bool {
		return c.IsNumber(c.Ptr(2)) && c.NumberOf(c.self()).compare(c.NumberOf(c.Ptr(2))) == 0
	}
	methods := []Method{
		allocating(func(cls *classes) mem.Addr { return cls.number }, numberPlaceholder),
		Def("-description", "@", sending("stringValue")),
		Def("-stringValue", "@", func(c Call) ID { return c.String(c.NumberOf(c.self()).String()) }),
		Def("-isEqual:", "B@", isEqual),
		Def("-isEqualToNumber:", "B@", isEqual),
		Def("-hash", "Q", func(c Call) uint64 {
			const goldenRatio = 2654435761
			return uint64(Real(math.Round(math.Abs(c.NumberOf(c.self()).Float()))).Int()) * goldenRatio
		}),
		Def("-compare:", "q@", func(c Call) int {
			if c.Ptr(2) == 0 {
				c.Raise(invalidArgument, "%s: nil argument", c.methodName())
			}
			return c.NumberOf(c.self()).compare(c.NumberOf(c.Ptr(2)))
		}),
	}
	for _, cType := range [...]struct{ name, code string }{
		{"Char", "c"}, {"UnsignedChar", "C"}, {"Short", "s"}, {"UnsignedShort", "S"}, {"Int", "i"}, {"UnsignedInt", "I"},
		{"Long", "q"}, {"UnsignedLong", "Q"}, {"LongLong", "q"}, {"UnsignedLongLong", "Q"}, {"Integer", "q"}, {"UnsignedInteger", "Q"},
		{"Float", "f"}, {"Double", "d"}, {"Bool", "B"},
	} {
		kind := encoding.Kind(cType.code[0])
		// The first argument or the result, in whichever register its type has.
		argument := func(c Call) Number {
			if isReal(kind) {
				return numberFromBits(kind, c.V[0][0])
			}
			return numberFromBits(kind, c.Arg(2))
		}
		methods = append(methods,
			Def("+numberWith"+cType.name+":", "@"+cType.code, func(c Call) ID { return c.Number(argument(c)) }),
			Def("-initWith"+cType.name+":", "@"+cType.code, func(c Call) ID {
				c.Release(c.self())
				return c.newNumber(argument(c))
			}),
			Def("-"+strings.ToLower(cType.name[:1])+cType.name[1:]+"Value", cType.code, func(c Call) uint64 {
				bits := c.NumberOf(c.self()).as(kind).rawBits()
				c.V[0] = cpu.Vector{bits}
				return bits
			}))
	}
	return methods
}

// Number makes an autoreleased NSNumber.
func (c Call) Number(n Number) ID { return c.autorelease(c.newNumber(n)) }

func (c Call) newNumber(n Number) ID {
	n = n.canonical()
	switch {
	case n == Boolean(true):
		return c.static(yes)
	case n == Boolean(false):
		return c.static(no)
	}
	whole, slot := n.Int(), strings.IndexByte(taggedKinds, byte(n.Kind))
	if c.tagsPointers() && slot >= 0 && whole<<8>>8 == whole && Integer(whole).as(n.Kind) == n {
		return ID(c.objects.Target.Tagged.Make(numberTag, uint64(whole)<<4|uint64(slot)))
	}
	return c.create(c.cls.cfNumber, ID(n.Kind), ID(n.bits))
}

// IsNumber reports whether an object is an NSNumber.
func (c Call) IsNumber(obj ID) bool { return c.inherits(obj, c.cls.number) }

// NumberOf reads an NSNumber. It is 0 for nil.
func (c Call) NumberOf(obj ID) Number {
	m := c.Mem
	switch c.classOf(obj) {
	case 0:
		return Integer(0)
	case c.cls.cfNumber:
		if !c.objects.IsTagged(obj) {
			return Number{encoding.Kind(m.U8(obj + numberKind)), m.U64(obj + numberBits)}
		}
		_, payload := c.objects.Target.Tagged.Open(uint64(obj))
		return Integer(int64(payload) << 4 >> 8).as(encoding.Kind(taggedKinds[int(payload&15)%len(taggedKinds)]))
	case c.cls.boolean:
		return Boolean(obj == c.static(yes))
	case c.cls.constantInteger:
		return numberFromBits(encoding.Kind(m.U8(m.Ptr(obj+8))), m.U64(obj+16))
	case c.cls.constantFloat:
		return numberFromBits(encoding.Float, uint64(m.U32(obj+8)))
	case c.cls.constantDouble:
		return numberFromBits(encoding.Double, m.U64(obj+8))
	}
	kind, buffer := encoding.Kind(m.U8(c.Send(obj, "objCType"))), c.Alloc(16)
	defer c.Free(buffer)
	c.Send(obj, "getValue:", buffer)
	return numberFromBits(kind, m.U64(buffer))
}
