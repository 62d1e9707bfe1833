// Package sandbox runs initializers one at a time, and survives whatever they do.
//
// Guest code cannot reach the host in any case: it is interpreted, and the C
// library that it calls has no files. What this package adds is the end of each
// piece of code. It gets a budget of instructions and a ration of memory. If it
// fails, its locks are released, and a verdict is reached: did it crash, as it
// would on a device, or was it stopped by something that only happens here?
package sandbox

import (
	"math"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/cpu/arm64"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system"
	"github.com/premain-go/premain/internal/system/foundation"
)

// The limits, which are counts so that a report never depends on the host's speed.
const (
	// initializerBudget is the instructions of one initializer or call, and
	// workBudget those of one piece of queued work.
	initializerBudget = 100_000_000
	workBudget        = 10_000_000
	// Once a launch has spent launchBudget, each piece of code gets only lastBudget.
	launchBudget = 1_000_000_000
	lastBudget   = 1_000_000
	// maxEffects bounds the host memory that one piece of code can fill with its doings.
	maxEffects = 100_000
	// maxAdded bounds the methods that it adds to one class, each of which slows every search.
	maxAdded = 4096
	// maxWork is how many pieces of queued work run after the launch, and after each call.
	maxWork = 1024
)

// Config is the process that the sandbox watches over.
type Config struct {
	// Machine has the interpreter and the serial scheduler.
	Machine    *cpu.Machine
	Events     *event.Bus
	Loader     *dyld.Loader
	System     *system.System
	Objects    *object.Manager
	Foundation *foundation.Library
	// Display shortens a path as reports do.
	Display func(path string) string
	// RunHeld runs at most limit pieces of queued work.
	RunHeld func(t *cpu.Thread, limit int) error
}

// Sandbox supervises the guest code of one launch. It needs no lock, since one
// thread runs at a time.
type Sandbox struct {
	Config
	engine    *arm64.Engine
	scheduler *cpu.Serial

	// runs is all that has begun. A run's ID is its index plus one.
	runs []*run
	// innermost and abandoned are by thread ID.
	innermost          map[uint64]*run
	abandoned          map[uint64]bool
	queuedBy           map[int]*run
	spent              uint64
	launched, leftWork bool
	// gap names a part of the app that is missing, and may hold any category.
	gap    string
	shared sharedState
}

// run is one execution of an initializer, a piece of queued work or a call.
type run struct {
	event.Initializer
	id     int
	thread *cpu.Thread
	// outer is the run that is waiting in dlopen or in a run loop for this one.
	outer *run
	// start is the thread's count of instructions when it began, moved on by
	// those of the runs inside it.
	start, budget uint64
	effects       int
	added         map[mem.Addr]int

	// partial says that an absent function or method was stood in for.
	partial bool
	// doubt names the latest thing that it got here and might not get on a device.
	doubt string
	// thrown is the exception that nothing caught.
	thrown object.ID
	// blocks are the starts of the code that it ran, and unfinished the places from
	// which it would have gone on, had it not been stopped.
	blocks, unfinished []mem.Addr
}

// New starts to watch a process that has not been launched.
func New(config Config) *Sandbox {
	s := &Sandbox{
		Config: config, engine: config.Machine.Engine.(*arm64.Engine), scheduler: config.Machine.Sched.(*cpu.Serial),
		innermost: map[uint64]*run{}, abandoned: map[uint64]bool{}, queuedBy: map[int]*run{},
	}
	s.engine.SystemCall = s.systemCall
	s.engine.Reached = func(block mem.Addr) {
		if r := s.current(); r != nil {
			r.blocks = append(r.blocks, block)
		}
	}
	s.observeDoubts()
	s.observeEffects()
	return s
}

func (s *Sandbox) current() *run { return s.innermost[s.scheduler.Running()] }

// Current tells which code is running: it counts the Began events from 1. It is 0
// between runs.
func (s *Sandbox) Current() int {
	if r := s.current(); r != nil {
		return r.id
	}
	return 0
}

// Doubt names the latest answer that the running code got here and might not get
// on a device, or is "".
func (s *Sandbox) Doubt() string {
	if r := s.current(); r != nil {
		return r.doubt
	}
	return ""
}

// Launched reports whether the initializers are over.
func (s *Sandbox) Launched() bool { return s.launched }

// RunInitializer is an event.InitializerRunner. It fails only if the machine has stopped.
func (s *Sandbox) RunInitializer(t *cpu.Thread, init event.Initializer, args ...uint64) error {
	events := &s.Events.Process
	r := s.begin(t, init, initializerBudget, &events.InitializerBegan)
	return s.supervise(r, &events.InitializerEnded, s.pooled(func(t *cpu.Thread) error {
		_, err := t.Call(init.Addr, args...)
		return err
	}))
}

// RunWork runs a thread's function or dispatch work, on the thread that it is for.
func (s *Sandbox) RunWork(t *cpu.Thread, work event.Work, body cpu.Func) error {
	init := event.Initializer{Kind: event.Queued, Addr: work.Function, Work: work.ID}
	if image := s.Loader.ImageAt(work.Function); image != nil {
		init.Image = image.Header
	}
	events := &s.Events.Process
	r := s.begin(t, init, workBudget, &events.LaterBegan)
	if by := s.queuedBy[work.ID]; by != nil {
		// A block carries the values of the code that made it.
		r.doubt = by.doubt
	}
	return s.supervise(r, &events.LaterEnded, body)
}

// AfterLaunch runs the queued work, and then each call with the work that it queues.
func (s *Sandbox) AfterLaunch(t *cpu.Thread, calls []Call) error {
	s.launched = true
	if err := s.runQueued(t); err != nil {
		return err
	}
	for _, call := range calls {
		if err := s.send(t, call); err != nil {
			return err
		}
		if err := s.runQueued(t); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sandbox) runQueued(t *cpu.Thread) error {
	before := len(s.runs)
	err := s.RunHeld(t, maxWork)
	s.leftWork = s.leftWork || len(s.runs)-before >= maxWork
	return err
}

// LeftWork reports that more work was queued than the sandbox runs.
func (s *Sandbox) LeftWork() bool { return s.leftWork }

func (s *Sandbox) pooled(body cpu.Func) cpu.Func {
	return func(t *cpu.Thread) (err error) {
		defer mem.Catch(&err)
		return s.Objects.InPool(t, func() error { return body(t) })
	}
}

func (s *Sandbox) begin(t *cpu.Thread, init event.Initializer, budget uint64, began *event.Topic[event.Initializer]) *run {
	if s.spent > launchBudget {
		budget = lastBudget
	}
	r := &run{Initializer: init, id: len(s.runs) + 1, thread: t, outer: s.innermost[t.ID], start: t.Instructions(), budget: budget}
	r.added = map[mem.Addr]int{}
	s.runs, s.innermost[t.ID] = append(s.runs, r), r
	began.Emit(init)
	return r
}

func (s *Sandbox) supervise(r *run, ended *event.Topic[event.InitializerEnded], body cpu.Func) error {
	t, began := r.thread, r.start
	// Work that waits for ever must not keep memory from others, so it has no ration of its own.
	lift := func() bool { return false }
	if t.ID == mainThread {
		lift = t.Mem.Ration()
	}
	s.engine.Forget()
	t.SetBudget(r.budget)
	err := body(t)
	if lift() {
		s.doubt("an allocation past the sandbox's memory limit")
	}
	if stopped := s.Machine.Stopped(); stopped != nil {
		return stopped
	}

	end := event.InitializerEnded{Initializer: r.Initializer, Outcome: event.Completed, Instructions: t.Instructions() - r.start}
	s.spent += end.Instructions
	if err != nil {
		s.judge(r, err, &end)
		s.abandoned[t.ID] = true
	} else if r.partial {
		end.Outcome = event.Partial
	}
	// Until then, the thread's locks may be those of the code that waits outside.
	if s.abandoned[t.ID] && r.outer == nil {
		delete(s.abandoned, t.ID)
		t.Abandon()
	}
	ended.Emit(end)

	s.innermost[t.ID] = r.outer
	t.SetBudget(math.MaxUint64)
	if outer := r.outer; outer != nil {
		outer.start += t.Instructions() - began
		t.SetBudget(outer.budget - min(outer.budget, t.Instructions()-outer.start))
	}
	return nil
}

const mainThread = 1

// observeEffects ends code that does more things than a report can hold.
func (s *Sandbox) observeEffects() {
	weigh := func(weight func(*run) int) {
		if r := s.current(); r != nil {
			if r.effects += weight(r); r.effects > maxEffects {
				r.thread.SetBudget(0)
			}
		}
	}
	count := func() { weigh(func(*run) int { return 1 }) }
	s.Events.Threads.Queued.Observe(func(work event.Work) {
		s.queuedBy[work.ID] = s.current()
		count()
	})
	s.Events.Runtime.MethodChanged.Observe(func(e event.MethodChanged) {
		weigh(func(r *run) int {
			if e.Change == event.MethodAdded {
				r.added[e.Class.Addr]++
			}
			if r.added[e.Class.Addr] > maxAdded {
				return maxEffects
			}
			return 1
		})
	})
	s.Events.Runtime.ClassCreated.Observe(func(event.ClassCreated) { count() })
	s.Events.System.Observing.Observe(func(event.Observer) { count() })
}
