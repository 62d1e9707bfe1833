package libthread

import (
	"math"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A once is a word: 0, then the ID of the thread that runs the function, then
// OnceDone, which compiled code tests for itself.
const OnceDone = math.MaxUint64

func (l *Library) onceFuncs() builtin.Funcs {
	return builtin.Funcs{
		"dispatch_once": func(t *cpu.Thread) error {
			return l.once(t, t.Ptr(0), "LIBDISPATCH", blockCall(t, t.Ptr(1)))
		},
		"dispatch_once_f": func(t *cpu.Thread) error {
			return l.once(t, t.Ptr(0), "LIBDISPATCH", call{function: t.Ptr(2), argument: t.Arg(1)})
		},
		"pthread_once": func(t *cpu.Thread) error {
			const afterSignature = 8
			if err := l.once(t, t.Ptr(0)+afterSignature, "LIBPLATFORM", call{function: t.Ptr(1)}); err != nil {
				return err
			}
			return t.Return(0)
		},
	}
}

func (l *Library) once(t *cpu.Thread, at mem.Addr, library string, c call) error {
	word := t.Mem.Atomic64(at)
	for !word.CompareAndSwap(0, t.ID) {
		switch word.Load() {
		case OnceDone:
			return nil
		case t.ID:
			return misuse(t, library, "trying to lock recursively")
		}
		var err error
		l.locked(func() {
			if state := word.Load(); state != 0 && state != OnceDone {
				_, err = l.waitAt(t, at, forever())
			}
		})
		if err != nil {
			return err
		}
	}
	// A function that an exception or a fault cut short leaves the job to the next caller.
	state := uint64(0)
	err := c.run(t)
	if err == nil {
		state = OnceDone
	}
	l.locked(func() {
		t.Mem.Atomic64(at).Store(state)
		l.wakeAll(at)
	})
	return err
}
