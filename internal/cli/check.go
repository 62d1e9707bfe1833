package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/render"
)

func newCheck() *cobra.Command {
	var input inputFlags
	var output outputFlags
	var failOn string
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Tell what will break at launch: the gate for CI",
		Long:  pathsHelp,
		Args:  needsPaths,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if premain.Severity(failOn).Rank() == 0 {
				return fmt.Errorf("--fail-on %s: choose error, warning or note", failOn)
			}
			report, err := input.launch(cmd, paths)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			if output.json {
				err = render.JSON(out, report)
			} else {
				err = render.Findings(out, report, output.style(out))
			}
			if err == nil && report.Fails(premain.Severity(failOn)) {
				return statusFindings
			}
			return err
		},
	}
	cmd.Flags().StringVar(&failOn, "fail-on", "error", "the least `SEVERITY` that fails")
	output.register(cmd)
	input.register(cmd)
	input.registerExecution(cmd)
	return cmd
}
