package event

import (
	"time"

	"github.com/premain-go/premain/internal/mem"
)

// WorkKind says how code came to run later.
type WorkKind string

// The kinds of work.
const (
	// Thread is the function of a new thread.
	Thread WorkKind = "thread"
	// Async is a block or function that was put on a dispatch queue.
	Async WorkKind = "async"
	// After is Async with a delay.
	After WorkKind = "after"
	// Source is the handler of a timer or another dispatch source.
	Source WorkKind = "source"
	// Notify runs when a dispatch group is empty.
	Notify WorkKind = "notify"
)

// Work is code that its caller left to run later, or on another thread.
type Work struct {
	// ID counts announced work from 1. It ties the announcement to the run.
	ID   int
	Kind WorkKind
	// Queue is the label of the dispatch queue, if there is one.
	Queue string
	// Function is the code's address; of a block, that of its invoke function.
	Function mem.Addr
	Delay    time.Duration
}

// Threads is what pthreads and libdispatch announce.
type Threads struct {
	// Queued comes from the thread that asks for the work, while work is held.
	Queued Topic[Work]
}
