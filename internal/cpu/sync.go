package cpu

import (
	"slices"
	"sync"
	"time"
)

// Cond is a condition variable for guest threads. All its methods need the lock
// that guards the condition. The zero value is ready to use.
type Cond struct{ waiters []*Thread }

// Wait releases l and blocks until Signal, Broadcast or the deadline, which is
// never if it is zero. It holds l again when it returns, even with an error.
func (c *Cond) Wait(t *Thread, l sync.Locker, deadline time.Time) (signalled bool, err error) {
	sched := t.Machine.Sched
	c.waiters = append(c.waiters, t)
	for {
		l.Unlock()
		err = sched.Park(t, deadline)
		l.Lock()
		i := slices.Index(c.waiters, t)
		if i < 0 {
			return true, err
		}
		if err != nil || !deadline.IsZero() && !sched.Now().Before(deadline) {
			c.waiters = slices.Delete(c.waiters, i, i+1)
			return false, err
		}
	}
}

// Signal wakes the thread that has waited longest, and reports whether there was one.
func (c *Cond) Signal() bool {
	if len(c.waiters) == 0 {
		return false
	}
	t := c.waiters[0]
	c.waiters = slices.Delete(c.waiters, 0, 1)
	t.Machine.Sched.Unpark(t)
	return true
}

// Broadcast wakes every waiting thread.
func (c *Cond) Broadcast() {
	for c.Signal() {
	}
}

// Lock is a recursive lock that may be held while guest code runs. The zero
// value is ready to use.
type Lock struct {
	mu       sync.Mutex
	released Cond
	owner    *Thread
	depth    int
}

// Lock blocks until t holds the lock, unless it returns an error.
func (l *Lock) Lock(t *Thread) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.owner != nil && l.owner != t {
		if _, err := l.released.Wait(t, &l.mu, time.Time{}); err != nil {
			return err
		}
	}
	l.owner = t
	l.depth++
	return nil
}

// Unlock undoes one Lock by the holder.
func (l *Lock) Unlock() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.depth--; l.depth == 0 {
		l.owner = nil
		l.released.Broadcast()
	}
}
