package system

import (
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/layout"
	"github.com/premain-go/premain/internal/system/builtin"
)

// arena is mapped guest memory that is handed out in order.
type arena struct {
	m *mem.Space
	mem.Range
	next mem.Addr
}

func newArena(m *mem.Space, size uint64) (*arena, error) {
	start, err := m.Reserve(size)
	return &arena{m, mem.Range{Start: start, End: start + mem.Addr(size)}, start}, err
}

func (a *arena) alloc(size uint64) mem.Addr {
	start := a.next
	end := start + mem.Addr(mem.RoundUp(size, 8))
	if end > a.End {
		panic(&mem.Fault{Cause: mem.ErrOutOfMemory})
	}
	if mapped := mem.RoundUp(start, mem.Alignment); end > mapped {
		if err := a.m.Map(mapped, mem.RoundUp(uint64(end-mapped), mem.Alignment), mem.ReadWrite); err != nil {
			panic(&mem.Fault{Cause: err})
		}
	}
	a.next = end
	return start
}

func (a *arena) text(s string) mem.Addr {
	at := a.alloc(uint64(len(s)) + 1)
	a.m.SetCString(at, s)
	return at
}

// list allocates a method, ivar or property list, and returns it with its first entry.
func (a *arena) list(entrySize, count int) (list, first mem.Addr) {
	if count == 0 {
		return 0, 0
	}
	list = a.alloc(8 + uint64(entrySize*count))
	a.m.SetU32(list, uint32(entrySize))
	a.m.SetU32(list+4, uint32(count))
	return list, list + 8
}

// newPair allocates a class and its metaclass, each with a class_ro that has
// the name. layout.Pair completes them.
func (a *arena) newPair(name string) layout.Class {
	m, text := a.m, a.text(name)
	cls, meta := layout.Class(a.alloc(layout.ClassSize)), layout.Class(a.alloc(layout.ClassSize))
	for _, c := range [...]layout.Class{cls, meta} {
		c.SetData(m, uint64(a.alloc(layout.ROSize)))
		c.RO(m).Set(m, layout.ROName, text)
	}
	cls.SetIsa(m, meta)
	return cls
}

func (a *arena) propertyList(properties []builtin.Property) mem.Addr {
	list, entry := a.list(layout.PropertySize, len(properties))
	for _, p := range properties {
		layout.Property(entry).Fill(a.m, a.text(p.Name), a.text(p.Attributes))
		entry += layout.PropertySize
	}
	return list
}
