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
	signatureNormal     = 0x32aaaba7
	signatureErrorCheck = 0x32aaaba1
	signatureRecursive  = 0x32aaaba2
	signatureFirstFit   = 0x32aaaba3
	signatureCondition  = 0x3cb0b1bb
)

const (
	mutexErrorCheck = 1
	mutexRecursive  = 2

	mutexAttributeType = 8
	// mutexWord is the lock, and mutexDepth counts its owner's further lockings.
	mutexWord  = 8
	mutexDepth = 12
)

func (l *Library) mutexFuncs() builtin.Funcs {
	return builtin.Funcs{
		"pthread_mutex_init":    initMutex,
		"pthread_mutex_destroy": destroyMutex,
		"pthread_mutex_lock":    func(t *cpu.Thread) error { return l.lockMutex(t, true) },
		"pthread_mutex_trylock": func(t *cpu.Thread) error { return l.lockMutex(t, false) },
		"pthread_mutex_unlock":  l.unlockMutex,

		"pthread_cond_init": func(t *cpu.Thread) error {
			t.Mem.SetU64(t.Ptr(0), signatureCondition)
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
	return signature == signatureNormal || signature == signatureErrorCheck ||
		signature == signatureRecursive || signature == signatureFirstFit
}

func checksOwner(signature uint64) bool {
	return signature == signatureErrorCheck || signature == signatureRecursive
}

func initMutex(t *cpu.Thread) error {
	signature := uint64(signatureNormal)
	if attributes := t.Ptr(1); attributes != 0 {
		switch t.Mem.U32(attributes + mutexAttributeType) {
		case mutexErrorCheck:
			signature = signatureErrorCheck
		case mutexRecursive:
			signature = signatureRecursive
		}
	}
	t.Mem.SetU64(t.Ptr(0), signature)
	t.Mem.SetU64(t.Ptr(0)+mutexWord, 0)
	return t.Return(0)
}

func destroyMutex(t *cpu.Thread) error {
	if !isMutex(t.Mem.U64(t.Ptr(0))) {
		return t.ReturnInt(errInvalid)
	}
	if t.Mem.Atomic32(t.Ptr(0)+mutexWord).Load() != 0 {
		return t.ReturnInt(errBusy)
	}
	return destroy(t)
}

func (l *Library) lockMutex(t *cpu.Thread, mayWait bool) error {
	m, mutex := t.Mem, t.Ptr(0)
	signature, word := m.U64(mutex), mutex+mutexWord
	switch {
	case !isMutex(signature):
		return t.ReturnInt(errInvalid)
	case l.tryLock(t, word):
	case signature == signatureRecursive && owns(t, word):
		m.SetU32(mutex+mutexDepth, m.U32(mutex+mutexDepth)+1)
		return t.Return(0)
	case !mayWait:
		return t.ReturnInt(errBusy)
	case signature == signatureErrorCheck && owns(t, word):
		return t.ReturnInt(errDeadlock)
	default:
		if err := l.lock(t, word); err != nil {
			return err
		}
	}
	// An abandoned owner may have left a depth behind.
	m.SetU32(mutex+mutexDepth, 0)
	return t.Return(0)
}

func (l *Library) unlockMutex(t *cpu.Thread) error {
	m, mutex := t.Mem, t.Ptr(0)
	switch signature := m.U64(mutex); {
	case !isMutex(signature):
		return t.ReturnInt(errInvalid)
	case checksOwner(signature) && !owns(t, mutex+mutexWord):
		return t.ReturnInt(errPerm)
	case m.U32(mutex+mutexDepth) > 0:
		m.SetU32(mutex+mutexDepth, m.U32(mutex+mutexDepth)-1)
	default:
		l.unlock(t, mutex+mutexWord)
	}
	return t.Return(0)
}

func (l *Library) signalCondition(wake func(mem.Addr)) cpu.Func {
	return l.exclusive(func(t *cpu.Thread) error {
		if t.Mem.U64(t.Ptr(0)) != signatureCondition {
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
	word := mutex + mutexWord
	if m.U64(condition) != signatureCondition || !isMutex(m.U64(mutex)) {
		return t.ReturnInt(errInvalid)
	}
	if checksOwner(m.U64(mutex)) && !owns(t, word) {
		return t.ReturnInt(errPerm)
	}
	depth, signalled := m.U32(mutex+mutexDepth), false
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
	m.SetU32(mutex+mutexDepth, depth)
	if !signalled {
		return t.ReturnInt(errTimedOut)
	}
	return t.Return(0)
}
