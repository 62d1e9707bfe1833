package foundation

import (
	"iter"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

const (
	countByEnumerating      = "-countByEnumeratingWithState:objects:count:"
	countByEnumeratingTypes = "Q^{?=Q^@^Q[5Q]}^@Q"
)

// enumerationState is an NSFastEnumerationState: a for-in loop's own memory.
type enumerationState mem.Addr

const (
	stateItems     = 8
	stateMutations = 16
	stateExtra     = 24
)

func (s enumerationState) position(c Call) uint64 { return c.Mem.U64(mem.Addr(s)) }

// yield hands the loop a batch. The loop fails if the word at counter changes.
// A collection that cannot change has none.
func (s enumerationState) yield(c Call, position uint64, items, counter mem.Addr) {
	if counter == 0 {
		counter = mem.Addr(s) + stateExtra
	}
	c.Mem.SetU64(mem.Addr(s), position)
	c.Mem.SetPtr(mem.Addr(s)+stateItems, items)
	c.Mem.SetPtr(mem.Addr(s)+stateMutations, counter)
}

func (c Call) mutationCounter(collection ID) mem.Addr {
	if c.inherits(collection, c.cls.arrayM) || c.inherits(collection, c.cls.dictionaryM) || c.inherits(collection, c.cls.setM) {
		return collection + collectionMutations
	}
	return 0
}

func (c Call) raiseMutated(collection ID) {
	c.Raise(genericException, "*** Collection <%s: %v> was mutated while being enumerated.", c.className(collection), collection)
}

// enumerating is fast enumeration by way of an enumerator.
func enumerating(selector string) Method {
	return Def(countByEnumerating, countByEnumeratingTypes, func(c Call) int {
		state := enumerationState(c.Ptr(2))
		enumerator := ID(state.position(c))
		if enumerator == 0 {
			enumerator = c.Send(c.self(), selector)
		}
		state.yield(c, uint64(enumerator), c.Ptr(3), 0)
		next := c.Send(enumerator, "nextObject")
		if next == 0 {
			return 0
		}
		c.Mem.SetPtr(c.Ptr(3), next)
		return 1
	})
}

// collectionMethods are what arrays and sets have in common with dictionaries.
func collectionMethods(enumerator string) []Method {
	return []Method{
		abstract("-count", "Q"),
		enumerating(enumerator),
		Def("-hash", "Q", sending("count")),
		Def("-description", "@", func(c Call) ID { return c.Send(c.self(), "descriptionWithLocale:", 0) }),
		Def("-descriptionWithLocale:", "@@", func(c Call) ID { return c.Send(c.self(), "descriptionWithLocale:indent:", c.Ptr(2), 0) }),
	}
}

// Elements reads an array or a set. It is empty for nil.
func (c Call) Elements(collection ID) (elements []ID) {
	switch cls := &c.cls; c.classOf(collection) {
	case 0:
		return nil
	case cls.array0, cls.array1, cls.arrayI, cls.arrayM, cls.frozenArray, cls.constantArray:
		return c.storedElements(collection)
	case cls.set1, cls.setI, cls.setM:
		return keysOf(c.table(collection).entries())
	}
	if !c.inherits(collection, c.cls.array) {
		return c.drain(c.Send(collection, "objectEnumerator"))
	}
	for i := range c.count(collection) {
		c.limit(i)
		elements = append(elements, c.elementAt(collection, i))
	}
	return elements
}

func (c Call) drain(enumerator ID) (rest []ID) {
	for obj := c.Send(enumerator, "nextObject"); obj != 0; obj = c.Send(enumerator, "nextObject") {
		c.limit(size(rest))
		rest = append(rest, obj)
	}
	return rest
}

// holding yields objects, and keeps them alive whatever the loop does to their collection.
func (c Call) holding(objects []ID) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		defer c.Release(c.newArray(objects))
		for _, obj := range objects {
			if !yield(obj) {
				return
			}
		}
	}
}

// An enumerator has a copy of what it yields, and watches its collection for changes.
const (
	enumeratorObjects    = 8
	enumeratorCollection = 16
	enumeratorMutations  = 24
	enumeratorNext       = 32
	enumeratorSize       = 40
)

func (l *Library) enumeratorClasses() []builtin.Class {
	return []builtin.Class{
		adopting(l.class("NSEnumerator", "NSObject", nil, 0, func() []Method {
			return []Method{
				abstract("-nextObject", "@"),
				enumerating("self"),
				Def("-allObjects", "@", func(c Call) ID { return c.Array(c.drain(c.self())...) }),
			}
		}), fastEnumeration),
		l.class("__NSFastEnumerationEnumerator", "NSEnumerator", &l.cls.enumerator, enumeratorSize, func() []Method {
			return []Method{Def("-nextObject", "@", nextObject), releasing(enumeratorObjects, enumeratorCollection)}
		}),
	}
}

// enumerator makes an autoreleased one for the receiver.
func (c Call) enumerator(objects []ID) ID {
	return c.autorelease(c.create(c.cls.enumerator, c.newArray(objects), retainSelf(c), c.mutations(c.self())))
}

func (c Call) mutations(collection ID) ID {
	if counter := c.mutationCounter(collection); counter != 0 {
		return c.Mem.Ptr(counter)
	}
	return 0
}

func nextObject(c Call) ID {
	m, self := c.Mem, c.self()
	objects, next := m.Ptr(self+enumeratorObjects), m.U64(self+enumeratorNext)
	if next >= c.storedCount(objects) {
		return 0
	}
	if collection := m.Ptr(self + enumeratorCollection); c.mutations(collection) != m.Ptr(self+enumeratorMutations) {
		c.raiseMutated(collection)
	}
	m.SetU64(self+enumeratorNext, next+1)
	return m.Ptr(c.elementAddr(objects, next))
}
