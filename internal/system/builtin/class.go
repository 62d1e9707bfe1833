package builtin

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Class is laid out in guest memory as a compiler would, and is then read and
// realized by the runtime like any other.
type Class struct {
	Name string
	// Super names a built-in class, or is empty for a root class.
	Super string
	// Size is the size of an instance, isa included; 0 means the superclass's.
	Size  uint32
	Ivars []Ivar
	Members
	// LateMethods, if set, gives the methods when the runtime first needs them, so
	// that a launch pays only for the classes that it uses. There can be no +load.
	LateMethods func() []Method
	NonLazy     bool
	// Symbol is one more C name for the class's address.
	Symbol string
	// Addr, if set, receives the class's address before any function or variable
	// of a built-in library is used.
	Addr *mem.Addr
}

// Category adds to a built-in class of another library.
type Category struct {
	Name, Class string
	Members
}

// Protocol is a protocol definition. Its methods have no Func.
type Protocol struct {
	Name string
	Members
	Optional []Method
}

// Members is what classes, categories and protocols all have.
type Members struct {
	Methods    []Method
	Properties []Property
	// Protocols names built-in protocols.
	Protocols []string
}

// Method is a method whose implementation is a built-in function.
type Method struct {
	// Name is the selector after "-", "+", or "±" for both sides.
	Name  string
	Types string
	Func  cpu.Func
}

// M is a Method, for tables: M("-isEqual:", "B24@0:8@16", isEqual).
func M(name, types string, f cpu.Func) Method { return Method{Name: name, Types: types, Func: f} }

// Property is an instance property.
type Property struct{ Name, Attributes string }

// Ivar is an instance variable that the runtime's API shows.
type Ivar struct {
	Name, Type   string
	Offset, Size uint32
}
