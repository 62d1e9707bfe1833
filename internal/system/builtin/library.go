// Package builtin is how a built-in library declares what it exports.
//
// A library is tables of Go functions, variables and classes. Package system
// gives them guest addresses when they are first needed, and the SDK's .tbd files
// are written from the same tables. So building a Library must be cheap, and must
// leave guest memory alone until something in it is used.
package builtin

import (
	"fmt"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// The install names of the built-in libraries, as on macOS.
const (
	LibSystem  = "/usr/lib/libSystem.B.dylib"
	LibObjC    = "/usr/lib/libobjc.A.dylib"
	LibCxx     = "/usr/lib/libc++.1.dylib"
	Foundation = "/System/Library/Frameworks/Foundation.framework/Versions/C/Foundation"
)

// Funcs is a table of functions by their C names, without the underscore that
// symbols add. Variants such as "stat$INODE64" fall back to the plain name.
type Funcs map[string]cpu.Func

// Vars is a table of variables by their C names. Each function returns the
// variable's address and is called at most once, when the symbol is first bound.
// By then the built-in classes have addresses, but the runtime may not have started.
type Vars map[string]func() mem.Addr

// Library is a built-in library, or a part of one: several may share an InstallName.
type Library struct {
	InstallName string
	Funcs       []Funcs
	Vars        []Vars
	Classes     []Class
	Categories  []Category
	Protocols   []Protocol
	// Init, if set, runs on the main thread once the Objective-C runtime has
	// mapped the library, and before any code of the user's. It does not run when
	// no guest code does.
	Init cpu.Func
}

// UnimplementedError is the error of a call to a system function or method that
// is not built in.
type UnimplementedError struct {
	// Name is a C name, or a method such as "-[NSString lowercaseString]".
	Name string
}

func (e *UnimplementedError) Error() string { return fmt.Sprintf("%s is not built in", e.Name) }
