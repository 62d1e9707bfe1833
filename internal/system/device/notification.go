package device

import (
	"cmp"
	"slices"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/foundation"
)

// The fields of an NSNotification.
const (
	notificationName = iota
	notificationObject
	notificationInfo
	notificationFields
)

func (l *Library) notificationMethods() []method {
	return []method{
		foundation.Def("+notificationWithName:object:", "@@@", func(c call) id { return l.notification(c, 0) }),
		foundation.Def("+notificationWithName:object:userInfo:", "@@@@", func(c call) id { return l.notification(c, c.Ptr(4)) }),
		foundation.Def("-initWithName:object:userInfo:", "@@@@", func(c call) id {
			for n := range notificationFields {
				c.Mem.SetPtr(slot(c.Ptr(0), n), c.Retain(c.Ptr(2+n)))
			}
			return c.Ptr(0)
		}),
		foundation.Def("-name", "@", field(notificationName)),
		foundation.Def("-object", "@", field(notificationObject)),
		foundation.Def("-userInfo", "@", field(notificationInfo)),
		foundation.Def("-copyWithZone:", "@^{_NSZone=}", func(c call) id { return c.Retain(c.Ptr(0)) }),
		foundation.Void("-dealloc", "", func(c call) {
			for n := range notificationFields {
				c.Release(field(n)(c))
			}
			c.Check(l.Objects.Dispose(c.Thread, c.Ptr(0)))
		}),
	}
}

// notification takes its name and object from the arguments.
func (l *Library) notification(c call, info id) id {
	return c.Send(l.create(c, l.cls.notification, c.Ptr(2), c.Ptr(3), info), "autorelease")
}

// observer is an entry of a notification center. An empty name and a nil sender match any.
type observer struct {
	center, sender id
	name           string
	// target is what removeObserver: is given. For a block it is a token, which is owned.
	target id
	// weak holds a weak reference to the target of a selector. It is 0 for a block.
	weak    mem.Addr
	sel     layout.Sel
	removed bool
}

func (l *Library) centerMethods() []method {
	return []method{
		foundation.Def("+defaultCenter", "@", func(c call) id {
			return l.singleton("center", func() id { return l.create(c, l.cls.center) })
		}),
		foundation.Void("-addObserver:selector:name:object:", "@:@@", l.addSelector),
		foundation.Def("-addObserverForName:object:queue:usingBlock:", "@@@@@?", l.addBlock),
		foundation.Void("-removeObserver:", "@", func(c call) { l.remove(c, "", 0) }),
		foundation.Void("-removeObserver:name:object:", "@@@", func(c call) { l.remove(c, c.Text(c.Ptr(3)), c.Ptr(4)) }),
		foundation.Void("-postNotification:", "@", func(c call) { l.post(c, c.Ptr(2)) }),
		foundation.Void("-postNotificationName:object:", "@@", func(c call) { l.post(c, l.notification(c, 0)) }),
		foundation.Void("-postNotificationName:object:userInfo:", "@@@", func(c call) { l.post(c, l.notification(c, c.Ptr(4))) }),
	}
}

func (l *Library) addSelector(c call) {
	o := &observer{center: c.Ptr(0), target: c.Ptr(2), sel: layout.Sel(c.Arg(3)), name: c.Text(c.Ptr(4)), sender: c.Ptr(5)}
	if o.target == 0 || o.sel == 0 {
		return
	}
	o.weak = c.Alloc(8)
	l.callC(c, "objc_initWeakOrNil", uint64(o.weak), uint64(o.target))
	cls := l.Objects.GetClass(o.target)
	l.add(c, o, event.Observer{Method: layout.SideOf(c.Mem, cls).MethodName(l.Objects.Name(cls), o.sel.Name(c.Mem))})
}

func (l *Library) addBlock(c call) id {
	block, err := l.Objects.CopyBlock(c.Thread, object.Block(c.Ptr(5)))
	c.Check(err)
	// One global block may be added twice, so the token is another object, which holds it.
	token := l.create(c, l.cls.notification, 0, id(block))
	c.Release(id(block))
	l.add(c, &observer{center: c.Ptr(0), target: token, name: c.Text(c.Ptr(2)), sender: c.Ptr(3)}, event.Observer{Function: block.Function(c.Mem)})
	return token
}

// synchronized guards the observers with a lock that may be held while guest code runs.
func (l *Library) synchronized(c call, body func()) {
	holding(c, &l.observing, func() {
		c.Check(c.Spend(uint64(len(l.observers) / 16)))
		body()
	})
}

func (l *Library) add(c call, o *observer, announced event.Observer) {
	l.synchronized(c, func() { l.observers = append(l.observers, o) })
	announced.Of = cmp.Or(o.name, "any notification")
	l.Events.Observing.Emit(announced)
}

func (l *Library) remove(c call, name string, sender id) {
	var gone []*observer
	l.synchronized(c, func() {
		l.observers = slices.DeleteFunc(l.observers, func(o *observer) bool {
			o.removed = o.center == c.Ptr(0) && o.target == c.Ptr(2) && (name == "" || name == o.name) && (sender == 0 || sender == o.sender)
			if o.removed {
				gone = append(gone, o)
			}
			return o.removed
		})
	})
	for _, o := range gone {
		if o.weak == 0 {
			c.Release(o.target)
		} else {
			c.Check(l.Objects.DestroyWeak(o.weak))
			c.Free(o.weak)
		}
	}
}

// post calls the observers in the order in which they were added, on this thread.
func (l *Library) post(c call, notification id) {
	name, sender := c.Text(c.Send(notification, "name")), c.Send(notification, "object")
	var due []*observer
	l.synchronized(c, func() {
		for _, o := range l.observers {
			if o.center == c.Ptr(0) && (o.name == "" || o.name == name) && (o.sender == 0 || o.sender == sender) {
				due = append(due, o)
			}
		}
	})
	for _, o := range due {
		l.deliver(c, o, notification)
	}
}

func (l *Library) deliver(c call, o *observer, notification id) {
	var target id
	var err error
	// An earlier observer may have removed this one.
	l.synchronized(c, func() {
		if !o.removed && o.weak == 0 {
			target = c.Retain(o.target)
		} else if !o.removed {
			target, err = l.Objects.LoadWeakRetained(c.Thread, o.weak)
		}
	})
	if c.Check(err); target == 0 {
		return
	}
	defer c.Release(target)
	if o.weak == 0 {
		_, err = object.Block(c.Mem.Ptr(slot(target, notificationObject))).Call(c.Thread, uint64(notification))
	} else {
		_, err = l.Objects.Send(c.Thread, target, o.sel, uint64(notification))
	}
	c.Check(err)
}
