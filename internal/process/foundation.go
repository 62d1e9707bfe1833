package process

import (
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/foundation"
)

func (p *Process) newFoundation() *foundation.Library {
	return foundation.New(foundation.Config{
		Objects: p.objects, Throw: p.exceptions.Throw, ServeMainQueue: p.threads.ServeMainQueue,
		Events: &p.Events.System, Log: p.nsLog, Symbolize: p.callStack,
		Zombies: slices.Contains(p.Env, "NSZombieEnabled=YES") || slices.Contains(p.Env, "NSZombieEnabled=1"),
	})
}

func (p *Process) nsLog(t *cpu.Thread, text string) {
	if p.Mode == Run {
		now := p.Machine.Sched.Now().Format("2006-01-02 15:04:05.000")
		text = fmt.Sprintf("%s %s[%d:%d] %s", now, path.Base(p.Args[0]), os.Getpid(), t.ID, text)
	}
	p.libc.Log(t, "NSLog", text)
}

func (p *Process) callStack(addrs []mem.Addr) []foundation.Frame {
	frames := make([]foundation.Frame, len(addrs))
	for i, frame := range p.Frames(addrs) {
		if frame.Function == "" {
			frame.Function = frame.Image
		}
		frames[i] = foundation.Frame{Image: frame.Image, Function: frame.Function, Offset: frame.Offset}
	}
	return frames
}
