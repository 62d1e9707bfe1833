package libthread

import (
	"slices"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
)

// A report of what an initializer does must not mix in what it merely left for
// later. So under Config.Hold such work is announced and set aside. It starts
// when RunHeld reaches it, or earlier if the launch cannot go on without it.

// patience is how long, on the sandbox's clock, started work has to end a wait
// before more is started. That clock jumps ahead when every thread is blocked.
const patience = 100 * time.Millisecond

type holdState struct {
	held       []*heldWork
	lastWorkID int
}

type heldWork struct {
	// queue, group and thread tell which waits need this work. Any may be nil.
	queue  *queue
	group  *group
	thread *pthread
	// due is when a delay ends, and zero for work that has none.
	due time.Time
	// again marks a timer's second or later turn, which only a wait starts.
	again bool
	start func()
}

// announce numbers the work and tells the observers. It needs the mutex.
func (l *Library) announce(work *event.Work) {
	if !l.config.Hold {
		return
	}
	l.lastWorkID++
	work.ID = l.lastWorkID
	if l.config.Events != nil {
		l.config.Events.Queued.Emit(*work)
	}
}

// startOrHold needs the mutex, as does the work's start function.
func (l *Library) startOrHold(work heldWork) {
	if l.config.Hold {
		l.held = append(l.held, new(work))
	} else {
		work.start()
	}
}

// release starts the i-th held work, after what its queue must run first.
func (l *Library) release(i int) {
	chosen, passed := l.held[i], false
	l.releaseIf(func(work *heldWork) bool {
		isAhead := !passed && chosen.due.IsZero() && work.isAheadOn(chosen.queue)
		passed = passed || work == chosen
		return isAhead || work == chosen
	})
}

// isAheadOn reports whether work that is now put on q could be ordered after this.
func (work *heldWork) isAheadOn(q *queue) bool {
	return q != nil && work.queue == q && q.kind != globalQueue && work.due.IsZero()
}

// releaseIf starts the held work that is wanted, in order.
func (l *Library) releaseIf(wanted func(*heldWork) bool) {
	var released []*heldWork
	l.held = slices.DeleteFunc(l.held, func(work *heldWork) bool {
		if !wanted(work) {
			return false
		}
		released = append(released, work)
		return true
	})
	for _, work := range released {
		work.start()
	}
}

// RunHeld starts the held work, and what that queues in turn, one piece at a time
// in the order in which it falls due, and at most limit pieces. A timer fires
// once. t is the main thread, which serves the main queue meanwhile. Work that
// still waits after a moment is left waiting.
func (l *Library) RunHeld(t *cpu.Thread, limit int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	due := l.now()
	for {
		// What a wait started earlier may be on the main queue already.
		isQuiet := func() bool { return l.living == 0 && l.busy == 0 && !l.timerDueBy(due) }
		if err := l.serveMainQueue(t, due.Add(patience), isQuiet); err != nil {
			return err
		}
		next := -1
		for i, work := range l.held {
			if !work.again && (next < 0 || work.due.Before(l.held[next].due)) {
				next = i
			}
		}
		if limit--; next < 0 || limit < 0 {
			return nil
		}
		if due = l.now(); l.held[next].due.After(due) {
			due = l.held[next].due
		}
		l.release(next)
	}
}

// supervise runs a thread's function or asynchronous work.
func (l *Library) supervise(t *cpu.Thread, work event.Work, run cpu.Func) error {
	if l.config.Supervise == nil {
		return run(t)
	}
	return l.config.Supervise(t, work, run)
}
