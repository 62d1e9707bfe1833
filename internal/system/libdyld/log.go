package libdyld

import (
	"fmt"
	"strings"

	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
)

// ObserveForLogs prints the lines that the DYLD_PRINT_* variables of an
// environment ask for. A variable is on whatever its value.
func ObserveForLogs(events *event.Loader, env []string, printLine func(string)) {
	on := map[string]bool{}
	for _, setting := range env {
		if rest, ok := strings.CutPrefix(setting, "DYLD_PRINT_"); ok {
			name, _, _ := strings.Cut(rest, "=")
			on[name] = true
		}
	}
	logf := func(format string, args ...any) { printLine(fmt.Sprintf(format, args...)) }
	if on["ENV"] {
		for _, setting := range env {
			printLine(setting)
		}
	}
	if on["LIBRARIES"] || on["LOADERS"] {
		events.Loaded.Observe(func(e event.ImageRef) { logf("<%v> %s", e.UUID, e.Path) })
		events.Unloaded.Observe(func(e event.ImageRef) { logf("unloaded <%v> %s", e.UUID, e.Path) })
	}
	if on["SEGMENTS"] {
		events.SegmentMapped.Observe(func(e event.SegmentMapping) {
			logf("%16s (%s) 0x%012X->0x%012X %s", e.Name, permissions(e.Perm), uint64(e.Range.Start), uint64(e.Range.End), e.Image.Name)
		})
	}
	if on["SEARCHING"] {
		events.Searching.Observe(func(e event.LibrarySearch) { logf("find path %q", e.Path) })
		events.Attempted.Observe(func(e event.LibraryAttempt) {
			if logf("  possible path(%s): %q", e.Source, e.Path); e.Refusal == "" {
				logf("  found: %q", e.Path)
			}
		})
	}
	if on["BINDINGS"] {
		events.Bound.Observe(func(e event.SymbolBinding) {
			logf("<%s/bind> -> %v (%s/%s)", e.Importer.Name, e.Addr, e.Provider.Name, e.Symbol)
		})
	}
	if on["INTERPOSING"] {
		events.Interposed.Observe(func(e event.Interposition) {
			logf("%s has interposed '%s' to replacing binds to %v with %v", e.Image.Name, e.Symbol, e.Original, e.Replacement)
		})
	}
	if on["INITIALIZERS"] {
		events.Initializing.Observe(func(e event.InitializerCall) { logf("running initializer %v in %s", e.Addr, e.Image.Path) })
	}
	if on["NOTIFICATIONS"] {
		events.Notified.Observe(func(e event.LoaderNotification) {
			logf("%s notifier called with mh=%v, path=%s", e.Callback, e.Image.Header, e.Image.Path)
		})
	}
	if on["APIS"] {
		events.Called.Observe(printLine)
	}
}

func permissions(perm mem.Perm) string {
	letters := []byte("rwx")
	for i := range letters {
		if perm&(1<<i) == 0 {
			letters[i] = '.'
		}
	}
	return string(letters)
}
