// Package object is the life of Objective-C instances: how they are made,
// counted, pooled, weakly referenced, locked and destroyed. Blocks are here too.
//
// Most of it is a short cut. A class that overrides none of -retain, -release and
// their kin is marked so when it is initialized, and its instances are then
// counted right here, in their isa. Any other class gets the real message.
//
// Start with count.go for the reference count, pool.go for autorelease pools and
// weak.go for weak variables. Doc comments give the names that Apple's runtime uses.
package object

import (
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/objc/layout"
)

// ID is an object: nil, a tagged pointer or an address.
type ID = mem.Addr

// Manager is the instance half of one process's runtime.
type Manager struct {
	*objc.Runtime
	// Mem and Isa are the runtime's, one load nearer.
	Mem *mem.Space
	Isa layout.Isa

	Created      event.Topic[event.InstanceCreated]
	BlockClasses BlockClasses
	// The handlers are guest or built-in functions. Without one, each case is fatal.
	BadAllocHandler, MutationHandler, ForwardHandler, ForwardStretHandler objc.Hook

	selectors                        [messageCount]atomic.Uint64
	reportedBadPop, reportedDeepPool atomic.Bool
	trampolines                      trampolineTable
	side                             [stripeCount]sideTable
	locks                            lockTable
}

// New adds instances to a runtime. It leaves guest memory alone. A thread's pools
// are drained after the exit functions that the machine already has.
func New(rt *objc.Runtime) *Manager {
	m := &Manager{Runtime: rt, Mem: rt.Mem, Isa: rt.Target.Isa}
	rt.Machine.OnThreadExit(m.drainPools)
	rt.Machine.OnThreadStart(m.noteThread)
	rt.Machine.OnAbandon(m.locks.abandon)
	return m
}

// IsTagged reports whether the pointer is the value itself.
func (m *Manager) IsTagged(obj ID) bool { return m.Target.Tagged.Is(uint64(obj)) }

// IsCounted reports whether obj is an address: neither nil nor tagged.
func (m *Manager) IsCounted(obj ID) bool { return obj != 0 && !m.IsTagged(obj) }

// GetClass is object_getClass.
func (m *Manager) GetClass(obj ID) layout.Class {
	if obj == 0 {
		return 0
	}
	return m.ClassOf(obj)
}

// ClassNameOf is the name of an object's class, for a message to the user.
func (m *Manager) ClassNameOf(obj ID) string { return m.Name(m.GetClass(obj)) }

// HasDefault reports whether the class of an object that is not nil overrides
// none of a group of NSObject's methods.
func (m *Manager) HasDefault(obj ID, group layout.FastFlags) bool {
	cls := m.ClassOf(obj)
	return cls != 0 && cls.FastFlags(m.Mem)&group != 0
}

// ClaimedClass is [obj class].
func (m *Manager) ClaimedClass(t *cpu.Thread, obj ID) (layout.Class, error) {
	if obj == 0 || !m.HasDefault(obj, layout.FastDefaultCore) {
		cls, err := m.Finish(t, obj, MsgClass)
		return layout.Class(cls), err
	}
	if cls := m.ClassOf(obj); !cls.IsMeta(m.Mem) {
		return cls, nil
	}
	return layout.Class(obj), nil
}

func (m *Manager) realized(t *cpu.Thread, cls layout.Class) (layout.Class, error) {
	if cls == 0 || cls.Has(m.Mem, layout.RWRealized) && !cls.Has(m.Mem, layout.RWRealizing) {
		return cls, nil
	}
	return m.Realize(t, cls)
}

func (m *Manager) realizedClassOf(t *cpu.Thread, obj ID) (layout.Class, error) {
	return m.realized(t, m.ClassOf(obj))
}

func (m *Manager) initializeClassOf(t *cpu.Thread, obj ID) error {
	return m.Initialize(t, m.ClassOf(obj), obj)
}
