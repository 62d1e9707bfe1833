package libcxx

import (
	"errors"

	"github.com/premain-go/premain/internal/mem"
)

// An object of a class with bases is a tree of subobjects, except that all paths
// to a virtual base lead to one and the same. Two subobjects of one type are the
// same exactly if their addresses are.

var errEndlessHierarchy = errors.New("the bases of a C++ class have no end")

// maxSubobjects bounds a walk over type infos that point in a circle.
const maxSubobjects = 1 << 16

// subobject is reached by one path, which is public if all its steps are.
type subobject struct {
	class  typeInfo
	at     mem.Addr
	public bool
}

type hierarchyWalk struct {
	// imaginary says that there is no object, as behind a null pointer.
	imaginary bool
	visited   int
	visit     func(subobject)
}

func (w *hierarchyWalk) descend(s subobject) {
	const isVirtual, isPublic, offsetShift = 1, 2, 8
	if w.visited++; w.visited > maxSubobjects {
		panic(&mem.Fault{Addr: s.class.at, Cause: errEndlessHierarchy})
	}
	w.visit(s)
	switch m := s.class.r.mem; s.class.kind() {
	case singleBaseKind:
		w.descend(subobject{s.class.follow(infoBase), s.at, s.public})
	case manyBasesKind:
		for i := range mem.Addr(m.U32(s.class.at + infoBaseCount)) {
			class, flags := s.class.follow(infoBases+16*i), int64(m.U64(s.class.at+infoBases+16*i+8))
			offset := mem.Addr(flags >> offsetShift)
			base := subobject{class, s.at + offset, s.public && flags&isPublic != 0}
			switch {
			case flags&isVirtual == 0:
			case w.imaginary:
				// Any address serves that is the same on every path.
				base.at = class.nameField() << 16
			default:
				// Where a virtual base lies depends on the whole object, so its vtable says.
				base.at = s.at + m.Ptr(m.Ptr(s.at)+offset)
			}
			w.descend(base)
		}
	}
}

func (i typeInfo) eachSubobject(object mem.Addr, visit func(subobject)) {
	walk := hierarchyWalk{imaginary: object == 0, visit: visit}
	walk.descend(subobject{i, object, true})
}

// candidates gathers the subobjects that answer a search.
type candidates struct {
	at                       mem.Addr
	found, ambiguous, public bool
}

func (c *candidates) add(at mem.Addr, public bool) {
	c.ambiguous = c.ambiguous || c.found && at != c.at
	c.at, c.found, c.public = at, true, c.public || public
}

func (c *candidates) settled() bool { return c.public && !c.ambiguous }

// publicBase converts an object, or null, to its one public subobject of a class.
func (i typeInfo) publicBase(base typeInfo, object mem.Addr) (mem.Addr, bool) {
	var c candidates
	i.eachSubobject(object, func(s subobject) {
		if s.class.is(base) {
			c.add(s.at, s.public)
		}
	})
	if object == 0 {
		c.at = 0
	}
	return c.at, c.settled()
}

// locate searches an object for one particular subobject.
func (i typeInfo) locate(object mem.Addr, class typeInfo, at mem.Addr) (c candidates) {
	i.eachSubobject(object, func(s subobject) {
		if s.at == at && s.class.is(class) {
			c.add(at, s.public)
		}
	})
	return c
}

// dynamicCast follows the two rules of the standard.
func (r *Runtime) dynamicCast(object mem.Addr, from, to typeInfo) mem.Addr {
	vtable := r.mem.Ptr(object)
	whole, class := object+r.mem.Ptr(vtable-vtableHeader), r.typeAt(r.mem.Ptr(vtable-8))

	// Down: the one subobject of the wanted class that contains this one.
	var containers candidates
	class.eachSubobject(whole, func(s subobject) {
		if !s.class.is(to) {
			return
		}
		if inner := to.locate(s.at, from, object); inner.found {
			containers.add(s.at, inner.public)
		}
	})
	if containers.settled() {
		return containers.at
	}
	// Across: by way of the whole object.
	if other, ok := class.publicBase(to, whole); ok && class.locate(whole, from, object).public {
		return other
	}
	return 0
}
