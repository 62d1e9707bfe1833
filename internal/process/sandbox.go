package process

import (
	"cmp"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/sandbox"
	"github.com/premain-go/premain/internal/system/device"
	"github.com/premain-go/premain/internal/system/foundation"
	"github.com/premain-go/premain/internal/system/index"
	"github.com/premain-go/premain/internal/system/libsystem"
	"github.com/premain-go/premain/internal/system/libthread"
	"github.com/premain-go/premain/internal/system/standin"
)

// threadConfig has the sandbox hold back and supervise what is not on the main thread.
func (p *Process) threadConfig() libthread.Config {
	config := libthread.Config{Symbol: p.System.Symbol}
	if p.Mode == Sandbox {
		config.Hold, config.Events = true, &p.Events.Threads
		config.Supervise = func(t *cpu.Thread, work event.Work, run cpu.Func) error { return p.Sandbox.RunWork(t, work, run) }
	}
	return config
}

func (p *Process) newDevice(host libsystem.Host) *device.Library {
	return device.New(device.Config{
		Foundation: p.foundation, Objects: p.objects, Loader: p.Loader, Plan: p.Plan, Events: &p.Events.System,
		Host: host, OSVersion: cmp.Or(p.OSVersion, index.Newest),
	})
}

func (p *Process) newSandbox() *sandbox.Sandbox {
	box := sandbox.New(sandbox.Config{
		Machine: p.Machine, Events: &p.Events, Loader: p.Loader, System: p.System, Objects: p.objects,
		Foundation: p.foundation, RunHeld: p.threads.RunHeld,
		Display: func(path string) string { return p.Plan.Store.Display(path) },
	})
	standIn := standin.New(standin.Config{
		Objects: p.objects, Foundation: p.foundation, System: p.System, Events: &p.Events.System,
		OSVersion: cmp.Or(p.OSVersion, index.Newest), Launched: box.Launched, DictionaryAt: p.device.DictionaryAt,
	})
	p.Runtime.Supply, p.System.CallPlaceholder = standIn.Supply, standIn.CallFunction
	p.foundation.Absent = func(t *cpu.Thread, method foundation.AbsentMethod) error { return standIn.CallMethod(t, method.Name) }
	return box
}
