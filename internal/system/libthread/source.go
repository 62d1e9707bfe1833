package libthread

import (
	"math"
	"slices"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// sourceKind is one of the kinds of source that need no kernel.
type sourceKind int

const (
	timerSource sourceKind = iota
	addSource
	orSource
	replaceSource
)

type sourceTypes [replaceSource + 1]mem.Addr

// A source gathers events, and has at most one item on its target queue to deliver them.
type source struct {
	object
	kind         sourceKind
	handle, mask uint64

	onEvent, onCancel, onRegistration call
	// replaced is handlers that may be running, and are dropped after the delivery.
	replaced []call
	// gathered is the events since the last delivery, and data those of that one.
	gathered, data uint64

	// start is the timer's next firing, until it is armed.
	start    time.Time
	interval time.Duration
	timer    *timer
	// setting counts the settings of the timer, so that a held one can tell that it is outdated.
	setting int
	work    event.Work

	delivering, registered bool
	// An orphaned source was released without being cancelled. A finished one
	// has let go of its handlers.
	cancelled, orphaned, finished bool
}

func (l *Library) sourceVars() builtin.Vars {
	sourceType := func(kind sourceKind) func() mem.Addr {
		return func() mem.Addr {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.sourceTypes[kind] = l.machine.Mem.Heap.Alloc(nil, 8)
			return l.sourceTypes[kind]
		}
	}
	return builtin.Vars{
		"_dispatch_source_type_timer":        sourceType(timerSource),
		"_dispatch_source_type_data_add":     sourceType(addSource),
		"_dispatch_source_type_data_or":      sourceType(orSource),
		"_dispatch_source_type_data_replace": sourceType(replaceSource),
	}
}

func (l *Library) sourceFuncs() builtin.Funcs {
	with := func(f func(t *cpu.Thread, s *source) error) cpu.Func {
		return l.exclusive(func(t *cpu.Thread) error {
			s := find[*source](l, t.Ptr(0))
			defer l.poke(s)
			return f(t, s)
		})
	}
	onEvent := func(s *source) *call { return &s.onEvent }
	onCancel := func(s *source) *call { return &s.onCancel }
	onRegistration := func(s *source) *call { return &s.onRegistration }
	return builtin.Funcs{
		"dispatch_source_create":                     l.createSource,
		"dispatch_source_set_event_handler":          l.setHandler(onEvent, true),
		"dispatch_source_set_event_handler_f":        l.setHandler(onEvent, false),
		"dispatch_source_set_cancel_handler":         l.setHandler(onCancel, true),
		"dispatch_source_set_cancel_handler_f":       l.setHandler(onCancel, false),
		"dispatch_source_set_registration_handler":   l.setHandler(onRegistration, true),
		"dispatch_source_set_registration_handler_f": l.setHandler(onRegistration, false),
		"dispatch_source_set_timer":                  with(l.setTimer),
		"dispatch_source_merge_data":                 with(mergeData),
		"dispatch_source_cancel":                     with(func(_ *cpu.Thread, s *source) error { s.cancelled = true; return nil }),
		"dispatch_source_testcancel":                 with(func(t *cpu.Thread, s *source) error { return t.ReturnBool(s.cancelled) }),
		"dispatch_source_get_data":                   with(func(t *cpu.Thread, s *source) error { return t.Return(s.data) }),
		"dispatch_source_get_handle":                 with(func(t *cpu.Thread, s *source) error { return t.Return(s.handle) }),
		"dispatch_source_get_mask":                   with(func(t *cpu.Thread, s *source) error { return t.Return(s.mask) }),
	}
}

func (l *Library) createSource(t *cpu.Thread) error {
	s := &source{handle: t.Arg(1), mask: t.Arg(2), object: object{inactive: true}}
	l.locked(func() {
		s.kind = sourceKind(slices.Index(l.sourceTypes[:], t.Ptr(0)))
		if t.Ptr(3) != 0 {
			s.target = find[*queue](l, t.Ptr(3))
		}
	})
	if s.kind < 0 || t.Ptr(0) == 0 {
		return &builtin.UnimplementedError{Name: "dispatch_source_create for kernel events"}
	}
	return l.returnNew(t, l.classes.source, s)
}

func (l *Library) setHandler(which func(*source) *call, isBlock bool) cpu.Func {
	return func(t *cpu.Thread) (err error) {
		handler := call{function: t.Ptr(1)}
		if isBlock && t.Ptr(1) != 0 {
			if handler, err = l.keep(t, blockArgument(t, 1)); err != nil {
				return err
			}
		}
		l.locked(func() {
			s := find[*source](l, t.Ptr(0))
			if s.finished {
				return
			}
			*which(s), handler = handler, *which(s)
			if s.delivering {
				s.replaced, handler = append(s.replaced, handler), call{}
			}
		})
		return l.drop(t, handler)
	}
}

// deliver is the work of a source's item.
func (l *Library) deliver(t *cpu.Thread, s *source) error {
	var handler call
	var unneeded []call
	l.locked(func() {
		switch {
		case s.cancelled:
			if !s.orphaned {
				handler = s.onCancel
			}
			s.finished, unneeded = true, []call{s.onEvent, s.onCancel, s.onRegistration}
		case s.isPaused():
		case !s.registered:
			s.registered, handler = true, s.onRegistration
		default:
			s.data, s.gathered, handler = s.gathered, 0, s.onEvent
		}
		if !handler.isBlock {
			handler.argument = s.context
		}
	})
	if handler.function != 0 {
		if err := handler.run(t); err != nil {
			return err
		}
	}
	l.locked(func() { unneeded, s.replaced = append(unneeded, s.replaced...), nil })
	for _, c := range unneeded {
		if err := l.drop(t, c); err != nil {
			return err
		}
	}
	return nil
}

// The rest of this file needs the mutex.

func mergeData(t *cpu.Thread, s *source) error {
	switch s.kind {
	case addSource:
		s.gathered += t.Arg(1)
	case orSource:
		s.gathered |= t.Arg(1)
	case replaceSource:
		s.gathered = t.Arg(1)
	default:
		return misuse(t, "LIBDISPATCH", "Invalid source type")
	}
	return nil
}

func (l *Library) setTimer(t *cpu.Thread, s *source) error {
	if s.kind != timerSource {
		return misuse(t, "LIBDISPATCH", "Attempt to set timer on a non-timer source")
	}
	l.disarm(s)
	s.start, s.interval, s.gathered = l.deadline(t.Arg(1)), 0, 0
	if interval := t.Arg(2); interval < math.MaxInt64/2 {
		// The floor keeps the timer thread from doing nothing but fire.
		s.interval = max(time.Duration(interval), 50*time.Microsecond)
	}
	return nil
}

func (l *Library) disarm(s *source) {
	l.removeTimer(s.timer)
	s.setting++
	s.start, s.timer = forever(), nil
}

// poke does whatever the source's state now calls for.
func (l *Library) poke(s *source) {
	if s.cancelled {
		l.disarm(s)
	}
	if s.finished || s.isPaused() && !s.orphaned {
		return
	}
	s.registered = s.registered || s.onRegistration.function == 0
	if due := s.start; !due.IsZero() {
		s.start = forever()
		s.work = event.Work{Kind: event.Source, Queue: l.targetOf(&s.object).label, Function: s.onEvent.function, Delay: l.delayUntil(due)}
		l.announce(&s.work)
		l.arm(s, due, false)
	}
	if s.delivering || !s.cancelled && s.registered && s.gathered == 0 {
		return
	}
	s.delivering = true
	it := &item{queue: l.targetOf(&s.object), work: s.work, run: func(t *cpu.Thread) error { return l.deliver(t, s) }}
	it.after = func() {
		s.delivering = false
		l.poke(s)
	}
	switch {
	case s.cancelled:
		it.work = event.Work{Kind: event.Source, Function: s.onCancel.function}
	case !s.registered:
		it.work = event.Work{Kind: event.Source, Function: s.onRegistration.function}
	case s.kind != timerSource:
		it.work = event.Work{Kind: event.Source, Function: s.onEvent.function}
	default:
		// A timer was announced and held when it was armed.
		l.enqueue(it)
		return
	}
	l.submit(it, nil)
}

func (l *Library) arm(s *source, due time.Time, again bool) {
	setting := s.setting
	fire := func() {
		s.timer = nil
		s.gathered++
		if s.interval > 0 {
			missed := l.now().Sub(due) / s.interval
			s.gathered += uint64(missed)
			l.arm(s, due.Add((missed+1)*s.interval), true)
		}
		l.poke(s)
	}
	l.startOrHold(heldWork{due: due, again: again, start: func() {
		if s.setting == setting {
			s.timer = l.addTimer(due, fire)
		}
	}})
}
