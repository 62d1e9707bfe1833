package process

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
)

// tracer prints each step in the lives of some classes.
type tracer struct {
	*Process
	// instantiated holds the addresses of the classes that have had an instance.
	instantiated sync.Map

	mu sync.Mutex
	// lastBacktrace is not repeated for the steps that follow from one call.
	lastBacktrace []mem.Addr
}

func (p *Process) observeForTrace() {
	if len(p.Trace) == 0 {
		return
	}
	tr, events := &tracer{Process: p}, &p.Events.Runtime
	events.ClassRead.Observe(func(e event.Class) {
		tr.step(e, "read from %s, at %v", p.Frames([]mem.Addr{e.Addr})[0].Image, e.Addr)
	})
	events.ClassCreated.Observe(func(e event.ClassCreated) { tr.step(e.Class, "created at run time, at %v", e.Class.Addr) })
	events.MissingSuperclass.Observe(func(e event.Class) { tr.step(e, "becomes nil: its superclass is missing") })
	events.DuplicateClass.Observe(func(e event.DuplicateClass) {
		tr.step(e.Loser, "loses its name to the class at %v", e.Winner.Addr)
	})
	events.Realizing.Observe(func(e event.Realizing) { tr.step(e.Class, "realized%s", tr.why(e)) })
	events.IvarsSlid.Observe(func(e event.IvarsSlid) { tr.step(e.Class, "ivars slide by %d bytes", e.Distance) })
	events.Methodizing.Observe(func(e event.Class) {
		tr.step(e, "methodized; own methods: %d", layout.Class(e.Addr).RO(p.Mem).Methods(p.Mem).Len(p.Mem))
	})
	events.CategoryQueued.Observe(func(e event.Category) { tr.step(e.Target, "category %s waits for it to be realized", e.Name) })
	events.Attaching.Observe(func(e event.Attaching) {
		for _, category := range e.Categories {
			tr.step(e.Class, "category %s attached", category.Name)
		}
	})
	events.ExtensionAdded.Observe(func(e event.Class) { tr.step(e, "gets a class_rw_ext") })
	events.Initialize.Observe(func(e event.Initialize) {
		if e.Stage == event.InitializeCalling {
			tr.print(e.Thread, e.Class, "initialized: +initialize is sent")
		}
	})
	p.Events.Process.InitializerBegan.Observe(func(e event.Initializer) {
		tr.print(nil, event.Class{Name: e.Class}, fmt.Sprintf("loaded: +[%s load] is called", e.Owner()))
	})
	p.objects.Created.Observe(tr.instance)
}

func (tr *tracer) why(e event.Realizing) string {
	switch e.Reason {
	case event.NonLazy:
		return " in map_images, because it is non-lazy"
	case event.Superclass:
		return ", because its subclass " + tr.Runtime.Name(layout.Class(e.For)) + " is"
	case event.CategoryLoad:
		return " in load_images, because a category on it has +load"
	case event.Message:
		return " by its first message"
	}
	return " by a call to the runtime"
}

func (tr *tracer) instance(e event.InstanceCreated) {
	if _, seen := tr.instantiated.LoadOrStore(e.Class, struct{}{}); !seen {
		text := fmt.Sprintf("first instance, at %v: isa %#016x = %s", e.Object, e.Isa, tr.Runtime.Target.Isa.Describe(e.Isa))
		tr.print(e.Thread, tr.Runtime.Describe(layout.Class(e.Class)), text)
	}
}

func (tr *tracer) isTraced(cls event.Class) bool {
	return slices.ContainsFunc(tr.Trace, func(name string) bool { return objc.DemangleClass(name) == cls.Name })
}

// step prints what the runtime does under its lock.
func (tr *tracer) step(cls event.Class, format string, args ...any) {
	if tr.isTraced(cls) {
		tr.print(tr.Runtime.Caller(), cls, fmt.Sprintf(format, args...))
	}
}

func (tr *tracer) print(t *cpu.Thread, cls event.Class, text string) {
	if !tr.isTraced(cls) {
		return
	}
	var entry strings.Builder
	name := cls.Name
	if cls.IsMeta {
		name += " (metaclass)"
	}
	fmt.Fprintf(&entry, "trace: %s: %s\n", name, text)
	// While the loader is at work, the thread has no guest frames.
	var backtrace []mem.Addr
	if t != nil && len(t.Suspended()) > 0 {
		backtrace = t.Backtrace()
	}
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if !slices.Equal(backtrace, tr.lastBacktrace) {
		for _, frame := range tr.Frames(backtrace) {
			fmt.Fprintf(&entry, "trace:     %s  (%s)\n", frame, frame.Image)
		}
	}
	tr.lastBacktrace = backtrace
	tr.logf("%s", entry.String())
}
