package foundation

import (
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/mem"
)

// listMakers are the ways to make an array or a set. All end in the primitive
// initializer, which programs swizzle to catch nil.
func listMakers(noun string, more ...maker[[]ID]) []Method {
	initialize := func(c Call, self ID, elements []ID) ID {
		objects := c.newWords(elements)
		defer c.Free(objects)
		return c.Send(self, "initWithObjects:count:", objects, ID(len(elements)))
	}
	return append(
		makers(noun, initialize, append([]maker[[]ID]{
			{"WithObject:", "@", func(c Call) []ID { return []ID{c.Ptr(2)} }},
			{"WithObjects:", "@", func(c Call) []ID { return c.untilNil(2) }},
			{"WithArray:", "@", func(c Call) []ID { return c.Elements(c.Ptr(2)) }},
		}, more...)...),
		Def("-initWith"+capitalize(noun)+":copyItems:", "@@B", func(c Call) ID {
			elements := c.Elements(c.Ptr(2))
			if c.Bool(3) {
				elements = mapped(elements, c.copyOf)
				defer c.releaseAll(elements)
			}
			return initialize(c, c.self(), elements)
		}),
		abstract("-initWithObjects:count:", "@r^@Q"),
		factory("+"+noun, "", "init"),
		factory("+"+noun+"WithObjects:count:", "r^@Q", "initWithObjects:count:"),
	)
}

func arrayMakers() []Method {
	return append(listMakers("array"), allocating(func(cls *classes) mem.Addr { return cls.array }, arrayPlaceholder))
}

func (c Call) count(collection ID) uint64 { return uint64(c.Send(collection, "count")) }

func (c Call) elementAt(array ID, index uint64) ID { return c.Send(array, "objectAtIndex:", ID(index)) }

func arrayMethods() []Method {
	elements := func(c Call) []ID { return c.Elements(c.self()) }
	isEqual := func(c Call) bool {
		return c.inherits(c.Ptr(2), c.cls.array) && slices.EqualFunc(elements(c), c.Elements(c.Ptr(2)), c.equal)
	}
	end := func(index func(count uint64) uint64) func(Call) ID {
		return func(c Call) ID {
			if count := c.count(c.self()); count > 0 {
				return c.elementAt(c.self(), index(count))
			}
			return 0
		}
	}
	visit := func(c Call, options uint64, block ID) {
		c.findIndex(options, func(obj, index, stop ID) bool { c.callBlock(block, obj, index, stop); return false })
	}
	methods := []Method{
		abstract("-objectAtIndex:", "@Q"),
		Def("-objectAtIndexedSubscript:", "@Q", func(c Call) ID { return c.elementAt(c.self(), c.Arg(2)) }),
		Def("-firstObject", "@", end(func(uint64) uint64 { return 0 })),
		Def("-lastObject", "@", end(func(count uint64) uint64 { return count - 1 })),
		Def("-isEqual:", "B@", isEqual),
		Def("-isEqualToArray:", "B@", isEqual),
		Def("-copyWithZone:", "@"+zoneType, func(c Call) ID { return c.newArray(elements(c)) }),
		Def("-mutableCopyWithZone:", "@"+zoneType, func(c Call) ID { return c.newArrayOf(c.cls.arrayM, elements(c)) }),
		Def("-arrayByAddingObject:", "@@", func(c Call) ID { return c.Array(append(elements(c), c.objectArg(2))...) }),
		Def("-arrayByAddingObjectsFromArray:", "@@", func(c Call) ID { return c.Array(append(elements(c), c.Elements(c.Ptr(2))...)...) }),
		Def("-subarrayWithRange:", "@"+spanType, func(c Call) ID {
			all, part := elements(c), c.spanArg(2)
			c.checkArraySpan(part, size(all))
			return c.Array(all[part.start:part.end()]...)
		}),
		Def("-componentsJoinedByString:", "@@", func(c Call) ID {
			return c.String(c.join(mapped(elements(c), c.description), c.Text(c.Ptr(2))))
		}),
		Def("-objectEnumerator", "@", func(c Call) ID { return c.enumerator(elements(c)) }),
		Def("-reverseObjectEnumerator", "@", func(c Call) ID {
			all := elements(c)
			slices.Reverse(all)
			return c.enumerator(all)
		}),
		Void("-enumerateObjectsUsingBlock:", blockType, func(c Call) { visit(c, 0, c.Ptr(2)) }),
		Void("-enumerateObjectsWithOptions:usingBlock:", "Q"+blockType, func(c Call) { visit(c, c.Arg(2), c.Ptr(3)) }),
		Def("-descriptionWithLocale:indent:", "@@Q", func(c Call) ID { return c.describeList("(", ")") }),
		Def("-debugDescription", "@", func(c Call) ID {
			return c.String(c.identity(c.self(), " ") + "(\n" + c.join(mapped(elements(c), c.Describe), ",\n") + "\n)\n")
		}),
		Def("-valueForKey:", "@@", func(c Call) ID { return c.valueOfEach(Call.Array) }),
	}
	return slices.Concat(methods, performingMethods(), collectionMethods("objectEnumerator"))
}

func (c Call) join(parts []string, separator string) string {
	length := 0
	for _, part := range parts {
		length += len(part) + len(separator)
	}
	c.spend(uint64(length))
	return strings.Join(parts, separator)
}

func performingMethods() []Method {
	each := func(c Call) {
		for obj := range c.holding(c.Elements(c.self())) {
			c.perform(obj, c.selArg(2), c.Ptr(3))
		}
	}
	return []Method{Void("-makeObjectsPerformSelector:", ":", each), Void("-makeObjectsPerformSelector:withObject:", ":@", each)}
}

// findIndex visits the receiver's elements until one passes or sets stop. The
// array may change meanwhile.
func (c Call) findIndex(options uint64, passes func(obj, index, stop ID) bool) uint64 {
	const reverse = 2
	stop := c.Alloc(1)
	defer c.Free(stop)
	index, step := uint64(0), uint64(1)
	if options&reverse != 0 {
		index, step = c.count(c.self())-1, ^uint64(0)
	}
	for ; c.Mem.U8(stop) == 0 && index < c.count(c.self()); index += step {
		if passes(c.elementAt(c.self(), index), ID(index), stop) {
			return index
		}
	}
	return notFound
}

// An order compares two objects as the method's arguments say.
type order func(c Call, a, b ID) ID

func (c Call) sorted(by order) []ID {
	elements := c.Elements(c.self())
	slices.SortStableFunc(elements, func(a, b ID) int { return int(by(c, a, b)) })
	return elements
}

// sorters gives a method for each way to state an order.
func sorters(method func(suffix, args string, by order) Method) []Method {
	return []Method{
		method("UsingSelector:", ":", func(c Call, a, b ID) ID { return c.perform(a, c.selArg(2), b) }),
		method("UsingComparator:", blockType, func(c Call, a, b ID) ID { return c.callBlock(c.Ptr(2), a, b) }),
		method("UsingFunction:context:", "^?^v", func(c Call, a, b ID) ID { return c.call(c.Ptr(2), a, b, c.Ptr(3)) }),
	}
}

func arraySearchMethods() []Method {
	indexOf := func(c Call) uint64 {
		return c.findIndex(0, func(obj, _, _ ID) bool { return c.equal(c.Ptr(2), obj) })
	}
	return append(
		sorters(func(suffix, args string, by order) Method {
			return Def("-sortedArray"+suffix, "@"+args, func(c Call) ID { return c.Array(c.sorted(by)...) })
		}),
		Def("-indexOfObject:", "Q@", indexOf),
		Def("-containsObject:", "B@", func(c Call) bool { return indexOf(c) != notFound }),
		Def("-indexOfObjectIdenticalTo:", "Q@", func(c Call) uint64 {
			return c.findIndex(0, func(obj, _, _ ID) bool { return obj == c.Ptr(2) })
		}),
		Def("-indexOfObjectPassingTest:", "Q"+blockType, func(c Call) uint64 {
			return c.findIndex(0, func(obj, index, stop ID) bool { return isYes(c.callBlock(c.Ptr(2), obj, index, stop)) })
		}),
	)
}

func mutableArrayMethods() []Method {
	count := func(c Call) uint64 { return c.count(c.self()) }
	add := func(c Call, elements []ID) {
		for _, obj := range elements {
			c.Send(c.self(), "addObject:", obj)
		}
	}
	replaceAll := func(c Call, elements []ID) {
		defer c.Release(c.newArray(elements))
		c.Send(c.self(), "removeAllObjects")
		add(c, elements)
	}
	removeIf := func(c Call, matches func(obj ID) bool) {
		defer c.Release(c.Retain(c.Ptr(2)))
		for i, obj := range slices.Backward(c.Elements(c.self())) {
			if matches(obj) {
				c.Send(c.self(), "removeObjectAtIndex:", ID(i))
			}
		}
	}
	return append(
		sorters(func(suffix, args string, by order) Method {
			return Void("-sort"+suffix, args, func(c Call) { replaceAll(c, c.sorted(by)) })
		}),
		allocating(func(cls *classes) mem.Addr { return cls.mutableArray }, mutableArrayPlaceholder),
		factory("+arrayWithCapacity:", "Q", "initWithCapacity:"),
		Def("-initWithCapacity:", "@Q", sending("init")),
		abstract("-insertObject:atIndex:", "v@Q"),
		abstract("-removeObjectAtIndex:", "vQ"),
		abstract("-replaceObjectAtIndex:withObject:", "vQ@"),
		Void("-addObject:", "@", func(c Call) { c.Send(c.self(), "insertObject:atIndex:", c.Ptr(2), ID(count(c))) }),
		Void("-setObject:atIndexedSubscript:", "@Q", func(c Call) {
			if c.Arg(3) == count(c) {
				add(c, []ID{c.Ptr(2)})
			} else {
				c.Send(c.self(), "replaceObjectAtIndex:withObject:", c.Ptr(3), c.Ptr(2))
			}
		}),
		Void("-addObjectsFromArray:", "@", func(c Call) { add(c, c.Elements(c.Ptr(2))) }),
		Void("-setArray:", "@", func(c Call) { replaceAll(c, c.Elements(c.Ptr(2))) }),
		Void("-exchangeObjectAtIndex:withObjectAtIndex:", "QQ", func(c Call) {
			c.checkIndex(max(c.Arg(2), c.Arg(3)), count(c))
			first := c.Retain(c.elementAt(c.self(), c.Arg(2)))
			defer c.Release(first)
			c.Send(c.self(), "replaceObjectAtIndex:withObject:", c.Ptr(2), c.elementAt(c.self(), c.Arg(3)))
			c.Send(c.self(), "replaceObjectAtIndex:withObject:", c.Ptr(3), first)
		}),
		Void("-removeLastObject", "", func(c Call) {
			if n := count(c); n > 0 {
				c.Send(c.self(), "removeObjectAtIndex:", ID(n-1))
			}
		}),
		Void("-removeAllObjects", "", func(c Call) { c.Send(c.self(), "removeObjectsInRange:", 0, ID(count(c))) }),
		Void("-removeObjectsInRange:", spanType, func(c Call) {
			c.checkArraySpan(c.spanArg(2), count(c))
			for range c.Arg(3) {
				c.Send(c.self(), "removeObjectAtIndex:", c.Ptr(2))
			}
		}),
		Void("-removeObject:", "@", func(c Call) { removeIf(c, func(obj ID) bool { return c.equal(c.Ptr(2), obj) }) }),
		Void("-removeObjectIdenticalTo:", "@", func(c Call) { removeIf(c, func(obj ID) bool { return obj == c.Ptr(2) }) }),
		Void("-removeObjectsInArray:", "@", func(c Call) {
			for obj := range c.holding(c.Elements(c.Ptr(2))) {
				c.Send(c.self(), "removeObject:", obj)
			}
		}),
	)
}
