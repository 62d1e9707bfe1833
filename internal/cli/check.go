package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/premain-go/premain"
	"github.com/premain-go/premain/internal/render"
)

const failNever = "never"

// checkFlags are the check command.
type checkFlags struct {
	input    inputFlags
	output   formatFlags
	failOn   *choice
	ignore   []string
	baseline string
	update   bool
}

func newCheck() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Tell what will break at launch: the gate for CI",
		Long: `Load an app as a device would, and print only the findings: whether it launches, and
whose code wins. The report ends with what was not checked.

To adopt it in an app that has findings already, record them in a baseline and commit
the file. From then on, only new findings count.

` + pathsHelp + `

Exit status: 0 fine; 1 a finding at or above --fail-on; 2 bad usage or unreadable input.`,
		Example: `  premain check MyApp.ipa
  premain check Analytics.xcframework Crashes.xcframework
  premain check --baseline premain-baseline.json --update-baseline MyApp.app
  premain check --baseline premain-baseline.json --fail-on warning MyApp.app
  premain check --format sarif --ignore category-override MyApp.app > premain.sarif
  premain check --dsym MyApp.app.dSYM --link-map MyApp-LinkMap.txt MyApp.app`,
		Args: needsPaths,
		RunE: f.run,
	}
	f.output.register(cmd, "text", "json", "sarif", "github", "xcode")
	f.failOn = choiceFlag(cmd, "fail-on", "exit with 1 from this `SEVERITY` up", "error", "warning", "note", failNever)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.ignore, "ignore", nil, "drop the findings of this `RULE` (repeatable)")
	flags.StringVar(&f.baseline, "baseline", "", "accept the findings that this `FILE` lists")
	flags.BoolVar(&f.update, "update-baseline", false, "write the present findings to the baseline, and keep its reasons")
	completeFlagWith(cmd, "ignore", ruleNames)
	_ = cmd.MarkFlagFilename("baseline", "json")
	f.input.register(cmd)
	f.input.registerExecution(cmd)
	f.input.registerDebugInfo(cmd)
	return cmd
}

func ruleNames() (names []string) {
	for _, rule := range premain.Rules() {
		names = append(names, cobra.CompletionWithDesc(rule.ID, rule.Summary))
	}
	return names
}

func (f *checkFlags) run(cmd *cobra.Command, paths []string) error {
	format, err := f.output.chosen(cmd)
	if err != nil {
		return err
	}
	options, err := f.input.options(cmd)
	if err != nil {
		return err
	}
	baseline, exists, err := f.readBaseline()
	if err != nil {
		return err
	}
	report, err := premain.Check(cmd.Context(), paths, options, premain.Policy{Ignore: f.ignore, Baseline: baseline})
	if err != nil {
		return err
	}
	remark := ""
	if f.update {
		if remark, err = f.updateBaseline(baseline, exists, report); err != nil {
			return err
		}
	} else if stale := len(baseline.Stale(report)); stale > 0 {
		remark = fmt.Sprintf("%s: %d of %d entries no longer found; --update-baseline drops them", f.baseline, stale, len(baseline.Entries))
	}
	if err := f.print(cmd.OutOrStdout(), format, report); err != nil {
		return err
	}
	if remark != "" {
		cmd.PrintErrln("premain:", remark)
	}
	if f.failOn.word != failNever && report.Fails(premain.Severity(f.failOn.word)) {
		return statusFindings
	}
	return nil
}

// readBaseline gives an empty baseline if there is none, or none yet.
func (f *checkFlags) readBaseline() (_ *premain.Baseline, exists bool, _ error) {
	if f.baseline == "" {
		if f.update {
			return nil, false, errors.New("--update-baseline needs --baseline FILE, such as premain-baseline.json")
		}
		return &premain.Baseline{}, false, nil
	}
	baseline, err := premain.ReadBaseline(f.baseline)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return baseline, true, err
	case f.update:
		return &premain.Baseline{}, false, nil
	}
	return nil, false, fmt.Errorf("%w; add --update-baseline to make it", err)
}

func (f *checkFlags) updateBaseline(old *premain.Baseline, exists bool, report *premain.Report) (remark string, _ error) {
	added, grave := 0, 0
	for _, l := range report.Launches {
		added, grave = added+len(l.Findings), grave+l.Count(premain.Error)
	}
	updated := old.Updated(report)
	updated.Apply(report)
	// A file that says the same is left as it is, with its line endings and its time.
	if exists && len(old.Entries) > 0 && updated.Equal(old) {
		return f.baseline + " is up to date", nil
	}
	remark = fmt.Sprintf("wrote %s: %d newly accepted, %d no longer found", f.baseline, added, len(old.Stale(report)))
	if grave > 0 {
		remark += fmt.Sprintf("; mind that %d of the new ones would stop the launch on a device", grave)
	}
	return remark, updated.Write(f.baseline)
}

func (f *checkFlags) print(out io.Writer, format string, report *premain.Report) error {
	switch format {
	case "json":
		return render.JSON(out, report)
	case "sarif":
		return render.SARIF(out, report, version())
	case "github":
		return render.GitHub(out, report)
	case "xcode":
		return render.Xcode(out, report)
	}
	return render.Findings(out, report, f.output.style(out))
}
