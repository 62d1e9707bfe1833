package libthread

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
)

// A queue is a gate, not a thread. An item waits at its queue's gate, then at
// that of the queue's target, and so on. A serial queue lets one item through at a
// time, and a concurrent queue any number but a barrier. Past the last gate a
// synchronous item is run by the thread that brought it, and any other by a worker
// or the main thread. When it ends, each gate that it passed looks at its next.

type item struct {
	work    event.Work
	run     cpu.Func
	queue   *queue
	barrier bool
	// sync says that the caller runs the item, once it is admitted.
	sync, admitted bool
	// ended says that the item has run or was given up.
	ended   bool
	changed cpu.Cond
	// passed is the queues that have let the item through, its own first.
	passed []*queue
	// after, if set, is called under the mutex when the item ends, however it ends.
	after func()
}

// Unless it says otherwise, every function in this file needs the mutex.

func (l *Library) enqueue(it *item) { l.arrive(it.queue, it) }

func (l *Library) arrive(q *queue, it *item) {
	q.waiting = append(q.waiting, it)
	l.pump(q)
}

// runsAloneOn reports whether the item keeps all others out of q.
func (it *item) runsAloneOn(q *queue) bool {
	return q.kind == serialQueue || q.kind == mainQueue || q.kind == concurrentQueue && it.barrier && it.queue == q
}

// pump lets through what a queue may now start.
func (l *Library) pump(q *queue) {
	for len(q.waiting) > 0 && !q.isPaused() && !q.closed {
		it := q.waiting[0]
		if q.closed = it.runsAloneOn(q); q.closed && q.active > 0 {
			q.closed = false
			return
		}
		q.waiting[0], q.waiting = nil, q.waiting[1:]
		q.active++
		it.passed = append(it.passed, q)
		switch {
		case q.target != nil:
			l.arrive(q.target, it)
		case q.kind == mainQueue:
			l.forMain = it
			l.progress.Broadcast()
		case it.sync:
			it.admitted = true
			it.changed.Broadcast()
		default:
			l.handToWorker(it)
		}
	}
}

// end opens the gates that an item passed.
func (l *Library) end(it *item) {
	it.ended = true
	it.changed.Broadcast()
	for _, q := range slices.Backward(it.passed) {
		q.active--
		q.closed = false
		l.pump(q)
	}
	if it.after != nil {
		it.after()
	}
}

// withdraw takes back an item that has not started.
func (l *Library) withdraw(it *item) {
	q := it.queue
	for q != nil && slices.Contains(it.passed, q) {
		q = q.target
	}
	if q != nil {
		q.waiting = slices.DeleteFunc(q.waiting, func(other *item) bool { return other == it })
		defer l.pump(q)
	}
	if l.forMain == it {
		l.forMain = nil
	}
	l.end(it)
}

// runAs runs f as the item's work. The mutex must not be held.
func (l *Library) runAs(t *cpu.Thread, it *item, f cpu.Func) error {
	state := l.local.Of(t)
	state.running = append(state.running, it)
	defer func() { state.running = state.running[:len(state.running)-1] }()
	return f(t)
}

// perform runs an asynchronous item, with the mutex released meanwhile. The
// caller ends it.
func (l *Library) perform(t *cpu.Thread, it *item) error {
	l.mu.Unlock()
	defer l.mu.Lock()
	return l.supervise(t, it.work, func(t *cpu.Thread) (err error) {
		defer mem.Catch(&err)
		return l.inPool(t, func(t *cpu.Thread) error { return l.runAs(t, it, it.run) })
	})
}

// cleanUp queues a call that libdispatch itself owes, such as a finalizer.
func (l *Library) cleanUp(q *queue, c call) {
	l.submit(&item{queue: q, run: c.run, work: event.Work{Kind: event.Async, Function: c.function}}, nil)
}

// submit announces an asynchronous item and queues it. g is its group, or nil.
func (l *Library) submit(it *item, g *group) {
	it.work.Queue = it.queue.label
	l.announce(&it.work)
	l.startOrHold(heldWork{queue: it.queue, group: g, start: func() { l.enqueue(it) }})
}
