package premain

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/premain-go/premain/internal/bundle"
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
	// A nil stream is the null device.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run launches a program, calls its main function and returns its exit status.
// If the program crashes, a report goes to its Stderr and the status is 128 plus
// the signal. An error means that it could not be started, or that ctx ended.
func Run(ctx context.Context, program Program) (status int, err error) {
	options := bundle.Options{Unconfined: true}
	if program.Arch != "" {
		if options.Arch, err = macho.ParseArch(program.Arch); err != nil {
			return 0, err
		}
	}
	inputs, err := bundle.OpenContext(ctx, []string{program.Path}, options)
	if err != nil {
		return 0, err
	}
	plan := inputs.Plans[0]
	if plan.Executable == nil {
		return 0, errors.Join(fmt.Errorf("%s: it is a library, not a program", program.Path), inputs.Close())
	}
	p, err := process.New(process.Config{
		Plan: plan, Mode: process.Run, Args: append([]string{program.Path}, program.Args...), Env: program.Env,
		Stdin: program.Stdin, Stdout: program.Stdout, Stderr: program.Stderr,
	})
	if err != nil {
		return 0, errors.Join(err, inputs.Close())
	}
	status, err = p.RunProgram(ctx)
	// A thread may be blocked in a read for ever, and a program's end waits for none.
	go func() { _, _ = p.Close(), inputs.Close() }()
	return status, err
}
