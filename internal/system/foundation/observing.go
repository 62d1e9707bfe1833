package foundation

import (
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

// Key-value observing. An observance is one call of addObserver:. It puts a watch
// on every key that its path leads through or depends on, and each object keeps
// its watches in an associated array. When an object on the way is replaced, the
// observance begins a new generation of watches, and the old ones no longer count.
const (
	observanceObserver   = 8
	observanceRoot       = 16
	observancePath       = 24
	observanceOptions    = 32
	observanceContext    = 40
	observanceOldValues  = 48 // a stack, since changes nest
	observanceGeneration = 56
	observanceSize       = 64

	watchObservance = 8
	watchKey        = 16
	watchGeneration = 24
	watchSize       = 32
)

const observeValue = "observeValueForKeyPath:ofObject:change:context:"

// The NSKeyValueObservingOptions.
const (
	wantsNew = 1 << iota
	wantsOld
	wantsInitial
	wantsPrior
)

func (l *Library) observingClasses() []builtin.Class {
	return []builtin.Class{
		l.class("NSKeyValueObservance", "NSObject", &l.cls.observance, observanceSize, func() []Method {
			return []Method{releasing(observancePath, observanceOldValues)}
		}),
		l.class("NSKeyValueProperty", "NSObject", &l.cls.watch, watchSize, func() []Method {
			return []Method{releasing(watchObservance, watchKey)}
		}),
	}
}

func observingMethods() []Method {
	// A class may answer for one key with a method that is named after it.
	perKey := func(prefix string, otherwise func(Call) ID) func(Call) ID {
		return func(c Call) ID {
			if selector := prefix + upperFirst(c.Text(c.Ptr(2))); c.hasMethod(c.self(), selector) {
				return c.Send(c.self(), selector)
			}
			return otherwise(c)
		}
	}
	return []Method{
		Def("+automaticallyNotifiesObserversForKey:", "B@", perKey("automaticallyNotifiesObserversOf", constantly(ID(1)))),
		Def("+keyPathsForValuesAffectingValueForKey:", "@@", perKey("keyPathsForValuesAffecting", func(c Call) ID { return c.Set() })),
		Void("-addObserver:forKeyPath:options:context:", "@@Q^v", func(c Call) { c.inPool(c.addObserver) }),
		Void("-removeObserver:forKeyPath:", "@@", func(c Call) { c.removeObserver(false) }),
		Void("-removeObserver:forKeyPath:context:", "@@^v", func(c Call) { c.removeObserver(true) }),
		Void("-willChangeValueForKey:", "@", func(c Call) { c.eachObservance(c.willChange) }),
		Void("-didChangeValueForKey:", "@", func(c Call) { c.eachObservance(c.didChange) }),
		Void("-"+observeValue, "@@@^v", func(c Call) {
			c.Raise(inconsistency, "%s: An -observeValueForKeyPath:ofObject:change:context: message was received but not handled.\n"+
				"Key path: %s\nObserved object: %s\nChange: %s\nContext: %v",
				c.Describe(c.self()), c.Describe(c.Ptr(2)), c.Describe(c.Ptr(3)), c.Describe(c.Ptr(4)), c.Ptr(5))
		}),
	}
}

// watches are those on an object that still count, oldest first.
func (c Call) watches(obj ID) []ID {
	list, _, err := c.objects.Associated(c.Thread, obj, c.cls.watch)
	c.Check(err)
	return slices.DeleteFunc(c.Elements(list), func(watch ID) bool {
		return c.Mem.U64(watch+watchGeneration) != c.Mem.U64(c.Mem.Ptr(watch+watchObservance)+observanceGeneration)
	})
}

func (c Call) keyOfWatch(watch ID) string { return c.Text(c.Mem.Ptr(watch + watchKey)) }

// observances are those that watch a key, newest first, as they are told.
func (c Call) observances(obj ID, key string) (found []ID) {
	for _, watch := range slices.Backward(c.watches(obj)) {
		if c.keyOfWatch(watch) == key {
			found = append(found, c.Mem.Ptr(watch+watchObservance))
		}
	}
	return found
}

func (c Call) eachObservance(tell func(observance ID)) {
	c.inPool(func() {
		for observance := range c.holding(c.observances(c.self(), c.Text(c.Ptr(2)))) {
			tell(observance)
		}
	})
}

func (c Call) addObserver() {
	observance := c.autorelease(c.create(c.cls.observance, c.Ptr(2), c.self(), c.copyOf(c.Ptr(3)), c.Ptr(4), c.Ptr(5), c.newArrayOf(c.cls.arrayM, nil)))
	c.watchPath(observance, c.self(), c.Text(c.Ptr(3)))
	if topic := &c.config.Events.Observing; topic.Observed() && c.Ptr(2) != 0 {
		topic.Emit(event.Observer{Of: "key path " + c.Text(c.Ptr(3)), Method: c.messageName(c.Ptr(2), c.objects.Sel(observeValue))})
	}
	if c.Arg(4)&wantsInitial != 0 {
		c.notify(observance, c.observedValue(observance, wantsNew))
	}
}

func (c Call) watchPath(observance, obj ID, path string) {
	key, rest, isPath := strings.Cut(path, ".")
	if obj == 0 || c.objects.IsTagged(obj) {
		return
	}
	if !slices.Contains(c.observances(obj, key), observance) {
		watch := c.create(c.cls.watch, c.Retain(observance), c.newString(unitsOf(key)), c.Mem.Ptr(observance+observanceGeneration))
		c.synchronized(c.cls.watch, func() {
			watches := c.Array(append(c.watches(obj), c.autorelease(watch))...)
			c.Check(c.objects.Associate(c.Thread, obj, c.cls.watch, watches, object.PolicyOwns|object.PolicySystem))
			if c.notifiesAutomatically(obj, key) {
				c.interceptSetter(obj, key)
			}
		})
		for _, source := range c.Elements(c.Send(c.Send(obj, "class"), "keyPathsForValuesAffectingValueForKey:", c.String(key))) {
			c.watchPath(observance, obj, c.Text(source))
		}
	}
	if isPath {
		c.watchPath(observance, c.Send(obj, "valueForKey:", c.String(key)), rest)
	}
}

func (c Call) notifiesAutomatically(obj ID, key string) bool {
	return c.ask(c.Send(obj, "class"), "automaticallyNotifiesObserversForKey:", c.String(key))
}

func (c Call) dropWatches(observance ID) {
	c.Mem.SetU64(observance+observanceGeneration, c.Mem.U64(observance+observanceGeneration)+1)
}

func (c Call) removeObserver(byContext bool) {
	path := c.Text(c.Ptr(3))
	key, _, _ := strings.Cut(path, ".")
	for _, observance := range c.observances(c.self(), key) {
		at := func(offset mem.Addr) ID { return c.Mem.Ptr(observance + offset) }
		if at(observanceObserver) == c.Ptr(2) && at(observanceRoot) == c.self() && c.Text(at(observancePath)) == path &&
			(!byContext || at(observanceContext) == c.Ptr(4)) {
			c.dropWatches(observance)
			c.Mem.SetPtr(observance+observanceObserver, 0)
			if len(c.watches(c.self())) == 0 {
				c.stopIntercepting(c.self())
			}
			return
		}
	}
	c.Raise(rangeException, `Cannot remove an observer %s for the key path "%s" from %s because it is not registered as an observer.`,
		c.identity(c.Ptr(2), " "), path, c.identity(c.self(), " "))
}

// observedValue is NSNull unless the observer asked for it with this option.
func (c Call) observedValue(observance ID, option uint64) ID {
	if c.Mem.U64(observance+observanceOptions)&option == 0 {
		return c.Null()
	}
	return c.orNull(c.Send(c.Mem.Ptr(observance+observanceRoot), "valueForKeyPath:", c.Mem.Ptr(observance+observancePath)))
}

func (c Call) willChange(observance ID) {
	old := c.observedValue(observance, wantsOld)
	c.Send(c.Mem.Ptr(observance+observanceOldValues), "addObject:", old)
	if c.Mem.U64(observance+observanceOptions)&wantsPrior != 0 {
		c.notify(observance, 0, old, c.static(yes))
	}
}

func (c Call) didChange(observance ID) {
	oldValues := c.Mem.Ptr(observance + observanceOldValues)
	old := c.autorelease(c.Retain(c.Send(oldValues, "lastObject")))
	if old == 0 || c.Mem.Ptr(observance+observanceObserver) == 0 {
		return
	}
	c.Send(oldValues, "removeLastObject")
	if path := c.Text(c.Mem.Ptr(observance + observancePath)); path != c.Text(c.Ptr(2)) {
		c.dropWatches(observance)
		c.watchPath(observance, c.Mem.Ptr(observance+observanceRoot), path)
	}
	c.notify(observance, c.observedValue(observance, wantsNew), old)
}

// notify takes the new value, the old one and the mark of a prior notice, as far as there are any.
func (c Call) notify(observance ID, values ...ID) {
	at := func(offset mem.Addr) ID { return c.Mem.Ptr(observance + offset) }
	const setting = 1
	change := []Entry{{c.String("kind"), c.Number(Integer(setting))}}
	for i, value := range values {
		if value != 0 && at(observanceOptions)&[...]ID{wantsNew, wantsOld, wantsPrior}[i] != 0 {
			change = append(change, Entry{c.String([...]string{"new", "old", "notificationIsPrior"}[i]), value})
		}
	}
	c.Send(at(observanceObserver), observeValue,
		at(observancePath), at(observanceRoot), c.Dictionary(change...), at(observanceContext))
}

// changing tells the observers of a key about a change, if there are any.
func (c Call) changing(obj ID, key string, change func()) {
	if len(c.observances(obj, key)) == 0 || !c.notifiesAutomatically(obj, key) {
		change()
		return
	}
	name := c.newString(unitsOf(key))
	defer c.Release(name)
	c.Send(obj, "willChangeValueForKey:", name)
	change()
	c.Send(obj, "didChangeValueForKey:", name)
}
