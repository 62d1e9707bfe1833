package foundation

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Describe is the text of %@.
func (c Call) Describe(obj ID) string {
	switch {
	case c.isStoredString(obj):
		return c.Text(obj)
	case obj != 0 && c.hasMethod(obj, "descriptionWithLocale:"):
		obj = c.Send(obj, "descriptionWithLocale:", 0)
	default:
		obj = c.Send(obj, "description")
	}
	if obj == 0 {
		return "(null)"
	}
	return c.Text(obj)
}

// DescribeForC is Describe for the C library. In a program without Foundation
// objects have no descriptions, and it gives the address.
func (l *Library) DescribeForC(t *cpu.Thread, obj mem.Addr) (text string, err error) {
	if !l.started.Load() {
		return obj.String(), nil
	}
	err = l.Do(t, func(c Call) { text = c.Describe(obj) })
	return text, err
}

func (c Call) description(obj ID) string { return c.Text(c.Send(obj, "description")) }

// Collections describe themselves as old-style property lists. The methods here
// have the arguments of descriptionWithLocale:indent:.

func (c Call) indentation() string {
	c.spend(c.Arg(3))
	return strings.Repeat("    ", int(c.Arg(3)))
}

func (c Call) describeLines(open string, lines []string, separator, closing string) ID {
	indent := c.indentation()
	if len(lines) > 0 {
		open += "\n    " + indent + c.join(lines, separator+"\n    "+indent)
	}
	return c.String(indent + open + "\n" + indent + closing)
}

func (c Call) describeList(open, closing string) ID {
	return c.describeLines(open, mapped(c.Elements(c.self()), c.describeMember), ",", closing)
}

func (c Call) hasStringKeys(entries []Entry) bool {
	return !slices.ContainsFunc(entries, func(e Entry) bool { return !c.isString(e.Key) })
}

func (c Call) sortByKey(entries []Entry) {
	slices.SortFunc(entries, func(a, b Entry) int { return slices.Compare(c.units(a.Key), c.units(b.Key)) })
}

func describeDictionary(c Call) ID {
	entries := c.Entries(c.self())
	if c.hasStringKeys(entries) {
		c.sortByKey(entries)
	}
	lines := mapped(entries, func(e Entry) string { return c.describeMember(e.Key) + " = " + c.describeMember(e.Value) + ";" })
	return c.describeLines("{", lines, "", "}")
}

func (c Call) describeMember(obj ID) string {
	switch {
	case c.hasMethod(obj, "descriptionWithLocale:indent:"):
		return c.Text(c.Send(obj, "descriptionWithLocale:indent:", c.Ptr(2), c.Ptr(3)+1))
	case c.inherits(obj, c.cls.data):
		return c.description(obj)
	}
	return quote(c.Describe(obj))
}

// quote leaves only a word of ASCII letters and digits bare.
func quote(text string) string {
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return text
	}
	const special, escapes = "\"\\\n\t", `"\nt`
	quoted := []byte{'"'}
	for _, unit := range unitsOf(text) {
		if unit >= utf8.RuneSelf {
			quoted = fmt.Appendf(quoted, `\U%04x`, unit)
		} else if i := strings.IndexByte(special, byte(unit)); i >= 0 {
			quoted = append(quoted, '\\', escapes[i])
		} else {
			quoted = append(quoted, byte(unit))
		}
	}
	return string(quoted) + `"`
}
