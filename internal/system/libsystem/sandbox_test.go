package libsystem

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
)

func TestSandboxRefusesAndAnnounces(t *testing.T) {
	dir := t.TempDir()
	existing, fresh := filepath.Join(dir, "existing"), filepath.Join(dir, "fresh")
	if err := os.WriteFile(existing, []byte("kept"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOSTS_OWN", "1")
	g := newGuest(t)
	scratch := uint64(g.Alloc(1024))
	for _, c := range []struct {
		function, subject string
		second            uint64
		result            int
		kind              event.RequestKind
	}{
		{"open", existing, oReadOnly, -1, event.FileRequest},
		{"open", fresh, oWriteOnly | oCreate, -1, event.FileRequest},
		{"fopen", existing, g.text("w"), 0, event.FileRequest},
		{"stat", existing, scratch, -1, event.FileRequest},
		{"unlink", existing, 0, -1, event.FileRequest},
		{"truncate", existing, 0, -1, event.FileRequest},
		{"mkdir", fresh, 0o777, -1, event.FileRequest},
		{"opendir", dir, 0, 0, event.FileRequest},
		{"realpath", existing, scratch, 0, event.FileRequest},
		{"getenv", "HOSTS_OWN", 0, 0, event.EnvironmentRequest},
		{"system", "true", 0, -1, event.ProcessRequest},
		{"gethostbyname", "name.invalid", 0, 0, event.NetworkRequest},
		{"sysctlbyname", "hw.machine", 0, 0, event.DeviceRequest},
	} {
		g.requests = nil
		result, err := g.call(c.function, g.text(c.subject), c.second, 0, 0)
		want := []event.Request{{Thread: g.Thread, Kind: c.kind, Function: c.function, Argument: c.subject, MadeUp: true}}
		if err != nil || result != c.result || !slices.Equal(g.requests, want) {
			t.Errorf("%s(%q) = %d, %v, with requests %+v", c.function, c.subject, result, err, g.requests)
		}
	}
	entries, _ := os.ReadDir(dir)
	if content, _ := os.ReadFile(existing); string(content) != "kept" || len(entries) != 1 {
		t.Errorf("the host's files changed: %q, %v", content, entries)
	}
}

func TestSandboxOutputBecomesEventsAtOnce(t *testing.T) {
	g := newGuest(t)
	_, printed := g.call("printf", g.text("%d left"), 3)
	_, written := g.call("write", 2, g.text("raw"), 3)
	_, logged := g.call("syslog", 0, g.text("line"))
	want := []event.Output{
		{Thread: g.Thread, Source: "stdout", Text: "3 left"},
		{Thread: g.Thread, Source: "stderr", Text: "raw"},
		{Thread: g.Thread, Source: "syslog", Text: "line\n"},
	}
	if err := errors.Join(printed, written, logged); err != nil || !slices.Equal(g.output, want) {
		t.Errorf("got %+v, %v", g.output, err)
	}
}

func TestSandboxStopsWhatHasNoBound(t *testing.T) {
	g := newGuest(t)
	for _, c := range []struct {
		function string
		args     []uint64
		want     error
	}{
		{"malloc", []uint64{2 * memoryCap}, mem.ErrOutOfMemory},
		{"mmap", []uint64{0, 2 * memoryCap, 3, mapAnonymous | mapPrivate, 0, 0}, mem.ErrOutOfMemory},
		{"printf", []uint64{g.text("%2000000000d"), 1}, cpu.ErrBudget},
		{"snprintf", []uint64{0, 0, g.text("%.2000000000d"), 1}, cpu.ErrBudget},
		{"pause", nil, cpu.ErrDeadlock},
		{"poll", []uint64{0, 0, 1<<32 - 1}, cpu.ErrBudget},
	} {
		if _, err := g.call(c.function, c.args...); !errors.Is(err, c.want) {
			t.Errorf("%s ended with %v, want %v", c.function, err, c.want)
		}
	}
}

func TestAvailabilityFollowsTheConfiguredVersion(t *testing.T) {
	g := newGuest(t)
	for _, c := range [][4]uint64{{iOS, 15, 0, 1}, {iOS, 15, 1, 0}, {iOS, 9, 3, 1}, {macOS, 99, 0, 1}} {
		if got, err := g.call("__isPlatformVersionAtLeast", c[0], c[1], c[2], 0); err != nil || got != int(c[3]) {
			t.Errorf("platform %d, version %d.%d: got %d, %v", c[0], c[1], c[2], got, err)
		}
	}
}

func TestNoNameIsInTwoTables(t *testing.T) {
	seen := map[string]bool{}
	for _, funcs := range newGuest(t).tables.Funcs {
		for name, f := range funcs {
			if seen[name] || f == nil {
				t.Errorf("%s is declared twice, or is an alias of nothing", name)
			}
			seen[name] = true
		}
	}
}

// Whatever its arguments, a function returns or fails: it neither panics nor hangs.
func TestWrongArgumentsEndAsErrors(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range newGuest(t).tables.Funcs {
		g := newGuest(t)
		for _, name := range slices.Sorted(maps.Keys(g.tables.Funcs[i])) {
			for range 60 {
				// Pages of their own keep an overrun from the heap that the test uses.
				page, err := g.Mem.Allocate(mem.PageSize, mem.ReadWrite)
				if err != nil {
					t.Fatal(err)
				}
				g.Mem.SetCString(page+64, "%d -a %s/XX 1.5")
				values := []uint64{0, 1, 2, 3, 8, 100, 1 << 31, 1 << 63, 1<<64 - 1, uint64(page), uint64(page), uint64(page + 64), uint64(page + 64)}
				var args [6]uint64
				for i := range args {
					args[i] = values[random.IntN(len(values))]
				}
				func() {
					defer func() {
						if r := recover(); r != nil {
							t.Fatalf("%s%#x panicked: %v", name, args, r)
						}
					}()
					_, _ = g.call(name, args[:]...)
				}()
				if err := g.Mem.Release(page, mem.PageSize); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}
