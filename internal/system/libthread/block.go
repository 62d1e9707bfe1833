package libthread

import (
	"errors"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// dispatch_block_create wraps a block in another, which can be cancelled and
// waited for. The wrapper is an ordinary heap block with built-in functions.

var errNotDispatchBlock = errors.New("not a block from dispatch_block_create")

type blockObject struct {
	inner              call
	barrier, cancelled bool
	// done has one member until the block's first run ends.
	done group
}

func (l *Library) blockFuncs() builtin.Funcs {
	done := func(t *cpu.Thread) *group { return &l.blockAt(t).done }
	return builtin.Funcs{
		"dispatch_block_create":                func(t *cpu.Thread) error { return l.createBlock(t, 1) },
		"dispatch_block_create_with_qos_class": func(t *cpu.Thread) error { return l.createBlock(t, 3) },
		"dispatch_block_perform":               func(t *cpu.Thread) error { return blockArgument(t, 1).run(t) },
		"dispatch_block_cancel":                l.exclusive(func(t *cpu.Thread) error { l.blockAt(t).cancelled = true; return nil }),
		"dispatch_block_testcancel":            l.exclusive(func(t *cpu.Thread) error { return t.ReturnBool(l.blockAt(t).cancelled) }),
		"dispatch_block_wait":                  l.exclusive(func(t *cpu.Thread) error { return l.waitForGroup(t, done(t)) }),
		"dispatch_block_notify":                l.notifier(blockArgument, done),
	}
}

// blockAt gives the state of the block that is the first argument. It needs the mutex.
func (l *Library) blockAt(t *cpu.Thread) *blockObject {
	b := l.blocks[t.Ptr(0)]
	if b == nil {
		panic(&mem.Fault{Addr: t.Ptr(0), Cause: errNotDispatchBlock})
	}
	return b
}

// unwrap tells the guest's function behind a call, and whether it asked to be a
// barrier. It needs the mutex.
func (l *Library) unwrap(c call) (function mem.Addr, barrier bool) {
	if b := l.blocks[mem.Addr(c.argument)]; b != nil && c.isBlock {
		return b.inner.function, b.barrier
	}
	return c.function, false
}

func (l *Library) createBlock(t *cpu.Thread, blockArg int) error {
	const flagBarrier = 1
	inner, err := l.keep(t, blockArgument(t, blockArg))
	if err != nil {
		return err
	}
	wrapper, err := t.Call(l.runtime().copyBlock, uint64(l.template(t)))
	if err != nil {
		return err
	}
	b := &blockObject{inner: inner, barrier: t.Arg(0)&flagBarrier != 0, done: group{members: 1}}
	l.locked(func() { l.blocks[mem.Addr(wrapper)] = b })
	return t.Return(wrapper)
}

// template gives a stack block's literal, followed by its descriptor.
func (l *Library) template(t *cpu.Thread) mem.Addr {
	const literalSize, descriptorSize, hasCopyAndDispose = 32, 32, 1 << 25
	isa := l.config.Symbol("_NSConcreteStackBlock")
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.blockTemplate == 0 {
		trap := func(name string, f cpu.Func) mem.Addr { return l.machine.NewTrap(builtin.LibSystem, name, f).Addr }
		at := t.Alloc(literalSize + descriptorSize)
		for i, word := range []mem.Addr{
			isa, hasCopyAndDispose, trap("_dispatch_block_invoke", l.invokeBlock), at + literalSize,
			0, literalSize, trap("_dispatch_block_copy", returns(0)), trap("_dispatch_block_dispose", l.disposeBlock),
		} {
			t.Mem.SetPtr(at+mem.Addr(i)*8, word)
		}
		l.blockTemplate = at
	}
	return l.blockTemplate
}

func (l *Library) invokeBlock(t *cpu.Thread) error {
	var b *blockObject
	var cancelled bool
	l.locked(func() {
		b = l.blockAt(t)
		cancelled = b.cancelled
	})
	defer l.locked(func() { l.leave(&b.done) })
	if cancelled {
		return nil
	}
	return b.inner.run(t)
}

func (l *Library) disposeBlock(t *cpu.Thread) error {
	var inner call
	l.locked(func() {
		inner = l.blockAt(t).inner
		delete(l.blocks, t.Ptr(0))
	})
	return l.drop(t, inner)
}
