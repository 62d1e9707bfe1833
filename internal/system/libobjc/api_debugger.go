package libobjc

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/system/builtin"
)

func (a *api) debuggerVars() builtin.Vars {
	return builtin.Vars{
		"gdb_objc_realized_classes": func() mem.Addr {
			variable := a.mem.Heap.Alloc(nil, 8)
			a.mem.SetPtr(variable, a.rt.DebuggerTable())
			return variable
		},
	}
}

// mapTableFuncs are enough of NXMapTable to read gdb_objc_realized_classes.
func (a *api) mapTableFuncs() builtin.Funcs {
	m := a.mem
	find := func(t *cpu.Thread) (key, value mem.Addr) {
		if pair := objc.FindInMap(m, t.Ptr(0), m.CStringView(t.Ptr(1))); m.Ptr(pair) != objc.MapNoKey {
			return m.Ptr(pair), m.Ptr(pair + 8)
		}
		return objc.MapNoKey, 0
	}
	return builtin.Funcs{
		"NXCountMapTable": func(t *cpu.Thread) error { return t.Return(uint64(m.U32(t.Ptr(0) + objc.MapCount))) },
		"NXMapGet": func(t *cpu.Thread) error {
			_, value := find(t)
			return t.ReturnPtr(value)
		},
		"NXMapMember": func(t *cpu.Thread) error {
			key, value := find(t)
			if key != objc.MapNoKey {
				m.SetPtr(t.Ptr(2), value)
			}
			return t.ReturnPtr(key)
		},
		// The state is the index of the last pair given; the walk goes down from the end.
		"NXInitMapState": func(t *cpu.Thread) error { return t.Return(uint64(m.U32(t.Ptr(0)+objc.MapMask)) + 1) },
		"NXNextMapState": func(t *cpu.Thread) error {
			for index := m.U32(t.Ptr(1)); index > 0; index-- {
				if pair := m.Ptr(t.Ptr(0)+objc.MapPairs) + mem.Addr(index-1)*objc.MapPairSize; m.Ptr(pair) != objc.MapNoKey {
					m.SetU32(t.Ptr(1), index-1)
					m.SetPtr(t.Ptr(2), m.Ptr(pair))
					m.SetPtr(t.Ptr(3), m.Ptr(pair+8))
					return t.Return(1)
				}
			}
			return t.Return(0)
		},
	}
}
