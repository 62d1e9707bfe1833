// Package index knows the public classes, functions and variables of iOS, so
// that premain can reason about system libraries without an SDK.
//
// The facts come from declarations of the iOS SDK (see NOTICE), and so have the
// limits of headers. Private names are missing, and so are most variadic
// functions, so "not found" never means "does not exist". A library is the one whose header declares a
// name, which may re-export it from another, as Foundation does NSArray. A
// version is the one in which a name became public.
//
// The index is embedded and read in place: nothing is decoded at start-up, and
// lookups do not allocate.
package index

//go:generate go run ./gen

import (
	_ "embed"
	"iter"
	"strings"

	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/system/index/table"
)

//go:embed ios.index
var embedded string

func file() table.File { return table.File(embedded) }

// Newest is the version of iOS whose SDK the index describes.
const Newest macho.Version = 26<<16 | 5<<8

// An Index answers for one platform.
type Index struct{ platform macho.Platform }

// For returns the index of a platform. Unless it [Index.Covers] the platform,
// it finds no class or symbol, and knows only the versions of the compilers'
// runtime support.
func For(platform macho.Platform) Index { return Index{platform} }

// Covers reports whether the index speaks for its platform: iOS and its simulator.
func (x Index) Covers() bool {
	return x.platform == macho.IOS || x.platform == macho.IOSSimulator
}

// A Library is a system framework or dylib.
type Library struct {
	Name        string // "UIKit", "libSystem"
	InstallName string
}

func libraryAt(i uint32) Library {
	record := int(i) * table.LibraryWords
	return Library{
		Name:        file().Text(table.Libraries, record+table.LibraryName),
		InstallName: file().Text(table.Libraries, record+table.LibraryInstallName),
	}
}

// A Class is a public system class. The zero Class is none, and has no methods to call.
type Class uint16

// Class looks up a class by name.
func (x Index) Class(name string) (Class, bool) {
	if !x.Covers() {
		return 0, false
	}
	if i, ok := file().Find(table.Classes, table.ClassWords, name); ok {
		return Class(i + 1), true
	}
	return 0, false
}

// Classes yields every class, sorted by name.
func (x Index) Classes() iter.Seq[Class] {
	return func(yield func(Class) bool) {
		for i := range file().Len(table.Classes) / table.ClassWords {
			if !x.Covers() || !yield(Class(i+1)) {
				return
			}
		}
	}
}

func (c Class) record() int           { return int(c-1) * table.ClassWords }
func (c Class) word(field int) uint32 { return file().Word(table.Classes, c.record()+field) }

// Name returns the class's name.
func (c Class) Name() string { return file().Text(table.Classes, c.record()+table.ClassName) }

// Superclass returns the class's superclass, unless it is a root.
func (c Class) Superclass() (Class, bool) {
	super := Class(c.word(table.ClassSuper))
	return super, super != 0
}

// Library returns the framework that declares the class.
func (c Class) Library() Library { return libraryAt(c.word(table.ClassLibrary)) }

// Since returns the version of iOS that introduced the class, or 0 if its header gives none.
func (c Class) Since() macho.Version { return macho.Version(c.word(table.ClassSince)) }

// A Kind is the sort of a result or variable: enough to make up a harmless one.
type Kind uint8

// The kinds.
const (
	Void        Kind = iota
	Object           // an object, or a Core Foundation reference
	Self             // instancetype, from an initializer
	ClassObject      // Class
	Block
	Selector
	Pointer
	Bool
	Number // an integer or a floating-point number, of unknown width
	Struct
)

// A Value describes what a method or function returns, or what a variable holds.
type Value struct {
	Kind Kind
	// Class is an Object's class, or 0 if that is unknown. NSString also stands for CFStringRef.
	Class Class
	// Nullable is set when the header says that the value may be nil.
	Nullable bool
}

func valueOf(word uint32) Value {
	return Value{Kind: Kind(word), Class: Class(word >> table.ValueClassShift), Nullable: word&table.Nullable != 0}
}

// A Symbol is a public C function or variable.
type Symbol struct {
	Library    Library
	Since      macho.Version // 0 if its header gives none
	IsFunction bool
	Value      Value
}

// Symbol looks up a function or variable by its name in a symbol table, such as "_CFRelease".
func (x Index) Symbol(name string) (Symbol, bool) {
	name, ok := strings.CutPrefix(name, "_")
	if !ok || !x.Covers() {
		return Symbol{}, false
	}
	i, ok := file().Find(table.Symbols, table.SymbolWords, name)
	if !ok {
		return Symbol{}, false
	}
	word := func(field int) uint32 { return file().Word(table.Symbols, i*table.SymbolWords+field) }
	return Symbol{
		Library:    libraryAt(word(table.SymbolLibrary)),
		Since:      macho.Version(word(table.SymbolSince)),
		IsFunction: word(table.SymbolValue)&table.Function != 0,
		Value:      valueOf(word(table.SymbolValue)),
	}, true
}
