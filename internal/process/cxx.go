package process

import (
	"cmp"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/libcxx"
	"github.com/premain-go/premain/internal/unwind"
)

// newCxx makes the unwinder, and the C++ runtime that rests on it.
func (p *Process) newCxx() *libcxx.Runtime {
	unwinder := unwind.New(p.Machine, p.unwindTables)
	p.Machine.Backtrace = unwinder.Backtrace
	p.Events.Loader.Unloaded.Observe(func(event.ImageRef) { unwinder.Forget() })
	return libcxx.New(libcxx.Config{
		Machine: p.Machine, Unwinder: unwinder, Lookup: p.System.Symbol, Replacement: p.ownDefinition,
		Fatal: func(t *cpu.Thread, line string) error { return cmp.Or(p.libc.Stderr(t, line+"\n"), cpu.Abort(line)) },
	})
}

func (p *Process) unwindTables(pc mem.Addr) (unwind.Tables, bool) {
	image := p.Loader.ImageAt(pc)
	if image == nil {
		return unwind.Tables{}, false
	}
	return unwind.Tables{
		Header: image.Header, Compact: image.Section("__TEXT", "__unwind_info"), DWARF: image.Section("__TEXT", "__eh_frame"),
	}, true
}

// ownDefinition is the first export with a C name that is not the system's, or 0.
func (p *Process) ownDefinition(t *cpu.Thread, name string) mem.Addr {
	for _, image := range p.Loader.Images() {
		if image.System {
			continue
		}
		if addr, found, _ := p.Loader.Lookup(t, dyld.ImageOnly, image, "_"+name, nil); found {
			return addr
		}
	}
	return 0
}
