package libthread

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// An os_unfair_lock, an OSSpinLock and the core of a mutex are all one 32-bit
// word: 0 when free, else the owner's mark. Its low bit says that a thread may be
// waiting, and only then does unlocking need more than an atomic swap.
const contended = 1

// Mark is what a lock's word holds while the thread owns it.
func Mark(t *cpu.Thread) uint32 { return uint32(t.ID) << 1 }

func (l *Library) lockFuncs() builtin.Funcs {
	try := func(t *cpu.Thread) error { return t.ReturnBool(l.tryLock(t, t.Ptr(0))) }
	return builtin.Funcs{
		"os_unfair_lock_lock":              l.lockUnfair,
		"os_unfair_lock_lock_with_options": l.lockUnfair,
		"os_unfair_lock_lock_with_flags":   l.lockUnfair,
		"os_unfair_lock_trylock":           try,
		"os_unfair_lock_unlock":            l.unlockUnfair,
		"os_unfair_lock_assert_owner":      assertOwnership(true, "Lock unexpectedly not owned by current thread"),
		"os_unfair_lock_assert_not_owner":  assertOwnership(false, "Lock unexpectedly owned by current thread"),

		"os_unfair_recursive_lock_lock_with_options": recursively(1, l.lockUnfair),
		"os_unfair_recursive_lock_trylock":           recursively(1, try),
		"os_unfair_recursive_lock_unlock":            recursively(-1, l.unlockUnfair),

		"OSSpinLockLock": func(t *cpu.Thread) error { return l.lock(t, t.Ptr(0)) },
		"OSSpinLockTry":  try,
		"OSSpinLockUnlock": func(t *cpu.Thread) error {
			l.unlock(t, t.Ptr(0))
			return nil
		},
	}
}

func (l *Library) lockUnfair(t *cpu.Thread) error {
	if owns(t, t.Ptr(0)) {
		return misuse(t, "LIBPLATFORM", "Trying to recursively lock an os_unfair_lock")
	}
	return l.lock(t, t.Ptr(0))
}

func (l *Library) unlockUnfair(t *cpu.Thread) error {
	if !owns(t, t.Ptr(0)) {
		return misuse(t, "LIBPLATFORM", "Unlock of an os_unfair_lock not owned by current thread")
	}
	l.unlock(t, t.Ptr(0))
	return nil
}

// recursively counts the owner's further lockings in the word after the lock.
func recursively(step int32, outermost cpu.Func) cpu.Func {
	return func(t *cpu.Thread) error {
		count := t.Ptr(0) + 4
		if !owns(t, t.Ptr(0)) || step < 0 && t.Mem.U32(count) == 0 {
			return outermost(t)
		}
		t.Mem.SetU32(count, t.Mem.U32(count)+uint32(step))
		return t.ReturnBool(true)
	}
}

func assertOwnership(want bool, complaint string) cpu.Func {
	return func(t *cpu.Thread) error {
		if owns(t, t.Ptr(0)) != want {
			return misuse(t, "LIBPLATFORM", "Assertion failed: "+complaint)
		}
		return nil
	}
}

func owns(t *cpu.Thread, at mem.Addr) bool { return t.Mem.Atomic32(at).Load()&^contended == Mark(t) }

func (l *Library) tryLock(t *cpu.Thread, at mem.Addr) bool {
	if !t.Mem.Atomic32(at).CompareAndSwap(0, Mark(t)) {
		return false
	}
	l.noteOwned(t, at)
	return true
}

func (l *Library) lock(t *cpu.Thread, at mem.Addr) error {
	if l.tryLock(t, at) {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		word := t.Mem.Atomic32(at)
		// Others may still be waiting, so a thread that has waited keeps the bit set.
		if word.CompareAndSwap(0, Mark(t)|contended) {
			l.noteOwned(t, at)
			return nil
		}
		if owner := word.Load(); owner != 0 && word.CompareAndSwap(owner, owner|contended) {
			if _, err := l.waitAt(t, at, forever()); err != nil {
				l.wakeOne(at)
				return err
			}
		}
	}
}

func (l *Library) unlock(t *cpu.Thread, at mem.Addr) {
	if l.letGo(t, at) {
		l.locked(func() { l.wakeOne(at) })
	}
}

// letGo frees the lock, and reports whether a thread must be woken.
func (l *Library) letGo(t *cpu.Thread, at mem.Addr) bool {
	forget(&l.local.Of(t).locks, at)
	return t.Mem.Atomic32(at).Swap(0)&contended != 0
}

// noteOwned keeps no list where fast paths lock and unlock behind its back. There,
// the whole process ends with a thread that is cut short.
func (l *Library) noteOwned(t *cpu.Thread, at mem.Addr) {
	if _, native := t.Machine.Engine.(cpu.FastPaths); !native {
		remember(&l.local.Of(t).locks, at)
	}
}

// remember notes a lock that the thread holds. The list is bounded, because one
// that another thread unlocks is never forgotten.
func remember(locks *[]mem.Addr, at mem.Addr) {
	const limit = 1 << 12
	if len(*locks) == limit {
		*locks = slices.Delete(*locks, 0, limit/2)
	}
	*locks = append(*locks, at)
}

// forget undoes one remember, and reports whether there was one.
func forget(locks *[]mem.Addr, at mem.Addr) bool {
	for i := len(*locks) - 1; i >= 0; i-- {
		if (*locks)[i] == at {
			*locks = append((*locks)[:i], (*locks)[i+1:]...)
			return true
		}
	}
	return false
}

// releaseLocks frees what a thread held when its guest code was cut short. A lock
// whose memory is gone needs no freeing.
func (l *Library) releaseLocks(t *cpu.Thread) {
	state := l.local.Of(t)
	for _, at := range slices.Clone(state.locks) {
		_ = mem.Try(func() {
			if owns(t, at) {
				l.unlock(t, at)
			}
		})
	}
	for _, at := range slices.Concat(state.readLocks, state.writeLocks) {
		_ = mem.Try(func() { l.locked(func() { l.unlockRW(t, at) }) })
	}
	state.locks, state.readLocks, state.writeLocks = nil, nil, nil
}
