package foundation

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/printf"
)

// stringContent is nil for bytes that are not in their encoding.
type stringContent = *units

func stringMakers() []Method {
	initialize := func(c Call, self ID, u stringContent) ID {
		if u == nil {
			c.Release(self)
			return 0
		}
		return c.initString(self, *u)
	}
	cString := func(c Call, encoding stringEncoding) stringContent {
		if c.Ptr(2) == 0 {
			c.Raise(invalidArgument, "*** %s: NULL cString", c.methodName())
		}
		return encoding.decode([]byte(c.cString(c.Ptr(2))))
	}
	return slices.Concat(
		makers("string", initialize, []maker[stringContent]{
			{"WithFormat:", "@", func(c Call) stringContent { return new(unitsOf(c.format(2, c.Variadic(3)))) }},
			{"WithUTF8String:", "r*", func(c Call) stringContent { return cString(c, utf8Encoding) }},
			{"WithCString:encoding:", "r*Q", func(c Call) stringContent { return cString(c, stringEncoding(c.Arg(3))) }},
			{"WithCharacters:length:", "r^SQ", func(c Call) stringContent {
				c.spend(c.Arg(3))
				return new(characters{c.bytes(c.Ptr(2), 2*c.Arg(3)), true}.units())
			}},
		}...),
		makers("", initialize, []maker[stringContent]{
			{"WithFormat:arguments:", "@*", func(c Call) stringContent { return new(unitsOf(c.format(2, c.VaList(3)))) }},
			{"WithBytes:length:encoding:", "r^vQQ", func(c Call) stringContent {
				c.spend(c.Arg(3))
				return stringEncoding(c.Arg(4)).decode(c.bytes(c.Ptr(2), c.Arg(3)))
			}},
			{"WithData:encoding:", "@Q", func(c Call) stringContent { return stringEncoding(c.Arg(3)).decode(c.BytesOf(c.Ptr(2))) }},
		}...),
		[]Method{
			allocating(func(cls *classes) mem.Addr { return cls.string }, stringPlaceholder),
			factory("+string", "", "init"),
			factory("+stringWithString:", "@", "initWithString:"),
			Def("-initWithString:", "@@", func(c Call) ID {
				u := c.stringArg(2)
				if c.self() == c.static(stringPlaceholder) && c.isStoredString(c.Ptr(2)) {
					return c.copyOf(c.Ptr(2))
				}
				return c.initString(c.self(), u)
			}),
		})
}

func (c Call) cString(at mem.Addr) string {
	text := c.Mem.CStringView(at)
	c.spend(uint64(len(text)))
	return strings.Clone(text)
}

func (c Call) initString(self ID, u units) ID {
	switch self {
	case c.static(stringPlaceholder):
		return c.newString(u)
	case c.static(mutableStringPlaceholder):
		return c.newHeapString(u, isMutable)
	}
	c.raiseAbstract()
	return 0
}

// format applies the format in argument i.
func (c Call) format(i int, args *cpu.VarArgs) string {
	return must(printf.Sprint(c.Thread, c.stringArg(i).String(), args, func(obj mem.Addr) (string, error) { return c.Describe(obj), nil }))
}

func stringMethods() []Method {
	mapping := func(name string, change func(string) string) Method {
		return Def(name, "@", func(c Call) ID { return c.String(change(c.Text(c.self()))) })
	}
	return []Method{
		abstract("-length", "Q"),
		abstract("-characterAtIndex:", "SQ"),
		Def("-description", "@", Call.self),
		Def("-copyWithZone:", "@"+zoneType, func(c Call) ID { return c.newString(c.units(c.self())) }),
		Def("-mutableCopyWithZone:", "@"+zoneType, func(c Call) ID { return c.newHeapString(c.units(c.self()), isMutable) }),
		Def("-hash", "Q", func(c Call) uint64 { return hashUnits(c.units(c.self())) }),
		Def("-isEqual:", "B@", isEqualToString),
		Def("-isEqualToString:", "B@", isEqualToString),
		Void("-getCharacters:range:", "^S"+spanType, func(c Call) {
			for i, unit := range c.partOfSelf(c.spanArg(3)) {
				c.Mem.SetU16(c.Ptr(2)+2*mem.Addr(i), unit)
			}
		}),
		Def("-substringWithRange:", "@"+spanType, func(c Call) ID { return c.substring(c.partOfSelf(c.spanArg(2))) }),
		Def("-substringFromIndex:", "@Q", func(c Call) ID { return c.substring(c.selfThrough(c.Arg(2))[c.Arg(2):]) }),
		Def("-substringToIndex:", "@Q", func(c Call) ID { return c.substring(c.selfThrough(c.Arg(2))[:c.Arg(2)]) }),
		Def("-stringByAppendingString:", "@@", func(c Call) ID { return c.substring(append(c.units(c.self()), c.stringArg(2)...)) }),
		Def("-stringByAppendingFormat:", "@@", func(c Call) ID {
			return c.substring(append(c.units(c.self()), unitsOf(c.format(2, c.Variadic(3)))...))
		}),
		Def("-stringByReplacingCharactersInRange:withString:", "@"+spanType+"@", func(c Call) ID {
			u, part := c.units(c.self()), c.spanArg(2)
			c.checkSpan(part, u)
			return c.substring(slices.Concat(u[:part.start], c.stringArg(4), u[part.end():]))
		}),
		Def("-stringByPaddingToLength:withString:startingAtIndex:", "@Q@Q", padString),
		// Full case mapping may change the length: ß becomes SS.
		mapping("-uppercaseString", func(s string) string { return cases.Upper(language.Und).String(s) }),
		mapping("-lowercaseString", func(s string) string { return cases.Lower(language.Und).String(s) }),
		mapping("-capitalizedString", capitalize),
	}
}

func isEqualToString(c Call) bool {
	return c.self() == c.Ptr(2) || c.isString(c.Ptr(2)) && slices.Equal(c.units(c.self()), c.units(c.Ptr(2)))
}

// hashUnits is the hash that a Mac shows: a polynomial in 257 that starts from
// the length, with the fourth power cut to 32 bits.
func hashUnits(u units) uint64 {
	const sample, fourthPower = 32, 257 * 257 * 257 * 257 % (1 << 32)
	length := len(u)
	if length > 3*sample {
		u = slices.Concat(u[:sample], u[length/2-sample/2:][:sample], u[length-sample:])
	}
	hash := uint64(length)
	for ; len(u) >= 4; u = u[4:] {
		hash = hash*fourthPower + ((uint64(u[0])*257+uint64(u[1]))*257+uint64(u[2]))*257 + uint64(u[3])
	}
	for _, unit := range u {
		hash = hash*257 + uint64(unit)
	}
	return hash + hash<<(length&31)
}

func (c Call) checkSpan(part span, u units) {
	if !part.within(size(u)) {
		c.Raise(rangeException, "%s: Range %v out of bounds; string length %d", c.methodName(), part, len(u))
	}
}

func (c Call) partOfSelf(part span) units {
	u := c.units(c.self())
	c.checkSpan(part, u)
	return u[part.start:part.end()]
}

// selfThrough is the receiver, which must reach an index.
func (c Call) selfThrough(index uint64) units {
	u := c.units(c.self())
	if index > size(u) {
		c.Raise(rangeException, "*** %s: Index %d out of bounds; string length %d", c.methodName(), index, len(u))
	}
	return u
}

func padString(c Call) ID {
	u, length, pad, next := c.units(c.self()), c.Arg(2), c.stringArg(3), c.Arg(4)
	if length > size(u) && next >= size(pad) {
		c.Raise(invalidArgument, "*** %s: out of range padIndex", c.methodName())
	}
	for c.spend(length); size(u) < length; next++ {
		u = append(u, pad[next%size(pad)])
	}
	return c.substring(u[:length])
}

func capitalize(text string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		change := unicode.ToTitle
		if inWord {
			change = unicode.ToLower
		}
		inWord = unicode.IsLetter(r) || inWord && r == '\''
		return change(r)
	}, text)
}

func mutableStringMethods() []Method {
	return append(editingMethods(),
		allocating(func(cls *classes) mem.Addr { return cls.mutableString }, mutableStringPlaceholder),
		abstract("-replaceCharactersInRange:withString:", "v"+spanType+"@"),
		factory("+stringWithCapacity:", "Q", "initWithCapacity:"),
		Def("-initWithCapacity:", "@Q", sending("init")),
		Def("-replaceOccurrencesOfString:withString:options:range:", "Q@@Q"+spanType, func(c Call) int {
			u := c.units(c.self())
			replaced, count := c.replaceAll(u, searchOptions(c.Arg(4)), c.spanArg(5))
			c.edit(span{0, size(u)}, replaced)
			return count
		}),
	)
}

// editingMethods are in the private class too, where programs swizzle them.
func editingMethods() []Method {
	length := func(c Call) uint64 { return uint64(c.Send(c.self(), "length")) }
	argument := func(c Call) units {
		if c.Ptr(2) == 0 {
			c.Raise(invalidArgument, "%s: nil argument", c.methodName())
		}
		return c.units(c.Ptr(2))
	}
	return []Method{
		Void("-appendString:", "@", func(c Call) { c.edit(span{start: length(c)}, argument(c)) }),
		Void("-appendFormat:", "@", func(c Call) {
			text := unitsOf(c.format(2, c.Variadic(3)))
			c.edit(span{start: length(c)}, text)
		}),
		Void("-insertString:atIndex:", "@Q", func(c Call) { c.edit(span{start: c.Arg(3)}, argument(c)) }),
		Void("-deleteCharactersInRange:", spanType, func(c Call) { c.edit(c.spanArg(2), nil) }),
		Void("-setString:", "@", func(c Call) { c.edit(span{length: length(c)}, argument(c)) }),
	}
}

// edit changes a part of the receiver.
func (c Call) edit(part span, with units) {
	self := c.self()
	switch {
	case !c.inherits(self, c.cls.cfString):
		c.Send(self, "replaceCharactersInRange:withString:", ID(part.start), ID(part.length), c.substring(with))
	case !c.isMutableString(self):
		c.Raise(invalidArgument, "Attempt to mutate immutable object with %s", c.selName(c.cmd()))
	case !part.within(c.stored(self).length()):
		c.raiseOutOfString()
	default:
		c.replaceStored(self, part, with)
	}
}
