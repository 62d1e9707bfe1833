package report

import (
	"slices"

	"github.com/premain-go/premain/internal/event"
)

// Initializer is a +load method, or a function that runs because its image was
// loaded. What runs after the launch is told in the same form.
type Initializer struct {
	Kind event.InitializerKind `json:"kind"`
	// Name is "+[Class(Category) load]", a demangled function name, the message of
	// a call, or, for a stripped function, its place: "Image+0x1234".
	Name    string        `json:"name"`
	Image   string        `json:"image"`
	Outcome event.Outcome `json:"outcome"`
	// Offset is the distance of the code from the image's header.
	Offset uint64 `json:"offset"`
	// Stripped says that the function has no symbol.
	Stripped bool `json:"stripped,omitempty"`
	// Origin is known only from a dSYM or a link map.
	Origin Origin `json:"origin,omitzero"`
	// QueuedBy names the code that left queued work for later.
	QueuedBy string `json:"queuedBy,omitempty"`
	// Awaited marks queued work that ran during the launch, because an initializer waited for it.
	Awaited bool `json:"awaited,omitempty"`
	// Instructions is how many the guest executed: a cost that is exact and
	// repeatable. A built-in function counts as a few.
	Instructions uint64 `json:"instructions,omitempty"`
	// Cause is why it stopped or crashed, and Backtrace where, innermost first.
	Cause     string  `json:"cause,omitempty"`
	Backtrace []Frame `json:"backtrace,omitempty"`
	Effects   Effects `json:"effects,omitzero"`
}

// OwnFrames is the backtrace without the system's frames at its top, which only
// tell how the code was ended.
func (i *Initializer) OwnFrames() []Frame {
	return i.Backtrace[max(slices.IndexFunc(i.Backtrace, func(f Frame) bool { return !f.System }), 0):]
}

// Frame is a line of a backtrace.
type Frame struct {
	Image string `json:"image"`
	// Function is such as "+[Tracker load] + 36", or "Kit + 0x1234" if it was stripped.
	Function string `json:"function"`
	System   bool   `json:"system,omitempty"`
}

// Effects are what an initializer did. Each list is in order, without repeats.
type Effects struct {
	// Realized and Initialized name classes that are not the system's.
	Realized    []string       `json:"realized,omitempty"`
	Initialized []string       `json:"initialized,omitempty"`
	Created     []CreatedClass `json:"created,omitempty"`
	// Swizzled names methods that are in Launch.Swizzles, and Added those that
	// their class did not have or inherit.
	Swizzled []string    `json:"swizzled,omitempty"`
	Added    []string    `json:"added,omitempty"`
	Rebound  []Rebinding `json:"rebound,omitempty"`

	Observers []Observer `json:"observers,omitempty"`
	Queued    []Work     `json:"queued,omitempty"`
	Requests  []Request  `json:"requests,omitempty"`
	// MissingClasses were looked up by name and not found. A device may have them
	// as private classes.
	MissingClasses []string `json:"missingClasses,omitempty"`
	// Output is the lines that it printed or logged.
	Output []string `json:"output,omitempty"`

	// Assumed names the absent functions and methods whose answers were made up.
	// On a device, what followed the first of them may differ.
	Assumed []string `json:"assumed,omitempty"`
	// Truncated says that a list was cut short, because it grew without bounds.
	Truncated bool `json:"truncated,omitempty"`
}

// CreatedClass is a class that was made at run time.
type CreatedClass struct {
	Name       string `json:"name"`
	Superclass string `json:"superclass,omitempty"`
}

// Rebinding is an imported symbol that was pointed at other code, as fishhook does.
type Rebinding struct {
	Symbol string `json:"symbol"`
	// Images are the importers whose pointers were overwritten.
	Images      []string       `json:"images"`
	Replacement Implementation `json:"replacement"`
}

// Observer is code that asked to be told of something.
type Observer struct {
	// Of is a notification's name, or such as "any notification", "key path frame",
	// "loaded images" or "uncaught exceptions".
	Of string `json:"of"`
	// Handler is the method, block or function to be called.
	Handler string `json:"handler"`
}

// Work is code that was left to run later, or on another thread.
type Work struct {
	Kind     event.WorkKind `json:"kind"`
	Function string         `json:"function"`
	// Queue is the label of the dispatch queue, if there is one.
	Queue string `json:"queue,omitempty"`
	// Delay is such as "1.5s".
	Delay string `json:"delay,omitempty"`
}

// Request is a call that would reach outside the process on a device.
type Request struct {
	Kind     event.RequestKind `json:"kind"`
	Function string            `json:"function"`
	// Argument is the path, name, key or address that was asked for.
	Argument string `json:"argument,omitempty"`
}
