package libsystem

import (
	"errors"
	"testing"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// guest calls the library's functions in the sandbox, with no engine. It follows
// x86-64's convention, in which the first variadic arguments are in registers.
type guest struct {
	*cpu.Thread
	tables   builtin.Library
	traps    map[string]mem.Addr
	requests []event.Request
	output   []event.Output
}

const (
	memoryCap = 32 << 20
	budget    = 1 << 20
)

func newGuest(tb testing.TB) *guest {
	tb.Helper()
	space, err := mem.New(mem.Options{Limit: memoryCap})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = space.Close() })
	machine, err := cpu.NewMachine(space, cpu.NewABI(cpu.X86_64), cpu.NewSerial(), nil)
	if err != nil {
		tb.Fatal(err)
	}
	g, events := &guest{traps: map[string]mem.Addr{}}, new(event.System)
	events.Request.Observe(func(r event.Request) { g.requests = append(g.requests, r) })
	events.Output.Observe(func(o event.Output) { g.output = append(g.output, o) })
	g.tables = New(machine, Config{Host: NewSandbox(events), Events: events, Args: []string{"app"}, Platform: iOS, OSVersion: 15 << 16}).Builtin()
	if g.Thread, err = machine.NewThread(cpu.ThreadStackSize); err != nil {
		tb.Fatal(err)
	}
	return g
}

func (g *guest) call(name string, args ...uint64) (int, error) {
	for _, funcs := range g.tables.Funcs {
		if f := funcs[name]; f != nil && g.traps[name] == 0 {
			g.traps[name] = g.Machine.NewTrap(builtin.LibSystem, name, f).Addr
		}
	}
	if g.traps[name] == 0 {
		return 0, errors.New("no function is named " + name)
	}
	g.SetBudget(budget)
	result, err := g.Call(g.traps[name], args...)
	return int(result), err
}

func (g *guest) text(s string) uint64 { return uint64(g.NewCString(s)) }
