// Package encoding reads and writes Objective-C type encodings: the strings of
// @encode, of methods and ivars, and of property attributes.
//
// An encoding is prefix notation with one character for each scalar: "^i" is
// int *, "[4f]" is float[4], "{CGPoint=dd}" a structure. Ivars, properties and
// protocols use an extended form, which adds field names, class names and the
// signatures of blocks. Parse understands all of it. The runtime itself only
// skips over types, less carefully; see Split.
package encoding

import (
	"strconv"
	"strings"
)

// Kind is the character that begins a type.
type Kind byte

// The kinds of type.
const (
	Char       Kind = 'c'
	UChar      Kind = 'C'
	Short      Kind = 's'
	UShort     Kind = 'S'
	Int        Kind = 'i'
	UInt       Kind = 'I'
	Long       Kind = 'l' // 32 bits, even on a 64-bit CPU
	ULong      Kind = 'L'
	LongLong   Kind = 'q'
	ULongLong  Kind = 'Q'
	Int128     Kind = 't'
	UInt128    Kind = 'T'
	Float      Kind = 'f'
	Double     Kind = 'd'
	LongDouble Kind = 'D'
	Bool       Kind = 'B'
	Void       Kind = 'v'
	CString    Kind = '*'
	Object     Kind = '@'
	Class      Kind = '#'
	Selector   Kind = ':'
	Unknown    Kind = '?' // a function, mostly
	Atom       Kind = '%'
	Half       Kind = ' ' // clang has no code for 16-bit floats, and writes a space
	Pointer    Kind = '^'
	Complex    Kind = 'j'
	Atomic     Kind = 'A'
	BitField   Kind = 'b'
	Array      Kind = '['
	Vector     Kind = '!'
	Struct     Kind = '{'
	Union      Kind = '('
	// Block is written "@?".
	Block Kind = 1
	// Missing stands where clang writes nothing at all, as for a SIMD vector.
	Missing Kind = 0
)

const (
	scalars = "cCsSiIlLqQtTfdDBv*#:?% "
	// The qualifiers are const, in, inout, out, bycopy, byref and oneway.
	qualifiers = "rnNoORV"
)

// Type is a node of an encoding.
type Type struct {
	Kind Kind
	// Qualifiers are the characters before the type, such as "r" for const.
	Qualifiers string
	// Name is the tag of a Struct or Union ("?" if it has none), or the class of an Object.
	Name string
	// Protocols are those of an Object.
	Protocols []string
	// Elem is what a Pointer, Complex, Atomic, Array or Vector is made of.
	Elem *Type
	// Len counts the elements of an Array, the bits of a BitField or the bytes of a Vector.
	Len uint64
	// Align is the alignment of a Vector.
	Align uint64
	// Fields are those of a Struct or Union. They are nil if only its tag is
	// given, and empty if it has none.
	Fields []Field
	// Signature is that of a Block, in the extended form. Its first argument is the block.
	Signature *Signature
	// quoted tells the Object `@""` from `@`.
	quoted bool
}

// Field is a member of a structure or union.
type Field struct {
	// Name counts only if Named. An anonymous member among named ones has the name "".
	Name  string
	Named bool
	Type  *Type
}

// Signature is the type of a method or block.
type Signature struct {
	// Result's Offset is the size of all the arguments.
	Result Slot
	// Args begin with self and _cmd, or with the block.
	Args []Slot
}

// Slot is a result or an argument.
type Slot struct {
	Type *Type
	// Offset is the number after the type, as written, or "". Nothing relies on it.
	Offset string
}

// IsConst reports whether the type, or what it points to, is const.
func (t *Type) IsConst() bool { return strings.Contains(t.Qualifiers, "r") }

// String is the encoding from which the type was parsed.
func (t *Type) String() string {
	var out strings.Builder
	t.write(&out)
	return out.String()
}

// String is the encoding from which the signature was parsed.
func (s *Signature) String() string {
	var out strings.Builder
	s.write(&out)
	return out.String()
}

func (s *Signature) write(out *strings.Builder) {
	for _, slot := range append([]Slot{s.Result}, s.Args...) {
		slot.Type.write(out)
		out.WriteString(slot.Offset)
	}
}

func (t *Type) write(out *strings.Builder) {
	out.WriteString(t.Qualifiers)
	if t.Kind != Missing && t.Kind != Block {
		out.WriteByte(byte(t.Kind))
	}
	switch t.Kind {
	case Pointer, Complex, Atomic:
		t.Elem.write(out)
	case BitField:
		out.WriteString(strconv.FormatUint(t.Len, 10))
	case Array:
		out.WriteString(strconv.FormatUint(t.Len, 10))
		t.Elem.write(out)
		out.WriteByte(']')
	case Vector:
		if t.Elem != nil {
			out.WriteString("[" + strconv.FormatUint(t.Len, 10) + "," + strconv.FormatUint(t.Align, 10))
			t.Elem.write(out)
			out.WriteByte(']')
		}
	case Struct, Union:
		t.writeRecord(out)
	case Object:
		if t.quoted || t.Name != "" || len(t.Protocols) > 0 {
			out.WriteString(`"` + t.Name)
			for _, protocol := range t.Protocols {
				out.WriteString("<" + protocol + ">")
			}
			out.WriteByte('"')
		}
	case Block:
		out.WriteString("@?")
		if t.Signature != nil {
			out.WriteByte('<')
			t.Signature.write(out)
			out.WriteByte('>')
		}
	}
}

func (t *Type) writeRecord(out *strings.Builder) {
	out.WriteString(t.Name)
	if t.Fields != nil {
		out.WriteByte('=')
	}
	for _, field := range t.Fields {
		if field.Named {
			out.WriteString(`"` + field.Name + `"`)
		}
		field.Type.write(out)
	}
	out.WriteByte(t.Kind.closer())
}

func (k Kind) closer() byte {
	if k == Union {
		return ')'
	}
	return '}'
}
