package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/cpu/native"
	"github.com/premain-go/premain/internal/sdk"
)

func newRun() *cobra.Command {
	var program premain.Program
	var compilerFlags []string
	cmd := &cobra.Command{
		Use:   "run [flags] PROGRAM [ARG...]",
		Short: "Run a Mach-O program, or compile sources and run them",
		Long: `Launch a Mach-O program and call its main function. PROGRAM may instead be one
or more .m, .mm, .c or .cpp files, which are compiled first, as by premain cc.
As with clang, ARC is off unless --cflag -fobjc-arc is given.

The program is not sandboxed. OBJC_ and DYLD_ variables work as on a Mac; set
OBJC_HELP=YES for a list. premain exits as the program does, and with 128 plus the
signal if it crashes.`,
		Example: `  premain run main.m
  premain run --cflag -fobjc-arc main.m model.m
  premain run --trace Person main.m
  premain run ./tool --verbose input.txt
  OBJC_PRINT_LOAD_METHODS=YES premain run main.m`,
		Args:                  needsArguments(1, "a Mach-O program, or the sources of one"),
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := native.ClaimAddresses(); err != nil {
				return err
			}
			sources := slices.IndexFunc(args, func(arg string) bool { return !sdk.IsSource(arg) })
			if sources < 0 {
				sources = len(args)
			}
			program.Path, program.Args = args[0], args[max(sources, 1):]
			if sources > 0 {
				path, remove, err := compile(cmd, program.Arch, append(compilerFlags, args[:sources]...))
				if err != nil {
					return err
				}
				defer remove()
				program.Path = path
			}
			program.Env, program.Stdin, program.Stdout, program.Stderr = os.Environ(), os.Stdin, os.Stdout, os.Stderr
			status, err := premain.Run(cmd.Context(), program)
			if err == nil && status != 0 {
				return exitStatus(status)
			}
			return err
		},
	}
	// Whatever follows the program is its own.
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&program.Arch, "arch", "", "run the slice, or compile, for this `CPU`: arm64 or x86_64 (default the fastest here)")
	cmd.Flags().StringArrayVar(&compilerFlags, "cflag", nil, "pass a `FLAG` to clang when compiling sources (repeatable)")
	cmd.Flags().StringArrayVar(&program.Trace, "trace", nil, "print each step that touches this `CLASS`, with a backtrace (repeatable)")
	completeFlag(cmd, "arch", "arm64", "x86_64")
	completeFlag(cmd, "cflag")
	completeFlag(cmd, "trace")
	return cmd
}

func compile(cmd *cobra.Command, arch string, args []string) (program string, remove func(), err error) {
	compiler, err := NewCompiler()
	if err != nil {
		return "", nil, err
	}
	choosesCPU := func(arg string) bool {
		return arg == "-arch" || strings.HasPrefix(strings.TrimLeft(arg, "-"), "target") && !sdk.IsSource(arg)
	}
	if arch == "" && native.Available() && !slices.ContainsFunc(args, choosesCPU) {
		arch = "x86_64"
	}
	if arch != "" {
		args = append(args, "-arch", arch)
	}
	program, remove, err = compiler.Program(cmd.Context(), sdk.Job{Args: args, Stdout: cmd.ErrOrStderr(), Stderr: cmd.ErrOrStderr()})
	return program, remove, clangStatus(err)
}
