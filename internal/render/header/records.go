package header

// An encoding repeats a structure wherever it is used, in more or less detail: an
// ivar's names the fields, a method's does not, and behind two pointers there is
// only the tag. The table keeps the fullest telling of each. Two structures with
// one tag, as from two source files, are told apart by their shapes.

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/plaintext"
)

// record is a structure or a union.
type record struct {
	// name is its tag in C, or the typedef's name if it is anonymous.
	name  string
	best  *encoding.Type
	shape string
	// rivals says that anonymous ones of this shape name their fields differently.
	rivals bool
	// unit is the size of its bit-fields' type, if that has shown not to be int's.
	unit uint64

	// referred says that some text uses name, and byValue that it needs the size.
	referred, byValue bool
}

func isAnonymous(t *encoding.Type) bool { return t.Name == "?" || t.Name == "" }
func isRecord(t *encoding.Type) bool    { return t.Kind == encoding.Struct || t.Kind == encoding.Union }
func keyword(t *encoding.Type) string   { return when(t.Kind == encoding.Union, "union", "struct") }
func hasNames(t *encoding.Type) bool    { return len(t.Fields) > 0 && t.Fields[0].Named }

type recordTable struct {
	// byKey has each under its shape, and the first of a tag under the tag too.
	byKey map[string]*record
	byUse map[*encoding.Type]*record
	tags  scope
	// referred are in the order of their first use.
	referred []*record
	vectors  []uint64
}

func newRecordTable() recordTable {
	table := recordTable{byKey: map[string]*record{}, byUse: map[*encoding.Type]*record{}, tags: scope{}}
	// Everyone knows these fields' names, though a binary may not.
	for _, known := range [...]string{
		`{CGRect="origin"{CGPoint="x"d"y"d}"size"{CGSize="width"d"height"d}}`, `{_NSRange="location"Q"length"Q}`,
		`{CGAffineTransform="a"d"b"d"c"d"d"d"tx"d"ty"d}`, `{UIEdgeInsets="top"d"left"d"bottom"d"right"d}`,
	} {
		t, _ := encoding.Parse(known)
		table.learn(t)
	}
	return table
}

// learn enters the records of a type, which must precede spelling it. It returns
// the type's shape: the encoding without the details that vary from use to use.
func (table *recordTable) learn(t *encoding.Type) string {
	switch t.Kind {
	case encoding.Pointer, encoding.Atomic, encoding.Complex:
		table.learn(t.Elem)
	case encoding.Array:
		return "[" + strconv.FormatUint(t.Len, 10) + table.learn(t.Elem)
	case encoding.BitField:
		return t.String()
	case encoding.Vector:
		return "!" + strconv.FormatUint(t.Len, 10)
	case encoding.Block:
		if t.Signature != nil {
			table.learnSignature(t.Signature)
		}
	case encoding.Struct, encoding.Union:
		return table.learnRecord(t)
	}
	return string(rune(t.Kind))
}

func (table *recordTable) learnSignature(signature *encoding.Signature) {
	table.learn(signature.Result.Type)
	for _, slot := range signature.Args {
		table.learn(slot.Type)
	}
}

func (table *recordTable) learnRecord(t *encoding.Type) string {
	tag := string(rune(t.Kind)) + t.Name
	parts := append(make([]string, 0, len(t.Fields)+3), tag, "=")
	for _, field := range t.Fields {
		parts = append(parts, table.learn(field.Type))
	}
	shape := strings.Join(append(parts, "}"), "")

	r := table.byKey[shape]
	if first := table.byKey[tag]; r == nil && first != nil && (len(t.Fields) == 0 || len(first.best.Fields) == 0) {
		r = first
	}
	if r == nil {
		r = &record{best: t, shape: shape}
		if !isAnonymous(t) {
			table.byKey[tag] = cmp.Or(table.byKey[tag], r)
		}
	}
	switch {
	case len(t.Fields) > len(r.best.Fields), hasNames(t) && !hasNames(r.best):
		r.best, r.shape = t, shape
	case hasNames(t) && isAnonymous(t):
		r.rivals = r.rivals || !slices.EqualFunc(t.Fields, r.best.Fields, func(a, b encoding.Field) bool { return a.Name == b.Name })
	}
	table.byKey[shape], table.byUse[t] = r, r
	return shape
}

// measure infers what an encoding omits, the type of a record's bit-fields, from
// the room that a method's arguments take.
func (table *recordTable) measure(signature *encoding.Signature) {
	end, _ := strconv.ParseUint(signature.Result.Offset, 10, 32)
	for _, slot := range slices.Backward(signature.Args) {
		start, _ := strconv.ParseUint(slot.Offset, 10, 32)
		if r := table.byUse[slot.Type]; r != nil {
			model := encoding.ARM64()
			for _, model.BitFieldUnit = range [...]uint64{4, 1, 2, 8} {
				if layout, ok := model.Layout(slot.Type); ok && layout.Size == end-start {
					r.unit = model.BitFieldUnit
					break
				}
			}
		}
		end = start
	}
}

// refer gives a record its name in C.
func (table *recordTable) refer(r *record) {
	if r.referred {
		return
	}
	r.referred, table.referred = true, append(table.referred, r)
	name := identifier(r.best.Name)
	if isAnonymous(r.best) {
		// The name depends on the shape alone, so that two builds' dumps compare well.
		hash := fnv.New32a()
		hash.Write([]byte(r.shape))
		name = fmt.Sprintf("%s_%08x", when(r.best.Kind == encoding.Union, "Union", "Struct"), hash.Sum32())
	}
	r.name = table.tags.take(name, nil)
}

// vector names a SIMD type, of which clang's encoding tells nothing.
func (table *recordTable) vector(size uint64) string {
	if size == 0 || size > 64 || size&(size-1) != 0 {
		size = 16
	}
	if !slices.Contains(table.vectors, size) {
		table.vectors = append(table.vectors, size)
	}
	return "Vector" + strconv.FormatUint(size, 10)
}

// record spells a use of a structure or a union.
func (s *speller) record(t *encoding.Type, at place) string {
	switch {
	case isAnonymous(t) && (at.depth > 0 || s.alone):
		return keyword(t) + " " + s.body(t, at.depth, true)
	case s.alone:
		return keyword(t) + " " + plaintext.Line(t.Name)
	}
	r := s.records.byUse[t]
	s.records.refer(r)
	r.byValue = r.byValue || !at.pointee
	if !at.pointee || isAnonymous(t) {
		s.usedRecords = append(s.usedRecords, r)
	}
	if isAnonymous(t) {
		return r.name
	}
	return keyword(t) + " " + r.name
}

const indent = "    "

// body is the fields between braces: on one line at depth 0, else indented.
func (s *speller) body(t *encoding.Type, depth int, named bool) string {
	if len(t.Fields) == 0 {
		return "{}"
	}
	return s.fields(t, depth, named, depth > 0)
}

func (s *speller) fields(t *encoding.Type, depth int, named, multiline bool) string {
	opening, closing, at := " ", " ", place{inner: true, unretained: t.Kind == encoding.Union, unit: s.records.byUse[t].unit}
	if multiline {
		opening, closing, at.depth = "\n"+strings.Repeat(indent, depth+1), "\n"+strings.Repeat(indent, depth), depth+1
	}
	var text strings.Builder
	text.WriteString("{")
	names := scope{}
	for i, field := range t.Fields {
		name := "x" + strconv.Itoa(i)
		switch {
		case field.Type.Kind == encoding.BitField && (field.Type.Len == 0 || named && field.Named && field.Name == ""):
			name = ""
		case named && field.Name != "":
			name = names.take(identifier(field.Name), nil)
		default:
			name = names.take(name, nil)
		}
		text.WriteString(opening + s.spell(field.Type, at).of(name) + ";")
	}
	return text.String() + closing + "}"
}

// define declares a record in C.
func (s *speller) define(r *record) definition {
	t, body := r.best, " {}"
	s.usedRecords = nil
	if len(t.Fields) > 0 {
		body = " " + s.fields(t, 0, !r.rivals, true)
	}
	d := definition{needs: s.usedRecords}
	switch {
	case isAnonymous(t):
		d.text = "typedef " + keyword(t) + body + " " + r.name + ";\n"
		return d
	case r.name != t.Name:
		d.text = "// " + remark(t.Name) + "\n"
	case len(t.Fields) > 0:
		d.header = headerOfRecord(r)
	}
	d.text += keyword(t) + " " + r.name + when(len(t.Fields) > 0 || r.byValue, body, "") + ";\n"
	return d
}
