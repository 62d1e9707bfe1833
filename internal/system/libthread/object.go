package libthread

import (
	"errors"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A dispatch object is an Objective-C object, so ARC and collections can own it.
// The guest's part is little more than an isa; its state is Go's, found by address.

const objectSize = 64

var errNotDispatchObject = errors.New("not a live dispatch object of the right kind")

type dispatchState struct {
	objects map[mem.Addr]dispatchObject
	blocks  map[mem.Addr]*blockObject
	classes struct{ serial, concurrent, main, global, attribute, group, semaphore, source mem.Addr }

	main       *queue
	globals    [len(globalQoS)]*queue
	attributes map[queueAttribute]mem.Addr
	// sourceTypes tells the addresses behind the DISPATCH_SOURCE_TYPE macros.
	sourceTypes sourceTypes
	// blockTemplate is the literal that dispatch_block_create copies.
	blockTemplate mem.Addr

	workerPool
	timers
}

type dispatchObject interface{ base() *object }

// object is what all dispatch objects have.
type object struct {
	addr      mem.Addr
	immortal  bool
	context   uint64
	finalizer mem.Addr
	// target is retained. It is nil for the global queues and the main queue, and
	// where the default global queue is meant.
	target *queue
	// An object that is suspended or not yet active starts no work.
	suspensions int
	inactive    bool
}

func (o *object) base() *object  { return o }
func (o *object) isPaused() bool { return o.suspensions > 0 || o.inactive }

// find gives the state of a dispatch object, or faults as libdispatch would. It needs the mutex.
func find[T dispatchObject](l *Library, at mem.Addr) T {
	found, ok := l.objects[at].(T)
	if at == 0 {
		panic(&mem.Fault{Need: mem.Read})
	} else if !ok {
		panic(&mem.Fault{Addr: at, Cause: errNotDispatchObject})
	}
	return found
}

// lookUp is find for a caller that does not hold the mutex.
func lookUp[T dispatchObject](l *Library, at mem.Addr) T {
	l.mu.Lock()
	defer l.mu.Unlock()
	return find[T](l, at)
}

func (l *Library) dispatchClasses() []builtin.Class {
	self := func(t *cpu.Thread) error { return t.Return(t.Arg(0)) }
	immortal := builtin.Members{Methods: []builtin.Method{
		builtin.M("-retain", "@16@0:8", self),
		builtin.M("-release", "Vv16@0:8", self),
		builtin.M("-retainCount", "Q16@0:8", returns(-1)),
	}}
	c := &l.classes
	return []builtin.Class{
		{Name: "OS_object", Super: "NSObject", Size: objectSize},
		{Name: "OS_dispatch_object", Super: "OS_object", Members: builtin.Members{
			Methods: []builtin.Method{builtin.M("-dealloc", "v16@0:8", l.dealloc)},
		}},
		{Name: "OS_dispatch_queue", Super: "OS_dispatch_object"},
		{Name: "OS_dispatch_queue_serial", Super: "OS_dispatch_queue", Addr: &c.serial},
		{Name: "OS_dispatch_queue_concurrent", Super: "OS_dispatch_queue", Addr: &c.concurrent},
		{Name: "OS_dispatch_queue_main", Super: "OS_dispatch_queue_serial", Addr: &c.main, Members: immortal},
		{Name: "OS_dispatch_queue_global", Super: "OS_dispatch_queue", Addr: &c.global, Members: immortal},
		{Name: "OS_dispatch_queue_attr", Super: "OS_dispatch_object", Addr: &c.attribute, Members: immortal},
		{Name: "OS_dispatch_group", Super: "OS_dispatch_object", Addr: &c.group},
		{Name: "OS_dispatch_semaphore", Super: "OS_dispatch_object", Addr: &c.semaphore},
		{Name: "OS_dispatch_source", Super: "OS_dispatch_object", Addr: &c.source},
	}
}

func (l *Library) objectFuncs() builtin.Funcs {
	retain := func(t *cpu.Thread) error { return t.Jump(l.runtime().retain) }
	release := func(t *cpu.Thread) error { return t.Jump(l.runtime().release) }
	// The main and global queues ignore all changes.
	change := func(f func(t *cpu.Thread, o *object) error) cpu.Func {
		return l.exclusive(func(t *cpu.Thread) error {
			o := find[dispatchObject](l, t.Ptr(0))
			if o.base().immortal {
				return nil
			}
			defer l.reconsider(o)
			return f(t, o.base())
		})
	}
	return builtin.Funcs{
		"dispatch_retain": retain, "dispatch_release": release, "os_retain": retain, "os_release": release,
		"dispatch_get_context": l.exclusive(func(t *cpu.Thread) error {
			return t.Return(find[dispatchObject](l, t.Ptr(0)).base().context)
		}),
		"dispatch_set_context":      change(func(t *cpu.Thread, o *object) error { o.context = t.Arg(1); return nil }),
		"dispatch_set_finalizer_f":  change(func(t *cpu.Thread, o *object) error { o.finalizer = t.Ptr(1); return nil }),
		"dispatch_suspend":          change(func(_ *cpu.Thread, o *object) error { o.suspensions++; return nil }),
		"dispatch_activate":         change(func(_ *cpu.Thread, o *object) error { o.inactive = false; return nil }),
		"dispatch_resume":           change(resume),
		"dispatch_set_target_queue": l.setTarget,
	}
}

func resume(t *cpu.Thread, o *object) error {
	switch {
	case o.suspensions > 0:
		o.suspensions--
	case o.inactive:
		o.inactive = false
	default:
		return misuse(t, "LIBDISPATCH", "Over-resume of an object")
	}
	return nil
}

// reconsider starts whatever a change to the object may have allowed.
func (l *Library) reconsider(o dispatchObject) {
	switch o := o.(type) {
	case *queue:
		l.pump(o)
	case *source:
		l.poke(o)
	}
}

// returnNew ends a built-in with a new object, which retains its target.
func (l *Library) returnNew(t *cpu.Thread, class mem.Addr, o dispatchObject) error {
	const cost = 200
	t.Charge(cost)
	at, err := t.Call(l.runtime().create, uint64(class), 0)
	if err != nil || at == 0 {
		return errors.Join(err, t.Return(0))
	}
	base := o.base()
	base.addr = mem.Addr(at)
	if base.target != nil {
		if err := l.retain(t, &base.target.object); err != nil {
			return err
		}
	}
	l.locked(func() { l.objects[base.addr] = o })
	return t.Return(at)
}

// addImmortal makes an object as a compiler would, before the runtime has started. It needs the mutex.
func (l *Library) addImmortal(class mem.Addr, o dispatchObject) {
	m, base := l.machine.Mem, o.base()
	base.addr, base.immortal = m.Heap.AllocHidden(objectSize, 0), true
	m.SetPtr(base.addr, class)
	l.objects[base.addr] = o
}

func (l *Library) retain(t *cpu.Thread, o *object) (err error) {
	if !o.immortal {
		_, err = t.Call(l.runtime().retain, uint64(o.addr))
	}
	return err
}

func (l *Library) releaseObject(t *cpu.Thread, o *object) (err error) {
	if !o.immortal {
		_, err = t.Call(l.runtime().release, uint64(o.addr))
	}
	return err
}

func (l *Library) setTarget(t *cpu.Thread) error {
	o := lookUp[dispatchObject](l, t.Ptr(0)).base()
	if o.immortal {
		return nil
	}
	var target *queue
	if t.Ptr(1) != 0 {
		target = lookUp[*queue](l, t.Ptr(1))
		if err := l.retain(t, &target.object); err != nil {
			return err
		}
	}
	cycle := false
	l.locked(func() {
		for q := target; q != nil; q = q.target {
			cycle = cycle || &q.object == o
		}
		if !cycle {
			o.target, target = target, o.target
		}
	})
	if cycle {
		return misuse(t, "LIBDISPATCH", "Cycle of target queues")
	}
	if target == nil {
		return nil
	}
	return l.releaseObject(t, &target.object)
}

// dealloc frees the object at once. Its finalizer and the destructors of its
// specifics run later, on the target queue.
func (l *Library) dealloc(t *cpu.Thread) error {
	var target *queue
	l.locked(func() {
		o := l.objects[t.Ptr(0)]
		if o == nil {
			return
		}
		delete(l.objects, t.Ptr(0))
		base := o.base()
		target = base.target
		if base.finalizer != 0 && base.context != 0 {
			l.cleanUp(l.targetOf(base), call{function: base.finalizer, argument: base.context})
		}
		switch o := o.(type) {
		case *queue:
			l.retire(o)
		case *source:
			o.cancelled, o.orphaned = true, true
			l.poke(o)
		}
	})
	if target != nil {
		if err := l.releaseObject(t, &target.object); err != nil {
			return err
		}
	}
	return t.Jump(l.runtime().dispose)
}
