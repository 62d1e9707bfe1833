package premain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/premain-go/premain/internal/bundle"
	"github.com/premain-go/premain/internal/cpu/native"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/process"
)

// Program is a Mach-O program to run. It is not sandboxed: it has the caller's files.
type Program struct {
	// Path is an executable, or an app.
	Path string
	// Args follow the program's name. Env holds NAME=value entries, among which
	// the OBJC_ and DYLD_ variables work as on a Mac.
	Args, Env []string
	// Arch chooses the slice of a fat file. By default the fastest to run is taken.
	Arch string
	// Trace names classes. Each step in their lives is printed on Stderr, with a backtrace.
	Trace []string
	// A nil stream is the null device.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run launches a program, calls its main function and returns its exit status.
// If the program crashes, a report goes to its Stderr and the status is 128 plus
// the signal. An error means that it could not be started, or that ctx ended.
//
// x86-64 code runs on the host's own CPU and at fixed addresses, so a process runs
// one such program at a time. About one process in a thousand has Go's heap at
// those addresses, and gets an error; GOEXPERIMENT=norandomizedheapbase64 at build
// time rules that out.
func Run(ctx context.Context, program Program) (status int, err error) {
	options := bundle.Options{Unconfined: true}
	if program.Arch != "" {
		if options.Arch, err = macho.ParseArch(program.Arch); err != nil {
			return 0, err
		}
	}
	inputs, err := openFastest(ctx, program.Path, options)
	if err != nil {
		return 0, err
	}
	plan := inputs.Plans[0]
	if plan.Executable == nil {
		return 0, errors.Join(fmt.Errorf("%s: it is a library, not a program", program.Path), inputs.Close())
	}
	p, err := process.New(process.Config{
		Plan: plan, Mode: process.Run, Args: append([]string{program.Path}, program.Args...), Env: program.Env,
		Stdin: program.Stdin, Stdout: program.Stdout, Stderr: program.Stderr, Trace: program.Trace,
	})
	if err != nil {
		return 0, errors.Join(err, inputs.Close())
	}
	status, err = p.RunProgram(ctx)
	// A thread may be blocked in a read for ever, and a program's end waits for none.
	go func() { _, _ = p.Close(), inputs.Close() }()
	return status, err
}

// openFastest takes the x86-64 slice of a fat program, if the host can run it and
// the options leave the choice open.
func openFastest(ctx context.Context, path string, options bundle.Options) (*bundle.Inputs, error) {
	inputs, err := bundle.Open(ctx, []string{path}, options)
	if err != nil || options.Arch != 0 {
		return inputs, err
	}
	plan := inputs.Plans[0]
	if plan.Executable == nil || plan.Arch.CPU() == macho.X86_64.CPU() {
		return inputs, nil
	}
	if !slices.ContainsFunc(plan.Executable.Slices, func(s macho.Slice) bool { return s.Arch == macho.X86_64 }) || !native.Available() {
		return inputs, nil
	}
	if err := inputs.Close(); err != nil {
		return nil, err
	}
	options.Arch = macho.X86_64
	return bundle.Open(ctx, []string{path}, options)
}
