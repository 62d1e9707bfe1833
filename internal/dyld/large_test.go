package dyld_test

import (
	"testing"

	"github.com/premain-go/premain/internal/mem"
)

// A segment of several megabytes is filled and fixed up by two cores.
func TestLargeSegment(t *testing.T) {
	const slots = 700_000
	b := onMac(t)
	l := check(t, dylib(b, "lib", "int own = 1; void *table[700000] = {[0 ... 699999] = &own}, **start = table;"))
	table, m := l.pointer("start"), l.thread.Mem
	l.wantTarget("table", "lib:own")
	for i := range mem.Addr(slots) {
		if got := m.Ptr(table + 8*i); got != m.Ptr(table) {
			t.Fatalf("slot %d is %v", i, got)
		}
	}
	const pages = slots*8/(16<<10) + 1
	if got := l.ImageAt(table).Fixups; got.Rebases != slots+1 || got.DirtyPages != pages {
		t.Errorf("got %+v, want %d rebases in %d pages", got, slots+1, pages)
	}
}
