package dump

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/encoding"
	"github.com/premain-go/premain/internal/objc/layout"
)

// memberBuffers are reused for each declaration, which then gets slices of the
// exact size.
type memberBuffers struct {
	methods    []Method
	properties []Property
	// entries are the addresses of one list's.
	entries []mem.Addr
	byName  []*Entry
}

// members fills the lists of one declaration. A list that cannot be read is
// marked, and so is an entry; neither keeps the others from being read.
type members struct {
	r *reader
	d *Declaration
}

func (r *reader) membersOf(d *Declaration) members {
	r.members.methods, r.members.properties = r.members.methods[:0], r.members.properties[:0]
	return members{r, d}
}

func (ms members) finish() {
	d, buffers := ms.d, &ms.r.members
	d.Methods, d.Properties = append(d.Methods, buffers.methods...), append(d.Properties, buffers.properties...)
	buffers.markShadowed(len(d.Methods), func(i int) *Entry { return &d.Methods[i].Entry })
	buffers.markShadowed(len(d.Properties), func(i int) *Entry { return &d.Properties[i].Entry })
}

// markShadowed brings the entries of one name together, in their order. The class
// side comes first, so it stays together too.
func (b *memberBuffers) markShadowed(n int, at func(int) *Entry) {
	b.byName = b.byName[:0]
	for i := range n {
		b.byName = append(b.byName, at(i))
	}
	slices.SortStableFunc(b.byName, func(a, b *Entry) int {
		if len(a.Name) != len(b.Name) {
			return len(a.Name) - len(b.Name)
		}
		return strings.Compare(a.Name, b.Name)
	})
	for i := 1; i < n; i++ {
		earlier, entry := b.byName[i-1], b.byName[i]
		entry.Shadowed = entry.Name == earlier.Name && entry.Class == earlier.Class
	}
}

// entries gives the addresses of a list's entries, or marks the list, which is called what.
func (ms members) entries(what string, appendEntries func(*mem.Space, []mem.Addr) []mem.Addr) (entries []mem.Addr) {
	r := ms.r
	if err := mem.Try(func() {
		entries = appendEntries(r.mem, r.members.entries[:0])
		r.text.charge(len(entries))
	}); err != nil {
		ms.d.mark("the "+what, err)
		return nil
	}
	r.members.entries = entries
	return entries
}

// each reads the entries of a list, and marks those that fault.
func (ms members) each(what string, entries []mem.Addr, read func(mem.Addr)) {
	const maxMarks = 10
	for i, marks := 0, 0; i < len(entries); i, marks = i+1, marks+1 {
		err := mem.Try(func() {
			for ; i < len(entries); i++ {
				read(entries[i])
			}
		})
		switch {
		case err == nil:
		case marks == maxMarks:
			ms.d.mark(fmt.Sprintf("the %s from entry %d on", what, i), err)
			return
		default:
			ms.d.mark(fmt.Sprintf("entry %d of the %s", i, what), err)
		}
	}
}

func sided(entry Entry, class, instance string) string {
	if entry.Class {
		return class
	}
	return instance
}

// methods reads a list. extended is a protocol's array of extended types, or 0.
func (ms members) methods(list layout.MethodList, extended mem.Addr, entry Entry) {
	if list == 0 {
		return
	}
	r, m, what := ms.r, ms.r.mem, sided(entry, "class methods", "instance methods")
	entries := ms.entries(what, list.AppendEntries)
	if len(entries) > 0 && list.IsSorted(m) {
		restoreOrder(m, list, entries)
	}
	ms.each(what, entries, func(at mem.Addr) {
		method := layout.Method(at)
		entry.Name = r.text.keep(method.Name(m))
		r.members.methods = append(r.members.methods, Method{Entry: entry, Address: r.address(method.StoredIMP(m))})
		read := &r.members.methods[len(r.members.methods)-1]
		read.Types = r.text.share(m, method.TypesAddr(m))
		if extended != 0 {
			if types := r.text.share(m, m.Ptr(extended+8*mem.Addr(list.Index(m, method)))); types != read.Types {
				read.ExtendedTypes = types
			}
		}
	})
}

// restoreOrder undoes realization, which sorts methods by selector address. Their
// code is still in the order in which they were written.
func restoreOrder(m *mem.Space, list layout.MethodList, entries []mem.Addr) {
	// Of two with one name, the first wins, and must stay the first.
	rank := func(at mem.Addr) mem.Addr {
		method := layout.Method(at)
		return cmp.Or(list.Find(m, method.Sel(m)), method).StoredIMP(m)
	}
	slices.SortStableFunc(entries, func(a, b mem.Addr) int { return cmp.Compare(rank(a), rank(b)) })
}

func (ms members) properties(list layout.PropertyList, entry Entry) {
	if list == 0 {
		return
	}
	r, m, what := ms.r, ms.r.mem, sided(entry, "class properties", "properties")
	ms.each(what, ms.entries(what, list.AppendEntries), func(at mem.Addr) {
		property := layout.Property(at)
		entry.Name = r.text.keep(property.Name(m))
		r.members.properties = append(r.members.properties, Property{entry, r.text.keep(property.Attributes(m))})
	})
}

func (ms members) protocols(list layout.ProtocolList) {
	if list == 0 {
		return
	}
	const what = "adopted protocols"
	r, d := ms.r, ms.d
	seen := map[string]bool{}
	for _, name := range d.Protocols {
		seen[name] = true
	}
	ms.each(what, ms.entries(what, list.AppendEntries), func(at mem.Addr) {
		if name := r.text.keep(Demangle(layout.Protocol(r.mem.Ptr(at)).MangledName(r.mem))); !seen[name] {
			d.Protocols, seen[name] = append(d.Protocols, name), true
		}
	})
}

func (ms members) categorySide(category objc.Category, side layout.Side, from *Source) {
	m, entry := ms.r.mem, Entry{Class: side == layout.ClassSide, From: from}
	if side == layout.InstanceSide {
		ms.protocols(category.Protocols(m))
	}
	ms.properties(category.Properties(m, side, category.Image.Flags), entry)
	ms.methods(category.Methods(m, side), 0, entry)
}

func (ms members) ivars(list layout.IvarList) []Ivar {
	r, m := ms.r, ms.r.mem
	entries := ms.entries("ivars", list.AppendEntries)
	ivars := make([]Ivar, 0, len(entries))
	ms.each("ivars", entries, func(at mem.Addr) {
		ivar := layout.Ivar(at)
		read := Ivar{Name: r.text.keep(ivar.Name(m)), Type: r.text.share(m, ivar.TypeAddr(m)), Size: ivar.Size(m)}
		if ivar.OffsetVariable(m) != 0 {
			read.Offset = ivar.Offset(m)
		}
		ivars = append(ivars, read)
	})
	return ivars
}

// markOptionalProperties goes by the getters, since only recent compilers say so
// in the attributes.
func markOptionalProperties(p *Protocol) {
	optional := map[Entry]bool{}
	for i := range p.Methods {
		if method := &p.Methods[i]; method.Optional {
			optional[Entry{Name: method.Name, Class: method.Class}] = true
		}
	}
	for i := range p.Properties {
		property := &p.Properties[i]
		attributes := encoding.ParseProperty(property.Attributes)
		getter := Entry{Name: cmp.Or(attributes.Getter, property.Name), Class: property.Class}
		property.Optional = attributes.Optional || optional[getter]
	}
}
