package event

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// System is what guest code asks of the operating system, and what it prints.
type System struct {
	Request Topic[Request]
	// Output is announced only in the sandbox, where it goes nowhere else.
	Output Topic[Output]

	// Assumed names an absent function or method for which something was made up.
	Assumed   Topic[string]
	Guessed   Topic[GuessedMethod]
	Observing Topic[Observer]
}

// GuessedMethod is a method that a system class was given, though it is not known
// to have it.
type GuessedMethod struct {
	Method mem.Addr
	// Guess is a clause, such as "UIView has this private method".
	Guess string
}

// Observer is guest code that asks to be told of something.
type Observer struct {
	Of string
	// Method is such as "-[Tracker didLaunch:]". If it is empty, Function is the code.
	Method   string
	Function mem.Addr
}

// RequestKind is the sort of thing that a Request concerns.
type RequestKind string

// The kinds of request.
const (
	FileRequest        RequestKind = "file"
	NetworkRequest     RequestKind = "network"
	ProcessRequest     RequestKind = "process"
	EnvironmentRequest RequestKind = "environment"
	DeviceRequest      RequestKind = "device"
	SignalRequest      RequestKind = "signal"
	LibraryRequest     RequestKind = "library"
	DefaultsRequest    RequestKind = "defaults"
	// SyscallRequest is an svc instruction.
	SyscallRequest RequestKind = "syscall"
)

// Request is a call that reaches outside the process, or would on a device.
type Request struct {
	Thread *cpu.Thread
	Kind   RequestKind
	// Function is the C name; Argument is the path, name or address asked for.
	Function, Argument string
	// MadeUp says that a device might have answered otherwise.
	MadeUp bool
}

// Output is text that guest code printed or logged.
type Output struct {
	Thread *cpu.Thread
	// Source is "stdout" or "stderr", whose text comes in pieces of any size, or
	// a log such as "os_log", whose text is one whole line with its newline.
	Source, Text string
}
