package libcxx

import (
	"maps"
	"sync"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// claims says which thread is running the initializer behind each flag: the
// guard of a static variable, or a std::once_flag.
type claims struct {
	mu       sync.Mutex
	released cpu.Cond
	owners   map[mem.Addr]*cpu.Thread
}

type claim int

const (
	alreadyDone claim = iota
	granted
	recursive
)

// acquire waits until the flag's first byte is set, or it is t's turn to try.
func (c *claims) acquire(t *cpu.Thread, flag mem.Addr) (claim, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for t.Mem.U8(flag) == 0 {
		switch c.owners[flag] {
		case t:
			return recursive, nil
		case nil:
			if c.owners == nil {
				c.owners = map[mem.Addr]*cpu.Thread{}
			}
			c.owners[flag] = t
			return granted, nil
		}
		if _, err := c.released.Wait(t, &c.mu, time.Time{}); err != nil {
			return alreadyDone, err
		}
	}
	return alreadyDone, nil
}

// release gives up a claim. A value of 0 lets another thread try.
func (c *claims) release(t *cpu.Thread, flag mem.Addr, value uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.owners, flag)
	c.released.Broadcast()
	t.Mem.Atomic64(flag).Store(value)
}

func (c *claims) abandon(t *cpu.Thread) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.owners, func(_ mem.Addr, owner *cpu.Thread) bool { return owner == t })
	c.released.Broadcast()
}

func (r *Runtime) onceFuncs() builtin.Funcs {
	releaseGuard := func(value uint64) cpu.Func {
		return func(t *cpu.Thread) error {
			r.once.release(t, t.Ptr(0), value)
			return nil
		}
	}
	return builtin.Funcs{
		"__cxa_guard_acquire":                 r.acquireGuard,
		"__cxa_guard_release":                 releaseGuard(1),
		"__cxa_guard_abort":                   releaseGuard(0),
		"__cxa_thread_atexit":                 r.alias("_tlv_atexit"),
		"_ZNSt3__111__call_onceERVmPvPFvS2_E": r.callOnce,
	}
}

func (r *Runtime) acquireGuard(t *cpu.Thread) error {
	outcome, err := r.once.acquire(t, t.Ptr(0))
	switch {
	case err != nil:
		return err
	case outcome == recursive:
		return r.fatal(t, "__cxa_guard_acquire detected recursive initialization: "+
			"do you have a function-local static variable whose initialization depends on that function?")
	}
	return t.ReturnBool(outcome == granted)
}

// callOnce is __call_once(flag, argument, function).
func (r *Runtime) callOnce(t *cpu.Thread) error {
	flag := t.Ptr(0)
	switch outcome, err := r.once.acquire(t, flag); {
	case err != nil || outcome == alreadyDone:
		return err
	case outcome == recursive:
		return cpu.ErrDeadlock
	}
	if _, err := t.Call(t.Ptr(2), t.Arg(1)); err != nil {
		r.once.release(t, flag, 0)
		return err
	}
	r.once.release(t, flag, ^uint64(0))
	return nil
}
