package libthread

import (
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// Every function in this file needs the Library's mutex.

// wait blocks until the condition is signalled or the deadline comes. It is the
// one place where guest code waits in this library.
func (l *Library) wait(t *cpu.Thread, cond *cpu.Cond, deadline time.Time) (signalled bool, err error) {
	if l.expired(deadline) {
		return false, nil
	}
	// The main thread may be waiting for held work. Which is not known, so each
	// time that what runs already fails to end the wait, the newest is started.
	for isMain(t) && len(l.held) > 0 && !l.expired(deadline) {
		now, pause := l.now(), patience
		if !deadline.IsZero() {
			pause = min(pause, deadline.Sub(now)/2)
		}
		if signalled, err := cond.Wait(t, &l.mu, now.Add(pause)); signalled || err != nil {
			return signalled, err
		}
		if len(l.held) > 0 {
			l.release(len(l.held) - 1)
		}
	}
	return cond.Wait(t, &l.mu, deadline)
}

// waitUntil waits for done, which whoever signals the condition may have made true.
func (l *Library) waitUntil(t *cpu.Thread, cond *cpu.Cond, deadline time.Time, done func() bool) (bool, error) {
	for !done() {
		if signalled, err := l.wait(t, cond, deadline); !signalled || err != nil {
			return done(), err
		}
	}
	return true, nil
}

// A waitList is the threads that are blocked on one guest address.
type waitList struct {
	cond cpu.Cond
	size int
}

// waitAt blocks until a wake for the address, or the deadline.
func (l *Library) waitAt(t *cpu.Thread, at mem.Addr, deadline time.Time) (woken bool, err error) {
	list := l.waiting[at]
	if list == nil {
		list = &waitList{}
		l.waiting[at] = list
	}
	list.size++
	woken, err = l.wait(t, &list.cond, deadline)
	if list.size--; list.size == 0 {
		delete(l.waiting, at)
	}
	return woken, err
}

func (l *Library) wakeOne(at mem.Addr) {
	if list := l.waiting[at]; list != nil {
		list.cond.Signal()
	}
}

func (l *Library) wakeAll(at mem.Addr) {
	if list := l.waiting[at]; list != nil {
		list.cond.Broadcast()
	}
}

func (l *Library) now() time.Time { return l.machine.Sched.Now() }

func (l *Library) expired(deadline time.Time) bool {
	return !deadline.IsZero() && !l.now().Before(deadline)
}
