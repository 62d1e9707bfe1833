// Package cli is premain's command line: flags, exit statuses and the terminal.
// Each command is one file, whose constructor is listed in newRoot.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/premain-go/premain/internal/plaintext"
)

// exitStatus is an error that sets the exit status and prints nothing: the
// command has said what there was to say. Any other error is printed, and ends
// the process with statusUsage.
type exitStatus int

const (
	// statusFindings means that a finding is at or above the failing severity.
	statusFindings exitStatus = 1
	// statusUsage means bad usage or unreadable input.
	statusUsage exitStatus = 2
	// statusClosedPipe is what SIGPIPE would have given, had it not been ignored.
	statusClosedPipe exitStatus = 128 + 13
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs a command line, given without the program's name, and returns the
// exit status.
func Main(args []string) int {
	root := newRoot()
	root.SetArgs(shieldMethodNames(args))
	// Once the arguments are accepted, what fails is no longer a matter of usage.
	accepted := false
	root.PersistentPreRun = func(*cobra.Command, []string) { accepted = true }
	var cmd *cobra.Command
	err := interruptibly(func(ctx context.Context) (err error) {
		cmd, err = root.ExecuteContextC(ctx)
		return err
	})
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if isClosedPipe(err) {
		return int(statusClosedPipe)
	}
	fmt.Fprintln(os.Stderr, "premain:", plaintext.Lines(err.Error()))
	if !accepted {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	return int(statusUsage)
}

func isClosedPipe(err error) bool {
	const windowsNoData = syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && errors.Is(err, windowsNoData)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "premain",
		Short: "See what an iOS or macOS app does before main, on any OS",
		Long: `premain loads Mach-O apps as Apple's dynamic loader and Objective-C runtime do,
and tells what happens before main and what will break. It also runs Objective-C
programs. It needs no Mac and no Apple code.

Exit status: 0 fine; 1 an error was found; 2 bad usage or unreadable input.`,
		Example: `  premain demo                 launch the built-in example app
  premain launch MyApp.ipa     what happens before main, in order
  premain check MyApp.app      only the findings, for CI
  premain run main.m           compile and run an Objective-C program`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("premain {{.Version}}\n")
	// Help lists the commands in this order, which is that of a first visit.
	cobra.EnableCommandSorting = false
	root.AddCommand(
		newDemo(),
		newLaunch(),
		newCheck(),
		newDiff(),
		newDump(),
		newExplain(),
		newRun(),
		newCC(),
	)
	return root
}

// version is the module's, as the go command recorded it.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
