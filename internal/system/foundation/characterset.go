package foundation

import (
	"slices"
	"unicode"

	"github.com/premain-go/premain/internal/system/builtin"
)

// A character set is a standard one, the characters of a string, or the
// inverse of another set.
const (
	characterSetStandard = 8 // an index + 1
	characterSetString   = 16
	characterSetInverse  = 24
	characterSetSize     = 32
)

type standardSet struct {
	factory string
	has     func(rune) bool
}

func standardSets() [9]standardSet {
	return [...]standardSet{
		{"+whitespaceCharacterSet", func(r rune) bool { return r == '\t' || unicode.Is(unicode.Zs, r) }},
		{"+whitespaceAndNewlineCharacterSet", unicode.IsSpace},
		{"+newlineCharacterSet", func(r rune) bool { return unicode.IsSpace(r) && r != '\t' && !unicode.Is(unicode.Zs, r) }},
		{"+decimalDigitCharacterSet", unicode.IsDigit},
		{"+letterCharacterSet", func(r rune) bool { return unicode.In(r, unicode.L, unicode.M) }},
		{"+alphanumericCharacterSet", func(r rune) bool { return unicode.In(r, unicode.L, unicode.M, unicode.N) }},
		{"+lowercaseLetterCharacterSet", unicode.IsLower},
		{"+uppercaseLetterCharacterSet", func(r rune) bool { return unicode.In(r, unicode.Lu, unicode.Lt) }},
		{"+punctuationCharacterSet", unicode.IsPunct},
	}
}

func (l *Library) characterSetClasses() []builtin.Class {
	return []builtin.Class{
		adopting(l.class("NSCharacterSet", "NSObject", nil, 0, characterSetMethods), copying),
		l.class("__NSCFCharacterSet", "NSCharacterSet", &l.cls.characterSet, characterSetSize, func() []Method {
			return []Method{Def("-characterIsMember:", "BS", characterIsMember), releasing(characterSetString, characterSetInverse)}
		}),
	}
}

func characterSetMethods() []Method {
	newSet := func(c Call, fields ...ID) ID { return c.autorelease(c.create(c.cls.characterSet, fields...)) }
	methods := []Method{
		abstract("-characterIsMember:", "BS"),
		Def("+characterSetWithCharactersInString:", "@@", func(c Call) ID { return newSet(c, 0, c.newString(c.stringArg(2))) }),
		Def("-invertedSet", "@", func(c Call) ID { return newSet(c, 0, 0, retainSelf(c)) }),
		Def("-copyWithZone:", "@"+zoneType, retainSelf),
	}
	for i, set := range standardSets() {
		methods = append(methods, Def(set.factory, "@", func(c Call) ID { return newSet(c, ID(i+1)) }))
	}
	return methods
}

func characterIsMember(c Call) bool {
	unit, sets := uint16(c.Arg(2)), standardSets()
	if i := c.Mem.U64(c.self()+characterSetStandard) - 1; i < size(sets[:]) {
		return sets[i].has(rune(unit))
	}
	if inverse := c.Mem.Ptr(c.self() + characterSetInverse); inverse != 0 {
		return !c.isMember(inverse, unit)
	}
	return slices.Contains(c.units(c.Mem.Ptr(c.self()+characterSetString)), unit)
}
