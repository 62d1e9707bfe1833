package libthread_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/libthread"
)

const forever = math.MaxUint64

// sandbox is the library under the Serial scheduler, with Go functions as the guest.
// The scripts in internal/scripttest test it with real programs on real threads.
type sandbox struct {
	*testing.T
	library *libthread.Library
	main    *cpu.Thread
	funcs   builtin.Funcs
	// mainQueue and timerType are the addresses of two variables.
	mainQueue, timerType uint64
	announced            []event.Work
	ran                  []string
	failures             []error
}

func newSandbox(t *testing.T) *sandbox {
	s := &sandbox{T: t, funcs: builtin.Funcs{}}
	space, err := mem.New(mem.Options{})
	s.check(err)
	machine, err := cpu.NewMachine(space, cpu.NewABI(cpu.ARM64), cpu.NewSerial(), nil)
	s.check(err)
	s.main, err = machine.NewThread(cpu.MainStackSize)
	s.check(err)
	t.Cleanup(func() {
		machine.Shutdown(s.main)
		s.check(space.Close())
	})

	var events event.Threads
	events.Queued.Observe(func(work event.Work) { s.announced = append(s.announced, work) })
	s.library = libthread.New(machine, libthread.Config{
		Hold: true, Events: &events,
		// Objects are never freed here, and pools do nothing.
		Symbol: func(name string) mem.Addr {
			return machine.NewTrap("", name, func(t *cpu.Thread) error { return t.ReturnPtr(t.Alloc(16)) }).Addr
		},
		Supervise: func(t *cpu.Thread, _ event.Work, run cpu.Func) error {
			if err := run(t); err != nil {
				s.failures = append(s.failures, err)
				t.Abandon()
			}
			return machine.Stopped()
		},
	})
	vars := builtin.Vars{}
	tables := s.library.Builtin()
	for _, table := range tables.Funcs {
		maps.Copy(s.funcs, table)
	}
	for _, table := range tables.Vars {
		maps.Copy(vars, table)
	}
	s.mainQueue, s.timerType = uint64(vars["_dispatch_main_q"]()), uint64(vars["_dispatch_source_type_timer"]())
	return s
}

func (s *sandbox) check(err error) {
	s.Helper()
	if err != nil {
		s.Error(err)
	}
}

func (s *sandbox) try(t *cpu.Thread, name string, args ...uint64) (uint64, error) {
	return t.Call(t.Machine.NewTrap("", name, s.funcs[name]).Addr, args...)
}

func (s *sandbox) call(name string, args ...uint64) uint64 {
	s.Helper()
	result, err := s.try(s.main, name, args...)
	s.check(err)
	return result
}

// function is guest code that notes its name, and then does the rest.
func (s *sandbox) function(name string, rest ...cpu.Func) uint64 {
	return uint64(s.main.Machine.NewTrap("", name, func(t *cpu.Thread) (err error) {
		s.ran = append(s.ran, name)
		for _, f := range rest {
			err = errors.Join(err, f(t))
		}
		return err
	}).Addr)
}

func (s *sandbox) calling(name string, args ...uint64) cpu.Func {
	return func(t *cpu.Thread) error {
		_, err := s.try(t, name, args...)
		return err
	}
}

func (s *sandbox) queue(label string) uint64 {
	return s.call("dispatch_queue_create", uint64(s.main.NewCString(label)), 0)
}

func (s *sandbox) thread(function uint64) uint64 {
	handle := s.main.Alloc(8)
	s.call("pthread_create", uint64(handle), 0, function, 0)
	return s.main.Mem.U64(handle)
}

func (s *sandbox) in(delay time.Duration) uint64 { return s.call("dispatch_time", 0, uint64(delay)) }

// wantRan checks what has run since it was last called.
func (s *sandbox) wantRan(names string) {
	s.Helper()
	if got := strings.Join(s.ran, " "); got != names {
		s.Errorf("ran %q, want %q", got, names)
	}
	s.ran = nil
}

func TestWorkIsAnnouncedAndRunsAfterTheLaunch(t *testing.T) {
	s := newSandbox(t)
	q := s.queue("q")
	s.call("dispatch_after_f", s.in(time.Hour), s.mainQueue, 0, s.function("late"))
	timer := s.call("dispatch_source_create", s.timerType, 0, 0, q)
	s.call("dispatch_source_set_event_handler_f", timer, s.function("tick"))
	s.call("dispatch_source_set_timer", timer, s.in(time.Second), uint64(time.Second), 0)
	s.call("dispatch_resume", timer)
	s.call("dispatch_async_f", q, 0, s.function("async", s.calling("dispatch_sync_f", s.mainQueue, 0, s.function("sync"))))
	s.thread(s.function("thread", s.calling("dispatch_async_f", s.mainQueue, 0, s.function("nested"))))
	s.call("sched_yield")
	s.wantRan("")

	s.check(s.library.RunHeld(s.main, 100))
	s.wantRan("async sync thread nested tick late")
	var got []string
	for _, work := range s.announced {
		got = append(got, fmt.Sprint(work.ID, " ", work.Kind, " ", s.main.Machine.TrapAt(work.Function).Name, " ", work.Queue, " ", work.Delay))
	}
	if want := []string{
		"1 after late com.apple.main-thread 1h0m0s", "2 source tick q 1s", "3 async async q 0s",
		"4 thread thread  0s", "5 async nested com.apple.main-thread 0s",
	}; !slices.Equal(got, want) {
		t.Errorf("announced %q, want %q", got, want)
	}
}

func TestWaitingStartsOnlyWhatIsNeeded(t *testing.T) {
	s := newSandbox(t)
	q, global := s.queue("q"), s.call("dispatch_get_global_queue", 0, 0)
	s.call("dispatch_async_f", global, 0, s.function("unrelated"))

	s.call("dispatch_async_f", q, 0, s.function("ahead"))
	s.call("dispatch_sync_f", q, 0, s.function("sync"))
	s.wantRan("ahead sync")

	s.call("pthread_join", s.thread(s.function("joined")), 0)
	s.wantRan("joined")

	group := s.call("dispatch_group_create")
	s.call("dispatch_group_async_f", group, global, 0, s.function("member"))
	s.call("dispatch_async_f", global, 0, s.function("newer"))
	s.call("dispatch_group_wait", group, forever)
	s.wantRan("member")

	semaphore := s.call("dispatch_semaphore_create", 0)
	s.call("dispatch_async_f", q, 0, s.function("first"))
	s.call("dispatch_async_f", q, 0, s.function("signaller", s.calling("dispatch_semaphore_signal", semaphore)))
	s.call("dispatch_semaphore_wait", semaphore, forever)
	s.wantRan("first signaller")

	s.check(s.library.RunHeld(s.main, 100))
	s.wantRan("unrelated newer")
}

func TestRunHeldEnds(t *testing.T) {
	s := newSandbox(t)
	s.thread(s.function("stuck", s.calling("dispatch_semaphore_wait", s.call("dispatch_semaphore_create", 0), forever)))
	var again uint64
	again = s.function("again", func(t *cpu.Thread) error { return s.calling("dispatch_async_f", s.mainQueue, 0, again)(t) })
	s.call("dispatch_async_f", s.mainQueue, 0, again)
	s.check(s.library.RunHeld(s.main, 4))
	s.wantRan("stuck again again again")
}

func TestStoppedCodeLeavesNothingLocked(t *testing.T) {
	s := newSandbox(t)
	unfair, mutex, rwlock, once := uint64(s.main.Alloc(4)), uint64(s.main.Alloc(64)), uint64(s.main.Alloc(200)), uint64(s.main.Alloc(8))
	s.call("pthread_mutex_init", mutex, 0)
	s.call("pthread_rwlock_init", rwlock, 0)
	q := s.queue("q")
	takeAll := func(then uint64) uint64 {
		return s.function("locker", s.calling("os_unfair_lock_lock", unfair), s.calling("pthread_mutex_lock", mutex),
			s.calling("pthread_rwlock_wrlock", rwlock), s.calling("dispatch_once_f", once, 0, then))
	}

	stuck := s.function("stuck", s.calling("dispatch_semaphore_wait", s.call("dispatch_semaphore_create", 0), forever))
	if _, err := s.try(s.main, "dispatch_sync_f", q, 0, takeAll(stuck)); !errors.Is(err, cpu.ErrDeadlock) {
		t.Errorf("waiting for ever gave %v", err)
	}
	s.main.Abandon()

	crash := s.function("crash", func(*cpu.Thread) error { return cpu.Abort("on purpose") })
	s.call("dispatch_async_f", q, 0, takeAll(crash))
	s.call("dispatch_sync_f", q, 0, takeAll(s.function("done")))
	s.wantRan("locker stuck locker crash locker done")
	if len(s.failures) != 1 {
		t.Errorf("the supervisor saw %v, want the one crash", s.failures)
	}
}

func TestAbandonedSyncLeavesTheQueue(t *testing.T) {
	s := newSandbox(t)
	q := s.queue("q")
	s.call("dispatch_suspend", q)
	if _, err := s.try(s.main, "dispatch_sync_f", q, 0, s.function("abandoned")); !errors.Is(err, cpu.ErrDeadlock) {
		t.Errorf("waiting for a suspended queue gave %v", err)
	}
	s.call("dispatch_resume", q)
	s.call("dispatch_sync_f", q, 0, s.function("next"))
	s.wantRan("next")
}

func TestFailingCleanUpEndsOnlyItsThread(t *testing.T) {
	s := newSandbox(t)
	abort := func(*cpu.Thread) error { return cpu.Abort("on purpose") }
	key := s.main.Alloc(8)
	s.call("pthread_key_create", uint64(key), s.function("destructor", abort))
	s.call("pthread_join", s.thread(s.function("thread", s.calling("pthread_setspecific", s.main.Mem.U64(key), 1), abort)), 0)
	s.wantRan("thread destructor")
	s.check(s.main.Machine.Stopped())
}
