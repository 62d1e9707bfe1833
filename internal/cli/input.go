package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/macho"
	"github.com/premain-go/premain/internal/objc"
)

// pathsHelp is for the long help of each command that takes a PATH.
const pathsHelp = `PATH is a Mach-O file (thin or fat), .app, .appex, .framework, .xcframework,
.xcarchive, .bundle, .ipa, .zip, .a or .o. Several make one process: libraries are
opened after the executable has launched, or linked into an empty app if there is none.`

// inputFlags are those of every command that loads binaries.
type inputFlags struct {
	chosen premain.Options
	env    []string
}

// register adds the flags that choose what is loaded, and on what device.
func (f *inputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.chosen.Arch, "arch", "", "take the slice for this `CPU`: arm64, arm64e or x86_64")
	flags.StringVar(&f.chosen.Platform, "platform", "", "take the slice for this `OS`: ios, ios-simulator, macos, ...")
	flags.StringVar(&f.chosen.OSVersion, "os-version", "", "the device's OS `VERSION` (default the newest)")
	flags.StringVar(&f.chosen.Sysroot, "sysroot", "", "an SDK, or a `DIR` of real libraries, that says which system symbols exist")
	completeFlag(cmd, "arch", "arm64", "arm64e", "x86_64")
	completeFlagWith(cmd, "platform", platformNames)
	completeFlag(cmd, "os-version")
	_ = cmd.MarkFlagDirname("sysroot")
}

// registerExecution adds the flags of commands that run initializers.
func (f *inputFlags) registerExecution(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.chosen.NoExec, "no-exec", false, "list +load methods and C initializers without running them")
	flags.StringArrayVar(&f.chosen.Calls, "call", nil, "after the launch, send a `MESSAGE` such as '+[SDK startWithKey:@\"abc\"]' (repeatable)")
	completeFlag(cmd, "call")
	excludeEachOther(cmd, "no-exec", "call")
	flags.StringArrayVarP(&f.env, "env", "e", nil, "set an OBJC_ or DYLD_ variable for the launch, as `NAME=VALUE` (repeatable)")
	completeFlagWith(cmd, "env", runtimeVariables)
}

// registerDebugInfo adds the flags of commands that name functions, and where they came from.
func (f *inputFlags) registerDebugInfo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.chosen.DSYMs, "dsym", nil, "name stripped code and its pod by the dSYMs at this `PATH` (repeatable)")
	flags.StringArrayVar(&f.chosen.LinkMaps, "link-map", nil, "name stripped code and its pod by the link maps at this `PATH` (repeatable)")
}

// options are the flags, with the variables of the environment that ask for logs.
func (f *inputFlags) options(cmd *cobra.Command) (premain.Options, error) {
	options := f.chosen
	options.Log = cmd.ErrOrStderr()
	for _, variable := range os.Environ() {
		// The host's DYLD_ paths are for the host's programs, and must not change a verdict.
		name, _, _ := strings.Cut(variable, "=")
		overridden := slices.ContainsFunc(f.env, func(set string) bool { return strings.HasPrefix(set, name+"=") })
		if !overridden && (strings.HasPrefix(name, "OBJC_") || strings.HasPrefix(name, "DYLD_PRINT_")) {
			options.Env = append(options.Env, variable)
		}
	}
	for _, variable := range f.env {
		if !strings.Contains(variable, "=") {
			return options, fmt.Errorf("--env %s: write it as NAME=VALUE, such as %[1]s=YES", variable)
		}
	}
	options.Env = append(options.Env, f.env...)
	// Logs are their own sign of progress.
	if len(options.Env) == 0 {
		options.Progress = progressOn(cmd.ErrOrStderr())
	}
	return options, nil
}

// needsPaths accepts one PATH or more.
func needsPaths(cmd *cobra.Command, args []string) error {
	return needsArguments(1, "an app, a framework or a Mach-O file; 'premain demo' needs none")(cmd, args)
}

func platformNames() (names []string) {
	for platform := macho.MacOS; platform <= macho.VisionOSSimulator; platform++ {
		names = append(names, platform.String())
	}
	return names
}

func runtimeVariables() (variables []string) {
	for option := range objc.AllOptions() {
		variables = append(variables, cobra.CompletionWithDesc(option.String()+"=YES", option.Help()))
	}
	return variables
}
