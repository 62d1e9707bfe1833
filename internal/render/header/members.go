package header

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/dump"
	"github.com/premain-go/premain/internal/objc/encoding"
)

// spelt is what the spelling of an encoding needs.
type spelt struct {
	uses uses
	// turn is the last in which the writer took note of that.
	turn int
}

func (s *spelt) needs() *spelt { return s }

// recall spells an encoding, or finds that it has done so.
func recall[K comparable, S interface{ needs() *spelt }](w *writer, cache map[K]S, encoded K, spell func() S) S {
	found, ok := cache[encoded]
	if !ok {
		w.used, w.usedRecords = uses{}, w.usedRecords[:0]
		found = spell()
		found.needs().uses, cache[encoded] = w.used, found
	}
	if s := found.needs(); s.turn != w.turn {
		s.turn = w.turn
		w.needed.add(s.uses)
	}
	return found
}

// methodTypes is a method's result and then its arguments, without self and _cmd.
// It has no slots if the encoding is bad.
type methodTypes struct {
	spelt
	slots []string
}

func (w *writer) signature(types string) *methodTypes {
	return recall(w, w.signatures, types, func() *methodTypes {
		parsed, err := encoding.ParseSignature(types)
		if err != nil || len(parsed.Args) < 2 {
			return &methodTypes{}
		}
		parsed.RestoreVectors()
		w.records.learnSignature(parsed)
		w.records.measure(parsed)
		slots := append(make([]string, 0, len(parsed.Args)-1), w.slot(parsed.Result.Type, false))
		for _, argument := range parsed.Args[2:] {
			slots = append(slots, w.slot(argument.Type, true))
		}
		return &methodTypes{slots: slots}
	})
}

// typesOfMethod prefers the extended types, if they fit the selector.
func (w *writer) typesOfMethod(m *dump.Method) []string {
	if m.ExtendedTypes != "" {
		if slots := w.signature(m.ExtendedTypes).slots; len(slots) == strings.Count(m.Name, ":")+1 {
			return slots
		}
	}
	return w.signature(m.Types).slots
}

// method writes a method. One that is an accessor takes the type of its property,
// which names the class where the method's own encoding says only id.
func (w *writer) method(m *dump.Method, accessorOf *property) {
	sign, count, slots := when(m.Class, "+ ", "- "), strings.Count(m.Name, ":"), w.typesOfMethod(m)
	switch {
	case len(slots) != count+1:
		w.put("// ", sign, remark(m.Name))
		w.endLine(m.Address, when(m.Types == "", "no types", "types that do not fit: "+m.Types))
		return
	case !isSelector(m.Name):
		w.put("// ", sign, "(", strings.Join(slots, ", "), ")", remark(m.Name), ";")
		w.endLine(m.Address)
		return
	}
	if accessorOf != nil && count <= 1 && accessorOf.refines(slots[count]) {
		slots = append(append(make([]string, 0, 2), slots[:count]...), accessorOf.object)
	}
	w.put(when(m.Shadowed, "// ", ""), sign, "(", slots[0], ")")
	rest := m.Name
	w.arguments.reset()
	for i, slot := range slots[1:] {
		var piece string
		piece, rest, _ = strings.Cut(rest, ":")
		w.put(when(i == 0, "", " "), piece, ":(", slot, ")")
		w.text = append(w.text, w.arguments.next(piece, i)...)
	}
	w.put(rest, ";")
	w.endLine(m.Address, when(m.Shadowed, "shadowed", ""))
}

// variable is the type of an ivar. It has no declarator if the encoding is of no use.
type variable struct {
	spelt
	declarator
	// cxxName is that of a C++ type, whose tag was made up.
	cxxName string
}

// variableKey is an encoding, and whether an anonymous structure goes by its typedef.
type variableKey struct {
	encoded string
	byName  bool
}

func (w *writer) variable(encoded string, byName bool) *variable {
	return recall(w, w.variables, variableKey{encoded, byName}, func() *variable {
		t, err := encoding.Parse(encoded)
		if err != nil || t.Kind == encoding.Missing || t.Kind == encoding.Void || t.Kind == encoding.Unknown {
			return &variable{}
		}
		w.records.learn(t)
		at := place{depth: 1}
		if byName {
			at.depth = 0
		}
		v := &variable{declarator: w.spell(t, at)}
		for t.Elem != nil {
			t = t.Elem
		}
		if isRecord(t) && !isAnonymous(t) && !isIdentifier(t.Name) && !w.alone {
			v.cxxName = t.Name
		}
		return v
	})
}

func (w *writer) typeOfIvar(c *dump.Class, ivar *dump.Ivar) *variable {
	// A property and its ivar must have one type, and two anonymous structures are two.
	byName := strings.Contains(ivar.Type, "?=") && slices.ContainsFunc(c.Properties, func(p dump.Property) bool {
		return strings.HasSuffix(p.Attributes, ",V"+ivar.Name)
	})
	return w.variable(ivar.Type, byName)
}

// ivar writes an ivar, under another name if renamed has one for it.
func (w *writer) ivar(c *dump.Class, ivar *dump.Ivar, renamed map[string]string) {
	v, name := w.typeOfIvar(c, ivar), cmp.Or(renamed[ivar.Name], identifier(ivar.Name))
	d, about := v.declarator, v.cxxName
	switch {
	case d.before == "":
		d = declarator{"char ", "[" + strconv.FormatUint(uint64(ivar.Size), 10) + "]"}
		about = when(len(ivar.Type) <= 1, "type not recorded", "bad type: "+ivar.Type)
	case ivar.Name == "" && strings.HasPrefix(d.after, " :"):
		name = ""
	}
	w.put(indent, when(name == "", strings.TrimSuffix(d.before, " "), d.before), name, d.after, ";")
	var offset string
	if w.offsets {
		offset = "+0x" + strconv.FormatUint(uint64(ivar.Offset), 16)
	}
	w.endLine(0, offset, when(name == ivar.Name || ivar.Name == "", "", "named "+ivar.Name), about)
}

// property is all of a property but its name and its ivar's.
type property struct {
	spelt
	declarator
	encoding.Property
	attributes string
	// object is the type, if it is an object's.
	object string
}

// refines reports whether the property's type says more than an accessor's. Older
// compilers encode a typedef of a generic class as a pointer to a structure.
func (p *property) refines(slot string) bool {
	return p.object != "" && (slot == "id" || strings.TrimPrefix(slot, "struct ") == p.object)
}

// isCopied reports whether a property is one that the compiler copies into each
// class that adopts the protocol NSObject.
func isCopied(p *dump.Property, d *dump.Declaration) bool {
	if len(d.Protocols) == 0 {
		return false
	}
	switch p.Name {
	case "hash":
		return p.Attributes == "TQ,R"
	case "superclass":
		return p.Attributes == "T#,R"
	case "description", "debugDescription":
		return p.Attributes == `T@"NSString",R,C` || p.Attributes == `T@"NSString",?,R,C`
	}
	return false
}

// accessor is the name and the side of a method.
type accessor struct {
	name  string
	class bool
}

// accessorTable has a map for instances and one for the class.
type accessorTable [2]map[string]*property

func (t *accessorTable) side(class bool) map[string]*property {
	if class {
		return t[1]
	}
	return t[0]
}

func (t *accessorTable) reset() {
	// Clearing takes as long as the map has ever been.
	const worthKeeping = 32
	for i := range t {
		if t[i] == nil || len(t[i]) > worthKeeping {
			t[i] = map[string]*property{}
		}
		clear(t[i])
	}
}

// noteAccessors enters the methods that a property implies.
func (w *writer) noteAccessors(p *dump.Property, spelling *property) {
	w.accessors.side(p.Class)[cmp.Or(spelling.Getter, p.Name)] = spelling
	if setter := spelling.Setter; !spelling.ReadOnly {
		if setter == "" {
			setter = "set" + string([]byte{upper(p.Name[0])}) + p.Name[1:] + ":"
		}
		w.accessors.side(p.Class)[setter] = spelling
	}
}

// blockGetters are the types of the blocks that a protocol's methods return in full.
func blockGetters(d *dump.Declaration) (types map[accessor]string) {
	for i := 0; i < len(d.Methods) && len(d.Properties) > 0; i++ {
		if m := &d.Methods[i]; strings.HasPrefix(m.ExtendedTypes, "@?<") {
			if result, _, err := encoding.ParsePrefix(m.ExtendedTypes); err == nil {
				if types == nil {
					types = map[accessor]string{}
				}
				types[accessor{m.Name, m.Class}] = result.String()
			}
		}
	}
	return types
}

// withBlockType gives a block property the signature that only its getter records.
func withBlockType(p dump.Property, getters map[accessor]string) dump.Property {
	if rest, ok := strings.CutPrefix(p.Attributes, "T@?,"); ok && getters[accessor{p.Name, p.Class}] != "" {
		p.Attributes = "T" + getters[accessor{p.Name, p.Class}] + "," + rest
	}
	return p
}

func (w *writer) typeOfProperty(p dump.Property) (spelling *property, ivar string) {
	// The ivar comes last, and is all that tells most properties of a type apart.
	shared := p.Attributes
	if i := strings.LastIndex(shared, ",V"); i >= 0 && isWord(shared[i+2:]) {
		shared, ivar = shared[:i], shared[i+2:]
	}
	return recall(w, w.properties, shared, func() *property { return w.spellProperty(encoding.ParseProperty(shared)) }), ivar
}

func (w *writer) property(p dump.Property) {
	spelling, ivar := w.typeOfProperty(p)
	if spelling.before == "" || !isIdentifier(p.Name) {
		w.put("// @property ", remark(p.Name))
		w.endLine(0, p.Attributes)
		return
	}
	if !p.Shadowed {
		w.noteAccessors(&p, spelling)
	}
	w.put(when(p.Shadowed, "// @property ", "@property "))
	if p.Class || spelling.attributes != "" {
		w.put(when(p.Class, "(class", "("), when(p.Class && spelling.attributes != "", ", ", ""), spelling.attributes, ") ")
	}
	w.put(spelling.before, p.Name, spelling.after, ";")
	var storage string
	if spelling.Dynamic {
		storage = "@dynamic"
	} else if ivar != "" && (ivar[0] != '_' || ivar[1:] != p.Name) {
		storage = "ivar " + ivar
	}
	w.endLine(0, storage, when(p.Shadowed, "shadowed", ""))
}

func (w *writer) spellProperty(p encoding.Property) *property {
	if p.Type == nil {
		return &property{}
	}
	w.records.learn(p.Type)
	spelling := &property{declarator: w.spell(p.Type, place{}), Property: p}
	if p.Type.Kind == encoding.Object {
		spelling.object = spelling.of("")
	}
	isObject := p.Type.Kind == encoding.Object || p.Type.Kind == encoding.Block || p.Type.Kind == encoding.Class
	owns := p.Copy || p.Strong || p.Weak
	if owns && !isObject {
		// Only a Core Foundation type can be owned, and only with this attribute.
		spelling.before = "__attribute__((NSObject)) " + spelling.before
	}
	var attributes []string
	for _, attribute := range [...]struct {
		has  bool
		text string
	}{
		{p.NonAtomic, "nonatomic"}, {p.ReadOnly, "readonly"},
		{p.Copy, "copy"}, {p.Strong, "strong"}, {p.Weak, "weak"}, {isObject && !owns && !p.ReadOnly, "assign"},
		{isWord(p.Getter), "getter=" + p.Getter},
		{isSelector(p.Setter) && strings.Count(p.Setter, ":") == 1, "setter=" + p.Setter},
	} {
		if attribute.has {
			attributes = append(attributes, attribute.text)
		}
	}
	spelling.attributes = strings.Join(attributes, ", ")
	return spelling
}
