package premain_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/premain-go/premain"
)

func TestLaunchGivesEverythingBack(t *testing.T) {
	app := savedDemo(t)
	held := func() (gibibytes, files, goroutines int) {
		must(premain.Launch(t.Context(), []string{app}, premain.Options{}))(t)
		var pages int
		must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))(t)), &pages))(t)
		return pages * os.Getpagesize() >> 30, len(must(os.ReadDir("/proc/self/fd"))(t)), runtime.NumGoroutine()
	}
	size, files, goroutines := held()
	const launches = 20
	for range launches {
		held()
	}
	// A launch reserves 64 GiB of address space. Goroutines that are ending may linger.
	if s, f, g := held(); s >= size+32 || f > files || g >= goroutines+launches {
		t.Errorf("GiB, files and goroutines went from %d, %d, %d to %d, %d, %d", size, files, goroutines, s, f, g)
	}
	if maps := string(must(os.ReadFile("/proc/self/maps"))(t)); strings.Contains(maps, app) {
		t.Errorf("the app is still mapped:\n%s", maps)
	}
}
