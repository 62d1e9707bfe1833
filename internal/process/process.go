// Package process wires one launch together: an address space, an engine, the
// built-in libraries, the loader and the Objective-C runtime.
//
// Every command launches through it. They differ in the Mode, and in what they
// observe.
package process

import (
	"context"
	"errors"
	"io"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/debuginfo"
	"github.com/premain-go/premain/internal/dyld"
	"github.com/premain-go/premain/internal/event"
	"github.com/premain-go/premain/internal/link"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc"
	"github.com/premain-go/premain/internal/sandbox"
	"github.com/premain-go/premain/internal/system"
	"github.com/premain-go/premain/internal/system/sysroot"
)

// Mode is what becomes of guest code.
type Mode uint8

// The modes. The first two stand for a launch on a device and go on after a fault.
const (
	// Inspect lists initializers and runs none.
	Inspect Mode = iota
	// Sandbox runs initializers, cut off from the host.
	Sandbox
	// Run runs a program for real, and fails as a Mac would.
	Run
)

// Config describes a launch.
type Config struct {
	Plan *bundle.Plan
	Mode Mode
	// Args begins with the program's name. Env holds NAME=value entries.
	Args, Env []string
	// The streams are the guest's under Run. In the other modes, Stderr gets only
	// the logs that OBJC_PRINT_ and DYLD_PRINT_ variables ask for. Each may be nil.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Trace names classes whose every step is printed on Stderr.
	Trace []string
	// OSVersion is that of the device; 0 is the newest.
	OSVersion macho.Version
	Sysroot   *sysroot.Root
	// Calls are sent after a launch in the sandbox.
	Calls []sandbox.Call
	Debug *debuginfo.Set
}

// Process is one launch. Add observers to Events, call Launch, look at the rest,
// and Close it.
type Process struct {
	Config
	Events  event.Bus
	Mem     *mem.Space
	Machine *cpu.Machine
	// Main is the main thread, which runs on the goroutine that calls Launch.
	Main    *cpu.Thread
	System  *system.System
	Loader  *dyld.Loader
	Runtime *objc.Runtime
	// Sandbox is nil in the other modes.
	Sandbox *sandbox.Sandbox

	libraries
	linked map[*bundle.File]*link.Image
}

// MemoryLimit caps the guest memory of a launch that is not a Run.
const MemoryLimit = 1 << 30

// New prepares a launch.
func New(config Config) (_ *Process, err error) {
	p := &Process{Config: config, linked: map[*bundle.File]*link.Image{}}
	if len(p.Args) == 0 {
		p.Args = []string{programPath(config.Plan)}
	}
	if err := p.newMachine(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, p.Mem.Close())
		}
	}()
	defer mem.Catch(&err)

	plan, analyze := p.Plan, p.Mode != Run
	var root *sysroot.System
	if p.Sysroot != nil {
		root = p.Sysroot.For(plan.Arch, plan.Platform)
	}
	p.System = system.New(system.Config{
		Machine: p.Machine, Platform: plan.Platform, OSVersion: p.OSVersion, Sysroot: root, Analyze: analyze,
	})
	p.Loader = dyld.New(dyld.Config{
		Machine: p.Machine, Plan: plan, System: p.System, Events: &p.Events.Loader,
		RunInitializer: p.runInitializer, KeepGoing: analyze, OSVersion: p.OSVersion, Env: p.Env,
		InitSystem: p.startRuntime, InitializerArgs: p.initializerArgs, Link: p.link, Debug: p.Debug,
		AtExit:   func(function, image mem.Addr) { p.libc.AtExit(function, 0, image) },
		Finalize: func(t *cpu.Thread, image mem.Range) error { return p.libc.Finalize(t, image) },
	})
	p.Runtime = objc.New(objc.Config{
		Machine: p.Machine, Options: objc.ParseOptions(p.Env), Events: &p.Events.Runtime, System: p.System,
		Program:        objc.Program{Platform: plan.Platform, SignsPointers: plan.Arch == macho.ARM64E},
		RunInitializer: p.runInitializer, Analyze: analyze,
	})
	p.addLibraries()
	if p.Mode == Sandbox {
		p.Sandbox = p.newSandbox()
	}
	p.Main, err = p.Machine.NewThread(cpu.MainStackSize)
	return p, err
}

func programPath(plan *bundle.Plan) string {
	if plan.Executable == nil {
		return "Host"
	}
	return plan.Executable.Path
}

// Launch does all that comes before main. In the sandbox, queued work and Calls follow.
func (p *Process) Launch(ctx context.Context) (err error) {
	defer context.AfterFunc(ctx, func() { p.Machine.Stop(context.Cause(ctx)) })()
	defer mem.Catch(&err)
	p.observeForLogs()
	p.observeForTrace()
	if err := p.Loader.Launch(p.Main); err != nil {
		return err
	}
	if p.Sandbox != nil {
		if err := p.Sandbox.AfterLaunch(p.Main, p.Calls); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// Open loads a library after the launch, as if the executable had called dlopen.
func (p *Process) Open(ctx context.Context, file *bundle.File) (err error) {
	defer context.AfterFunc(ctx, func() { p.Machine.Stop(context.Cause(ctx)) })()
	defer mem.Catch(&err)
	if _, err := p.Loader.OpenFile(p.Main, file); err != nil {
		return err
	}
	return context.Cause(ctx)
}

// Close ends the guest's threads and frees its memory. Strings that are views of
// guest memory die with it.
func (p *Process) Close() error {
	p.Machine.Shutdown(p.Main)
	return errors.Join(p.libc.Close(), p.Mem.Close())
}

// runInitializer is the event.InitializerRunner of the loader and the runtime.
func (p *Process) runInitializer(t *cpu.Thread, init event.Initializer, args ...uint64) (err error) {
	if p.Sandbox != nil {
		return p.Sandbox.RunInitializer(t, init, args...)
	}
	p.Events.Process.InitializerBegan.Emit(init)
	ended := event.InitializerEnded{Initializer: init, Outcome: event.NotRun}
	if p.Mode == Run {
		before := t.Instructions()
		_, err = t.Call(init.Addr, args...)
		ended.Outcome, ended.Instructions = event.Completed, t.Instructions()-before
		if err != nil {
			ended.Outcome = event.Crashed
		}
	}
	p.Events.Process.InitializerEnded.Emit(ended)
	return err
}

func (p *Process) initializerArgs() []uint64 {
	if p.Machine.Engine == nil {
		return nil
	}
	return p.libc.MainArgs()
}
