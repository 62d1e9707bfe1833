package cli

import (
	"github.com/spf13/cobra"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/plaintext"
	"github.com/premain-go/premain/internal/render"
)

func newLaunch() *cobra.Command {
	var f launchFlags
	cmd := &cobra.Command{
		Use:   "launch PATH...",
		Short: "Show what happens before main, in order",
		Long: `Load an app as a device would, and show what happens before main: what will break,
the images and what they cost, the classes that are realized and why, and the +load
methods and C initializers in call order. Each extension is a launch of its own.

` + pathsHelp + `

OBJC_PRINT_ and DYLD_PRINT_ variables log to stderr as on a Mac. OBJC_HELP=YES lists them.

Exit status: 0 fine; 1 an error was found; 2 bad usage or unreadable input.`,
		Example: `  premain launch MyApp.ipa
  premain launch -v MyApp.app
  premain launch --html report.html MyApp.ipa
  premain launch Analytics.xcframework Crashes.xcframework
  premain launch --platform ios-simulator --arch x86_64 Kit.xcframework
  premain launch --json MyApp.app | jq -r '.launches[].initializers[].name'
  OBJC_PRINT_LOAD_METHODS=YES premain launch MyApp.app`,
		Args: needsPaths,
		RunE: func(cmd *cobra.Command, paths []string) error {
			report, err := f.launch(cmd, paths)
			if err != nil {
				return err
			}
			if report.Fails(premain.Error) {
				return statusFindings
			}
			return nil
		},
	}
	f.register(cmd)
	f.input.register(cmd)
	f.input.registerDebugInfo(cmd)
	return cmd
}

// launchFlags are those that launch and demo share.
type launchFlags struct {
	input  inputFlags
	output outputFlags
	page   htmlFlag
}

func (f *launchFlags) register(cmd *cobra.Command) {
	f.input.registerExecution(cmd)
	f.output.register(cmd)
	f.page.register(cmd)
}

// launch prints the report, and writes the page if it was asked for.
func (f *launchFlags) launch(cmd *cobra.Command, paths []string) (report *premain.Report, err error) {
	options, err := f.input.options(cmd)
	if err != nil {
		return nil, err
	}
	if !cmd.Flags().Changed("html") {
		report, err = premain.Launch(cmd.Context(), paths, options)
	} else if report, err = f.page.launch(cmd.Context(), paths, options); err == nil {
		// The page is written first, since a pipe may close early, and told of last.
		defer cmd.PrintErrln("Wrote", plaintext.Line(f.page.file))
	}
	if err != nil {
		return nil, err
	}
	out := cmd.OutOrStdout()
	if f.output.json {
		return report, render.JSON(out, report)
	}
	return report, render.Text(out, report, f.output.style(out))
}
