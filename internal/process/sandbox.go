package process

import (
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/sandbox"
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

func (p *Process) newSandbox() *sandbox.Sandbox {
	standIn := standin.New(standin.Config{
		Objects: p.objects, System: p.System, Events: &p.Events.System, OSVersion: p.OSVersion,
		Known: func(string) cpu.Func { return nil },
	})
	p.Runtime.Supply, p.System.CallPlaceholder = standIn.Supply, standIn.CallFunction
	return sandbox.New(sandbox.Config{
		Machine: p.Machine, Events: &p.Events, Loader: p.Loader, System: p.System, Objects: p.objects,
		RunHeld:           p.threads.RunHeld,
		DescribeException: func(_ *cpu.Thread, e object.ID) string { return p.objects.ClassNameOf(e) },
	})
}

// CodeOf is the code that a method implementation runs: for a block's, the block's function.
func (p *Process) CodeOf(imp mem.Addr) mem.Addr {
	if block := p.objects.BlockOfIMP(imp); block != 0 {
		return block.Function(p.Mem)
	}
	return imp
}
