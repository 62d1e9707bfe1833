package object

import (
	"slices"
	"sync"
	"time"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
)

// Any address can be locked, and the memory there is never touched. A lock
// exists only while it is held, as an element of its stripe's short list. The
// locks are recursive, and may be held while guest code runs.

// lockPurpose keeps the locks of one address apart.
type lockPurpose uint8

const (
	forSynchronized lockPurpose = iota
	forObjectProperty
	forStructProperty
	forCppProperty
	forAssociations
)

type lockKey struct {
	addr    mem.Addr
	purpose lockPurpose
}

type heldLock struct {
	key   lockKey
	owner *cpu.Thread
	depth int
}

type lockStripe struct {
	mu       sync.Mutex
	held     []heldLock
	released cpu.Cond
}

type lockTable [stripeCount]lockStripe

func (s *lockStripe) find(key lockKey) *heldLock {
	for i := len(s.held) - 1; i >= 0; i-- {
		if s.held[i].key == key {
			return &s.held[i]
		}
	}
	return nil
}

func (s *lockStripe) take(t *cpu.Thread, key lockKey) bool {
	switch held := s.find(key); {
	case held == nil:
		s.held = append(s.held, heldLock{key, t, 1})
	case held.owner == t:
		held.depth++
	default:
		return false
	}
	return true
}

func (l *lockTable) lock(t *cpu.Thread, key lockKey) (err error) {
	s := &l[stripeOf(key.addr)]
	s.mu.Lock()
	for err == nil && !s.take(t, key) {
		_, err = s.released.Wait(t, &s.mu, time.Time{})
	}
	searched := len(s.held)
	s.mu.Unlock()
	// A guest that hoards locks pays for the long search from its budget.
	t.Fuel -= int64(searched / 8)
	return err
}

// unlock reports whether the thread held the lock.
func (l *lockTable) unlock(t *cpu.Thread, key lockKey) bool {
	s := &l[stripeOf(key.addr)]
	s.mu.Lock()
	held := s.give(t, key)
	s.mu.Unlock()
	return held
}

func (s *lockStripe) give(t *cpu.Thread, key lockKey) bool {
	held := s.find(key)
	if held == nil || held.owner != t {
		return false
	}
	if held.depth--; held.depth == 0 {
		last := len(s.held) - 1
		*held, s.held = s.held[last], s.held[:last]
		s.released.Broadcast()
	}
	return true
}

// with runs body under a lock.
func (l *lockTable) with(t *cpu.Thread, key lockKey, body func() error) error {
	if err := l.lock(t, key); err != nil {
		return err
	}
	defer l.unlock(t, key)
	return body()
}

// abandon frees the locks of a thread whose guest code was cut short.
func (l *lockTable) abandon(t *cpu.Thread) {
	for i := range l {
		s := &l[i]
		s.mu.Lock()
		s.held = slices.DeleteFunc(s.held, func(held heldLock) bool { return held.owner == t })
		s.released.Broadcast()
		s.mu.Unlock()
	}
}

// SyncEnter is objc_sync_enter.
func (m *Manager) SyncEnter(t *cpu.Thread, obj ID) error {
	if obj == 0 {
		return m.reportNilSync()
	}
	return m.locks.lock(t, lockKey{obj, forSynchronized})
}

// SyncTryEnter is objc_sync_try_enter.
func (m *Manager) SyncTryEnter(t *cpu.Thread, obj ID) (bool, error) {
	if obj == 0 {
		return true, m.reportNilSync()
	}
	s := &m.locks[stripeOf(obj)]
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.take(t, lockKey{obj, forSynchronized}), nil
}

// SyncExit is objc_sync_exit. It reports whether the thread held the lock.
func (m *Manager) SyncExit(t *cpu.Thread, obj ID) (bool, error) {
	if obj == 0 || m.locks.unlock(t, lockKey{obj, forSynchronized}) {
		return true, nil
	}
	return false, m.Complainf(objc.DebugSyncErrors, "objc_sync_exit(%v) returned error -1", obj)
}

func (m *Manager) reportNilSync() error {
	return m.Complainf(objc.DebugNilSync, "NIL SYNC DEBUG: @synchronized(nil); set a breakpoint on objc_sync_nil to debug")
}
