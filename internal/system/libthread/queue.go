package libthread

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

type queueKind int

const (
	serialQueue queueKind = iota
	concurrentQueue
	mainQueue
	globalQueue
)

type queue struct {
	object
	kind  queueKind
	label string
	// cLabel is the label in guest memory, once it has been asked for.
	cLabel    mem.Addr
	qos       uint32
	specifics []specific

	// waiting is the work that the queue has not let through yet. active counts
	// what it has, until that ends; closed says that this one must run alone.
	waiting []*item
	active  int
	closed  bool
}

type specific struct {
	key, value uint64
	destructor mem.Addr
}

// The classes of service. They name queues, and change nothing else.
const (
	qosMaintenance = 0x05
	qosBackground  = 0x09
	qosUtility     = 0x11
	qosDefault     = 0x15
	qosInitiated   = 0x19
	qosInteractive = 0x21
)

// globalQoS lists the global queues, with the older priorities that also name them.
var globalQoS = [...]struct {
	qos, priority int
	name          string
}{
	{qosDefault, 0, "default"},
	{qosInitiated, 2, "user-initiated"},
	{qosUtility, -2, "utility"},
	{qosBackground, -32768, "background"},
	{qosInteractive, qosInteractive, "user-interactive"},
	{qosMaintenance, qosMaintenance, "maintenance"},
}

// queueAttribute is the value of a dispatch_queue_attr_t.
type queueAttribute struct {
	concurrent, inactive bool
	qos                  uint32
}

type attributeObject struct {
	object
	value queueAttribute
}

func (l *Library) queueVars() builtin.Vars {
	return builtin.Vars{
		"_dispatch_main_q": func() mem.Addr {
			l.mu.Lock()
			defer l.mu.Unlock()
			return l.mainQueue().addr
		},
		"_dispatch_queue_attr_concurrent": func() mem.Addr {
			l.mu.Lock()
			defer l.mu.Unlock()
			return l.intern(queueAttribute{concurrent: true})
		},
	}
}

func (l *Library) queueFuncs() builtin.Funcs {
	derive := func(change func(t *cpu.Thread, a *queueAttribute)) cpu.Func {
		return l.exclusive(func(t *cpu.Thread) error {
			value := l.attributeAt(t.Ptr(0))
			change(t, &value)
			return t.ReturnPtr(l.intern(value))
		})
	}
	return builtin.Funcs{
		"dispatch_queue_create":             func(t *cpu.Thread) error { return l.createQueue(t, 0) },
		"dispatch_queue_create_with_target": func(t *cpu.Thread) error { return l.createQueue(t, t.Ptr(2)) },
		"dispatch_get_global_queue":         l.exclusive(l.getGlobalQueue),
		"dispatch_get_current_queue":        l.exclusive(func(t *cpu.Thread) error { return t.ReturnPtr(l.current(t).addr) }),
		"dispatch_queue_get_label":          l.exclusive(l.getLabel),
		"dispatch_queue_get_qos_class": l.exclusive(func(t *cpu.Thread) error {
			if relative := t.Ptr(1); relative != 0 {
				t.Mem.SetU32(relative, 0)
			}
			return t.Return(uint64(find[*queue](l, t.Ptr(0)).qos))
		}),
		"qos_class_main": returns(qosInteractive),
		"qos_class_self": l.exclusive(func(t *cpu.Thread) error {
			for q := l.current(t); q != nil; q = q.target {
				if q.qos != 0 {
					return t.Return(uint64(q.qos))
				}
			}
			return t.Return(qosDefault)
		}),

		"dispatch_queue_attr_make_initially_inactive": derive(func(_ *cpu.Thread, a *queueAttribute) { a.inactive = true }),
		"dispatch_queue_attr_make_with_qos_class":     derive(func(t *cpu.Thread, a *queueAttribute) { a.qos = uint32(uint8(t.Arg(1))) }),
		// Every piece of work has its own pool, whatever is asked.
		"dispatch_queue_attr_make_with_autorelease_frequency": derive(func(*cpu.Thread, *queueAttribute) {}),

		"dispatch_queue_set_specific": l.exclusive(l.setQueueSpecific),
		"dispatch_queue_get_specific": l.exclusive(func(t *cpu.Thread) error {
			return t.Return(find[*queue](l, t.Ptr(0)).specific(t.Arg(1)))
		}),
		"dispatch_get_specific": l.exclusive(func(t *cpu.Thread) error {
			for q := l.current(t); q != nil; q = q.target {
				if value := q.specific(t.Arg(0)); value != 0 {
					return t.Return(value)
				}
			}
			return t.Return(0)
		}),
		"dispatch_assert_queue":         l.assertQueue(true),
		"dispatch_assert_queue_barrier": l.assertQueue(true),
		"dispatch_assert_queue_not":     l.assertQueue(false),
	}
}

func (l *Library) createQueue(t *cpu.Thread, target mem.Addr) error {
	q, class := &queue{}, l.classes.serial
	if t.Ptr(0) != 0 {
		q.label = t.CString(0)
	}
	l.locked(func() {
		attribute := l.attributeAt(t.Ptr(1))
		q.inactive, q.qos = attribute.inactive, attribute.qos
		if attribute.concurrent {
			q.kind, class = concurrentQueue, l.classes.concurrent
		}
		if target != 0 {
			q.target = find[*queue](l, target)
		}
	})
	return l.returnNew(t, class, q)
}

// The rest of this file needs the mutex.

func (l *Library) mainQueue() *queue {
	if l.main == nil {
		main := &queue{kind: mainQueue, label: "com.apple.main-thread", qos: qosInteractive}
		l.addImmortal(l.classes.main, main)
		l.main = main
	}
	return l.main
}

// global gives the queue for an entry of globalQoS.
func (l *Library) global(i int) *queue {
	if l.globals[i] == nil {
		q := &queue{kind: globalQueue, label: "com.apple.root." + globalQoS[i].name + "-qos", qos: uint32(globalQoS[i].qos)}
		l.addImmortal(l.classes.global, q)
		l.globals[i] = q
	}
	return l.globals[i]
}

func (l *Library) getGlobalQueue(t *cpu.Thread) error {
	const overcommit = 2
	for i, global := range globalQoS {
		if id := t.Int(0); (id == global.qos || id == global.priority) && t.Arg(1)&^overcommit == 0 {
			return t.ReturnPtr(l.global(i).addr)
		}
	}
	return t.Return(0)
}

func (l *Library) targetOf(o *object) *queue {
	if o.target == nil {
		return l.global(0)
	}
	return o.target
}

// current gives the queue whose work the thread is running.
func (l *Library) current(t *cpu.Thread) *queue {
	if running := l.local.Of(t).running; len(running) > 0 {
		return running[len(running)-1].queue
	}
	if isMain(t) {
		return l.mainQueue()
	}
	return l.global(0)
}

func (l *Library) attributeAt(at mem.Addr) queueAttribute {
	if at == 0 {
		return queueAttribute{}
	}
	return find[*attributeObject](l, at).value
}

func (l *Library) intern(value queueAttribute) mem.Addr {
	if l.attributes == nil {
		l.attributes = map[queueAttribute]mem.Addr{}
	}
	if l.attributes[value] == 0 {
		attribute := &attributeObject{value: value}
		l.addImmortal(l.classes.attribute, attribute)
		l.attributes[value] = attribute.addr
	}
	return l.attributes[value]
}

func (l *Library) getLabel(t *cpu.Thread) error {
	q := l.current(t)
	if t.Ptr(0) != 0 {
		q = find[*queue](l, t.Ptr(0))
	}
	if q.cLabel == 0 {
		q.cLabel = t.NewCString(q.label)
	}
	return t.ReturnPtr(q.cLabel)
}

func (q *queue) specific(key uint64) uint64 {
	for _, s := range q.specifics {
		if s.key == key {
			return s.value
		}
	}
	return 0
}

func (l *Library) setQueueSpecific(t *cpu.Thread) error {
	q, key := find[*queue](l, t.Ptr(0)), t.Arg(1)
	if i := slices.IndexFunc(q.specifics, func(s specific) bool { return s.key == key }); i >= 0 {
		l.destroySpecific(q.specifics[i])
		q.specifics = slices.Delete(q.specifics, i, i+1)
	}
	if key != 0 && t.Arg(2) != 0 {
		q.specifics = append(q.specifics, specific{key: key, value: t.Arg(2), destructor: t.Ptr(3)})
	}
	return nil
}

func (l *Library) destroySpecific(s specific) {
	if s.destructor != 0 {
		l.cleanUp(l.global(0), call{function: s.destructor, argument: s.value})
	}
}

// retire frees what a queue owns.
func (l *Library) retire(q *queue) {
	for _, s := range q.specifics {
		l.destroySpecific(s)
	}
	l.machine.Mem.Heap.Free(nil, q.cLabel)
	q.specifics, q.cLabel = nil, 0
}

func (l *Library) assertQueue(want bool) cpu.Func {
	return l.exclusive(func(t *cpu.Thread) error {
		q := find[*queue](l, t.Ptr(0))
		isOn := isMain(t) && q.kind == mainQueue ||
			slices.ContainsFunc(l.local.Of(t).running, func(it *item) bool { return it.queue.leadsTo(q) })
		if isOn == want {
			return nil
		}
		expected := "expected"
		if !want {
			expected = "not expected"
		}
		return misuse(t, "LIBDISPATCH", "Assertion failed: Block was "+expected+" to execute on queue ["+q.label+"]")
	})
}

// leadsTo reports whether other is q or one of its targets.
func (q *queue) leadsTo(other *queue) bool {
	for q != nil && q != other {
		q = q.target
	}
	return q != nil
}
