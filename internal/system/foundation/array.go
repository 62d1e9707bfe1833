package foundation

import (
	"fmt"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// An array begins like the constant literals that compilers emit. So does a hash
// table, whose storage holds slots in place of elements.
const (
	collectionCount     = 8
	collectionStorage   = 16
	collectionCapacity  = 24
	collectionMutations = 32
	// arraySlack is how many bytes of the block lie before the first element.
	arraySlack     = 40
	collectionSize = 48
)

type arrayClasses struct {
	array, mutableArray, placeholderArray                      mem.Addr
	array0, array1, arrayI, arrayM, frozenArray, constantArray mem.Addr
	callStackArray                                             mem.Addr
}

func (l *Library) arrayClasses() []builtin.Class {
	cls := &l.cls
	return []builtin.Class{
		adopting(l.class("NSArray", "NSObject", &cls.array, 0, arrayMakers, arrayMethods, arraySearchMethods),
			copying, mutableCopying, secureCoding, fastEnumeration),
		l.class("NSMutableArray", "NSArray", &cls.mutableArray, 0, mutableArrayMethods),
		l.class("__NSPlaceholderArray", "NSMutableArray", &cls.placeholderArray, 0, placeholderArrayMethods, immortalMethods),
		l.class("__NSArray0", "NSArray", &cls.array0, 0, storedArrayMethods, immutableMethods, immortalMethods),
		l.class("__NSSingleObjectArrayI", "NSArray", &cls.array1, collectionSize, heapArrayMethods, immutableMethods),
		l.class("__NSArrayI", "NSArray", &cls.arrayI, collectionSize, heapArrayMethods, subscriptMethods, immutableMethods),
		l.class("__NSArrayM", "NSMutableArray", &cls.arrayM, collectionSize, heapArrayMethods, subscriptMethods, arrayEditingMethods),
		l.class("__NSFrozenArrayM", "NSArray", &cls.frozenArray, collectionSize, heapArrayMethods, subscriptMethods, immutableMethods),
		l.class("NSConstantArray", "NSArray", &cls.constantArray, 0, storedArrayMethods, subscriptMethods, immutableMethods, immortalMethods),
		l.class("_NSCallStackArray", "NSArray", &cls.callStackArray, collectionSize, heapArrayMethods, callStackMethods),
	}
}

func immutableMethods() []Method { return []Method{Def("-copyWithZone:", "@"+zoneType, retainSelf)} }

func placeholderArrayMethods() []Method {
	empty := func(c Call) ID { return c.initArray(nil) }
	return []Method{
		Def("-init", "@", empty),
		Def("-initWithCapacity:", "@Q", empty),
		Def("-initWithObjects:count:", "@r^@Q", func(c Call) ID { return c.initArray(c.objectsArg(2, c.Arg(3))) }),
	}
}

// objectsArg reads a C array, in which there must be no nil.
func (c Call) objectsArg(i int, count uint64) []ID {
	if c.Ptr(i) == 0 && count > 0 {
		c.Raise(invalidArgument, "*** %s: pointer to objects array is NULL but length is %d", c.methodName(), count)
	}
	objects := c.readWords(c.Ptr(i), count)
	for at, obj := range objects {
		if obj == 0 {
			c.Raise(invalidArgument, "*** %s: attempt to insert nil object from objects[%d]", c.methodName(), at)
		}
	}
	return objects
}

func (c Call) initArray(elements []ID) ID {
	if c.self() == c.static(mutableArrayPlaceholder) {
		return c.newArrayOf(c.cls.arrayM, elements)
	}
	return c.newArray(elements)
}

// Array makes an autoreleased NSArray.
func (c Call) Array(elements ...ID) ID { return c.autorelease(c.newArray(elements)) }

func (c Call) newArray(elements []ID) ID {
	switch len(elements) {
	case 0:
		return c.static(emptyArray)
	case 1:
		return c.newArrayOf(c.cls.array1, elements)
	}
	return c.newArrayOf(c.cls.arrayI, elements)
}

func (c Call) newArrayOf(cls mem.Addr, elements []ID) ID {
	if len(elements) == 0 {
		return c.create(cls)
	}
	return c.create(cls, ID(len(elements)), c.newWords(mapped(elements, c.Retain)), ID(8*len(elements)))
}

func (c Call) storedCount(collection ID) uint64 { return c.Mem.U64(collection + collectionCount) }

func (c Call) storedElements(array ID) []ID {
	return c.readWords(c.Mem.Ptr(array+collectionStorage), c.storedCount(array))
}

func (c Call) elementAddr(array ID, index uint64) mem.Addr {
	return c.Mem.Ptr(array+collectionStorage) + 8*mem.Addr(index)
}

func storedElement(c Call) ID {
	c.checkIndex(c.Arg(2), c.storedCount(c.self()))
	return c.Mem.Ptr(c.elementAddr(c.self(), c.Arg(2)))
}

func storedArrayMethods() []Method {
	return []Method{
		Def("-count", "Q", field(collectionCount)),
		Def("-objectAtIndex:", "@Q", storedElement),
		Def(countByEnumerating, countByEnumeratingTypes, func(c Call) uint64 {
			state, count := enumerationState(c.Ptr(2)), c.storedCount(c.self())
			next := min(state.position(c), count)
			state.yield(c, count, c.elementAddr(c.self(), next), c.mutationCounter(c.self()))
			return count - next
		}),
	}
}

func subscriptMethods() []Method {
	return []Method{Def("-objectAtIndexedSubscript:", "@Q", storedElement)}
}

func heapArrayMethods() []Method {
	return append(storedArrayMethods(), Void("-dealloc", "", func(c Call) {
		c.releaseAll(c.storedElements(c.self()))
		c.Free(c.arrayBlock(c.self()))
		c.dispose()
	}))
}

func (c Call) releaseAll(objects []ID) {
	for _, obj := range objects {
		c.Release(obj)
	}
}

func describeBounds(count uint64) string {
	if count == 0 {
		return "bounds for empty array"
	}
	return fmt.Sprintf("bounds [0 .. %d]", count-1)
}

func (c Call) checkIndex(index, count uint64) {
	if index >= count {
		c.raiseBeyond(index, count)
	}
}

func (c Call) raiseBeyond(index, count uint64) {
	c.Raise(rangeException, "*** %s: index %d beyond %s", c.methodName(), index, describeBounds(count))
}

func (c Call) checkArraySpan(part span, count uint64) {
	if !part.within(count) {
		c.Raise(rangeException, "*** %s: range %v extends beyond %s", c.methodName(), part, describeBounds(count))
	}
}

// objectArg reads an argument that is to go in a collection.
func (c Call) objectArg(i int) ID {
	if c.Ptr(i) == 0 {
		c.Raise(invalidArgument, "*** %s: object cannot be nil", c.methodName())
	}
	return c.Ptr(i)
}

func arrayEditingMethods() []Method {
	count := func(c Call) uint64 { return c.storedCount(c.self()) }
	return []Method{
		Void("-addObject:", "@", func(c Call) { c.Send(c.self(), "insertObject:atIndex:", c.Ptr(2), ID(count(c))) }),
		Void("-insertObject:atIndex:", "@Q", func(c Call) {
			obj := c.objectArg(2)
			if c.Arg(3) > count(c) {
				c.raiseBeyond(c.Arg(3), count(c))
			}
			c.splice(span{start: c.Arg(3)}, obj)
		}),
		Void("-replaceObjectAtIndex:withObject:", "Q@", func(c Call) {
			obj := c.objectArg(3)
			c.checkIndex(c.Arg(2), count(c))
			c.splice(span{c.Arg(2), 1}, obj)
		}),
		Void("-setObject:atIndexedSubscript:", "@Q", func(c Call) {
			obj := c.objectArg(2)
			if c.Arg(3) > count(c) {
				c.raiseBeyond(c.Arg(3), count(c))
			}
			c.splice(span{c.Arg(3), min(1, count(c)-c.Arg(3))}, obj)
		}),
		Void("-removeObjectAtIndex:", "Q", func(c Call) { c.Send(c.self(), "removeObjectsInRange:", c.Ptr(2), 1) }),
		Void("-removeObjectsInRange:", spanType, func(c Call) {
			c.checkArraySpan(c.spanArg(2), count(c))
			c.splice(c.spanArg(2))
		}),
		Def("-copyWithZone:", "@"+zoneType, func(c Call) ID {
			// A Mac shares the storage of a larger array with its copy.
			const largestCopied = 5
			if count(c) > largestCopied {
				return c.newArrayOf(c.cls.frozenArray, c.storedElements(c.self()))
			}
			return c.newArray(c.storedElements(c.self()))
		}),
	}
}

// splice replaces a part of the receiver, an __NSArrayM. It moves whichever side
// is shorter, so that both ends are cheap.
func (c Call) splice(part span, with ...ID) {
	self, count := c.self(), c.storedCount(c.self())
	c.limit(count)
	removed, newCount := c.readWords(c.elementAddr(self, part.start), part.length), count-part.length+size(with)
	block, head, tail := c.arrayBlock(self), c.elementAddr(self, 0), c.elementAddr(self, part.end())

	first := head
	if part.start < count-part.end() {
		first += 8 * mem.Addr(count-newCount)
	}
	newBlock, capacity := block, c.Mem.U64(self+collectionCapacity)
	if newCount > 0 && (first < block || uint64(first-block)+8*newCount > capacity) {
		capacity = 8 * (2*newCount + 2)
		newBlock = c.Alloc(capacity)
		first = newBlock + 8*mem.Addr(newCount/4)
		defer c.Free(block)
	}
	if first != head {
		c.write(first, c.bytes(head, 8*part.start))
	}
	if newTail := first + 8*mem.Addr(part.start+size(with)); newTail != tail {
		c.write(newTail, c.bytes(tail, 8*(count-part.end())))
	}
	c.writeWords(self+collectionCount, []ID{ID(newCount), first, ID(capacity)})
	c.Mem.SetPtr(self+arraySlack, first-newBlock)
	for i, obj := range with {
		c.Mem.SetPtr(c.elementAddr(self, part.start+uint64(i)), c.Retain(obj))
	}
	c.noteMutation(self)
	c.releaseAll(removed)
}

func (c Call) arrayBlock(array ID) mem.Addr {
	return c.elementAddr(array, 0) - c.Mem.Ptr(array+arraySlack)
}

func (c Call) noteMutation(collection ID) {
	c.Mem.SetU64(collection+collectionMutations, c.Mem.U64(collection+collectionMutations)+1)
}
