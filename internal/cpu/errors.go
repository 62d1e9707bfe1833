package cpu

import (
	"errors"
	"fmt"

	"github.com/premain-go/premain/internal/mem"
)

// Reasons for which guest code is stopped from outside.
var (
	ErrNoEngine = errors.New("guest code does not run in this mode")
	ErrBudget   = errors.New("the instruction budget is spent")
	ErrDeadlock = errors.New("it waits for something that can never happen")
	ErrShutdown = errors.New("the launch is over")
)

// Crash is any error but a Transfer that ended guest code, with the place.
type Crash struct {
	Cause  error
	Thread uint64
	Stack  mem.Range
	// Frames holds the address of the cause, then return addresses.
	Frames []mem.Addr
}

func (c *Crash) Error() string { return c.Cause.Error() }
func (c *Crash) Unwrap() error { return c.Cause }

// IsStackOverflow reports whether the thread ran off the end of its stack.
func (c *Crash) IsStackOverflow() bool {
	fault, ok := errors.AsType[*mem.Fault](c.Cause)
	return ok && mem.Range{Start: c.Stack.Start - guardSize, End: c.Stack.Start}.Contains(fault.Addr)
}

// Darwin's numbers for the signals that end a crashing process.
const (
	SIGILL  = 4
	SIGTRAP = 5
	SIGABRT = 6
	SIGFPE  = 8
	SIGBUS  = 10
	SIGSEGV = 11
)

// Signal is a fatal signal other than a bad access, which is a *mem.Fault.
type Signal struct {
	Number int
	Reason string
}

func (s *Signal) Error() string { return s.Reason }

// Abort is the error of a call to abort.
func Abort(reason string) error { return &Signal{Number: SIGABRT, Reason: reason} }

// Exit is the error that carries an exit status out of the guest.
type Exit struct{ Status int }

func (e *Exit) Error() string { return fmt.Sprintf("exit(%d) was called", e.Status) }
