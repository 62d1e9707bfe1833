package object

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
)

// Any address can be locked, and the memory there is never touched. A lock
// exists only while it is held. The locks are recursive, and may be held while
// guest code runs.
//
// A stripe with one lock, which nobody waits for, is "thin": a single word says
// which lock and whose, and changes by compare-and-swap, here and in fast paths.
// Anything more inflates the stripe to a list under a mutex, until that is empty.

// The fields of a thin word, above the address. Its owner is a thread's TSD.
const (
	LockPurposeShift = 36
	LockOwnerShift   = 39
	// The depth counts further lockings.
	LockDepthShift = 59

	inflated = 1
)

// The layout of the lock table, for fast paths. A stripe begins with its word.
const (
	LockStripeShift = 56
	LockStripeSize  = unsafe.Sizeof(lockStripe{})
	PropertyLock    = uint64(forObjectProperty) << LockPurposeShift
)

// LockTable is the host's address of the first stripe, for fast paths.
func (m *Manager) LockTable() uintptr { return uintptr(unsafe.Pointer(&m.locks)) }

// LockOwner is a thread's part of a thin word.
func LockOwner(t *cpu.Thread) uint64 { return uint64(t.TSD) / mem.Alignment << LockOwnerShift }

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

func (k lockKey) thinWord(t *cpu.Thread) (word uint64, fits bool) {
	return uint64(k.addr) | uint64(k.purpose)<<LockPurposeShift | LockOwner(t), k.addr < mem.Top
}

type heldLock struct {
	key   lockKey
	owner uint64
	depth int
}

type lockStripe struct {
	thin     atomic.Uint64
	mu       sync.Mutex
	held     []heldLock
	released cpu.Cond
}

type lockTable [1 << (64 - LockStripeShift)]lockStripe

func (l *lockTable) stripe(key lockKey) *lockStripe {
	return &l[uint64(key.addr)*HashFactor>>LockStripeShift]
}

// inflate moves the thin lock, if there is one, to the list.
func (s *lockStripe) inflate() {
	if len(s.held) > 0 {
		return
	}
	if word := s.thin.Swap(inflated); word > inflated {
		const ownerMask = 1<<LockDepthShift - 1<<LockOwnerShift
		key := lockKey{mem.Addr(word) % mem.Top, lockPurpose(word % (1 << LockOwnerShift) >> LockPurposeShift)}
		s.held = append(s.held, heldLock{key, word & ownerMask, int(word>>LockDepthShift) + 1})
	}
}

func (s *lockStripe) deflate() {
	if len(s.held) == 0 {
		s.thin.Store(0)
	}
}

func (s *lockStripe) find(key lockKey) *heldLock {
	for i := len(s.held) - 1; i >= 0; i-- {
		if s.held[i].key == key {
			return &s.held[i]
		}
	}
	return nil
}

func (s *lockStripe) take(t *cpu.Thread, key lockKey) bool {
	s.inflate()
	switch held := s.find(key); {
	case held == nil:
		s.held = append(s.held, heldLock{key, LockOwner(t), 1})
	case held.owner == LockOwner(t):
		held.depth++
	default:
		return false
	}
	return true
}

func (l *lockTable) lock(t *cpu.Thread, key lockKey) (err error) {
	s := l.stripe(key)
	if word, fits := key.thinWord(t); fits && s.thin.CompareAndSwap(0, word) {
		return nil
	}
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
	s := l.stripe(key)
	if word, fits := key.thinWord(t); fits && s.thin.CompareAndSwap(word, 0) {
		return true
	}
	s.mu.Lock()
	held := s.give(t, key)
	s.mu.Unlock()
	return held
}

func (s *lockStripe) give(t *cpu.Thread, key lockKey) bool {
	s.inflate()
	defer s.deflate()
	held := s.find(key)
	if held == nil || held.owner != LockOwner(t) {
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
		s.inflate()
		s.held = slices.DeleteFunc(s.held, func(held heldLock) bool { return held.owner == LockOwner(t) })
		s.deflate()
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
	key := lockKey{obj, forSynchronized}
	s := m.locks.stripe(key)
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.take(t, key), nil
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
