package libthread

import (
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The signature of a pthread_rwlock_t, and its counters, which the Library's mutex guards.
const (
	signatureRWLock = 0x2da8b3b4

	rwReaders        = 8
	rwWriters        = 12
	rwWaitingWriters = 16
)

func (l *Library) rwlockFuncs() builtin.Funcs {
	valid := func(f func(t *cpu.Thread, at mem.Addr) error) cpu.Func {
		return l.exclusive(func(t *cpu.Thread) error {
			if t.Mem.U64(t.Ptr(0)) != signatureRWLock {
				return t.ReturnInt(errInvalid)
			}
			return f(t, t.Ptr(0))
		})
	}
	return builtin.Funcs{
		"pthread_rwlock_init": func(t *cpu.Thread) error {
			clear(t.Mem.Writable(t.Ptr(0), rwWaitingWriters+4))
			t.Mem.SetU64(t.Ptr(0), signatureRWLock)
			return t.Return(0)
		},
		"pthread_rwlock_destroy": valid(func(t *cpu.Thread, at mem.Addr) error {
			if isTaken(t.Mem, at) {
				return t.ReturnInt(errBusy)
			}
			return destroy(t)
		}),
		"pthread_rwlock_rdlock":    valid(func(t *cpu.Thread, at mem.Addr) error { return l.lockRead(t, at, true) }),
		"pthread_rwlock_tryrdlock": valid(func(t *cpu.Thread, at mem.Addr) error { return l.lockRead(t, at, false) }),
		"pthread_rwlock_wrlock":    valid(func(t *cpu.Thread, at mem.Addr) error { return l.lockWrite(t, at, true) }),
		"pthread_rwlock_trywrlock": valid(func(t *cpu.Thread, at mem.Addr) error { return l.lockWrite(t, at, false) }),
		"pthread_rwlock_unlock": valid(func(t *cpu.Thread, at mem.Addr) error {
			if !isTaken(t.Mem, at) {
				return t.ReturnInt(errPerm)
			}
			l.unlockRW(t, at)
			return t.Return(0)
		}),
	}
}

func isTaken(m *mem.Space, at mem.Addr) bool { return m.U32(at+rwReaders)|m.U32(at+rwWriters) != 0 }

func count(m *mem.Space, at mem.Addr, change int32) { m.SetU32(at, m.U32(at)+uint32(change)) }

func (l *Library) lockRead(t *cpu.Thread, at mem.Addr, mayWait bool) error {
	m, state := t.Mem, l.local.Of(t)
	// Waiting writers go first, or readers could keep them out for ever. A thread
	// that reads already is let in, since the writers wait for it.
	for m.U32(at+rwWriters) != 0 || m.U32(at+rwWaitingWriters) != 0 && !slices.Contains(state.readLocks, at) {
		if !mayWait {
			return t.ReturnInt(errBusy)
		}
		if slices.Contains(state.writeLocks, at) {
			return t.ReturnInt(errDeadlock)
		}
		if _, err := l.waitAt(t, at, forever()); err != nil {
			return err
		}
	}
	count(m, at+rwReaders, 1)
	remember(&state.readLocks, at)
	return t.Return(0)
}

func (l *Library) lockWrite(t *cpu.Thread, at mem.Addr, mayWait bool) error {
	m, state := t.Mem, l.local.Of(t)
	for isTaken(m, at) {
		if !mayWait {
			return t.ReturnInt(errBusy)
		}
		if slices.Contains(state.writeLocks, at) {
			return t.ReturnInt(errDeadlock)
		}
		count(m, at+rwWaitingWriters, 1)
		_, err := l.waitAt(t, at, forever())
		count(m, at+rwWaitingWriters, -1)
		if err != nil {
			l.wakeAll(at)
			return err
		}
	}
	count(m, at+rwWriters, 1)
	remember(&state.writeLocks, at)
	return t.Return(0)
}

func (l *Library) unlockRW(t *cpu.Thread, at mem.Addr) {
	m, state := t.Mem, l.local.Of(t)
	if m.U32(at+rwWriters) != 0 {
		count(m, at+rwWriters, -1)
		forget(&state.writeLocks, at)
	} else if m.U32(at+rwReaders) != 0 {
		count(m, at+rwReaders, -1)
		forget(&state.readLocks, at)
	}
	if !isTaken(m, at) {
		l.wakeAll(at)
	}
}
