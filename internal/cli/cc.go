package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/premain-go/premain/internal/process"
	"github.com/premain-go/premain/internal/sdk"
)

func newCC() *cobra.Command {
	return &cobra.Command{
		Use:   "cc ARG...",
		Short: "Run clang and ld64.lld with the built-in SDK",
		Long: `Compile and link C, C++, Objective-C and assembly into Mach-O files, with
premain's own headers and libraries. The arguments are clang's.

The target is arm64 and macOS 13 unless -arch, -target or -m...-version-min says
otherwise. Several -arch make a fat file. libSystem and libobjc are always linked;
Foundation and libc++ are linked when the program uses them.

clang and ld64.lld must be on PATH; PREMAIN_CLANG names another clang.`,
		Example: `  premain cc -fobjc-arc main.m -o main
  premain cc -dynamiclib -install_name @rpath/libKit.dylib kit.m -o libKit.dylib
  premain cc -arch arm64 -arch x86_64 main.m -o universal
  premain cc -miphoneos-version-min=15 -c view.m`,
		Args:                  needsArguments(1, "the files to compile, with any flags for clang"),
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(args, "--help") || args[0] == "-h" {
				return cmd.Help()
			}
			compiler, err := NewCompiler()
			if err != nil {
				return err
			}
			return clangStatus(compiler.Run(cmd.Context(), sdk.Job{
				Args: args, Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(),
			}))
		},
	}
}

// NewCompiler makes the compiler of premain cc, whose SDK offers the built-in libraries.
func NewCompiler() (*sdk.Compiler, error) {
	libraries, err := process.Builtins()
	if err != nil {
		return nil, err
	}
	return sdk.NewCompiler(libraries)
}

// clangStatus passes on the status of a clang that has reported its own errors.
func clangStatus(err error) error {
	if failed, ok := errors.AsType[*sdk.FailedError](err); ok {
		return exitStatus(failed.Status)
	}
	return err
}
