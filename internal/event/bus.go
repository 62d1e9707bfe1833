package event

import "github.com/premain-go/premain/internal/mem"

// Bus is all the topics of one launch.
type Bus struct {
	Loader  Loader
	Runtime Runtime
	System  System
	Threads Threads
	Process Process
}

// Process is what is announced about the launch as a whole.
type Process struct {
	// InitializerBegan and InitializerEnded bracket each initializer of the user's.
	// They nest when one opens a library.
	InitializerBegan Topic[Initializer]
	InitializerEnded Topic[InitializerEnded]
	// LaterBegan and LaterEnded bracket queued work and calls, in the sandbox.
	LaterBegan Topic[Initializer]
	LaterEnded Topic[InitializerEnded]
}

// Outcome is how an initializer ended.
type Outcome string

// The outcomes.
const (
	NotRun    Outcome = "not-run"
	Completed Outcome = "completed"
	// Partial means that it ran to its end, but used a placeholder.
	Partial Outcome = "partial"
	// Stopped means that premain ended it, or that it failed on a made-up value.
	Stopped Outcome = "stopped"
	Crashed Outcome = "crashed"
)

// InitializerEnded is the end of an initializer.
type InitializerEnded struct {
	Initializer
	Outcome      Outcome
	Instructions uint64
	// Cause is why it stopped or crashed in the sandbox, and Backtrace where.
	Cause     string
	Backtrace []mem.Addr
}
