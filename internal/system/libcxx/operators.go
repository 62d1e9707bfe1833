package libcxx

import (
	"math/bits"
	"sync/atomic"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// A program may define its own operator new and delete. The library's other forms
// (arrays, nothrow, sized) then lead to the nearest one that it has defined.

type operator int

const (
	plainNew operator = iota
	arrayNew
	alignedNew
	alignedArrayNew
	plainDelete
	arrayDelete
	alignedDelete
	alignedArrayDelete
	operatorCount

	// These bits make a form of plainNew or plainDelete.
	arrayForm   = arrayNew
	alignedForm = alignedNew
)

const (
	alignmentParameter = "St11align_val_t"
	nothrowParameter   = "RKSt9nothrow_t"
)

// symbol is the mangled name. size is "m" for a delete that is told the size.
func (o operator) symbol(size string) string {
	name := [...]string{plainNew: "_Znwm", arrayNew: "_Znam", plainDelete: "_ZdlPv", arrayDelete: "_ZdaPv"}[o&^alignedForm] + size
	if o&alignedForm != 0 {
		name += alignmentParameter
	}
	return name
}

type replacement struct {
	known atomic.Bool
	addr  atomic.Uint64
}

// replacement is the program's function for an operator, or 0.
func (r *Runtime) replacement(t *cpu.Thread, o operator) mem.Addr {
	entry := &r.replacements[o]
	if !entry.known.Load() {
		own := r.config.Replacement(t, o.symbol(""))
		if own == 0 && o&arrayForm != 0 {
			own = r.replacement(t, o&^arrayForm)
		}
		entry.addr.Store(uint64(own))
		entry.known.Store(true)
	}
	return mem.Addr(entry.addr.Load())
}

func (r *Runtime) operatorFuncs() builtin.Funcs {
	funcs := builtin.Funcs{
		"_ZSt15get_new_handlerv":     func(t *cpu.Thread) error { return t.Return(r.newHandler.Load()) },
		"_ZSt15set_new_handlerPFvvE": func(t *cpu.Thread) error { return t.Return(r.newHandler.Swap(t.Arg(0))) },
	}
	for form := range plainDelete {
		allocate, free := plainNew|form, plainDelete|form
		funcs[allocate.symbol("")] = r.operatorNew(allocate)
		funcs[allocate.symbol("")+nothrowParameter] = r.nothrowNew(allocate)
		funcs[free.symbol("")] = r.operatorDelete(free, 1)
		funcs[free.symbol("")+nothrowParameter] = r.operatorDelete(free, 1)
		funcs[free.symbol("m")] = r.operatorDelete(free, 2)
	}
	return funcs
}

func (r *Runtime) operatorNew(o operator) cpu.Func {
	return func(t *cpu.Thread) error {
		if own := r.replacement(t, o); own != 0 {
			return t.Jump(own)
		}
		size := min(t.Arg(0), uint64(mem.Top))
		if o&alignedForm != 0 && t.Arg(1) > mem.Quantum {
			// The heap aligns a power of two to its size.
			size = 1 << bits.Len64(max(size, min(t.Arg(1), uint64(mem.Top)))-1)
		}
		block, err := r.allocateOrAsk(t, size)
		if err != nil {
			return err
		}
		return t.ReturnPtr(block)
	}
}

func (r *Runtime) nothrowNew(o operator) cpu.Func {
	throwing := r.lazyLookup(o.symbol(""))
	return func(t *cpu.Thread) error {
		block, _, err := r.try(t, throwing(), t.Arg(0), t.Arg(1))
		if err != nil {
			return err
		}
		return t.Return(block)
	}
}

// allocateOrAsk lets the new handler make room for as long as there is one.
func (r *Runtime) allocateOrAsk(t *cpu.Thread, size uint64) (mem.Addr, error) {
	for {
		block, handler := r.mem.Heap.TryAlloc(&t.Cache, size), mem.Addr(r.newHandler.Load())
		switch {
		case block != 0:
			return block, nil
		case handler == 0:
			return 0, r.throwStd(t, badAlloc, "")
		}
		if _, err := t.Call(handler); err != nil {
			return 0, err
		}
	}
}

func (r *Runtime) operatorDelete(o operator, alignmentArgument int) cpu.Func {
	return func(t *cpu.Thread) error {
		if own := r.replacement(t, o); own != 0 {
			t.SetArg(1, t.Arg(alignmentArgument))
			return t.Jump(own)
		}
		t.Free(t.Ptr(0))
		return nil
	}
}

// allocate is operator new for the library's own use.
func (r *Runtime) allocate(t *cpu.Thread, size uint64) (mem.Addr, error) {
	if own := r.replacement(t, plainNew); own != 0 {
		block, err := t.Call(own, size)
		return mem.Addr(block), err
	}
	return r.allocateOrAsk(t, min(size, uint64(mem.Top)))
}

// free is operator delete for the library's own use.
func (r *Runtime) free(t *cpu.Thread, block mem.Addr) (err error) {
	if own := r.replacement(t, plainDelete); own != 0 {
		_, err = t.Call(own, uint64(block))
	} else {
		t.Free(block)
	}
	return err
}
