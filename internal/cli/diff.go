package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/render"
)

const failOnChange = "change"

func newDiff() *cobra.Command {
	var input inputFlags
	var output formatFlags
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what changed in the launch between two builds",
		Long: `Show what changed before main: findings, whose code wins, images, +load methods and C
initializers, realized classes, swizzles and cost. Paths, UUIDs and the offsets of
stripped functions are no difference, and equal launches print nothing.

OLD and NEW are each a build, as for 'premain launch', or a report that --json saved.

Exit status: 0 fine; 1 a new finding at or above --fail-on; 2 bad usage or unreadable input.`,
		Example: `  premain diff MyApp-1.0.ipa MyApp-1.1.ipa
  premain diff old/Analytics.xcframework new/Analytics.xcframework
  premain launch --json MyApp.app > main.json
  premain diff --format markdown main.json MyApp.app | gh pr comment --body-file -`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("name two builds or saved reports: the old one, then the new one")
			}
			return nil
		},
	}
	output.register(cmd, "text", "json", "markdown")
	failOn := choiceFlag(cmd, "fail-on", "exit with 1 on a new finding from this `SEVERITY` up, or on any change", "error", "warning", "note", failOnChange, failNever)
	input.register(cmd)
	input.registerExecution(cmd)
	input.registerDebugInfo(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		format, err := output.chosen(cmd)
		if err != nil {
			return err
		}
		options, err := input.options(cmd)
		if err != nil {
			return err
		}
		difference, err := premain.Diff(cmd.Context(), paths[0], paths[1], options)
		if err != nil {
			return err
		}
		if err := output.printDifference(cmd, format, difference); err != nil {
			return err
		}
		if failsOn(failOn.word, difference) {
			return statusFindings
		}
		return nil
	}
	return cmd
}

func failsOn(bar string, d *premain.Difference) bool {
	switch bar {
	case failNever:
		return false
	case failOnChange:
		return !d.Empty()
	}
	return d.Fails(premain.Severity(bar))
}

func (f *formatFlags) printDifference(cmd *cobra.Command, format string, d *premain.Difference) error {
	out := cmd.OutOrStdout()
	switch {
	case format == "json":
		return render.JSON(out, d)
	case format == "markdown":
		return render.DiffMarkdown(out, d, f.verbose)
	case d.Empty():
		cmd.PrintErrln("No differences before main.")
		for _, note := range d.Notes {
			cmd.PrintErrln("Not compared: " + note + ".")
		}
	}
	return render.Diff(out, d, f.style(out))
}
