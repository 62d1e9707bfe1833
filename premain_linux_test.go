package premain_test

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/fixture"
)

// holdings are what this process has of the host's.
type holdings struct{ reservedGiB, residentMiB, heapKiB, files, goroutines int }

func held(t *testing.T) holdings {
	debug.FreeOSMemory()
	var reserved, resident int
	fixture.Must(fmt.Sscan(string(fixture.Must(os.ReadFile("/proc/self/statm"))(t)), &reserved, &resident))(t)
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return holdings{
		reservedGiB: reserved * os.Getpagesize() >> 30, residentMiB: resident * os.Getpagesize() >> 20, heapKiB: int(stats.HeapAlloc >> 10),
		files: len(fixture.Must(os.ReadDir("/proc/self/fd"))(t)), goroutines: runtime.NumGoroutine(),
	}
}

func TestThousandLaunchesGiveEverythingBack(t *testing.T) {
	app := savedDemo(t)
	launch := func(times int) holdings {
		for range times {
			fixture.Must(premain.Launch(t.Context(), []string{app}, premain.Options{}))(t)
		}
		return held(t)
	}
	before, after := launch(50), launch(1000)
	t.Logf("from %+v to %+v", before, after)
	// One launch reserves 64 GiB of address space. Goroutines that are ending may linger.
	if after.reservedGiB >= before.reservedGiB+32 || after.residentMiB > before.residentMiB+32 ||
		after.heapKiB > before.heapKiB+256 || after.files > before.files || after.goroutines > before.goroutines+20 {
		t.Error("the process grew")
	}
	if maps := string(fixture.Must(os.ReadFile("/proc/self/maps"))(t)); strings.Contains(maps, app) {
		t.Errorf("the app is still mapped:\n%s", maps)
	}
}
