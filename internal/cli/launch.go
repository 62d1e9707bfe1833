package cli

import (
	"github.com/spf13/cobra"

	"github.com/premain-go/premain"
)

func newLaunch() *cobra.Command {
	var input inputFlags
	var output outputFlags
	var page htmlFlag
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
			report, err := page.launch(cmd, paths, &input, &output)
			if err != nil {
				return err
			}
			if report.Fails(premain.Error) {
				return statusFindings
			}
			return nil
		},
	}
	output.register(cmd)
	page.register(cmd)
	input.register(cmd)
	input.registerExecution(cmd)
	input.registerDebugInfo(cmd)
	return cmd
}
