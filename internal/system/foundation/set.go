package foundation

import (
	"slices"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

type setClasses struct{ set, mutableSet, placeholderSet, set1, setI, setM mem.Addr }

func (l *Library) setClasses() []builtin.Class {
	cls := &l.cls
	return []builtin.Class{
		adopting(l.class("NSSet", "NSObject", &cls.set, 0, setMakers, setMethods, performingMethods),
			copying, mutableCopying, secureCoding, fastEnumeration),
		l.class("NSMutableSet", "NSSet", &cls.mutableSet, 0, mutableSetMethods),
		l.class("__NSPlaceholderSet", "NSMutableSet", &cls.placeholderSet, 0, placeholderSetMethods, immortalMethods),
		l.class("__NSSingleObjectSetI", "NSSet", &cls.set1, collectionSize, tableMethods, storedSetMethods, immutableMethods),
		l.class("__NSSetI", "NSSet", &cls.setI, collectionSize, tableMethods, storedSetMethods, immutableMethods),
		l.class("__NSSetM", "NSMutableSet", &cls.setM, collectionSize, tableMethods, storedSetMethods, setEditingMethods),
	}
}

func (c Call) newSetOf(cls mem.Addr, members []ID) ID {
	return c.newTable(cls, mapped(members, func(obj ID) Entry { return Entry{Key: obj} }), c.Retain)
}

func (c Call) newSet(members []ID) ID {
	if len(members) == 1 {
		return c.newSetOf(c.cls.set1, members)
	}
	return c.newSetOf(c.cls.setI, members)
}

// Set makes an autoreleased NSSet.
func (c Call) Set(members ...ID) ID { return c.autorelease(c.newSet(members)) }

func placeholderSetMethods() []Method {
	initialize := func(c Call, members []ID) ID {
		if c.self() == c.static(mutableSetPlaceholder) {
			return c.newSetOf(c.cls.setM, members)
		}
		return c.newSet(members)
	}
	empty := func(c Call) ID { return initialize(c, nil) }
	return []Method{
		Def("-init", "@", empty),
		Def("-initWithCapacity:", "@Q", empty),
		Def("-initWithObjects:count:", "@r^@Q", func(c Call) ID { return initialize(c, c.objectsArg(2, c.Arg(3))) }),
	}
}

func storedSetMethods() []Method {
	return []Method{
		Def("-member:", "@@", func(c Call) ID { return c.table(c.self()).get(c.Ptr(2)).Key }),
		Def("-objectEnumerator", "@", func(c Call) ID { return c.enumerator(keysOf(c.table(c.self()).entries())) }),
	}
}

func setEditingMethods() []Method {
	return []Method{
		Void("-addObject:", "@", func(c Call) { c.table(c.self()).put(Entry{Key: c.objectArg(2)}, c.Retain) }),
		Void("-removeObject:", "@", func(c Call) { c.table(c.self()).remove(c.objectArg(2)) }),
	}
}

func setMakers() []Method {
	return append(listMakers("set", maker[[]ID]{"WithSet:", "@", func(c Call) []ID { return c.Elements(c.Ptr(2)) }}),
		allocating(func(cls *classes) mem.Addr { return cls.set }, setPlaceholder))
}

func (c Call) contains(set, obj ID) bool { return c.Send(set, "member:", obj) != 0 }

func setMethods() []Method {
	members := func(c Call) []ID { return c.Elements(c.self()) }
	isSubset := func(c Call) bool {
		return !slices.ContainsFunc(members(c), func(obj ID) bool { return !c.contains(c.Ptr(2), obj) })
	}
	isEqual := func(c Call) bool {
		return c.inherits(c.Ptr(2), c.cls.set) && c.count(c.Ptr(2)) == c.count(c.self()) && isSubset(c)
	}
	union := func(c Call) ID { return c.Set(append(members(c), c.Elements(c.Ptr(2))...)...) }
	return append(collectionMethods("objectEnumerator"),
		abstract("-member:", "@@"),
		abstract("-objectEnumerator", "@"),
		Def("-containsObject:", "B@", func(c Call) bool { return c.contains(c.self(), c.Ptr(2)) }),
		Def("-allObjects", "@", func(c Call) ID { return c.Array(members(c)...) }),
		Def("-anyObject", "@", func(c Call) ID { return append(members(c), 0)[0] }),
		Def("-isSubsetOfSet:", "B@", isSubset),
		Def("-intersectsSet:", "B@", func(c Call) bool {
			return slices.ContainsFunc(members(c), func(obj ID) bool { return c.contains(c.Ptr(2), obj) })
		}),
		Def("-isEqual:", "B@", isEqual),
		Def("-isEqualToSet:", "B@", isEqual),
		Def("-setByAddingObject:", "@@", func(c Call) ID { return c.Set(append(members(c), c.objectArg(2))...) }),
		Def("-setByAddingObjectsFromSet:", "@@", union),
		Def("-setByAddingObjectsFromArray:", "@@", union),
		Void("-enumerateObjectsUsingBlock:", blockType, func(c Call) {
			c.visit(members(c), func(obj, stop ID) { c.callBlock(c.Ptr(2), obj, stop) })
		}),
		Def("-copyWithZone:", "@"+zoneType, func(c Call) ID { return c.newSet(members(c)) }),
		Def("-mutableCopyWithZone:", "@"+zoneType, func(c Call) ID { return c.newSetOf(c.cls.setM, members(c)) }),
		Def("-descriptionWithLocale:indent:", "@@Q", func(c Call) ID { return c.describeList("{(", ")}") }),
		Def("-valueForKey:", "@@", func(c Call) ID {
			return c.valueOfEach(func(c Call, values ...ID) ID {
				return c.Set(slices.DeleteFunc(values, func(value ID) bool { return value == c.Null() })...)
			})
		}),
	)
}

func mutableSetMethods() []Method {
	each := func(c Call, selector string, objects []ID) {
		for obj := range c.holding(objects) {
			c.Send(c.self(), selector, obj)
		}
	}
	add := func(c Call) { each(c, "addObject:", c.Elements(c.Ptr(2))) }
	return []Method{
		allocating(func(cls *classes) mem.Addr { return cls.mutableSet }, mutableSetPlaceholder),
		factory("+setWithCapacity:", "Q", "initWithCapacity:"),
		Def("-initWithCapacity:", "@Q", sending("init")),
		abstract("-addObject:", "v@"),
		abstract("-removeObject:", "v@"),
		Void("-addObjectsFromArray:", "@", add),
		Void("-unionSet:", "@", add),
		Void("-minusSet:", "@", func(c Call) { each(c, "removeObject:", c.Elements(c.Ptr(2))) }),
		Void("-removeAllObjects", "", func(c Call) { each(c, "removeObject:", c.Elements(c.self())) }),
		Void("-intersectSet:", "@", func(c Call) {
			each(c, "removeObject:", slices.DeleteFunc(c.Elements(c.self()), func(obj ID) bool { return c.contains(c.Ptr(2), obj) }))
		}),
	}
}
