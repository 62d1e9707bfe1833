package header

import (
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/dump"
)

// writer gathers the text of declarations.
type writer struct {
	speller
	text      []byte
	arguments argumentNames
	// accessors has the properties of one declaration by the names of their
	// accessors, and owners the property of each of its methods, or nil.
	accessors accessorTable
	owners    []*property
	// offsets asks for those of ivars.
	offsets bool

	// Most encodings recur, and each is spelt once.
	signatures map[string]*methodTypes
	variables  map[variableKey]*variable
	properties map[string]*property
	// needed is what the text uses. turn counts how often it has been emptied.
	needed uses
	turn   int
}

func newWriter(image *dump.Image) *writer {
	return &writer{
		speller:    speller{boolIsChar: image.Arch == "x86_64" && image.Platform == "macos", records: newRecordTable()},
		signatures: map[string]*methodTypes{}, variables: map[variableKey]*variable{}, properties: map[string]*property{},
		turn: 1,
	}
}

// reader is a writer that can spell only what this one has spelt. Any number of
// them may run at once.
func (w *writer) reader() *writer {
	return &writer{signatures: w.signatures, variables: w.variables, properties: w.properties, turn: w.turn}
}

// spellMembers spells all the types that writing the members will look up.
func (w *writer) spellMembers(d *dump.Declaration) {
	blocks := blockGetters(d)
	for i := range d.Properties {
		if p := &d.Properties[i]; !isCopied(p, d) {
			w.typeOfProperty(withBlockType(*p, blocks))
		}
	}
	for i := range d.Methods {
		w.typesOfMethod(&d.Methods[i])
	}
}

// take gives the text, and begins another.
func (w *writer) take() string {
	text := string(w.text)
	w.text, w.needed = w.text[:0], uses{}
	w.turn++
	return text
}

func (w *writer) put(parts ...string) {
	for _, part := range parts {
		w.text = append(w.text, part...)
	}
}

// paragraph leaves one empty line.
func (w *writer) paragraph() {
	if n := len(w.text); n > 1 && w.text[n-2] != '\n' {
		w.put("\n")
	}
}

// endLine ends a line, with a comment if there is an address or a remark.
func (w *writer) endLine(address uint64, remarks ...string) {
	separator := " // "
	if address != 0 {
		w.text, separator = strconv.AppendUint(append(w.text, " // 0x"...), address, 16), ", "
	}
	for _, text := range remarks {
		if text != "" {
			w.put(separator, remark(text))
			separator = ", "
		}
	}
	w.put("\n")
}

func (w *writer) class(c *dump.Class, renamed map[string]string) {
	if !w.begin(&c.Declaration, "class") {
		return
	}
	if c.SuperclassMissing {
		w.put("// The superclass is weak-linked and absent, so this class is nil.\n")
	}
	if c.Superclass == "" && (c.Swift || c.SuperclassMissing) {
		w.put("// The binary does not name the superclass.\n")
	}
	w.runtimeName(&c.Declaration)
	w.put("@interface ", w.name(c.Name))
	if c.Superclass != "" {
		w.put(" : ", w.name(c.Superclass))
	}
	w.adopted(&c.Declaration)
	if len(c.Ivars) > 0 {
		w.put(" {")
	}
	w.endLine(c.Address, c.Member)
	w.offsets = c.Address != 0
	for i := range c.Ivars {
		w.ivar(c, &c.Ivars[i], renamed)
	}
	if len(c.Ivars) > 0 {
		w.put("}\n")
	}
	w.end(&c.Declaration)
}

func (w *writer) category(c *dump.Category) {
	if c.Name == "" && c.Class == "" && !w.begin(&c.Declaration, "category") {
		return
	}
	switch {
	case c.ClassMissing:
		w.put("// The class is absent, so the runtime ignores this category.\n")
	case c.Stub:
		w.put("// The class is a Swift class stub, so this category is attached on its first use.\n")
	}
	w.put("@interface ", w.name(classOf(c)), " (", identifier(c.Name), ")")
	w.adopted(&c.Declaration)
	w.endLine(c.Address, c.Member, when(isIdentifier(c.Name), "", c.Name))
	w.end(&c.Declaration)
}

// unnamedClass stands for the class of a category, if the binary has no name for it.
const unnamedClass = "UnnamedClass"

func classOf(c *dump.Category) string { return when(c.Class == "", unnamedClass, c.Class) }

func (w *writer) protocol(p *dump.Protocol) {
	if !w.begin(&p.Declaration, "protocol") {
		return
	}
	w.runtimeName(&p.Declaration)
	w.put("@protocol ", w.name(p.Name))
	w.adopted(&p.Declaration)
	w.endLine(p.Address, p.Member)
	w.end(&p.Declaration)
}

// begin reports whether there is enough to declare, and else marks the place.
func (w *writer) begin(d *dump.Declaration, kind string) bool {
	if d.Name != "" || len(d.Unreadable) == 0 {
		return true
	}
	for _, problem := range d.Unreadable {
		w.put("// Unreadable ", kind, ", ", remark(problem), "\n")
	}
	return false
}

// runtimeName ties an identifier that was made up to the name in the binary.
func (w *writer) runtimeName(d *dump.Declaration) {
	switch {
	case w.identifiers != nil && w.name(d.Name) != d.Name:
		w.put("// ", remark(d.Name), "\n")
		w.put("__attribute__((objc_runtime_name(", quoted(when(d.RuntimeName != "", d.RuntimeName, d.Name)), ")))\n")
	case d.RuntimeName != "":
		w.put("// ", remark(d.RuntimeName), "\n")
	}
}

func (w *writer) adopted(d *dump.Declaration) {
	for i, protocol := range d.Protocols {
		w.put(when(i == 0, " <", ", "), w.name(protocol), when(i == len(d.Protocols)-1, ">", ""))
	}
}

// end writes the properties and the methods, and closes the declaration.
func (w *writer) end(d *dump.Declaration) {
	start := len(w.text)
	if w.members(d, false) {
		w.paragraph()
		w.put("@optional\n")
		w.members(d, true)
	}
	for i, problem := range d.Unreadable {
		if i == 0 {
			w.paragraph()
		}
		w.put("// Unreadable: ", remark(problem), "\n")
	}
	if len(w.text) > start {
		w.paragraph()
	}
	w.put("@end\n")
}

// members writes those that are optional, or those that are not, and reports
// whether there are others. Accessors come last, since the properties tell of them.
func (w *writer) members(d *dump.Declaration, optional bool) (others bool) {
	w.accessors.reset()
	var previous *dump.Entry
	var copied []string
	blocks := blockGetters(d)
	for i := range d.Properties {
		switch p := &d.Properties[i]; {
		case p.Optional != optional:
			others = true
		case isCopied(p, d):
			if !p.Shadowed {
				copied = append(copied, p.Name)
			}
		default:
			w.group(previous, &p.Entry, "", false)
			w.property(withBlockType(*p, blocks))
			previous = &p.Entry
		}
	}
	if len(copied) > 0 {
		if previous == nil {
			w.paragraph()
		}
		w.put("// Properties of <NSObject>: ", strings.Join(copied, ", "), "\n")
	}
	// A merged class stays in lookup order.
	merged := false
	w.owners = w.owners[:0]
	for i := range d.Methods {
		m := &d.Methods[i]
		w.owners, merged = append(w.owners, w.accessors.side(m.Class)[m.Name]), merged || m.From != nil
	}
	for _, accessors := range [...]bool{false, true} {
		previous = nil
		for i := range d.Methods {
			m, owner := &d.Methods[i], w.owners[i]
			if m.Optional != optional {
				others = true
			} else if accessors == (owner != nil && !merged) {
				w.group(previous, &m.Entry, when(accessors, "// Accessors\n", when(merged, ownHeading, "")), !accessors)
				w.method(m, owner)
				previous = &m.Entry
			}
		}
	}
	return others
}

const ownHeading = "// The class's own\n"

// group begins a paragraph where the source changes and, if bySide, where the side does.
func (w *writer) group(previous, e *dump.Entry, heading string, bySide bool) {
	if previous != nil && previous.From == e.From && (!bySide || previous.Class == e.Class) {
		return
	}
	w.paragraph()
	switch {
	case e.From != nil:
		w.put("// From the category ", remark(e.From.Category+", in "+e.From.Image), "\n")
	case previous != nil && previous.From != nil:
		w.put(ownHeading)
	default:
		w.put(heading)
	}
}
