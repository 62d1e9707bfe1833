package process

import (
	"context"
	"errors"
	"os"

	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/system/builtin"
)

// RunProgram launches the program, calls main and then exit, and returns the exit
// status. A crash is reported on Stderr, and its status is 128 + the signal. The
// error is for what is no doing of the program's, such as the end of ctx.
func (p *Process) RunProgram(ctx context.Context) (status int, err error) {
	if err = p.Launch(ctx); err == nil {
		defer context.AfterFunc(ctx, func() { p.Machine.Stop(context.Cause(ctx)) })()
		err = p.callMain()
	}
	// Whichever thread ended the process first decides.
	p.Machine.Stop(err)
	err = p.Machine.Stopped()
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*cpu.Exit](err); ok {
		return exit.Status & 0xff, nil
	}
	if failed, ok := errors.AsType[*dyld.Error](err); ok {
		p.logf("dyld[%d]: %s\n", os.Getpid(), failed.Message)
		return 128 + cpu.SIGABRT, nil
	}
	p.reportCrash(err)
	return 128 + p.SignalOf(err), nil
}

func (p *Process) callMain() (err error) {
	defer mem.Catch(&err)
	entry, kind, err := p.Loader.Entry()
	if err != nil {
		return err
	}
	var status uint64
	if kind == macho.EntryUnixThread {
		err = p.startUnixThread(entry)
	} else {
		status, err = p.Main.Call(entry, p.libc.MainArgs()...)
	}
	if err != nil {
		return err
	}
	_, err = p.Main.Call(p.System.Symbol("exit"), status)
	return err
}

// startUnixThread enters an old executable's start code, which finds argc and
// the three arrays on its stack, with no return address above them.
func (p *Process) startUnixThread(entry mem.Addr) error {
	args := p.libc.MainArgs()
	words := []uint64{args[0]}
	for _, array := range args[1:4] {
		for at := mem.Addr(array); ; at += 8 {
			if words = append(words, p.Mem.U64(at)); p.Mem.U64(at) == 0 {
				break
			}
		}
	}
	start := p.Machine.NewTrap(builtin.LibSystem, "start", func(t *cpu.Thread) error {
		sp := (t.StackPointer() - 8*mem.Addr(len(words))) &^ 15
		for i, word := range words {
			p.Mem.SetU64(sp+8*mem.Addr(i), word)
		}
		t.X[t.ABI.SP] = uint64(sp)
		return t.Jump(entry)
	})
	_, err := p.Main.Call(start.Addr)
	return err
}
