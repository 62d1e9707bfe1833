package foundation

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A run loop has one mode, and two kinds of source: timers, and on the main
// thread the main queue.
const (
	loopTimers  = 8
	loopStopped = 16
	loopSize    = 24

	timerWork     = 8 // an NSInvocation, or nil once the timer is invalid
	timerUserInfo = 16
	timerDue      = 24
	timerInterval = 32 // 0 unless it repeats
	timerSize     = 40

	defaultMode = "kCFRunLoopDefaultMode"
)

// Why a run loop returned: the values of CFRunLoopRunResult.
const (
	loopFinished = iota + 1
	loopWasStopped
	loopTimedOut
	loopHandledSource
)

func (l *Library) runLoopClasses() []builtin.Class {
	return []builtin.Class{
		l.class("NSRunLoop", "NSObject", &l.cls.runLoop, loopSize, runLoopMethods),
		l.class("NSTimer", "NSObject", &l.cls.timer, timerSize, timerMethods),
	}
}

func (c Call) runLoopOf(thread ID) ID {
	return c.lazily(thread+threadRunLoop, func() ID { return c.create(c.cls.runLoop, c.create(c.cls.arrayM)) })
}

func (c Call) currentRunLoop() ID { return c.runLoopOf(c.currentThread()) }

func (c Call) mainRunLoop() ID { return c.runLoopOf(c.static(mainThread)) }

func runLoopMethods() []Method {
	runUntil := func(c Call, deadline float64) {
		for c.runLoop(deadline, false) == loopWasStopped {
		}
	}
	return []Method{
		Def("+currentRunLoop", "@", Call.currentRunLoop),
		Def("+mainRunLoop", "@", Call.mainRunLoop),
		Def("-getCFRunLoop", "^v", Call.self),
		Void("-run", "", func(c Call) { runUntil(c, distantFuture) }),
		Void("-runUntilDate:", "@", func(c Call) { runUntil(c, c.secondsOf(c.Ptr(2))) }),
		Def("-runMode:beforeDate:", "B@@", func(c Call) bool { return c.runLoop(c.secondsOf(c.Ptr(3)), true) != loopFinished }),
		Void("-addTimer:forMode:", "@@", func(c Call) { c.schedule(c.self(), c.Ptr(2)) }),
		releasing(loopTimers),
	}
}

func runLoopFuncs() []Method {
	return []Method{
		Def("CFRunLoopGetCurrent", "", Call.currentRunLoop),
		Def("CFRunLoopGetMain", "", Call.mainRunLoop),
		Def("CFRunLoopRun", "", func(c Call) int { return c.runLoop(distantFuture, false) }),
		Def("CFRunLoopRunInMode", "", func(c Call) int { return c.runLoop(c.now()+c.Double(0), c.Bool(1)) }),
		Void("CFRunLoopStop", "", func(c Call) {
			c.Mem.Atomic64(c.Ptr(0) + loopStopped).Store(1)
			c.wake(c.Ptr(0))
		}),
	}
}

// wake makes the main loop look again at what another thread has changed.
func (c Call) wake(loop ID) {
	if !c.isMainThread() && loop == c.mainRunLoop() {
		c.onMainQueue("dispatch_async_f", 0)
	}
}

// onMainQueue submits an invocation, and gives it away.
func (c Call) onMainQueue(submit string, work ID) {
	c.callC(submit, c.objects.System.Symbol("_dispatch_main_q"), work, c.threads.fire())
}

func performQueued(c Call) {
	defer c.Release(c.Ptr(0))
	c.inPool(func() { c.Send(c.Ptr(0), "invoke") })
}

func (c Call) schedule(loop, timer ID) {
	c.synchronized(loop, func() { c.Send(c.Mem.Ptr(loop+loopTimers), "addObject:", timer) })
	c.wake(loop)
}

// validTimers are a loop's, the next first. It forgets the others.
func (c Call) validTimers(loop ID) (timers []ID) {
	c.synchronized(loop, func() {
		timers = slices.DeleteFunc(c.Elements(c.Mem.Ptr(loop+loopTimers)), func(timer ID) bool { return c.Mem.Ptr(timer+timerWork) == 0 })
		c.store(loop+loopTimers, c.newArrayOf(c.cls.arrayM, timers))
	})
	slices.SortStableFunc(timers, func(a, b ID) int { return cmp.Compare(c.double(a+timerDue), c.double(b+timerDue)) })
	return timers
}

func (c Call) double(field ID) float64 { return math.Float64frombits(c.Mem.U64(field)) }

func (c Call) runLoop(deadline float64, once bool) int {
	for loop := c.currentRunLoop(); ; c.spend(1) {
		next := deadline
		timers := c.validTimers(loop)
		if len(timers) > 0 {
			next = min(next, c.double(timers[0]+timerDue))
		}
		switch {
		case c.isMainThread() && next >= distantFuture:
			c.Check(c.config.ServeMainQueue(c.Thread, time.Time{}))
		case c.isMainThread():
			c.Check(c.config.ServeMainQueue(c.Thread, timeAt(next)))
		case len(timers) == 0:
			return loopFinished
		default:
			c.sleepUntil(next)
		}
		reached := func(seconds float64) bool { return !c.Machine.Sched.Now().Before(timeAt(seconds)) }
		wasWoken := !reached(next)
		for timer := range c.holding(c.validTimers(loop)) {
			if due := c.double(timer + timerDue); reached(due) {
				c.Mem.SetU64(timer+timerDue, math.Float64bits(max(due+c.double(timer+timerInterval), c.now())))
				c.inPool(func() { c.Send(timer, "fire") })
			}
		}
		switch {
		case c.Mem.Atomic64(loop+loopStopped).CompareAndSwap(1, 0):
			return loopWasStopped
		case once && wasWoken:
			return loopHandledSource
		case reached(deadline):
			return loopTimedOut
		}
	}
}

// timer makes an autoreleased one, which takes over work.
func (c Call) timer(work, userInfo ID, delay float64, repeats bool) ID {
	const shortest = 0.0001
	interval := 0.0
	if repeats {
		interval = max(delay, shortest)
	}
	return c.autorelease(c.create(c.cls.timer, work, c.Retain(userInfo), ID(math.Float64bits(c.now()+delay)), ID(math.Float64bits(interval))))
}

func invalidate(c Call, timer ID) {
	c.store(timer+timerWork, 0)
	c.store(timer+timerUserInfo, 0)
}

func timerMethods() (methods []Method) {
	// The timer is its own work's argument, and so lives until it is invalid.
	withSelf := func(c Call, timer ID) ID {
		in := c.invocation(c.Mem.Ptr(timer + timerWork))
		in.set(in.v.args[len(in.v.args)-1], wordBytes(timer))
		return timer
	}
	for _, m := range []maker[ID]{
		{"WithTimeInterval:target:selector:userInfo:repeats:", "d@:@B", func(c Call) ID {
			return withSelf(c, c.timer(c.newMessage(c.Ptr(2), c.Ptr(3), 0), c.Ptr(4), c.Double(0), c.Bool(5)))
		}},
		{"WithTimeInterval:repeats:block:", "dB" + blockType, func(c Call) ID {
			return withSelf(c, c.timer(c.newBlockCall(c.Ptr(3), 0), 0, c.Double(0), c.Bool(2)))
		}},
	} {
		methods = append(methods, Def("+timer"+m.suffix, "@"+m.args, m.content), Def("+scheduledTimer"+m.suffix, "@"+m.args, func(c Call) ID {
			timer := m.content(c)
			c.schedule(c.currentRunLoop(), timer)
			return timer
		}))
	}
	return append(methods,
		Void("-fire", "", func(c Call) {
			work := c.Retain(c.Mem.Ptr(c.self() + timerWork))
			defer c.Release(work)
			if c.Send(work, "invoke"); c.double(c.self()+timerInterval) == 0 {
				invalidate(c, c.self())
			}
		}),
		Void("-invalidate", "", func(c Call) {
			defer c.Release(retainSelf(c))
			invalidate(c, c.self())
		}),
		Def("-isValid", "B", func(c Call) bool { return c.Mem.Ptr(c.self()+timerWork) != 0 }),
		Def("-userInfo", "@", field(timerUserInfo)),
		Def("-timeInterval", "d", func(c Call) float64 { return c.double(c.self() + timerInterval) }),
		releasing(timerWork, timerUserInfo),
	)
}

// deferringMethods are NSObject's ways to send a message later, or elsewhere.
func deferringMethods() []Method {
	message := func(c Call) ID { return c.newMessage(c.self(), c.Ptr(2), c.Ptr(3)) }
	// A delayed message's timer has its own work as its user info.
	cancel := func(c Call, matches func(sel layout.Sel, argument ID) bool) {
		for timer := range c.holding(c.validTimers(c.currentRunLoop())) {
			if work := c.Mem.Ptr(timer + timerWork); work != 0 && work == c.Mem.Ptr(timer+timerUserInfo) {
				in := c.invocation(work)
				if args := mapped(mapped(in.v.args, in.get), wordOf); args[0] == c.Ptr(2) && matches(layout.Sel(args[1]), args[2]) {
					invalidate(c, timer)
				}
			}
		}
	}
	return []Method{
		Void("-performSelector:withObject:afterDelay:", ":@d", func(c Call) {
			work := message(c)
			c.schedule(c.currentRunLoop(), c.timer(work, work, c.Double(0), false))
		}),
		Void("+cancelPreviousPerformRequestsWithTarget:", "@", func(c Call) { cancel(c, func(layout.Sel, ID) bool { return true }) }),
		Void("+cancelPreviousPerformRequestsWithTarget:selector:object:", "@:@", func(c Call) {
			cancel(c, func(sel layout.Sel, argument ID) bool { return sel == c.selArg(3) && c.equal(argument, c.Ptr(4)) })
		}),
		Void("-performSelectorInBackground:withObject:", ":@", func(c Call) { c.detach(message(c)) }),
		Void("-performSelectorOnMainThread:withObject:waitUntilDone:", ":@B", func(c Call) {
			switch {
			case !c.Bool(4):
				c.onMainQueue("dispatch_async_f", message(c))
			case c.isMainThread():
				c.perform(c.self(), c.selArg(2), c.Ptr(3))
			default:
				c.onMainQueue("dispatch_sync_f", message(c))
			}
		}),
	}
}
