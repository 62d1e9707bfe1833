package libthread

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
)

// runtimeFuncs is the addresses of what libdispatch uses of the Objective-C and
// blocks runtimes.
type runtimeFuncs struct {
	create, dispose, retain, release mem.Addr
	pushPool, popPool                mem.Addr
	copyBlock, releaseBlock          mem.Addr
}

func (l *Library) findRuntime() *runtimeFuncs {
	symbol := l.config.Symbol
	return &runtimeFuncs{
		create: symbol("class_createInstance"), dispose: symbol("object_dispose"),
		retain: symbol("objc_retain"), release: symbol("objc_release"),
		pushPool: symbol("objc_autoreleasePoolPush"), popPool: symbol("objc_autoreleasePoolPop"),
		copyBlock: symbol("_Block_copy"), releaseBlock: symbol("_Block_release"),
	}
}

// A call is a function with its argument. A block is its invoke function with
// itself. The zero call does nothing.
type call struct {
	function mem.Addr
	argument uint64
	isBlock  bool
}

const blockInvoke = 16

func blockCall(t *cpu.Thread, block mem.Addr) call {
	return call{function: t.Mem.Ptr(block + blockInvoke), argument: uint64(block), isBlock: true}
}

// A callReader reads a call that begins at argument i. Most of libdispatch's
// functions come in two forms, which differ only in this.
type callReader func(t *cpu.Thread, i int) call

func blockArgument(t *cpu.Thread, i int) call { return blockCall(t, t.Ptr(i)) }

func functionArguments(t *cpu.Thread, i int) call {
	return call{argument: t.Arg(i), function: t.Ptr(i + 1)}
}

func (c call) run(t *cpu.Thread) error {
	_, err := t.Call(c.function, c.argument)
	return err
}

// keep makes a call outlive its caller's frame, until drop.
func (l *Library) keep(t *cpu.Thread, c call) (_ call, err error) {
	if c.isBlock {
		c.argument, err = t.Call(l.runtime().copyBlock, c.argument)
	}
	return c, err
}

func (l *Library) drop(t *cpu.Thread, c call) (err error) {
	if c.isBlock {
		_, err = t.Call(l.runtime().releaseBlock, c.argument)
	}
	return err
}

// inPool runs f inside an autorelease pool.
func (l *Library) inPool(t *cpu.Thread, f cpu.Func) error {
	pool, err := t.Call(l.runtime().pushPool)
	if err == nil {
		err = f(t)
	}
	if err == nil {
		_, err = t.Call(l.runtime().popPool, pool)
	}
	return err
}
