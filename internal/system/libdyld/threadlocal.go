package libdyld

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// maxKey bounds a thread's table of blocks, whatever a guest writes in a descriptor.
const maxKey = 1 << 20

// The blocks of the first QuickKeys keys are also in the thread's specific data,
// from TSDThreadLocals on, for the fast path. That is past the last pthread key.
const (
	TSDThreadLocals = 768 * 8
	QuickKeys       = 128
)

type destructor struct {
	function mem.Addr
	object   uint64
}

func (l *Library) threadLocalFuncs() builtin.Funcs {
	return builtin.Funcs{
		"_tlv_bootstrap": l.addressOfVariable,
		"_tlv_exit":      l.DestroyThreadLocals,
		"_tlv_atexit": func(t *cpu.Thread) error {
			state := l.thread.Of(t)
			state.destructors = append(state.destructors, destructor{t.Ptr(0), t.Arg(1)})
			return t.Return(0)
		},
	}
}

// addressOfVariable changes no register but the result, as its callers assume.
func (l *Library) addressOfVariable(t *cpu.Thread) error {
	variable, state := dyld.ThreadLocal(t.Ptr(0)), l.thread.Of(t)
	key := int(variable.Key(t.Mem))
	if key == 0 || key > maxKey {
		return cpu.Abort("thread locals not initialized")
	}
	if key >= len(state.blocks) {
		state.blocks = append(state.blocks, make([]mem.Addr, key+1-len(state.blocks))...)
	}
	if state.blocks[key] == 0 {
		template, size := variable.Block(t.Mem)
		state.blocks[key] = t.Alloc(size)
		if key < QuickKeys {
			t.Mem.SetPtr(t.TSD+TSDThreadLocals+8*mem.Addr(key), state.blocks[key])
		}
		if template != 0 {
			t.Mem.Copy(state.blocks[key], template, size)
		}
	}
	return t.ReturnPtr(state.blocks[key] + variable.Offset(t.Mem))
}

// DestroyThreadLocals runs the thread's destructors, newest first. It is the first
// step of exit, and of a thread's end.
func (l *Library) DestroyThreadLocals(t *cpu.Thread) error {
	for state := l.thread.Of(t); len(state.destructors) > 0; {
		last := len(state.destructors) - 1
		d := state.destructors[last]
		state.destructors = state.destructors[:last]
		if _, err := t.Call(d.function, d.object); err != nil {
			return err
		}
	}
	return nil
}

// EndThread frees the thread's variables, once no other guest code will run on it.
func (l *Library) EndThread(t *cpu.Thread) error {
	if err := l.DestroyThreadLocals(t); err != nil {
		return err
	}
	state := l.thread.Of(t)
	for _, block := range append(state.blocks, state.message) {
		t.Free(block)
	}
	clear(t.Mem.Writable(t.TSD+TSDThreadLocals, 8*QuickKeys))
	*state = threadState{}
	return nil
}
