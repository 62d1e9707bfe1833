package foundation

import (
	"time"

	"github.com/premain-go/premain/internal/system/builtin"
)

// Every lock is a pthread mutex, with room for a condition variable.
const (
	lockName      = 8
	lockMutex     = 16
	lockCondition = 80
	lockState     = 128 // NSConditionLock's
	lockSize      = 136
)

func (l *Library) lockClasses() []builtin.Class {
	const normal, recursive = 0, 2
	class := func(name string, kind ID, more ...table) builtin.Class {
		return adopting(l.class(name, "NSObject", nil, lockSize, append(more, func() []Method { return lockMethods(kind) })...), locking)
	}
	return []builtin.Class{
		class("NSLock", normal),
		class("NSRecursiveLock", recursive),
		class("NSCondition", normal, conditionMethods),
		class("NSConditionLock", normal, conditionLockMethods),
	}
}

func onMutex(function string) func(Call) {
	return func(c Call) { c.callC(function, c.self()+lockMutex) }
}

func onCondition(function string) func(Call) {
	return func(c Call) { c.callC(function, c.self()+lockCondition, c.self()+lockMutex) }
}

func tryLock(c Call) bool { return int32(c.callC("pthread_mutex_trylock", c.self()+lockMutex)) == 0 }

func lockMethods(kind ID) []Method {
	return []Method{
		Def("-init", "@", func(c Call) ID {
			attributes := c.Alloc(16)
			defer c.Free(attributes)
			c.callC("pthread_mutexattr_init", attributes)
			c.callC("pthread_mutexattr_settype", attributes, kind)
			c.callC("pthread_mutex_init", c.self()+lockMutex, attributes)
			c.callC("pthread_cond_init", c.self()+lockCondition, 0)
			return c.self()
		}),
		Void("-lock", "", onMutex("pthread_mutex_lock")),
		Void("-unlock", "", onMutex("pthread_mutex_unlock")),
		Def("-tryLock", "B", tryLock),
		Def("-lockBeforeDate:", "B@", func(c Call) bool {
			// Darwin's mutexes have no timed wait.
			for deadline := c.secondsOf(c.Ptr(2)); !tryLock(c); c.sleepUntil(c.now() + time.Millisecond.Seconds()) {
				if c.now() >= deadline {
					return false
				}
			}
			return true
		}),
		Def("-name", "@", field(lockName)),
		Void("-setName:", "@", func(c Call) { c.store(c.self()+lockName, c.copyOf(c.Ptr(2))) }),
		releasing(lockName),
	}
}

func conditionMethods() []Method {
	return []Method{
		Void("-wait", "", onCondition("pthread_cond_wait")),
		Void("-signal", "", onCondition("pthread_cond_signal")),
		Void("-broadcast", "", onCondition("pthread_cond_broadcast")),
		Def("-waitUntilDate:", "B@", func(c Call) bool {
			deadline := timeAt(c.secondsOf(c.Ptr(2)))
			timespec := c.newWords([]ID{ID(max(deadline.Unix(), 0)), ID(deadline.Nanosecond())})
			defer c.Free(timespec)
			return int32(c.callC("pthread_cond_timedwait", c.self()+lockCondition, c.self()+lockMutex, timespec)) == 0
		}),
	}
}

func conditionLockMethods() []Method {
	holds := func(c Call) bool { return c.Mem.U64(c.self()+lockState) == c.Arg(2) }
	return []Method{
		Def("-initWithCondition:", "@q", func(c Call) ID {
			c.Mem.SetU64(c.self()+lockState, c.Arg(2))
			return c.Send(c.self(), "init")
		}),
		Def("-condition", "q", field(lockState)),
		Void("-lockWhenCondition:", "q", func(c Call) {
			for c.Send(c.self(), "lock"); !holds(c); {
				onCondition("pthread_cond_wait")(c)
			}
		}),
		Void("-unlockWithCondition:", "q", func(c Call) {
			c.Mem.SetU64(c.self()+lockState, c.Arg(2))
			onCondition("pthread_cond_broadcast")(c)
			c.Send(c.self(), "unlock")
		}),
	}
}
