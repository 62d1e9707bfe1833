package dump

import (
	"cmp"
	"fmt"
	"slices"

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
	ivars      []Ivar
	order      []layout.Method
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
	d := ms.d
	d.Methods = append(d.Methods, ms.r.members.methods...)
	d.Properties = append(d.Properties, ms.r.members.properties...)
	markShadowed(len(d.Methods), func(i int) *Entry { return &d.Methods[i].Entry })
	markShadowed(len(d.Properties), func(i int) *Entry { return &d.Properties[i].Entry })
}

func markShadowed(n int, at func(int) *Entry) {
	type key struct {
		name  string
		class bool
	}
	// A map this small stays on the stack.
	seen := make(map[key]struct{}, n)
	for i := range n {
		entry, before := at(i), len(seen)
		seen[key{entry.Name, entry.Class}] = struct{}{}
		entry.Shadowed = len(seen) == before
	}
}

// each reads the entries of a list, which is called what.
func each[E any](d *Declaration, what string, list func(yield func(E) bool), read func(E)) {
	const maxMarks = 10
	index, marks := 0, 0
	err := mem.Try(func() {
		for entry := range list {
			if err := mem.Try(func() { read(entry) }); err != nil {
				if marks++; marks > maxMarks {
					d.mark(fmt.Sprintf("the %s from entry %d on", what, index), err)
					return
				}
				d.mark(fmt.Sprintf("entry %d of the %s", index, what), err)
			}
			index++
		}
	})
	if err != nil {
		d.mark("the "+what, err)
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
	r, m := ms.r, ms.r.mem
	inOrder := func(yield func(layout.Method) bool) { r.inSourceOrder(list, yield) }
	each(ms.d, sided(entry, "class methods", "instance methods"), inOrder, func(method layout.Method) {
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

// inSourceOrder yields a list's methods. Realization sorts them by selector
// address, which means nothing to a reader; their code is still as it was written.
func (r *reader) inSourceOrder(list layout.MethodList, yield func(layout.Method) bool) {
	m := r.mem
	r.text.charge(list.Len(m))
	order := slices.AppendSeq(r.members.order[:0], list.All(m))
	if list.IsSorted(m) {
		// Of two with one name, the first wins, and must stay the first.
		rank := func(method layout.Method) mem.Addr { return list.Find(m, method.Sel(m)).StoredIMP(m) }
		slices.SortStableFunc(order, func(a, b layout.Method) int { return cmp.Compare(rank(a), rank(b)) })
	}
	r.members.order = order
	slices.Values(order)(yield)
}

func (ms members) properties(list layout.PropertyList, entry Entry) {
	if list == 0 {
		return
	}
	r, m := ms.r, ms.r.mem
	all := func(yield func(layout.Property) bool) { list.All(m)(yield) }
	each(ms.d, sided(entry, "class properties", "properties"), all, func(property layout.Property) {
		entry.Name = r.text.keep(property.Name(m))
		r.members.properties = append(r.members.properties, Property{entry, r.text.keep(property.Attributes(m))})
	})
}

func (ms members) protocols(list layout.ProtocolList) {
	if list == 0 {
		return
	}
	r, d := ms.r, ms.d
	seen := map[string]bool{}
	for _, name := range d.Protocols {
		seen[name] = true
	}
	each(d, "adopted protocols", list.All(r.mem), func(protocol layout.Protocol) {
		if name := r.text.keep(Demangle(protocol.MangledName(r.mem))); !seen[name] {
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

func (r *reader) ivars(c *Class, list layout.IvarList) {
	m := r.mem
	r.members.ivars = r.members.ivars[:0]
	each(&c.Declaration, "ivars", list.All(m), func(ivar layout.Ivar) {
		read := Ivar{Name: r.text.keep(ivar.Name(m)), Type: r.text.share(m, ivar.TypeAddr(m)), Size: ivar.Size(m)}
		if ivar.OffsetVariable(m) != 0 {
			read.Offset = ivar.Offset(m)
		}
		r.members.ivars = append(r.members.ivars, read)
	})
	c.Ivars = append(c.Ivars, r.members.ivars...)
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
