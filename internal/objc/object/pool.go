package object

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
)

// A thread's autorelease pools are one stack of words in guest memory, in pages
// that are aligned to their size (AutoreleasePoolPage). A word is an object to
// release, or the boundary that a push left; a pool's token is the address of its
// boundary. So the next free word is all the state that a push or an autorelease
// needs, and when that is aligned, the page is full or there is none.
const (
	PoolPageSize = 4096
	// PoolFirstEntry is the offset of a page's first entry.
	PoolFirstEntry = 56
	PoolBoundary   = 0
	// An entry's bits from PoolRepeatShift up count its further releases.
	PoolRepeatShift = 48

	// PoolParentTop holds the top of the page before, or 0 in the first page.
	PoolParentTop = 0
	// PoolSpare holds an empty page to use next, so that a loop across the edge of a page allocates nothing.
	PoolSpare = 8
	// PoolPoppedEntry is written over entries, so that a stale token is no boundary.
	PoolPoppedEntry = 0xa3a3a3a3a3a3a3a3

	poolObjectMask = 1<<PoolRepeatShift - 1
	maxRepeats     = 0xffff
)

// The offsets, in a thread's specific data, of the state that fast paths share.
const (
	// TSDPoolTop is the address of the next free entry.
	TSDPoolTop = 43 * 8
	// TSDParkedObject is an object on its way from a callee to its caller, on arm64.
	TSDParkedObject = 44 * 8
	// TSDParkedReturn is the address to which the callee returned it. Bit 0 is set
	// if the object has yet to get its own -autorelease.
	TSDParkedReturn = 45 * 8
	// TSDReturnedRetained is 1 while such an object is on its way, on x86-64.
	TSDReturnedRetained = 46 * 8

	tsdHighWater = 47 * 8
)

func poolTop(t *cpu.Thread) mem.Addr { return t.Mem.Ptr(t.TSD + TSDPoolTop) }

func setPoolTop(t *cpu.Thread, top mem.Addr) { t.Mem.SetPtr(t.TSD+TSDPoolTop, top) }

// pageBelow is the page of the entry before top.
func pageBelow(top mem.Addr) mem.Addr { return (top - 1) &^ (PoolPageSize - 1) }

func isAtPageStart(top mem.Addr) bool { return top%PoolPageSize == PoolFirstEntry }

func hasNoPool(t *cpu.Thread) bool {
	top := poolTop(t)
	return top == 0 || isAtPageStart(top) && t.Mem.Ptr(pageBelow(top)+PoolParentTop) == 0
}

// nextPage begins the page that follows top, and gives its first entry.
func (m *Manager) nextPage(t *cpu.Thread, top mem.Addr) mem.Addr {
	if m.Options.On(objc.DebugPoolDepth) {
		m.notePoolDepth(t)
	}
	if top == 0 {
		// Apple's runtime makes no page for a first pool that stays empty, so ours must not look like a leak.
		return t.Mem.Heap.AllocHidden(PoolPageSize, 0) + PoolFirstEntry
	}
	page := t.Mem.Ptr(pageBelow(top) + PoolSpare)
	t.Mem.SetPtr(pageBelow(top)+PoolSpare, 0)
	if page == 0 {
		page = t.Alloc(PoolPageSize)
	}
	t.Mem.SetPtr(page+PoolParentTop, top)
	return page + PoolFirstEntry
}

// leavePage steps back from an empty page, which becomes the only spare.
func leavePage(t *cpu.Thread, page mem.Addr) {
	parentTop := t.Mem.Ptr(page + PoolParentTop)
	t.Free(t.Mem.Ptr(page + PoolSpare))
	t.Mem.SetPtr(page+PoolSpare, 0)
	t.Mem.SetPtr(pageBelow(parentTop)+PoolSpare, page)
	setPoolTop(t, parentTop)
}

func (m *Manager) addEntry(t *cpu.Thread, top, entry mem.Addr) (at mem.Addr) {
	if top%PoolPageSize == 0 {
		top = m.nextPage(t, top)
	}
	t.Mem.SetPtr(top, entry)
	setPoolTop(t, top+8)
	return top
}

// PushPool is objc_autoreleasePoolPush.
func (m *Manager) PushPool(t *cpu.Thread) (token mem.Addr, err error) {
	if err := m.unpark(t); err != nil {
		return 0, err
	}
	top := poolTop(t)
	if m.Options.On(objc.DebugPoolAllocation) && !isAtPageStart(top) {
		top = m.nextPage(t, top)
	}
	return m.addEntry(t, top, PoolBoundary), nil
}

func (m *Manager) addToPool(t *cpu.Thread, obj ID) error {
	if m.wouldLeak(t) {
		return m.Complainf(objc.DebugMissingPools, "MISSING POOLS: (%v) Object %v of class %s autoreleased with no pool in place - just leaking - "+
			"break on objc_autoreleaseNoPool() to debug", t.TSD, obj, m.ClassNameOf(obj))
	}
	if top := poolTop(t); !m.coalesce(top, obj) {
		m.addEntry(t, top, obj)
	}
	return nil
}

func (m *Manager) wouldLeak(t *cpu.Thread) bool {
	return m.Options.On(objc.DebugMissingPools) && hasNoPool(t)
}

// CoalesceDepth is how many entries an autorelease searches for its object.
func (m *Manager) CoalesceDepth() mem.Addr {
	switch {
	case m.Options.On(objc.DisableAutoreleaseCoalescing):
		return 0
	case m.Options.On(objc.DisableAutoreleaseCoalescingLRU) || m.Program.PredatesAutumn(2020):
		return 1
	}
	return 4
}

// coalesce counts one more release in a recent entry for obj, and moves it to the top.
func (m *Manager) coalesce(top mem.Addr, obj ID) bool {
	if top%PoolPageSize == 0 {
		return false
	}
	for at, limit := top, top-8*m.CoalesceDepth(); at > limit && !isAtPageStart(at); at -= 8 {
		entry := m.Mem.Ptr(at - 8)
		if entry == PoolBoundary {
			break
		}
		if entry&poolObjectMask != obj || entry>>PoolRepeatShift == maxRepeats {
			continue
		}
		m.Mem.Copy(at-8, at, uint64(top-at))
		m.Mem.SetPtr(top-8, entry+1<<PoolRepeatShift)
		return true
	}
	return false
}

// PopPool is objc_autoreleasePoolPop.
func (m *Manager) PopPool(t *cpu.Thread, token mem.Addr) error {
	if err := m.releaseParked(t); err != nil {
		return err
	}
	if !isPoolToken(t, token) {
		return m.reportBadPop(token)
	}
	if m.Options.On(objc.PrintPoolHighwater) {
		m.noteHighWater(t)
	}
	return m.releaseDownTo(t, token)
}

// isPoolToken also accepts the very first entry, whatever it holds: objects may
// be autoreleased with no pool, and popped with the token of one that has gone.
func isPoolToken(t *cpu.Thread, token mem.Addr) bool {
	for top := poolTop(t); top != 0; {
		page := pageBelow(top)
		parentTop := t.Mem.Ptr(page + PoolParentTop)
		if page+PoolFirstEntry <= token && token < top && token%8 == 0 && t.Mem.Ptr(token) == PoolBoundary {
			return true
		}
		if parentTop == 0 || t.Spend(1) != nil {
			return token == page+PoolFirstEntry
		}
		top = parentTop
	}
	return false
}

// releaseDownTo reads the top anew for each entry, since a -dealloc may autorelease more.
func (m *Manager) releaseDownTo(t *cpu.Thread, token mem.Addr) error {
	for top := poolTop(t); top != token && !hasNoPool(t); top = poolTop(t) {
		if isAtPageStart(top) {
			leavePage(t, pageBelow(top))
			continue
		}
		entry := t.Mem.Ptr(top - 8)
		t.Mem.SetU64(top-8, PoolPoppedEntry)
		setPoolTop(t, top-8)
		if entry != PoolBoundary {
			if err := m.releaseEntry(t, entry); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *Manager) releaseEntry(t *cpu.Thread, entry mem.Addr) error {
	releases := uint64(entry>>PoolRepeatShift) + 1
	for range releases {
		if err := m.Release(t, entry&poolObjectMask); err != nil {
			return err
		}
	}
	if err := m.releaseParked(t); err != nil {
		return err
	}
	return t.Spend(releases)
}

// InPool runs body inside an autorelease pool. As with @autoreleasepool, an
// exception leaves the pool for an outer one to pop.
func (m *Manager) InPool(t *cpu.Thread, body func() error) error {
	token, err := m.PushPool(t)
	if err != nil {
		return err
	}
	if err := body(); err != nil {
		return err
	}
	return m.PopPool(t, token)
}

// drainPools releases everything that a thread leaves behind.
func (m *Manager) drainPools(t *cpu.Thread) error {
	if err := m.releaseParked(t); err != nil || poolTop(t) == 0 {
		return err
	}
	if err := m.releaseDownTo(t, 0); err != nil {
		return err
	}
	page := pageBelow(poolTop(t))
	t.Free(t.Mem.Ptr(page + PoolSpare))
	t.Mem.Heap.FreeHidden(page)
	setPoolTop(t, 0)
	return nil
}
