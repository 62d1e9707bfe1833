package premain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/process"
	"github.com/premain-go/premain/internal/sandbox"
	"github.com/premain-go/premain/internal/system/sysroot"
)

// Options adjust a launch. The zero value stands for a device with the newest OS.
type Options struct {
	// Arch ("arm64", "arm64e", "x86_64") and Platform ("ios", "ios-simulator",
	// "macos" ...) choose among the slices of a fat file or an .xcframework. The
	// default is arm64 for a device, else any arm64, else x86_64.
	Arch, Platform string
	// OSVersion is that of the device, such as "16.4".
	OSVersion string
	// NoExec lists +load methods and C initializers, and does not run them. By
	// default arm64 ones run in an interpreter that is cut off from the host.
	NoExec bool
	// Calls are messages to send after the launch, under the same observation:
	// `+[SDK startWithKey:@"abc"]`, `[[SDK shared] start]`.
	Calls []string
	// Sysroot is an SDK, or a tree of real libraries, that decides which system
	// libraries and symbols exist.
	Sysroot string
	// DSYMs and LinkMaps name stripped functions, and the pod or package that code came
	// from. Each is one dSYM or link map, or a folder or zip in which they are sought.
	DSYMs, LinkMaps []string

	// Env holds OBJC_ and DYLD_ variables for the runtime and the loader, as
	// NAME=value. Nothing is taken from the host's environment.
	Env []string
	// Log receives what OBJC_PRINT_ and DYLD_PRINT_ variables ask for.
	Log io.Writer
	// Progress, if set, is told of each step as it begins, in words for a person,
	// and of the end by "". Calls may come from several goroutines at once.
	Progress func(step string)

	// FS, if set, holds the paths in place of the host's file system.
	FS fs.FS
}

// begin announces the first step of some work, and returns the way to announce its
// end. From then on o.Progress is not nil, and ignores the ends of the work's parts.
func (o *Options) begin(step string) (end func()) {
	tell := o.Progress
	if tell == nil {
		tell = func(string) {}
	}
	o.Progress = func(step string) {
		if step != "" {
			tell(step)
		}
	}
	tell(step)
	return func() { tell("") }
}

// logs reports whether the launches may write logs, which must not mingle.
func (o Options) logs() bool { return o.Log != nil && len(o.Env) > 0 }

// open plans the launches.
func (o Options) open(ctx context.Context, paths []string) (_ *bundle.Inputs, err error) {
	if len(paths) == 0 {
		return nil, errors.New("no path was given")
	}
	var choice bundle.Options
	if o.Arch != "" {
		if choice.Arch, err = macho.ParseArch(o.Arch); err != nil {
			return nil, err
		}
	}
	if o.Platform != "" {
		if choice.Platform, err = macho.ParsePlatform(o.Platform); err != nil {
			return nil, err
		}
	}
	if o.FS != nil {
		return bundle.OpenFS(o.FS, paths, choice)
	}
	return bundle.Open(ctx, paths, choice)
}

// config is what the launches have in common. Its Sysroot, if any, must be closed.
func (o Options) config() (config process.Config, err error) {
	config = process.Config{Mode: process.Sandbox, Env: o.Env, Stderr: o.Log}
	if o.NoExec {
		config.Mode = process.Inspect
	}
	for _, text := range o.Calls {
		call, err := sandbox.ParseCall(text)
		if err != nil {
			return config, err
		}
		config.Calls = append(config.Calls, call)
	}
	if o.OSVersion != "" {
		if config.OSVersion, err = macho.ParseVersion(o.OSVersion); err != nil {
			return config, err
		}
	}
	if o.Sysroot != "" {
		if config.Sysroot, err = sysroot.Open(o.Sysroot); err != nil {
			return config, fmt.Errorf("sysroot: %w", err)
		}
	}
	return config, nil
}
