package event

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// InitializerKind tells +load methods from other initializers.
type InitializerKind string

// The kinds of initializer. The last two run only in the sandbox, after the launch.
const (
	Load     InitializerKind = "load"
	Function InitializerKind = "function"
	// Queued is a thread, or dispatch work, that earlier code left for later.
	Queued InitializerKind = "queued"
	// Call is a message that the user asked for.
	Call InitializerKind = "call"
)

// Initializer is code that runs because its image was loaded.
type Initializer struct {
	Kind InitializerKind
	Addr mem.Addr
	// Image is the address of the header of the image that lists it.
	Image mem.Addr
	// Class and Category name a +load method; Category is empty for a class's own.
	Class, Category string
	// Message is the text of a Call, and Work the ID of Queued work.
	Message string
	Work    int
}

// InitializerRunner is how the loader and the runtime call an initializer. The
// process decides what that means: list it, run it, or run it in the sandbox.
// An error ends the launch or the dlopen.
type InitializerRunner func(t *cpu.Thread, init Initializer, args ...uint64) error

// Owner is a +load method's "Class" or "Class(Category)".
func (i Initializer) Owner() string {
	if i.Category == "" {
		return i.Class
	}
	return i.Class + "(" + i.Category + ")"
}
