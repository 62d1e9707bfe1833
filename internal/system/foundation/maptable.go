package foundation

import (
	"fmt"
	"slices"

	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
)

// NSMapTable and NSHashTable are hash tables of references. A reference holds
// its object as the table's options say, and lends it its hash and equality.
const (
	keyOptions   = collectionSize
	valueOptions = collectionSize + 8
	mapTableSize = collectionSize + 16

	referenceTarget  = 8
	referenceOptions = 16
	referenceHash    = 24
	referenceSize    = 32
)

// The NSPointerFunctionsOptions.
const (
	weakMemory         = 5
	pointerPersonality = 2 << 8
	copyIn             = 1 << 16
)

func (l *Library) mapTableClasses() []builtin.Class {
	return []builtin.Class{
		adopting(l.class("NSMapTable", "NSObject", nil, mapTableSize, mapTableMethods), fastEnumeration),
		adopting(l.class("NSHashTable", "NSObject", nil, mapTableSize, hashTableMethods), fastEnumeration),
		l.class("__NSReference", "NSObject", &l.cls.reference, referenceSize, referenceMethods),
	}
}

func (c Call) isWeakReference(reference ID) bool {
	return c.Mem.U8(reference+referenceOptions) == weakMemory
}

// newReference holds an object as the receiver's options at that offset say.
func (c Call) newReference(obj ID, optionsField mem.Addr) ID {
	options, hash := c.Mem.Ptr(c.self()+optionsField), obj
	if options&^(weakMemory|pointerPersonality|copyIn) != 0 {
		c.Check(&builtin.UnimplementedError{Name: fmt.Sprint("the NSPointerFunctionsOptions ", options)})
	}
	if options&pointerPersonality == 0 && optionsField == keyOptions {
		hash = c.Send(obj, "hash")
	}
	reference := c.create(c.cls.reference, 0, options, hash)
	switch {
	case c.isWeakReference(reference):
		must(c.objects.StoreWeak(c.Thread, reference+referenceTarget, obj, object.WeakInit|object.WeakOrNil))
	case options&copyIn != 0:
		c.store(reference+referenceTarget, c.copyOf(obj))
	default:
		c.store(reference+referenceTarget, c.Retain(obj))
	}
	return reference
}

// target is a reference's object, retained, or nil if that is gone.
func (c Call) target(reference ID) ID {
	switch {
	case reference == 0:
		return 0
	case c.isWeakReference(reference):
		return must(c.objects.LoadWeakRetained(c.Thread, reference+referenceTarget))
	}
	return c.Retain(c.Mem.Ptr(reference + referenceTarget))
}

// borrowedTarget is an object that stays alive for the caller.
func (c Call) borrowedTarget(reference ID) ID {
	if reference != 0 && !c.isWeakReference(reference) {
		return c.Mem.Ptr(reference + referenceTarget)
	}
	return c.autorelease(c.target(reference))
}

func (c Call) isGone(reference ID) bool {
	return reference != 0 && c.Mem.Ptr(reference+referenceTarget) == 0
}

func referenceMethods() []Method {
	return []Method{
		Def("-hash", "Q", field(referenceHash)),
		Def("-isEqual:", "B@", func(c Call) bool {
			a, b := c.target(c.self()), c.target(c.Ptr(2))
			defer c.releaseAll([]ID{a, b})
			return a != 0 && b != 0 && (a == b || c.Mem.U64(c.self()+referenceOptions)&pointerPersonality == 0 && c.equal(a, b))
		}),
		Void("-dealloc", "", func(c Call) {
			if c.isWeakReference(c.self()) {
				c.Check(c.objects.DestroyWeak(c.self() + referenceTarget))
				c.dispose()
			} else {
				c.dispose(referenceTarget)
			}
		}),
	}
}

// liveEntries drops those of the receiver's references whose objects are gone.
func (c Call) liveEntries() []Entry {
	t := c.table(c.self())
	return slices.DeleteFunc(t.entries(), func(e Entry) bool {
		gone := c.isGone(e.Key) || c.isGone(e.Value)
		if gone {
			t.remove(e.Key)
		}
		return gone
	})
}

func (c Call) liveKeys() []ID { return mapped(keysOf(c.liveEntries()), c.borrowedTarget) }

// withKey makes a reference of argument i, unless that is nil.
func (c Call) withKey(i int, use func(t hashTable, key ID)) {
	if c.Ptr(i) != 0 {
		key := c.newReference(c.Ptr(i), keyOptions)
		defer c.Release(key)
		use(c.table(c.self()), key)
	}
}

func (c Call) entryForKey() (e Entry) {
	c.withKey(2, func(t hashTable, key ID) { e = t.get(key) })
	return e
}

func referenceTableMethods(keyEnumerator, remove string) []Method {
	return []Method{
		Def("-count", "Q", func(c Call) int { return len(c.liveEntries()) }),
		Def("-"+keyEnumerator, "@", func(c Call) ID { return c.enumerator(c.liveKeys()) }),
		enumerating(keyEnumerator),
		Void("-"+remove, "@", func(c Call) { c.withKey(2, hashTable.remove) }),
		Void("-removeAllObjects", "", func(c Call) { c.table(c.self()).empty() }),
		Void("-dealloc", "", deallocTable),
	}
}

func (c Call) describeTable(name string, describe func(Entry) string) ID {
	text := name + " {\n"
	for _, e := range c.liveEntries() {
		slot, _ := c.table(c.self()).find(e.Key, c.Mem.U64(e.Key+referenceHash))
		text += fmt.Sprintf("[%d] %s\n", slot, describe(e))
	}
	return c.String(text + "}\n")
}

func (c Call) initTable(self ID, options ...ID) ID {
	c.writeWords(self+keyOptions, options)
	return self
}

func (c Call) tableWith(options ...ID) ID {
	return c.autorelease(c.initTable(c.Send(c.self(), "alloc"), options...))
}

func mapTableMethods() []Method {
	with := func(name string, keys, values ID) Method {
		return Def("+"+name+"ObjectsMapTable", "@", func(c Call) ID { return c.tableWith(keys, values) })
	}
	return append(referenceTableMethods("keyEnumerator", "removeObjectForKey:"),
		with("strongToStrong", 0, 0), with("strongToWeak", 0, weakMemory), with("weakToStrong", weakMemory, 0), with("weakToWeak", weakMemory, weakMemory),
		Def("+mapTableWithKeyOptions:valueOptions:", "@QQ", func(c Call) ID { return c.tableWith(c.Ptr(2), c.Ptr(3)) }),
		Def("-initWithKeyOptions:valueOptions:capacity:", "@QQQ", func(c Call) ID { return c.initTable(c.self(), c.Ptr(2), c.Ptr(3)) }),
		Def("-objectForKey:", "@@", func(c Call) ID { return c.borrowedTarget(c.entryForKey().Value) }),
		Def("-objectEnumerator", "@", func(c Call) ID { return c.enumerator(mapped(valuesOf(c.liveEntries()), c.borrowedTarget)) }),
		Void("-setObject:forKey:", "@@", func(c Call) {
			c.withKey(3, func(t hashTable, key ID) {
				value := c.newReference(c.Ptr(2), valueOptions)
				defer c.Release(value)
				t.put(Entry{key, value}, c.Retain)
			})
		}),
		Def("-description", "@", func(c Call) ID {
			return c.describeTable("NSMapTable", func(e Entry) string {
				return c.Describe(c.borrowedTarget(e.Key)) + " -> " + c.Describe(c.borrowedTarget(e.Value))
			})
		}),
	)
}

func hashTableMethods() []Method {
	return append(referenceTableMethods("objectEnumerator", "removeObject:"),
		Def("+weakObjectsHashTable", "@", func(c Call) ID { return c.tableWith(weakMemory) }),
		Def("+hashTableWithOptions:", "@Q", func(c Call) ID { return c.tableWith(c.Ptr(2)) }),
		Def("-initWithOptions:capacity:", "@QQ", func(c Call) ID { return c.initTable(c.self(), c.Ptr(2)) }),
		Void("-addObject:", "@", func(c Call) { c.withKey(2, func(t hashTable, key ID) { t.put(Entry{Key: key}, c.Retain) }) }),
		Def("-member:", "@@", func(c Call) ID { return c.borrowedTarget(c.entryForKey().Key) }),
		Def("-containsObject:", "B@", func(c Call) bool { return c.entryForKey().Key != 0 }),
		Def("-allObjects", "@", func(c Call) ID { return c.Array(c.liveKeys()...) }),
		Def("-anyObject", "@", func(c Call) ID { return append(c.liveKeys(), 0)[0] }),
		Def("-description", "@", func(c Call) ID {
			return c.describeTable("NSHashTable", func(e Entry) string { return c.Describe(c.borrowedTarget(e.Key)) })
		}),
	)
}
