package object

import (
	"fmt"
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
)

// poolPages gives the entries of each of a thread's pages, oldest first.
func poolPages(t *cpu.Thread) (pages []mem.Range, entries uint64) {
	for top := poolTop(t); top != 0 && t.Spend(PoolPageSize/8) == nil; top = t.Mem.Ptr(pageBelow(top) + PoolParentTop) {
		page := mem.Range{Start: pageBelow(top) + PoolFirstEntry, End: top}
		pages, entries = append(pages, page), entries+page.Size()/8
	}
	slices.Reverse(pages)
	return pages, entries
}

// PrintPools is _objc_autoreleasePoolPrint.
func (m *Manager) PrintPools(t *cpu.Thread) error {
	if err := m.unpark(t); err != nil {
		return err
	}
	const rule = "##############"
	pages, entries := poolPages(t)
	m.Logf(rule)
	m.Logf("AUTORELEASE POOLS for thread %v", t.TSD)
	m.Logf("%d releases pending.", entries)
	for i, page := range pages {
		m.Logf("[%v]  ................  PAGE %s %s %s", page.Start-PoolFirstEntry,
			when(page.End%PoolPageSize == 0, "(full)"), when(i == len(pages)-1, "(hot)"), when(i == 0, "(cold)"))
		for at := page.Start; at < page.End; at += 8 {
			entry := t.Mem.Ptr(at)
			if entry == PoolBoundary {
				m.Logf("[%v]  ################  POOL %v", at, at)
				continue
			}
			obj, releases := entry&poolObjectMask, uint64(entry>>PoolRepeatShift)+1
			m.Logf("[%v]  %16v  %s%s", at, obj, m.ClassNameOf(obj), when(releases > 1, fmt.Sprintf("  autorelease count %d", releases)))
		}
	}
	m.Logf(rule)
	return nil
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// highWaterStep keeps a growing pool from being reported at every pop.
const highWaterStep = 256

func (m *Manager) noteHighWater(t *cpu.Thread) {
	_, entries := poolPages(t)
	if entries <= t.Mem.U64(t.TSD+tsdHighWater)+highWaterStep {
		return
	}
	t.Mem.SetU64(t.TSD+tsdHighWater, entries)
	m.Logf("POOL HIGHWATER: new high water mark of %d pending releases for thread %v:", entries, t.TSD)
	for _, frame := range t.Backtrace() {
		m.Logf("POOL HIGHWATER:     %v", frame)
	}
}

// notePoolDepth is called before a page is added. A device sends this line to
// the system's log, so it is printed only if the option is set.
func (m *Manager) notePoolDepth(t *cpu.Thread) {
	if pages, _ := poolPages(t); len(pages) == m.Options.PoolDepth && !m.reportedDeepPool.Swap(true) {
		m.Logf("Large Autorelease Pool")
	}
}

func (m *Manager) reportBadPop(token mem.Addr) error {
	if !m.reportedBadPop.Swap(true) {
		m.Logf("Invalid or prematurely-freed autorelease pool %v. Set a breakpoint on objc_autoreleasePoolInvalid to debug.", token)
	}
	if m.Program.PredatesAutumn(2016) && !m.Options.On(objc.DebugPoolAllocation) {
		return nil
	}
	return m.Fatalf("Invalid autorelease pools are a fatal error")
}
