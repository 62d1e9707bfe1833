package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/system/index"
)

// A value is what a TypeScript type tells of the C type behind it.
type value struct {
	kind     index.Kind
	class    string
	encoding string
	nullable bool
}

// structEncodings has the structures that initializers pass around. The
// declarations give no widths for fields, so these cannot be derived.
var structEncodings = map[string]string{
	"CGPoint":                  "{CGPoint=dd}",
	"CGSize":                   "{CGSize=dd}",
	"CGVector":                 "{CGVector=dd}",
	"CGRect":                   "{CGRect={CGPoint=dd}{CGSize=dd}}",
	"CGAffineTransform":        "{CGAffineTransform=dddddd}",
	"CATransform3D":            "{CATransform3D=dddddddddddddddd}",
	"CLLocationCoordinate2D":   "{CLLocationCoordinate2D=dd}",
	"CMTime":                   "{?=qiIq}",
	"NSDirectionalEdgeInsets":  "{NSDirectionalEdgeInsets=dddd}",
	"NSOperatingSystemVersion": "{?=qqq}",
	"NSRange":                  "{_NSRange=QQ}",
	"UIEdgeInsets":             "{UIEdgeInsets=dddd}",
	"UIOffset":                 "{UIOffset=dd}",
}

// TypeScript's "string" stands for SEL too; the name tells when.
var selectorName = regexp.MustCompile(`^(sel|action)$|[sS]elector$`)

// valueOf interprets the type of something called name.
func (s *sdk) valueOf(name, typ string) value {
	choices := split(typ, '|')
	first := choices[0]
	v := value{kind: index.Object, encoding: "@", nullable: slices.Contains(choices, "null")}
	base, _, _ := strings.Cut(strings.TrimPrefix(first, "NSObject & "), "<")
	switch {
	case strings.HasPrefix(first, "("):
		v.kind, v.encoding = index.Block, "@?"
	case strings.HasPrefix(first, "typeof "):
		v.kind, v.encoding = index.ClassObject, "#"
	case strings.HasPrefix(first, "interop."):
		v.kind, v.encoding = index.Pointer, "^v"
	case base == "void":
		v.kind, v.encoding = index.Void, "v"
	case base == "boolean":
		v.kind, v.encoding = index.Bool, "B"
	case base == "number" || s.enums[base]:
		v.kind, v.encoding = index.Number, "q"
	case base == "this":
		v.kind = index.Self
	case base == "string" && selectorName.MatchString(name):
		v.kind, v.encoding = index.Selector, ":"
	case base == "string" && slices.Contains(choices, "interop.Pointer"):
		v.kind, v.encoding = index.Pointer, "*"
	case base == "string":
		v.class = "NSString"
	case base == "Date":
		v.class = "NSDate"
	case s.structs[base]:
		v.kind, v.encoding = index.Struct, "{?=}"
		if encoding, ok := structEncodings[base]; ok {
			v.encoding = encoding
		}
	default:
		v.class = className(base)
	}
	return v
}

// types returns a method's type encoding, without offsets.
func (s *sdk) types(m member) string {
	types := s.valueOf(m.name, m.result).encoding + "@:"
	for _, p := range m.parameters {
		types += s.valueOf(p.name, p.typ).encoding
	}
	return types
}
