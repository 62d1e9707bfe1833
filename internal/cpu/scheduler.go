package cpu

import (
	"crypto/rand"
	"time"
)

// Scheduler is a guest's only source of threads, waiting, time and chance.
// Built-ins block through Cond and Lock, which rest on it.
type Scheduler interface {
	// Start runs body as thread t.
	Start(t *Thread, body func())
	// Park blocks t until Unpark or the deadline; the zero deadline is never. An
	// Unpark that came first counts, and Park may return early, so callers test
	// their condition again.
	Park(t *Thread, deadline time.Time) error
	// Unpark may be called from any goroutine.
	Unpark(t *Thread)
	// Preempt lets other threads run before t goes on.
	Preempt(t *Thread)
	// Leave says that the main thread will run no more guest code.
	Leave(main *Thread)
	Now() time.Time
	Random(into []byte)
}

// parking is a thread's state in its scheduler.
type parking struct {
	wake chan struct{}
	// The rest belongs to the Serial scheduler.
	permit     bool
	deadlocked bool
	deadline   time.Time
}

// Parallel is the scheduler of a real program: a goroutine for each thread, and
// the host's clock and randomness.
type Parallel struct{}

// Start implements Scheduler.
func (Parallel) Start(_ *Thread, body func()) { go body() }

// Park implements Scheduler.
func (Parallel) Park(t *Thread, deadline time.Time) error {
	if err := t.Machine.Stopped(); err != nil {
		return err
	}
	var timeout <-chan time.Time
	if !deadline.IsZero() {
		timer := time.NewTimer(time.Until(deadline))
		defer timer.Stop()
		timeout = timer.C
	}
	select {
	case <-t.parking.wake:
	case <-timeout:
	}
	return t.Machine.Stopped()
}

// Unpark implements Scheduler.
func (Parallel) Unpark(t *Thread) {
	select {
	case t.parking.wake <- struct{}{}:
	default:
	}
}

// Preempt implements Scheduler. Go preempts goroutines by itself.
func (Parallel) Preempt(*Thread) {}

// Leave implements Scheduler.
func (Parallel) Leave(*Thread) {}

// Now implements Scheduler.
func (Parallel) Now() time.Time { return time.Now() }

// Random implements Scheduler.
func (Parallel) Random(into []byte) { _, _ = rand.Read(into) }
