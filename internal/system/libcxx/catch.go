package libcxx

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// qualifiers are those of what a pointer points to.
type qualifiers uint32

const (
	constQualifier qualifiers = 1
	// A conversion may add const, volatile and restrict, and drop noexcept.
	addable   qualifiers = 0x07
	droppable qualifiers = 0x60
	// incomplete types have a private type info in each image.
	incomplete qualifiers = 0x18
)

func (i typeInfo) qualifiers() qualifiers { return qualifiers(i.r.mem.U32(i.at + infoQualifiers)) }

// canCatch reports whether a clause for handler takes the thrown value at this
// address. It also gives what __cxa_begin_catch will return: the address of the
// right subobject, or for a pointer or an Objective-C object, the pointer itself.
func (r *Runtime) canCatch(t *cpu.Thread, handler, thrown typeInfo, value mem.Addr) (mem.Addr, bool, error) {
	switch handler.kind() {
	case otherKind:
		return r.otherCatches(t, handler, thrown, value)
	case classKind, singleBaseKind, manyBasesKind:
		if handler.is(thrown) {
			return value, true, nil
		}
		base, ok := thrown.publicBase(handler, value)
		return base, ok, nil
	case pointerKind:
		pointer, ok := handler.catchesPointer(thrown, value)
		return pointer, ok, nil
	case memberPointerKind:
		if thrown.isNullptr() {
			return handler.nullMemberPointer(), true, nil
		}
		return value, handler.is(thrown) || handler.addsQualifiers(thrown, 0), nil
	}
	return value, handler.is(thrown), nil
}

// CanCatch is the can_catch function of a type info's vtable.
func (r *Runtime) CanCatch(t *cpu.Thread) error {
	value, ok, err := r.canCatch(t, r.typeAt(t.Ptr(0)), r.typeAt(t.Ptr(1)), r.mem.Ptr(t.Ptr(2)))
	if err != nil {
		return err
	}
	if ok {
		r.mem.SetPtr(t.Ptr(2), value)
	}
	return t.ReturnBool(ok)
}

func (r *Runtime) otherCatches(t *cpu.Thread, handler, thrown typeInfo, value mem.Addr) (mem.Addr, bool, error) {
	if r.isObjectType(handler) {
		if !r.isObjectType(thrown) {
			return 0, false, nil
		}
		object := r.mem.Ptr(value)
		ok, err := r.objects.Catches(t, handler.at, object)
		return object, ok, err
	}
	slot := t.Alloc(8)
	defer t.Free(slot)
	r.mem.SetPtr(slot, value)
	ok, err := t.Call(r.mem.Ptr(r.mem.Ptr(handler.at)+8*canCatchSlot), uint64(handler.at), uint64(thrown.at), uint64(slot))
	return r.mem.Ptr(slot), uint8(ok) != 0, err
}

func (i typeInfo) isFundamental(name string) bool {
	return i.kind() == fundamentalKind && i.name() == name
}
func (i typeInfo) isNullptr() bool { return i.isFundamental("Dn") }

func (i typeInfo) catchesPointer(thrown typeInfo, value mem.Addr) (mem.Addr, bool) {
	if thrown.kind() != pointerKind {
		return 0, thrown.isNullptr()
	}
	pointer := i.r.mem.Ptr(value)
	if i.addsQualifiers(thrown, 0) {
		return pointer, true
	}
	switch wanted, given := i.follow(infoPointee), thrown.follow(infoPointee); {
	case !i.keepsQualifiers(thrown):
	case wanted.isFundamental("v"):
		return pointer, given.kind() != functionKind
	case wanted.isClass() && given.isClass():
		return given.publicBase(wanted, pointer)
	}
	return 0, false
}

func (i typeInfo) keepsQualifiers(thrown typeInfo) bool {
	wanted, given := i.qualifiers(), thrown.qualifiers()
	return given&^wanted&addable == 0 && wanted&^given&droppable == 0
}

// addsQualifiers reports whether two pointer types differ at most by a
// qualification conversion, as from char ** to const char *const *.
func (i typeInfo) addsQualifiers(thrown typeInfo, depth int) bool {
	const maxDepth = 64
	k := i.kind()
	if k != pointerKind && k != memberPointerKind || thrown.kind() != k || depth > maxDepth || !i.keepsQualifiers(thrown) {
		return false
	}
	same := func(field mem.Addr) bool {
		a, b := i.follow(field), thrown.follow(field)
		return a.is(b) || (i.qualifiers()|thrown.qualifiers())&incomplete != 0 && a.name() == b.name()
	}
	if k == memberPointerKind && !same(infoContext) {
		return false
	}
	return same(infoPointee) ||
		i.qualifiers()&constQualifier != 0 && i.follow(infoPointee).addsQualifiers(thrown.follow(infoPointee), depth+1)
}

// nullMemberPointer is the address of a null value of this type: the offset -1
// for data, and two zero words for a function.
func (i typeInfo) nullMemberPointer() mem.Addr {
	nulls := i.r.static(outside, "null members", 24, func(_ builder, at mem.Addr) { i.r.mem.SetPtr(at, ^mem.Addr(0)) })
	if i.follow(infoPointee).kind() == functionKind {
		return nulls + 8
	}
	return nulls
}
