package process

import (
	"errors"
	"slices"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/cpu"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/mem"
	"github.com/premain-go/premain/internal/objc/object"
	"github.com/premain-go/premain/internal/system/builtin"
	"github.com/premain-go/premain/internal/system/device"
	"github.com/premain-go/premain/internal/system/fastpath"
	"github.com/premain-go/premain/internal/system/foundation"
	"github.com/premain-go/premain/internal/system/libdyld"
	"github.com/premain-go/premain/internal/system/libobjc"
	"github.com/premain-go/premain/internal/system/libsystem"
	"github.com/premain-go/premain/internal/system/libthread"
)

// libraries are the built-in libraries that the process itself calls.
type libraries struct {
	libc       *libsystem.Library
	threads    *libthread.Library
	objects    *object.Manager
	libobjc    *libobjc.Library
	exceptions *libobjc.Exceptions
	fastPaths  fastpath.Set
	foundation *foundation.Library
	device     *device.Library
}

// addLibraries makes the built-in libraries, and tells each what it needs of the others.
func (p *Process) addLibraries() {
	host := libsystem.NewSandbox(&p.Events.System)
	env := []string(nil)
	if p.Mode == Run {
		host, env = libsystem.NewRealHost(p.Stdin, p.Stdout, p.Stderr), p.Env
	}
	dl := libdyld.New(p.Machine, p.Loader, &p.Events.Loader)
	// A thread's variables are destroyed first, and freed after all other destructors.
	p.Machine.OnThreadExit(dl.DestroyThreadLocals)
	defer p.Machine.OnThreadExit(dl.EndThread)
	p.libc = libsystem.New(p.Machine, libsystem.Config{
		Host: host, Events: &p.Events.System, Args: p.Args, Env: env,
		Platform: uint32(p.Plan.Platform), OSVersion: uint32(p.OSVersion),
		BeforeExit: dl.DestroyThreadLocals,
		Describe:   func(t *cpu.Thread, obj mem.Addr) (string, error) { return p.foundation.DescribeForC(t, obj) },
		CopyBlock: func(t *cpu.Thread, block mem.Addr) (mem.Addr, error) {
			copied, err := p.objects.CopyBlock(t, object.Block(block))
			return mem.Addr(copied), err
		},
	})
	p.threads = libthread.New(p.Machine, p.threadConfig())
	// Pools drain after the destructors of thread keys, so objects come later.
	p.objects = object.New(p.Runtime)
	p.libobjc = libobjc.New(p.objects)
	p.System.Add(p.libc.Builtin(), dl.Builtin(), p.threads.Builtin(), p.libobjc.Blocks(), p.libobjc.Builtin(), p.libobjc.API(p.openMessageLog))
	if _, native := p.Machine.Engine.(cpu.FastPaths); native && !slices.Contains(p.Env, "PREMAIN_FAST_PATHS=0") {
		p.System.Add(p.fastPaths.Attach(fastpath.Libraries{Objects: p.objects, C: p.libc, Threads: p.threads}))
	}
	cxx := p.newCxx()
	p.exceptions = libobjc.NewExceptions(p.objects, cxx)
	p.System.Add(append(cxx.Libraries(), p.exceptions.Builtin())...)
	p.foundation = p.newFoundation()
	p.device = p.newDevice(host)
	p.System.AddFoundation(func() []builtin.Library {
		return []builtin.Library{p.foundation.Builtin(), p.device.Builtin()}
	})
}

// Builtins lists what the built-in libraries export on either CPU, for the SDK.
// The functions in the tables cannot be called.
func Builtins() (libraries []builtin.Library, err error) {
	for _, arch := range [...]macho.Arch{macho.ARM64, macho.X86_64} {
		p, failed := New(Config{Plan: &bundle.Plan{Target: bundle.Target{Arch: arch, Platform: macho.MacOS}}})
		if failed != nil {
			return nil, failed
		}
		libraries = append(libraries, p.System.Libraries()...)
		err = errors.Join(err, p.Close())
	}
	return libraries, err
}
