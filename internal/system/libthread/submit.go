package libthread

import (
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (l *Library) submitFuncs() builtin.Funcs {
	return builtin.Funcs{
		"dispatch_async":                    l.async(blockArgument, false),
		"dispatch_async_f":                  l.async(functionArguments, false),
		"dispatch_barrier_async":            l.async(blockArgument, true),
		"dispatch_barrier_async_f":          l.async(functionArguments, true),
		"dispatch_sync":                     l.sync(blockArgument, false),
		"dispatch_sync_f":                   l.sync(functionArguments, false),
		"dispatch_barrier_sync":             l.sync(blockArgument, true),
		"dispatch_barrier_sync_f":           l.sync(functionArguments, true),
		"dispatch_async_and_wait":           l.sync(blockArgument, false),
		"dispatch_async_and_wait_f":         l.sync(functionArguments, false),
		"dispatch_barrier_async_and_wait":   l.sync(blockArgument, true),
		"dispatch_barrier_async_and_wait_f": l.sync(functionArguments, true),
		"dispatch_after":                    l.after(blockArgument),
		"dispatch_after_f":                  l.after(functionArguments),
		"dispatch_apply":                    l.apply(blockArgument),
		"dispatch_apply_f":                  l.apply(functionArguments),
		"dispatch_main":                     l.parkMain,
	}
}

// parkMain is dispatch_main. On a device its caller's frames are gone for good,
// so here too no exception may find a handler in them.
func (l *Library) parkMain(t *cpu.Thread) error {
	if !isMain(t) {
		return misuse(t, "LIBDISPATCH", "dispatch_main() must be called on the main thread")
	}
	if end := l.machine.ReturnAddress(); t.ABI.Arch == cpu.ARM64 {
		t.X[cpu.LR] = uint64(end)
	} else {
		t.Mem.SetPtr(t.StackPointer(), end)
	}
	for {
		if err := l.ServeMainQueue(t, forever()); err != nil {
			return err
		}
	}
}

// newItem makes asynchronous work from a queue at argument i and the call after
// it. Both are kept alive until the work has run.
func (l *Library) newItem(t *cpu.Thread, kind event.WorkKind, read callReader, i int) (*item, error) {
	c, err := l.keep(t, read(t, i+1))
	if err != nil {
		return nil, err
	}
	it := &item{}
	l.locked(func() {
		it.queue = find[*queue](l, t.Ptr(i))
		function, barrier := l.unwrap(c)
		it.work, it.barrier = event.Work{Kind: kind, Queue: it.queue.label, Function: function}, barrier
	})
	it.run = func(t *cpu.Thread) error {
		if err := c.run(t); err != nil {
			return err
		}
		if err := l.drop(t, c); err != nil {
			return err
		}
		return l.releaseObject(t, &it.queue.object)
	}
	// The guest's memory limit does not see an item, so its budget must.
	const cost = 200
	if err := t.Spend(cost); err != nil {
		return nil, err
	}
	return it, l.retain(t, &it.queue.object)
}

func (l *Library) async(read callReader, barrier bool) cpu.Func {
	return func(t *cpu.Thread) error {
		it, err := l.newItem(t, event.Async, read, 0)
		if err == nil {
			it.barrier = it.barrier || barrier
			l.locked(func() { l.submit(it, nil) })
		}
		return err
	}
}

func (l *Library) after(read callReader) cpu.Func {
	return func(t *cpu.Thread) error {
		due := l.deadline(t.Arg(0))
		if due.IsZero() {
			return nil
		}
		it, err := l.newItem(t, event.After, read, 1)
		if err != nil {
			return err
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		it.work.Delay = l.delayUntil(due)
		l.announce(&it.work)
		l.startOrHold(heldWork{due: due, start: func() { l.addTimer(due, func() { l.enqueue(it) }) }})
		return nil
	}
}

func (l *Library) sync(read callReader, barrier bool) cpu.Func {
	return func(t *cpu.Thread) error {
		c := read(t, 1)
		it := &item{run: c.run}
		l.locked(func() {
			it.queue = find[*queue](l, t.Ptr(0))
			it.work.Function, it.barrier = l.unwrap(c)
		})
		it.barrier = it.barrier || barrier
		return l.runSync(t, it)
	}
}

// runSync takes an item through its queues and runs it. An exception passes through.
func (l *Library) runSync(t *cpu.Thread, it *item) (err error) {
	l.locked(func() { err = l.admit(t, it) })
	if err != nil || !it.sync {
		return err
	}
	defer l.locked(func() { l.end(it) })
	return l.runAs(t, it, it.run)
}

// admit waits until the item may run. One that is bound for the main queue runs
// on the main thread, and admit waits until it has. It needs the mutex.
func (l *Library) admit(t *cpu.Thread, it *item) error {
	it.sync = true
	for q := it.queue; q != nil; q = q.target {
		isBlocking := func(outer *item) bool { return outer.runsAloneOn(q) && slices.Contains(outer.passed, q) }
		if q.kind == mainQueue && isMain(t) || slices.ContainsFunc(l.local.Of(t).running, isBlocking) {
			return misuse(t, "LIBDISPATCH", "dispatch_sync called on queue already owned by current thread")
		}
		if q.kind == mainQueue {
			it.sync, it.work.Kind, it.work.Queue = false, event.Async, it.queue.label
		}
	}
	if len(l.held) > 0 {
		l.releaseIf(func(work *heldWork) bool { return work.isAheadOn(it.queue) })
	}
	l.enqueue(it)
	_, err := l.waitUntil(t, &it.changed, forever(), func() bool { return it.ended || it.sync && it.admitted })
	if err != nil && (it.sync || !it.admitted) {
		l.withdraw(it)
	}
	return err
}

// apply is dispatch_apply. The caller and some workers take indexes until none is left.
func (l *Library) apply(read callReader) cpu.Func {
	return func(t *cpu.Thread) error {
		total, c := t.Arg(0), read(t, 2)
		var taken atomic.Uint64
		loop := func(t *cpu.Thread) error {
			for i := taken.Add(1) - 1; i < total; i = taken.Add(1) - 1 {
				if _, err := t.Call(c.function, c.argument, i); err != nil {
					taken.Store(total)
					return err
				}
			}
			return nil
		}
		it := &item{}
		l.locked(func() {
			it.queue = l.global(0)
			if t.Ptr(1) != 0 {
				it.queue = find[*queue](l, t.Ptr(1))
			}
			it.run = loop
			if helpers := l.helpersFor(it.queue, total); helpers > 0 {
				it.run = func(t *cpu.Thread) error { return l.share(t, it.queue, helpers, loop) }
			}
		})
		return l.runSync(t, it)
	}
}

// helpersFor says how many workers may join in a loop on q.
func (l *Library) helpersFor(q *queue, iterations uint64) uint64 {
	for ; q != nil; q = q.target {
		if q.kind == serialQueue || q.kind == mainQueue {
			return 0
		}
	}
	// The host's number of cores must not show in a report.
	if l.config.Hold || iterations == 0 {
		return 0
	}
	return min(iterations, uint64(max(runtime.GOMAXPROCS(0), 2))) - 1
}

// share runs loop on this thread and on some workers, and waits for those that began.
func (l *Library) share(t *cpu.Thread, q *queue, helpers uint64, loop cpu.Func) error {
	var looping int
	var done cpu.Cond
	help := func(t *cpu.Thread) error {
		l.locked(func() { looping++ })
		defer l.locked(func() { looping--; done.Broadcast() })
		return loop(t)
	}
	l.locked(func() {
		for range helpers {
			l.handToWorker(&item{queue: q, run: help})
		}
	})
	failed := loop(t)
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, err := l.waitUntil(t, &done, forever(), func() bool { return looping == 0 }); err != nil {
		return err
	}
	return failed
}
