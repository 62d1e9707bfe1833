package foundation

import (
	"fmt"
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

const (
	threadWork       = 8 // an NSInvocation
	threadName       = 16
	threadDictionary = 24
	threadRunLoop    = 32
	threadNumber     = 40
	threadState      = 48
	threadCancelled  = 56
	threadSize       = 64
)

// The states of a thread.
const (
	unstarted = iota
	executing
	finished
)

type threadTable struct {
	// current is made when a thread first asks.
	current cpu.Local[ID]
	// numbered counts the threads other than the main one that have been described.
	numbered atomic.Uint64
	// entry and fire are the C functions that run a thread and a queued invocation.
	entry, fire func() mem.Addr
}

func (l *Library) threadClasses() []builtin.Class {
	return []builtin.Class{
		l.class("NSThread", "NSObject", &l.cls.thread, threadSize, threadMethods),
		l.class("_NSMainThread", "NSThread", &l.cls.mainThread, 0, immortalMethods, func() []Method {
			return []Method{Def("-isExecuting", "B", constantly(true))}
		}),
	}
}

func (c Call) isMainThread() bool { return c.ID == 1 }

func (c Call) currentThread() ID {
	if c.isMainThread() {
		return c.static(mainThread)
	}
	current := c.threads.current.Of(c.Thread)
	if *current == 0 {
		*current = c.create(c.cls.thread)
		c.Mem.SetU64(*current+threadState, executing)
	}
	return *current
}

// lazily is a field's object, which is made when it is first needed.
func (c Call) lazily(field mem.Addr, create func() ID) (obj ID) {
	c.synchronized(c.cls.thread, func() {
		if obj = c.Mem.Ptr(field); obj == 0 {
			obj = create()
			c.Mem.SetPtr(field, obj)
		}
	})
	return obj
}

// newMessage is an invocation that owns its target and its one argument.
func (c Call) newMessage(target, sel, argument ID) ID {
	return c.newWork("v@:@", target, sel, argument)
}

// newBlockCall is newMessage for a block.
func (c Call) newBlockCall(block, argument ID) ID { return c.newWork("v@?@", block, argument) }

func (c Call) newWork(types string, args ...ID) ID {
	var in invocation
	c.inPool(func() { in = c.newInvocation(c.cls.invocation, c.signature(types)) })
	c.Send(in.obj, "retainArguments")
	for i, arg := range args {
		in.set(in.v.args[i], wordBytes(arg))
	}
	return in.obj
}

func (c Call) detach(work ID) {
	thread := c.create(c.cls.thread, work)
	defer c.Release(thread)
	c.Send(thread, "start")
}

func threadMethods() []Method {
	message := func(c Call, target, sel int) ID { return c.newMessage(c.Ptr(target), c.Ptr(sel), c.Ptr(4)) }
	initialize := func(c Call, work ID) ID {
		c.store(c.self()+threadWork, work)
		return c.self()
	}
	inState := func(state uint64) func(Call) bool {
		return func(c Call) bool { return c.Mem.Atomic64(c.self()+threadState).Load() == state }
	}
	return []Method{
		Def("+currentThread", "@", Call.currentThread),
		Def("+mainThread", "@", func(c Call) ID { return c.static(mainThread) }),
		Def("+isMainThread", "B", Call.isMainThread),
		Def("-isMainThread", "B", func(c Call) bool { return c.self() == c.static(mainThread) }),
		Def("+callStackSymbols", "@", func(c Call) ID { return c.stackSymbols(c.Backtrace()[1:]) }),
		Def("+callStackReturnAddresses", "@", func(c Call) ID { return c.stackAddresses(c.Backtrace()[1:]) }),
		Void("+sleepForTimeInterval:", "d", func(c Call) { c.sleepUntil(c.now() + c.Double(0)) }),
		Void("+sleepUntilDate:", "@", func(c Call) { c.sleepUntil(c.secondsOf(c.Ptr(2))) }),
		Void("+exit", "", func(c Call) { c.callC("pthread_exit", 0) }),
		Void("+detachNewThreadSelector:toTarget:withObject:", ":@@", func(c Call) { c.detach(message(c, 3, 2)) }),
		Void("+detachNewThreadWithBlock:", blockType, func(c Call) { c.detach(c.newBlockCall(c.Ptr(2), 0)) }),
		Def("-initWithTarget:selector:object:", "@@:@", func(c Call) ID { return initialize(c, message(c, 2, 3)) }),
		Def("-initWithBlock:", "@"+blockType, func(c Call) ID { return initialize(c, c.newBlockCall(c.Ptr(2), 0)) }),
		Void("-start", "", startThread),
		Void("-main", "", func(c Call) { c.Send(c.Mem.Ptr(c.self()+threadWork), "invoke") }),
		Def("-isExecuting", "B", inState(executing)),
		Def("-isFinished", "B", inState(finished)),
		Void("-cancel", "", func(c Call) { c.Mem.Atomic64(c.self() + threadCancelled).Store(1) }),
		Def("-isCancelled", "B", func(c Call) bool { return c.Mem.Atomic64(c.self()+threadCancelled).Load() != 0 }),
		Def("-name", "@", func(c Call) ID {
			if name := c.Mem.Ptr(c.self() + threadName); name != 0 {
				return name
			}
			return c.String(c.defaultThreadName(""))
		}),
		Void("-setName:", "@", func(c Call) { c.store(c.self()+threadName, c.copyOf(c.Ptr(2))) }),
		Def("-threadDictionary", "@", func(c Call) ID {
			return c.lazily(c.self()+threadDictionary, func() ID { return c.create(c.cls.dictionaryM) })
		}),
		Def("-description", "@", describeThread),
		releasing(threadWork, threadName, threadDictionary, threadRunLoop),
	}
}

func (c Call) defaultThreadName(unlessMain string) string {
	if c.self() == c.static(mainThread) {
		return "main"
	}
	return unlessMain
}

func describeThread(c Call) ID {
	number, name := ID(1), c.defaultThreadName("(null)")
	if c.self() != c.static(mainThread) {
		number = c.lazily(c.self()+threadNumber, func() ID { return ID(1 + c.threads.numbered.Add(1)) })
	}
	if own := c.Mem.Ptr(c.self() + threadName); own != 0 {
		name = c.Text(own)
	}
	return c.String(fmt.Sprintf("%s{number = %d, name = %s}", c.identity(c.self(), ": "), uint64(number), name))
}

func (c Call) sleepUntil(seconds float64) {
	for deadline := timeAt(seconds); c.Machine.Sched.Now().Before(deadline); {
		c.Check(c.Machine.Sched.Park(c.Thread, deadline))
	}
}

func startThread(c Call) {
	if !c.Mem.Atomic64(c.self()+threadState).CompareAndSwap(unstarted, executing) {
		c.Raise(invalidArgument, "*** %s: attempt to start the thread again", c.methodName())
	}
	handle := c.Alloc(8)
	defer c.Free(handle)
	if int32(c.callC("pthread_create", handle, 0, c.threads.entry(), retainSelf(c))) == 0 {
		c.callC("pthread_detach", c.Mem.Ptr(handle))
	}
}

func runThread(c Call) {
	*c.threads.current.Of(c.Thread) = c.self()
	if c.Mem.Atomic64(c.self()+threadCancelled).Load() == 0 {
		c.inPool(func() { c.Send(c.self(), "main") })
	}
}

func endThread(c Call) {
	if thread := *c.threads.current.Of(c.Thread); thread != 0 {
		c.inPool(func() {
			c.store(thread+threadWork, 0)
			c.Mem.Atomic64(thread + threadState).Store(finished)
			c.Release(thread)
		})
	}
}
