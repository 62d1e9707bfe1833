package foundation

import (
	"slices"
	"strings"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

type dictionaryClasses struct {
	dictionary, mutableDictionary, placeholderDictionary mem.Addr
	dictionary0, dictionary1, dictionaryI, dictionaryM   mem.Addr
	frozenDictionary                                     mem.Addr
}

func (l *Library) dictionaryClasses() []builtin.Class {
	cls := &l.cls
	immutable := func(name string, addr *mem.Addr, more ...table) builtin.Class {
		return l.class(name, "NSDictionary", addr, collectionSize, append(more, tableMethods, storedDictionaryMethods, immutableMethods)...)
	}
	return []builtin.Class{
		adopting(l.class("NSDictionary", "NSObject", &cls.dictionary, 0, dictionaryMakers, dictionaryMethods),
			copying, mutableCopying, secureCoding, fastEnumeration),
		l.class("NSMutableDictionary", "NSDictionary", &cls.mutableDictionary, 0, mutableDictionaryMethods),
		l.class("__NSPlaceholderDictionary", "NSMutableDictionary", &cls.placeholderDictionary, 0, placeholderDictionaryMethods, immortalMethods),
		immutable("__NSDictionary0", &cls.dictionary0, immortalMethods),
		immutable("__NSSingleEntryDictionaryI", &cls.dictionary1),
		immutable("__NSDictionaryI", &cls.dictionaryI),
		immutable("__NSFrozenDictionaryM", &cls.frozenDictionary),
		l.class("__NSDictionaryM", "NSMutableDictionary", &cls.dictionaryM, collectionSize, tableMethods, storedDictionaryMethods, dictionaryEditingMethods),
		l.class("NSConstantDictionary", "NSDictionary", nil, 0, constantDictionaryMethods, immutableMethods, immortalMethods),
	}
}

func zip(keys, values []ID) []Entry {
	entries := make([]Entry, len(keys))
	for i := range entries {
		entries[i] = Entry{keys[i], values[i]}
	}
	return entries
}

func placeholderDictionaryMethods() []Method {
	initialize := func(c Call, entries []Entry) ID {
		if c.self() == c.static(mutableDictionaryPlaceholder) {
			return c.newTable(c.cls.dictionaryM, entries, c.copyOf)
		}
		return c.newDictionary(entries)
	}
	empty := func(c Call) ID { return initialize(c, nil) }
	return []Method{
		Def("-init", "@", empty),
		Def("-initWithCapacity:", "@Q", empty),
		Def("-initWithObjects:forKeys:count:", "@r^@r^@Q", func(c Call) ID {
			return initialize(c, zip(c.objectsArg(3, c.Arg(4)), c.objectsArg(2, c.Arg(4))))
		}),
	}
}

// Dictionary makes an autoreleased NSDictionary.
func (c Call) Dictionary(entries ...Entry) ID { return c.autorelease(c.newDictionary(entries)) }

func (c Call) newDictionary(entries []Entry) ID {
	switch len(entries) {
	case 0:
		return c.static(emptyDictionary)
	case 1:
		return c.newTable(c.cls.dictionary1, entries, c.copyOf)
	}
	return c.newTable(c.cls.dictionaryI, entries, c.copyOf)
}

// Entries reads a dictionary. It is empty for nil.
func (c Call) Entries(dictionary ID) []Entry {
	switch cls := &c.cls; c.classOf(dictionary) {
	case cls.dictionary0, cls.dictionary1, cls.dictionaryI, cls.dictionaryM, cls.frozenDictionary:
		return c.table(dictionary).entries()
	}
	return mapped(c.drain(c.Send(dictionary, "keyEnumerator")), func(key ID) Entry { return Entry{key, c.lookUp(dictionary, key)} })
}

func (c Call) lookUp(dictionary, key ID) ID { return c.Send(dictionary, "objectForKey:", key) }

func storedDictionaryMethods() []Method {
	return []Method{
		Def("-objectForKey:", "@@", func(c Call) ID { return c.table(c.self()).get(c.Ptr(2)).Value }),
		Def("-keyEnumerator", "@", func(c Call) ID { return c.enumerator(keysOf(c.table(c.self()).entries())) }),
	}
}

func constantDictionaryMethods() []Method {
	const countField, keysField, valuesField = 16, 24, 32
	keys := func(c Call) []ID { return c.readWords(c.Mem.Ptr(c.self()+keysField), c.Mem.U64(c.self()+countField)) }
	return []Method{
		Def("-count", "Q", field(countField)),
		Def("-keyEnumerator", "@", func(c Call) ID { return c.enumerator(keys(c)) }),
		Def("-objectForKey:", "@@", func(c Call) ID {
			i := slices.IndexFunc(keys(c), func(key ID) bool { return c.equal(c.Ptr(2), key) })
			if i < 0 {
				return 0
			}
			return c.Mem.Ptr(c.Mem.Ptr(c.self()+valuesField) + 8*mem.Addr(i))
		}),
	}
}

func dictionaryEditingMethods() []Method {
	keyArg := func(c Call, i int) ID {
		if c.Ptr(i) == 0 {
			c.Raise(invalidArgument, "*** %s: key cannot be nil", c.methodName())
		}
		return c.Ptr(i)
	}
	return []Method{
		Void("-setObject:forKey:", "@@", func(c Call) {
			key := keyArg(c, 3)
			if c.Ptr(2) == 0 {
				c.Raise(invalidArgument, "*** %s: object cannot be nil (key: %s)", c.methodName(), c.Describe(key))
			}
			c.table(c.self()).put(Entry{key, c.Ptr(2)}, c.copyOf)
		}),
		Void("-setObject:forKeyedSubscript:", "@@", func(c Call) {
			if t, key := c.table(c.self()), keyArg(c, 3); c.Ptr(2) == 0 {
				t.remove(key)
			} else {
				t.put(Entry{key, c.Ptr(2)}, c.copyOf)
			}
		}),
		Void("-removeObjectForKey:", "@", func(c Call) { c.table(c.self()).remove(keyArg(c, 2)) }),
		Void("-removeAllObjects", "", func(c Call) { c.table(c.self()).empty() }),
		Def("-copyWithZone:", "@"+zoneType, func(c Call) ID { return c.newTable(c.cls.frozenDictionary, c.Entries(c.self()), c.Retain) }),
	}
}

func dictionaryMakers() []Method {
	initialize := func(c Call, self ID, entries []Entry) ID {
		words := c.newWords(append(valuesOf(entries), keysOf(entries)...))
		defer c.Free(words)
		return c.Send(self, "initWithObjects:forKeys:count:", words, words+8*ID(len(entries)), ID(len(entries)))
	}
	return append(
		makers("dictionary", initialize, []maker[[]Entry]{
			{"WithObject:forKey:", "@@", func(c Call) []Entry { return []Entry{{c.Ptr(3), c.Ptr(2)}} }},
			{"WithDictionary:", "@", func(c Call) []Entry { return c.Entries(c.Ptr(2)) }},
			{"WithObjects:forKeys:", "@@", func(c Call) []Entry {
				values, keys := c.Elements(c.Ptr(2)), c.Elements(c.Ptr(3))
				if len(keys) != len(values) {
					c.Raise(invalidArgument, "*** -[NSDictionary initWithObjects:forKeys:]: count of objects (%d) differs from count of keys (%d)", len(values), len(keys))
				}
				return zip(keys, values)
			}},
			{"WithObjectsAndKeys:", "@", func(c Call) (entries []Entry) {
				for pair := range slices.Chunk(c.untilNil(2), 2) {
					if len(pair) < 2 {
						c.Raise(invalidArgument, "%s: second object of each pair must be non-nil.  Or, did you forget to nil-terminate your parameter list?", c.methodName())
					}
					entries = append(entries, Entry{pair[1], pair[0]})
				}
				return entries
			}},
		}...),
		allocating(func(cls *classes) mem.Addr { return cls.dictionary }, dictionaryPlaceholder),
		Def("-initWithDictionary:copyItems:", "@@B", func(c Call) ID {
			entries := c.Entries(c.Ptr(2))
			if c.Bool(3) {
				entries = zip(keysOf(entries), mapped(valuesOf(entries), c.copyOf))
				defer c.releaseAll(valuesOf(entries))
			}
			return initialize(c, c.self(), entries)
		}),
		abstract("-initWithObjects:forKeys:count:", "@r^@r^@Q"),
		factory("+dictionary", "", "init"),
		factory("+dictionaryWithObjects:forKeys:count:", "r^@r^@Q", "initWithObjects:forKeys:count:"),
	)
}

func dictionaryMethods() []Method {
	entries := func(c Call) []Entry { return c.Entries(c.self()) }
	isEqual := func(c Call) bool {
		other := c.Ptr(2)
		return c.inherits(other, c.cls.dictionary) && c.count(other) == c.count(c.self()) &&
			!slices.ContainsFunc(entries(c), func(e Entry) bool { return !c.equal(e.Value, c.lookUp(other, e.Key)) })
	}
	return append(collectionMethods("keyEnumerator"),
		abstract("-objectForKey:", "@@"),
		abstract("-keyEnumerator", "@"),
		Def("-objectForKeyedSubscript:", "@@", func(c Call) ID { return c.lookUp(c.self(), c.Ptr(2)) }),
		Def("-valueForKey:", "@@", func(c Call) ID {
			if key, isOwn := strings.CutPrefix(c.Text(c.Ptr(2)), "@"); isOwn {
				return c.accessValue(c.self(), key)
			}
			return c.lookUp(c.self(), c.Ptr(2))
		}),
		Def("-allKeys", "@", func(c Call) ID { return c.Array(keysOf(entries(c))...) }),
		Def("-allValues", "@", func(c Call) ID { return c.Array(valuesOf(entries(c))...) }),
		Def("-allKeysForObject:", "@@", func(c Call) ID {
			return c.Array(keysOf(slices.DeleteFunc(entries(c), func(e Entry) bool { return !c.equal(e.Value, c.Ptr(2)) }))...)
		}),
		Def("-objectEnumerator", "@", func(c Call) ID { return c.enumerator(valuesOf(entries(c))) }),
		Void("-enumerateKeysAndObjectsUsingBlock:", blockType, func(c Call) {
			c.visit(keysOf(entries(c)), func(key, stop ID) {
				if value := c.lookUp(c.self(), key); value != 0 {
					c.callBlock(c.Ptr(2), key, value, stop)
				}
			})
		}),
		Def("-isEqual:", "B@", isEqual),
		Def("-isEqualToDictionary:", "B@", isEqual),
		Def("-copyWithZone:", "@"+zoneType, func(c Call) ID { return c.newDictionary(entries(c)) }),
		Def("-mutableCopyWithZone:", "@"+zoneType, func(c Call) ID { return c.newTable(c.cls.dictionaryM, entries(c), c.copyOf) }),
		Def("-descriptionWithLocale:indent:", "@@Q", describeDictionary),
	)
}

// visit goes through objects until the visitor sets the BOOL at stop.
func (c Call) visit(objects []ID, visitor func(obj, stop ID)) {
	stop := c.Alloc(1)
	defer c.Free(stop)
	for obj := range c.holding(objects) {
		if visitor(obj, stop); c.Mem.U8(stop) != 0 {
			return
		}
	}
}

func mutableDictionaryMethods() []Method {
	set := func(c Call) {
		if c.Ptr(2) == 0 {
			c.Send(c.self(), "removeObjectForKey:", c.Ptr(3))
		} else {
			c.Send(c.self(), "setObject:forKey:", c.Ptr(2), c.Ptr(3))
		}
	}
	add := func(c Call) {
		for _, e := range c.Entries(c.Ptr(2)) {
			c.Send(c.self(), "setObject:forKey:", e.Value, e.Key)
		}
	}
	remove := func(c Call, keys []ID) {
		for key := range c.holding(keys) {
			c.Send(c.self(), "removeObjectForKey:", key)
		}
	}
	return []Method{
		allocating(func(cls *classes) mem.Addr { return cls.mutableDictionary }, mutableDictionaryPlaceholder),
		factory("+dictionaryWithCapacity:", "Q", "initWithCapacity:"),
		Def("-initWithCapacity:", "@Q", sending("init")),
		abstract("-setObject:forKey:", "v@@"),
		abstract("-removeObjectForKey:", "v@"),
		Void("-setObject:forKeyedSubscript:", "@@", set),
		Void("-setValue:forKey:", "@@", set),
		Void("-addEntriesFromDictionary:", "@", add),
		Void("-removeObjectsForKeys:", "@", func(c Call) { remove(c, c.Elements(c.Ptr(2))) }),
		Void("-removeAllObjects", "", func(c Call) { remove(c, keysOf(c.Entries(c.self()))) }),
		Void("-setDictionary:", "@", func(c Call) {
			if c.Ptr(2) != c.self() {
				c.Send(c.self(), "removeAllObjects")
				add(c)
			}
		}),
	}
}
