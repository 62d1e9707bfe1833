package foundation

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"unicode"

	"github.com/premain-go/premain/internal/system/builtin"
)

// searchOptions are NSStringCompareOptions. Every search is literal: composed and
// decomposed characters differ.
type searchOptions uint64

const (
	ignoringCase      searchOptions = 1
	literally         searchOptions = 2
	backwards         searchOptions = 4
	anchored          searchOptions = 8
	numerically       searchOptions = 64
	regularExpression searchOptions = 1024
)

func (o searchOptions) check(allowed searchOptions) {
	if unknown := o &^ (allowed | ignoringCase | literally | backwards | anchored | numerically); unknown != 0 {
		panic(failure{&builtin.UnimplementedError{Name: "the string search option " + strconv.FormatUint(uint64(unknown), 10)}})
	}
}

func searchMethods() []Method {
	optionsArg := func(c Call, i int) searchOptions { return searchOptions(c.Arg(i)) }
	comparing := func(name string, options searchOptions) Method {
		return Def(name, "q@", func(c Call) int { return compareUnits(c.units(c.self()), c.units(c.Ptr(2)), options) })
	}
	search := func(c Call, options searchOptions) span {
		u := c.units(c.self())
		return c.find(u, c.stringArg(2), options, span{0, size(u)})
	}
	having := func(name string, options searchOptions) Method {
		return Def(name, "B@", func(c Call) bool { return search(c, options).start != notFound })
	}
	replacing := func(c Call, u units, options searchOptions, part span) ID {
		replaced, _ := c.replaceAll(u, options, part)
		return c.substring(replaced)
	}
	return []Method{
		comparing("-compare:", 0),
		comparing("-caseInsensitiveCompare:", ignoringCase),
		comparing("-localizedCaseInsensitiveCompare:", ignoringCase),
		Def("-compare:options:", "q@Q", func(c Call) int { return compareUnits(c.units(c.self()), c.units(c.Ptr(2)), optionsArg(c, 3)) }),
		having("-hasPrefix:", anchored),
		having("-hasSuffix:", anchored|backwards),
		having("-containsString:", 0),
		having("-localizedCaseInsensitiveContainsString:", ignoringCase),
		Def("-rangeOfString:", spanType+"@", func(c Call) span { return search(c, 0) }),
		Def("-rangeOfString:options:", spanType+"@Q", func(c Call) span { return search(c, optionsArg(c, 3)) }),
		Def("-rangeOfString:options:range:", spanType+"@Q"+spanType, func(c Call) span {
			u := c.units(c.self())
			c.checkSpan(c.spanArg(4), u)
			return c.find(u, c.stringArg(2), optionsArg(c, 3), c.spanArg(4))
		}),
		Def("-stringByReplacingOccurrencesOfString:withString:", "@@@", func(c Call) ID {
			u := c.units(c.self())
			return replacing(c, u, 0, span{0, size(u)})
		}),
		Def("-stringByReplacingOccurrencesOfString:withString:options:range:", "@@@Q"+spanType, func(c Call) ID {
			return replacing(c, c.units(c.self()), optionsArg(c, 4), c.spanArg(5))
		}),
		Def("-componentsSeparatedByString:", "@@", func(c Call) ID {
			u, separator := c.units(c.self()), c.stringArg(2)
			return c.split(u, func(rest span) span { return c.find(u, separator, 0, rest) })
		}),
		Def("-componentsSeparatedByCharactersInSet:", "@@", func(c Call) ID {
			u := c.units(c.self())
			return c.split(u, func(rest span) span { return c.findMember(u, c.Ptr(2), rest) })
		}),
		Def("-rangeOfCharacterFromSet:", spanType+"@", func(c Call) span {
			u := c.units(c.self())
			return c.findMember(u, c.Ptr(2), span{0, size(u)})
		}),
		Def("-stringByTrimmingCharactersInSet:", "@@", func(c Call) ID {
			u := c.units(c.self())
			for len(u) > 0 && c.isMember(c.Ptr(2), u[0]) {
				u = u[1:]
			}
			for len(u) > 0 && c.isMember(c.Ptr(2), u[len(u)-1]) {
				u = u[:len(u)-1]
			}
			return c.substring(u)
		}),
	}
}

func (o searchOptions) fold(unit uint16) uint16 {
	if o&ignoringCase == 0 {
		return unit
	}
	return uint16(unicode.ToLower(rune(unit)))
}

func compareUnits(a, b units, options searchOptions) int {
	options.check(0)
	for len(a) > 0 && len(b) > 0 {
		var order int
		if options&numerically != 0 && isDigit(a[0]) && isDigit(b[0]) {
			var x, y units
			x, a = cutNumber(a)
			y, b = cutNumber(b)
			order = cmp.Or(cmp.Compare(len(x), len(y)), slices.Compare(x, y))
		} else {
			order, a, b = cmp.Compare(options.fold(a[0]), options.fold(b[0])), a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

// cutNumber gives the leading digits without their leading zeroes.
func cutNumber(u units) (digits, rest units) {
	for len(u) > 0 && u[0] == '0' {
		u = u[1:]
	}
	end := 0
	for end < len(u) && isDigit(u[end]) {
		end++
	}
	return u[:end], u[end:]
}

func (c Call) find(u, wanted units, options searchOptions, part span) span {
	options.check(regularExpression)
	if options&regularExpression != 0 {
		text := u[part.start:part.end()].String()
		if match := c.pattern(wanted, options, text).FindStringIndex(text); match != nil {
			return span{part.start + size(unitsOf(text[:match[0]])), size(unitsOf(text[match[0]:match[1]]))}
		}
		return span{start: notFound}
	}
	same := func(a, b uint16) bool { return options.fold(a) == options.fold(b) }
	for step := uint64(0); len(wanted) > 0 && step+size(wanted) <= part.length && (step == 0 || options&anchored == 0); step++ {
		at := part.start + step
		if options&backwards != 0 {
			at = part.end() - size(wanted) - step
		}
		if same(u[at], wanted[0]) {
			if c.spend(size(wanted)); slices.EqualFunc(u[at:at+size(wanted)], wanted, same) {
				return span{at, size(wanted)}
			}
		}
	}
	return span{start: notFound}
}

// pattern knows what Go's syntax shares with ICU's, which is most of it.
func (c Call) pattern(source units, options searchOptions, subject string) *regexp.Regexp {
	c.spend(size(source) * (1 + uint64(len(subject))/8))
	text := source.String()
	if options&ignoringCase != 0 {
		text = "(?i)" + text
	}
	compiled, err := regexp.Compile(text)
	if err != nil {
		c.Check(&builtin.UnimplementedError{Name: "the regular expression " + strconv.Quote(text)})
	}
	return compiled
}

// replaceAll replaces the method's first argument by its second.
func (c Call) replaceAll(u units, options searchOptions, part span) (replaced units, count int) {
	wanted, with := c.stringArg(2), c.stringArg(3)
	c.checkSpan(part, u)
	replaced = slices.Clone(u[:part.start])
	if options&regularExpression != 0 {
		text := u[part.start:part.end()].String()
		pattern := c.pattern(wanted, options, text)
		count = len(pattern.FindAllStringIndex(text, -1))
		c.spend(size(with) * uint64(count+len(text)))
		// In a template, $1a is group 1 and a letter.
		template := regexp.MustCompile(`\$(\d)`).ReplaceAllString(with.String(), "$${$1}")
		return slices.Concat(replaced, unitsOf(pattern.ReplaceAllString(text, template)), u[part.end():]), count
	}
	if options&anchored == 0 {
		options &^= backwards
	}
	for count == 0 || options&anchored == 0 {
		found := c.find(u, wanted, options, part)
		if found.start == notFound {
			break
		}
		c.spend(size(with))
		c.limit(size(replaced))
		replaced = append(append(replaced, u[part.start:found.start]...), with...)
		part = span{found.end(), part.end() - found.end()}
		count++
	}
	return append(replaced, u[part.start:]...), count
}

func (c Call) split(u units, nextSeparator func(rest span) span) ID {
	var parts []ID
	for start := uint64(0); ; {
		found := nextSeparator(span{start, size(u) - start})
		if found.start == notFound {
			return c.Array(append(parts, c.substring(u[start:]))...)
		}
		parts, start = append(parts, c.substring(u[start:found.start])), found.end()
	}
}

func (c Call) isMember(set ID, unit uint16) bool { return c.ask(set, "characterIsMember:", ID(unit)) }

func (c Call) findMember(u units, set ID, part span) span {
	for i := part.start; i < part.end(); i++ {
		if c.isMember(set, u[i]) {
			return span{i, 1}
		}
	}
	return span{start: notFound}
}
