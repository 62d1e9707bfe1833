package libthread

import (
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// Values of kern_return_t.
const (
	kernInvalidArgument = 4
	kernTerminated      = 37
	kernTimedOut        = 49
)

// Port names are only numbers here: the task's, a thread's, or a semaphore's.
const (
	taskPort           = 0x203
	firstSemaphorePort = 1 << 30
)

func threadPort(id uint64) uint64 { return (id+2)<<8 | 3 }

func (l *Library) machVars() builtin.Vars {
	return builtin.Vars{"mach_task_self_": func() mem.Addr {
		at := l.machine.Mem.Heap.Alloc(nil, 4)
		l.machine.Mem.SetU32(at, taskPort)
		return at
	}}
}

func (l *Library) machFuncs() builtin.Funcs {
	wait := func(t *cpu.Thread, s *semaphore, deadline time.Time) error {
		acquired, err := l.acquire(t, s, deadline)
		if err == nil && s.destroyed {
			return t.Return(kernTerminated)
		}
		return returnWait(t, acquired, err)
	}
	return builtin.Funcs{
		"mach_task_self":       returns(taskPort),
		"mach_thread_self":     func(t *cpu.Thread) error { return t.Return(threadPort(t.ID)) },
		"thread_switch":        func(t *cpu.Thread) error { return t.Jump(l.config.Symbol("sched_yield")) },
		"mach_port_deallocate": returns(0),

		"semaphore_create": l.exclusive(func(t *cpu.Thread) error {
			if t.Int(3) < 0 {
				return t.Return(kernInvalidArgument)
			}
			l.lastPort++
			t.Mem.SetU32(t.Ptr(1), firstSemaphorePort+l.lastPort)
			l.semaphores[firstSemaphorePort+l.lastPort] = &semaphore{value: int64(t.Int(3))}
			// The guest's memory limit does not see a semaphore, so its budget must.
			const cost = 100
			t.Fuel -= cost
			return t.Return(0)
		}),
		"semaphore_destroy": l.withSemaphore(1, func(t *cpu.Thread, s *semaphore) error {
			delete(l.semaphores, uint32(t.Arg(1)))
			s.destroyed = true
			s.waiters.Broadcast()
			return t.Return(0)
		}),
		"semaphore_signal": l.withSemaphore(0, func(t *cpu.Thread, s *semaphore) error {
			s.signal()
			return t.Return(0)
		}),
		"semaphore_signal_all": l.withSemaphore(0, func(t *cpu.Thread, s *semaphore) error {
			s.waiters.Broadcast()
			return t.Return(0)
		}),
		"semaphore_wait": l.withSemaphore(0, func(t *cpu.Thread, s *semaphore) error { return wait(t, s, forever()) }),
		"semaphore_timedwait": l.withSemaphore(0, func(t *cpu.Thread, s *semaphore) error {
			// A mach_timespec_t is two 32-bit fields, passed in one register.
			seconds, nanoseconds := time.Duration(uint32(t.Arg(1))), time.Duration(t.Arg(1)>>32)
			return wait(t, s, l.now().Add(seconds*time.Second+nanoseconds))
		}),
	}
}

// withSemaphore makes a built-in whose i-th argument is a semaphore. It runs under the mutex.
func (l *Library) withSemaphore(i int, f func(*cpu.Thread, *semaphore) error) cpu.Func {
	return l.exclusive(func(t *cpu.Thread) error {
		if s := l.semaphores[uint32(t.Arg(i))]; s != nil {
			return f(t, s)
		}
		return t.Return(kernInvalidArgument)
	})
}
