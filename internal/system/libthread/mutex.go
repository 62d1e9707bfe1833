package libthread

import (
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// The signatures that Darwin's static initializers put at the start of a mutex or
// a condition. The init functions write the same ones.
const (
	SignatureNormal     = 0x32aaaba7
	SignatureErrorCheck = 0x32aaaba1
	SignatureRecursive  = 0x32aaaba2
	SignatureFirstFit   = 0x32aaaba3
	SignatureCondition  = 0x3cb0b1bb
)

const (
	mutexErrorCheck = 1
	mutexRecursive  = 2

	mutexAttributeType = 8
	// MutexWord is the lock, and MutexDepth counts its owner's further lockings.
	MutexWord  = 8
	MutexDepth = 12
)

func (l *Library) mutexFuncs() builtin.Funcs {
	return builtin.Funcs{
		"pthread_mutex_init":    initMutex,
		"pthread_mutex_destroy": destroyMutex,
		"pthread_mutex_lock":    func(t *cpu.Thread) error { return l.lockMutex(t, true) },
		"pthread_mutex_trylock": func(t *cpu.Thread) error { return l.lockMutex(t, false) },
		"pthread_mutex_unlock":  l.unlockMutex,

		"pthread_cond_init": func(t *cpu.Thread) error {
			t.Mem.SetU64(t.Ptr(0), SignatureCondition)
			return t.Return(0)
		},
		"pthread_cond_destroy":               destroy,
		"pthread_cond_signal":                l.signalCondition(l.wakeOne),
		"pthread_cond_broadcast":             l.signalCondition(l.wakeAll),
		"pthread_cond_wait":                  func(t *cpu.Thread) error { return l.waitCondition(t, forever()) },
		"pthread_cond_timedwait":             func(t *cpu.Thread) error { return l.waitConditionFrom(t, time.Unix(0, 0)) },
		"pthread_cond_timedwait_relative_np": func(t *cpu.Thread) error { return l.waitConditionFrom(t, l.now()) },
	}
}

func isMutex(signature uint64) bool {
	return signature == SignatureNormal || signature == SignatureErrorCheck ||
		signature == SignatureRecursive || signature == SignatureFirstFit
}

func checksOwner(signature uint64) bool {
	return signature == SignatureErrorCheck || signature == SignatureRecursive
}

func initMutex(t *cpu.Thread) error {
	signature := uint64(SignatureNormal)
	if attributes := t.Ptr(1); attributes != 0 {
		switch t.Mem.U32(attributes + mutexAttributeType) {
		case mutexErrorCheck:
			signature = SignatureErrorCheck
		case mutexRecursive:
			signature = SignatureRecursive
		}
	}
	t.Mem.SetU64(t.Ptr(0), signature)
	t.Mem.SetU64(t.Ptr(0)+MutexWord, 0)
	return t.Return(0)
}

func destroyMutex(t *cpu.Thread) error {
	if !isMutex(t.Mem.U64(t.Ptr(0))) {
		return t.ReturnInt(errInvalid)
	}
	if t.Mem.Atomic32(t.Ptr(0)+MutexWord).Load() != 0 {
		return t.ReturnInt(errBusy)
	}
	return destroy(t)
}

func (l *Library) lockMutex(t *cpu.Thread, mayWait bool) error {
	m, mutex := t.Mem, t.Ptr(0)
	signature, word := m.U64(mutex), mutex+MutexWord
	switch {
	case !isMutex(signature):
		return t.ReturnInt(errInvalid)
	case l.tryLock(t, word):
	case signature == SignatureRecursive && owns(t, word):
		m.SetU32(mutex+MutexDepth, m.U32(mutex+MutexDepth)+1)
		return t.Return(0)
	case !mayWait:
		return t.ReturnInt(errBusy)
	case signature == SignatureErrorCheck && owns(t, word):
		return t.ReturnInt(errDeadlock)
	default:
		if err := l.lock(t, word); err != nil {
			return err
		}
	}
	// An abandoned owner may have left a depth behind.
	m.SetU32(mutex+MutexDepth, 0)
	return t.Return(0)
}

func (l *Library) unlockMutex(t *cpu.Thread) error {
	m, mutex := t.Mem, t.Ptr(0)
	switch signature := m.U64(mutex); {
	case !isMutex(signature):
		return t.ReturnInt(errInvalid)
	case checksOwner(signature) && !owns(t, mutex+MutexWord):
		return t.ReturnInt(errPerm)
	case m.U32(mutex+MutexDepth) > 0:
		m.SetU32(mutex+MutexDepth, m.U32(mutex+MutexDepth)-1)
	default:
		l.unlock(t, mutex+MutexWord)
	}
	return t.Return(0)
}

func (l *Library) signalCondition(wake func(mem.Addr)) cpu.Func {
	return l.exclusive(func(t *cpu.Thread) error {
		if t.Mem.U64(t.Ptr(0)) != SignatureCondition {
			return t.ReturnInt(errInvalid)
		}
		wake(t.Ptr(0))
		return t.Return(0)
	})
}

// waitConditionFrom waits until the timespec that is the third argument has passed since start.
func (l *Library) waitConditionFrom(t *cpu.Thread, start time.Time) error {
	span, ok := readTimespec(t.Mem, t.Ptr(2))
	if !ok {
		return t.ReturnInt(errInvalid)
	}
	return l.waitCondition(t, start.Add(span))
}

func (l *Library) waitCondition(t *cpu.Thread, deadline time.Time) (err error) {
	m, condition, mutex := t.Mem, t.Ptr(0), t.Ptr(1)
	word := mutex + MutexWord
	if m.U64(condition) != SignatureCondition || !isMutex(m.U64(mutex)) {
		return t.ReturnInt(errInvalid)
	}
	if checksOwner(m.U64(mutex)) && !owns(t, word) {
		return t.ReturnInt(errPerm)
	}
	depth, signalled := m.U32(mutex+MutexDepth), false
	// No signal can come between unlocking and waiting: it needs the Library's mutex.
	l.locked(func() {
		if l.letGo(t, word) {
			l.wakeOne(word)
		}
		signalled, err = l.waitAt(t, condition, deadline)
	})
	if err == nil {
		err = l.lock(t, word)
	}
	if err != nil {
		return err
	}
	m.SetU32(mutex+MutexDepth, depth)
	if !signalled {
		return t.ReturnInt(errTimedOut)
	}
	return t.Return(0)
}
