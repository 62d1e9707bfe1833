package libthread

import (
	"errors"
	"runtime"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A pthread_t points to a signature and the list of cleanup handlers, which the
// macros of <pthread.h> edit in place. A handler is a function, its argument and
// the next handler.
const (
	pthreadSize    = 16
	pthreadCleanup = 8
	maxThreadName  = 63
)

// pthread is a thread as the guest knows it. It outlives the cpu.Thread until it is joined.
type pthread struct {
	handle mem.Addr
	id     uint64
	stack  mem.Range
	name   string
	result uint64

	detached, joining, ended bool
	end                      cpu.Cond
}

// threadExit carries the result of pthread_exit out through the thread's frames.
type threadExit struct{ result uint64 }

func (*threadExit) Error() string                { return "pthread_exit was called" }
func (e *threadExit) Continue(*cpu.Thread) error { return e }

func (l *Library) threadFuncs() builtin.Funcs {
	return builtin.Funcs{
		"pthread_create": func(t *cpu.Thread) error {
			// The creator must not later get the handle of a thread that it has joined.
			l.self(t)
			return l.exclusive(l.createThread)(t)
		},
		"pthread_join":    l.withThread(l.join),
		"pthread_detach":  l.withThread(l.detach),
		"pthread_exit":    l.exitThread,
		"pthread_self":    func(t *cpu.Thread) error { return t.ReturnPtr(l.self(t).handle) },
		"pthread_equal":   func(t *cpu.Thread) error { return t.ReturnBool(t.Arg(0) == t.Arg(1)) },
		"pthread_main_np": func(t *cpu.Thread) error { return t.ReturnBool(isMain(t)) },
		"pthread_setname_np": func(t *cpu.Thread) error {
			const errNameTooLong = 63
			self, name := l.self(t), t.CString(0)
			if len(name) > maxThreadName {
				return t.ReturnInt(errNameTooLong)
			}
			l.locked(func() { self.name = name })
			return t.Return(0)
		},
		"pthread_getname_np": l.withThread(func(t *cpu.Thread, p *pthread) error {
			if room := t.Arg(2); room > 0 {
				t.Mem.SetCString(t.Ptr(1), p.name[:min(uint64(len(p.name)), room-1)])
			}
			return t.Return(0)
		}),
		"pthread_threadid_np": func(t *cpu.Thread) error {
			if t.Ptr(0) == 0 {
				t.SetArg(0, uint64(l.self(t).handle))
			}
			return l.withThread(func(t *cpu.Thread, p *pthread) error {
				t.Mem.SetU64(t.Ptr(1), p.id)
				return t.Return(0)
			})(t)
		},
		"pthread_mach_thread_np":   l.withThread(func(t *cpu.Thread, p *pthread) error { return t.Return(threadPort(p.id)) }),
		"pthread_get_stackaddr_np": l.withThread(func(t *cpu.Thread, p *pthread) error { return t.ReturnPtr(p.stack.End) }),
		"pthread_get_stacksize_np": l.withThread(func(t *cpu.Thread, p *pthread) error { return t.Return(p.stack.Size()) }),
		// There is no fork, so the handlers are never due.
		"pthread_atfork":   returns(0),
		"sched_yield":      yield,
		"pthread_yield_np": yield,
	}
}

func yield(t *cpu.Thread) error {
	t.Machine.Sched.Preempt(t)
	runtime.Gosched()
	return t.Return(0)
}

// withThread makes a built-in whose first argument is a pthread_t. It runs under the mutex.
func (l *Library) withThread(f func(*cpu.Thread, *pthread) error) cpu.Func {
	return l.exclusive(func(t *cpu.Thread) error {
		if p := l.pthreads[t.Ptr(0)]; p != nil {
			return f(t, p)
		}
		return t.ReturnInt(errSrch)
	})
}

// self gives the thread's pthread. One that another library started gets it when it first asks.
func (l *Library) self(t *cpu.Thread) *pthread {
	state := l.local.Of(t)
	if state.pthread == nil {
		l.locked(func() { l.adopt(t).detached = true })
	}
	return state.pthread
}

// adopt gives a thread its pthread. Allocators read that straight from the first
// slot of the thread's specific data. It needs the mutex.
func (l *Library) adopt(t *cpu.Thread) *pthread {
	p := &pthread{handle: t.Mem.Heap.AllocHidden(pthreadSize, 0), id: t.ID, stack: t.Stack}
	t.Mem.SetPtr(t.TSD, p.handle)
	l.pthreads[p.handle], l.local.Of(t).pthread = p, p
	return p
}

func (l *Library) createThread(t *cpu.Thread) error {
	attributes, function, argument := t.Ptr(1), t.Ptr(2), t.Arg(3)
	stackSize, detached := uint64(cpu.ThreadStackSize), false
	if attributes != 0 {
		if t.Mem.U64(attributes) != attributeSignature {
			return t.ReturnInt(errInvalid)
		}
		stackSize, detached = t.Mem.U64(attributes+attributeStackSize), t.Mem.U32(attributes+attributeDetachState) == createDetached
	}
	thread, err := l.machine.NewThread(stackSize)
	if err != nil {
		return t.ReturnInt(errAgain)
	}
	p := l.adopt(thread)
	p.detached = detached
	t.Mem.SetPtr(t.Ptr(0), p.handle)

	work := event.Work{Kind: event.Thread, Function: function}
	l.announce(&work)
	run := func(t *cpu.Thread) (err error) {
		p.result, err = t.Call(function, argument)
		if exit, ok := errors.AsType[*threadExit](err); ok {
			p.result, err = exit.result, nil
		}
		if err != nil {
			return err
		}
		// Destructors may autorelease, so they first run before the runtime's own clean-up.
		return l.destroySpecifics(t)
	}
	l.startOrHold(heldWork{thread: p, start: func() {
		l.living++
		l.start(thread, func(t *cpu.Thread) error { return l.supervise(t, work, run) }, func() { l.living-- })
	}})
	return t.Return(0)
}

// start runs a thread. ended is called under the mutex. As on a device, an error
// on any thread ends the process.
func (l *Library) start(thread *cpu.Thread, body cpu.Func, ended func()) {
	supervised := false
	thread.Start(func(t *cpu.Thread) error {
		err := body(t)
		// The supervisor has had its say. Clean-up that then fails, perhaps for want
		// of budget, ends only this thread.
		supervised = err == nil && l.config.Supervise != nil
		return err
	}, func(err error) {
		if err != nil && !supervised {
			l.machine.Stop(err)
		}
		l.locked(func() {
			ended()
			if p := l.local.Of(thread).pthread; p != nil {
				l.finish(p)
			}
			l.progress.Broadcast()
		})
	})
}

func (l *Library) finish(p *pthread) {
	p.ended = true
	p.end.Broadcast()
	if p.detached {
		l.forget(p)
	}
}

func (l *Library) forget(p *pthread) {
	delete(l.pthreads, p.handle)
	// A guest that freed the handle itself has done the job.
	_ = mem.Try(func() { l.machine.Mem.Heap.FreeHidden(p.handle) })
}

func (l *Library) join(t *cpu.Thread, p *pthread) error {
	if p.id == t.ID {
		return t.ReturnInt(errDeadlock)
	}
	if p.detached || p.joining {
		return t.ReturnInt(errInvalid)
	}
	p.joining = true
	l.releaseIf(func(work *heldWork) bool { return work.thread == p })
	if _, err := l.waitUntil(t, &p.end, forever(), func() bool { return p.ended }); err != nil {
		p.joining = false
		return err
	}
	l.forget(p)
	if result := t.Ptr(1); result != 0 {
		t.Mem.SetU64(result, p.result)
	}
	return t.Return(0)
}

func (l *Library) detach(t *cpu.Thread, p *pthread) error {
	if p.detached || p.joining {
		return t.ReturnInt(errInvalid)
	}
	p.detached = true
	if p.ended {
		l.forget(p)
	}
	return t.Return(0)
}

func (l *Library) exitThread(t *cpu.Thread) error {
	self, m := l.self(t), t.Mem
	if len(l.local.Of(t).running) > 0 {
		return misuse(t, "LIBPTHREAD", "pthread_exit() called from a thread not created by pthread_create()")
	}
	for list := self.handle + pthreadCleanup; m.Ptr(list) != 0; {
		handler := m.Ptr(list)
		m.SetPtr(list, m.Ptr(handler+16))
		if _, err := t.Call(m.Ptr(handler), m.U64(handler+8)); err != nil {
			return err
		}
	}
	if !isMain(t) {
		return &threadExit{result: t.Arg(0)}
	}

	// The process lives on until its last thread ends.
	err := l.destroySpecifics(t)
	if err == nil {
		l.locked(func() {
			self.result = t.Arg(0)
			l.finish(self)
			l.releaseIf(func(work *heldWork) bool { return work.thread != nil })
			_, err = l.waitUntil(t, &l.progress, forever(), func() bool { return l.living == 0 })
		})
	}
	if err != nil {
		return err
	}
	t.SetArg(0, 0)
	return t.Jump(l.config.Symbol("exit"))
}
