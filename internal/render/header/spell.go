package header

// C declares a name in the middle of its type: int (*name)[4]. So a type is spelt
// as the text before the name and the text after it, each built from the inside out.

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/plaintext"
)

// declarator is the text around a name.
type declarator struct{ before, after string }

func (d declarator) of(name string) string {
	if name == "" {
		return strings.TrimSuffix(d.before, " ") + d.after
	}
	return d.before + name + d.after
}

// place is what a type's spelling depends on.
type place struct {
	// depth is the indentation of an ivar or a field, where an anonymous structure
	// is written out. Elsewhere it is 0.
	depth int
	// unretained is where ARC wants to be told who owns an object.
	unretained bool
	// argument is where ARC knows that by itself, behind one pointer.
	argument bool
	// constant is the encoding's "r", on its way to what is pointed at.
	constant bool
	// inner is within an array or a structure, where a char is rarely a BOOL.
	inner bool
	// pointee is behind a pointer, where a structure need not be complete.
	pointee bool
	// unit is the size of the bit-fields' type in a structure. 0 is int's.
	unit uint64
}

// uses are the names that must be declared before some text, as they are spelt.
type uses struct{ classes, protocols []string }

func (u *uses) add(other uses) {
	u.classes = append(u.classes, other.classes...)
	u.protocols = append(u.protocols, other.protocols...)
}

// speller writes types in C, and remembers the structures that it meets.
type speller struct {
	// boolIsChar is so on Intel Macs.
	boolIsChar bool
	// identifiers, if set, maps the names that C cannot spell, such as Swift's, to
	// ones that it can. Without it they are shown as they are.
	identifiers map[string]string
	madeUp      scope
	// alone is for text with no definitions before it: anonymous structures are
	// always written out, and those of C++ keep their names.
	alone bool

	records recordTable
	// used gathers the names that have been spelt since it was emptied, and
	// usedRecords the records that must be defined before them.
	used        uses
	usedRecords []*record
}

// name spells the demangled name of a class or a protocol.
func (s *speller) name(name string) string {
	switch {
	case isIdentifier(name):
		return name
	case s.identifiers == nil:
		return cmp.Or(plaintext.Line(name), "?")
	case s.identifiers[name] == "":
		s.identifiers[name] = s.madeUp.take(identifier(name), nil)
	}
	return s.identifiers[name]
}

func (s *speller) spell(t *encoding.Type, at place) declarator {
	at.constant = at.constant || t.IsConst()
	switch t.Kind {
	case encoding.Pointer:
		return s.pointer(t.Elem, at)
	case encoding.Array:
		at.inner, at.pointee, at.unretained = true, false, at.unretained || at.argument
		d := s.spell(t.Elem, at)
		return declarator{d.before, "[" + strconv.FormatUint(t.Len, 10) + "]" + d.after}
	case encoding.Block:
		return s.block(t.Signature, at)
	case encoding.Object:
		return s.object(t, at)
	case encoding.BitField:
		return declarator{scalar(bitFieldKind(t.Len, at.unit)) + " ", " : " + strconv.FormatUint(t.Len, 10)}
	}
	return declarator{before: when(at.constant, "const ", "") + s.base(t, at)}
}

func bitFieldKind(width, unit uint64) encoding.Kind {
	switch {
	case unit == 1 && width <= 8:
		return encoding.UChar
	case unit == 2 && width <= 16:
		return encoding.UShort
	case unit == 8 || width > 32:
		return encoding.ULongLong
	}
	return encoding.UInt
}

func (s *speller) pointer(to *encoding.Type, at place) declarator {
	if to.Kind == encoding.Unknown {
		return declarator{"void (*", ")()"}
	}
	d := s.spell(to, place{pointee: true, unretained: !at.argument, constant: at.constant, inner: at.inner && to.Kind != encoding.Char})
	if strings.HasPrefix(d.after, "[") {
		return declarator{d.before + "(*", ")" + d.after}
	}
	return declarator{d.before + "*", d.after}
}

// block leaves the arguments open if the encoding does not give them.
func (s *speller) block(signature *encoding.Signature, at place) declarator {
	caret := "(^" + qualifiers(at)
	if signature == nil {
		return declarator{"void " + caret, ")()"}
	}
	var arguments []string
	for _, slot := range signature.Args[min(1, len(signature.Args)):] {
		arguments = append(arguments, s.spell(slot.Type, place{argument: true}).of(""))
	}
	result := s.spell(signature.Result.Type, place{})
	return declarator{result.before + caret, ")(" + cmp.Or(strings.Join(arguments, ", "), "void") + ")" + result.after}
}

func qualifiers(at place) string {
	if at.constant {
		return "const "
	}
	return when(at.unretained, "__unsafe_unretained ", "")
}

func (s *speller) object(t *encoding.Type, at place) declarator {
	var protocols string
	for i, protocol := range t.Protocols {
		name := s.name(dump.Demangle(protocol))
		s.used.protocols = append(s.used.protocols, name)
		protocols += when(i == 0, "<", ", ") + name + when(i == len(t.Protocols)-1, ">", "")
	}
	if t.Name == "" || t.Name == "id" {
		return declarator{before: qualifiers(at) + "id" + protocols + " "}
	}
	class := s.name(dump.Demangle(t.Name))
	s.used.classes = append(s.used.classes, class)
	return declarator{before: class + protocols + " *" + qualifiers(at)}
}

// base spells a type that stands wholly before the name.
func (s *speller) base(t *encoding.Type, at place) string {
	switch t.Kind {
	case encoding.Struct, encoding.Union:
		return s.record(t, at) + " "
	case encoding.Atomic:
		return "_Atomic(" + s.spell(t.Elem, place{inner: true}).of("") + ") "
	case encoding.Complex:
		return "_Complex " + s.spell(t.Elem, place{inner: true}).of("") + " "
	case encoding.Missing, encoding.Vector:
		return s.records.vector(t.Len) + " "
	case encoding.CString, encoding.Atom:
		return "char *"
	case encoding.Unknown:
		return "void *"
	case encoding.Char:
		return when(s.boolIsChar && !at.inner, "BOOL ", "char ")
	case encoding.Bool:
		return when(s.boolIsChar, "bool ", "BOOL ")
	case encoding.Class:
		return when(at.unretained && !at.constant, "__unsafe_unretained Class ", "Class ")
	}
	return scalar(t.Kind) + " "
}

func scalar(kind encoding.Kind) string {
	switch kind {
	case encoding.UChar:
		return "unsigned char"
	case encoding.Short:
		return "short"
	case encoding.UShort:
		return "unsigned short"
	case encoding.Int, encoding.Long:
		return "int"
	case encoding.UInt, encoding.ULong:
		return "unsigned int"
	case encoding.LongLong:
		return "long long"
	case encoding.ULongLong:
		return "unsigned long long"
	case encoding.Int128:
		return "__int128"
	case encoding.UInt128:
		return "unsigned __int128"
	case encoding.Half:
		return "_Float16"
	case encoding.Float:
		return "float"
	case encoding.Double:
		return "double"
	case encoding.LongDouble:
		return "long double"
	case encoding.Selector:
		return "SEL"
	}
	return "void"
}

// slot spells a method's result or argument, with its qualifiers for distributed objects.
func (s *speller) slot(t *encoding.Type, argument bool) string {
	var prefix string
	for _, qualifier := range t.Qualifiers {
		if i := strings.IndexRune("nNoORV", qualifier); i >= 0 {
			prefix += [...]string{"in ", "inout ", "out ", "bycopy ", "byref ", "oneway "}[i]
		}
	}
	return prefix + s.spell(t, place{argument: argument}).of("")
}

func when(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
