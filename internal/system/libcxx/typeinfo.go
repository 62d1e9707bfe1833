package libcxx

import (
	"strconv"
	"strings"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The compiler describes each type with an object of some subclass of
// std::type_info. The subclass, told by the vtable, says which fields follow.

type kind int

const (
	fundamentalKind kind = iota
	arrayKind
	functionKind
	enumKind
	classKind
	singleBaseKind
	manyBasesKind
	pointerKind
	memberPointerKind
	// otherKind is that of Objective-C's type infos, and of another library's.
	otherKind
)

// mangledName is that of the kind's class.
func (k kind) mangledName() string {
	name := "__" + [...]string{
		"fundamental", "array", "function", "enum", "class", "si_class", "vmi_class", "pointer", "pointer_to_member",
	}[k] + "_type_info"
	return "N10__cxxabiv1" + strconv.Itoa(len(name)) + name + "E"
}

const (
	infoName = 8
	// Of a class with one plain, public base.
	infoBase = 16
	// Of other classes with bases: a count, then pairs of type and flags.
	infoBaseCount = 20
	infoBases     = 24
	// Of pointers.
	infoQualifiers = 16
	infoPointee    = 24
	infoContext    = 32

	// kindVtableSize has room for two destructors, two unused slots and can_catch.
	kindVtableSize = 64
	canCatchSlot   = 4
)

// typeInfo is a std::type_info.
type typeInfo struct {
	r  *Runtime
	at mem.Addr
}

func (r *Runtime) typeAt(at mem.Addr) typeInfo { return typeInfo{r, at} }

func (i typeInfo) follow(field mem.Addr) typeInfo { return i.r.typeAt(i.r.mem.Ptr(i.at + field)) }

func (i typeInfo) kind() kind {
	offset := i.r.mem.U64(i.at) - i.r.statics.kinds.Load()
	return kind(min(offset/kindVtableSize, uint64(otherKind)))
}

func (i typeInfo) isClass() bool {
	k := i.kind()
	return classKind <= k && k <= manyBasesKind
}

// notUnique marks, on arm64, a name of which each image may have a copy.
const notUnique = 1 << 63

func (i typeInfo) nameField() mem.Addr { return i.r.mem.Ptr(i.at + infoName) }
func (i typeInfo) name() string        { return i.r.mem.CStringView(i.nameField() &^ notUnique) }

// is compares as Apple's libc++ does: by the address of the name, unless both
// names are marked. So a type that two images each keep private is two types.
func (i typeInfo) is(other typeInfo) bool {
	a, b := i.nameField(), other.nameField()
	return a == b || a&b&notUnique != 0 && i.name() == other.name()
}

func (r *Runtime) typeInfoVars() builtin.Vars {
	fundamentals := strings.Fields("v Dn b w c h a s t i j l m x y n o Dh f d e g Du Ds Di")
	vars := make(builtin.Vars, 3*len(fundamentals)+2*int(otherKind)+1)
	for k := range otherKind {
		name := k.mangledName()
		vars["_ZTV"+name] = func() mem.Addr { return r.kindVtable(outside, k) - vtableHeader }
		vars["_ZTI"+name] = func() mem.Addr { return r.kindInfo(outside, k) }
	}
	for _, name := range fundamentals {
		for _, symbol := range [...]string{"_ZTI" + name, "_ZTIP" + name, "_ZTIPK" + name} {
			vars[symbol] = func() mem.Addr { return r.fundamentalInfo(outside, symbol[len("_ZTI"):]) }
		}
	}
	vars["_ZTISt9type_info"] = func() mem.Addr { return r.newClassInfo(outside, "St9type_info", 0) }
	return vars
}

// kindVtable is the address that a type info of this kind holds first.
func (r *Runtime) kindVtable(b builder, k kind) mem.Addr {
	all := r.static(b, "kinds", uint64(otherKind)*kindVtableSize, func(b builder, all mem.Addr) {
		nothing, canCatch := r.trap("std::type_info::~type_info()", returnThis), r.trap("__cxxabiv1::__shim_type_info::can_catch", r.CanCatch)
		for k := range otherKind {
			r.setWords(all+mem.Addr(k)*kindVtableSize, 0, r.kindInfo(b, k), nothing, nothing, nothing, nothing, canCatch)
		}
		r.statics.kinds.Store(uint64(all))
	})
	return all + mem.Addr(k)*kindVtableSize + vtableHeader
}

func (r *Runtime) kindInfo(b builder, k kind) mem.Addr {
	return r.newClassInfo(b, k.mangledName(), r.newClassInfo(b, "St9type_info", 0))
}

// newClassInfo makes the type info of a class with at most one base.
func (r *Runtime) newClassInfo(b builder, name string, base mem.Addr) mem.Addr {
	k := singleBaseKind
	if base == 0 {
		k = classKind
	}
	return r.static(b, "_ZTI"+name, infoBase+8, func(b builder, at mem.Addr) {
		r.setWords(at, r.kindVtable(b, k), r.staticString(b, name), base)
	})
}

// fundamentalInfo describes a type such as int ("i"), or a pointer to one ("PKi").
func (r *Runtime) fundamentalInfo(b builder, name string) mem.Addr {
	return r.static(b, "_ZTI"+name, infoPointee+8, func(b builder, at mem.Addr) {
		pointee, isPointer := strings.CutPrefix(name, "P")
		if !isPointer {
			r.setWords(at, r.kindVtable(b, fundamentalKind), r.staticString(b, name))
			return
		}
		var flags qualifiers
		pointee, isConst := strings.CutPrefix(pointee, "K")
		if isConst {
			flags = constQualifier
		}
		r.setWords(at, r.kindVtable(b, pointerKind), r.staticString(b, name), mem.Addr(flags), r.fundamentalInfo(b, pointee))
	})
}

func (r *Runtime) rttiFuncs() builtin.Funcs {
	return builtin.Funcs{
		"__dynamic_cast": func(t *cpu.Thread) error {
			return t.ReturnPtr(r.dynamicCast(t.Ptr(0), r.typeAt(t.Ptr(1)), r.typeAt(t.Ptr(2))))
		},
	}
}
