package foundation

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

const (
	dataLength   = 8
	dataBytes    = 16
	dataCapacity = 24
	dataSize     = 32
)

func (l *Library) dataClasses() []builtin.Class {
	cls := &l.cls
	return []builtin.Class{
		adopting(l.class("NSData", "NSObject", &cls.data, 0, dataMethods), copying, mutableCopying, secureCoding),
		l.class("NSMutableData", "NSData", &cls.mutableData, 0, mutableDataMethods),
		l.class("NSConcreteData", "NSData", &cls.concreteData, dataSize, storedDataMethods),
		l.class("NSConcreteMutableData", "NSMutableData", &cls.concreteMutableData, dataSize, storedDataMethods, func() []Method {
			return []Method{
				Def("-mutableBytes", "^v", field(dataBytes)),
				Void("-setLength:", "Q", func(c Call) { c.resizeData(c.self(), c.Arg(2)) }),
			}
		}),
	}
}

func storedDataMethods() []Method {
	return []Method{
		Def("-length", "Q", field(dataLength)),
		Def("-bytes", "r^v", field(dataBytes)),
		Void("-dealloc", "", func(c Call) {
			c.Free(c.Mem.Ptr(c.self() + dataBytes))
			c.dispose()
		}),
	}
}

func dataMethods() []Method {
	isEqual := func(c Call) bool {
		return c.inherits(c.Ptr(2), c.cls.data) && bytes.Equal(c.BytesOf(c.self()), c.BytesOf(c.Ptr(2)))
	}
	return append(
		makers("data", Call.initData, []maker[[]byte]{
			{"WithBytes:length:", "r^vQ", func(c Call) []byte { return c.bytes(c.Ptr(2), c.Arg(3)) }},
			{"WithData:", "@", func(c Call) []byte { return c.BytesOf(c.Ptr(2)) }},
		}...),
		Def("+allocWithZone:", "@"+zoneType, func(c Call) ID {
			switch c.self() {
			case c.cls.data:
				return c.create(c.cls.concreteData)
			case c.cls.mutableData:
				return c.create(c.cls.concreteMutableData)
			}
			return c.create(c.self())
		}),
		factory("+data", "", "init"),
		Def("-initWithBase64EncodedString:options:", "@@Q", func(c Call) ID {
			raw, err := base64.StdEncoding.DecodeString(c.stringArg(2).String())
			if err != nil {
				c.Release(c.self())
				return 0
			}
			return c.initData(c.self(), raw)
		}),
		abstract("-length", "Q"),
		abstract("-bytes", "r^v"),
		Def("-base64EncodedStringWithOptions:", "@Q", func(c Call) ID { return c.String(base64.StdEncoding.EncodeToString(c.BytesOf(c.self()))) }),
		Void("-getBytes:length:", "^vQ", func(c Call) {
			raw := c.BytesOf(c.self())
			c.write(c.Ptr(2), raw[:min(size(raw), c.Arg(3))])
		}),
		Void("-getBytes:range:", "^v"+spanType, func(c Call) { c.write(c.Ptr(2), c.partOfData(c.spanArg(3))) }),
		Def("-subdataWithRange:", "@"+spanType, func(c Call) ID { return c.Data(c.partOfData(c.spanArg(2))) }),
		Def("-isEqual:", "B@", isEqual),
		Def("-isEqualToData:", "B@", isEqual),
		Def("-hash", "Q", func(c Call) uint64 { return hashBytes(c.BytesOf(c.self())) }),
		Def("-description", "@", func(c Call) ID { return c.String(describeBytes(c.BytesOf(c.self()))) }),
		Def("-copyWithZone:", "@"+zoneType, func(c Call) ID {
			if c.classOf(c.self()) == c.cls.concreteData {
				return retainSelf(c)
			}
			return c.newData(c.cls.concreteData, c.BytesOf(c.self()))
		}),
		Def("-mutableCopyWithZone:", "@"+zoneType, func(c Call) ID { return c.newData(c.cls.concreteMutableData, c.BytesOf(c.self())) }),
	)
}

func mutableDataMethods() []Method {
	grow := func(c Call, more ID) mem.Addr {
		length := c.Send(c.self(), "length")
		c.limit(uint64(more) / 8)
		c.Send(c.self(), "setLength:", length+more)
		return c.Send(c.self(), "mutableBytes") + length
	}
	add := func(c Call, raw []byte) {
		// They may be the receiver's own, which growing moves.
		raw = slices.Clone(raw)
		c.write(grow(c, ID(len(raw))), raw)
	}
	return []Method{
		abstract("-mutableBytes", "^v"),
		abstract("-setLength:", "vQ"),
		factory("+dataWithCapacity:", "Q", "initWithCapacity:"),
		factory("+dataWithLength:", "Q", "initWithLength:"),
		Def("-initWithCapacity:", "@Q", Call.self),
		Def("-initWithLength:", "@Q", func(c Call) ID {
			grow(c, c.Ptr(2))
			return c.self()
		}),
		Void("-increaseLengthBy:", "Q", func(c Call) { grow(c, c.Ptr(2)) }),
		Void("-appendBytes:length:", "r^vQ", func(c Call) { add(c, c.bytes(c.Ptr(2), c.Arg(3))) }),
		Void("-appendData:", "@", func(c Call) { add(c, c.BytesOf(c.Ptr(2))) }),
	}
}

// Data makes an autoreleased NSData.
func (c Call) Data(raw []byte) ID { return c.autorelease(c.newData(c.cls.concreteData, raw)) }

func (c Call) newData(cls mem.Addr, raw []byte) ID { return c.initData(c.create(cls), raw) }

func (c Call) initData(self ID, raw []byte) ID {
	if cls := c.classOf(self); cls != c.cls.concreteData && cls != c.cls.concreteMutableData {
		c.raiseAbstract()
	}
	c.write(c.resizeData(self, size(raw)), raw)
	return self
}

func (c Call) resizeData(data ID, length uint64) mem.Addr {
	old := c.Mem.U64(data + dataLength)
	start := c.reserve(data+dataBytes, data+dataCapacity, old, length)
	if length > old {
		c.spend((length - old) / 8)
		clear(c.Mem.Writable(start+mem.Addr(old), length-old))
	}
	c.Mem.SetU64(data+dataLength, length)
	return start
}

// BytesOf is a view of an NSData's bytes.
func (c Call) BytesOf(data ID) []byte {
	return c.bytes(c.Send(data, "bytes"), uint64(c.Send(data, "length")))
}

func (c Call) partOfData(part span) []byte {
	raw := c.BytesOf(c.self())
	if !part.within(size(raw)) {
		c.Raise(rangeException, "*** %s: range %v exceeds data length %d", c.methodName(), part, len(raw))
	}
	return raw[part.start:part.end()]
}

func hashBytes(raw []byte) uint64 {
	hash := fnv.New64a()
	must(hash.Write(raw))
	return hash.Sum64()
}

func describeBytes(raw []byte) string {
	const shownWhole = 24
	n := len(raw)
	if n <= shownWhole {
		return fmt.Sprintf("{length = %d, bytes = 0x%x}", n, raw)
	}
	return fmt.Sprintf("{length = %d, bytes = 0x%x %x %x %x ... %x %x }", n, raw[:4], raw[4:8], raw[8:12], raw[12:16], raw[n-8:n-4], raw[n-4:])
}
