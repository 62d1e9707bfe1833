package event

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// ExceptionStep is a moment in the life of an Objective-C exception.
type ExceptionStep uint8

// The steps.
const (
	ExceptionThrown ExceptionStep = iota
	ExceptionRethrown
	// ClauseMatched and ClauseSkipped end the test of a @catch clause.
	ClauseMatched
	ClauseSkipped
	CatchBegan
	CatchEnded
	ExceptionReleased
	ExceptionUncaught
	AltHandlerAdded
	AltHandlerRemoved
	AltHandlerCalled
)

// Exception is one such step.
type Exception struct {
	Step   ExceptionStep
	Thread *cpu.Thread
	// Subject is the object thrown. For CatchBegan it is the unwinder's record of
	// the exception, and for an alternate handler the function.
	Subject mem.Addr
	// Class is the object's, or that of the clause; for @catch (id) it has no address.
	Class Class
}
