package libsystem

import (
	"strings"
	"unicode"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The classes of character. In a table entry, the low byte is a digit's value.
const (
	classAlpha = 0x100 << iota
	classControl
	classDigit
	classGraph
	classLower
	classPunct
	classSpace
	classUpper
	classHex
	classBlank
	classPrint
)

var characterClasses = [...]struct {
	name string
	mask uint32
}{
	{"alnum", classAlpha | classDigit}, {"alpha", classAlpha}, {"blank", classBlank}, {"cntrl", classControl},
	{"digit", classDigit}, {"graph", classGraph}, {"lower", classLower}, {"print", classPrint}, {"punct", classPunct},
	{"space", classSpace}, {"upper", classUpper}, {"xdigit", classHex}, {"number", classDigit}, {"hexnumber", classHex},
}

func (l *Library) ctypeFuncs() builtin.Funcs {
	toLower, toUpper := l.mapCase(unicode.ToLower), l.mapCase(unicode.ToUpper)
	mask := func(t *cpu.Thread) error { return t.Return(uint64(l.classesOf(rune(t.Arg(0)))) & t.Arg(1)) }
	funcs := builtin.Funcs{
		"tolower": toLower, "towlower": toLower, "__tolower": toLower, "___tolower": toLower,
		"toupper": toUpper, "towupper": toUpper, "__toupper": toUpper, "___toupper": toUpper,
		"__maskrune": mask, "iswctype": mask, "wctype": wctype,
		"isascii":    func(t *cpu.Thread) error { return t.ReturnBool(uint32(t.Arg(0)) < 0x80) },
		"toascii":    func(t *cpu.Thread) error { return t.Return(t.Arg(0) & 0x7f) },
		"digittoint": func(t *cpu.Thread) error { return t.Return(uint64(l.classesOf(rune(t.Arg(0))) & 0xf)) },

		"setlocale": l.setlocale, "localeconv": l.localeconv, "nl_langinfo": l.langinfo,
		"newlocale":  func(t *cpu.Thread) error { return t.ReturnPtr(l.mem.Heap.Constant("C")) },
		"duplocale":  func(t *cpu.Thread) error { return t.Return(t.Arg(0)) },
		"uselocale":  returns(globalLocale),
		"freelocale": returns(0),
	}
	for _, class := range characterClasses {
		is := func(t *cpu.Thread) error { return t.ReturnBool(l.classesOf(rune(t.Arg(0)))&class.mask != 0) }
		funcs["is"+class.name], funcs["isw"+class.name] = is, is
	}
	return withAliases(funcs, "", "_l", "__maskrune", "__tolower", "__toupper", "localeconv", "nl_langinfo")
}

// globalLocale is LC_GLOBAL_LOCALE.
const globalLocale = -1

func (l *Library) ctypeVars() builtin.Vars {
	return builtin.Vars{"_DefaultRuneLocale": l.newRuneLocale, "__mb_cur_max": l.variable(1)}
}

// newRuneLocale lays out the tables that ctype.h's inline functions read.
func (l *Library) newRuneLocale() mem.Addr {
	const size, types, lowerCase, upperCase = 3208, 60, 60 + 1024, 60 + 2048
	at := l.mem.Heap.AllocHidden(size, 0)
	l.mem.SetCString(at, "RuneMagANONE")
	for c := range rune(256) {
		entry, small, capital := at+mem.Addr(c)*4, c, c
		if c <= unicode.MaxASCII {
			l.mem.SetU32(entry+types, l.classesOf(c))
			small, capital = unicode.ToLower(c), unicode.ToUpper(c)
		}
		l.mem.SetU32(entry+lowerCase, uint32(small))
		l.mem.SetU32(entry+upperCase, uint32(capital))
	}
	return at
}

func (l *Library) inLocale(c rune) bool { return c >= 0 && (c <= unicode.MaxASCII || l.utf8.Load()) }

func (l *Library) classesOf(c rune) (classes uint32) {
	if !l.inLocale(c) {
		return 0
	}
	add := func(class uint32, member bool) {
		if member {
			classes |= class
		}
	}
	add(classAlpha, unicode.IsLetter(c))
	add(classControl, unicode.IsControl(c))
	add(classDigit, '0' <= c && c <= '9')
	add(classGraph, unicode.IsGraphic(c) && !unicode.IsSpace(c))
	add(classLower, unicode.IsLower(c))
	add(classPunct, unicode.IsPunct(c) || unicode.IsSymbol(c))
	add(classSpace, unicode.IsSpace(c))
	add(classUpper, unicode.IsUpper(c))
	add(classHex|uint32(digitValue(int(c))), digitValue(int(c)) < 16)
	add(classBlank, c == '\t' || unicode.Is(unicode.Zs, c))
	add(classPrint, unicode.IsGraphic(c))
	return classes
}

func (l *Library) mapCase(convert func(rune) rune) cpu.Func {
	return func(t *cpu.Thread) error {
		c := rune(t.Arg(0))
		if l.inLocale(c) {
			c = convert(c)
		}
		return t.ReturnInt(int(c))
	}
}

func wctype(t *cpu.Thread) error {
	for _, class := range characterClasses {
		if class.name == textArg(t, 0) {
			return t.Return(uint64(class.mask))
		}
	}
	return t.Return(0)
}

// setlocale knows two locales, which differ only in their encoding: C, and UTF-8.
func (l *Library) setlocale(t *cpu.Thread) error {
	const all, characters = 0, 2
	category, utf8 := t.Int(0), l.utf8.Load()
	if t.Ptr(1) != 0 {
		name := textArg(t, 1)
		for _, variable := range [...]string{"LC_ALL", "LC_CTYPE", "LANG"} {
			if name == "" {
				name, _ = l.Getenv(t, variable)
			}
		}
		utf8 = strings.HasSuffix(strings.ToUpper(strings.ReplaceAll(name, "-", "")), "UTF8") || strings.HasPrefix(name, "en_")
		if !utf8 && name != "" && name != "C" && name != "POSIX" {
			return failWith(t, 0, ENOENT)
		}
		if category == all || category == characters {
			l.utf8.Store(utf8)
		}
	}
	if utf8 {
		return t.ReturnPtr(l.mem.Heap.Constant("en_US.UTF-8"))
	}
	return t.ReturnPtr(l.mem.Heap.Constant("C"))
}

func (l *Library) localeconv(t *cpu.Thread) error {
	const texts, numbers, unavailable = 10, 14, 0x7f
	at := l.buffer(t, localeBuffer)
	for i := range mem.Addr(texts) {
		t.Mem.SetPtr(at+8*i, l.mem.Heap.Constant(""))
	}
	t.Mem.SetPtr(at, l.mem.Heap.Constant("."))
	repeat(t, at+8*texts, numbers, unavailable)
	return t.ReturnPtr(at)
}

func (l *Library) langinfo(t *cpu.Thread) error {
	const codeset, radix = 0, 50
	text := ""
	switch item := t.Int(0); {
	case item == codeset && l.utf8.Load():
		text = "UTF-8"
	case item == codeset:
		text = "US-ASCII"
	case item == radix:
		text = "."
	}
	return t.ReturnPtr(l.mem.Heap.Constant(text))
}
