package libthread

import (
	"math"
	"time"

	"github.com/premain-go/premain/internal/cpu"
)

const (
	maxWorkers = 256
	// idleLife is how long a worker waits for work before its thread ends.
	idleLife = 5 * time.Second
)

// workerPool is the threads that run asynchronous work. Any item may block, so a
// worker that takes one calls up another if more are ready.
type workerPool struct {
	ready   []*item
	idle    cpu.Cond
	workers int
	// searching counts the workers that are about to look at ready.
	searching int
	// busy counts the items that are ready or running on a worker.
	busy int
	// forMain is the item that the main queue has let through, until it starts.
	forMain *item
}

// Unless it says otherwise, every function in this file needs the mutex.

func (l *Library) handToWorker(it *item) {
	l.ready = append(l.ready, it)
	l.busy++
	l.callUpWorker()
}

func (l *Library) callUpWorker() {
	switch {
	case l.searching > 0 || len(l.ready) == 0:
	case l.idle.Signal():
		l.searching++
	case l.workers < maxWorkers && l.startService(l.work):
		l.workers++
		l.searching++
	}
}

// startService starts one of dispatch's own threads, whose body runs under the
// mutex. If memory is out, the work waits for the next attempt.
func (l *Library) startService(body cpu.Func) bool {
	thread, err := l.machine.NewThread(cpu.ThreadStackSize)
	if err == nil {
		l.adopt(thread).detached = true
		l.start(thread, l.exclusive(body), func() {})
	}
	return err == nil
}

func (l *Library) work(t *cpu.Thread) error {
	defer func() { l.workers-- }()
	for {
		l.searching--
		if len(l.ready) == 0 {
			deadline := l.now().Add(idleLife)
			if l.config.Supervise != nil {
				// The last item's budget is not the worker's. Without one it must not end,
				// since that runs the guest's destructors.
				t.SetBudget(math.MaxUint64)
				deadline = forever()
			}
			if called, err := l.idle.Wait(t, &l.mu, deadline); !called || err != nil {
				return err
			}
			continue
		}
		it := l.ready[0]
		l.ready[0], l.ready = nil, l.ready[1:]
		l.callUpWorker()
		if err := l.perform(t, it); err != nil {
			return err
		}
		l.searching++
		l.end(it)
		if l.busy--; l.busy == 0 {
			l.progress.Broadcast()
		}
	}
}

// ServeMainQueue is one turn of a run loop on t, the main thread: it waits for the
// main queue's work until the deadline, which is never if zero, and runs it. It may
// return early. The mutex must not be held.
func (l *Library) ServeMainQueue(t *cpu.Thread, deadline time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.releaseIf(func(work *heldWork) bool { return work.isAheadOn(l.main) })
	mayWait := l.forMain == nil
	return l.serveMainQueue(t, deadline, func() bool {
		isDone := !mayWait
		mayWait = false
		return isDone
	})
}

// serveMainQueue also returns when the queue is empty and isDone.
func (l *Library) serveMainQueue(t *cpu.Thread, deadline time.Time, isDone func() bool) error {
	for {
		if it := l.forMain; it != nil {
			l.forMain, it.admitted = nil, true
			err := l.perform(t, it)
			l.end(it)
			if err != nil || l.expired(deadline) {
				return err
			}
		} else if isDone() {
			return nil
		} else if signalled, err := l.progress.Wait(t, &l.mu, deadline); !signalled || err != nil {
			return err
		}
	}
}
